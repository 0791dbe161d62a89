//! Curves that the caller defines, and the textbook methods on them.

mod methods;
mod model;
mod named;
mod recoding;
mod refusals;
mod standard;
mod tiny;
mod wiping;
