//! Curves that the caller defines, and the textbook methods on them. One binary holds both, so that
//! the generic formulas are compiled once.

mod methods;
mod model;
mod named;
mod recoding;
mod refusals;
mod standard;
mod tiny;
mod wiping;
