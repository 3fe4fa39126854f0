//! The label that ties a shard to its run, and the joining of shards that belong together.

use crate::arguments::Target;
use crate::file::ModelFile;
use crate::render::read::Run;
use statewise_engine::{Ending, Outcome, Shard, Value};
use statewise_reliability::Reliability;
use statewise_store::RunResult;
use statewise_store::fields::{Damage, Field, Named, Read, get};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

/// More missing shards than this are only counted.
const MOST_NAMED: usize = 20;

pub struct Label {
    pub shard: Shard,
    /// What all shards of a run agree on.
    pub terms: Vec<(String, Value)>,
    /// What a suite establishes once all of its shards have passed.
    pub claim: Option<String>,
}

impl Label {
    pub fn new(
        shard: Shard,
        command: &str,
        file: &ModelFile,
        target: &Target,
        settings: impl IntoIterator<Item = (&'static str, Value)>,
    ) -> Label {
        let source = &file.model.source;
        // Checkouts of one model may differ in their line ends.
        let texts = [source].into_iter().chain(source.linked.as_deref());
        let lines: Vec<_> = texts.flat_map(|source| source.text.lines()).collect();
        let model = xxhash_rust::xxh3::xxh3_128(lines.join("\n").as_bytes());
        let terms = [
            ("version of statewise", env!("CARGO_PKG_VERSION").into()),
            ("command", command.into()),
            ("model", format!("{model:032x}").into()),
            ("program", target.program_flags().into()),
        ];
        let terms = terms.into_iter().chain(settings).map(|(name, value)| (name.to_owned(), value));
        Label { shard, terms: terms.collect(), claim: None }
    }

    pub fn field(self) -> (&'static str, Value) {
        let fields = [
            ("index", self.shard.index.into()),
            ("count", self.shard.count.into()),
            ("terms", Value::map(self.terms)),
            ("claim", self.claim.into()),
        ];
        ("shard", Value::map(fields))
    }

    /// How `other` is of another run, if it is.
    fn difference(&self, other: &Label) -> Option<String> {
        let mut terms = self.terms.iter().zip(&other.terms);
        if let Some(((name, ours), (_, theirs))) = terms.find(|(ours, theirs)| ours != theirs) {
            return Some(format!("their {name}: {ours} and {theirs}"));
        }
        let (ours, theirs) = (self.shard.count, other.shard.count);
        (ours != theirs)
            .then(|| format!("their number of shards: {ours} and {theirs}"))
            .or_else(|| (self.claim != other.claim).then(|| "their suite".into()))
    }
}

impl Field for Label {
    fn read(json: &Value) -> Read<Self> {
        let (index, count): (u64, u64) = (get(json, "index")?, get(json, "count")?);
        Ok(Label {
            shard: format!("{index}/{count}").parse().map_err(Damage::new)?,
            terms: get::<Named<_>>(json, "terms")?.0,
            claim: get(json, "claim")?,
        })
    }
}

/// The result of one shard, and the file that it is from.
pub struct Part<'a> {
    pub path: &'a Path,
    pub label: Label,
    pub run: Run,
}

/// The result of the run that the `parts` are of, of which there is at least one.
pub fn join(mut parts: Vec<Part>) -> Result<RunResult, String> {
    parts.sort_by_key(|part| part.label.shard.index);
    parts.windows(2).try_for_each(|pair| check_belong(&pair[0], &pair[1]))?;
    let Label { shard, ref claim, .. } = parts[0].label;
    let given: BTreeSet<_> = parts.iter().map(|part| part.label.shard.index).collect();
    let missing: Vec<_> = (1..=shard.count).filter(|index| !given.contains(index)).collect();
    let is_finished = |part: &Part| matches!(part.run.result.outcome.ending, Ending::Finished(_));
    let claim = claim.clone().filter(|_| missing.is_empty() && parts.iter().all(is_finished));
    let chart = parts[0].run.chart.as_ref().map(|chart| ("chart", chart.to_value()));

    let (results, trials): (Vec<_>, Vec<_>) =
        parts.into_iter().map(|Part { run, .. }| (run.result, run.trials)).unzip();
    let mut all = add_up(results);
    // A shard in which nothing ran has no figures, and then the whole has none.
    let figures: Option<Vec<_>> = trials.into_iter().collect();
    let gap = gap(&missing, shard.count);
    if let Some(figures) = figures {
        all.outcome.notes.extend(gap);
        let (reliability, outcome) = (Reliability::merge(figures)?, all.outcome.clone());
        all.more = statewise_reliability::Run { reliability, outcome }.json_fields();
    } else if let Some(gap) = gap {
        void(&mut all.outcome, gap);
    } else if let Some(claim) = claim {
        all.outcome.ending = Ending::Suite(claim);
    }
    let shards = [("count", shard.count.into()), ("missing", missing.into_iter().collect())];
    all.more.extend(chart.into_iter().chain([("merged", Value::map(shards))]));
    Ok(all)
}

