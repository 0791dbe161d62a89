//! An input, and the buffer that each pass copies it into.

use std::hint::black_box;

const PAGE: usize = 4096;

/// Both lie at the same place in their pages, so that the copy costs the same in every process.
///
/// Left to the allocator, a buffer tends to follow its input, 16 bytes further into a page. From
/// 2 KiB, older glibc copies with `rep movsb`, which at such a distance is some twenty times
/// slower on a Zen 3.
pub(crate) struct Buffers<T> {
    memory: Vec<T>,
    input_at: usize,
    buffer_at: usize,
    len: usize,
}

impl<T: Copy + Default> Buffers<T> {
    /// Both start `skew` items after a page does.
    pub(crate) fn new(input: &[T], skew: usize) -> Self {
        let (len, page) = (input.len(), PAGE / size_of::<T>());
        let distance = len.next_multiple_of(page);
        let mut memory = vec![T::default(); page + skew + distance + len];
        let input_at = memory.as_ptr().align_offset(PAGE) + skew;
        memory[input_at..][..len].copy_from_slice(input);
        Self { memory, input_at, buffer_at: input_at + distance, len }
    }

    /// Copies the input into the buffer, and returns that.
    #[inline]
    pub(crate) fn refill(&mut self) -> &mut [T] {
        let (input, buffer) = self.memory.split_at_mut(self.buffer_at);
        let buffer = &mut buffer[..self.len];
        buffer.copy_from_slice(black_box(&input[self.input_at..][..self.len]));
        buffer
    }

    pub(crate) fn buffer(&self) -> &[T] {
        &self.memory[self.buffer_at..][..self.len]
    }
}
