//! The most memory that an instance can need.

use crate::Parameters;
use crate::kernels::BLOCKS_OF_A_THREAD;

impl Parameters {
    /// A bound on the heap that an instance takes while it is generated and then runs in one
    /// direction, on batches of up to `blocks`. The command asks for that much before it starts.
    #[doc(hidden)]
    pub fn most_memory(self, blocks: usize) -> usize {
        let (n, slots) = (self.block_bits(), self.rounds() + 1);
        let all_rounds = |columns: usize| slots * n * columns.next_multiple_of(256) / 8;
        let (linear, matrices) = (all_rounds(n), all_rounds(n) + all_rounds(self.key_bits()));
        // A circuit is the size of its matrices, with room to grow. One block's tables are as large
        // again, eight blocks' twice as large, and those of byte slices four times.
        let copies = 1 + 2 + if blocks <= 1 { 1 } else { 1 + 2 + 4 };
        // The widest pass has 128 blocks, each with its slots and four more regions.
        let pass = 128 * (slots + 8) * (self.block_len() + 32) + 1024 * self.key_len();
        let passes = blocks.div_ceil(BLOCKS_OF_A_THREAD) + 1;
        (copies * matrices + linear).saturating_add(passes.saturating_mul(pass))
    }
}