fn check_belong(one: &Part, other: &Part) -> Result<(), String> {
    let both = format!("{} and {}", one.path.display(), other.path.display());
    match one.label.difference(&other.label) {
        Some(difference) => Err(format!("{both} differ in {difference}")),
        None if one.label.shard == other.label.shard => {
            Err(format!("{} is given twice: in {both}", one.label.shard))
        }
        None => Ok(()),
    }
}

fn add_up(results: Vec<RunResult>) -> RunResult {
    let seeds: BTreeSet<_> = results.iter().map(|result| result.outcome.seed).collect();
    let is_sum = results.len() > 1;
    let add = |mut all: RunResult, one: RunResult| {
        all.jobs += one.jobs;
        all.files.extend(one.files);
        all.assumptions.extend(one.assumptions);
        all.outcome.states = all.outcome.states.max(one.outcome.states);
        all.outcome.absorb(one.outcome);
        all
    };
    let mut all = results.into_iter().reduce(add).expect("there is a part");
    let mut said = HashSet::new();
    all.assumptions.retain(|assumption| said.insert(assumption.clone()));
    keep_the_best_of_each_failure(&mut all);
    let notes = [
        (seeds.len() > 1, "each shard had a seed of its own, and the first one's is shown"),
        (
            is_sum && all.outcome.states.is_some(),
            "the number of program states is the highest of any one shard",
        ),
    ];
    all.outcome.notes.extend(notes.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
    all
}

/// Of failures that count as one, the best is the shortest that has been replayed.
fn keep_the_best_of_each_failure(all: &mut RunResult) {
    let mut order = HashMap::new();
    let mut filed: Vec<_> = all.outcome.failures.drain(..).zip(all.files.drain(..)).collect();
    for (failure, _) in &filed {
        let next = order.len();
        order.entry(failure.kind()).or_insert(next);
    }
    filed.sort_by_key(|(it, _)| (!it.is_confirmed(), order[&it.kind()], it.steps().len()));
    let mut seen = HashSet::new();
    filed.retain(|(failure, _)| seen.insert((failure.kind(), failure.scenario.clone())));
    (all.outcome.failures, all.files) = filed.into_iter().unzip();
}

/// Names the `missing` shards, if there are any.
fn gap(missing: &[u64], count: u64) -> Option<String> {
    let mut named: Vec<_> = missing.iter().take(MOST_NAMED).map(u64::to_string).collect();
    named.extend((missing.len() > MOST_NAMED).then(|| format!("… ({} in all)", missing.len())));
    let shards = if missing.len() == 1 { "shard" } else { "shards" };
    let gap = format!("no result is given for {shards} {} of {count}", named.join(", "));
    (!missing.is_empty()).then_some(gap)
}

/// With a `gap` among the shards, the failures stand and no pass does.
fn void(outcome: &mut Outcome, gap: String) {
    let least =
        if outcome.failures.is_empty() { Ending::Untested(gap.clone()) } else { Ending::Failure };
    outcome.ending = outcome.ending.clone().max(least);
    if outcome.ending != Ending::Untested(gap.clone()) {
        outcome.notes.push(gap);
    }
}
