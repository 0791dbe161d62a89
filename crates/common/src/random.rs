//! Secret bytes from the caller's random number generator.

use rand_core::TryCryptoRng;
use tatu_simd_util::wiped::WipedBuffer;

/// Draws `length` bytes, or gives `None` if the generator fails. Call it inside the entry guard,
/// because a generator may leave its output on the stack.
pub fn secret_bytes<R: TryCryptoRng + ?Sized>(
    rng: &mut R,
    length: usize,
) -> Option<WipedBuffer<u8>> {
    let mut bytes = WipedBuffer::zeroed(length);
    rng.try_fill_bytes(&mut bytes).ok()?;
    Some(bytes)
}
