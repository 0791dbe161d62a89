//! A [`Hasher`] that computes several hashes at once, one in each vector lane.

use core::marker::PhantomData;
use core::num::NonZeroUsize;

use tatu_common::chains;
use tatu_simd_util::hash::LaneHash;
use tatu_simd_util::hash::stream::Function;

use super::{Domain, Hasher, PublicHasher, Row, Stream, Walk};
use crate::address::{Address, KEY_AND_MASK_BYTE, STEP_BYTE};
use crate::params::Family;

/// `F` is the same function as `H`, for one stream.
pub(super) struct Lanes<H: LaneHash, F, const N: usize> {
    hash: H,
    function: PhantomData<F>,
    family: Family,
    #[cfg(feature = "alloc")]
    public_seed: H::Piece,
    /// The start of `PRF(public seed, ·)`. With SHA-2 it is a whole block, and sharing it saves a
    /// third of all compressions.
    public_prf: H::State,
}

impl<H: LaneHash, F: Function, const N: usize> Lanes<H, F, N> {
    /// Every input opens with a domain and a key, which take this many bytes.
    const KEYED: usize = Domain::length(N) + N;

    #[inline(always)]
    pub(super) fn new(hash: H, family: Family, public_seed: &[u8; N]) -> Self {
        let public_seed = hash.splat(public_seed);
        let public_prf = Self::keyed(hash, Domain::Prf, &public_seed);
        Self {
            hash,
            function: PhantomData,
            family,
            #[cfg(feature = "alloc")]
            public_seed,
            public_prf,
        }
    }

    #[inline(always)]
    fn keyed(hash: H, domain: Domain, key: &H::Piece) -> H::State {
        let (mut state, length) = (hash.start(), Domain::length(N));
        hash.absorb(&mut state, 0, &hash.splat(&domain.encode(N)[..length]), length);
        hash.absorb(&mut state, length, key, N);
        state
    }

    /// Ends a copy of `prefix`, which has absorbed `absorbed` bytes, with an address.
    #[inline(always)]
    fn finish_with(&self, prefix: &H::State, absorbed: usize, address: &H::Piece) -> H::Piece {
        let mut state = self.hash.fork(prefix, absorbed);
        self.hash.absorb(&mut state, absorbed, address, 32);
        self.hash.finish(&mut state, absorbed + 32)
    }

    #[inline(always)]
    fn add_to_byte(&self, address: &H::Piece, byte: usize, amount: u8) -> H::Piece {
        let mut addend = [0; 32];
        addend[byte] = amount;
        self.hash.add(address, &self.hash.splat(&addend))
    }

    /// The key (0) or a mask (1 or 2) of the call at `address`.
    #[inline(always)]
    fn key_or_mask(&self, address: &H::Piece, which: u8) -> H::Piece {
        let address = self.add_to_byte(address, KEY_AND_MASK_BYTE, which);
        self.finish_with(&self.public_prf, Self::KEYED, &address)
    }

    /// `F`.
    #[inline(always)]
    fn chain_step(&self, address: &H::Piece, value: &H::Piece) -> H::Piece {
        let hash = self.hash;
        let key = self.key_or_mask(address, 0);
        let masked = hash.xor(value, &self.key_or_mask(address, 1));
        let mut state = Self::keyed(hash, Domain::Chain, &key);
        hash.absorb(&mut state, Self::KEYED, &masked, N);
        hash.finish(&mut state, Self::KEYED + N)
    }

    /// `H`.
    #[inline(always)]
    fn parent(&self, address: &H::Piece, left: &H::Piece, right: &H::Piece) -> H::Piece {
        let hash = self.hash;
        let key = self.key_or_mask(address, 0);
        let left = hash.xor(left, &self.key_or_mask(address, 1));
        let right = hash.xor(right, &self.key_or_mask(address, 2));
        let mut state = Self::keyed(hash, Domain::Node, &key);
        hash.absorb(&mut state, Self::KEYED, &left, N);
        hash.absorb(&mut state, Self::KEYED + N, &right, N);
        hash.finish(&mut state, Self::KEYED + 2 * N)
    }

