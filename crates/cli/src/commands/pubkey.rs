//! `tatu pubkey`.

use std::path::Path;

use crate::args::{Format, Pubkey};
use crate::guard::Guard;
use crate::output::Output;
use crate::public_key::PublicKey;
use crate::report::{Failure, Result};
use crate::secret_key::SecretKey;
use crate::text;

pub(super) fn run(args: &Pubkey) -> Result<()> {
    if args.legacy_oid && args.format == Format::Raw {
        return Err(Failure::new("--legacy-oid has no meaning for a raw key")
            .advise("Leave it out, or use --format pem or der."));
    }
    let key = SecretKey::open(&args.key)?.public_key();
    let spki = match &key {
        PublicKey::Xmss(key) if args.legacy_oid => Some(key.to_legacy_spki_der()),
        PublicKey::Xmss(key) => Some(key.to_spki_der()),
        _ if args.legacy_oid => {
            let cause = format!("--legacy-oid is for XMSS, and this is a {} key", key.algorithm());
            return Err(Failure::at(&args.key, cause).advise("Leave it out."));
        }
        PublicKey::Perk(_) => None,
        PublicKey::Ecc(key) => Some(key.spki.clone()),
    };
    let binary = match args.format {
        Format::Pem => {
            let pem = spki.map_or_else(|| key.to_pem(), |der| text::encode_pem("PUBLIC KEY", &der));
            return Output::Stdout.write(pem.as_bytes());
        }
        Format::Der => spki.ok_or_else(|| {
            Failure::at(&args.key, "PERK has no OID, so its keys have no DER form")
                .advise("Use --format pem or raw.")
        })?,
        Format::Raw => key.to_raw(),
    };
    Output::prepare(Path::new("-"), binary.len(), &Guard::default())?.write(&binary)
}
