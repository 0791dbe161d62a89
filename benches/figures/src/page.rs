//! Filling in the generated parts of a Markdown page.
//!
//! A part lies between the lines `<!-- figures: NAME -->` and `<!-- end -->`. Its name is `machine`,
//! `headlines`, or the group of one of the [`TABLES`].

use crate::published::TABLES;
use crate::{Comparison, Result, tables};

const OPENING: &str = "<!-- figures: ";
const CLOSING: &str = "<!-- end -->";

/// `page` with each generated part made anew. `cpu` says what the comparison ran on.
pub fn refresh(page: &str, comparison: &Comparison, cpu: &str) -> Result<String> {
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
        text += &format!("{}{CLOSING}\n", part(name, comparison, cpu)?);
    }
    Ok(text)
}

fn part(name: &str, comparison: &Comparison, cpu: &str) -> Result<String> {
    let backend = comparison.backend();
    match name {
        "machine" => Ok(format!("Measured on {cpu}, with the backend `{backend}`.\n")),
        // A table ends only at a blank line.
        "headlines" => Ok(format!("\n{}\n", tables::headlines(comparison)?)),
        _ => {
            let table = TABLES.iter().find(|table| table.group == name);
            let table = table.ok_or_else(|| format!("no part is named {name}"))?;
            Ok(format!("\n{}\n", tables::group(comparison, table)?))
        }
    }
}
