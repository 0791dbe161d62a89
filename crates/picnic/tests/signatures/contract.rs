//! The contract that every signature family keeps.

use tatu_picnic::{L1Fs, Signature, SigningKey};
use tatu_testkit::TestRng;
use tatu_testkit::contract::{check, check_randomized, written};

use crate::MESSAGE;

#[test]
fn the_traits_and_streams_work_as_in_every_family() {
    let rng = &mut TestRng::new("contract");
    let [key, other] = [(); 2].map(|()| SigningKey::generate(L1Fs, rng).unwrap());
    check::<_, Signature<L1Fs>>([&key, &other], &key.to_bytes()[1..17]);
    check_randomized(&key);

    let first = written(key.sign_stream(rng).unwrap(), MESSAGE);
    let signature = written(first.second_pass(), MESSAGE).finish().unwrap();
    key.verifying_key().verify_message(MESSAGE, &signature).unwrap();
    written(key.verifying_key().verify_stream(&signature).unwrap(), MESSAGE).finish().unwrap();
}
