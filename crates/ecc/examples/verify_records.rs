//! Verifies a file of signed records on all cores, a block at a time, so that any size fits in memory.
//!
//! `cargo run --release -p tatu-ecc --features rayon --example verify_records [COUNT]`
//!
//! The program first writes such a file, with one record that was changed after it was signed.

use std::error::Error;
use std::io::{BufWriter, Read, Seek, Write};
use std::time::Instant;

use getrandom::SysRng;
use tatu_ecc::P256;
use tatu_ecc::batch::{self, Options};
use tatu_ecc::ecdsa::{Signature, SigningKey, VerifyingKey};

/// A record is its signer's public key, a signature, and a message.
const KEY_LEN: usize = 65;
const SIGNATURE_LEN: usize = 64;
const RECORD_LEN: usize = KEY_LEN + SIGNATURE_LEN + 32;
const RECORDS_AT_ONCE: usize = 8192;

fn main() -> Result<(), Box<dyn Error>> {
    let count = std::env::args().nth(1).map_or(Ok(2000), |count| count.parse())?;
    let mut file = tempfile::tempfile()?;
    write_records(BufWriter::new(&file), count)?;
    file.rewind()?;

    let start = Instant::now();
    let bad = bad_records(file)?;
    println!("Checked {count} records in {:.2?}. These fail: {bad:?}", start.elapsed());
    assert!(bad.into_iter().eq((count > 0).then_some(count / 2)));
    Ok(())
}

/// The numbers of the records that are malformed, or whose signature is not valid.
fn bad_records(mut file: impl Read) -> Result<Vec<usize>, Box<dyn Error>> {
    let (mut bad, mut block) = (Vec::new(), Vec::new());
    for first in (0..).step_by(RECORDS_AT_ONCE) {
        block.clear();
        if file.by_ref().take((RECORDS_AT_ONCE * RECORD_LEN) as u64).read_to_end(&mut block)? == 0 {
            break;
        }
        let (mut numbers, mut keys, mut signatures, mut messages) =
            (vec![], vec![], vec![], vec![]);
        for (number, record) in (first..).zip(block.chunks(RECORD_LEN)) {
            let Some((key, signature, message)) = parse(record) else {
                bad.push(number);
                continue;
            };
            numbers.push(number);
            keys.push(key);
            signatures.push(signature);
            messages.push(message);
        }
        let verdicts = batch::verify(&keys, &messages, &signatures, Options::new().parallel())?;
        bad.extend(
            numbers.iter().zip(verdicts.iter()).filter(|(_, it)| it.is_err()).map(|(n, _)| n),
        );
    }
    bad.sort_unstable();
    Ok(bad)
}

fn parse(record: &[u8]) -> Option<(VerifyingKey<P256>, Signature<P256>, &[u8])> {
    let (key, rest) = record.split_at_checked(KEY_LEN)?;
    let (signature, message) = rest.split_at_checked(SIGNATURE_LEN)?;
    Some((
        VerifyingKey::from_sec1_bytes(key).ok()?,
        Signature::from_bytes(signature).ok()?,
        message,
    ))
}

fn write_records(mut file: impl Write, count: usize) -> Result<(), Box<dyn Error>> {
    let options = Options::new().parallel();
    for first in (0..count).step_by(RECORDS_AT_ONCE) {
        let numbers = first..count.min(first + RECORDS_AT_ONCE);
        let messages: Vec<_> =
            numbers.clone().map(|number| format!("record {number:25}")).collect();
        let keys: Vec<SigningKey<P256>> = batch::generate(messages.len(), &mut SysRng, options)?;
        let signatures = batch::sign_with_rng(&keys, &messages, &mut SysRng, options)?;
        for (item, number) in numbers.enumerate() {
            let message = if number == count / 2 { &"?".repeat(32) } else { &messages[item] };
            file.write_all(&keys[item].public_key().to_uncompressed_bytes())?;
            file.write_all(&signatures[item].to_bytes())?;
            file.write_all(message.as_bytes())?;
        }
    }
    Ok(file.flush()?)
}
