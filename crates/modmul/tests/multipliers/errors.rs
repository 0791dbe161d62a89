//! What is refused, and what is hidden.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tatu_modmul::subtle::Choice;
use tatu_modmul::threaded::{Method, Threaded};
use tatu_modmul::{Barrett, Dynamic, Error, Fixed, Modulus, Montgomery, Multiplier};

fn montgomery(modulus: &[u8]) -> Montgomery<Dynamic> {
    Montgomery::new(Modulus::from_be_bytes(modulus).unwrap()).unwrap()
}

#[test]
fn a_modulus_is_above_one() {
    for bytes in [&[][..], &[0], &[1], &[0; 40], &[0, 0, 0, 0, 0, 0, 0, 0, 0, 1]] {
        assert_eq!(Modulus::<Dynamic>::from_be_bytes(bytes).err(), Some(Error::ModulusTooSmall));
        assert_eq!(Modulus::<Fixed<1>>::from_be_bytes(bytes).err(), Some(Error::ModulusTooSmall));
    }
}

#[test]
fn a_modulus_fits_its_size() {
    let one_bit_over = |len| [vec![1], vec![0xff; len]].concat();
    let error = Modulus::<Dynamic>::from_be_bytes(&one_bit_over(16_384)).unwrap_err();
    assert!(matches!(error, Error::ModulusTooLarge { most_bits: 131_072, .. }), "{error:?}");
    let error = Modulus::<Fixed<4>>::from_be_bytes(&one_bit_over(32)).unwrap_err();
    assert!(matches!(error, Error::ModulusTooLarge { most_bits: 256, .. }), "{error:?}");
    assert!(error.to_string().contains("256"), "{error}");
}

#[test]
fn leading_zeros_do_not_count() {
    let padded = |bytes: &[u8]| [&[0; 20_000], bytes].concat();
    assert_eq!(Modulus::<Fixed<4>>::from_be_bytes(&padded(&[0xff; 32])).unwrap().bits(), 256);
    let field = montgomery(&padded(&[101]));
    assert_eq!(field.residue(&padded(&[100])).unwrap().to_be_bytes()[..], [100]);
    assert!(field.residue(&[]).unwrap() == field.zero());
}

#[test]
fn montgomery_refuses_an_even_modulus() {
    let modulus = Modulus::<Dynamic>::from_be_bytes(&[1, 0]).unwrap();
    assert_eq!(Montgomery::new(modulus).err(), Some(Error::EvenModulus));
}

#[test]
fn an_unreduced_operand_is_refused() {
    fn check(field: &impl Multiplier) {
        let modulus = field.modulus().to_biguint();
        assert!(field.residue_from_biguint(&(&modulus - 1u8)).is_ok());
        // The last two are zero in every limb that the modulus has.
        for value in [modulus.clone(), &modulus + 1u8, &modulus << 128, &modulus << 1000] {
            assert_eq!(field.residue(&value.to_bytes_be()).err(), Some(Error::Unreduced));
            assert_eq!(field.residue_from_biguint(&value).err(), Some(Error::Unreduced));
        }
    }
    check(&montgomery(&[0xff; 16]));
    check(&Barrett::<Fixed<2>>::new(Modulus::from_be_bytes(&[2; 9]).unwrap()));
}

#[test]
fn a_short_output_is_refused_and_left_alone() {
    let field = montgomery(&[0xff; 9]);
    let mut output = [7; 9];
    let error = field.one().write_be_bytes(&mut output[..8]).unwrap_err();
    assert!(matches!(error, Error::OutputLength { .. }), "{error:?}");
    assert_eq!(output, [7; 9]);
    field.one().write_be_bytes(&mut output).unwrap();
    assert_eq!(output, [0, 0, 0, 0, 0, 0, 0, 0, 1]);
}

#[test]
fn residues_of_different_moduli_do_not_mix() {
    let field = montgomery(&[101]);
    for other in [montgomery(&[103]), montgomery(&[101; 9])] {
        let mixtures: [&dyn Fn(); 4] = [
            &|| drop(field.one() + other.one()),
            &|| drop(field.one() - other.one()),
            &|| drop(field.one() * other.one()),
            &|| field.one().conditional_assign(&other.one(), Choice::from(0)),
        ];
        for mix in mixtures {
            let panic = catch_unwind(AssertUnwindSafe(mix)).unwrap_err();
            let formatted = panic.downcast_ref::<String>().map(String::as_str);
            let message = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap();
            assert!(message.contains("modul"), "{message}");
        }
    }
}

#[test]
fn a_detached_residue_goes_back_only_to_its_modulus_and_form() {
    let detached = montgomery(&[101; 16]).reduce(&[42]).detach();
    assert_eq!(format!("{detached:?}"), "Detached { bits: 127, .. }");
    let twin = montgomery(&[101; 16]);
    assert!(twin.attach(&detached).unwrap() == twin.reduce(&[42]));
    for other in [&[103; 16][..], &[101; 8], &[101; 24]] {
        assert_eq!(montgomery(other).attach(&detached).err(), Some(Error::DifferentModuli));
    }
    let [whole, half] = [Method::Montgomery, Method::Bipartite]
        .map(|method| Threaded::new(twin.modulus().clone(), method, 2).unwrap());
    assert_eq!(half.attach(&whole.one().detach()).err(), Some(Error::DifferentModuli));
}

#[test]
fn a_modulus_needs_room_to_be_written() {
    let (modulus, mut output) = (Modulus::<Fixed<1>>::from_be_bytes(&[1, 2]).unwrap(), [7; 3]);
    let error = modulus.write_be_bytes(&mut output[..1]).unwrap_err();
    assert!(matches!(error, Error::OutputLength { needed: 2, .. }), "{error:?}");
    modulus.write_be_bytes(&mut output).unwrap();
    assert_eq!(output, [0, 1, 2]);
}

#[test]
fn residues_of_equal_moduli_mix() {
    let (field, twin) = (montgomery(&[101; 9]), montgomery(&[101; 9]));
    assert!(field.reduce(&[6]) * twin.reduce(&[7]) == twin.reduce(&[42]));
}

#[test]
fn a_copy_takes_the_modulus_of_its_source() {
    let field = montgomery(&[101]);
    for other in [montgomery(&[103]), montgomery(&[101; 9])] {
        let mut copy = field.one();
        copy.clone_from(&other.reduce(&[102]));
        assert!(copy + other.one() == other.reduce(&[103]));
    }
}

#[test]
fn debug_hides_the_value() {
    assert_eq!(format!("{:?}", montgomery(&[101])), format!("{:?}", montgomery(&[103])));
    let field = montgomery(&[101]);
    assert_eq!(format!("{:?}", field.zero()), format!("{:?}", field.residue(&[77]).unwrap()));
}
