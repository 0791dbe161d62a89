//! SLH-DSA, pure and deterministic, with the same seeds and 32-byte messages on every side.
//!
//! Signing starts from a loaded key with no kept tree. Loading is left out since tatu then checks the
//! root, which is `keygen`'s work, and its rivals in C do not.

use std::array;
use std::hint::black_box;

use tatu_simd_util::Backend;
use tatu_simd_util::hash::{HashKernel, LaneHash};
use tatu_slh_dsa::hazmat::key_from_seeds;
use tatu_slh_dsa::{Message, Options, ParameterSet, SigningKey, VerifyingKey};

use crate::{Case, Work};

/// The cost of verifying varies with the digest, so a pass takes this many signatures.
const VERIFIED: u8 = 8;

/// The compressions or permutations of `keygen`, `sign` and the mean `verify`, in the order of
/// [`ParameterSet::all`]: those of `F`'s function, and those of SHA-512. The public seed's block and
/// the message's hashes are left out.
const HASH_CALLS: [[(usize, usize); 3]; 12] = [
    [(292_351, 0), (2_218_479, 0), (2189, 0)],
    [(4567, 0), (106_786, 0), (6403, 0)],
    [(417_792, 5631), (3_481_600, 317_932), (2750, 375)],
    [(6528, 87), (160_512, 10_336), (8623, 557)],
    [(274_432, 4863), (2_916_352, 399_336), (4069, 522)],
    [(17_152, 303), (327_424, 23_046), (8636, 699)],
    [(289_791, 0), (2_200_558, 0), (2153, 0)],
    [(4527, 0), (105_902, 0), (6289, 0)],
    [(423_423, 0), (3_799_532, 0), (3125, 0)],
    [(6615, 0), (170_848, 0), (9180, 0)],
    [(279_039, 0), (3_313_640, 0), (4583, 0)],
    [(17_439, 0), (350_197, 0), (9317, 0)],
];

pub(super) fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for (set, calls) in ParameterSet::all().zip(HASH_CALLS) {
        let case = |job: &str, options: Options, work: fn(Tatu) -> Work| {
            let name = format!("slh-dsa/{}/{job}", set.name());
            Case::new(name, move |backend| work(Tatu { set, options: options.backend(backend) }))
        };
        let serial = Options::new();
        let mut single_threaded = [
            case("keygen", serial, keygen),
            case("sign", serial, sign),
            case("verify", serial, verify).standing_for(VERIFIED.into()),
        ];
        for (case, (main, sha512)) in single_threaded.iter_mut().zip(calls) {
            let times = case.operations() as usize;
            case.add_floor("hash-floor", move |backend| {
                floor(backend, set, times * main, times * sha512)
            });
        }
        #[cfg(feature = "peers")]
        crates::add_to(set, &mut single_threaded);
        cases.extend(single_threaded);
        cases.push(case("sign/2t", serial.parallel(), sign));
        cases.push(case("sign-kept-tree", serial.keep_top_tree(), sign));
    }
    cases
}

/// SLH-DSA on bytes, so that each job is written once for all sides.
trait Implementation: Copy + Send + 'static {
    type Key: Send;

    /// `seeds` are more than any set needs.
    fn key(self, seeds: &[u8]) -> Self::Key;
    fn public_key(key: &Self::Key) -> Vec<u8>;
    fn sign(key: &Self::Key, message: &[u8]) -> Vec<u8>;
    fn accepts(self, public_key: &[u8], message: &[u8], signature: &[u8]) -> bool;
}

fn seeds() -> [u8; 96] {
    array::from_fn(|i| i as u8)
}

fn keygen<I: Implementation>(side: I) -> Work {
    Work::repeating(move || I::public_key(&side.key(&black_box(seeds()))))
}

fn sign<I: Implementation>(side: I) -> Work {
    let key = side.key(&seeds());
    Work::repeating(move || I::sign(&key, black_box(&[0; 32])))
}

/// The signatures are tatu's, since a rival can take seconds over each.
fn verify_for(set: ParameterSet, side: impl Implementation) -> Work {
    let key = Tatu { set, options: Options::new() }.key(&seeds());
    let public_key = Tatu::public_key(&key);
    let signatures = Vec::from_iter((0..VERIFIED).map(|number| Tatu::sign(&key, &[number; 32])));
    let accepts_another = side.accepts(&public_key, &[1; 32], &signatures[0]);
    assert!(!accepts_another, "a signature was accepted for another message");
    Work::repeating(move || {
        for (number, signature) in (0..).zip(&signatures) {
            let accepted = side.accepts(black_box(&public_key), &[number; 32], signature);
            assert!(accepted, "signature {number} was refused");
        }
        // All sides accept, so what is left to agree on is the key under which they do.
        public_key.clone()
    })
}

fn verify(side: Tatu) -> Work {
    verify_for(side.set, side)
}

#[derive(Clone, Copy)]
struct Tatu {
    set: ParameterSet,
    options: Options,
}

impl Implementation for Tatu {
    type Key = SigningKey;

    fn key(self, seeds: &[u8]) -> SigningKey {
        key_from_seeds(self.set, &seeds[..3 * self.set.seed_len()], self.options).expect("3 seeds")
    }

