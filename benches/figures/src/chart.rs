//! A chart of the speed-up over each headline case's fastest peer, with its range.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::published::{HEADLINES, Headline};
use crate::{Result, Row};

// In pixels.
const WIDTH: u32 = 860;
const ROW: u32 = 26;
const LABELS: u32 = 290;
const FIGURES: u32 = 190;
const TITLE_AND_AXIS: u32 = 80;

// An image cannot see the theme of its page, so these mid-tones serve on white and on black alike.
const INK: RGBColor = RGBColor(0x78, 0x78, 0x78);
const WIN: RGBColor = RGBColor(0x2f, 0x81, 0xd6);
const TIE: RGBColor = RGBColor(0xa0, 0xa0, 0xa0);
const LOSS: RGBColor = RGBColor(0xd2, 0x69, 0x1e);

struct Bar {
    label: &'static str,
    figure: String,
    colour: RGBColor,
    median: f64,
    low: f64,
    high: f64,
}

/// The chart as SVG, with a bar for each headline whose row has a peer. `machine` goes into the title.
/// Bars grow from the line at 1, to the left where tatu loses. Positions along the axis are logarithms
/// to base 2.
pub fn draw(machine: &str, row_of: impl Fn(&str) -> Option<Row>) -> Result<String> {
    let bar = |headline: &Headline| {
        let row = row_of(headline.case)?;
        let (numbers, remark) = row.speed_up_parts()?;
        let [median, low, high] = numbers.map(|number| number.parse().ok().map(f64::log2));
        let colour = match remark {
            "" => WIN,
            ", tie" => TIE,
            _ => LOSS,
        };
        let figure = format!("{}{remark} ({})", numbers[0], row.peer.trim_matches('`'));
        Some(Bar { label: headline.label, figure, colour, median: median?, low: low?, high: high? })
    };
    let bars: Vec<Bar> = HEADLINES.iter().filter_map(bar).collect();
    if bars.is_empty() {
        return Err(format!("no peer's time for a headline, such as {}", HEADLINES[0].case).into());
    }
    let left = bars.iter().map(|bar| bar.low).fold(0.0, f64::min).floor();
    let right = bars.iter().map(|bar| bar.high).fold(1.0, f64::max).ceil();
    let rows = bars.len() as f64;
    let font = |size: u32| ("sans-serif", size).into_font().color(&INK);
    let title = format!("Speed-up over the fastest peer on one thread, with its range ({machine})");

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

    for (row, Bar { label, figure, colour, median, low, high }) in (0u32..).zip(bars) {
        let middle = f64::from(row) + 0.5;
        let corners = [(0.0, middle - 0.3), (median, middle + 0.3)];
        let range = [(low, middle), (high, middle)];
        let text = |x, shift, words: String, side| {
            let style = font(16).pos(Pos::new(side, VPos::Center));
            let (x, y) = chart.backend_coord(&(x, middle));
            area.draw(&Text::new(words, (x + shift, y), style))
        };
        chart.plotting_area().draw(&Rectangle::new(corners, colour.filled()))?;
        chart.plotting_area().draw(&PathElement::new(range, INK.stroke_width(2)))?;
        text(left, -10, label.into(), HPos::Right)?;
        text(high.max(0.0), 6, figure, HPos::Left)?;
    }
    chart.plotting_area().draw(&PathElement::new([(0.0, 0.0), (0.0, rows)], INK))?;
    area.present()?;
    drop((chart, area));
    Ok(svg)
}
