//! A characterising set: words among which every separable pair of states finds one that separates
//! it. A state of a partial machine runs each word as far as it defines it.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Search, without_prefixes};
use crate::methods::Problem;
use crate::{Mealy, Refusal, Word};

/// Where comparing every word on every pair of states takes more than this, a sample has to do.
const MOST_COMPARISONS: usize = 50_000_000;

pub(crate) struct CharacterisingSet<'a> {
    problem: &'a Problem<'a>,
    probes: Vec<Probe>,
}

/// A word, with what it separates.
struct Probe {
    word: Word,
    /// With all states sorted by their answers: the positions of those whose answers begin with
    /// this state's. Two states are separated if their spans do not overlap.
    spans: Vec<Range<usize>>,
}

impl Probe {
    fn new(machine: &Mealy, word: Word) -> Self {
        let answers: Vec<Vec<_>> = (0..machine.states())
            .map(|state| machine.walk(state, &word).map(|edge| edge.output as u32).collect())
            .collect();
        let mut sorted: Vec<_> = answers.iter().collect();
        sorted.sort_unstable();
        let span = |answer: &Vec<u32>| {
            let start = sorted.partition_point(|&other| other < answer);
            start..start + sorted[start..].partition_point(|other| other.starts_with(answer))
        };
        Self { spans: answers.iter().map(span).collect(), word }
    }

    fn separates(&self, a: usize, b: usize) -> bool {
        self.spans[a].end <= self.spans[b].start || self.spans[b].end <= self.spans[a].start
    }

    /// Removes the rivals that the word separates from `state`, and returns as much of the word as
    /// that takes.
    fn eliminate(&self, machine: &Mealy, state: usize, rivals: &mut Vec<usize>) -> Word {
        // The nearest answers on either side share the longest prefix with the state's.
        let position = |state: &usize| self.spans[*state].start;
        let separated: Vec<_> = rivals.extract_if(.., |r| self.separates(state, *r)).collect();
        let below = separated.iter().filter(|r| position(r) < position(&state));
        let above = separated.iter().filter(|r| position(r) > position(&state));
        let nearest = [below.max_by_key(|r| position(r)), above.min_by_key(|r| position(r))];
        let prefix = |&rival| machine.separating_prefix(&self.word, state, rival);
        nearest.into_iter().flatten().filter_map(prefix).max().unwrap_or_default().to_vec()
    }
}

impl<'a> CharacterisingSet<'a> {
    pub(crate) fn new(problem: &'a Problem<'a>) -> Result<Self, Refusal> {
        let machine = problem.machine;
        let mut search = Search::new(problem);
        let mut probes: Vec<Probe> = Vec::new();

        // The states that are identified most often choose their words first, and among those
        // the ones that need long words, which then serve others too.
        let mut states: Vec<_> = (0..machine.states()).collect();
        let need =
            |state: usize| (problem.incoming[state].len(), problem.distances.farthest(state));
        states.sort_by_cached_key(|&state| Reverse(need(state)));
        for state in states {
            let mut rivals: Vec<_> = problem.rivals(state).collect();
            let mut applied = 0;
            while !rivals.is_empty() {
                if applied == probes.len() {
                    let word = search.word(state, &rivals);
                    let runs = (0..machine.states()).map(|s| machine.walk(s, &word).count() as u64);
                    problem.options.admit_forecast(runs.sum())?;
                    probes.push(Probe::new(machine, word));
                }
                rivals.retain(|&rival| !probes[applied].separates(state, rival));
                applied += 1;
            }
        }
        Ok(Self { problem, probes })
    }

    /// For each state, all the words.
    pub(crate) fn whole(&self) -> Vec<Vec<Word>> {
        let machine = self.problem.machine;
        let defined = |state, word| machine.walk(state, word).map(|edge| edge.input).collect();
        let words = |state| self.probes.iter().map(|probe| defined(state, &probe.word)).collect();
        (0..machine.states()).map(words).map(without_prefixes).collect()
    }

    /// For each state, few prefixes of the words that identify it.
    pub(crate) fn identifiers(&self) -> Vec<Vec<Word>> {
        let comparisons = self.problem.machine.states() * self.probes.len();
        let sample_size = (MOST_COMPARISONS / comparisons.max(1)).max(8);
        self.choose(|state, rivals, _| {
            let sample: Vec<_> =
                rivals.iter().step_by(rivals.len().div_ceil(sample_size)).collect();
            let merit = |probe: &&Probe| {
                let separated = sample.iter().filter(|&&&rival| probe.separates(state, rival));
                (separated.count(), Reverse(probe.spans[state].len()), Reverse(probe.word.len()))
            };
            self.probes.iter().max_by_key(merit).expect("some word separates a rival")
        })
    }

    /// Identifiers that are harmonised, since both states of a pair use the first word that
    /// separates them.
    pub(crate) fn harmonised(&self) -> Vec<Vec<Word>> {
        self.choose(|_, _, used| &self.probes[used])
    }

    /// Builds identifiers by asking `next` for a word, given a state, the rivals that are left and
    /// the number of words used.
    fn choose<'s>(&'s self, next: impl Fn(usize, &[usize], usize) -> &'s Probe) -> Vec<Vec<Word>> {
        let machine = self.problem.machine;
        let identifier = |state| {
            let mut rivals: Vec<_> = self.problem.rivals(state).collect();
            let mut words = Vec::new();
            while !rivals.is_empty() {
                words.push(next(state, &rivals, words.len()).eliminate(
                    machine,
                    state,
                    &mut rivals,
                ));
            }
            without_prefixes(words)
        };
        (0..machine.states()).map(identifier).collect()
    }
}
