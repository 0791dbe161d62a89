//! The ways to run a circuit, and the choice among them.
//!
//! A [`Layout`](machine::Layout) says how the bits of a few blocks lie in memory, and how to
//! multiply them by a matrix. The [`machine`] runs any circuit in any layout. One block of a Picnic
//! size has a shorter way, in [`fixed`].

mod affine;
mod bit_slices;
mod byte_slices;
mod eight_way;
mod fixed;
mod machine;
mod sbox;
pub(crate) mod shares;
mod single;
mod squares;
mod tiles;
mod transpose;

use once_cell::race::OnceBox;
use tatu_simd_util::Backend;
use tatu_simd_util::bytes::{Affine, AffineKernel, Bytes, Shuffle, ShuffleKernel};
use tatu_simd_util::wiped::WipedBuffer;

use crate::Options;
use crate::circuit::{Circuit, Step};
use machine::{Layout, Tables};

/// Where a job's round keys come from.
#[derive(Clone, Copy)]
pub(crate) enum RoundKeys<'a> {
    /// A key for each block.
    From(&'a [u8]),
    /// The filled slots of one key.
    Shared(&'a [u8]),
}

pub(crate) struct Job<'a> {
    pub(crate) keys: RoundKeys<'a>,
    pub(crate) blocks: &'a mut [u8],
}

/// Which tables a layout needs. They differ by the blocks in a group, or the vector's length.
#[derive(Clone, Copy)]
enum Kind {
    Words,
    BitSlices,
    Affine(usize),
    ByteSlices(usize),
    EightWay(usize),
    Single(usize),
}

impl Kind {
    const COUNT: usize = 13;

    const fn index(self) -> usize {
        match self {
            Self::Words => 0,
            Self::BitSlices => 1,
            Self::Affine(blocks) => 2 + blocks / 64,
            Self::ByteSlices(length) => 4 + length / 32,
            Self::EightWay(length) => 7 + length / 32,
            Self::Single(length) => 10 + length / 32,
        }
    }
}

/// A circuit, and the tables of the layouts that have run it.
pub(crate) struct Program {
    pub(crate) circuit: Circuit,
    tables: [OnceBox<Tables>; Kind::COUNT],
    shape: Option<fixed::Shape>,
    /// For vectors of 32 and of 64 bytes.
    streams: [OnceBox<fixed::Stream>; 2],
}

impl Program {
    pub(crate) fn new(circuit: Circuit) -> Self {
        let shape = fixed::Shape::of(&circuit);
        Self { circuit, shape, tables: Default::default(), streams: Default::default() }
    }

    pub(crate) fn memory(&self) -> usize {
        let streams = self.streams.iter().filter_map(OnceBox::get);
        self.circuit.memory()
            + streams.map(|stream| stream.matrices.len()).sum::<usize>()
            + self.tables.iter().filter_map(OnceBox::get).map(Tables::memory).sum::<usize>()
    }

    /// The filled slots of `key`.
    pub(crate) fn schedule(&self, backend: Backend, key: &[u8]) -> WipedBuffer<u8> {
        self.slots_after(backend, &self.circuit.steps[..1], key, &[])
    }

    /// The slots of one key and block after `steps`. An empty key or block stands for zeros.
    pub(crate) fn slots_after(
        &self,
        backend: Backend,
        steps: &[Step],
        key: &[u8],
        block: &[u8],
    ) -> WipedBuffer<u8> {
        let mut slots = WipedBuffer::zeroed(self.circuit.map.slots_len);
        let task = FillSlots { program: self, steps, key, block, slots: &mut slots };
        if let Err(task) = backend.run_shuffles(task) {
            machine::fill_slots(single::Words, task);
        }
        slots
    }

    #[inline]
    pub(crate) fn run(&self, options: Options, job: Job<'_>) {
        #[cfg(feature = "rayon")]
        if options.is_parallel {
            use rayon::prelude::*;
            // About 10 µs at the least, against 1 µs for handing it to a thread.
            const BLOCKS: usize = 1024;
            let map = self.circuit.map;
            return job.blocks.par_chunks_mut(BLOCKS * map.block_len).enumerate().for_each(
                |(part, blocks)| {
                    self.run_here(
                        options.backend,
                        Job { keys: job.keys.skip(part * BLOCKS * map.key_len), blocks },
                    );
                },
            );
        }
        self.run_here(options.backend, job);
    }

