//! From rounds to lines, and from lines to tables and the chart.

use tatu_figures::published::{self, HEADLINES, TABLES};
use tatu_figures::{
    Comparison, Figures, Line, Result, Round, Row, Verdict, chart, page, read_figures,
};

const BENCHMARKS: &str = include_str!("../../../docs/benchmarks.md");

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

/// The benchmarks page after a run with these lines on `cpu`.
fn merged(page: &str, lines: &str, cpu: &str) -> Result<String> {
    let mut figures = read_figures(page);
    figures.update(&read(lines)?, cpu)?;
    page::refresh_benchmarks(page, &figures)
}

/// The benchmarks page with no figures.
fn blank_page() -> String {
    page::refresh(BENCHMARKS, &Figures::default()).unwrap()
}

fn chart_of(comparison: &Comparison) -> String {
    chart::draw("", |case| Row::of(comparison, case)).unwrap()
}

#[test]
fn the_pages_and_the_chart_lead_with_the_fastest_peer_even_where_tatu_loses() {
    let lines = json(&published_lines());
    let new = merged(BENCHMARKS, &lines, "a CPU").unwrap();
    assert!(new.contains("| `761` | 1.00 µs | `quick` | 0.50 (0.50–0.50), loss | `slow` 9.00 |\n"));
    assert_eq!(merged(&new, &lines, "a CPU").unwrap(), new);
    let old = "before\n<!-- figures: headlines -->\nstale\n<!-- end -->\nafter\n";
    let new = page::refresh(old, &read_figures(&new)).unwrap();
    assert!(new.starts_with("before\n") && new.ends_with("after\n") && !new.contains("stale"));
    assert!(new.contains("| AVX2: a CPU | AVX-512: "));
    assert!(new.contains("| P-256, ECDH | 1.00 µs, **0.50×** `quick`, loss | "));
    let svg = chart_of(&read(&lines).unwrap());
    assert_eq!(svg.matches("0.50, loss (quick)").count(), HEADLINES.len());
}

#[test]
fn a_run_replaces_only_its_own_cases_in_its_own_class() {
    let lines = json(&published_lines());
    let wide = merged(&blank_page(), &lines.replace("avx2", "avx512"), "wide").unwrap();
    assert_eq!(wide.matches("is not measured with AVX2.").count(), TABLES.len());
    let sort = |size, peer_ns| json(&[line(&format!("sort/{size}"), "p", &[(1.0, peer_ns)])]);
    let some = merged(&wide, &(sort(761, 2.0) + &sort(1024, 3.0)), "narrow").unwrap();
    assert!(some.contains("With AVX2, these are not measured: `8192`, "));

    let before = merged(&some, &lines, "narrow").unwrap();
    let twin = json(&[line("perk/I-fast3/sign/2t", "own-1t", &[(1.0, 1.5)])]);
    let alone = json(&[Line::alone("perk/I-fast3/verify", "avx2", 7.0)]);
    let after = merged(&before, &(sort(761, 4.0) + &twin + &alone), "narrow").unwrap();
    let changed = after.lines().zip(before.lines()).filter(|(new, old)| new != old);
    let expected = [
        "| `I-fast3/sign` | 1.00 µs | `quick` | 0.50 (0.50–0.50), loss | `slow` 9.00 | 1.50 (1.50–1.50) |",
        "| `I-fast3/verify` | 7.00 ns | none ran | | | 2.00 (2.00–2.00) |",
        "| `761` | 1.00 ns | `p` | 4.00 (4.00–4.00) | |",
    ];
    assert_eq!(Vec::from_iter(changed.map(|(new, _)| new)), expected);
    let rows_on_wide = |page| read_figures(page).by_class().last().unwrap().1.rows.clone();
    assert_eq!(rows_on_wide(&after), rows_on_wide(&wide));
}

#[test]
fn figures_are_never_put_under_another_cpus_name() {
    let page = merged(&blank_page(), &json(&published_lines()), "a CPU").unwrap();
    let one = line("sort/761", "p", &[(1.0, 2.0)]);
    for (line, cpu, cause) in [
        (one.clone(), "another", "are from 'a CPU'"),
        (
            Line { best_backend: Some("avx512".into()), ..one.clone() },
            "a CPU",
            "free to use avx512",
        ),
        (
            Line { backend: "neon".into(), ..one.clone() },
            "a CPU",
            "no figures are published for neon",
        ),
        (Line { case: "sort/3".into(), ..one }, "a CPU", "none of the cases"),
    ] {
        assert!(
            merged(&page, &json(&[line]), cpu).unwrap_err().to_string().contains(cause),
            "{cause}"
        );
    }
}

#[test]
fn the_real_pages_agree_with_each_other() {
    let (figures, readme) = (read_figures(BENCHMARKS), include_str!("../../../README.md"));
    assert!(figures.by_class().all(|(_, machine)| !machine.rows.is_empty()));
    assert!(page::refresh_benchmarks(BENCHMARKS, &figures).unwrap().lines().eq(BENCHMARKS.lines()));
    assert!(page::refresh(readme, &figures).unwrap().lines().eq(readme.lines()));
}

#[test]
fn lines_without_a_range_and_text_from_an_editor_are_read() {
    let old = r#"{"backend":"avx2","case":"sort/1024","ours_ns":2.0,"peer":"p","peer_ns":3.0}"#;
    let comparison = read(&format!("\u{feff}{old}\r\n\r\n")).unwrap();
    assert!(chart_of(&comparison).contains("1.50 (p)"));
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
    for (page, cause) in [
        (BENCHMARKS.replace("<!-- figures: sort -->", ""), "add the lines <!-- figures: sort -->"),
        (BENCHMARKS.replacen("<!-- end -->", "", 1), "has no line"),
    ] {
        let refusal = page::refresh_benchmarks(&page, &Figures::default()).unwrap_err();
        assert!(refusal.to_string().contains(cause), "{cause}");
    }
}
