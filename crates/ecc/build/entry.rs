//! One curve of a table, as the build script reads it.

/// A curve's type name, and its keys and values as they are spelt in the table.
pub(crate) struct Entry {
    pub(crate) curve: &'static str,
    pub(crate) fields: &'static [(&'static str, &'static str)],
}

/// Turns a table into an array of entries.
macro_rules! table {
    ($($(#[$doc:meta])* $curve:ident { $($key:ident: $value:expr,)+ })+) => {
        [$(Entry {
            curve: stringify!($curve),
            fields: &[$((stringify!($key), stringify!($value)),)+],
        },)+]
    };
}

pub(crate) use table;

impl Entry {
    pub(crate) fn text(&self, key: &str) -> Option<&'static str> {
        self.fields.iter().find(|field| field.0 == key).map(|field| field.1)
    }

    /// The limbs of a number in hexadecimal, the lowest first.
    pub(crate) fn number(&self, key: &str) -> Vec<u64> {
        let text = self.text(key).expect("the entry has the number");
        let digits = Vec::from_iter(text.chars().filter_map(|digit| digit.to_digit(16)));
        let limb = |digits: &[u32]| digits.iter().fold(0, |high, &low| high << 4 | u64::from(low));
        digits.rchunks(16).map(limb).collect()
    }
}

pub(crate) fn bit_length(number: &[u64]) -> usize {
    64 * number.len() - number[number.len() - 1].leading_zeros() as usize
}

/// The bits past the number's end are zeros.
pub(crate) fn bit(number: &[u64], place: usize) -> bool {
    number.get(place / 64).is_some_and(|limb| limb >> (place % 64) & 1 == 1)
}
