//! One case against one peer: from paired rounds to a speed-up with its range.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The two sides' times for one operation, taken next to each other.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    /// tatu's time, in nanoseconds.
    pub ours_ns: f64,
    /// The peer's time, in nanoseconds.
    pub peer_ns: f64,
}

impl Round {
    /// Above 1, tatu was the faster.
    pub fn ratio(&self) -> f64 {
        self.peer_ns / self.ours_ns
    }
}

/// A line of `cargo compare --json`. A case without peers has only tatu's time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// A name such as `ecc/P-256/sign`.
    pub case: String,
    /// The other side's name.
    pub peer: Option<String>,
    /// The backend that tatu ran on.
    pub backend: String,
    /// The CPU's best backend, if tatu was held to another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_backend: Option<String>,
    /// tatu's time in the round whose ratio is the median.
    pub ours_ns: f64,
    /// The peer's time in the same round.
    pub peer_ns: Option<f64>,
    /// The least of the rounds' ratios.
    pub ratio_low: Option<f64>,
    /// The greatest of the rounds' ratios.
    pub ratio_high: Option<f64>,
}

impl Line {
    /// The line of a case that has no peer.
    pub fn alone(case: &str, backend: &str, ours_ns: f64) -> Self {
        let (case, backend) = (case.into(), backend.into());
        Self {
            case,
            peer: None,
            backend,
            best_backend: None,
            ours_ns,
            peer_ns: None,
            ratio_low: None,
            ratio_high: None,
        }
    }

    /// Sums up `rounds`, of which there must be one at least.
    pub fn paired(case: &str, backend: &str, peer: &str, rounds: &[Round]) -> Self {
        let middle = median_by(rounds, |round| round.ratio());
        Self {
            peer: Some(peer.into()),
            peer_ns: Some(middle.peer_ns),
            ratio_low: rounds.iter().map(Round::ratio).reduce(f64::min),
            ratio_high: rounds.iter().map(Round::ratio).reduce(f64::max),
            ..Self::alone(case, backend, middle.ours_ns)
        }
    }

    /// The peer's name and the speed-up over it, if there is a peer.
    pub fn against(&self) -> Option<(&str, SpeedUp)> {
        let median = self.peer_ns? / self.ours_ns;
        let [low, high] = [self.ratio_low, self.ratio_high].map(|end| end.unwrap_or(median));
        Some((self.peer.as_deref()?, SpeedUp { median, low, high }))
    }
}

/// The peer's time over tatu's. It prints as `1.20 (1.10–1.35)`, with `tie` or `loss` after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpeedUp {
    /// Of the middle round.
    pub median: f64,
    /// Of tatu's worst round.
    pub low: f64,
    /// Of tatu's best round.
    pub high: f64,
}

/// Who is faster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// tatu, in every round.
    Win,
    /// The range includes 1.
    Tie,
    /// The peer, in every round.
    Loss,
}

impl SpeedUp {
    /// Who is faster.
    pub fn verdict(self) -> Verdict {
        if self.low > 1.0 {
            Verdict::Win
        } else if self.high < 1.0 {
            Verdict::Loss
        } else {
            Verdict::Tie
        }
    }

    /// Like `Display`, without the range.
    pub fn brief(self) -> String {
        format!("{}{}", three_digits(self.median), self.remark())
    }

    fn remark(self) -> &'static str {
        match self.verdict() {
            Verdict::Win => "",
            Verdict::Tie => ", tie",
            Verdict::Loss => ", loss",
        }
    }
}

impl fmt::Display for SpeedUp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [median, low, high] = [self.median, self.low, self.high].map(three_digits);
        write!(f, "{median} ({low}–{high}){}", self.remark())
    }
}

/// The middle item by `key`, or the lower of the two middle ones. Panics if there are none.
pub fn median_by<T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> f64) -> T {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort_by(|a, b| key(a).total_cmp(&key(b)));
    items.swap_remove((items.len() - 1) / 2)
}

/// [`median_by`] for plain numbers.
pub fn median(numbers: impl IntoIterator<Item = f64>) -> f64 {
    median_by(numbers, |number| *number)
}

/// A time such as `1.55 ms`.
pub fn with_unit(ns: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (scale, unit) = units.into_iter().find(|(scale, _)| ns >= *scale).unwrap_or((1.0, "ns"));
    format!("{} {unit}", three_digits(ns / scale))
}

fn three_digits(number: f64) -> String {
    let decimals = usize::from(number < 99.95) + usize::from(number < 9.995);
    format!("{number:.decimals$}")
}
