//! `tatu pubkey`.

use std::path::Path;

use crate::args::{Format, Pubkey};
use crate::keyring::Keyring;
use crate::options::Flag;
use crate::output::Output;
use crate::report::{Failure, Result};
use crate::text::PUBLIC_KEY;
use crate::{families, input};

pub(super) fn run(args: &Pubkey, keyring: Keyring) -> Result<()> {
    if args.legacy_oid && args.format == Format::Raw {
        return Err(Failure::new("--legacy-oid has no meaning for a raw key")
            .advise("Leave it out, or use --format pem or der."));
    }
    input::check_single_stdin([&args.key].into_iter().chain(&args.unlock.passphrase_file))?;
    let file = keyring.read_secret(&args.key)?;
    let (key, _) = keyring.either_key(&file, args.alg.as_ref(), &args.unlock)?;
    let pem = if args.legacy_oid {
        keyring.check_flag(Flag::LegacyOid, &key.algorithm())?;
        key.to_legacy_pem()
    } else {
        key.to_pem()
    };
    let binary = match args.format {
        Format::Pem => return Output::Stdout.write(pem.encode().as_bytes()),
        Format::Der if pem.label == PUBLIC_KEY => pem.content.to_vec(),
        Format::Der => {
            let family = key.algorithm().family().profile().name;
            let cause = format!("{family} has no OID, so its keys have no DER form");
            return Err(Failure::at(&args.key, cause).advise("Use --format pem or raw."));
        }
        Format::Raw => key.to_raw(),
    };
    Output::prepare(Path::new("-"), binary.len(), &families::guard())?.write(&binary)
}
