//! What is timed.
//!
//! A fixed secret also fixes the public values that follow from it. So a target holds no work whose
//! time depends much on those: not XMSS's signing, whose chains the digest cuts short, nor PERK's
//! key generation, which draws again after a collision.

use std::hint::black_box;
use std::slice::Chunks;
use std::time::{Duration, Instant};

use tatu_ecc::signature::Signer;
use tatu_ecc::{B283, Curve, K233, P256, P384, P521, Protocol, Scalar, SecretKey, ecdh, ecdsa};
use tatu_lowmc::{Instance, Keys};
use tatu_modmul::{Dynamic, Modulus, Montgomery, Multiplier};
use tatu_simd_util::Backend;
use tatu_simd_util::hash::{HashKernel, LaneHash};

type Timer = dyn Fn(Chunks<'_, u8>) -> Vec<Duration>;

pub(crate) struct Target {
    pub(crate) name: String,
    pub(crate) secret_len: usize,
    /// Gives a time for each secret.
    pub(crate) time: Box<Timer>,
}

impl Target {
    /// Only `work` is timed, once all its inputs are prepared.
    fn new<Input, Output>(
        name: impl Into<String>,
        secret_len: usize,
        prepare: impl Fn(&[u8]) -> Input + 'static,
        work: impl Fn(&mut Input) -> Output + 'static,
    ) -> Self {
        let time = move |secrets: Chunks<'_, u8>| {
            let mut inputs = Vec::from_iter(secrets.map(&prepare));
            Vec::from_iter(inputs.iter_mut().map(|input| {
                let start = Instant::now();
                black_box(work(black_box(input)));
                start.elapsed()
            }))
        };
        Self { name: name.into(), secret_len, time: Box::new(time) }
    }
}

/// A comparison with zeros that stops at the first difference.
pub(crate) fn control() -> Target {
    Target::new("control, which leaks", 32, <[u8]>::to_vec, |secret| {
        secret.iter().all(|&byte| black_box(byte) == 0)
    })
}

pub(crate) fn all(backend: Backend) -> Vec<Target> {
    let mut targets = vec![
        Target::new("sha256-lanes", 32, <[u8]>::to_vec, move |seed| backend.sha256(Chain(seed))),
        Target::new("sha512-lanes", 32, <[u8]>::to_vec, move |seed| backend.sha512(Chain(seed))),
        Target::new("shake-lanes", 32, <[u8]>::to_vec, move |seed| backend.shake256(Chain(seed))),
        xmss_keygen(backend),
        slh_dsa_keygen(backend),
        perk_signing(backend),
        picnic_signing(backend),
        sort(backend),
        power(backend, 32),
        power(backend, 128),
        agreement::<P256>(backend),
        agreement::<P384>(backend),
        agreement::<P521>(backend),
        agreement::<K233>(backend),
        agreement::<B283>(backend),
        signing::<P256>(backend),
        key_file(),
    ];
    for instance in ["192-192-4", "128-128-20"] {
        targets.extend([1, 8, 128].map(|blocks| lowmc(backend, instance, blocks)));
    }
    targets
}

/// Hashes a seed in every lane, and then each digest, as along a chain of XMSS.
struct Chain<'a>(&'a [u8]);

impl HashKernel for Chain<'_> {
    type Output = ();

    #[inline(always)]
    fn run<H: LaneHash>(self, hash: H) {
        let mut value = hash.splat(self.0);
        for _ in 0..2 {
            let mut state = hash.start();
            hash.absorb(&mut state, 0, &value, 32);
            value = hash.finish(&mut state, 32);
        }
        black_box(value);
    }
}

fn xmss_keygen(backend: Backend) -> Target {
    let set = "XMSSMT-SHA2_20/4_192".parse().expect("a standard name");
    let options = tatu_xmss::Options::new().backend(backend);
    let with_public_seed = |secret: &[u8]| [secret, &[7; 24]].concat();
    Target::new("xmss-keygen", 48, with_public_seed, move |seeds| {
        tatu_xmss::hazmat::key_from_seeds(set, seeds, Default::default(), &options)
            .expect("three whole seeds")
    })
}

/// Its kernel is the one that signing runs on secrets too.
fn slh_dsa_keygen(backend: Backend) -> Target {
    let options = tatu_slh_dsa::Options::new().backend(backend);
    let with_public_seed = |secret: &[u8]| [secret, &[7; 16]].concat();
    Target::new("slh-dsa-keygen", 32, with_public_seed, move |seeds| {
        tatu_slh_dsa::hazmat::key_from_seeds(tatu_slh_dsa::Sha2_128f, seeds, options)
            .expect("three whole seeds")
    })
}

