//! Modular arithmetic on several threads.

use alloc::vec;

use tatu_modmul::threaded::{Method, Threaded};
use tatu_modmul::{Dynamic, Multiplier};

use super::{every_operation, secret_modulus};
use crate::marks::secret;
use crate::on_every_backend;

/// Every method, outside a scope and inside one. Valgrind runs one thread at a time, so helpers
/// get shares only of the long products, in which a caller's turn runs out.
pub(crate) fn every_method() {
    let multipartite =
        [2, 5, 8].map(|parts| [Method::MultipartiteV1 { parts }, Method::MultipartiteV2 { parts }]);
    let methods = [Method::Montgomery, Method::Barrett, Method::Bipartite, Method::Tripartite];
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().expect("three threads");
    on_every_backend(|backend| {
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
                ring.scope(|| every_operation(&ring, true));
            }
        });
    });
}

/// The operations in which the threaded methods differ.
fn products(ring: &Threaded) {
    let a = ring.reduce(&secret(vec![0xe9; ring.modulus().byte_len()]));
    let cube = a.square() * &a;
    assert!(ring.scope(|| a.pow(&secret(vec![3]))) == cube);
}
