//! `tatu algs`.

use crate::algorithm::Algorithm;
use crate::output;
use crate::report::Result;

pub(super) fn run() -> Result<()> {
    let mut table = row(["name", "key bytes", "sig bytes", "signatures", "standard"]);
    for algorithm in Algorithm::all() {
        let (signatures, standard) = match algorithm {
            Algorithm::Xmss(set) => (
                format!("2^{}", set.height()),
                if set.is_nist_approved() { "SP 800-208" } else { "RFC 8391" },
            ),
            Algorithm::Perk(_) => ("unlimited".into(), "none"),
        };
        table += &row([
            &algorithm.to_string(),
            &algorithm.public_key_len().to_string(),
            &algorithm.signature_len().to_string(),
            &signatures,
            standard,
        ]);
    }
    output::print_listing(&table)
}

fn row([name, key, signature, signatures, standard]: [&str; 5]) -> String {
    format!("{name:<26}{key:>10}{signature:>11}{signatures:>12}  {standard}\n")
}
