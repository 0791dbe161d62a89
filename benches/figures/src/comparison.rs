//! The lines of one or more runs of `cargo compare --json`.

use std::io::BufRead;

use crate::{Line, Result, SpeedUp, median_by};

/// Results on one backend, with a line for each case and peer, in the order of first appearance.
#[derive(Debug)]
pub struct Comparison {
    lines: Vec<Line>,
}

impl Comparison {
    /// Where runs repeat a case and peer, the run with the median ratio stands for them, and its
    /// range grows to cover them all: a slow run is never dropped.
    pub fn read(input: impl BufRead) -> Result<Self> {
        let mut repeats: Vec<Vec<Line>> = Vec::new();
        for (number, text) in (1u64..).zip(input.lines()) {
            let line = text.map_err(Into::into).and_then(|text| parse(&text, repeats.first()));
            let Some(line) = line.map_err(|error| format!("line {number}: {error}"))? else {
                continue;
            };
            match repeats.iter_mut().find(|r| r[0].case == line.case && r[0].peer == line.peer) {
                Some(earlier) => earlier.push(line),
                None => repeats.push(vec![line]),
            }
        }
        if repeats.is_empty() {
            return Err("no input: pipe in the lines of `cargo compare --json`".into());
        }
        Ok(Self { lines: repeats.iter().map(|runs| merge(runs)).collect() })
    }

    /// The backend that tatu ran on.
    pub fn backend(&self) -> &str {
        &self.lines[0].backend
    }

    /// The CPU's best backend, if any run held tatu to another.
    pub fn best_backend(&self) -> Option<&str> {
        self.lines.iter().find_map(|line| line.best_backend.as_deref())
    }

    /// Every line of `case`.
    pub fn lines_of(&self, case: &str) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(move |line| line.case == case)
    }

    /// The other implementations that ran `case`, from the fastest. Floors and `own-1t` are tatu's
    /// own code, and are not among them.
    pub fn rivals(&self, case: &str) -> Vec<Rival<'_>> {
        let mut rivals: Vec<_> = (self.lines.iter().filter(|line| line.case == case))
            .filter_map(|line| {
                let (name, speed_up) = line.against()?;
                Some(Rival { name, speed_up, ours_ns: line.ours_ns })
            })
            .filter(|rival| !rival.name.ends_with("-floor") && rival.name != "own-1t")
            .collect();
        rivals.sort_by(|a, b| a.speed_up.median.total_cmp(&b.speed_up.median));
        rivals
    }
}

/// Another implementation's result on one case.
#[derive(Clone, Copy, Debug)]
pub struct Rival<'a> {
    /// The peer's name.
    pub name: &'a str,
    /// tatu's speed-up over it.
    pub speed_up: SpeedUp,
    /// tatu's time beside it.
    pub ours_ns: f64,
}

/// A blank line gives nothing. `first` is the repeats of the input's first line.
fn parse(text: &str, first: Option<&Vec<Line>>) -> Result<Option<Line>> {
    let text = text.trim_start_matches('\u{feff}').trim();
    if text.is_empty() {
        return Ok(None);
    }
    let line: Line = serde_json::from_str(text)
        .map_err(|error| format!("not a line of `cargo compare --json`: {error}"))?;
    let numbers = [Some(line.ours_ns), line.peer_ns, line.ratio_low, line.ratio_high];
    if !numbers.iter().flatten().all(|number| (1e-6..1e15).contains(number)) {
        return Err("a time or a ratio is out of range".into());
    }
    if line.peer.is_some() != line.peer_ns.is_some() {
        return Err("`peer` and `peer_ns` must come together".into());
    }
    // Names go into Markdown and SVG, where nothing in them may be taken for markup.
    let is_plain = |c: char| c.is_alphanumeric() || " -_./+".contains(c);
    if let Some(name) = line.peer.iter().chain([&line.backend]).find(|n| !n.chars().all(is_plain)) {
        return Err(format!("the name {name:?} may hold only letters, digits and -_./+").into());
    }
    match first.map(|runs| &runs[0].backend) {
        Some(earlier) if *earlier != line.backend => {
            Err(format!("the backend is {}, but earlier lines have {earlier}", line.backend).into())
        }
        _ => Ok(Some(line)),
    }
}

fn merge(runs: &[Line]) -> Line {
    let speed_ups = || runs.iter().filter_map(Line::against).map(|(_, speed_up)| speed_up);
    let middle = median_by(runs, |line| line.against().map_or(line.ours_ns, |(_, s)| s.median));
    Line {
        best_backend: runs.iter().find_map(|line| line.best_backend.clone()),
        ratio_low: speed_ups().map(|speed_up| speed_up.low).reduce(f64::min),
        ratio_high: speed_ups().map(|speed_up| speed_up.high).reduce(f64::max),
        ..middle.clone()
    }
}
