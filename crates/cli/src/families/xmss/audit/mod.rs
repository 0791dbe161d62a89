//! `tatu xmss audit`: signatures and logs, each checked against the other.

mod report;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use sha2::{Digest, Sha256};
use tatu_xmss::VerifyingKey;
use tatu_xmss::file::{Records, RecordsReader};

use super::args::Audit;
use super::named_set;
use crate::family::Algorithm;
use crate::input::{self, Input};
use crate::keyring::Keyring;
use crate::options::Terms;
use crate::paths::is_dash;
use crate::report::{Failure, Result, Status};
use crate::verification::{self, Valid};
use report::{Finding, Problem, Report};

/// A file with more lines than this that have not even the form of a log's is taken for no log.
const MAX_FOREIGN_LINES: usize = 10_000;

/// A SHA-256.
type FileDigest = [u8; 32];

pub(super) fn run(args: &Audit, keyring: Keyring) -> Result<Status> {
    if args.files.iter().any(|file| is_dash(file)) {
        return Err(
            Failure::new("standard input (-) has no signature beside it").advise("Name files.")
        );
    }
    input::check_single_stdin(args.logs.iter().chain([&args.public_key]))?;
    let key = read_key(args, keyring)?;
    let records = read_logs(args, &key)?;

    let check = |file: &Path| {
        let mut sha256 = Sha256::new();
        let (keys, signature) = ([&key as _], args.suffix.beside(file));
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
    let signed = || digests.keys().map(single);
    let spent = records.parts.iter().map(|(range, next)| range.start..*next);
    let has_log = |range: &Range<u64>| records.parts.iter().any(|(part, _)| part == range);
    let mut unsigned = Vec::new();
    for spent in spent {
        // A standby's own range was handed over too, but to it and not by it.
        let by_this_part = records
            .handed_over
            .iter()
            .filter(|range| spent.start <= range.start && range.end <= spent.end);
        unsigned.extend(without(spent.clone(), signed().chain(by_this_part.cloned())));
    }
    let report = Report {
        files: findings.collect(),
        logged: records.signed.len(),
        repeated: digests
            .iter()
            .filter(|(_, all)| all.len() > 1)
            .map(|(&index, _)| index)
            .collect(),
        unsigned: joined(unsigned),
        without_file: joined(digests.keys().filter(|index| !shown.contains(index)).map(single)),
        missing_logs: records.handed_over.iter().filter(|range| !has_log(range)).cloned().collect(),
        failing_lines: records
            .failing_lines
            .iter()
            .map(|&(log, line)| (&*args.logs[log], line))
            .collect(),
    };
    report.print(args.json)
}

fn read_key(args: &Audit, keyring: Keyring) -> Result<VerifyingKey> {
    let named = named_set(args.alg.as_deref(), keyring)?.map(Algorithm::new);
    let key = keyring.public_key(&keyring.read(&args.public_key)?, named.as_ref())?;
    let key = VerifyingKey::from_spki_der(&key.to_pem().content).map_err(|_| {
        Failure::at(&args.public_key, format_args!("a {} key keeps no log", key.algorithm()))
            .advise("`tatu xmss` is for XMSS keys.")
    })?;
    Ok(key.with_backend(keyring.machine.backend))
}

fn read_logs(args: &Audit, key: &VerifyingKey) -> Result<Records> {
    let no_log = |log, cause| {
        Failure::at(log, cause)
            .advise("Give logs of this key and its standbys, as tatu wrote them.")
    };
    let mut reader = RecordsReader::new(key);
    for log in &args.logs {
        let limit = reader.foreign_lines() + MAX_FOREIGN_LINES;
        Input::open(log)?.try_feed(|chunk| {
            reader.update(chunk);
            let is_log = reader.foreign_lines() <= limit;
            is_log.then_some(()).ok_or_else(|| no_log(log, "over 10 000 of its lines are no log's"))
        })?;
        reader.end_log();
    }
    let records = reader.finish();
    match (0..args.logs.len()).find(|log| !records.logs_of_key.contains(log)) {
        Some(log) => Err(no_log(&args.logs[log], "the log has no intact line of this key")),
        None => Ok(records),
    }
}

/// The same indices as ascending ranges with gaps between them.
fn joined(ranges: impl IntoIterator<Item = Range<u64>>) -> Vec<Range<u64>> {
    let mut ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|later, earlier| {
        let touches = later.start <= earlier.end;
        earlier.end = if touches { earlier.end.max(later.end) } else { earlier.end };
        touches
    });
    ranges
}

fn without(whole: Range<u64>, holes: impl Iterator<Item = Range<u64>>) -> Vec<Range<u64>> {
    let (mut rest, mut start) = (Vec::new(), whole.start);
    for hole in joined(holes) {
        rest.push(start..hole.start.min(whole.end));
        start = start.max(hole.end);
    }
    rest.push(start..whole.end);
    rest
}
