//! `tatu keygen`.

use std::path::Path;

use crate::algorithm::Algorithm;
use crate::args::{Keygen, Machine};
use crate::report::{Failure, Result};
use crate::text::{Bytes, Text};
use crate::{ecc, input, perk, xmss};

pub(super) fn run(args: &Keygen, machine: Machine) -> Result<()> {
    let seeds = |length, layout| {
        args.seed_file.as_deref().map(|path| read_seeds(path, length, layout)).transpose()
    };
    match args.alg {
        Algorithm::Xmss(set) => {
            let seeds = seeds(3 * set.hash_len(), "SK_SEED, SK_PRF and PUB_SEED")?;
            xmss::keygen(set, seeds, &args.new_key, machine)
        }
        Algorithm::Perk(set) => {
            let seeds = seeds(2 * set.seed_len(), "pk_seed and sk_seed")?;
            perk::keygen(set, seeds, &args.new_key, machine)
        }
        Algorithm::Ecc(curve) => {
            ecc::keygen(curve, seeds(curve.width(), "the secret scalar")?, &args.new_key)
        }
    }
}

fn read_seeds(path: &Path, length: usize, layout: &str) -> Result<Bytes> {
    let cause = match Text::new(&input::read_key_file(path)?).hex() {
        Some(seeds) if seeds.len() == length => return Ok(seeds),
        Some(seeds) => format!("the file holds {} hex digits", 2 * seeds.len()),
        None => "the file holds something other than pairs of hex digits".into(),
    };
    Err(Failure::at(path, cause)
        .advise(format_args!("This algorithm needs {} digits: {layout}.", 2 * length)))
}
