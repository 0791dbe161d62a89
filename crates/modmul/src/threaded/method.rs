//! The ways to cut a product up.

use core::fmt;

/// How a [`Threaded`](super::Threaded) multiplier cuts up a product. Every method takes any number
/// of threads, and all but `Barrett` need an odd modulus.
///
/// ```
/// use tatu_modmul::threaded::Method;
///
/// assert_eq!(Method::MultipartiteV2 { parts: 4 }.to_string(), "4-ary multipartite v2");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Montgomery's three products, one after the other, each shared among the threads.
    Montgomery,
    /// Barrett's three products, shared likewise. It takes an even modulus too.
    Barrett,
    /// Montgomery's reduction of the low half beside Barrett's of the high half. Two threads meet
    /// once in a product; more share each half's three products, and meet three times.
    Bipartite,
    /// Those two reductions beside each other, on Karatsuba's three products. It has work for
    /// three threads.
    Tripartite,
    /// The threads multiply parts of the operands and find their quotients, and then share one
    /// product by the modulus.
    MultipartiteV1 {
        /// The parts of each operand: 2 to 8.
        parts: usize,
    },
    /// The threads multiply parts of the operands and reduce them. That is more work than in
    /// `MultipartiteV1`, but they meet only once.
    MultipartiteV2 {
        /// The parts of each operand: 2 to 8.
        parts: usize,
    },
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Montgomery => f.write_str("parallel Montgomery"),
            Self::Barrett => f.write_str("parallel Barrett"),
            Self::Bipartite => f.write_str("bipartite"),
            Self::Tripartite => f.write_str("tripartite"),
            Self::MultipartiteV1 { parts } => write!(f, "{parts}-ary multipartite v1"),
            Self::MultipartiteV2 { parts } => write!(f, "{parts}-ary multipartite v2"),
        }
    }
}
