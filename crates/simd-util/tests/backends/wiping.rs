//! The memory that wipes itself, on the stack and on the heap.

use std::hint::black_box;
use std::panic::{catch_unwind, resume_unwind};

use tatu_simd_util::wiped::with_scratch;
use tatu_testkit::stack::{left_by, shows};

const SECRET: &[u8; 32] = b"nobody knows where the tatu digs";
/// This puts the secret below all that unwinding overwrites by itself.
const DEPTH: usize = 32 << 10;

fn unwind() {
    resume_unwind(Box::new(()));
}

#[test]
fn scratch_is_zeroed_before_and_wiped_after() {
    for then in [|| (), unwind] {
        let work = || {
            with_scratch(DEPTH, |bytes: &mut [u8]| {
                assert!(bytes.len() == DEPTH && bytes.iter().all(|&byte| byte == 0));
                bytes[..32].copy_from_slice(black_box(SECRET));
                black_box(bytes);
                then();
            });
        };
        assert!(!shows(SECRET, &left_by(|| drop(catch_unwind(work)))));
    }
}

#[cfg(feature = "alloc")]
mod on_the_heap {
    use tatu_simd_util::wiped::WipedBuffer;
    use tatu_testkit::heap::Meter;
    use tatu_testkit::wiping::assert_wiped;

    use super::SECRET;

    #[global_allocator]
    static METER: Meter = Meter;

    #[test]
    fn a_buffer_leaves_no_copy_when_it_is_cloned_grown_or_dropped() {
        assert_wiped(&[SECRET], || {
            let mut buffer = WipedBuffer::from(&SECRET[..]).clone();
            buffer.grow_to(5000);
            buffer.grow_to(1);
            assert_eq!((&buffer[..32], &buffer[32..]), (&SECRET[..], &[0; 4968][..]));
            buffer[4968..].copy_from_slice(SECRET);
        });
    }

    #[test]
    fn a_buffer_of_integers_starts_on_a_cache_line() {
        for length in [1, 63, 64, 1025] {
            let (bytes, limbs) =
                (WipedBuffer::<u8>::zeroed(length), WipedBuffer::<u64>::zeroed(length));
            assert_eq!((bytes.len(), bytes.as_ptr().addr() % 64), (length, 0));
            assert_eq!((limbs.len(), limbs.as_ptr().addr() % 64), (length, 0));
        }
        assert!(WipedBuffer::<u8>::zeroed(0).is_empty());
    }
}
