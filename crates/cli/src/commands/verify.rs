//! `tatu verify`.

use std::path::Path;

use crate::args::{Hash, Machine, Verify};
use crate::input::{self, Input};
use crate::public_key::PublicKey;
use crate::report::{Failure, Result, Status, note};
use crate::{job, text};

pub(super) fn run(args: &Verify, machine: Machine) -> Result<Status> {
    if args.sig.is_some() && args.files.len() > 1 {
        return Err(Failure::new("--sig names one signature, but there are several files")
            .advise("Leave it out to check each against FILE.sig."));
    }
    if args.sig.is_none() && args.files.iter().any(|file| input::is_dash(file)) {
        return Err(Failure::new("standard input (-) has no signature beside it")
            .advise("Name the signature with --sig."));
    }
    input::check_single_stdin(args.files.iter().chain(&args.sig).chain([&args.public_key]))?;
    let key_file = input::read_key_file(&args.public_key)?;
    let key = PublicKey::from_file(&args.public_key, &key_file, args.alg)?;
    key.algorithm().check_hash(args.hash)?;

    let mut worst = Status::Done;
    for file in &args.files {
        let signature = args.sig.clone().unwrap_or_else(|| job::signature_path(file));
        let status = check(&key, file, &signature, args.hash, machine);
        worst = worst.max(status.unwrap_or_else(Failure::report));
    }
    Ok(worst)
}

fn check(
    key: &PublicKey,
    file: &Path,
    signature: &Path,
    hash: Option<Hash>,
    machine: Machine,
) -> Result<Status> {
    let message = Input::open(file)?;
    let verdict = match Input::open(signature)?.read_small()? {
        Some(content) => {
            let bytes = text::decode_bytes(&content);
            let is_other_text = bytes == content && is_text(&content);
            key.verify(message, &bytes, hash, machine)?.map_err(|cause| {
                if is_other_text { "it is text, but not only hex or base64".into() } else { cause }
            })
        }
        None => Err("it is larger than 1 MiB".into()),
    };
    let (file, signature) = (file.display(), signature.display());
    Ok(match verdict {
        Ok(()) => {
            note(format_args!("{file}: valid signature"));
            Status::Done
        }
        Err(cause) => {
            note(format_args!(
                "{file}: BAD signature in {signature}: {cause}\n  Do not trust this file. \
                 Check that the key is the signer's, and fetch the file and signature again."
            ));
            Status::InvalidSignature
        }
    })
}

fn is_text(content: &[u8]) -> bool {
    str::from_utf8(content).is_ok_and(|text| text.starts_with(|c| c != '\0'))
}
