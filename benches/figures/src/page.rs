//! Filling in the generated parts of a Markdown page.
//!
//! A part lies between the lines `<!-- figures: NAME -->` and `<!-- end -->`. Its name is `machines`,
//! `headlines`, or the group of one of the [`TABLES`].

use crate::published::TABLES;
use crate::{Figures, Result, tables};

const OPENING: &str = "<!-- figures: ";
const CLOSING: &str = "<!-- end -->";

/// [`refresh`] for the benchmarks page. It fails if the page has no place for some of the figures, which
/// would then be lost.
pub fn refresh_benchmarks(page: &str, figures: &Figures) -> Result<String> {
    let markers = TABLES.iter().map(|table| table.group).chain(["machines"]);
    match markers.map(|name| format!("{OPENING}{name} -->")).find(|line| !page.contains(line)) {
        Some(line) => Err(format!("add the lines {line} and {CLOSING}").into()),
        None => refresh(page, figures),
    }
}

/// `page` with each generated part made anew.
pub fn refresh(page: &str, figures: &Figures) -> Result<String> {
    let (mut text, mut lines) = (String::new(), page.lines());
    while let Some(line) = lines.next() {
        text += &format!("{line}\n");
        let Some(name) = line.strip_prefix(OPENING).and_then(|rest| rest.strip_suffix(" -->"))
        else {
            continue;
        };
        if lines.find(|line| *line == CLOSING || line.starts_with(OPENING)) != Some(CLOSING) {
            return Err(format!("the part {name} has no line {CLOSING}").into());
        }
        text += &format!("\n{}{CLOSING}\n", part(name, figures)?);
    }
    Ok(text)
}

fn part(name: &str, figures: &Figures) -> Result<String> {
    match (name, TABLES.iter().find(|table| table.group == name)) {
        ("machines", _) => Ok(tables::machines(figures)),
        ("headlines", _) => Ok(tables::headlines(figures)),
        (_, Some(table)) => Ok(tables::group(figures, table)),
        _ => Err(format!("no part is named {name}").into()),
    }
}
