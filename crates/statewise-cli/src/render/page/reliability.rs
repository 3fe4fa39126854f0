//! The pictures and the details of a reliability run.

use super::parts::sentences;
use super::plot::{Axis, Plot};
use maud::{Markup, html};
use statewise_engine::{counted, grouped};
use statewise_reliability::Reliability;

pub fn section(trials: &Reliability) -> Markup {
    // Sentences are broken over lines for the terminal.
    let details = trials.details().replace(",\n", ", ");
    let lines: Vec<_> = details.lines().filter(|line| !line.is_empty()).collect();
    html! {
        div.columns { (bound(trials)) (run_lengths(trials)) }
        @if !lines.is_empty() { section.findings { h2 { "The trials" } (sentences(&lines)) } }
    }
}

fn bound(trials: &Reliability) -> Markup {
    let points = trials.history().filter_map(|(trials, bound)| Some((trials as f64, bound?)));
    let points: Vec<_> = points.filter(|&(trials, bound)| trials > 0.0 && bound > 0.0).collect();
    if points.is_empty() {
        return html! {};
    }
    let target = trials.target();
    // The name of the target needs room above its line.
    let around_target = target.into_iter().flat_map(|target| [target, (2.0 * target).min(1.0)]);
    let plot = Plot {
        x: Axis::logarithmic("trials", points.iter().map(|point| point.0)),
        y: Axis::logarithmic(
            "bound on the share that fail",
            points.iter().map(|it| it.1).chain(around_target),
        ),
    };
    let drawing = html! {
        @if let Some(target) = target { (plot.level(target, "target")) }
        (plot.curve(&points))
    };
    let caption = "Each point is the bound had the run been planned to end there. Only the last is claimed: picking the lowest would overstate the confidence.";
    html! { section { h2 { "The bound against trials" } (plot.figure(drawing, caption)) } }
}

fn run_lengths(trials: &Reliability) -> Markup {
    let (ended, censored) = (trials.run_lengths(), trials.censored_lengths());
    let Some(longest) = ended.iter().max() else { return html! {} };
    // Equal widths show the steady fall that independent trials would give.
    let x = Axis::counting("trials until a failure", *longest as f64);
    let width = x.bin_width();
    let mut bins = vec![0.0; (*longest as f64 / width).ceil().max(1.0) as usize];
    for length in ended {
        bins[(*length as f64 / width).ceil().max(1.0) as usize - 1] += 1.0;
    }
    let plot = Plot { x, y: Axis::counting("runs", bins.iter().copied().fold(0.0, f64::max)) };
    let mut caption =
        format!("The {} that ended in a failure.", counted(ended.len() as u64, "run"));
    caption.extend(censored.iter().max().map(|longest| {
        let (runs, longest) = (counted(censored.len() as u64, "censored run"), grouped(*longest));
        format!(" Not drawn: {runs}, stopped without a failure after up to {longest} trials.")
    }));
    html! { section { h2 { "Run lengths" } (plot.figure(plot.bars(width, &bins), &caption)) } }
}
