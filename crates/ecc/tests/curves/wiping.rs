//! Keys, scalars, points and shared secrets are wiped on drop, and key files leave no copy.

use tatu_ecc::formats::sec1::{DecodeEcPrivateKey, EncodeEcPrivateKey, LineEnding};
use tatu_ecc::{Curve, P256, Point, ecdh, hazmat};
use tatu_modmul::fields::{Element, Field, P521};
use tatu_testkit::heap::Meter;
use tatu_testkit::wiping::{assert_wiped, assert_wiped_inline};

use crate::model::Model;
use crate::numbers::{key, number, random};

#[global_allocator]
static METER: Meter = Meter;

on_every_curve!(values);

#[test]
fn values_on_a_binary_curve() {
    values::<tatu_ecc::B283>();
}

/// A big-endian number, as the field keeps it.
pub(crate) fn in_memory<F: Field>(number: impl AsRef<[u8]>) -> Vec<u8> {
    let limbs = Element::<F>::from_be_bytes(number.as_ref()).0.limbs;
    limbs.as_ref().iter().flat_map(|limb| limb.to_ne_bytes()).collect()
}

/// The same for a coordinate. All prime fields but P-521's keep Montgomery's form on whole limbs.
pub(crate) fn coordinate_in_memory<C: Curve>(coordinate: C::FieldBytes) -> Vec<u8> {
    if C::NAME == "P-521" {
        return in_memory::<P521>(coordinate);
    }
    let mut form = number(coordinate);
    if !C::NAME.starts_with(['B', 'K']) {
        form = (form << (8 * size_of::<C::FieldBytes>())) % Model::of::<C>().p;
    }
    form.iter_u64_digits().flat_map(u64::to_ne_bytes).collect()
}

fn values<C: Curve>() {
    let secret = || key::<C, ecdh::Ecdh>("wiping");
    let scalar = in_memory::<C::Order>(*secret().to_bytes());
    assert_wiped_inline(&[&scalar], || random::<C>("wiping"));
    assert_wiped_inline(&[&scalar], secret);
    assert_wiped_inline(&[&scalar], || hazmat::ephemeral(secret()));

    let shared = || secret().agree(key("peer").public_key());
    assert_wiped_inline(&[shared().as_bytes().as_ref()], shared);

    let [x, y] = Point::<C>::mul_generator(&random("point")).coordinates().unwrap();
    let point = || Point::<C>::from_coordinates(x.as_ref(), y.as_ref()).unwrap();
    assert_wiped_inline(&[&coordinate_in_memory::<C>(x), &coordinate_in_memory::<C>(y)], point);
}

#[test]
fn key_files() {
    type Key = ecdh::SecretKey<P256>;
    let key: Key = key("wiping");
    let (pkcs8, sec1) = (key.to_pem(), key.to_sec1_pem(LineEnding::LF).unwrap());
    // The first line of digits of SEC1, and the start of the second of PKCS#8, spell the scalar.
    let line = |pem: &str, number| pem.lines().nth(number).unwrap().as_bytes().to_vec();
    assert_wiped(&[&*key.to_bytes(), &line(&sec1, 1)[16..48], &line(&pkcs8, 2)[..16]], || {
        Key::from_der(&key.to_der()).unwrap();
        Key::from_pem(&*key.to_pem()).unwrap();
        Key::from_sec1_der(key.to_sec1_der().unwrap().as_bytes()).unwrap();
        Key::from_sec1_pem(&key.to_sec1_pem(LineEnding::LF).unwrap()).unwrap();
    });
}
