//! Running a circuit's matrix products on [shares](crate::shares). Each lane of each party is treated
//! as one block of the widest layout. The round keys' slots start as zeros, so no round constant is
//! added.

use tatu_simd_util::Backend;
use tatu_simd_util::bytes::{Affine, AffineKernel, Bytes, Shuffle, ShuffleKernel};

use super::affine::ByteMatrices;
use super::bit_slices::BitSlices;
use super::byte_slices::ByteSlices;
use super::machine::{self, Layout};
use super::program::Program;
use super::squares::{interleave, turn};
use crate::circuit::Step;

/// How many independent encryptions run side by side.
pub const LANES: usize = 32;

/// The same 64 bits of a string in each lane, the first of them at the top of the word.
pub type Row = [u64; LANES];

/// One party's share of a key or state in each lane. Bytes beyond its length are unspecified.
pub type Share = [Row; 4];

/// Takes a round, from 0, and each party's share of its S-boxes' inputs, without the offset. Adds to
/// the last argument, which starts as zeros, each party's share of the S-boxes' *change*: their
/// output XOR their input.
pub type Sboxes<'a> = &'a mut dyn FnMut(usize, &[Share], &mut [Share]);

const MOST_PARTIES: usize = 2;

pub(crate) fn run(program: &Program, backend: Backend, shares: &mut [Share], sboxes: Sboxes<'_>) {
    let map = &program.circuit.map;
    assert!(shares.len() <= MOST_PARTIES && map.block_len.max(map.key_len) <= 32);
    if let Err(task) = backend.run_affine(Task { program, shares, sboxes }) {
        task.run_in::<_, 1>(BitSlices);
    }
}

struct Task<'a, 'b> {
    program: &'a Program,
    shares: &'a mut [Share],
    sboxes: Sboxes<'b>,
}

impl AffineKernel for Task<'_, '_> {
    #[inline(always)]
    fn run_affine<S: Affine>(self, simd: S) {
        self.run_in::<_, 1>(ByteMatrices::<S, 64>(simd));
    }
}

impl ShuffleKernel for Task<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Shuffle>(self, simd: S) {
        if const { S::Bytes::LEN == 64 } {
            self.run_in::<_, 1>(ByteSlices(simd));
        } else {
            self.run_in::<_, 2>(ByteSlices(simd));
        }
    }
}

impl Task<'_, '_> {
    fn run_in<L: TakesRows, const GROUPS: usize>(self, layout: L) {
        let Self { program, shares, sboxes } = self;
        let (circuit, tables) = (&program.circuit, program.tables.of::<L>(&program.circuit));
        let (map, group_len) = (&circuit.map, machine::group_len::<L>(&circuit.map));
        let groups = (shares.len() * LANES).div_ceil(L::BLOCKS).next_multiple_of(GROUPS);
        let mut changes = [[[0; LANES]; 4]; MOST_PARTIES];
        let changes = &mut changes[..shares.len()];
        machine::with_memory(groups * group_len, |memory| {
            let mut memory = Memory { layout, bytes: memory, group_len };
            memory.enter(shares, map.key_len, map.key);
            for &step in &circuit.steps {
                match step {
                    Step::Multiply { matrix, from, to } => {
                        let matrix = &tables.matrices[matrix];
                        for mut pass in memory.bytes.chunks_exact_mut(GROUPS * group_len) {
                            let mut groups = [(); GROUPS]
                                .map(|()| pass.split_off_mut(..group_len).expect("there is room"));
                            machine::multiply(layout, matrix, &mut groups, map, from, to);
                        }
                    }
                    Step::Substitute { from, to } => {
                        let rows = map.layer_len.div_ceil(8);
                        memory.leave(shares, map.layer_len, from);
                        changes.iter_mut().for_each(|change| change[..rows].fill([0; LANES]));
                        sboxes((from - map.slots) / map.layer_len, shares, changes);
                        if !circuit.is_reduced {
                            add(shares.as_flattened().as_flattened(), changes);
                        }
                        memory.enter(changes, map.layer_len, to);
                    }
                    // These bring in the plaintext, which belongs to the offset.
                    Step::Add { .. } | Step::Clear { .. } => {}
                }
            }
            memory.leave(shares, map.block_len, map.result);
        });
    }
}

fn add(words: &[u64], sums: &mut [Share]) {
    let sums = sums.as_flattened_mut().as_flattened_mut();
    sums.iter_mut().zip(words).for_each(|(sum, word)| *sum ^= word);
}

/// The groups that hold all parties' lanes.
struct Memory<'a, L> {
    layout: L,
    bytes: &'a mut [u8],
    group_len: usize,
}

