//! The contract that every signature family keeps.

use tatu_slh_dsa::{Signature, SigningKey};
use tatu_testkit::TestRng;
use tatu_testkit::contract::{check, check_randomized, written};

use crate::{MESSAGE, SET, TEXT};

#[test]
fn the_traits_and_streams_work_as_in_every_family() {
    let rng = &mut TestRng::new("contract");
    let [key, other] = [(); 2].map(|()| SigningKey::generate(SET, rng).unwrap());
    check::<_, Signature>([&key, &other], &key.to_bytes()[..32]);
    check_randomized(&key);

    let first = written(key.sign_stream(rng, b"").unwrap(), TEXT);
    let signature = written(first.second_pass(), TEXT).finish().unwrap();
    key.verifying_key().verify_message(MESSAGE, &signature).unwrap();
    written(key.verifying_key().verify_stream(b"", &signature).unwrap(), TEXT).finish().unwrap();
}
