//! The parties of a repetition.

pub(super) const PARTIES: usize = 16;

/// The party whose bits for the gates are not from its tape, but make the 16 add up: `aux`.
pub(super) const LAST_PARTY: usize = PARTIES - 1;
