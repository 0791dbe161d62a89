//! `tatu verify`.

use std::path::Path;

use serde_json::{Value, json};

use crate::args::Verify;
use crate::family::PublicKey;
use crate::keyring::Keyring;
use crate::options::Flag;
use crate::paths::is_dash;
use crate::report::{Failure, Name, Result, Status, note};
use crate::verification::{self, Valid};
use crate::{input, output};

pub(super) fn run(args: &Verify, keyring: Keyring) -> Result<Status> {
    if args.sig.is_some() && args.files.len() > 1 {
        return Err(Failure::new("--sig names one signature, but there are several files")
            .advise("Leave it out to check each against FILE.sig."));
    }
    if args.sig.is_none() && args.files.iter().any(|file| is_dash(file)) {
        return Err(Failure::new("standard input (-) has no signature beside it")
            .advise("Name the signature with --sig."));
    }
    input::check_single_stdin(args.files.iter().chain(&args.sig).chain(&args.public_keys))?;
    let read = |path: &Path| keyring.public_key(&keyring.read(path)?, args.alg.as_ref());
    let keys = args.public_keys.iter().map(|path| read(path)).collect::<Result<Vec<_>>>()?;
    let keys: Vec<&dyn PublicKey> = keys.iter().map(AsRef::as_ref).collect();
    for flag in args.terms.flags() {
        // A key with a fixed hash checks the same thing. One that ignored another flag would not.
        if flag != Flag::Hash || !keys.iter().any(|key| key.algorithm().takes(flag)) {
            keys.iter().try_for_each(|key| keyring.check_flag(flag, &key.algorithm()))?;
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

/// Reports on one file, and returns what `--json` says of it.
fn check(args: &Verify, keys: &[&dyn PublicKey], file: &Path) -> (Status, Value) {
    let signature = args.sig.clone().unwrap_or_else(|| args.suffix.beside(file));
    let fingerprint = |key: usize| keys[key].to_pem().fingerprint();
    let mut object = json!({
        "file": file.to_string_lossy(),
        "valid": false,
        "fingerprint": (keys.len() == 1).then(|| fingerprint(0)),
    });
    let status = match verification::check(keys, file, &signature, &args.terms, |_| ()) {
        Ok(Ok(Valid { key, index })) => {
            (object["valid"], object["fingerprint"]) = (true.into(), fingerprint(key).into());
            if let Some(index) = index {
                object["index"] = index.into();
            }
            let which =
                (keys.len() > 1).then(|| format!(" under {}", Name(&args.public_keys[key])));
            note(format_args!("{}: valid signature{}", Name(file), which.unwrap_or_default()));
            Status::Done
        }
        Ok(Err(cause)) => {
            note(format_args!(
                "{}: BAD signature in {}: {cause}\n  Do not trust this file. \
                 Check that the key is the signer's, and fetch the file and signature again.",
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