impl<L: TakesRows> Memory<'_, L> {
    /// Moves whole rows, so up to seven bytes after the region are overwritten.
    #[inline(never)]
    fn enter(&mut self, shares: &[Share], length: usize, to: usize) {
        self.layout.vectorize(
            #[inline(always)]
            || {
                for (group, memory) in self.bytes.chunks_exact_mut(self.group_len).enumerate() {
                    for row in 0..length.div_ceil(8) {
                        let runs = &mut memory[(to + 8 * row) * L::BLOCKS..][..8 * L::BLOCKS];
                        self.layout.enter_row(shares, row, group * L::BLOCKS, runs);
                    }
                }
            },
        );
    }

    #[inline(never)]
    fn leave(&mut self, shares: &mut [Share], length: usize, from: usize) {
        self.layout.vectorize(
            #[inline(always)]
            || {
                for (group, memory) in self.bytes.chunks_exact_mut(self.group_len).enumerate() {
                    for row in 0..length.div_ceil(8) {
                        let runs = &mut memory[(from + 8 * row) * L::BLOCKS..][..8 * L::BLOCKS];
                        self.layout.leave_row(shares, row, group * L::BLOCKS, runs);
                    }
                }
            },
        );
    }
}

/// A layout that can take one row of a group's blocks, from block `first`, to the eight bytes'
/// worth of memory in `runs`. Block `i` is lane `i % LANES` of party `i / LANES`, if there is one.
trait TakesRows: Layout {
    fn enter_row(self, shares: &[Share], row: usize, first: usize, runs: &mut [u8]);
    fn leave_row(self, shares: &mut [Share], row: usize, first: usize, runs: &mut [u8]);
}

/// In each 16-byte lane, eight vectors hold the words of 16 blocks. Four interleavings gather the
/// same byte of those in one vector, and three more bring them back. A word's last byte in memory
/// is its string's first.
macro_rules! rows_by_interleaving {
    () => {
        #[inline(always)]
        fn enter_row(self, shares: &[Share], row: usize, first: usize, runs: &mut [u8]) {
            let width = S::Bytes::LEN;
            let mut vectors = [S::Bytes::splat(self.0, 0); 8];
            for i in 0..8 {
                let block = first + i * width / 8;
                if let Some(share) = shares.get(block / LANES) {
                    let (words, mut bytes) =
                        (&share[row][block % LANES..][..width / 8], [[0; 8]; 8]);
                    for lane in 0..width / 8 {
                        bytes[lane] = words[lane].to_le_bytes();
                    }
                    vectors[i] = S::Bytes::load(self.0, bytes.as_flattened());
                }
            }
            let vectors = turn(vectors);
            for i in 0..8 {
                vectors[7 - i].store(&mut runs[i * width..]);
            }
        }

        #[inline(always)]
        fn leave_row(self, shares: &mut [Share], row: usize, first: usize, runs: &mut [u8]) {
            let width = S::Bytes::LEN;
            let mut vectors = [S::Bytes::splat(self.0, 0); 8];
            for i in 0..8 {
                vectors[7 - i] = S::Bytes::load(self.0, &runs[i * width..]);
            }
            let vectors = interleave(interleave(interleave(vectors)));
            for i in 0..8 {
                let block = first + i * width / 8;
                if let Some(share) = shares.get_mut(block / LANES) {
                    let (words, mut bytes) =
                        (&mut share[row][block % LANES..][..width / 8], [[0; 8]; 8]);
                    vectors[i].store(bytes.as_flattened_mut());
                    for lane in 0..width / 8 {
                        words[lane] = u64::from_le_bytes(bytes[lane]);
                    }
                }
            }
        }
    };
}

impl<S: Shuffle> TakesRows for ByteSlices<S> {
    rows_by_interleaving!();
}

impl<S: Affine> TakesRows for ByteMatrices<S, 64> {
    rows_by_interleaving!();
}

/// One group has room for all parties.
impl TakesRows for BitSlices {
    fn enter_row(self, shares: &[Share], row: usize, _: usize, runs: &mut [u8]) {
        let mut strings = [[[0; 8]; LANES]; MOST_PARTIES];
        for (strings, share) in strings.iter_mut().zip(shares) {
            *strings = share[row].map(u64::to_be_bytes);
        }
        self.enter(strings[..shares.len()].as_flattened().as_flattened(), 8, runs, 0, 0);
    }

    fn leave_row(self, shares: &mut [Share], row: usize, _: usize, runs: &mut [u8]) {
        let mut strings = [[[0; 8]; LANES]; MOST_PARTIES];
        self.leave(strings[..shares.len()].as_flattened_mut().as_flattened_mut(), 8, runs, 0, 0);
        for (strings, share) in strings.iter().zip(shares) {
            share[row] = strings.map(u64::from_be_bytes);
        }
    }
}
