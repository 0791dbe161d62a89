//! Modular arithmetic, with secret operands, exponents and moduli.

#[cfg(feature = "std")]
pub(crate) mod threaded;

use alloc::vec;
use alloc::vec::Vec;
use core::hint::black_box;
use core::sync::atomic::Ordering::Relaxed;

use tatu_modmul::batch::{self, Options};
use tatu_modmul::subtle::{Choice, ConstantTimeEq};
use tatu_modmul::{
    Backend, Barrett, Dynamic, Fixed, Modulus, Montgomery, Multiplier, Residue, Rns, Size,
};

use crate::backends::{self, assert_reaches, on_every_backend};
use crate::controls::leak_by_branch;
use crate::marks::{MODELS_IFMA, secret};

/// The lengths whose products have code of their own, and some between them.
pub(crate) fn small() {
    on_every_backend(|backend| {
        (1..=12)
            .chain([16, 23, 24, 32])
            .for_each(|limbs| sequential::<Dynamic>(limbs, backend, true));
        sequential::<Fixed<4>>(4, backend, true);
        sequential::<Fixed<9>>(6, backend, true);
        let modulus = secret_modulus::<Dynamic>(72, 0xfd, backend);
        every_operation(&Rns::new(modulus).expect("an odd modulus"), true);
    });
}

/// Karatsuba's method with even and odd halves, and reduction by wrapped products.
pub(crate) fn large() {
    on_every_backend(|backend| {
        for limbs in [48, 64, 128, 197, 256] {
            sequential::<Dynamic>(limbs, backend, true);
        }
    });
}

/// One size for each way to multiply and to reduce, with short exponents.
pub(crate) fn each_method() {
    on_every_backend(|backend| {
        sequential::<Fixed<4>>(4, backend, false);
        sequential::<Dynamic>(1, backend, false);
        sequential::<Dynamic>(13, backend, false);
        let modulus = |limbs: usize| secret_modulus::<Dynamic>(8 * limbs, 0xfd, backend);
        every_operation(&Rns::new(modulus(9)).expect("an odd modulus"), false);

        let ring = Montgomery::new(modulus(13)).expect("an odd modulus");
        // From 16 bytes of exponent a power is lazy.
        black_box(ring.reduce(&secret([3])).pow(&secret([0xa6; 16])));
        // Karatsuba's method and reduction by products; then Toom's method.
        products(&Montgomery::new(modulus(128)).expect("an odd modulus"));
        products(&Barrett::new(modulus(300)));
    });
}

fn products(ring: &impl Multiplier) {
    let a = ring.reduce(&secret(vec![0xe9; ring.modulus().byte_len()]));
    black_box(a.square() * &a);
}

/// Batches at each width of digit, on the backends that have lanes for them.
pub(crate) fn lanes() {
    on_every_backend(batches);
}

/// The batches, and single numbers across the lanes, with a model in the place of IFMA's instructions.
pub(crate) fn on_ifma_model() {
    MODELS_IFMA.store(true, Relaxed);
    batches(backends::best());
}

/// The name of the lanes that a batch must take on `backend`, if it has any.
pub(crate) fn lanes_of(backend: Backend) -> Option<&'static str> {
    match backend.name() {
        _ if MODELS_IFMA.load(Relaxed) => Some("IFMA's lanes"),
        // Every CPU that has GFNI and AVX-512 also has IFMA.
        "avx512-gfni" => Some("IFMA's lanes"),
        "avx2" | "sha-ni" | "avx512" | "neon" | "neon-sha2" => Some("lanes"),
        _ => None,
    }
}

fn batches(backend: Backend) {
    let ring = |limbs: usize| {
        Montgomery::new(secret_modulus(8 * limbs, 0xfd, backend)).expect("an odd modulus")
    };
    let Some(lanes) = lanes_of(backend) else {
        black_box(powers(&[ring(4).reduce(&secret([3]))]));
        return;
    };
    // A full vector, and one more.
    let count = if backend.name().starts_with("avx512") { 9 } else { 5 };
    let is_x86 = cfg!(target_arch = "x86_64");
    for &limbs in if is_x86 { &[16, 32, 112][..] } else { &[16, 32] } {
        let ring = ring(limbs);
        let bases = vec![ring.reduce(&secret(vec![0xe9; 8 * limbs])); count];
        // IFMA's digits have one width at every length, and its model is slow.
        if limbs == 16 || lanes != "IFMA's lanes" {
            black_box(assert_reaches(lanes, || powers(&bases)));
        }
        // Single products take the lanes only when they are long.
        if limbs == 112 {
            black_box(assert_reaches(lanes, || batch::mul(&bases, &bases, Options::new()).is_ok()));
            black_box(assert_reaches(lanes, || batch::square(&bases, Options::new())));
        }
        if lanes == "IFMA's lanes" && limbs == 32 {
            assert_reaches("across IFMA's lanes", || products(&ring));
            black_box(assert_reaches("across IFMA's lanes", || bases[0].pow(&secret([0xa6; 4]))));
        }
    }
}

