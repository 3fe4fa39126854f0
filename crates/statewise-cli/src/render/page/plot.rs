//! Curves and histograms in SVG. The style sheet gives them their looks.

use maud::{Markup, html};
use statewise_engine::grouped;

/// Narrow enough for its text to stay legible on a phone.
const WIDTH: f64 = 420.0;
const HEIGHT: f64 = 240.0;
const LEFT: f64 = 52.0;
const RIGHT: f64 = WIDTH - 24.0;
const TOP: f64 = 30.0;
const BOTTOM: f64 = HEIGHT - 42.0;
const MOST_INTERVALS: f64 = 5.0;
const MOST_BINS: f64 = 25.0;
/// A longer curve is thinned, and one with few points shows each.
const MOST_POINTS: usize = 400;
const MOST_DOTS: usize = 16;

pub struct Axis<'a> {
    name: &'a str,
    /// These three are powers of ten if it is logarithmic.
    low: f64,
    high: f64,
    interval: f64,
    is_logarithmic: bool,
}

pub struct Plot<'a> {
    pub x: Axis<'a>,
    pub y: Axis<'a>,
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least `number`.
fn round_up(number: f64) -> f64 {
    let unit = 10f64.powf(number.max(1.0).log10().floor());
    [1.0, 2.0, 5.0].map(|it| it * unit).into_iter().find(|it| *it >= number).unwrap_or(10.0 * unit)
}

fn tenths(number: f64) -> String {
    format!("{number:.1}")
}

impl<'a> Axis<'a> {
    /// For whole numbers from 0 to `most`.
    pub fn counting(name: &'a str, most: f64) -> Axis<'a> {
        let interval = round_up(most / MOST_INTERVALS);
        let high = (most / interval).ceil().max(1.0) * interval;
        Axis { name, low: 0.0, high, interval, is_logarithmic: false }
    }

    /// For `values` above 0, of which there is at least one.
    pub fn logarithmic(name: &'a str, values: impl Iterator<Item = f64> + Clone) -> Axis<'a> {
        let powers = values.map(f64::log10);
        let high = powers.clone().fold(f64::MIN, f64::max).ceil();
        let low = powers.fold(high - 1.0, f64::min).floor();
        let interval = ((high - low) / (MOST_INTERVALS + 1.0)).ceil();
        Axis { name, low, high, interval, is_logarithmic: true }
    }

    pub fn bin_width(&self) -> f64 {
        round_up(self.high / MOST_BINS)
    }

    /// How far along it `value` lies, from 0 to 1.
    fn part(&self, value: f64) -> f64 {
        let value = if self.is_logarithmic { value.log10() } else { value };
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        (0..=((self.high - self.low) / self.interval) as usize).map(|index| {
            let tick = self.low + index as f64 * self.interval;
            let value = if self.is_logarithmic { 10f64.powf(tick) } else { tick };
            let label = match value {
                _ if tick < 0.0 => format!("1e{tick}"),
                1e12.. => format!("{value:.1e}"),
                1e6.. => format!("{}M", value / 1e6),
                1e4.. => format!("{}k", value / 1e3),
                _ => grouped(value.round() as u64),
            };
            (value, label)
        })
    }
}

impl Plot<'_> {
    fn across(&self, x: f64) -> f64 {
        LEFT + self.x.part(x) * (RIGHT - LEFT)
    }

    fn down(&self, y: f64) -> f64 {
        BOTTOM - self.y.part(y) * (BOTTOM - TOP)
    }

    /// `drawing` within the axes.
    pub fn figure(&self, drawing: Markup, caption: &str) -> Markup {
        let name = format!("A plot of {} against {}", self.y.name, self.x.name);
        html! {
            figure {
                svg.plot viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(name) {
                    @for (y, label) in self.y.ticks() {
                        path.grid d={ "M" (LEFT) " " (tenths(self.down(y))) "H" (RIGHT) } {}
                        text x=(LEFT - 8.0) y=(tenths(self.down(y) + 4.0)) text-anchor="end" { (label) }
                    }
                    @for (x, label) in self.x.ticks() {
                        path.grid d={ "M" (tenths(self.across(x))) " " (BOTTOM) "v5" } {}
                        text x=(tenths(self.across(x))) y=(BOTTOM + 19.0) text-anchor="middle" { (label) }
                    }
                    text x="0" y="13" { (self.y.name) }
                    text x=((LEFT + RIGHT) / 2.0) y=(HEIGHT - 4.0) text-anchor="middle" { (self.x.name) }
                    (drawing)
                }
                figcaption { (caption) }
            }
        }
    }

    pub fn curve(&self, points: &[(f64, f64)]) -> Markup {
        let place = |&(x, y): &(f64, f64)| [self.across(x), self.down(y)].map(tenths);
        let thinned = points.iter().step_by(1 + points.len() / MOST_POINTS).chain(points.last());
        let line: Vec<_> = thinned.map(|point| place(point).join(",")).collect();
        let undotted = if points.len() > MOST_DOTS { points.len() - 1 } else { 0 };
        html! {
            polyline.curve points=(line.join(" ")) {}
            @for [x, y] in points[undotted..].iter().map(place) { circle.data cx=(x) cy=(y) r="3" {} }
        }
    }

    /// Bars of one `width` side by side, from 0.
    pub fn bars(&self, width: f64, heights: &[f64]) -> Markup {
        html! {
            @for (index, height) in heights.iter().enumerate() {
                @let [left, right] = [index, index + 1].map(|it| self.across(it as f64 * width));
                rect.data x=(tenths(left + 0.5)) y=(tenths(self.down(*height)))
                    width=(tenths((right - left - 1.0).max(1.0)))
                    height=(tenths(BOTTOM - self.down(*height))) {}
            }
        }
    }

    /// A dashed line across at `y`.
    pub fn level(&self, y: f64, name: &str) -> Markup {
        html! {
            path.level d={ "M" (LEFT) " " (tenths(self.down(y))) "H" (RIGHT) } {}
            text x=(LEFT + 4.0) y=(tenths(self.down(y) - 5.0)) { (name) }
        }
    }
}
