//! The multipliers and the fields, against `num-bigint`. One program holds these tests, so that generic
//! code is compiled once.

mod arithmetic;
mod batch;
mod errors;
mod fields;
mod heap;
mod numbers;
mod oracle;
mod properties;
mod rns;
mod threaded;
mod wiping;
