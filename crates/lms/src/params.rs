//! The parameters of a whole key, and their names.

use core::fmt;
use core::str::FromStr;

use crate::encoding::COUNT_LEN;
use crate::{Error, Level};

/// The most levels that HSS allows.
pub(crate) const MAX_LEVELS: usize = 8;

/// The [levels](Level) of a key, from the top down. There are one to eight, and they have one hash, as
/// SP 800-208 demands. A set parses from its name, in any letter case.
///
/// ```
/// use tatu_lms::ParameterSet;
///
/// let set: ParameterSet = "lms-sha256_m32_h10_w4/h5_w8".parse()?;
/// assert_eq!(set.to_string(), "LMS-SHA256_M32_H10_W4/H5_W8");
/// assert_eq!((set.capacity(), set.signature_len()), (Some(32_768), 3860));
/// assert_eq!(ParameterSet::new(set.levels()), Ok(set));
/// # Ok::<(), tatu_lms::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ParameterSet {
    /// The entries past `count` repeat the top level.
    levels: [Level; MAX_LEVELS],
    count: u8,
}

impl ParameterSet {
    /// The set with these levels, of which the first is the top one.
    pub fn new(levels: &[Level]) -> Result<Self, Error> {
        let (&top, lower) = levels.split_first().ok_or(Error::LevelCount(0))?;
        if levels.len() > MAX_LEVELS {
            return Err(Error::LevelCount(levels.len().try_into().unwrap_or(u32::MAX)));
        }
        lower.iter().try_fold(top.into(), |set: Self, &level| set.above(level))
    }

    /// This set with another level below it.
    pub(crate) fn above(mut self, level: Level) -> Result<Self, Error> {
        if level.family != self.top().family {
            return Err(Error::MixedHashes);
        }
        self.count += 1;
        let place = self.levels.get_mut(usize::from(self.count) - 1);
        *place.ok_or(Error::LevelCount(self.count.into()))? = level;
        Ok(self)
    }

    /// The levels, from the top down.
    pub fn levels(&self) -> &[Level] {
        &self.levels[..self.count.into()]
    }

    /// The top level, which is the only one that a public key shows.
    pub const fn top(self) -> Level {
        self.levels[0]
    }

    /// The bytes in a hash value or a seed, `n`.
    pub const fn hash_len(self) -> usize {
        self.top().hash_len()
    }

    /// The heights of all levels together.
    pub fn height(self) -> u32 {
        self.levels().iter().map(|level| level.height()).sum()
    }

    /// How many signatures a key can make. It is `None` above 2^63: this crate verifies the signatures
    /// of such a set, but makes no key of it.
    pub fn capacity(self) -> Option<u64> {
        1u64.checked_shl(self.height())
    }

    /// The bytes in a public key, in HSS's framing.
    pub const fn public_key_len(self) -> usize {
        COUNT_LEN + self.top().bare_public_key_len()
    }

    /// The bytes in a signature, in HSS's framing.
    pub fn signature_len(self) -> usize {
        let signatures: usize = self.levels().iter().map(|level| level.bare_signature_len()).sum();
        COUNT_LEN + signatures + (self.levels().len() - 1) * self.top().bare_public_key_len()
    }
}

impl From<Level> for ParameterSet {
    fn from(level: Level) -> Self {
        Self { levels: [level; MAX_LEVELS], count: 1 }
    }
}

impl fmt::Display for ParameterSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.top())?;
        let mut lower = self.levels()[1..].iter();
        lower.try_for_each(|level| write!(f, "/H{}_W{}", level.height(), level.width()))
    }
}

impl fmt::Debug for ParameterSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for ParameterSet {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let after_hash = |level: Level| without_prefix(name, level.family.prefix());
        let shapes = Level::all().find_map(after_hash).ok_or(Error::UnknownName)?;
        let mut levels = shapes.split('/').map(|shape| {
            let (height, width) = shape.split_once('_').unwrap_or_default();
            let wanted = (number_after("H", height), number_after("W", width));
            let mut of_hash = Level::all().filter(|&level| after_hash(level).is_some());
            of_hash
                .find(|it| wanted == (Some(it.height()), Some(it.width())))
                .ok_or(Error::UnknownName)
        });
        let top = levels.next().ok_or(Error::UnknownName)??;
        levels.try_fold(top.into(), |set: Self, level| set.above(level?))
    }
}

fn without_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// A sign or a leading zero would give a set a second name.
fn number_after(letter: &str, text: &str) -> Option<u32> {
    without_prefix(text, letter).filter(|digits| !digits.starts_with(['+', '0']))?.parse().ok()
}
