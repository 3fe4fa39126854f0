//! The Wp suite of a chart's states and guarded transitions, made concrete by searching the model.

use super::machine::{Numbering, look_edges};
use super::unfold::{graph, lone_oracle};
use super::{Expected, MOST_LISTED_SYMBOLS, Plan, Tests};
use crate::Model;
use crate::analysis::Bound;
use crate::analysis::relevance::Relevance;
use crate::script::Problem;
use statewise_engine::counted;
use statewise_fsm::{Edge, Mealy, Method, Options, Suite};
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::Arc;

/// Each abstract input costs a search, so there may be far fewer of them than of plain ones.
const MOST_ABSTRACT_SYMBOLS: u64 = 200_000;

/// A step of the model, as the abstract machine sees it.
struct Move {
    input: usize,
    target: usize,
    /// The abstract input that it is.
    label: usize,
    /// Whether it stays in its abstract state, and so can pad the way to a guard.
    pads: bool,
}

/// The shortest inputs that make the moves `labels` in order, or as many of them as can be made.
fn realise(moves: &[Vec<Move>], labels: &[usize]) -> (Vec<usize>, usize) {
    let mut before = HashMap::from([((0, 0), None)]);
    let (mut waiting, mut furthest) = (VecDeque::from([(0, 0)]), (0, 0));
    while furthest.1 < labels.len()
        && let Some((node, done)) = waiting.pop_front()
    {
        for step in &moves[node] {
            let made = (step.label == labels[done]).then_some(done + 1);
            for next in
                made.into_iter().chain(step.pads.then_some(done)).map(|done| (step.target, done))
            {
                before.entry(next).or_insert_with(|| {
                    waiting.push_back(next);
                    furthest = if next.1 > furthest.1 { next } else { furthest };
                    Some(((node, done), step.input))
                });
            }
        }
    }
    let links = std::iter::successors(before[&furthest], |(earlier, _)| before[earlier]);
    let mut inputs: Vec<_> = links.map(|(_, input)| input).collect();
    inputs.reverse();
    (inputs, furthest.1)
}

pub(super) fn plan(model: &Arc<Model>, options: &Options, obstacle: &str) -> Result<Plan, String> {
    let (chart, render) = (&model.chart, |error| model.source.render(&error));
    let mut oracle = lone_oracle(model).map_err(render)?;
    let reset = oracle.save();
    let graph = graph(&mut oracle, &Relevance::new(model), |oracle| oracle.design_state())
        .map_err(render)?;

    if let Some(bound) = graph.bounds.iter().find(|bound| matches!(bound, Bound::NeedsProgram(_))) {
        return Err(format!("no suite can be derived: {bound}"));
    }

    let (mut states, mut labels) = (Numbering::default(), Numbering::default());
    let abstracts: Vec<_> = graph.nodes.iter().map(|state| states.of(state)).collect();
    let mut moves: Vec<Vec<Move>> = graph.nodes.iter().map(|_| Vec::new()).collect();
    for &Edge { source, input, output, target } in &graph.edges {
        let (from, to) = (abstracts[source], abstracts[target]);
        let label = labels.of((from, graph.inputs.things[input].0, output, to));
        moves[source].push(Move { input, target, label, pads: from == to });
    }
    // The representation state is checked after every step, which is one more input that tells all states apart.
    let look = labels.things.len();
    let edges = labels.things.iter().enumerate().map(|(input, &(source, _, _, target))| Edge {
        source,
        input,
        output: 0,
        target,
    });
    let edges: Vec<_> = edges.chain(look_edges(0..states.things.len(), look)).collect();
    let mealy = Mealy::new(look + 1, 0, &edges).expect("each input has one edge");
    let method = if options.method == Method::Tour { Method::Tour } else { Method::Wp };
    let options =
        Options { method, max_symbols: options.max_symbols.min(MOST_ABSTRACT_SYMBOLS), ..*options };
    let suite = Suite::new(&mealy, &options).map_err(|refusal| refusal.to_string())?;
    let wanted: BTreeSet<Vec<_>> = suite
        .tests()
        .map(|test| test.inputs.into_iter().filter(|label| *label != look).collect())
        .collect();

    let describe = |label: &usize| {
        let (_, op, taken, _) = labels.things[*label];
        graph.takings.things[taken].first().map_or_else(
            || model.ops[op].name.value.clone(),
            |transition| chart.describe(*transition),
        )
    };
    let (mut tests, mut outputs, mut unrealised, mut symbols) =
        (Vec::new(), Numbering::default(), BTreeSet::new(), 0);
    for labels in &wanted {
        let (inputs, made) = realise(&moves, labels);
        unrealised.extend(
            (made < labels.len())
                .then(|| labels[..=made].iter().map(describe).collect::<Vec<_>>().join(", then ")),
        );
        symbols += inputs.len() as u64;
        if symbols > MOST_LISTED_SYMBOLS {
            return Err(format!(
                "the concrete tests would pass the limit of {MOST_LISTED_SYMBOLS} inputs"
            ));
        }
        oracle.restore(&reset);
        let mut results = Vec::new();
        for (op, args) in inputs.iter().map(|input| &graph.inputs.things[*input]) {
            results.push(outputs.of(match oracle.expected(*op, args) {
                Ok(expected) => expected,
                Err(Problem::Model(error)) => return Err(render(error)),
                Err(_) => Expected { is_open: true, ..Expected::of_output(None) },
            }));
        }
        tests.push((inputs, results));
    }

    let taken: BTreeSet<_> = graph.takings.things.iter().flatten().collect();
    let untaken = (0..chart.transitions.len())
        .filter(|transition| !taken.contains(transition))
        .map(|transition| chart.describe(transition));
    let mut notes = vec![format!("the model is no finite Mealy machine, since {obstacle}")];
    let gaps: Vec<_> = untaken
        .chain(unrealised)
        .map(|gap| format!("no concrete test was found for {gap}"))
        .collect();
    let extent = if gaps.is_empty() {
        String::new()
    } else {
        format!(", but for {} that could not be realised", counted(gaps.len() as u64, "test"))
    };
    notes.extend(gaps);
    Ok(Plan {
        steps: oracle.steps(&graph.inputs.things),
        inputs: graph.inputs.things,
        tests: Tests::listed(tests),
        outputs: outputs.things,
        claim: format!(
            "the suite covers the chart to the level of its {}{extent}, and is not complete",
            counted(states.things.len() as u64, "abstract state")
        ),
        notes,
    })
}
