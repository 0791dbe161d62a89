//! Standard curves that are not built in: `a = 0`, any `a`, a prime with 96 twos in `p - 1`, an order
//! longer than the prime, and a cofactor.

use tatu_ecc::custom::{Curve, ParameterError, Parameters, Table};
use tatu_ecc::tatu_modmul::{Modulus, Montgomery};

use super::methods::every_product;

#[test]
fn public_keys_are_openssls() {
    let lines: Vec<_> = include_str!("standard_curves.txt").lines().skip(1).collect();
    assert!(!lines.is_empty());
    for line in lines {
        let (name, numbers) = line.split_once(' ').unwrap();
        let numbers: Vec<_> = numbers.split(' ').map(|hex| hex::decode(hex).unwrap()).collect();
        let [p, a, b, generator, order, cofactor, secret, public] = &numbers.try_into().unwrap();
        let field: Montgomery = Montgomery::new(Modulus::from_be_bytes(p).unwrap()).unwrap();
        let generator = generator[1..].split_at(generator.len() / 2).into();
        let parameters = Parameters { a, b, generator, order, cofactor };
        let curve = Curve::new(&field, &parameters).unwrap();
        let miscounted = Curve::new(&field, &Parameters { cofactor: &[3], ..parameters });
        assert_eq!(miscounted.err(), Some(ParameterError::WrongCofactor), "{name}");

        let (base, secret) = (curve.generator(), curve.scalar(secret).unwrap());
        let point = &base * &secret;
        assert_eq!(&point.to_uncompressed_bytes(), public, "{name}");
        assert_eq!(Table::new(&base).mul(&secret), point, "{name}");
        assert_eq!(&point * secret.invert().unwrap(), base, "{name}");
        every_product(&base, &[secret], &[2, 5], |_, how, product| {
            assert_eq!(product, point, "{name}: {how:?}");
        });
        for point in [-&point, point + &base, base] {
            assert_eq!(
                curve.point_from_sec1_bytes(&point.to_compressed_bytes()),
                Ok(point),
                "{name}"
            );
        }
    }
}
