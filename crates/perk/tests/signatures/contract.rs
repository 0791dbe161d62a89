//! The contract that every signature family keeps.

use tatu_perk::{IFast3, Signature, SigningKey};
use tatu_testkit::TestRng;
use tatu_testkit::contract::{check, check_randomized, written};

use crate::MESSAGE;

#[test]
fn the_traits_and_streams_work_as_in_every_family() {
    let rng = &mut TestRng::new("contract");
    let [key, other] = [(); 2].map(|()| SigningKey::generate(IFast3, rng).unwrap());
    check::<_, Signature<IFast3>>([&key, &other], &key.to_bytes()[..16]);
    check_randomized(&key);

    let signature = written(key.sign_stream(rng).unwrap(), MESSAGE).finish().unwrap();
    key.verifying_key().verify(MESSAGE, &signature).unwrap();
    written(key.verifying_key().verify_stream(&signature).unwrap(), MESSAGE).finish().unwrap();
}