    /// Puts `item(first + lane)` in each of `count` lanes.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    fn gather<T: AsRef<[u8]>>(
        &self,
        item: &dyn Fn(usize) -> T,
        first: usize,
        count: usize,
    ) -> H::Piece {
        let mut piece = self.hash.splat(&[]);
        for lane in 0..count {
            self.hash.set_lane(&mut piece, lane, item(first + lane).as_ref());
        }
        piece
    }

    #[inline(always)]
    fn scatter(&self, piece: &H::Piece, values: &mut [[u8; N]]) {
        for lane in 0..values.len() {
            self.hash.get_lane(piece, lane, &mut values[lane]);
        }
    }

    /// Computes the parents `first..first + count`, one to a lane.
    #[inline(always)]
    fn pair_in_one_lane(&self, row: &mut Row<'_, N>, first: usize, count: usize) {
        let hash = self.hash;
        let [mut addresses, mut lefts, mut rights] = [hash.splat(&[]); 3];
        for lane in 0..count {
            let Some((left, right)) = row.children(first + lane) else { break };
            hash.set_lane(&mut addresses, lane, &row.address(first + lane));
            hash.set_lane(&mut lefts, lane, left);
            hash.set_lane(&mut rights, lane, right);
        }
        let parents = self.parent(&addresses, &lefts, &rights);
        if let Some(slots) = row.nodes.get_mut(first..first + count) {
            self.scatter(&parents, slots);
        }
    }

    /// The same for so few parents that each can have three lanes, for its key and its masks.
    /// The top of an L-tree and an authentication path go this way.
    #[inline(always)]
    fn pair_in_three_lanes(&self, row: &mut Row<'_, N>, first: usize, count: usize) {
        let hash = self.hash;
        let mut addresses = hash.splat(&[]);
        for lane in 0..3 * count {
            let mut address = row.address(first + lane / 3);
            address[KEY_AND_MASK_BYTE] = (lane % 3) as u8;
            hash.set_lane(&mut addresses, lane, &address);
        }
        let keys_and_masks = self.key_or_mask(&addresses, 0);
        for i in 0..count {
            let mut input = [[0; N]; 3];
            for which in 0..3 {
                hash.get_lane(&keys_and_masks, 3 * i + which, &mut input[which]);
            }
            let Some((left, right)) = row.children(first + i) else { break };
            for byte in 0..N {
                input[1][byte] ^= left[byte];
                input[2][byte] ^= right[byte];
            }
            let parent =
                Stream::<F>::new(self.family, Domain::Node).chain(input.as_flattened()).finish();
            row.nodes[first + i].copy_from_slice(&parent[..N]);
        }
    }
}

impl<H: LaneHash, F: Function, const N: usize> Hasher for Lanes<H, F, N> {
    #[cfg(feature = "alloc")]
    fn n(&self) -> usize {
        N
    }

    #[cfg(feature = "alloc")]
    fn lanes(&self) -> usize {
        H::LANES
    }

    #[cfg(feature = "alloc")]
    fn prf<'k>(
        &self,
        key: &dyn Fn(usize) -> &'k [u8],
        input: &dyn Fn(usize) -> [u8; 32],
        values: &mut [u8],
    ) {
        self.hash.vectorize(
            #[inline(always)]
            || {
                for (batch, values) in values.as_chunks_mut().0.chunks_mut(H::LANES).enumerate() {
                    let keys = self.gather(key, batch * H::LANES, values.len());
                    let inputs = self.gather(input, batch * H::LANES, values.len());
                    let prefix = Self::keyed(self.hash, Domain::Prf, &keys);
                    self.scatter(&self.finish_with(&prefix, Self::KEYED, &inputs), values);
                }
            },
        );
    }

    #[cfg(feature = "alloc")]
    fn prf_keygen(&self, key: &[u8], address: &dyn Fn(usize) -> Address, values: &mut [u8]) {
        self.hash.vectorize(
            #[inline(always)]
            || {
                let key = self.hash.splat(&key[..N]);
                let mut prefix = Self::keyed(self.hash, Domain::PrfKeygen, &key);
                self.hash.absorb(&mut prefix, Self::KEYED, &self.public_seed, N);
                for (batch, values) in values.as_chunks_mut().0.chunks_mut(H::LANES).enumerate() {
                    let addresses = self.gather(address, batch * H::LANES, values.len());
                    self.scatter(&self.finish_with(&prefix, Self::KEYED + N, &addresses), values);
                }
            },
        );
    }
}

impl<H: LaneHash, F: Function, const N: usize> PublicHasher for Lanes<H, F, N> {
    fn walk(&self, walks: &mut dyn FnMut() -> Option<Walk>, values: &mut [u8]) {
        self.hash.vectorize(
            #[inline(always)]
            || {
                chains::walk::<H, _, N>(
                    self.hash,
                    core::iter::from_fn(walks),
                    values.as_chunks_mut().0,
                    #[inline(always)]
                    |address, value, steps| {
                        for _ in 0..steps {
                            *value = self.chain_step(address, value);
                            *address = self.add_to_byte(address, STEP_BYTE, 1);
                        }
                    },
                );
            },
        );
    }

    fn pair_up(
        &self,
        trees: NonZeroUsize,
        address: &dyn Fn(usize, usize) -> Address,
        nodes: &mut [u8],
    ) {
        let mut row = Row { trees, address, nodes: nodes.as_chunks_mut().0 };
        let parents = row.nodes.len() / 2 / trees * trees.get();
        self.hash.vectorize(
            #[inline(always)]
            || {
                for batch in 0..parents.div_ceil(H::LANES) {
                    let first = batch * H::LANES;
                    let count = H::LANES.min(parents - first);
                    if 3 * count <= H::LANES {
                        self.pair_in_three_lanes(&mut row, first, count);
                    } else {
                        self.pair_in_one_lane(&mut row, first, count);
                    }
                }
            },
        );
    }
}
