//! `tatu sign` writes a detached signature for each file.

use std::path::Path;

use crate::args::Sign;
use crate::family::Storage;
use crate::reader::KeyReader;
use crate::registry::Registry;
use crate::report::{Failure, Result};
use crate::{families, input, job, text};

pub(super) fn run(args: &Sign, registry: Registry) -> Result<()> {
    if args.out.is_some() && args.files.len() > 1 {
        return Err(Failure::new("--out names one signature, but there are several files")
            .advise("Leave it out to write FILE.sig for each."));
    }
    let passphrase_file = &args.unlock.passphrase_file;
    input::check_single_stdin(args.files.iter().chain([&args.key]).chain(passphrase_file))?;
    let key = KeyReader::open(&args.key, registry)?.secret_key(&args.unlock)?;
    let public = key.public_key();
    let algorithm = public.algorithm();
    algorithm.check_sound().map_err(|failure| failure.about(&args.key))?;
    args.terms.flags().try_for_each(|flag| registry.check_flag(flag, &algorithm))?;
    public.check_terms(&args.terms).map_err(|failure| failure.about(&args.key))?;

    let (mut guard, suffix) = (families::guard(), args.suffix.clone());
    guard.allow_replacing(move |path, old| {
        suffix.ends(path) || public.is_signature(&text::decode_bytes(old))
    });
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
