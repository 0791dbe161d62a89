//! The four numbers that define an instance.

use core::fmt;
use core::str::FromStr;

use crate::error::{Error, LIMIT};

/// A valid choice of block size `n`, key size `k`, S-boxes per round `m` and rounds `r`. Valid does
/// not mean secure.
///
/// It displays as a name that parses back to it: `n-k-r` for the six Picnic instances, and for all
/// others `n-k-r-mM`, which has the number of S-boxes too.
///
/// ```
/// use tatu_lowmc::Parameters;
///
/// let parameters: Parameters = "129-129-4".parse()?;
/// assert_eq!((parameters.sboxes(), parameters.block_len()), (43, 17));
/// assert_eq!(Parameters::from_name("256-80-12", Some(49)), Parameters::new(256, 80, 49, 12));
/// assert_eq!(Parameters::new(256, 80, 49, 12)?.to_string(), "256-80-12-m49");
/// # Ok::<(), tatu_lowmc::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Parameters {
    n: usize,
    k: usize,
    m: usize,
    r: usize,
}

impl Parameters {
    /// The instances of the Picnic signature scheme.
    pub const PICNIC: [Self; 6] = [
        Self { n: 129, k: 129, m: 43, r: 4 },
        Self { n: 192, k: 192, m: 64, r: 4 },
        Self { n: 255, k: 255, m: 85, r: 4 },
        Self { n: 128, k: 128, m: 10, r: 20 },
        Self { n: 192, k: 192, m: 10, r: 30 },
        Self { n: 256, k: 256, m: 10, r: 38 },
    ];

    /// Checks that `n`, `k` and `r` are at most 1024, that none of the four is 0, and that `3m <= n`.
    pub const fn new(n: usize, k: usize, m: usize, r: usize) -> Result<Self, Error> {
        if n < 3 || n > LIMIT {
            Err(Error::BlockBits)
        } else if k == 0 || k > LIMIT {
            Err(Error::KeyBits)
        } else if m == 0 || m > n / 3 {
            Err(Error::Sboxes { most: n / 3 })
        } else if r == 0 || r > LIMIT {
            Err(Error::Rounds)
        } else {
            Ok(Self { n, k, m, r })
        }
    }

    /// Reads `n-k-r` or `n-k-r-mM`. Of the first form, only the names of the six Picnic instances do
    /// without `sboxes`.
    pub fn from_name(name: &str, sboxes: Option<usize>) -> Result<Self, Error> {
        let (name, named_sboxes) = match name.split_once("-m").or_else(|| name.split_once("-M")) {
            Some((name, digits)) => (name, Some(number(digits)?)),
            None => (name, None),
        };
        let mut numbers = name.split('-').map(number);
        let [Some(Ok(n)), Some(Ok(k)), Some(Ok(r)), None] = [(); 4].map(|()| numbers.next()) else {
            return Err(Error::MalformedName);
        };
        if named_sboxes.zip(sboxes).is_some_and(|(named, given)| named != given) {
            return Err(Error::ConflictingSboxes);
        }
        let sboxes = sboxes.or(named_sboxes);
        let checked = Self::new(n, k, sboxes.unwrap_or(1), r)?;
        let picnic =
            Self::PICNIC.into_iter().find(|known| (known.n, known.k, known.r) == (n, k, r));
        sboxes.map(|_| checked).or(picnic).ok_or(Error::UnknownName)
    }

    /// `n`.
    pub const fn block_bits(self) -> usize {
        self.n
    }

    /// `k`.
    pub const fn key_bits(self) -> usize {
        self.k
    }

    /// `m`. The S-boxes take the first `3m` bits of the state.
    pub const fn sboxes(self) -> usize {
        self.m
    }

    /// `r`.
    pub const fn rounds(self) -> usize {
        self.r
    }

    /// The bytes in a block.
    pub const fn block_len(self) -> usize {
        self.n.div_ceil(8)
    }

    /// The bytes in a key.
    pub const fn key_len(self) -> usize {
        self.k.div_ceil(8)
    }
}

fn number(digits: &str) -> Result<usize, Error> {
    let is_number = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit());
    // A number too large to read is over every limit.
    is_number.then(|| digits.parse().unwrap_or(usize::MAX)).ok_or(Error::MalformedName)
}

impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}-{}", self.n, self.k, self.r)?;
        if Self::PICNIC.contains(self) { Ok(()) } else { write!(f, "-m{}", self.m) }
    }
}

impl FromStr for Parameters {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::from_name(name, None)
    }
}