    #[inline]
    fn run_here(&self, backend: Backend, job: Job<'_>) {
        let left = job.blocks.len() / self.circuit.map.block_len;
        let batch = &mut Batch { program: self, job, left };
        if let Err(batch) = backend.run_affine(batch) {
            batch.take::<_, 1>(bit_slices::BitSlices, 12);
            batch.take::<_, 1>(single::Words, 1);
        }
    }
}

impl RoundKeys<'_> {
    #[inline(always)]
    fn skip(self, key_bytes: usize) -> Self {
        match self {
            Self::From(keys) => Self::From(&keys[key_bytes..]),
            Self::Shared(_) => self,
        }
    }
}

/// A job, of which `left` blocks at the end are still to do.
struct Batch<'a> {
    program: &'a Program,
    job: Job<'a>,
    left: usize,
}

impl<'a> Batch<'a> {
    /// The next `count` blocks, which are then no longer left.
    #[inline(always)]
    fn split_off(&mut self, count: usize) -> Job<'a> {
        let (map, keys) = (&self.program.circuit.map, self.job.keys);
        let blocks = self.job.blocks.split_off_mut(..count * map.block_len).expect("they are left");
        self.job.keys = keys.skip(count * map.key_len);
        self.left -= count;
        Job { keys, blocks }
    }

    /// Runs all full passes of `GROUPS` groups, and one that is not full if it has `worthwhile`
    /// blocks or more: the number from which that beats the narrower kernels.
    #[inline(always)]
    fn take<L: Layout, const GROUPS: usize>(&mut self, layout: L, worthwhile: usize) {
        let tail = self.left % (GROUPS * L::BLOCKS);
        let count = if tail >= worthwhile { self.left } else { self.left - tail };
        if count > 0 {
            machine::run::<L, GROUPS>(layout, self.program, self.split_off(count));
        }
    }

    /// Runs all that is left, a block at a time.
    #[inline(always)]
    fn finish<S: Shuffle>(&mut self, simd: S) {
        let (program, narrow) = (self.program, simd.narrow());
        // With shorter vectors, the sums of a whole block do not fit the registers.
        if const { S::Bytes::LEN >= 32 }
            && let Some(shape) = program.shape
        {
            while self.left > 0 {
                let job = self.split_off(1);
                fixed::encrypt(simd, shape, program, job.keys, job.blocks);
            }
        } else if program.circuit.is_reduced {
            self.take::<_, 1>(single::Vectors(narrow), 1);
        } else {
            self.take::<_, 1>(single::Vectors(simd), 1);
        }
    }
}

impl AffineKernel for &mut Batch<'_> {
    #[inline(always)]
    fn run_affine<S: Affine>(self, simd: S) {
        self.take::<_, 1>(affine::ByteMatrices::<S, 64>(simd), 41);
        self.take::<_, 2>(affine::ByteMatrices::<S, 8>(simd), 9);
        self.take::<_, 1>(affine::ByteMatrices::<S, 8>(simd), 2);
        self.finish(simd.plain());
    }
}

impl ShuffleKernel for &mut Batch<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Shuffle>(self, simd: S) {
        self.take::<_, 2>(byte_slices::ByteSlices(simd), S::Bytes::LEN * 3 / 2 + 1);
        if const { S::Bytes::LEN == 64 } {
            self.take::<_, 1>(byte_slices::ByteSlices(simd), 41);
        }
        self.take::<_, 2>(eight_way::EightWay(simd), 9);
        self.take::<_, 1>(eight_way::EightWay(simd), 3);
        self.finish(simd);
    }
}

struct FillSlots<'a> {
    program: &'a Program,
    steps: &'a [Step],
    key: &'a [u8],
    block: &'a [u8],
    slots: &'a mut [u8],
}

impl ShuffleKernel for FillSlots<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Shuffle>(self, simd: S) {
        // A reduced round just fills 32 bytes.
        if self.program.circuit.is_reduced {
            machine::fill_slots(single::Vectors(simd.narrow()), self);
        } else {
            machine::fill_slots(single::Vectors(simd), self);
        }
    }
}
