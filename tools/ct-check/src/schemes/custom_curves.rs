//! Curves that the caller defines and Montgomery's ladder, with secret scalars and points.

use core::hint::black_box;

use tatu_ecc::custom::{Curve, Parameters, Table, prime_of};
use tatu_ecc::methods::{self, Coordinates};
use tatu_ecc::subtle::ConstantTimeEq;
use tatu_ecc::{P256, Ss1536};
use tatu_modmul::{Barrett, Dynamic, Fixed, Modulus, Montgomery, Multiplier};

use crate::controls::leak_by_branch;
use crate::on_every_backend;
use crate::rng::SecretRng;

/// Primes of real sizes, with both kinds of reduction.
pub(crate) fn curves() {
    on_every_backend(|backend| {
        let prime = prime_of::<P256, Fixed<4>>().expect("it fits").with_backend(backend);
        let field = Montgomery::new(prime).expect("an odd prime");
        every_operation(&Curve::named::<P256>(&field).expect("its prime"), Coordinates::ALL);

        let prime = prime_of::<Ss1536, Dynamic>().expect("it fits").with_backend(backend);
        let field = Barrett::new(prime);
        every_operation(&Curve::named::<Ss1536>(&field).expect("its prime"), &[]);
    });
}

/// The other shapes of `a`, a cofactor, and a prime with five twos in `p - 1`.
pub(crate) fn tiny() {
    on_every_backend(|backend| {
        let field =
            Barrett::new(Modulus::from_be_bytes(&[97]).expect("a modulus").with_backend(backend));
        for [a, b, x, y, order, cofactor] in TINY {
            let generator = [&[x][..], &[y]];
            let parameters =
                Parameters { a: &[a], b: &[b], generator, order: &[order], cofactor: &[cofactor] };
            let curve: Curve<Barrett> = Curve::new(&field, &parameters).expect("a curve");
            every_operation(&curve, Coordinates::ALL);
        }
    });
}

/// Modulo 97: `a`, `b`, the generator, its order and the cofactor.
const TINY: [[u8; 6]; 2] = [[0, 5, 1, 43, 79, 1], [2, 16, 0, 4, 41, 2]];

/// Leaks a random scalar, to show that the marks survive its making.
pub(crate) fn control() {
    let field =
        Montgomery::new(prime_of::<P256, Fixed<4>>().expect("it fits")).expect("an odd prime");
    let curve = Curve::named::<P256>(&field).expect("its prime");
    let k = curve.random_scalar(&mut SecretRng(0)).expect("randomness");
    leak_by_branch(&k.to_be_bytes());
}

fn every_operation(curve: &Curve<'_, impl Multiplier>, ladders: &[Coordinates]) {
    let k = curve.random_scalar(&mut SecretRng(0)).expect("randomness");
    let (bytes, inverse) = (k.to_be_bytes(), k.invert().expect("it is not 0"));
    assert!(curve.scalar(&bytes) == Ok(curve.reduce_scalar(&bytes)));
    let one = (&k + &k - &k) * -(-&inverse);

    let point = curve.generator() * &k;
    assert!(Table::new(&point).mul(&inverse) == curve.generator() * one);
    let (double, identity) = (&point + &point, -&point + &point);
    black_box((
        identity.is_identity(),
        double.ct_eq(&point),
        (identity + double).to_uncompressed_bytes(),
    ));
    for &coordinates in ladders {
        assert!(methods::ladder(&point, &inverse, coordinates) == curve.generator());
    }

    // The first byte says how to read the rest, so it is public.
    let mut sent = point.to_compressed_bytes();
    sent[0] = 2;
    let received = curve.point_from_sec1_bytes(&sent).expect("a point");
    assert!(curve.point_from_sec1_bytes(&received.to_uncompressed_bytes()) == Ok(received));
}
