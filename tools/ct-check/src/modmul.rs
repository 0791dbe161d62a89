//! Modular arithmetic, with secret operands, exponents and moduli.

use std::hint::black_box;

use tatu_modmul::batch::{self, Options};
use tatu_modmul::subtle::{Choice, ConstantTimeEq};
use tatu_modmul::threaded::{Method, Threaded};
use tatu_modmul::{
    Backend, Barrett, Dynamic, Fixed, Modulus, Montgomery, Multiplier, Residue, Rns, Size,
};
use tatu_simd_util::valgrind::mark_secret;

use crate::{on_every_backend, publish};

/// The lengths whose products have code of their own, and some between them.
pub(crate) fn small() {
    on_every_backend("modmul to 32 limbs", |backend| {
        (1..=12).chain([16, 23, 24, 32]).for_each(|limbs| sequential::<Dynamic>(limbs, backend));
        sequential::<Fixed<4>>(4, backend);
        sequential::<Fixed<9>>(6, backend);
    });
}

/// Karatsuba's method with even and odd halves, Toom's, and reduction by wrapped products.
pub(crate) fn large() {
    on_every_backend("modmul from 48 limbs", |backend| {
        for limbs in [48, 64, 128, 197, 256] {
            sequential::<Dynamic>(limbs, backend);
        }
    });
}

/// Batches at each width of digit, with a full vector and one more; and the residue number system.
pub(crate) fn lanes() {
    on_every_backend("modmul in lanes", |backend| {
        let lengths: &[usize] = if backend.name() == "avx2" { &[16, 32, 112] } else { &[16] };
        for &limbs in lengths {
            let ring =
                Montgomery::new(secret_modulus(8 * limbs, 0xfd, backend)).expect("an odd modulus");
            let bases = vec![ring.reduce(&secret(vec![0xe9; 8 * limbs])); 5];
            let options = Options::new();
            black_box((
                powers(&bases),
                batch::mul(&bases, &bases, options).is_ok(),
                batch::square(&bases, options),
            ));
        }
        every_operation(
            &Rns::new(secret_modulus::<Dynamic>(72, 0xfd, backend)).expect("an odd modulus"),
        );
    });
}

/// Leaks a power that only its exponent made secret, to show that the marks survive the lanes.
pub(crate) fn control_lanes() {
    let modulus = Modulus::<Dynamic>::from_be_bytes(&[0xfd; 256]).expect("a modulus");
    let field = Montgomery::new(on_kernel_of(Backend::detect(), modulus)).expect("an odd modulus");
    publish(&powers(&vec![field.reduce(&[3]); 4])[3].to_be_bytes());
}

/// The exponents are long enough for the lanes to be chosen.
fn powers<'a>(bases: &[Residue<'a, Montgomery>]) -> Vec<Residue<'a, Montgomery>> {
    let exponents: Vec<_> = bases.iter().map(|_| secret(vec![0xa6; 24])).collect();
    batch::pow(bases, &exponents, Options::new()).expect("as many of each")
}

/// Every method, outside a scope and inside one. Valgrind runs one thread at a time, so helpers
/// get shares only of the long products, in which a caller's turn runs out.
pub(crate) fn threads() {
    let multipartite =
        [2, 5, 8].map(|parts| [Method::MultipartiteV1 { parts }, Method::MultipartiteV2 { parts }]);
    let methods = [Method::Montgomery, Method::Barrett, Method::Bipartite, Method::Tripartite];
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().expect("three threads");
    on_every_backend("modmul on threads", |backend| {
        pool.install(|| {
            for &method in methods.iter().chain(multipartite.as_flattened()) {
                for (len, threads) in [(8, 2), (66, 2), (66, 5), (512, 2), (512, 3)] {
                    let modulus = secret_modulus::<Dynamic>(len, 0xfd, backend);
                    products(&Threaded::new(modulus, method, threads).expect("an odd modulus"));
                }
            }
            let even = secret_modulus(256, 0xf8, backend);
            products(&Threaded::new(even, Method::Barrett, 2).expect("any modulus"));
            for (len, last_byte) in [(32, 0xfd), (32, 0xf8), (512, 0xfd), (2048, 0xfd)] {
                let ring = Threaded::automatic(secret_modulus::<Dynamic>(len, last_byte, backend));
                ring.scope(|| every_operation(&ring));
            }
        });
    });
}

/// Leaks a power that only its exponent made secret, to show that the marks survive the table's
/// scan and the assembly.
pub(crate) fn control() {
    let modulus = Modulus::<Dynamic>::from_be_bytes(&[0xfd; 256]).expect("a modulus");
    let field = Montgomery::new(on_kernel_of(Backend::detect(), modulus)).expect("an odd modulus");
    publish(&field.reduce(&[3]).pow(&secret(vec![5])).to_be_bytes());
}

fn sequential<Z: Size>(limbs: usize, backend: Backend) {
    // A full top limb, and one of few bits.
    let (full, sparse) = (8 * limbs, 8 * limbs - 6);
    for len in [full, sparse] {
        let odd = Montgomery::new(secret_modulus::<Z>(len, 0xfd, backend));
        every_operation(&odd.expect("an odd modulus"));
    }
    every_operation(&Barrett::new(secret_modulus::<Z>(full, 0xfd, backend)));
    every_operation(&Barrett::new(secret_modulus::<Z>(sparse, 0xf8, backend)));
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
    let expected = if backend.name() == "avx2" { "adx" } else { "portable" };
    assert_eq!(modulus.kernel_name(), expected, "on {backend}");
    modulus
}

/// All but the conversions of `BigUint`, which is not constant-time.
fn every_operation(ring: &impl Multiplier) {
    let len = ring.modulus().byte_len();
    let a = ring.residue(&secret(vec![0x17; len])).expect("a reduced number");
    let b = ring.reduce(&secret(vec![0xe9; 2 * len + 3]));
    assert!(ring.residue(&secret(vec![0xff; len + 1])).is_err());

    let mut c = (-(&a * &b + &a - &b)).square();
    c.square_in_place();
    c.conditional_assign(&a, Choice::from(secret(vec![1])[0]));
    black_box((c.is_zero(), c.ct_eq(&b), c.to_be_bytes()));
    assert!(c == a && c != b);
    c.clone_from(&b);
    c.write_be_bytes(&mut vec![0; len + 1]).expect("enough room");

    // The width of a window grows with the exponent.
    let exponent_lens: &[usize] = match len {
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

/// The operations in which the threaded methods differ.
fn products(ring: &Threaded) {
    let a = ring.reduce(&secret(vec![0xe9; ring.modulus().byte_len()]));
    let cube = a.square() * &a;
    assert!(ring.scope(|| a.pow(&secret(vec![3]))) == cube);
}

fn secret(mut bytes: Vec<u8>) -> Vec<u8> {
    mark_secret(bytes.as_mut_slice());
    bytes
}
