//! Work space of a run-time length, on the stack.

/// Calls `work` with `length` zero limbs, which are wiped afterwards. It takes less than twice
/// that much stack, and 256 bytes at least.
#[inline]
pub(crate) fn with_scratch<R>(length: usize, work: impl FnOnce(&mut [u64]) -> R) -> R {
    let (mut work, mut result) = (Some(work), None);
    dispatch(length, &mut |limbs| result = work.take().map(|work| work(limbs)));
    result.expect("the work was done")
}

#[inline]
fn dispatch(length: usize, work: &mut dyn FnMut(&mut [u64])) {
    macro_rules! smallest_of {
        ($($room:literal)+) => {
            $(if length <= $room { in_frame::<$room>(length, work) } else)+ {
                unreachable!("the largest modulus needs less")
            }
        };
    }
    smallest_of!(32 64 128 192 256 384 512 1024 2048 4096 8192 16384 32768);
}

#[inline(never)]
fn in_frame<const ROOM: usize>(length: usize, work: &mut dyn FnMut(&mut [u64])) {
    let mut limbs = [0; ROOM];
    work(&mut limbs[..length]);
    wipe(&mut limbs);
}

/// At the speed of `memset`, where `Zeroize` writes limb by limb.
#[inline(always)]
pub(crate) fn wipe(limbs: &mut [u64]) {
    limbs.fill(0);
    zeroize::optimization_barrier(limbs);
}
