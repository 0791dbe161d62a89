//! The Markdown tables.

use crate::published::{HEADLINES, Table};
use crate::{Comparison, Line, Result, Rival, with_unit};

/// The README's table.
pub(crate) fn headlines(comparison: &Comparison) -> Result<String> {
    let mut text = row(["operation", "tatu", "peer", "speed-up (range)"]) + "|---|---:|---|---|\n";
    for headline in HEADLINES.iter().filter(|headline| headline.readme_peers > 0) {
        let rivals = comparison.rivals(headline.case);
        text += &row([headline.label.into()].into_iter().chain(lead(comparison, headline.case)?));
        for rival in rivals.iter().take(headline.readme_peers).skip(1) {
            text += &row(["", "", &format!("`{}`", rival.name), &rival.speed_up.to_string()]);
        }
    }
    Ok(text)
}

/// A table of the benchmarks page. It leaves out a last column that would be empty.
pub(crate) fn group(comparison: &Comparison, table: &Table) -> Result<String> {
    let group = table.group;
    let mut rows = Vec::new();
    for name in table.row_names() {
        let case = format!("{group}/{name}");
        let others: Vec<_> = (comparison.rivals(&case).iter().skip(1))
            .map(|rival| format!("`{}` {}", rival.name, rival.speed_up.brief()))
            .collect();
        let mut two_threads = String::new();
        if table.threaded.contains(&name.as_str()) {
            let twin = format!("{case}/2t");
            let own = comparison.lines_of(&twin).filter_map(Line::against);
            let own = own.filter(|(peer, _)| *peer == "own-1t").last();
            two_threads = own.ok_or_else(|| missing(&twin))?.1.to_string();
        }
        let [time, peer, speed_up] = lead(comparison, &case)?;
        rows.push([format!("`{name}`"), time, peer, speed_up, others.join("; "), two_threads]);
    }

    let first = format!("`{group}/`");
    let headings = [&first, "tatu", "fastest peer", "speed-up (range)", "other peers", "2 threads"];
    let columns = || (0..6).filter(|&i| i < 4 || rows.iter().any(|cells| !cells[i].is_empty()));
    let mut text = row(columns().map(|i| headings[i]));
    text += &format!("|---|---:|{}\n", "---|".repeat(columns().count() - 2));
    text.extend(rows.iter().map(|cells| row(columns().map(|i| &cells[i]))));
    Ok(text)
}

/// tatu's time, the fastest peer, and the speed-up over it.
fn lead(comparison: &Comparison, case: &str) -> Result<[String; 3]> {
    if let Some(Rival { name, speed_up, ours_ns }) = comparison.rivals(case).first() {
        return Ok([with_unit(*ours_ns), format!("`{name}`"), speed_up.to_string()]);
    }
    let line = comparison.lines_of(case).next().ok_or_else(|| missing(case))?;
    Ok([with_unit(line.ours_ns), "none ran".into(), String::new()])
}

fn missing(case: &str) -> String {
    format!("no line for {case}: give the output of `cargo compare --published --json`")
}

fn row(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let cells = cells.into_iter().map(|cell| match cell.as_ref() {
        "" => " |".into(),
        text => format!(" {text} |"),
    });
    format!("|{}\n", cells.collect::<String>())
}
