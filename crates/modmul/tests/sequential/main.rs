//! The sequential multipliers, against `num-bigint`.

mod arithmetic;
mod errors;
mod heap;
mod numbers;
mod oracle;
mod properties;
mod wiping;
