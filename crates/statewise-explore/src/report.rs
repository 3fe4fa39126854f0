//! An exploration in words, and as JSON.

use crate::{Exploration, Invariant};
use statewise_engine::{Extent, Step, Value, counted, grouped, repeats};

/// The most states that are listed in words, and the most steps of all witnesses in JSON.
const MOST_LISTED: usize = 30;
const MOST_JSON_STEPS: usize = 1_000_000;

/// The steps of one operation on one arrow are named up to this many, and otherwise counted.
const MOST_NAMED: usize = 2;

/// The limit of an exploration whose states have no exact fingerprint.
pub const INEXACT: &str =
    "States were told apart only by what can be observed, so the program may hold more.";

const MOST_DEPTHS: usize = 16;
const WIDEST_READING: usize = 40;

/// `steps` on one line, with runs of equal ones folded.
pub fn sequence(steps: &[Step]) -> String {
    let run = |(step, times): (&Step, usize)| {
        if times > 1 { format!("{step} × {}", grouped(times as u64)) } else { step.to_string() }
    };
    if steps.is_empty() {
        "(the start)".into()
    } else {
        repeats(steps).map(run).collect::<Vec<_>>().join(", ")
    }
}

/// What to write on an arrow that stands for these `steps`.
pub fn label(steps: &[Step]) -> Vec<String> {
    let label = |alike: &[Step]| match alike.len() {
        ..=MOST_NAMED => alike.iter().map(ToString::to_string).collect(),
        count => vec![format!("{}({count} inputs)", alike[0].op)],
    };
    steps.chunk_by(|a, b| a.op == b.op).flat_map(label).collect()
}

/// What has been found of a reachable set of `count` states.
pub fn headline(extent: Extent, count: usize, is_exact: bool) -> String {
    let states = counted(count as u64, "state");
    match extent {
        Extent::Closed if !is_exact => format!("CLOSED AS FAR AS CAN BE SEEN: {states}."),
        Extent::Closed => format!("CLOSED: {states}, and no input leads to another."),
        Extent::Depth(depth) => {
            format!("CUT AT DEPTH {depth}: R_{depth} has {states}, and there may be more beyond.")
        }
        Extent::Budget(_) if count == 0 => "CUT SHORT before the first state.".into(),
        Extent::Budget(depth) => format!("CUT SHORT: {states}, with all of R_{depth}."),
        Extent::Sampled => format!("SAMPLED: {states}, and there may be more at any depth."),
    }
}

impl Exploration {
    /// What is seen in one of the first states, as `name = value` for each reading that is the program's.
    pub fn describe(&self, state: usize) -> Vec<String> {
        let values =
            self.reachable.descriptions.get(state).into_iter().flat_map(|(_, values)| values);
        let reading = |(name, value): (&String, &Value)| {
            let text = value.to_json();
            let end = text.char_indices().nth(WIDEST_READING).map(|(end, _)| end);
            format!("{name} = {}", end.map_or(text.clone(), |end| format!("{}…", &text[..end])))
        };
        self.names.iter().zip(values).take(self.own_readings).map(reading).collect()
    }

    fn growth(&self) -> String {
        let totals = self.reachable.growth.iter().scan(0, |total, new| {
            *total += new;
            Some((*new, *total))
        });
        let mut lines: Vec<_> = totals
            .enumerate()
            .map(|(depth, (new, total))| {
                format!("{depth:>7}  {:>9}  {:>9}", grouped(new), grouped(total))
            })
            .collect();
        if lines.len() > MOST_DEPTHS {
            lines.splice(MOST_DEPTHS - 4..lines.len() - 3, [format!("{:>7}", "…")]);
        }
        format!("  depth        new     in all\n{}", lines.join("\n"))
    }

    fn states(&self) -> String {
        let count = self.reachable.count();
        let line = |state: usize| {
            let design =
                self.reachable.descriptions[state].0.iter().map(|design| format!("in {design}"));
            let seen: Vec<_> = design.chain(self.describe(state)).collect();
            let seen =
                if seen.is_empty() { String::new() } else { format!("  →  {}", seen.join(", ")) };
            format!("  s{state}: {}{seen}", sequence(&self.reachable.witness(state)))
        };
        let more = (count > MOST_LISTED)
            .then(|| format!("  … and {} more", grouped((count - MOST_LISTED) as u64)));
        let lines = (0..count.min(MOST_LISTED)).map(line).chain(more);
        format!("Each with its shortest witness:\n{}", lines.collect::<Vec<_>>().join("\n"))
    }

