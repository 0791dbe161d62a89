//! `tatu sign`.

use crate::args::{Machine, Sign};
use crate::guard::Guard;
use crate::report::{Failure, Result};
use crate::secret_key::SecretKey;
use crate::{input, job};

pub(super) fn run(args: &Sign, machine: Machine) -> Result<()> {
    if args.out.is_some() && args.files.len() > 1 {
        return Err(Failure::new("--out names one signature, but there are several files")
            .advise("Leave it out to write FILE.sig for each."));
    }
    input::check_single_stdin(args.files.iter().chain([&args.key]))?;
    let key = SecretKey::open(&args.key)?;
    let algorithm = key.public_key().algorithm();
    algorithm.check_hash(args.hash)?;
    let mut guard = Guard::default();
    key.protect(&mut guard)?;

    let planned = job::plan(&args.files, args.out.as_deref(), algorithm.signature_len(), guard);
    let wanted = planned.len();
    let jobs: Vec<_> =
        planned.into_iter().filter_map(|job| job.map_err(Failure::report).ok()).collect();
    if jobs.len() < wanted {
        return Err(Failure::new("nothing was signed, and the key is unchanged"));
    }
    key.sign(jobs, args.hash, machine)
}
