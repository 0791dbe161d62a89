//! Instances are shared between threads, and do not affect one another.

use std::sync::Barrier;
use std::{ptr, thread};

use tatu_lowmc::{Instance, Keys, Parameters};

use crate::model::Model;
use crate::{generate, inputs, shared};

#[test]
fn threads_get_one_and_the_same_picnic_instance() {
    thread::scope(|scope| {
        for thread in [(); 4].map(|()| scope.spawn(|| shared("192-192-4"))) {
            assert!(ptr::eq(thread.join().unwrap(), shared("192-192-4")));
        }
    });
    assert!(Instance::shared(Parameters::new(192, 192, 63, 4).unwrap()).is_none());
}

#[test]
fn threads_may_race_to_the_first_use() {
    let instance = generate([70, 50, 4, 6]);
    let counts = [1, 1, 8, 16, 200, 200];
    let start = Barrier::new(counts.len());
    thread::scope(|scope| {
        for count in counts {
            let (instance, start) = (&instance, &start);
            scope.spawn(move || {
                let [keys, original] = inputs("race", instance.parameters(), count);
                let mut blocks = original.clone();
                start.wait();
                instance.decrypt(Keys::PerBlock(&keys), &mut blocks).unwrap();
                assert_eq!(Model::of(instance).encrypt(&keys, &blocks), original);
            });
        }
    });
}

#[test]
fn an_instance_does_not_depend_on_earlier_ones() {
    let first = generate([129, 129, 43, 4]);
    let other = generate([129, 129, 43, 3]);
    let again = generate([129, 129, 43, 4]);
    assert!(Model::of(&first) == Model::of(&again));
    assert!(Model::of(&first) == Model::of(shared("129-129-4")));
    assert!(Model::of(&first).key[0] != Model::of(&other).key[0]);
}
