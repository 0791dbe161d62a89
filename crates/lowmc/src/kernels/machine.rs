//! Running a circuit in any layout.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use once_cell::race::OnceBox;
use tatu_simd_util::wiped::WipedBuffer;

use super::job::{Job, RoundKeys};
use super::regions::regions;
use super::sbox::Layer;
use crate::Matrix;
use crate::circuit::{Circuit, Direction, Map, Step};

/// A way to keep a group of blocks in memory. Addresses are offsets in `memory`.
///
/// A method may read, and a product may add zeros to, a little beyond its region; the other
/// methods may write nonsense there. A matrix is zero beyond its columns, so nonsense does no harm.
pub(super) trait Layout: Copy {
    const KIND: Kind;
    /// The blocks in a group, and so the bytes of memory for each byte of a block.
    const BLOCKS: usize;
    /// The spare bytes that a product or a transposition needs for each byte of a block.
    const SPARE: usize;
    /// Whether [`spread`](Self::spread) is faster than copying its result.
    const SPREADS_QUICKLY: bool = false;

    /// Calls `work`, which must be `#[inline(always)]`, compiled for the layout's instructions.
    fn vectorize(self, work: impl FnOnce());

    fn pack(matrix: &Matrix) -> Packed;

    /// Writes `bits` as if every block of a group had them.
    fn spread(bits: &[u8], memory: &mut [u8]);

    /// Writes up to `BLOCKS` strings of `length` bytes to `to`.
    fn enter(self, strings: &[u8], length: usize, memory: &mut [u8], to: usize, spare: usize);

    /// Undoes `enter`, and may spoil `from`.
    fn leave(self, strings: &mut [u8], length: usize, memory: &mut [u8], from: usize, spare: usize);

    /// Adds the product of `matrix` and `from` to `to`, in each group's memory.
    fn multiply<const GROUPS: usize>(
        self,
        matrix: &Packed,
        groups: &mut [&mut [u8]; GROUPS],
        from: usize,
        to: usize,
        spare: usize,
    );

    fn substitute(self, layer: &Layer<'_>, memory: &mut [u8], from: usize, to: usize);
}

/// Which tables a layout needs. They differ by the blocks in a group, or the vector's length.
#[derive(Clone, Copy)]
pub(super) enum Kind {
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

/// A matrix in the order in which a layout reads it.
pub(super) struct Packed {
    pub(super) bytes: WipedBuffer<u8>,
    /// How many pieces of output it gives.
    pub(super) outputs: usize,
    /// How many pieces of input it takes.
    pub(super) inputs: usize,
    /// How many of its pieces a layout takes together.
    pub(super) run: usize,
}

/// A circuit's public data in one layout.
pub(super) struct Tables {
    pub(super) matrices: Vec<Packed>,
    constants: WipedBuffer<u8>,
    /// Where the first, second and third bits of the S-boxes are.
    masks: [WipedBuffer<u8>; 3],
}

impl Tables {
    #[cold]
    fn new<L: Layout>(circuit: &Circuit) -> Box<Self> {
        let masks = [0, 1, 2].map(|place| {
            // Padded for the longest vector.
            let mut bits = vec![0; circuit.map.layer_len + 8];
            (place..3 * circuit.parameters.sboxes())
                .step_by(3)
                .for_each(|bit| bits[bit / 8] |= 0x80 >> (bit % 8));
            spread::<L>(&bits)
        });
        let matrices = circuit.matrices.iter().map(L::pack).collect();
        Box::new(Self { matrices, constants: spread::<L>(&circuit.constants), masks })
    }
}

/// The tables of the layouts that have run one circuit.
#[derive(Default)]
pub(super) struct TableCache([OnceBox<Tables>; Kind::COUNT]);

impl TableCache {
    #[inline(always)]
    pub(super) fn of<L: Layout>(&self, circuit: &Circuit) -> &Tables {
        self.0[L::KIND.index()].get_or_init(|| Tables::new::<L>(circuit))
    }

