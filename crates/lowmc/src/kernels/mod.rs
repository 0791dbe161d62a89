//! The ways to run a circuit, and the choice among them.
//!
//! A [`Layout`](machine::Layout) says how the bits of several blocks are arranged in memory, and how
//! to multiply them by a matrix. The [`machine`] runs any circuit in any layout. Two cases have
//! faster, specialised code: [`fixed`] encrypts one block of a Picnic size, and [`small_batch`]
//! encrypts 8 or 16 blocks for two of the instances.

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
