//! What the fuzz targets share: a reader of their input, and the making of their seeds.

mod input;
mod seeds;

pub use input::Input;
pub use seeds::{der, noise, write_seeds};

/// One of a target's checks, and a function that makes seeds for it.
pub type Family = (fn(Input), fn() -> Vec<Vec<u8>>);

/// Gives `bytes` to the check that their first byte chooses.
pub fn run_family(families: &[Family], bytes: &[u8]) {
    let mut input = Input(bytes);
    input.choose(families).0(input);
}

/// [`write_seeds`], each behind the byte that chooses its check.
pub fn write_family_seeds(families: &[Family]) {
    write_seeds(|| {
        let seeds_of = |(number, family): (u8, &Family)| {
            family.1().into_iter().map(move |seed| [&[number], &seed[..]].concat())
        };
        (0..).zip(families).flat_map(seeds_of).collect()
    });
}
