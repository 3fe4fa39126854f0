//! Several identifiers for each state, from which a proof takes whichever is cheapest at the time.

use super::Problem;
use super::tuning::Rng;
use crate::Word;
use crate::identify::Search;

/// Beyond this, a list of rivals for each identifier takes too much time and memory.
const MOST_STATES_WITH_CHOICE: usize = 600;

/// More identifiers than this for one state take longer to compare than they are worth.
const MOST_CHOICES: usize = 16;

#[derive(Clone)]
pub(super) struct Identifier {
    pub words: Vec<Word>,
    /// For each word, the rivals that it is there for, each with the length of the prefix that
    /// separates it, longest first. Without these, the identifiers of all states are harmonised.
    pub duties: Option<Vec<Vec<(usize, usize)>>>,
}

impl Identifier {
    /// Gives each rival to the word that separates it soonest, and drops what is then not needed.
    fn with_duties(problem: &Problem, state: usize, mut words: Vec<Word>) -> Self {
        let prefix = |word: &Word, rival| {
            problem.machine.separating_prefix(word, state, rival).map(<[usize]>::len)
        };
        for index in (0..words.len()).rev() {
            let word = std::mem::take(&mut words[index]);
            let left =
                problem.rivals(state).filter(|&r| words.iter().all(|w| prefix(w, r).is_none()));
            let needed =
                left.map(|rival| prefix(&word, rival).expect("the words identify the state"));
            words[index] = word[..needed.max().unwrap_or(0)].to_vec();
        }
        words.retain(|word| !word.is_empty());
        words.sort_unstable();
        let mut duties = vec![Vec::new(); words.len()];
        for rival in problem.rivals(state) {
            let lengths =
                words.iter().enumerate().filter_map(|(i, w)| Some((prefix(w, rival)?, i)));
            let (length, index) = lengths.min().expect("the words identify the state");
            duties[index].push((rival, length));
        }
        duties.iter_mut().for_each(|of| of.sort_by_key(|&(_, length)| std::cmp::Reverse(length)));
        Self { words, duties: Some(duties) }
    }
}

pub(super) struct Catalogue {
    /// For each state, its identifiers.
    pub choices: Vec<Vec<Identifier>>,
}

impl Catalogue {
    pub(super) fn new(harmonised: &[Vec<Word>]) -> Self {
        let only = |words: &Vec<Word>| vec![Identifier { words: words.clone(), duties: None }];
        Self { choices: harmonised.iter().map(only).collect() }
    }

    /// Searches for more identifiers, until `work` has been spent. `usage` says how likely a test
    /// that ends in each state is to be extended.
    pub(super) fn enrich(&mut self, problem: &Problem, usage: &[f32], rng: &mut Rng, work: u64) {
        let Problem { machine, horizon, .. } = problem;
        let states = machine.states();
        if states > MOST_STATES_WITH_CHOICE {
            return;
        }
        for (state, choices) in self.choices.iter_mut().enumerate() {
            choices[0] = Identifier::with_duties(problem, state, choices[0].words.clone());
        }
        let mut search = Search::new(problem);
        for round in 0..states.min(2 * MOST_CHOICES) {
            // Words that care more or less where they end, and then favour ends at random.
            let care = [1.0, 0.0, 0.5][round % 3];
            let noise = if round < 2 { 0.0 } else { 3.0 * rng.unit() };
            let worth: Vec<_> = (0..states)
                .map(|s| care * usage[s] * problem.restart_cost(s) + noise * rng.unit())
                .collect();
            let most = worth.iter().copied().fold(0.0, f32::max);
            search.end_cost = worth.iter().map(|worth| most - worth).collect();
            search.first_input = rng.below(machine.inputs());
            for state in 0..states {
                if search.work > work {
                    return;
                }
                if self.choices[state].len() == MOST_CHOICES {
                    continue;
                }
                let visit = problem.restart_cost(state) * (0.2 + rng.unit());
                search.word_cost = visit + horizon.length as f32;
                let identifier = Identifier::with_duties(problem, state, search.identifier(state));
                if self.choices[state].iter().all(|known| known.words != identifier.words) {
                    self.choices[state].push(identifier);
                }
            }
        }
    }
}
