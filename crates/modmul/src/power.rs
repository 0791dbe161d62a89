//! Exponentiation, on any representation of numbers: fixed windows for a secret exponent, and
//! sliding ones for a public exponent.

use tatu_simd_util::Backend;
use tatu_simd_util::table::scan;
use tatu_simd_util::wiped::with_scratch;

/// The most words of a table on the stack: 64 KiB.
const TABLE_WORDS: usize = 8192;
pub(crate) const WIDEST_WINDOW: usize = 6;

/// A big-endian exponent.
#[derive(Clone, Copy)]
#[allow(unreachable_pub, missing_debug_implementations, reason = "only the sealed trait names it")]
pub enum Exponent<'a> {
    /// Only its length may show.
    Secret(&'a [u8]),
    /// Its value may show.
    Public(&'a [u8]),
}

impl Exponent<'_> {
    /// How many squares a power takes, to within a byte.
    pub(crate) fn bits(self) -> usize {
        match self {
            Self::Secret(bytes) => 8 * bytes.len(),
            Self::Public(bytes) => 8 * bytes.iter().skip_while(|&&byte| byte == 0).count(),
        }
    }
}

/// The products along a power. A number is a slice of words, in a form that only this knows.
pub(crate) trait Chain {
    /// Multiplies `a` by `b`, or without `b` by itself. `a` is always the power or the base that the
    /// caller gave, so it keeps their alignment.
    fn product(&mut self, a: &mut [u64], b: Option<&[u64]>);
}

impl<F: FnMut(&mut [u64], Option<&[u64]>)> Chain for F {
    fn product(&mut self, a: &mut [u64], b: Option<&[u64]>) {
        self(a, b);
    }
}

/// The first powers of a base, for fixed windows.
pub(crate) trait Table {
    fn store(&mut self, index: usize, power: &[u64]);

    /// Reads every entry, and keeps the one that this window of the exponent names.
    fn select(&mut self, window: Window, power: &mut [u64]);
}

/// Some neighbouring bits of an exponent.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    lowest: usize,
    width: usize,
}

impl Window {
    /// Those bits, which are zero beyond the exponent's length.
    pub(crate) fn of(self, exponent: &[u8]) -> u64 {
        let byte = |index| exponent.iter().nth_back(index).map_or(0, |&byte| u64::from(byte));
        let pair = byte(self.lowest / 8 + 1) << 8 | byte(self.lowest / 8);
        pair >> (self.lowest % 8) & ((1 << self.width) - 1)
    }
}

/// The width of window that does least work on `bits` bits, where reading `entries_per_product`
/// entries of the table takes as long as a product.
pub(crate) fn best_width(bits: usize, widest: usize, entries_per_product: usize) -> usize {
    let cost = |width: &usize| {
        let (entries, windows) = (1u64 << width, bits.div_ceil(*width) as u64);
        entries + windows + windows * entries / entries_per_product as u64
    };
    (1..=widest).min_by_key(cost).unwrap_or(1)
}

/// Replaces `power`, which is 1, with `base` to an exponent of `bits` bits, which `table` knows.
/// `base` is then used as work space.
pub(crate) fn raise_by_fixed_windows(
    chain: &mut dyn Chain,
    table: &mut dyn Table,
    [power, base]: [&mut [u64]; 2],
    bits: usize,
    width: usize,
) {
    let mut windows = (0..bits).step_by(width).rev().map(|lowest| Window { lowest, width });
    let Some(highest) = windows.next() else { return };
    table.store(0, power);
    power.copy_from_slice(base);
    table.store(1, power);
    for index in 2..1 << width {
        chain.product(power, (index > 2).then_some(base));
        table.store(index, power);
    }
    table.select(highest, power);
    for window in windows {
        (0..width).for_each(|_| chain.product(power, None));
        table.select(window, base);
        chain.product(power, Some(base));
    }
}

/// The table of one exponent, whose entries are the numbers as they are.
struct PlainTable<'a> {
    backend: Backend,
    entries: &'a mut [u64],
    exponent: &'a [u8],
}

impl Table for PlainTable<'_> {
    fn store(&mut self, index: usize, power: &[u64]) {
        self.entries[index * power.len()..][..power.len()].copy_from_slice(power);
    }

    fn select(&mut self, window: Window, power: &mut [u64]) {
        let shape = (1 << window.width, power.len());
        scan(self.backend, shape, self.entries, window.of(self.exponent), power);
    }
}

/// Replaces `power`, which is 1, with `base` to the `exponent`. It may change `base`.
pub(crate) fn raise(
    chain: &mut dyn Chain,
    backend: Backend,
    [power, base]: [&mut [u64]; 2],
    exponent: Exponent<'_>,
) {
    let len = base.len();
    let widest = WIDEST_WINDOW.min((TABLE_WORDS / len).ilog2() as usize);
    match exponent {
        Exponent::Secret(exponent) => {
            let bits = 8 * exponent.len();
            let width = best_width(bits, widest, 6 * len);
            with_scratch(len << width, |entries| {
                let table = &mut PlainTable { backend, entries, exponent };
                raise_by_fixed_windows(chain, table, [power, base], bits, width);
            });
        }
        Exponent::Public(exponent) => raise_vartime(chain, [power, base], exponent, widest),
    }
}

/// From the top down, the windows of up to `width` bits that begin and end with a one.
fn sliding_windows_vartime(exponent: &[u8], width: usize) -> impl Iterator<Item = Window> {
    let is_set = move |&lowest: &usize| Window { lowest, width: 1 }.of(exponent) == 1;
    let mut unread = 8 * exponent.len();
    core::iter::from_fn(move || {
        let end = (0..unread).rfind(is_set)? + 1;
        unread = (end.saturating_sub(width)..end).find(is_set)?;
        Some(Window { lowest: unread, width: end - unread })
    })
}

fn raise_vartime(
    chain: &mut dyn Chain,
    [power, base]: [&mut [u64]; 2],
    exponent: &[u8],
    widest: usize,
) {
    // The table holds the odd powers. A window takes half of the ones within its width.
    let ones: usize = exponent.iter().map(|byte| byte.count_ones() as usize).sum();
    let cost = |width: &usize| match width {
        1 => ones,
        _ => (1 << (width - 1)) + 2 * ones / (width + 1),
    };
    let (len, width) = (base.len(), (1..=widest).min_by_key(cost).unwrap_or(1));
    let mut windows = sliding_windows_vartime(exponent, width);
    let Some(highest) = windows.next() else { return };
    with_scratch(len << (width - 1), |odd_powers| {
        odd_powers[..len].copy_from_slice(base);
        power.copy_from_slice(base);
        if width > 1 {
            chain.product(base, None);
        }
        for entry in odd_powers.chunks_exact_mut(len).skip(1) {
            chain.product(power, Some(base));
            entry.copy_from_slice(power);
        }
        let entry = |window: Window| &odd_powers[window.of(exponent) as usize / 2 * len..][..len];
        power.copy_from_slice(entry(highest));
        let mut place = highest.lowest;
        for window in windows {
            (window.lowest..place).for_each(|_| chain.product(power, None));
            chain.product(power, Some(entry(window)));
            place = window.lowest;
        }
        (0..place).for_each(|_| chain.product(power, None));
    });
}
