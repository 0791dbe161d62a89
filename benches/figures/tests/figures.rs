//! From rounds to lines, and from lines to tables and the chart.

use tatu_figures::published::{self, HEADLINES, TABLES};
use tatu_figures::{Comparison, Line, Result, Round, Verdict, chart, page};

fn line(case: &str, peer: &str, times: &[(f64, f64)]) -> Line {
    let rounds: Vec<_> =
        times.iter().map(|&(ours_ns, peer_ns)| Round { ours_ns, peer_ns }).collect();
    Line::paired(case, "avx2", peer, &rounds)
}

fn json(lines: &[Line]) -> String {
    lines.iter().map(|line| serde_json::to_string(line).unwrap() + "\n").collect()
}

fn read(text: &str) -> Result<Comparison> {
    Comparison::read(text.as_bytes())
}

/// Every published case, lost to `quick` and won against `slow`.
fn published_lines() -> Vec<Line> {
    let peers = [("slow", 9e3), ("own-1t", 2e3), ("keccak-floor", 1e2), ("quick", 5e2)];
    let of_case = |case: String| peers.map(|(peer, ns)| line(&case, peer, &[(1e3, ns)]));
    published::cases().into_iter().flat_map(of_case).collect()
}

#[test]
fn both_times_come_from_the_round_with_the_median_ratio() {
    // The least times would give 1.0, and each side's own median 1.5.
    let line = line("a", "b", &[(10.0, 30.0), (40.0, 80.0), (20.0, 10.0)]);
    let expected = r#"{"case":"a","peer":"b","backend":"avx2","ours_ns":40.0,"peer_ns":80.0,"ratio_low":0.5,"ratio_high":3.0}"#;
    assert_eq!(serde_json::to_string(&line).unwrap(), expected);
    assert_eq!(line.against().unwrap().1.to_string(), "2.00 (0.50–3.00), tie");
}

#[test]
fn a_range_that_includes_1_is_a_tie() {
    let verdict =
        |low, high| line("a", "b", &[(1.0, low), (1.0, high)]).against().unwrap().1.verdict();
    assert_eq!([verdict(1.0, 2.0), verdict(0.5, 1.0)], [Verdict::Tie; 2]);
    assert_eq!([verdict(1.01, 2.0), verdict(0.5, 0.99)], [Verdict::Win, Verdict::Loss]);
}

#[test]
fn a_slow_run_is_not_hidden_by_quick_ones() {
    let runs = [19.0, 29.0, 18.0].map(|ours| line("sort/8192", "djbsort", &[(ours, 20.0)]));
    let comparison = read(&json(&runs)).unwrap();
    assert_eq!(comparison.rivals("sort/8192")[0].speed_up.to_string(), "1.05 (0.69–1.11), tie");
}

#[test]
fn the_pages_and_the_chart_lead_with_the_fastest_peer_even_where_tatu_loses() {
    let comparison = read(&json(&published_lines())).unwrap();
    let old = "before\n<!-- figures: sort -->\nstale\n<!-- end -->\nafter\n";
    let new = page::refresh(old, &comparison, "a CPU").unwrap();
    assert!(new.starts_with("before\n") && new.ends_with("after\n") && !new.contains("stale"));
    assert!(new.contains("| `761` | 1.00 µs | `quick` | 0.50 (0.50–0.50), loss | `slow` 9.00 |\n"));
    assert_eq!(page::refresh(&new, &comparison, "a CPU").unwrap(), new);
    let svg = chart::draw(&comparison).unwrap();
    assert_eq!(svg.matches("0.50, loss (quick)").count(), HEADLINES.len());
}

#[test]
fn the_real_pages_have_a_place_for_every_table() {
    let comparison = read(&json(&published_lines())).unwrap();
    let refresh = |old| page::refresh(old, &comparison, "a CPU").unwrap();
    assert!(refresh(include_str!("../../../README.md")).contains("`quick`"));
    let page = refresh(include_str!("../../../docs/benchmarks.md"));
    assert_eq!(page.matches("| fastest peer |").count(), TABLES.len());
}

#[test]
fn lines_without_a_range_and_text_from_an_editor_are_read() {
    let old = r#"{"backend":"avx2","case":"sort/1024","ours_ns":2.0,"peer":"p","peer_ns":3.0}"#;
    let comparison = read(&format!("\u{feff}{old}\r\n\r\n")).unwrap();
    assert!(chart::draw(&comparison).unwrap().contains("1.50 (p)"));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let good = json(&[line("sort/761", "p", &[(1.0, 2.0)])]);
    for (text, cause) in [
        (String::new(), "no input"),
        (format!("{good}backend: avx2"), "line 2: not a line"),
        (good.clone() + &good.replace("avx2", "neon"), "earlier lines have avx2"),
        (good.replace("1.0", "0.0"), "out of range"),
        (good.replace("\"p\"", "\"<b>|\""), "may hold only"),
    ] {
        assert!(read(&text).unwrap_err().to_string().contains(cause), "{cause}");
    }
    let comparison = read(&good).unwrap();
    for (page, cause) in [
        ("<!-- figures: sort -->\n<!-- end -->", "no line for sort/1024"),
        ("<!-- figures: machine -->\ntext\n<!-- figures: sort -->\n<!-- end -->", "has no line"),
    ] {
        assert!(page::refresh(page, &comparison, "").unwrap_err().to_string().contains(cause));
    }
}
