//! The ways to run a circuit, and the choice among them.
//!
//! A [`Layout`](machine::Layout) says how the bits of a few blocks lie in memory, and how to
//! multiply them by a matrix. The [`machine`] runs any circuit in any layout. One block of a Picnic
//! size has a shorter way, in [`fixed`], and so have 8 or 16 blocks of two instances, in [`few`].

mod affine;
mod bit_slices;
mod byte_slices;
mod eight_way;
mod few;
mod fixed;
mod machine;
mod sbox;
pub(crate) mod shares;
mod single;
mod squares;
mod tiles;
mod transpose;

use once_cell::race::OnceBox;
use tatu_common::guard;
use tatu_simd_util::Backend;
use tatu_simd_util::bytes::{Affine, AffineKernel, Bytes, Shuffle, ShuffleKernel};
use tatu_simd_util::wiped::WipedBuffer;

use crate::Options;
use crate::circuit::{Circuit, Step};
use machine::{Layout, Tables};

/// A share of a parallel job: about 10 µs at the least, against 1 µs for handing it to a thread.
pub(crate) const BLOCKS_OF_A_THREAD: usize = 1024;

/// From how many blocks a pass that is not full beats the narrower kernels.
mod worthwhile {
    /// Of 128 bit slices, against single blocks.
    pub(super) const BIT_SLICES: usize = 12;
    /// Of 8 blocks by bit matrices, against single blocks, which gain nothing from those.
    pub(super) const EIGHT_BY_MATRICES: usize = 2;
    /// Of 16 blocks, against two passes of 8.
    pub(super) const SIXTEEN: usize = 9;
    /// Of 64 blocks in one vector, against passes of 16.
    pub(super) const SIXTY_FOUR: usize = 41;
    /// Of any wide layout, against the [`few`](super::few) kernel. The gain for each block is
    /// so small that only several full passes pay for their memory.
    pub(super) const WIDE_AGAINST_FEW: usize = 192;

    /// Of 8 blocks, against single blocks, which are slow in the shortest vectors.
    pub(super) const fn eight(vector_len: usize) -> usize {
        if vector_len == 16 { 2 } else { 3 }
    }

    /// Of two shorter vectors of byte slices: when the second is more than half full.
    pub(super) const fn two_vectors(vector_len: usize) -> usize {
        vector_len * 3 / 2 + 1
    }
}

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
    has_few: bool,
    few_streams: [OnceBox<few::Stream>; 3],
}

impl Program {
    pub(crate) fn new(circuit: Circuit) -> Self {
        Self {
            tables: Default::default(),
            shape: fixed::Shape::of(&circuit),
            streams: Default::default(),
            has_few: few::fits(&circuit),
            few_streams: Default::default(),
            circuit,
        }
    }

    pub(crate) fn memory(&self) -> usize {
        let streams = self.streams.iter().filter_map(OnceBox::get);
        self.circuit.memory()
            + streams.map(|stream| stream.matrices.len()).sum::<usize>()
            + self
                .few_streams
                .iter()
                .filter_map(OnceBox::get)
                .map(few::Stream::memory)
                .sum::<usize>()
            + self.tables.iter().filter_map(OnceBox::get).map(Tables::memory).sum::<usize>()
    }

