//! `tatu algs`.

use crate::algorithm::Algorithm;
use crate::report::Result;
use crate::{lowmc, output};

pub(super) fn run() -> Result<()> {
    let mut table = row(["name", "key bytes", "sig bytes", "signatures", "standard"]);
    for algorithm in Algorithm::all() {
        let (signatures, standard) = match algorithm {
            Algorithm::Xmss(set) => (
                format!("2^{}", set.height()),
                if set.is_nist_approved() { "SP 800-208" } else { "RFC 8391" },
            ),
            Algorithm::Perk(_) => ("unlimited".into(), "none"),
            Algorithm::Ecc(_) => ("unlimited".into(), "FIPS 186-5"),
        };
        table += &row([
            &algorithm.to_string(),
            &algorithm.public_key_len().to_string(),
            &algorithm.signature_len().to_string(),
            &signatures,
            standard,
        ]);
    }
    table += "\n";
    table += &row(["cipher", "key bytes", "block", "S-boxes", "standard"]);
    for instance in tatu_lowmc::Parameters::PICNIC {
        table += &row([
            &format!("{}{instance}", lowmc::PREFIX),
            &instance.key_len().to_string(),
            &instance.block_len().to_string(),
            &instance.sboxes().to_string(),
            "none",
        ]);
    }
    output::print_listing(&table)
}

fn row([name, key, signature, signatures, standard]: [&str; 5]) -> String {
    format!("{name:<26}{key:>10}{signature:>11}{signatures:>12}  {standard}\n")
}
