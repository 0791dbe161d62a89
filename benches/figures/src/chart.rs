//! The README's chart: the speed-up over each headline case's fastest peer, with its range.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::published::HEADLINES;
use crate::{Comparison, Result, Rival, SpeedUp, Verdict};

// In pixels.
const WIDTH: u32 = 860;
const ROW: u32 = 26;
const LABELS: u32 = 270;
const FIGURES: u32 = 190;
const TITLE_AND_AXIS: u32 = 80;

// An image cannot see the theme of its page, so these mid-tones serve on white and on black alike.
const INK: RGBColor = RGBColor(0x78, 0x78, 0x78);
const WIN: RGBColor = RGBColor(0x2f, 0x81, 0xd6);
const TIE: RGBColor = RGBColor(0xa0, 0xa0, 0xa0);
const LOSS: RGBColor = RGBColor(0xd2, 0x69, 0x1e);

/// The chart as SVG, with a bar for each headline that has a peer. Bars grow from the line at 1, to
/// the left where tatu loses. Positions along the axis are logarithms to base 2.
pub fn draw(comparison: &Comparison) -> Result<String> {
    let bars: Vec<(&str, Rival)> = (HEADLINES.iter())
        .filter_map(|headline| Some((headline.label, *comparison.rivals(headline.case).first()?)))
        .collect();
    if bars.is_empty() {
        return Err(format!("no peer's time for a headline, such as {}", HEADLINES[0].case).into());
    }
    let speed_ups = || bars.iter().map(|(_, rival)| rival.speed_up);
    let left = speed_ups().map(|s| s.low.log2()).fold(0.0, f64::min).floor();
    let right = speed_ups().map(|s| s.high.log2()).fold(1.0, f64::max).ceil();
    let rows = bars.len() as f64;
    let font = |size: u32| ("sans-serif", size).into_font().color(&INK);
    let title = format!(
        "Speed-up over the fastest peer: median and range (one thread, {}, log scale)",
        comparison.backend()
    );

    let mut svg = String::new();
    let size = (WIDTH, TITLE_AND_AXIS + ROW * bars.len() as u32);
    let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    let mut chart = ChartBuilder::on(&area)
        .caption(title, font(19))
        .margin(8)
        .margin_left(LABELS)
        .margin_right(FIGURES)
        .x_label_area_size(24)
        .build_cartesian_2d(left..right, rows..0.0)?;
    chart
        .configure_mesh()
        .disable_y_mesh()
        .x_labels((right - left) as usize + 1)
        .light_line_style(TRANSPARENT)
        .bold_line_style(INK.mix(0.25))
        .axis_style(INK)
        .label_style(font(16))
        .x_label_formatter(&|octave| format!("{}×", octave.exp2()))
        .draw()?;

    for (row, (label, Rival { name, speed_up, .. })) in (0u32..).zip(&bars) {
        let SpeedUp { median, low, high } = *speed_up;
        let middle = f64::from(row) + 0.5;
        let colour = match speed_up.verdict() {
            Verdict::Win => WIN,
            Verdict::Tie => TIE,
            Verdict::Loss => LOSS,
        };
        let corners = [(0.0, middle - 0.3), (median.log2(), middle + 0.3)];
        let range = [(low.log2(), middle), (high.log2(), middle)];
        let text = |x, shift, words: String, side| {
            let style = font(16).pos(Pos::new(side, VPos::Center));
            let (x, y) = chart.backend_coord(&(x, middle));
            area.draw(&Text::new(words, (x + shift, y), style))
        };
        chart.plotting_area().draw(&Rectangle::new(corners, colour.filled()))?;
        chart.plotting_area().draw(&PathElement::new(range, INK.stroke_width(2)))?;
        text(left, -10, (*label).into(), HPos::Right)?;
        text(high.log2().max(0.0), 6, format!("{} ({name})", speed_up.brief()), HPos::Left)?;
    }
    chart.plotting_area().draw(&PathElement::new([(0.0, 0.0), (0.0, rows)], INK))?;
    area.present()?;
    drop((chart, area));
    Ok(svg)
}
