//! `tatu sign`.

use std::path::Path;

use crate::args::Sign;
use crate::family::Storage;
use crate::keyring::Keyring;
use crate::report::{Failure, Result};
use crate::{families, input, job};

pub(super) fn run(args: &Sign, keyring: Keyring) -> Result<()> {
    if args.out.is_some() && args.files.len() > 1 {
        return Err(Failure::new("--out names one signature, but there are several files")
            .advise("Leave it out to write FILE.sig for each."));
    }
    let passphrase_file = &args.unlock.passphrase_file;
    input::check_single_stdin(args.files.iter().chain([&args.key]).chain(passphrase_file))?;
    let key = keyring.open_secret(&args.key, &args.unlock)?;
    let algorithm = key.public_key().algorithm();
    algorithm.check_may_sign().map_err(|failure| failure.about(&args.key))?;
    args.terms.flags().try_for_each(|flag| keyring.check_flag(flag, &algorithm))?;

    let mut guard = families::guard();
    guard.protect(&args.key, "the secret key");
    if let Some(file) = passphrase_file {
        guard.protect(file, "the key's passphrase");
    }
    if let Storage::Stateful(state) = key.storage() {
        state.protect(&mut guard)?;
    }
    let place = |file: &Path| args.out.clone().unwrap_or_else(|| args.suffix.beside(file));
    let planned =
        job::plan(&args.files, &args.terms, place, algorithm.listing().signature_len, guard);
    let wanted = planned.len();
    let jobs: Vec<_> =
        planned.into_iter().filter_map(|job| job.map_err(Failure::report).ok()).collect();
    if jobs.len() < wanted {
        return Err(Failure::new("nothing was signed, and the key is unchanged"));
    }
    key.sign(jobs, &args.terms)
}
