//! The sequential multipliers, against `num-bigint`.

mod arithmetic;
mod batch;
mod errors;
mod heap;
mod numbers;
mod oracle;
mod properties;
mod rns;
mod wiping;
