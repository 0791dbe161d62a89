//! `cargo chart`: the README's chart. It reads the lines of `cargo compare --json`, from any number
//! of runs on one backend, and writes an SVG of the speed-up over each headline case's fastest peer.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{self, BufRead, Write, stdin, stdout};
use std::process::ExitCode;

use serde_json::Value;

/// The cases, from the top of the chart, and their labels.
const HEADLINES: [(&str, &str); 14] = [
    ("xmss/SHA2_10_256/keygen", "XMSS-SHA2_10_256, key generation"),
    ("xmss/SHA2_10_256/sign", "XMSS-SHA2_10_256, signing"),
    ("xmss/SHA2_10_256/verify", "XMSS-SHA2_10_256, verifying"),
    ("perk/I-fast3/sign", "PERK-I-fast3, signing"),
    ("perk/I-fast3/verify", "PERK-I-fast3, verifying"),
    ("sort/1024", "Sorting 1024 words"),
    ("lowmc/129-129-4/x1", "LowMC 129-129-4, one block"),
    ("lowmc/129-129-4/x1024", "LowMC 129-129-4, 1024 blocks"),
    ("modmul/256/mul", "Modular product, 256 bits"),
    ("modmul/2048/pow", "Modular power, 2048 bits"),
    ("ecc/P-256/ecdh", "P-256, ECDH"),
    ("ecc/P-256/sign", "P-256, ECDSA signing"),
    ("ecc/P-256/verify", "P-256, ECDSA verifying"),
    ("ecc/P-384/sign", "P-384, ECDSA signing"),
];

// In pixels. The labels are left of the axis, and right of it is room for the longest bar's figure.
const WIDTH: usize = 820;
const AXIS_LEFT: f64 = 260.0;
const AXIS_LENGTH: f64 = 410.0;
const MARGIN: usize = 32;
const ROW: usize = 24;

// An image cannot see the theme of its page, so these mid-tones serve on white and on black alike.
const INK: &str = "#787878";
const WIN: &str = "#2f81d6";
const LOSS: &str = "#d2691e";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let result = run().inspect_err(|error| eprintln!("error: {error}"));
    if result.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run() -> Result<()> {
    if std::env::args_os().len() > 1 {
        return Err("usage: cargo compare --json | cargo chart > FILE.svg".into());
    }
    let mut timings = Timings::default();
    for (number, line) in (1u64..).zip(stdin().lock().lines()) {
        let added = line.map_err(Into::into).and_then(|line| timings.add(&line));
        added.map_err(|error| format!("line {number}: {error}"))?;
    }
    Ok(draw(&mut stdout().lock(), &timings.bars()?, &timings.backend.unwrap_or_default())?)
}

#[derive(Default)]
struct Timings {
    backend: Option<String>,
    /// By case, and then by peer.
    least: BTreeMap<String, BTreeMap<String, Times>>,
}

#[derive(Clone, Copy)]
struct Times {
    ours: f64,
    theirs: f64,
}

struct Bar {
    label: &'static str,
    peer: String,
    speed_up: f64,
}

impl Timings {
    fn add(&mut self, line: &str) -> Result<()> {
        if line.trim().is_empty() {
            return Ok(());
        }
        let line: Value =
            serde_json::from_str(line).map_err(|_| "not a line of `cargo compare --json`")?;
        let text = |key| line[key].as_str().ok_or_else(|| format!("`{key}` must be a string"));
        let time = |key| {
            let ns = line[key].as_f64().filter(|ns| (1e-3..1e15).contains(ns));
            ns.ok_or_else(|| format!("`{key}` must be a time in nanoseconds"))
        };
        let (case, backend) = (text("case")?, text("backend")?);
        let first = self.backend.get_or_insert_with(|| backend.into());
        if first != backend {
            return Err(format!("the backend is {backend}, but earlier lines have {first}").into());
        }
        if line["peer"].is_null() {
            return Ok(());
        }
        let peer = text("peer")?;
        // These two kinds are tatu's own code.
        if peer.ends_with("-floor") || peer == "own-1t" {
            return Ok(());
        }
        let new = Times { ours: time("ours_ns")?, theirs: time("peer_ns")? };
        let least = self.least.entry(case.into()).or_default().entry(peer.into()).or_insert(new);
        *least = Times { ours: least.ours.min(new.ours), theirs: least.theirs.min(new.theirs) };
        Ok(())
    }

