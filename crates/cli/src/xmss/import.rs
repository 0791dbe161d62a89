//! `tatu xmss import`.

use std::path::Path;

use tatu_xmss::hazmat::{self, Derivation};

use super::create::Destination;
use super::options;
use crate::algorithm::Algorithm;
use crate::args::{Import, Machine};
use crate::asn1::{self, Document};
use crate::report::{Failure, Result, note, warn};
use crate::text::{self, Bytes, PemBlock, Text};
use crate::{ecc, input, perk};

pub(crate) fn import(args: &Import, machine: Machine) -> Result<()> {
    let set = match args.alg {
        None => None,
        Some(Algorithm::Xmss(set)) => Some(set),
        Some(other) => {
            return Err(Failure::new(format_args!("{other} is not an XMSS parameter set"))
                .advise("Only XMSS keys are imported; `tatu algs` lists their sets."));
        }
    };
    let bytes = read_foreign_key(&args.file)?;
    let destination = Destination::prepare(&args.new_key)?;
    let imported = hazmat::import_foreign(&bytes, set, &options(machine, "checking the key"))
        .map_err(|error| {
            Failure::at(&args.file, error).advise(
                "Give a secret key of Botan, xmss-reference or liboqs, and for a raw key its \
                 parameter set with --alg NAME.",
            )
        })?;
    let file = destination.create(|path, log| {
        hazmat::create_store_at(path, imported.key, imported.next_index, log)
    })?;
    if imported.derivation == Derivation::Legacy {
        note("The key uses the secret derivation from before SP 800-208; verifiers cannot tell.");
    }
    warn(format_args!(
        "{} must never sign again, nor be imported again: it holds the same indices as the new \
         key. Destroy it and its copies.",
        args.file.display()
    ));
    file.fill_cache(machine)
}

fn read_foreign_key(path: &Path) -> Result<Bytes> {
    let file = input::read_key_file(path)?;
    let refuse = |cause, advice| Err(Failure::at(path, cause).advise(advice));
    if tatu_xmss::file::is_key_file(&file) || perk::KeyFile::is_in(&file) {
        return refuse(
            "this is a tatu key already",
            "Sign with it as it is, or use `tatu xmss split` for a second XMSS signer.",
        );
    }
    if ecc::KeyFile::is_in(&file) {
        return refuse(
            "this is an elliptic-curve key, which needs no import",
            "Sign with it as it is.",
        );
    }
    let mut blocks = Text::new(&file).pem_blocks();
    let is_pem = !blocks.is_empty();
    blocks.retain(PemBlock::is_secret_key);
    let bytes = match &mut blocks[..] {
        [] if !is_pem => Some(text::decode_bytes(&file)),
        [block] => block.der.take(),
        _ => None,
    };
    let Some(bytes) = bytes else {
        return refuse(
            "the file does not hold exactly one intact PRIVATE KEY block",
            "Give the secret key, in a file of its own.",
        );
    };
    if let Some(Document::EncryptedSecret) = asn1::classify(&bytes) {
        return refuse(
            "the key is encrypted",
            "Decrypt it on the way in: botan pkcs8 --pass-in=PASSPHRASE KEY | tatu xmss import - \
             --out PREFIX",
        );
    }
    Ok(bytes)
}
