//! Keys and signatures as other programs store them.

mod signature;
