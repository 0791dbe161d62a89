//! Fermat's test on some numbers `2^n - 1`: modulo a prime `p`, `3^(p - 1)` is 1.
//!
//! `cargo run -p tatu-modmul --example fermat`

use tatu_modmul::{Error, Fixed, Modulus, Montgomery, Multiplier};

fn main() -> Result<(), Error> {
    for (bits, is_prime) in [(127_usize, true), (257, false), (521, true), (523, false)] {
        let mut number = vec![0xff_u8; bits.div_ceil(8)];
        number[0] >>= 8 * number.len() - bits;
        // `Fixed<9>` holds up to nine limbs of 64 bits, with no heap.
        let ring = Montgomery::new(Modulus::<Fixed<9>>::from_be_bytes(&number)?)?;

        let mut exponent = number;
        exponent[bits.div_ceil(8) - 1] -= 1;
        let passes = ring.residue(&[3])?.pow(&exponent) == ring.one();
        println!("2^{bits} - 1 is {}", if passes { "probably prime" } else { "composite" });
        assert_eq!(passes, is_prime);
    }
    Ok(())
}
