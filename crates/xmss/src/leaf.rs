//! L-trees, which compress the ends of a one-time key's chains to a leaf (RFC 8391, 4.1.5).

/// Reduces L-trees in place, leaving their roots at the start of `nodes`.
///
/// `width` is the bytes that one position takes in all the trees together, and
/// `pair_up(height, row)` replaces the pairs of a row with their parents.
#[inline(always)]
pub(crate) fn reduce_l_trees(mut nodes: &mut [u8], width: usize, pair_up: impl Fn(u32, &mut [u8])) {
    let mut height = 0;
    while nodes.len() > width {
        pair_up(height, nodes);
        let count = nodes.len() / width;
        // An unpaired last node moves up as it is, to follow the parents.
        if count % 2 == 1
            && let Some((paired, last)) = nodes.split_at_mut_checked((count - 1) * width)
            && let Some(slot) = paired.get_mut(count / 2 * width..)
        {
            slot.iter_mut().zip(last).take(width).for_each(|(to, from)| *to = *from);
        }
        let Some(parents) = nodes.get_mut(..count.div_ceil(2) * width) else { return };
        nodes = parents;
        height += 1;
    }
}
