//! The published figures, for each class of CPU.
//!
//! The benchmarks page is the only record of them. A run is merged into what that page holds, and the
//! pages and charts are then made from the result.

use std::collections::BTreeMap;

use crate::published::{self, CLASSES, Class, TABLES};
use crate::{Comparison, Line, Result, with_unit};

/// One case's figures, as the cells of its row in a table. A cell with nothing to say is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub(crate) time: String,
    pub(crate) peer: String,
    pub(crate) speed_up: String,
    pub(crate) other_peers: String,
    pub(crate) two_threads: String,
}

impl Row {
    /// The headings of [`Self::cells`].
    pub(crate) const HEADINGS: [&str; 5] =
        ["tatu", "fastest peer", "speed-up (range)", "other peers", "2 threads"];

    pub(crate) fn cells(&mut self) -> [&mut String; 5] {
        let Self { time, peer, speed_up, other_peers, two_threads } = self;
        [time, peer, speed_up, other_peers, two_threads]
    }

    /// The figures of `case` on one thread, if the comparison has it.
    pub fn of(comparison: &Comparison, case: &str) -> Option<Self> {
        let rivals = comparison.rivals(case);
        let Some((fastest, others)) = rivals.split_first() else {
            let time = with_unit(comparison.lines_of(case).next()?.ours_ns);
            return Some(Self { time, peer: "none ran".into(), ..Self::default() });
        };
        let others = others.iter().map(|it| format!("`{}` {}", it.name, it.speed_up.brief()));
        Some(Self {
            time: with_unit(fastest.ours_ns),
            peer: format!("`{}`", fastest.name),
            speed_up: fastest.speed_up.to_string(),
            other_peers: Vec::from_iter(others).join("; "),
            two_threads: String::new(),
        })
    }

    /// The speed-up's median and the two ends of its range, and `, tie` or `, loss` if it is one.
    pub(crate) fn speed_up_parts(&self) -> Option<([&str; 3], &str)> {
        let (median, rest) = self.speed_up.split_once(" (")?;
        let (range, remark) = rest.split_once(')')?;
        let (low, high) = range.split_once('–')?;
        Some(([median, low, high], remark))
    }
}

/// What has been measured on one class of CPU.
#[derive(Debug, Default)]
pub struct Machine {
    /// The CPU's name. It is empty until something is measured.
    pub cpu: String,
    /// The backend that tatu chooses on that CPU.
    pub backend: String,
    /// The row of each case that is measured.
    pub rows: BTreeMap<String, Row>,
}

/// A [`Machine`] for each of the [`CLASSES`].
#[derive(Debug, Default)]
pub struct Figures([Machine; CLASSES.len()]);

impl Figures {
    /// Each class with its figures.
    pub fn by_class(&self) -> impl Iterator<Item = (&'static Class, &Machine)> {
        CLASSES.iter().zip(&self.0)
    }

    pub(crate) fn machine_mut(
        &mut self,
        is_wanted: impl Fn(&Class) -> bool,
    ) -> Option<&mut Machine> {
        Some(&mut self.0[CLASSES.iter().position(is_wanted)?])
    }

    /// Replaces the figures of the cases that a run on `cpu` holds, in that CPU's class. The figures of
    /// a class all come from one CPU, so a run on another CPU must hold all of them.
    pub fn update(&mut self, comparison: &Comparison, cpu: &str) -> Result<()> {
        let (backend, cases) = (comparison.backend(), published::cases());
        if let Some(best) = comparison.best_backend() {
            return Err(format!(
                "tatu was held to {backend}, but the peers were free to use {best}: run without --backend"
            )
            .into());
        }
        let is_in_run = |case: &String| comparison.lines_of(case).next().is_some();
        if !cases.iter().any(is_in_run) {
            return Err("the run holds none of the cases of `cargo compare --published`".into());
        }
        let machine = self.machine_mut(|class| class.backends.contains(&backend));
        let machine = machine.ok_or_else(|| format!("no figures are published for {backend}"))?;
        if machine.cpu != cpu || machine.backend != backend {
            if let Some(case) = machine.rows.keys().find(|c| cases.contains(c) && !is_in_run(c)) {
                return Err(format!(
                    "the figures of this class are from '{}' with {}; a run on another CPU must replace \
                     them all, but this one lacks {case}",
                    machine.cpu, machine.backend
                )
                .into());
            }
            *machine = Machine { cpu: cpu.into(), backend: backend.into(), rows: BTreeMap::new() };
        }
        for case in TABLES.iter().flat_map(published::Table::cases) {
            let old = machine.rows.remove(&case);
            let twin = format!("{case}/2t");
            let mut twin = comparison.lines_of(&twin).filter_map(Line::against);
            let two_threads = (twin.find(|(peer, _)| *peer == "own-1t"))
                .map(|(_, speed_up)| speed_up.to_string())
                .or_else(|| Some(old.clone()?.two_threads));
            if let Some(row) = Row::of(comparison, &case).or(old) {
                let two_threads = two_threads.unwrap_or_default();
                machine.rows.insert(case, Row { two_threads, ..row });
            }
        }
        Ok(())
    }
}
