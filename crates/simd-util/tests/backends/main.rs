//! Vectors, hashes and wiping, on every backend.

mod bytes;
mod carryless;
mod digits;
mod hashes;
mod order;
mod sponge;
mod table;
mod vectors;
mod wiping;
