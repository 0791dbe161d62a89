//! What stays off the heap.

use std::hint::black_box;

use tatu_modmul::{Barrett, Dynamic, Fixed, Modulus, Montgomery, Multiplier};
use tatu_testkit::heap::{Meter, peak_of};

#[global_allocator]
static METER: Meter = Meter;

#[test]
fn fixed_sizes_never_allocate() {
    fn everything(field: &impl Multiplier) {
        let (a, b) = (field.residue(&[7; 20]).unwrap(), field.reduce(&[9; 1000]));
        let result = (-(&a * &b + &a - &b)).square().pow(&[0xa5; 40]);
        black_box((result.invert(), result.pow_vartime(&[0xa5; 40]).detach()));
        result.write_be_bytes(&mut [0; 1024][..field.modulus().byte_len()]).unwrap();
    }
    fn check<const LIMBS: usize>() {
        let modulus =
            |byte| Modulus::<Fixed<LIMBS>>::from_be_bytes([[byte; 8]; LIMBS].as_flattened());
        let ((), peak) = peak_of(|| {
            everything(&Montgomery::new(modulus(0xfd).unwrap()).unwrap());
            everything(&Barrett::new(modulus(0xfe).unwrap()));
        });
        assert_eq!(peak, 0, "{LIMBS} limbs");
    }
    check::<4>();
    check::<9>();
    check::<128>();
}

#[test]
fn run_time_sizes_do_not_allocate_in_place() {
    fn check(field: &impl Multiplier) {
        let (mut a, b) = (field.reduce(&[7; 100]), field.reduce(&[9; 100]));
        let mut output = vec![0; field.modulus().byte_len()];
        let ((), peak) = peak_of(|| {
            a *= &b;
            a += &b;
            a.square_in_place();
            a -= &b;
            black_box(-(a * &b + &b)).write_be_bytes(&mut output).unwrap();
        });
        assert_eq!(peak, 0, "{} bits", field.modulus().bits());
    }
    for limbs in [1, 4, 9, 32, 129, 2048] {
        let modulus = || Modulus::<Dynamic>::from_be_bytes(&vec![0xfd; 8 * limbs]).unwrap();
        assert!(peak_of(modulus).1 > 0, "the meter sees nothing");
        check(&Montgomery::new(modulus()).unwrap());
        check(&Barrett::new(modulus()));
    }
}
