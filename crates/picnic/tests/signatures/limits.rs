//! The promised bounds on stack and heap.

use tatu_lowmc::{Instance, Parameters};
use tatu_picnic::{Options, ParameterSet};
use tatu_testkit::heap::{Meter, peak_of};

use crate::{MESSAGE, signed};

#[global_allocator]
static METER: Meter = Meter;

#[test]
fn every_set_fits_256_kib_of_stack_and_16_mib_of_heap() {
    let run = |set: ParameterSet| {
        let (_, peak) = peak_of(|| {
            let (key, signature) = signed(set, Options::new());
            key.verifying_key().verify_message(MESSAGE, &signature).unwrap();
        });
        // Another test may have made the instance, so it is added: the largest, with all its tables.
        let instances = Parameters::PICNIC.into_iter().filter_map(Instance::shared);
        let instance = instances.map(Instance::memory).max().unwrap();
        assert!(
            (100_000..=16 << 20).contains(&(peak + instance)),
            "{set}: {peak} and {instance} bytes"
        );
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10);
    thread.spawn(move || ParameterSet::all().for_each(run)).unwrap().join().unwrap();
}
