//! SHA-256, SHA-512 and SHAKE over several short messages of one length at once.
//!
//! ```
//! use tatu_simd_util::Backend;
//! use tatu_simd_util::hash::{HashKernel, LaneHash};
//!
//! /// Hashes the lane's number, as four bytes, in each lane, and returns lane 0's digest.
//! struct HashLaneNumbers;
//!
//! impl HashKernel for HashLaneNumbers {
//!     type Output = [u8; 32];
//!
//!     #[inline(always)]
//!     fn run<H: LaneHash>(self, hash: H) -> [u8; 32] {
//!         let mut numbers = hash.splat(&[]);
//!         for lane in 0..H::LANES {
//!             hash.set_lane(&mut numbers, lane, &(lane as u32).to_be_bytes());
//!         }
//!         let mut state = hash.start();
//!         hash.absorb(&mut state, 0, &numbers, 4);
//!         let mut digest = [0; 32];
//!         hash.get_lane(&hash.finish(&mut state, 4), 0, &mut digest);
//!         digest
//!     }
//! }
//!
//! assert_eq!(Backend::detect().sha256(HashLaneNumbers)[..4], [0xdf, 0x3f, 0x61, 0x98]);
//! ```

mod dispatch;
pub(crate) mod keccak;
pub(crate) mod sha2;
pub(crate) mod sha2_constants;
pub(crate) mod sha2_rounds;
mod shake;
#[cfg(feature = "streams")]
#[doc(hidden)]
pub mod stream;

use crate::Vector;
use crate::sealed::Sealed;

/// Whether the target is a microcontroller. It has no lanes and little memory, so verifiers hash one
/// stream at a time there.
#[doc(hidden)]
pub const COMPACT: bool = cfg!(compact_hashes);

/// A hash function that runs in [`LANES`](Self::LANES) lanes.
///
/// Messages are built from *pieces*, which stay in the layout that the hash core wants, so that a
/// digest goes into the next message without being converted. The caller keeps count of the bytes
/// absorbed: where those counts are constants, all buffering and padding folds away.
///
/// Any length is allowed. A piece that starts in the middle of a word is shifted into place in
/// registers, for three instructions a word.
pub trait LaneHash: Sealed + Copy + Send + Sync {
    /// How many messages are hashed at once: 16 at most.
    const LANES: usize;
    /// A short string in each lane: 32 bytes for SHA-256, and 64 otherwise.
    type Piece: Copy + Send + Sync;
    /// The unfinished hash of each lane.
    type State: Send + Sync;

    /// Calls `work`, which must be `#[inline(always)]`, compiled with this hash's instructions.
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R;

    /// Puts `bytes`, followed by zeros, in every lane.
    fn splat(self, bytes: &[u8]) -> Self::Piece;

    /// Replaces the first bytes of one lane.
    fn set_lane(self, piece: &mut Self::Piece, lane: usize, bytes: &[u8]);

    /// Reads the first bytes of one lane.
    fn get_lane(self, piece: &Self::Piece, lane: usize, bytes: &mut [u8]);

    /// XORs byte by byte.
    fn xor(self, a: &Self::Piece, b: &Self::Piece) -> Self::Piece;

    /// Adds byte by byte. No sum may pass 255.
    fn add(self, a: &Self::Piece, b: &Self::Piece) -> Self::Piece;

    /// Starts a message in each lane.
    fn start(self) -> Self::State;

    /// Copies a state that has absorbed `absorbed` bytes, so that a shared prefix is hashed once.
    fn fork(self, state: &Self::State, absorbed: usize) -> Self::State;

    /// Appends the first `length` bytes of `piece` to a state that has absorbed `absorbed` bytes.
    fn absorb(self, state: &mut Self::State, absorbed: usize, piece: &Self::Piece, length: usize);

    /// Ends messages of `absorbed` bytes and returns their digests, after which `state` is good only
    /// for [`squeeze`](Self::squeeze).
    fn finish(self, state: &mut Self::State, absorbed: usize) -> Self::Piece;

    /// The next 64 bytes of SHAKE's output, from a finished state that has given `pieces` pieces,
    /// counting that of [`finish`](Self::finish). SHA-2 has no more output, and gives `None`.
    fn squeeze(self, state: &mut Self::State, pieces: usize) -> Option<Self::Piece>;

    /// All there is to a state of SHA-2 that has absorbed whole blocks, or to one of SHAKE that has
    /// absorbed at most 64 bytes. Its bytes are the same on every backend, so a prefix can be hashed
    /// once for many kernels.
    #[doc(hidden)]
    fn suspend(self, state: &Self::State) -> Self::Piece;

    /// Undoes [`suspend`](Self::suspend).
    #[doc(hidden)]
    fn resume(self, suspended: &Self::Piece) -> Self::State;

    /// Takes `steps` steps along a hash chain in each lane. A step replaces `value` with the hash of
    /// [`CHAIN_PREFIX_LEN`] bytes of `prefix` and the first `N` of `value`, and then adds one to the last
    /// of those bytes of `prefix`. Once that byte has passed 255, the prefix is of no use. `N` is 24 or 32.
    #[doc(hidden)]
    #[inline(always)]
    fn chain<const N: usize>(self, prefix: &mut Self::Piece, value: &mut Self::Piece, steps: u8) {
        chain_by_pieces::<Self, N>(self, prefix, value, steps);
    }
}

/// This is the longest prefix that leaves room for a 32-byte value in one block of SHA-256.
#[doc(hidden)]
pub const CHAIN_PREFIX_LEN: usize = 23;

#[inline(always)]
fn chain_by_pieces<H: LaneHash, const N: usize>(
    hash: H,
    prefix: &mut H::Piece,
    value: &mut H::Piece,
    steps: u8,
) {
    let mut one = [0; CHAIN_PREFIX_LEN + 1];
    one[CHAIN_PREFIX_LEN - 1] = 1;
    for _ in 0..steps {
        let mut state = hash.start();
        hash.absorb(&mut state, 0, prefix, CHAIN_PREFIX_LEN);
        hash.absorb(&mut state, CHAIN_PREFIX_LEN, value, N);
        *value = hash.finish(&mut state, CHAIN_PREFIX_LEN + N);
        *prefix = hash.add(prefix, &hash.splat(&one));
    }
}

/// Work that is generic over the [`LaneHash`]. The [module's page](self) has an example.
pub trait HashKernel {
    /// What the work returns.
    type Output;

    /// Does the work. Mark the implementation `#[inline(always)]`.
    fn run<H: LaneHash>(self, hash: H) -> Self::Output;
}

#[inline(always)]
fn xor_pieces<V: Vector>(a: &[V; 8], b: &[V; 8]) -> [V; 8] {
    let mut sum = *a;
    unroll!(i in [0 1 2 3 4 5 6 7] { sum[i] = a[i] ^ b[i] });
    sum
}

#[inline(always)]
fn add_pieces<V: Vector>(a: &[V; 8], b: &[V; 8]) -> [V; 8] {
    let mut sum = *a;
    unroll!(i in [0 1 2 3 4 5 6 7] { sum[i] = a[i].wrapping_add(b[i]) });
    sum
}
