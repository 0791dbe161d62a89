//! `tatu pubkey` writes the public key of a key or certificate.

use std::path::Path;

use crate::args::{Format, Pubkey};
use crate::options::Flag;
use crate::output::Output;
use crate::pem::PUBLIC_KEY;
use crate::reader::KeyReader;
use crate::registry::Registry;
use crate::report::{Failure, Result};
use crate::{families, input};

pub(super) fn run(args: &Pubkey, registry: Registry) -> Result<()> {
    if args.legacy_oid && args.format == Format::Raw {
        return Err(Failure::new("--legacy-oid has no meaning for a raw key")
            .advise("Leave it out, or use --format pem or der."));
    }
    if args.bare && args.format != Format::Raw {
        return Err(Failure::new("a bare key has no PEM or DER form")
            .advise("Leave out --bare or --format."));
    }
    input::check_single_stdin([&args.key].into_iter().chain(&args.unlock.passphrase_file))?;
    let file = KeyReader::open(&args.key, registry)?;
    let (key, _) = file.either_key(args.alg.as_ref(), &args.unlock)?;
    let pem = if args.legacy_oid {
        registry.check_flag(Flag::LegacyOid, &key.algorithm())?;
        key.to_legacy_pem()
    } else {
        key.to_pem()
    };
    let binary = match args.format {
        Format::Pem => return Output::Stdout.write(pem.encode().as_bytes()),
        Format::Der if pem.label == PUBLIC_KEY => pem.content.to_vec(),
        Format::Der => {
            let family = key.algorithm().profile().name;
            let cause = format!("{family} has no OID, so its keys have no DER form");
            return Err(Failure::at(&args.key, cause).advise("Use --format pem or raw."));
        }
        Format::Raw if args.bare => {
            registry.check_flag(Flag::Bare, &key.algorithm())?;
            key.to_bare().map_err(|failure| failure.about(&args.key))?
        }
        Format::Raw => key.to_raw(),
    };
    Output::prepare(Path::new("-"), binary.len(), &families::guard().into())?.write(&binary)
}
