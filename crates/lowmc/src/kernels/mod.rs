//! The ways to run a circuit, and the choice among them.
//!
//! A [`Layout`](machine::Layout) says how the bits of a few blocks lie in memory, and how to
//! multiply them by a matrix. The [`machine`] runs any circuit in any layout. One block of a Picnic
//! size has a shorter way, in [`fixed`], and so have 8 or 16 blocks of two instances, in [`small_batch`].

mod affine;
mod bit_slices;
mod byte_slices;
mod eight_way;
mod fixed;
mod job;
mod machine;
mod program;
mod regions;
mod sbox;
pub(crate) mod shares;
mod single;
mod small_batch;
mod squares;
mod tiles;
mod transpose;

pub(crate) use job::{Job, RoundKeys};
pub(crate) use program::{BLOCKS_OF_A_THREAD, Program};