    fn behind(&self) -> Option<String> {
        let behind = &self.reachable.behind;
        let width = behind.keys().map(|name| name.chars().count()).max()?;
        let lines: Vec<_> = behind
            .iter()
            .map(|(name, count)| format!("  {name:width$}  {:>9}", grouped(*count)))
            .collect();
        Some(format!("Program states behind each design state:\n{}", lines.join("\n")))
    }

    /// It in words. `paste` writes the invariants in the user's language.
    pub fn to_text(&self, paste: impl Fn(&[Invariant]) -> String) -> String {
        let mut headline =
            headline(self.reachable.extent, self.reachable.count(), self.reachable.is_exact);
        if self.reachable.combined_count() > self.reachable.count() + 1 {
            headline += &format!(
                "\nWith the model's own state there are {}.",
                grouped(self.reachable.combined_count() as u64)
            );
        }
        if !self.reachable.is_exact {
            headline += &format!("\n{INEXACT}");
        }
        let mut blocks = vec![headline, self.growth(), self.states()];
        blocks.extend(self.behind());
        let search = |noun| match self.refuting_steps {
            0 => String::new(),
            steps => format!(
                " A further search of {} refuted {}.",
                counted(steps, "step"),
                counted(self.refuted.len() as u64, noun)
            ),
        };
        blocks.extend(match &self.invariants[..] {
            [] if self.names.is_empty() => None,
            [] => Some(format!("No invariant has enough support.{}", search("candidate"))),
            found => Some(format!(
                "These held in every state seen. They are observed, not proved.{}\n\n{}",
                search("other"),
                paste(found).trim_end()
            )),
        });
        blocks.join("\n\n")
    }

    /// The fields that it adds to a result. `condition` writes an invariant in the user's language.
    pub fn json_fields(&self, condition: fn(&Invariant) -> String) -> Vec<(&'static str, Value)> {
        let reachable = &self.reachable;
        let (extent, depth) = match reachable.extent {
            Extent::Closed => ("closed", None),
            Extent::Sampled => ("sampled", None),
            Extent::Depth(depth) => ("depth", Some(depth)),
            Extent::Budget(depth) => ("budget", Some(depth)),
        };
        let mut room = MOST_JSON_STEPS;
        let states = (0..reachable.count()).map_while(|state| {
            let witness = reachable.witness(state);
            room = room.checked_sub(1 + witness.len())?;
            let mut fields = vec![("witness", witness.iter().map(Step::to_value).collect())];
            if let Some((design, values)) = reachable.descriptions.get(state) {
                fields.push(("design_state", design.as_ref().into()));
                fields
                    .push(("readings", Value::map(self.names.iter().zip(values.iter().cloned()))));
            }
            Some(Value::map(fields))
        });
        let transition = |((from, to), steps): (&(usize, usize), &Vec<Step>)| {
            Value::map([
                ("from", (*from).into()),
                ("to", (*to).into()),
                ("steps", steps.iter().map(Step::to_value).collect()),
            ])
        };
        let invariant = |invariant: &Invariant| {
            Value::map([
                ("name", (&invariant.name).into()),
                ("condition", Value::Text(condition(invariant))),
                ("design_state", invariant.state.as_ref().into()),
                ("support", invariant.support.into()),
            ])
        };
        let exploration = [
            ("extent", extent.into()),
            ("closed", (reachable.extent == Extent::Closed).into()),
            ("complete_depth", depth.into()),
            ("exact", reachable.is_exact.into()),
            ("sampled", reachable.sampled.iter().collect()),
            ("combined_states", reachable.combined_count().into()),
            ("growth", reachable.growth.iter().copied().collect()),
            (
                "behind",
                Value::map(reachable.behind.iter().map(|(name, count)| (name, (*count).into()))),
            ),
            ("own_readings", self.own_readings.into()),
            ("states", states.collect()),
            ("transitions", reachable.transitions.iter().map(transition).collect()),
            ("observed_invariants", self.invariants.iter().map(invariant).collect()),
            ("refuted_invariants", self.refuted.iter().map(invariant).collect()),
        ];
        vec![("exploration", Value::map(exploration))]
    }
}
