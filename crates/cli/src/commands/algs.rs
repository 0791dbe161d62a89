//! `tatu algs` lists the algorithms with their sizes.

use crate::registry::Registry;
use crate::report::Result;
use crate::{lowmc, output};

pub(super) fn run(registry: Registry) -> Result<()> {
    let mut table = row(["name", "key bytes", "sig bytes", "signatures", "standard"]);
    for family in registry.families {
        table.extend(family.rows().iter().map(|cells| row(cells.each_ref().map(String::as_str))));
        table += family.legend();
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
