//! `tatu verify` checks each file against its signature.

use std::path::Path;

use serde_json::{Value, json};

use crate::args::Verify;
use crate::family::PublicKey;
use crate::options::Flag;
use crate::paths::is_dash;
use crate::quoting::Name;
use crate::reader::KeyReader;
use crate::registry::Registry;
use crate::report::{Failure, Result, Status, note, warn};
use crate::verification::{self, Valid};
use crate::{input, output};

/// A key that `--pub` names.
struct GivenKey {
    key: Box<dyn PublicKey>,
    is_from_certificate: bool,
}

pub(super) fn run(args: &Verify, registry: Registry) -> Result<Status> {
    if args.sig.is_some() && args.files.len() > 1 {
        return Err(Failure::new("--sig names one signature, but there are several files")
            .advise("Leave it out to check each against FILE.sig."));
    }
    if args.sig.is_none() && args.files.iter().any(|file| is_dash(file)) {
        return Err(Failure::new("standard input (-) has no signature beside it")
            .advise("Name the signature with --sig."));
    }
    input::check_single_stdin(args.files.iter().chain(&args.sig).chain(&args.public_keys))?;
    let keys = args
        .public_keys
        .iter()
        .map(|path| read_key(path, args, registry))
        .collect::<Result<Vec<_>>>()?;
    for flag in args.terms.flags() {
        // A key with a fixed hash checks the same thing without --hash. One that ignored another flag would not.
        if flag != Flag::Hash || !keys.iter().any(|it| it.key.algorithm().takes(flag)) {
            keys.iter().try_for_each(|it| registry.check_flag(flag, &it.key.algorithm()))?;
        }
    }

    let mut worst = Status::Done;
    for file in &args.files {
        let (status, object) = check(args, &keys, file);
        if args.json {
            output::print_json(&object)?;
        }
        worst = worst.max(status);
    }
    Ok(worst)
}

fn read_key(path: &Path, args: &Verify, registry: Registry) -> Result<GivenKey> {
    let file = KeyReader::open(path, registry)?;
    let key = file.public_key(args.alg.as_ref())?;
    key.check_terms(&args.terms).map_err(|failure| failure.about(path))?;
    match key.algorithm().check_sound().map_err(|failure| failure.about(path)) {
        Err(failure) if args.allow_broken => warn(failure.cause()),
        sound => sound.map_err(|failure| {
            failure.advise("To check its signatures all the same, add --allow-broken.")
        })?,
    }
    Ok(GivenKey { key, is_from_certificate: file.has_certificate() })
}

/// Reports on one file, and returns what `--json` says of it.
fn check(args: &Verify, given: &[GivenKey], file: &Path) -> (Status, Value) {
    let keys = Vec::from_iter(given.iter().map(|it| &*it.key));
    let signature = args.sig.clone().unwrap_or_else(|| args.suffix.beside(file));
    let fingerprint = |key: usize| keys[key].to_pem().fingerprint();
    let mut object = json!({
        "file": file.to_string_lossy(),
        "valid": false,
        "fingerprint": (keys.len() == 1).then(|| fingerprint(0)),
    });
    let status = match verification::check(&keys, file, &signature, &args.terms, |_| ()) {
        Ok(Ok(Valid { key, index })) => {
            (object["valid"], object["fingerprint"]) = (true.into(), fingerprint(key).into());
            if let Some(index) = index {
                object["index"] = index.into();
            }
            let which =
                (keys.len() > 1).then(|| format!(" under {}", Name(&args.public_keys[key])));
            let mut verdict =
                format!("{}: valid signature{}", Name(file), which.unwrap_or_default());
            if given[key].is_from_certificate {
                object["certificate_checked"] = false.into();
                verdict += " (only the certificate's key was used: its issuer, dates and key usage were not checked)";
            }
            note(verdict);
            Status::Done
        }
        Ok(Err(cause)) => {
            note(format_args!(
                "{}: BAD signature in {}: {cause}\n  Do not trust this file. \
                 Check that the key and the options are the signer's.",
                Name(file),
                Name(&signature)
            ));
            object["problem"] = cause.into();
            Status::InvalidSignature
        }
        Err(failure) => {
            object["problem"] = failure.cause().into();
            failure.report()
        }
    };
    (status, object)
}