    fn bars(&self) -> Result<Vec<Bar>> {
        let (mut bars, mut missing) = (Vec::new(), Vec::new());
        for (case, label) in HEADLINES {
            let peers = self.least.get(case).into_iter().flatten();
            match peers.min_by(|(_, a), (_, b)| a.theirs.total_cmp(&b.theirs)) {
                Some((peer, Times { ours, theirs })) => {
                    bars.push(Bar { label, peer: peer.clone(), speed_up: theirs / ours });
                }
                None => missing.push(case),
            }
        }
        if missing.is_empty() {
            return Ok(bars);
        }
        let advice = "add their lines from `cargo compare --json`; PERK's peer needs `--external`";
        Err(format!("no peer's time for {}: {advice}", missing.join(", ")).into())
    }
}

/// Bars grow from the line at 1, to the left where tatu loses. The axis ends at powers of two.
fn draw(svg: &mut impl Write, bars: &[Bar], backend: &str) -> io::Result<()> {
    let octaves = || bars.iter().map(|bar| bar.speed_up.log2());
    let (low, high) = (octaves().fold(0.0, f64::min).floor(), octaves().fold(1.0, f64::max).ceil());
    let x_of = |ratio: f64| AXIS_LEFT + AXIS_LENGTH * (ratio.log2() - low) / (high - low);
    let (one, bottom) = (x_of(1.0), MARGIN + ROW * bars.len());
    let (backend, height) = (escaped(backend), bottom + MARGIN);
    let title =
        format!("Speed-up over the fastest peer (one thread, backend {backend}, log scale)");

    write!(svg, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" "#)?;
    write!(svg, r#"viewBox="0 0 {WIDTH} {height}" role="img" "#)?;
    writeln!(svg, r#"font-family="sans-serif" font-size="13" fill="{INK}">"#)?;
    writeln!(svg, "<title>{title}</title>")?;
    text(svg, WIDTH as f64 / 2.0, MARGIN / 2, "middle", &bold(&title))?;
    for octave in low as i32..=high as i32 {
        let ratio = 2f64.powi(octave);
        vertical(svg, x_of(ratio), bottom, 0.2)?;
        text(svg, x_of(ratio), bottom + MARGIN / 2, "middle", &format!("{ratio}×"))?;
    }
    for (Bar { label, peer, speed_up }, top) in bars.iter().zip((MARGIN + 4..).step_by(ROW)) {
        let (left, right) = (x_of(*speed_up).min(one), x_of(*speed_up).max(one));
        let (width, fill) = (right - left, if *speed_up < 1.0 { LOSS } else { WIN });
        text(svg, AXIS_LEFT - 10.0, top + 12, "end", label)?;
        write!(svg, r#"<rect x="{left:.1}" y="{top}" width="{width:.1}" "#)?;
        writeln!(svg, r#"height="{}" fill="{fill}"/>"#, ROW - 8)?;
        let figure = bold(&format!("{speed_up:.2}×"));
        text(svg, right + 6.0, top + 12, "start", &format!("{figure} {}", escaped(peer)))?;
    }
    vertical(svg, one, bottom, 1.0)?;
    writeln!(svg, "</svg>")
}

fn text(svg: &mut impl Write, x: f64, y: usize, anchor: &str, markup: &str) -> io::Result<()> {
    writeln!(svg, r#"<text x="{x:.1}" y="{y}" text-anchor="{anchor}">{markup}</text>"#)
}

fn vertical(svg: &mut impl Write, x: f64, bottom: usize, opacity: f64) -> io::Result<()> {
    writeln!(svg, r#"<path d="M{x:.1} {MARGIN}V{bottom}" stroke="{INK}" opacity="{opacity}"/>"#)
}

fn bold(markup: &str) -> String {
    format!(r#"<tspan font-weight="bold">{markup}</tspan>"#)
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
