//! The bound on an instance's memory.

use tatu_lowmc::{Instance, Keys, Parameters};
use tatu_testkit::heap::peak_of;

use crate::{inputs, on_every_backend};

/// The shapes are dense, reduced, barely reduced, and mostly padding. The batches call for every layout.
#[test]
#[ignore = "slow"]
fn no_backend_needs_more_than_the_bound() {
    for name in ["256-256-9-m85", "256-256-17-m2", "256-256-9-m56", "9-300-40-m1", "260-3-5-m42"] {
        let parameters: Parameters = name.parse().unwrap();
        let [keys, mut blocks] = inputs("limits", parameters, 145);
        for (options, counts) in
            on_every_backend().flat_map(|options| [(options, &[1][..]), (options, &[1, 8, 145])])
        {
            let ((), peak) = peak_of(|| {
                let instance = Instance::new(parameters);
                for count in counts {
                    let keys = Keys::PerBlock(&keys[..count * parameters.key_len()]);
                    let blocks = &mut blocks[..count * parameters.block_len()];
                    instance.decrypt_with(keys, blocks, options).unwrap();
                }
            });
            let bound = parameters.most_memory(counts[counts.len() - 1]);
            assert!(peak <= bound, "{name}, {counts:?}, {options:?}: {peak} bytes of {bound}");
        }
    }
}