    pub(super) fn memory(&self) -> usize {
        let built = self.0.iter().filter_map(OnceBox::get);
        let matrices = built.clone().flat_map(|tables| &tables.matrices);
        matrices
            .map(|matrix| &matrix.bytes)
            .chain(built.map(|tables| &tables.constants))
            .map(|bytes| bytes.len())
            .sum()
    }
}

fn spread<L: Layout>(bits: &[u8]) -> WipedBuffer<u8> {
    let mut memory = WipedBuffer::zeroed(bits.len() * L::BLOCKS);
    L::spread(bits, &mut memory);
    memory
}

/// Calls `work` with zeroed memory, which is wiped afterwards: by the entry's guard, if it is small
/// enough for the stack.
#[inline(always)]
pub(super) fn with_memory(length: usize, work: impl FnOnce(&mut [u8])) {
    #[repr(align(64))]
    struct Small([u8; 448]);

    let (mut small, mut large);
    let memory = if length <= size_of::<Small>() {
        small = Small([0; _]);
        &mut small.0[..]
    } else {
        large = WipedBuffer::zeroed(length);
        &mut large[..]
    };
    work(memory);
}

/// The bytes of memory that a group needs.
#[inline(always)]
pub(super) fn group_len<L: Layout>(map: &Map) -> usize {
    (map.end * L::BLOCKS + L::SPARE * (map.block_len.max(map.key_len) + 16)).next_multiple_of(64)
}

/// The arguments of [`fill_slots`].
pub(super) struct FillSlots<'a> {
    pub(super) circuit: &'a Circuit,
    pub(super) tables: &'a TableCache,
    pub(super) steps: &'a [Step],
    pub(super) key: &'a [u8],
    pub(super) block: &'a [u8],
    pub(super) slots: &'a mut [u8],
}

/// Runs `steps` on one key and block, and copies out the slots. `L` is a layout of one block.
#[inline(always)]
pub(super) fn fill_slots<L: Layout>(layout: L, task: FillSlots<'_>) {
    let circuit = task.circuit;
    let (map, tables) = (&circuit.map, task.tables.of::<L>(circuit));
    with_memory(
        map.end,
        #[inline(always)]
        |memory| {
            memory[map.slots..][..map.slots_len].copy_from_slice(&tables.constants);
            memory[map.key..][..task.key.len()].copy_from_slice(task.key);
            memory[map.block..][..task.block.len()].copy_from_slice(task.block);
            execute(layout, circuit, tables, task.steps, &mut [&mut *memory]);
            task.slots.copy_from_slice(&memory[map.slots..][..map.slots_len]);
        },
    );
}

/// Adds a product to `to`. This is most of a layout's code, so all its callers share one copy.
#[inline(never)]
pub(super) fn multiply<L: Layout, const GROUPS: usize>(
    layout: L,
    matrix: &Packed,
    groups: &mut [&mut [u8]; GROUPS],
    map: &Map,
    from: usize,
    to: usize,
) {
    let [from, to, spare] = [from * L::BLOCKS, to * L::BLOCKS, map.end * L::BLOCKS];
    layout.vectorize(
        #[inline(always)]
        || layout.multiply(matrix, groups, from, to, spare),
    );
}

/// Runs the whole job, `GROUPS` groups at a time: they share each load of a matrix.
#[inline(never)]
pub(super) fn run<L: Layout, const GROUPS: usize>(
    layout: L,
    circuit: &Circuit,
    cache: &TableCache,
    job: Job<'_>,
) {
    let tables = cache.of::<L>(circuit);
    let (map, keys) = (&circuit.map, job.keys);
    let spare = map.end * L::BLOCKS;
    let group_len = group_len::<L>(map);
    let (shared_len, steps) = match keys {
        RoundKeys::From(_) => (0, &circuit.steps[..]),
        RoundKeys::Shared(_) if L::SPREADS_QUICKLY => (0, &circuit.steps[1..]),
        RoundKeys::Shared(_) => (tables.constants.len(), &circuit.steps[1..]),
    };
    layout.vectorize(
        #[inline(always)]
        || {
            with_memory(
                GROUPS * group_len + shared_len,
                #[inline(always)]
                |mut memory| {
                    let mut groups = [(); GROUPS]
                        .map(|()| memory.split_off_mut(..group_len).expect("there is room"));
                    let slots = match keys {
                        RoundKeys::From(_) if L::SPREADS_QUICKLY => &circuit.constants[..],
                        RoundKeys::Shared(round_keys) if L::SPREADS_QUICKLY => round_keys,
                        RoundKeys::From(_) => &tables.constants[..],
                        RoundKeys::Shared(round_keys) => {
                            L::spread(round_keys, &mut memory[..shared_len]);
                            &memory[..shared_len]
                        }
                    };
                    let (blocks_len, keys_len) =
                        (L::BLOCKS * map.block_len, L::BLOCKS * map.key_len);
                    let (mut blocks_left, mut keys_left) = (job.blocks, keys);
                    while !blocks_left.is_empty() {
                        let parts = [(); GROUPS].map(|()| {
                            blocks_left
                                .split_off_mut(..blocks_len.min(blocks_left.len()))
                                .expect("it is no longer")
                        });
                        for group in 0..GROUPS {
                            let memory = &mut *groups[group];
                            let slot_memory =
                                &mut memory[map.slots * L::BLOCKS..][..map.slots_len * L::BLOCKS];
                            if L::SPREADS_QUICKLY {
                                L::spread(slots, slot_memory)
                            } else {
                                slot_memory.copy_from_slice(slots)
                            }
                            layout.enter(
                                parts[group],
                                map.block_len,
                                memory,
                                map.block * L::BLOCKS,
                                spare,
                            );
                            if let RoundKeys::From(keys) = &mut keys_left {
                                let part = keys
                                    .split_off(..keys_len.min(keys.len()))
                                    .expect("it is no longer");
                                layout.enter(part, map.key_len, memory, map.key * L::BLOCKS, spare);
                            }
                        }
                        execute(layout, circuit, tables, steps, &mut groups);
                        for (part, memory) in parts.into_iter().zip(&mut groups) {
                            layout.leave(
                                part,
                                map.block_len,
                                memory,
                                map.result * L::BLOCKS,
                                spare,
                            );
                        }
                    }
                },
            );
        },
    );
}

#[inline(always)]
fn execute<L: Layout, const GROUPS: usize>(
    layout: L,
    circuit: &Circuit,
    tables: &Tables,
    steps: &[Step],
    groups: &mut [&mut [u8]; GROUPS],
) {
    let block_len = circuit.map.block_len * L::BLOCKS;
    let layer = Layer {
        masks: [&tables.masks[0], &tables.masks[1], &tables.masks[2]],
        sboxes: circuit.parameters.sboxes(),
        length: circuit.map.layer_len * L::BLOCKS,
        is_inverse: circuit.direction == Direction::Decrypt,
        keeps_input: !circuit.is_reduced,
    };
    for &step in steps {
        match step {
            Step::Multiply { matrix, from, to } => {
                multiply(layout, &tables.matrices[matrix], groups, &circuit.map, from, to);
            }
            Step::Substitute { from, to } => {
                for memory in groups.iter_mut() {
                    layout.substitute(&layer, memory, from * L::BLOCKS, to * L::BLOCKS);
                }
            }
            Step::Add { from, to } => {
                for memory in groups.iter_mut() {
                    let (from, to) = (from * L::BLOCKS, to * L::BLOCKS);
                    let (from, to) = regions(memory, from..from + block_len, to..to + block_len);
                    add(from, to);
                }
            }
            Step::Clear { to } => {
                for memory in groups.iter_mut() {
                    memory[to * L::BLOCKS..][..block_len].fill(0);
                }
            }
        }
    }
}

#[inline(always)]
fn add(from: &[u8], to: &mut [u8]) {
    let ((from_words, from_rest), (to_words, to_rest)) = (from.as_chunks(), to.as_chunks_mut());
    for (from, to) in from_words.iter().zip(to_words) {
        *to = (u64::from_ne_bytes(*from) ^ u64::from_ne_bytes(*to)).to_ne_bytes();
    }
    for (from, to) in from_rest.iter().zip(to_rest) {
        *to ^= from;
    }
}
