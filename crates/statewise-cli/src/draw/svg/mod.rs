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

use super::Marks;
use figure::Figure;
use statewise_engine::grouped;
use statewise_model::Chart;
use std::collections::HashSet;

/// The most states and arrows, together, that a picture may have. Nobody could read a larger one,
/// and the work can grow with the product of the two.
const MOST_STATES_AND_ARROWS: usize = 2_500;

/// A picture that needs no other file, or the reason why there is none.
pub fn svg(chart: &Chart) -> Result<String, String> {
    marked_svg(chart, &Marks::default())
}

/// The same with the sign of each mark, and with its class for a style sheet.
pub fn marked_svg(chart: &Chart, marks: &Marks) -> Result<String, String> {
    check_size(chart)?;
    let figure = Figure::of(chart, marks);
    Ok(paint::paint(&figure, &layout::layout(&figure), marks))
}

fn check_size(chart: &Chart) -> Result<(), String> {
    let routes: HashSet<_> = chart
        .transitions
        .iter()
        .filter(|transition| !figure::is_listed(transition))
        .map(|transition| (transition.source, &transition.targets))
        .collect();
    let arrows: usize = routes.iter().map(|(_, targets)| targets.len()).sum();
    let states = chart.states.len() - 1;
    if states + arrows <= MOST_STATES_AND_ARROWS {
        return Ok(());
    }
    Err(format!(
        "the chart has {} states and {} arrows, and an SVG picture holds at most {} of both together",
        grouped(states as u64),
        grouped(arrows as u64),
        grouped(MOST_STATES_AND_ARROWS as u64),
    ))
}