    /// The filled slots of `key`.
    pub(crate) fn schedule(&self, backend: Backend, key: &[u8]) -> WipedBuffer<u8> {
        guard::ONE_BLOCK.run(|| self.slots_after(backend, &self.circuit.steps[..1], key, &[]))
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
        let (backend, map) = (options.backend, &self.circuit.map);
        let left = job.blocks.len() / map.block_len;
        let mut batch = Batch { program: self, job, left };
        if left == 1 {
            guard::ONE_BLOCK.run(|| batch.run_on(backend));
        } else if left <= BLOCKS_OF_A_THREAD || options.executor.threads() == 1 {
            guard::BATCH.run(|| batch.run_on(backend));
        } else {
            // There are several threads and several shares, so only the pool's threads see the key.
            let shares = (0..left.div_ceil(BLOCKS_OF_A_THREAD)).map(|_| {
                let left = batch.left.min(BLOCKS_OF_A_THREAD);
                Batch { program: self, job: batch.split_off(left), left }
            });
            options.executor.for_each(guard::BATCH, shares, |mut share| share.run_on(backend));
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
    fn run_on(&mut self, backend: Backend) {
        if let Err(batch) = backend.run_affine(self) {
            batch.take::<_, 1>(bit_slices::BitSlices, worthwhile::BIT_SLICES);
            batch.take::<_, 1>(single::Words, 1);
        }
    }

    /// The next `count` blocks, which are then no longer left.
    #[inline(always)]
    fn split_off(&mut self, count: usize) -> Job<'a> {
        let (map, keys) = (&self.program.circuit.map, self.job.keys);
        let blocks = self.job.blocks.split_off_mut(..count * map.block_len).expect("they are left");
        self.job.keys = keys.skip(count * map.key_len);
        self.left -= count;
        Job { keys, blocks }
    }

    /// The blocks of all full passes of `width`, and of one that is not full if it has `worthwhile`
    /// blocks or more.
    #[inline(always)]
    fn passes(&mut self, width: usize, worthwhile: usize) -> Option<Job<'a>> {
        debug_assert!((1..=width).contains(&worthwhile));
        let tail = self.left % width;
        let count = if tail >= worthwhile { self.left } else { self.left - tail };
        if count > 0 { Some(self.split_off(count)) } else { None }
    }

    /// Runs the [passes](Self::passes) of `GROUPS` groups.
    #[inline(always)]
    fn take<L: Layout, const GROUPS: usize>(&mut self, layout: L, worthwhile: usize) {
        if let Some(job) = self.passes(GROUPS * L::BLOCKS, worthwhile) {
            machine::run::<L, GROUPS>(layout, self.program, job);
        }
    }

    /// Runs the [passes](Self::passes) of the fixed-length kernel.
    #[inline(always)]
    fn take_few<M: few::Method>(&mut self, method: M, worthwhile: usize) {
        if let Some(job) = self.passes(M::BLOCKS, worthwhile) {
            few::run(method, self.program, job);
        }
    }

    /// Like [`take`](Self::take), for a layout that is wider than the fixed-length kernel.
    #[inline(always)]
    fn take_wide<L: Layout, const GROUPS: usize>(&mut self, layout: L, worthwhile: usize) {
        if !self.program.has_few {
            self.take::<L, GROUPS>(layout, worthwhile);
        } else if self.left >= worthwhile::WIDE_AGAINST_FEW {
            self.take::<L, GROUPS>(layout, GROUPS * L::BLOCKS);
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
        self.take_wide::<_, 1>(affine::ByteMatrices::<S, 64>(simd), worthwhile::SIXTY_FOUR);
        if self.program.has_few {
            self.take_few(few::BitMatrices::<S, 2>(simd), worthwhile::SIXTEEN);
            self.take_few(few::BitMatrices::<S, 1>(simd), worthwhile::eight(64));
        } else {
            self.take::<_, 2>(affine::ByteMatrices::<S, 8>(simd), worthwhile::SIXTEEN);
            self.take::<_, 1>(affine::ByteMatrices::<S, 8>(simd), worthwhile::EIGHT_BY_MATRICES);
        }
        self.finish(simd.plain());
    }
}

impl ShuffleKernel for &mut Batch<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Shuffle>(self, simd: S) {
        let slices = byte_slices::ByteSlices(simd);
        if const { S::Bytes::LEN == 64 } {
            self.take_wide::<_, 1>(slices, worthwhile::SIXTY_FOUR);
        } else {
            self.take_wide::<_, 2>(slices, worthwhile::two_vectors(S::Bytes::LEN));
        }
        if !self.program.has_few {
            self.take::<_, 2>(eight_way::EightWay(simd), worthwhile::SIXTEEN);
            self.take::<_, 1>(eight_way::EightWay(simd), worthwhile::eight(S::Bytes::LEN));
        } else if const { S::Bytes::LEN == 64 } {
            self.take_few(few::FourLanes::<S, 2>(simd), worthwhile::SIXTEEN);
            self.take_few(few::FourLanes::<S, 1>(simd), worthwhile::eight(S::Bytes::LEN));
        } else {
            if const { S::Bytes::LEN == 32 } {
                self.take_few(few::FourRussians::<S, 2>(simd), worthwhile::SIXTEEN);
            }
            self.take_few(few::FourRussians::<S, 1>(simd), worthwhile::eight(S::Bytes::LEN));
        }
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
