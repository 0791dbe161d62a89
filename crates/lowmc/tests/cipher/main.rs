//! The cipher through its public interface, against a naive model.

mod batches;
mod generator;
mod known_answers;
mod limits;
mod model;
mod named;
mod parts;
mod refusals;
mod sharing;
mod wiping;

use tatu_lowmc::{Instance, Options, Parameters};
use tatu_testkit::{TestRng, backends};

fn generate([n, k, m, r]: [usize; 4]) -> Instance {
    Instance::new(Parameters::new(n, k, m, r).unwrap())
}

fn shared(name: &str) -> &'static Instance {
    Instance::shared(name.parse().unwrap()).unwrap()
}

fn on_every_backend() -> impl Iterator<Item = Options> {
    backends().into_iter().map(|backend| Options::new().backend(backend))
}

/// `count` keys and as many blocks, each end to end, with zero padding.
fn inputs(label: &str, parameters: Parameters, count: usize) -> [Vec<u8>; 2] {
    let mut rng = TestRng::new(label);
    [parameters.key_bits(), parameters.block_bits()].map(|bits| {
        let len = bits.div_ceil(8);
        let mut bytes = rng.bytes(count * len);
        bytes.chunks_mut(len).for_each(|string| string[len - 1] &= 0xff << (8 * len - bits));
        bytes
    })
}