    fn public_key(key: &SigningKey) -> Vec<u8> {
        key.verifying_key().as_bytes().to_vec()
    }

    fn sign(key: &SigningKey, message: &[u8]) -> Vec<u8> {
        key.sign_deterministic(Message::new(message)).expect("a key of any mode").into()
    }

    fn accepts(self, public_key: &[u8], message: &[u8], signature: &[u8]) -> bool {
        VerifyingKey::from_bytes_with(self.set, public_key, self.options)
            .and_then(|key| key.verify_message(Message::new(message), signature))
            .is_ok()
    }
}

/// Bare compressions or permutations, all in full lanes.
fn floor(backend: Backend, set: ParameterSet, main: usize, sha512: usize) -> Work {
    let is_shake = set.name().starts_with("SHAKE");
    Work::repeating(move || {
        if is_shake {
            backend.shake256(Calls(main));
        } else {
            backend.sha256(Calls(main));
            backend.sha512(Calls(sha512));
        }
        [0u8; 0]
    })
}

struct Calls(usize);

impl HashKernel for Calls {
    type Output = ();

    #[inline(always)]
    fn run<H: LaneHash>(self, hash: H) {
        let mut state = hash.start();
        for _ in 0..self.0.div_ceil(H::LANES) {
            // Ending an empty message is one call of the core, whichever the function.
            hash.finish(black_box(&mut state), 0);
        }
    }
}

#[cfg(feature = "peers")]
mod crates {
    use fips205::traits::{KeyGen, SerDes, Signer as _, Verifier as _};
    use slh_dsa::signature::{Keypair, Signer as _, Verifier as _};

    use super::{Case, Implementation, ParameterSet};

    fn add(
        name: &'static str,
        set: ParameterSet,
        side: impl Implementation + Sync,
        cases: &mut [Case; 3],
    ) {
        let [keygen, sign, verify] = cases;
        keygen.add_peer(name, move || super::keygen(side));
        sign.add_peer(name, move || super::sign(side));
        verify.add_peer(name, move || super::verify_for(set, side));
    }

    macro_rules! both_crates {
        ($set:ident, $cases:ident: $($Set:ident $module:ident)+) => {
            match $set {
                $(ParameterSet::$Set => {
                    const N: usize = ParameterSet::$Set.seed_len();

                    #[derive(Clone, Copy)]
                    struct RustCrypto;

                    impl Implementation for RustCrypto {
                        type Key = slh_dsa::SigningKey<slh_dsa::$Set>;

                        fn key(self, seeds: &[u8]) -> Self::Key {
                            let seeds = seeds.as_chunks::<N>().0;
                            Self::Key::slh_keygen_internal(&seeds[0], &seeds[1], &seeds[2])
                        }

                        fn public_key(key: &Self::Key) -> Vec<u8> {
                            key.verifying_key().to_vec()
                        }

                        fn sign(key: &Self::Key, message: &[u8]) -> Vec<u8> {
                            key.sign(message).to_vec()
                        }

                        fn accepts(self, public_key: &[u8], message: &[u8], signature: &[u8]) -> bool {
                            slh_dsa::VerifyingKey::<slh_dsa::$Set>::try_from(public_key)
                                .and_then(|key| key.verify(message, &signature.try_into()?))
                                .is_ok()
                        }
                    }

                    #[derive(Clone, Copy)]
                    struct Fips205;

                    impl Implementation for Fips205 {
                        type Key = (fips205::$module::PublicKey, fips205::$module::PrivateKey);

                        fn key(self, seeds: &[u8]) -> Self::Key {
                            let seeds = seeds.as_chunks::<N>().0;
                            fips205::$module::KG::keygen_from_seed(&seeds[0], &seeds[1], &seeds[2])
                        }

                        fn public_key(key: &Self::Key) -> Vec<u8> {
                            key.0.clone().into_bytes().to_vec()
                        }

                        fn sign(key: &Self::Key, message: &[u8]) -> Vec<u8> {
                            key.1.try_sign(message, &[], false).expect("a signature").to_vec()
                        }

                        fn accepts(self, public_key: &[u8], message: &[u8], signature: &[u8]) -> bool {
                            let public_key = public_key.try_into().expect("a whole key");
                            let signature = signature.try_into().expect("a whole signature");
                            fips205::$module::PublicKey::try_from_bytes(public_key)
                                .is_ok_and(|key| key.verify(message, signature, &[]))
                        }
                    }

                    add("slh-dsa", $set, RustCrypto, $cases);
                    add("fips205", $set, Fips205, $cases);
                })+
                _ => {}
            }
        };
    }

    /// Each set is compiled anew in both crates, so only five have these peers.
    pub(super) fn add_to(set: ParameterSet, cases: &mut [Case; 3]) {
        both_crates!(set, cases:
            Sha2_128s slh_dsa_sha2_128s
            Sha2_128f slh_dsa_sha2_128f
            Sha2_256f slh_dsa_sha2_256f
            Shake128s slh_dsa_shake_128s
            Shake128f slh_dsa_shake_128f
        );
    }
}
