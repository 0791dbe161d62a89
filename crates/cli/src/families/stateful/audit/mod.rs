//! The subcommand `audit` checks signatures against a key's logs, and the logs against the signatures.

mod report;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::Path;

use sha2::{Digest, Sha256};
use tatu_state::audit::{Place, Records, RecordsReader, joined, without};

use super::args::Audit;
use super::{Scheme, not_managed};
use crate::family::PublicKey;
use crate::input::{self, Input};
use crate::options::Terms;
use crate::paths::is_dash;
use crate::reader::KeyReader;
use crate::registry::Registry;
use crate::report::{Failure, Result, Status};
use crate::verification::{self, Valid};
use report::{Finding, Problem, Report};

/// A SHA-256.
type FileDigest = [u8; 32];

pub(super) fn run<K: Scheme>(args: &Audit, registry: Registry) -> Result<Status> {
    if args.files.iter().any(|file| is_dash(file)) {
        return Err(
            Failure::new("standard input (-) has no signature beside it").advise("Name files.")
        );
    }
    input::check_single_stdin(args.logs.iter().chain([&args.public_key]))?;
    let (key, of_scheme) = read_key::<K>(args, registry)?;
    let records = read_logs::<K>(args, &of_scheme)?;

    let check = |file: &Path| {
        let mut sha256 = Sha256::new();
        let (keys, signature) = ([&*key], args.suffix.beside(file));
        let observe = |chunk: &[u8]| sha256.update(chunk);
        let verdict = verification::check(&keys, file, &signature, &Terms::default(), observe);
        match verdict {
            Ok(Ok(Valid { index, .. })) => {
                Ok((index.unwrap_or_default(), sha256.finalize().into()))
            }
            Ok(Err(cause)) => Err(Problem::Invalid(cause)),
            Err(failure) => Err(Problem::Unreadable(failure)),
        }
    };
    let signatures: Vec<std::result::Result<(u64, FileDigest), Problem>> =
        args.files.iter().map(|file| check(file)).collect();

    // One file that is named twice, or one log, repeats nothing: only another digest does.
    let mut digests = BTreeMap::<u64, BTreeSet<FileDigest>>::new();
    for &(index, digest) in records.signed.iter().chain(signatures.iter().flatten()) {
        digests.entry(index).or_default().insert(digest);
    }
    let judge = |signature @ (index, _)| match records.signed.contains(&signature) {
        _ if digests[&index].len() > 1 => Some(Problem::SharedIndex),
        false => Some(Problem::NotLogged),
        true => None,
    };
    let shown: BTreeSet<_> = signatures.iter().flatten().map(|&(index, _)| index).collect();
    let findings = args.files.iter().zip(signatures).map(|(file, signature)| match signature {
        Ok(signature) => Finding {
            file,
            index: Some(signature.0),
            is_logged: records.signed.contains(&signature),
            problem: judge(signature),
        },
        Err(problem) => Finding { file, index: None, is_logged: false, problem: Some(problem) },
    });

    let single = |index: &u64| *index..index.saturating_add(1);
    let name_lines = |places: &BTreeSet<Place>| {
        places.iter().map(|&(log, line)| (&*args.logs[log], line)).collect()
    };
    let report = Report {
        files: findings.collect(),
        logged: records.signed.len(),
        repeated: digests
            .iter()
            .filter(|(_, all)| all.len() > 1)
            .map(|(&index, _)| index)
            .collect(),
        contested: records.contested.clone(),
        unsigned: without(&records.spent, digests.keys().map(single)),
        without_file: joined(digests.keys().filter(|index| !shown.contains(index)).map(single)),
        missing_logs: records.missing_standbys.clone(),
        failing_lines: name_lines(&records.failing_lines),
        altered_lines: name_lines(&records.altered_lines),
    };
    report.print(args.json)
}

/// The public key as the command has read it, and as the scheme's own type.
fn read_key<K: Scheme>(
    args: &Audit,
    registry: Registry,
) -> Result<(Box<dyn PublicKey>, K::VerifyingKey)> {
    let named = args.alg.as_deref().map(|name| registry.algorithm(name)).transpose();
    let named = named.map_err(|cause| Failure::new(cause).preceded_by("--alg"))?;
    let key = KeyReader::open(&args.public_key, registry)?.public_key(named.as_ref())?;
    let of_scheme = K::public_key_in(&key.to_pem().content);
    let of_scheme =
        of_scheme.ok_or_else(|| not_managed::<K>(&args.public_key, &key.algorithm()))?;
    Ok((key, of_scheme))
}

fn read_logs<K: Scheme>(args: &Audit, key: &K::VerifyingKey) -> Result<Records> {
    let no_log = |log, cause: &dyn Display| {
        Failure::at(log, cause)
            .advise("Give logs of this key and its standbys, as tatu wrote them.")
    };
    let mut reader = RecordsReader::new::<K>(key);
    for log in &args.logs {
        Input::open(log)?
            .try_feed(|chunk| reader.update(chunk).map_err(|why| no_log(log, &why)))?;
        reader.end_log();
    }
    let records = reader.finish();
    match (0..args.logs.len()).find(|log| !records.logs_of_key.contains(log)) {
        Some(log) => Err(no_log(&args.logs[log], &"the log has no intact line of this key")),
        None => Ok(records),
    }
}
