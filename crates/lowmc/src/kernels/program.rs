//! A circuit that is ready to run, and the choice of a kernel for each part of a batch.

use tatu_common::guard;
use tatu_simd_util::Backend;
use tatu_simd_util::bytes::{Affine, AffineKernel, Bytes, Shuffle, ShuffleKernel};
use tatu_simd_util::wiped::WipedBuffer;

use super::job::Job;
use super::machine::{self, FillSlots, Layout, TableCache};
use super::{affine, bit_slices, byte_slices, eight_way, fixed, single, small_batch};
use crate::Options;
use crate::circuit::{Circuit, Step};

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
    /// Of any wide layout, against the kernel for small batches. The gain for each block is
    /// so small that only several full passes pay for their memory.
    pub(super) const WIDE_AGAINST_SMALL: usize = 192;

    /// Of 8 blocks, against single blocks, which are slow in the shortest vectors.
    pub(super) const fn eight(vector_len: usize) -> usize {
        if vector_len == 16 { 2 } else { 3 }
    }

    /// Of two shorter vectors of byte slices: when the second is more than half full.
    pub(super) const fn two_vectors(vector_len: usize) -> usize {
        vector_len * 3 / 2 + 1
    }
}

/// A circuit, and the tables of the layouts that have run it.
pub(crate) struct Program {
    pub(crate) circuit: Circuit,
    pub(super) tables: TableCache,
    shape: Option<fixed::Shape>,
    fixed_streams: fixed::StreamCache,
    has_small_batch_kernel: bool,
    small_batch_streams: small_batch::StreamCache,
}

impl Program {
    pub(crate) fn new(circuit: Circuit) -> Self {
        Self {
            tables: Default::default(),
            shape: fixed::Shape::of(&circuit),
            fixed_streams: Default::default(),
            has_small_batch_kernel: small_batch::fits(&circuit),
            small_batch_streams: Default::default(),
            circuit,
        }
    }

    pub(crate) fn memory(&self) -> usize {
        self.circuit.memory()
            + self.tables.memory()
            + self.fixed_streams.memory()
            + self.small_batch_streams.memory()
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
        let task = FillSlots {
            circuit: &self.circuit,
            tables: &self.tables,
            steps,
            key,
            block,
            slots: &mut slots,
        };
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
            machine::run::<L, GROUPS>(layout, &self.program.circuit, &self.program.tables, job);
        }
    }

    /// Runs the [passes](Self::passes) of the kernel for small batches.
    #[inline(always)]
    fn take_small<M: small_batch::Method>(&mut self, method: M, worthwhile: usize) {
        if let Some(job) = self.passes(M::BLOCKS, worthwhile) {
            small_batch::run(method, &self.program.circuit, &self.program.small_batch_streams, job);
        }
    }

    /// Like [`take`](Self::take), for a layout that is wider than the kernel for small batches.
    #[inline(always)]
    fn take_wide<L: Layout, const GROUPS: usize>(&mut self, layout: L, worthwhile: usize) {
        if !self.program.has_small_batch_kernel {
            self.take::<L, GROUPS>(layout, worthwhile);
        } else if self.left >= worthwhile::WIDE_AGAINST_SMALL {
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
                fixed::encrypt(
                    simd,
                    shape,
                    &program.circuit,
                    &program.fixed_streams,
                    job.keys,
                    job.blocks,
                );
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
        if self.program.has_small_batch_kernel {
            self.take_small(small_batch::BitMatrices::<S, 2>(simd), worthwhile::SIXTEEN);
            self.take_small(small_batch::BitMatrices::<S, 1>(simd), worthwhile::eight(64));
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
        if !self.program.has_small_batch_kernel {
            self.take::<_, 2>(eight_way::EightWay(simd), worthwhile::SIXTEEN);
            self.take::<_, 1>(eight_way::EightWay(simd), worthwhile::eight(S::Bytes::LEN));
        } else if const { S::Bytes::LEN == 64 } {
            self.take_small(small_batch::FourLanes::<S, 2>(simd), worthwhile::SIXTEEN);
            self.take_small(small_batch::FourLanes::<S, 1>(simd), worthwhile::eight(S::Bytes::LEN));
        } else {
            if const { S::Bytes::LEN == 32 } {
                self.take_small(small_batch::FourRussians::<S, 2>(simd), worthwhile::SIXTEEN);
            }
            self.take_small(
                small_batch::FourRussians::<S, 1>(simd),
                worthwhile::eight(S::Bytes::LEN),
            );
        }
        self.finish(simd);
    }
}

impl ShuffleKernel for FillSlots<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Shuffle>(self, simd: S) {
        // A reduced round just fills 32 bytes.
        if self.circuit.is_reduced {
            machine::fill_slots(single::Vectors(simd.narrow()), self);
        } else {
            machine::fill_slots(single::Vectors(simd), self);
        }
    }
}
