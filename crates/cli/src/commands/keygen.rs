//! `tatu keygen` makes a key pair.

use std::path::Path;

use crate::args::Keygen;
use crate::input;
use crate::key_pair::KeyPairFiles;
use crate::options::Flag;
use crate::registry::Registry;
use crate::report::{Failure, Result};
use crate::text::{self, Bytes};

pub(super) fn run(Keygen { alg, new_key, seed_file }: &Keygen, registry: Registry) -> Result<()> {
    alg.check_sound()?;
    input::check_single_stdin(seed_file.iter().chain(&new_key.passphrase_file))?;
    let seeds = seed_file.as_deref().map(|path| read_seeds(path, alg.seeds())).transpose()?;
    if new_key.log.is_some() {
        registry.check_flag(Flag::Log, alg)?;
    }
    let files = KeyPairFiles::prepare(new_key)?.with_passphrase(new_key)?;
    alg.generate(seeds, &files, registry.machine)
}

fn read_seeds(path: &Path, (length, layout): (usize, &str)) -> Result<Bytes> {
    let cause = match text::hex(&text::decode(&input::read_small_file(path, "seeds")?)) {
        Some(seeds) if seeds.len() == length => return Ok(seeds),
        Some(seeds) => format!("the file holds {} hex digits", 2 * seeds.len()),
        None => "the file holds something other than pairs of hex digits".into(),
    };
    Err(Failure::at(path, cause)
        .advise(format_args!("This algorithm needs {} digits: {layout}.", 2 * length)))
}