/// The key varies, and the randomness does not: it decides how often the parties draw again.
fn perk_signing(backend: Backend) -> Target {
    use tatu_perk::hazmat::{key_from_seeds, sign_with_randomness};
    let options = tatu_perk::Options::new().backend(backend);
    let key = move |secret: &[u8]| {
        key_from_seeds(tatu_perk::IFast3, &[&[7; 16], secret].concat(), options).expect("two seeds")
    };
    // The challenges are public. A new message each time keeps them from being fixed with the key.
    let input = move |secret: &[u8]| (key(secret), getrandom::u64().expect("randomness"));
    Target::new("perk-sign", 16, input, |(key, message)| {
        sign_with_randomness(key, &[9; 48], &message.to_le_bytes()).expect("a signature")
    })
}

/// The challenge is public. A new message each time keeps it from being fixed with the key.
fn picnic_signing(backend: Backend) -> Target {
    use tatu_picnic::hazmat::{key_from_seeds, sign_deterministic};
    let options = tatu_picnic::Options::new().backend(backend);
    let input = move |secret: &[u8]| {
        let key = key_from_seeds(tatu_picnic::L1Fs, &[secret, &[7; 16]].concat(), options);
        (key.expect("a key and a plaintext"), getrandom::u64().expect("randomness"))
    };
    Target::new("picnic-sign", 16, input, |(key, message)| {
        sign_deterministic(key, &message.to_le_bytes())
    })
}

fn sort(backend: Backend) -> Target {
    let words = |secret: &[u8]| {
        Vec::from_iter(secret.as_chunks().0.iter().copied().map(u32::from_le_bytes))
    };
    Target::new("sort-150", 4 * 150, words, move |words| tatu_perk::sort::sort_on(backend, words))
}

/// Each block has a key of its own, and both are secret.
fn lowmc(backend: Backend, name: &str, blocks: usize) -> Target {
    let instance = Instance::shared(name.parse().expect("a name")).expect("a Picnic instance");
    let len = blocks * instance.parameters().block_len();
    let options = tatu_lowmc::Options::new().backend(backend);
    Target::new(format!("lowmc-{name}-x{blocks}"), 2 * len, <[u8]>::to_vec, move |secret| {
        let (keys, blocks) = secret.split_at_mut(len);
        instance.encrypt_with(Keys::PerBlock(keys), blocks, options).expect("whole blocks");
    })
}

/// The secret is both the base and the exponent.
fn power(backend: Backend, len: usize) -> Target {
    let modulus = Modulus::<Dynamic>::from_be_bytes(&vec![0xfd; len]).expect("a modulus");
    let ring = Montgomery::new(modulus.with_backend(backend)).expect("an odd modulus");
    Target::new(format!("modmul-pow-{}", 8 * len), len, <[u8]>::to_vec, move |secret| {
        ring.reduce(secret).pow(secret).is_zero()
    })
}

fn agreement<C: Curve>(backend: Backend) -> Target {
    let peer = key::<C, _>(b"any peer", backend).public_key().clone();
    let ours = move |secret: &[u8]| key::<C, ecdh::Ecdh>(secret, backend);
    Target::new(format!("ecdh-{}", C::NAME), 80, ours, move |key| key.agree(&peer))
}

/// With RFC 6979, a fixed key has a fixed nonce.
fn signing<C: Curve>(backend: Backend) -> Target {
    let ours = move |secret: &[u8]| key::<C, ecdsa::Ecdsa>(secret, backend);
    Target::new(format!("ecdsa-{}", C::NAME), 80, ours, |key| -> ecdsa::Signature<C> {
        key.sign(b"a public message")
    })
}

/// Valgrind cannot pass this: PEM's reader compares each digit with characters that are none.
fn key_file() -> Target {
    let ours = |secret: &[u8]| key::<P256, ecdh::Ecdh>(secret, Backend::detect());
    Target::new("pem-P-256", 80, ours, |key| {
        ecdh::SecretKey::<P256>::from_pem(&*key.to_pem()).expect("its own file")
    })
}

fn key<C: Curve, P: Protocol>(secret: &[u8], backend: Backend) -> SecretKey<C, P> {
    SecretKey::from_scalar(Scalar::reduce(secret)).expect("it is not 0").with_backend(backend)
}
