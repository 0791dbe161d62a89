//! The parties of a repetition, and which of them a challenge opens.

pub(super) const PARTIES: usize = 3;

/// The party whose share of the key is not from its tape, but makes the three add up.
pub(super) const LAST_PARTY: usize = 2;

/// The parties `e`, `e + 1` and `e + 2`: two that are opened, and one that stays hidden.
pub(super) fn parties_from(e: usize) -> [usize; PARTIES] {
    debug_assert!(e < PARTIES);
    [e, (e + 1) % PARTIES, (e + 2) % PARTIES]
}
