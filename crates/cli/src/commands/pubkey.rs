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
        PublicKey::Xmss(key) if args.legacy_oid => key.to_legacy_spki_der(),
        _ => key.to_spki(),
    };
    let binary = match args.format {
        Format::Pem => {
            return Output::Stdout.write(text::encode_pem("PUBLIC KEY", &spki).as_bytes());
        }
        Format::Der => spki,
        Format::Raw => key.to_raw(),
    };
    Output::prepare(Path::new("-"), binary.len(), &Guard::default())?.write(&binary)
}
