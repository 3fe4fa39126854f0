//! A chart as SVG: `figure` says what is drawn, `layout` where, and `paint` how it looks.

mod figure;
mod geometry;
mod layered;
mod layout;
mod levels;
mod paint;
#[cfg(test)]
mod tests;
mod text;

use figure::Figure;
use statewise_engine::grouped;
use statewise_model::Chart;
use std::collections::HashSet;

/// The most states and arrows, together, that a picture may have. Nobody could read a larger one,
/// and the work can grow with the product of the two.
pub const MOST_STATES_AND_ARROWS: usize = 2_500;

/// A picture that needs no other file. That of a chart which [`is_too_large`] only says so.
pub fn svg(chart: &Chart) -> String {
    let figure = match is_too_large(chart) {
        Some(reason) => Figure::notice(reason),
        None => Figure::of(chart),
    };
    paint::paint(&figure, &layout::layout(&figure))
}

/// Why `chart` cannot be drawn as SVG, if it cannot.
pub fn is_too_large(chart: &Chart) -> Option<String> {
    let routes: HashSet<_> = chart
        .transitions
        .iter()
        .filter(|transition| !figure::is_listed(transition))
        .map(|transition| (transition.source, &transition.targets))
        .collect();
    let arrows: usize = routes.iter().map(|(_, targets)| targets.len()).sum();
    let states = chart.states.len() - 1;
    (states + arrows > MOST_STATES_AND_ARROWS).then(|| {
        format!(
            "the chart has {} states and {} arrows, and an SVG picture holds at most {} of both together",
            grouped(states as u64),
            grouped(arrows as u64),
            grouped(MOST_STATES_AND_ARROWS as u64),
        )
    })
}
