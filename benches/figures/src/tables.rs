//! The figures as Markdown, and back.

use crate::published::{HEADLINES, Table};
use crate::{Figures, Machine, Row};

const NOT_MEASURED: &str = "not measured";
const BEFORE_BACKEND: &str = ", with the backend `";

/// The list that names each class's CPU.
pub(crate) fn machines(figures: &Figures) -> String {
    let mut text = String::new();
    for (class, Machine { cpu, backend, .. }) in figures.by_class() {
        if !cpu.is_empty() {
            text += &format!("- **{}**: {cpu}{BEFORE_BACKEND}{backend}`.\n", class.name);
        }
    }
    text + "\n"
}

/// The README's table, with a column for each class.
pub(crate) fn headlines(figures: &Figures) -> String {
    let headings = figures.by_class().map(|(class, it)| format!("{}: {}", class.name, it.cpu));
    let mut text = row(["operation".into()].into_iter().chain(headings));
    text += &format!("|---|{}\n", "---|".repeat(figures.by_class().count()));
    for headline in HEADLINES.iter().filter(|headline| headline.is_in_readme) {
        let cells = figures.by_class().map(|(_, machine)| match machine.rows.get(headline.case) {
            None => NOT_MEASURED.into(),
            Some(row @ Row { time, peer, .. }) => match row.speed_up_parts() {
                None => time.clone(),
                Some(([median, ..], remark)) => format!("{time}, **{median}×** {peer}{remark}"),
            },
        });
        text += &row([headline.label.into()].into_iter().chain(cells));
    }
    text + "\n"
}

/// A group's table for each class, and the cases that it lacks. Empty columns are left out.
pub(crate) fn group(figures: &Figures, table: &Table) -> String {
    let mut text = String::new();
    for (class, machine) in figures.by_class() {
        let (mut rows, mut missing) = (Vec::new(), Vec::new());
        for case in table.cases() {
            let name = format!("`{}`", &case[table.group.len() + 1..]);
            match machine.rows.get(&case).cloned() {
                Some(mut row) => rows.push((name, row.cells().map(std::mem::take))),
                None => missing.push(name),
            }
        }
        if rows.is_empty() {
            text += &format!("`{}/` is {NOT_MEASURED} with {}.\n\n", table.group, class.name);
            continue;
        }
        let columns = || (0..5).filter(|&i| rows.iter().any(|(_, cells)| !cells[i].is_empty()));
        let first = format!("`{}/` with {}", table.group, class.name);
        text += &row([&*first].into_iter().chain(columns().map(|i| Row::HEADINGS[i])));
        text += &format!("|---|---:|{}\n", "---|".repeat(columns().count() - 1));
        for (name, cells) in &rows {
            text += &row([name].into_iter().chain(columns().map(|i| &cells[i])));
        }
        if !missing.is_empty() {
            text += &format!(
                "\nWith {}, these are {NOT_MEASURED}: {}.\n",
                class.name,
                missing.join(", ")
            );
        }
        text += "\n";
    }
    text
}

/// Reads the figures back from the benchmarks page.
pub fn read_figures(page: &str) -> Figures {
    let (mut figures, mut lines) = (Figures::default(), page.lines());
    while let Some(line) = lines.next() {
        if let Some((class, rest)) = line.strip_prefix("- **").and_then(|it| it.split_once("**: "))
            && let Some((cpu, backend)) = rest.trim_end_matches("`.").rsplit_once(BEFORE_BACKEND)
            && let Some(machine) = figures.machine_mut(|it| it.name == class)
        {
            (machine.cpu, machine.backend) = (cpu.into(), backend.into());
        } else if let [first, headings @ ..] = &cells(line)[..]
            && let Some((group, class)) = first.trim_start_matches('`').split_once("` with ")
            && let Some(machine) = figures.machine_mut(|it| it.name == class)
        {
            for cells in lines.by_ref().skip(1).map(cells).take_while(|cells| !cells.is_empty()) {
                let case = format!("{group}{}", cells[0].trim_matches('`'));
                let row = machine.rows.entry(case).or_default();
                for (cell, heading) in row.cells().into_iter().zip(Row::HEADINGS) {
                    let mut columns = headings.iter().zip(&cells[1..]);
                    *cell = columns.find(|(it, _)| **it == heading).map_or("", |(_, it)| it).into();
                }
            }
        }
    }
    figures
}

fn cells(line: &str) -> Vec<&str> {
    let inside = line.strip_prefix('|').and_then(|line| line.strip_suffix('|'));
    inside.map_or(Vec::new(), |inside| inside.split('|').map(str::trim).collect())
}

fn row(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let cells = cells.into_iter().map(|cell| match cell.as_ref() {
        "" => " |".into(),
        text => format!(" {text} |"),
    });
    format!("|{}\n", cells.collect::<String>())
}
