//! The plots of one column, as SVG. No text of the user's goes into them.

use std::collections::{BTreeMap, BTreeSet};

use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use crate::report::summary::Change;

const SIZE: (u32, u32) = (520, 340);
/// As in `page.css`. Blue and orange differ for the colour-blind too.
const HELPED: RGBColor = RGBColor(0x1f, 0x6f, 0xc4);
const HURT: RGBColor = RGBColor(0xc8, 0x4b, 0x00);
const SAME: RGBColor = RGBColor(0x99, 0x99, 0x99);
const GRID: RGBColor = RGBColor(0xe6, 0xe6, 0xe6);
const FONT: (&str, u32) = ("sans-serif", 15);

/// Past this count, the scatter plot's axes are logarithmic.
const MAX_LINEAR: f64 = 100.0;

type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

fn svg(draw: impl FnOnce(&Area) -> Drawn) -> Drawn<String> {
    let mut text = String::new();
    let area = SVGBackend::with_string(&mut text, SIZE).into_drawing_area();
    draw(&area)?;
    area.present()?;
    drop(area);
    Ok(text)
}

fn frame<'a, 'b, 'c>(area: &'a Area<'c>) -> ChartBuilder<'a, 'b, SVGBackend<'c>> {
    let mut builder = ChartBuilder::on(area);
    builder
        .margin(16)
        .x_label_area_size(40)
        .y_label_area_size(60);
    builder
}

fn colour(growth: f64) -> RGBColor {
    match growth {
        0.0 => SAME,
        ..0.0 => HELPED,
        _ => HURT,
    }
}

pub fn scatter(changes: &[Change]) -> Drawn<String> {
    let most = changes.iter().map(|one| one.before.max(one.after)).max();
    let most = most.unwrap_or(1) as f64;
    svg(|area| match most > MAX_LINEAR {
        true => points(area, (1.0..1.2 * most).log_scale(), [1.0, most], changes),
        false => points(area, 0.0..most + 1.0, [0.0, most + 1.0], changes),
    })
}

fn points<Axis>(area: &Area, axis: Axis, ends: [f64; 2], changes: &[Change]) -> Drawn
where
    Axis: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>> + Clone,
{
    let mut chart = frame(area).build_cartesian_2d(axis.clone(), axis)?;
    (chart.configure_mesh())
        .x_desc("before")
        .y_desc("after")
        .x_label_formatter(&whole)
        .y_label_formatter(&whole)
        .label_style(FONT)
        .max_light_lines(0)
        .bold_line_style(GRID)
        .draw()?;
    chart.draw_series([PathElement::new(ends.map(|end| (end, end)), SAME)])?;
    let distinct: BTreeSet<_> = changes.iter().map(|one| (one.before, one.after)).collect();
    chart.draw_series(distinct.into_iter().map(|(before, after)| {
        let (before, after) = (before as f64, after as f64);
        let style = colour(after - before).mix(0.6).filled();
        Circle::new((before.max(ends[0]), after.max(ends[0])), 3, style)
    }))?;
    Ok(())
}

/// A count is never a fraction.
fn whole(number: &f64) -> String {
    match (number - number.round()).abs() < 1e-6 * number.max(1.0) {
        true => format!("{number:.0}"),
        false => String::new(),
    }
}

pub fn histogram(changes: &[Change]) -> Drawn<String> {
    /// The most bars on each side of zero.
    const BARS: f64 = 20.0;
    let percents = changes.iter().map(|change| change.percent().min(100.0));
    let percents: Vec<f64> = percents.filter(|&percent| percent != 0.0).collect();
    let reach = percents.iter().fold(0.0, |most, one| one.abs().max(most));
    let mut widths = [0.05, 0.1, 0.25, 0.5, 1.0, 2.5].into_iter();
    let width = widths.find(|width| width * BARS >= reach).unwrap_or(5.0);

    // A bar is numbered by its end that is further from zero.
    let mut bars: BTreeMap<i32, f64> = BTreeMap::new();
    for percent in percents {
        let number = (percent.abs() / width).ceil().copysign(percent);
        *bars.entry(number as i32).or_default() += 1.0;
    }
    let tallest = bars.values().copied().fold(1.0, f64::max);
    svg(|area| {
        let range = -width * BARS..width * BARS;
        let mut chart = frame(area).build_cartesian_2d(range, 0.0..1.05 * tallest)?;
        (chart.configure_mesh())
            .x_desc("change")
            .y_desc("stages")
            .x_label_formatter(&|percent| format!("{}%", (percent * 100.0).round() / 100.0 + 0.0))
            .y_label_formatter(&whole)
            .label_style(FONT)
            .max_light_lines(0)
            .bold_line_style(GRID)
            .draw()?;
        chart.draw_series(bars.iter().map(|(&number, &count)| {
            let [near, far] = [number - number.signum(), number].map(|n| f64::from(n) * width);
            let corners = [(near.min(far), count), (near.max(far), 0.0)];
            let mut bar = Rectangle::new(corners, colour(far).filled());
            bar.set_margin(0, 0, 1, 0);
            bar
        }))?;
        Ok(())
    })
}