/// Leaks a power that only its exponent made secret, to show that the marks survive the lanes.
pub(crate) fn control_lanes() {
    let lanes = lanes_of(backends::best());
    let ring = public_ring(if lanes.is_some() { 128 } else { 8 });
    let work = || powers(&vec![ring.reduce(&[3]); 8]);
    leak_by_branch(&lanes.map_or_else(work, |lanes| assert_reaches(lanes, work))[7].to_be_bytes());
}

pub(crate) fn control_ifma_model() {
    MODELS_IFMA.store(true, Relaxed);
    control_lanes();
}

fn public_ring(len: usize) -> Montgomery {
    let modulus = Modulus::from_be_bytes(&vec![0xfd; len]).expect("a modulus");
    Montgomery::new(on_kernel_of(backends::best(), modulus)).expect("an odd modulus")
}

/// The exponents are long enough for the lanes to be chosen.
fn powers<'a>(bases: &[Residue<'a, Montgomery>]) -> Vec<Residue<'a, Montgomery>> {
    let exponents: Vec<_> = bases.iter().map(|_| secret(vec![0xa6; 24])).collect();
    batch::pow(bases, &exponents, Options::new()).expect("as many of each")
}

/// Leaks a power that only its exponent made secret, to show that the marks survive the table's
/// scan and the assembly.
pub(crate) fn control() {
    leak_by_branch(&public_ring(256).reduce(&[3]).pow(&secret([201])).to_be_bytes());
}

fn sequential<Z: Size>(limbs: usize, backend: Backend, has_long_exponents: bool) {
    // A full top limb, and one of few bits.
    let (full, sparse) = (8 * limbs, 8 * limbs - 6);
    for len in [full, sparse] {
        let odd = Montgomery::new(secret_modulus::<Z>(len, 0xfd, backend));
        every_operation(&odd.expect("an odd modulus"), has_long_exponents);
    }
    every_operation(&Barrett::new(secret_modulus::<Z>(full, 0xfd, backend)), has_long_exponents);
    every_operation(&Barrett::new(secret_modulus::<Z>(sparse, 0xf8, backend)), has_long_exponents);
}

/// Every bit is marked: the library itself must make public the length and the parity.
fn secret_modulus<Z: Size>(len: usize, last_byte: u8, backend: Backend) -> Modulus<Z> {
    let mut bytes = vec![0xc5; len + 1];
    (bytes[0], bytes[len]) = (0, last_byte);
    let modulus = Modulus::from_be_bytes(&secret(bytes)).expect("a modulus");
    assert!(modulus == modulus.clone() && modulus.byte_len() == len);
    on_kernel_of(backend, modulus)
}

/// Valgrind hides ADX, and without this check the portable kernel could stand in for it unseen.
fn on_kernel_of<Z: Size>(backend: Backend, modulus: Modulus<Z>) -> Modulus<Z> {
    let modulus = modulus.with_backend(backend);
    let expected = match backend.name() {
        // Of the targets that are checked, ARMv7 and the Cortex-M4 have this ABI.
        "portable" if cfg!(target_abi = "eabihf") => "umaal",
        "portable" | "sse2" | "ssse3" => "portable",
        "neon" | "neon-sha2" | "neon-sha3" => "umulh",
        _ => "adx",
    };
    assert_eq!(modulus.kernel_name(), expected, "on {backend}");
    modulus
}

/// All but the conversions of `BigUint`, which is not constant-time.
fn every_operation(ring: &impl Multiplier, has_long_exponents: bool) {
    let len = ring.modulus().byte_len();
    let a = ring.residue(&secret(vec![0x17; len])).expect("a reduced number");
    let b = ring.reduce(&secret(vec![0xe9; 2 * len + 3]));
    assert!(ring.residue(&secret(vec![0xff; len + 1])).is_err());

    let mut c = (-(&a * &b + &a - &b)).square();
    c.square_in_place();
    c.conditional_assign(&a, Choice::from(secret([1u8])[0] & 1));
    black_box((c.is_zero(), c.ct_eq(&b), c.to_be_bytes()));
    assert!(c == a && c != b);
    c.clone_from(&b);
    c.write_be_bytes(&mut vec![0; len + 1]).expect("enough room");

    // The width of a window grows with the exponent.
    let exponent_lens: &[usize] = match len {
        _ if !has_long_exponents => &[3],
        ..=72 => &[1, 8, 32, 256],
        // From 16 bytes a power is lazy.
        128 | 256 => &[3, 16],
        _ => &[3],
    };
    for &exponent_len in exponent_lens {
        black_box(a.pow(&secret(vec![0xa6; exponent_len])));
    }
    black_box((
        a.pow_vartime(&[0xb5]),
        ring.attach(&a.detach()).is_ok(),
        ring.modulus().to_be_bytes(),
    ));
    // The values are known here, so that both outcomes are seen.
    let [zero, one] = [0, 1].map(|value| ring.reduce(&secret(vec![value])));
    assert!(zero.invert().is_none() && one.invert() == Some(ring.one()));
}
