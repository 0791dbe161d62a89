//! Deterministic nonces (RFC 6979, section 3.2).

use hmac::{Hmac, KeyInit, Mac};
use sha2::digest::Output;
use zeroize::Zeroizing;

use crate::curve::Zeroed;
use crate::{Curve, Scalar, Sha2};

/// Calls `attempt` with one nonce after another, until it gives a result.
pub(crate) fn nonces<C: Curve, H: Sha2, T>(
    secret: &Scalar<C>,
    e: &Scalar<C>,
    mut attempt: impl FnMut(&Scalar<C>) -> Option<T>,
) -> T {
    let (secret, e) = (Zeroizing::new(secret.to_be_bytes()), e.to_be_bytes());
    let mut generator = Generator::<H>::new();
    generator.reseed(&[&[0], (*secret).as_ref(), e.as_ref()]);
    generator.reseed(&[&[1], (*secret).as_ref(), e.as_ref()]);
    let mut bytes = Zeroizing::new(C::ScalarBytes::ZERO);
    loop {
        for part in (*bytes).as_mut().chunks_mut(size_of::<Output<H>>()) {
            generator.advance();
            part.copy_from_slice(&generator.value()[..part.len()]);
        }
        // A candidate that is out of range shows, and is not used.
        let nonce =
            Scalar::from_be_bytes((*Scalar::<C>::leftmost_bits((*bytes).as_ref())).as_ref());
        if let Some(result) = nonce.and_then(Scalar::nonzero).ok().and_then(|nonce| attempt(&nonce))
        {
            return result;
        }
        generator.reseed(&[&[0]]);
    }
}

/// HMAC_DRBG: the RFC's `K`, as a keyed HMAC, and its `V`.
struct Generator<H: Sha2> {
    keyed: Hmac<H>,
    value: Zeroizing<[u8; 64]>,
}

impl<H: Sha2> Generator<H> {
    fn new() -> Self {
        Self { keyed: Self::key(&[]), value: Zeroizing::new([1; 64]) }
    }

    fn key(key: &[u8]) -> Hmac<H> {
        Hmac::new_from_slice(key).expect("HMAC takes any key")
    }

    fn value(&self) -> &[u8] {
        &self.value[..size_of::<Output<H>>()]
    }

    fn advance(&mut self) {
        let next = self.keyed.clone().chain_update(self.value()).finalize();
        self.value[..size_of::<Output<H>>()].copy_from_slice(next.as_bytes());
    }

    fn reseed(&mut self, parts: &[&[u8]]) {
        let start = self.keyed.clone().chain_update(self.value());
        let key = parts.iter().fold(start, |mac, part| mac.chain_update(part)).finalize();
        self.keyed = Self::key(key.as_bytes());
        self.advance();
    }
}
