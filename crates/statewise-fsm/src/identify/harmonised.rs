//! Harmonised identifiers: any two states have words with a common prefix that separates them.

use super::{CharacterisingSet, Search, without_prefixes};
use crate::{Refusal, Word};

/// States that have answered everything alike so far.
struct Group {
    /// The word that they are in the middle of.
    word: Word,
    /// Each state, with the state to which the word has led it.
    members: Vec<(usize, usize)>,
}

/// Grows a splitting tree: a group goes on with its word while that can still split it, choosing
/// inputs by the outputs so far, and starts a new word when all its members have merged.
pub(crate) fn harmonised(search: &mut Search) -> Result<Vec<Vec<Word>>, Refusal> {
    let problem = search.problem;
    let machine = problem.machine;
    if machine.is_partial() {
        // A group may have no input that all its members define.
        return Ok(CharacterisingSet::new(problem)?.harmonised());
    }
    search.spares_rivals = true;
    let afresh = |states: Vec<usize>| Group {
        word: Word::new(),
        members: states.into_iter().map(|state| (state, state)).collect(),
    };
    let mut identifiers = vec![Vec::new(); machine.states()];
    let mut symbols = 0;
    let mut groups = vec![afresh((0..machine.states()).collect())];
    while let Some(Group { mut word, mut members }) = groups.pop() {
        // The state that is identified most often gets the word that suits it best.
        let &(favourite, mut current) = members
            .iter()
            .max_by_key(|member| problem.incoming[member.0].len())
            .expect("a group has a member");
        let mut rivals: Vec<_> = members.iter().map(|m| m.1).filter(|&s| s != current).collect();
        rivals.sort_unstable();
        rivals.dedup();
        if rivals.is_empty() {
            symbols += (word.len() * members.len()) as u64;
            problem.options.admit_forecast(symbols)?;
            members.iter().for_each(|member| identifiers[member.0].push(word.clone()));
            if members.len() > 1 {
                groups.push(afresh(members.iter().map(|member| member.0).collect()));
            }
            continue;
        }
        for input in search.word(current, &rivals) {
            word.push(input);
            let step = |state| machine.edge(state, input).expect("the machine is complete");
            let mut steps: Vec<_> = members.drain(..).map(|(s, now)| (s, step(now))).collect();
            steps.sort_by_key(|(_, edge)| edge.output);
            let favoured = step(current);
            current = favoured.target;
            for alike in steps.chunk_by(|a, b| a.1.output == b.1.output) {
                let part = alike.iter().map(|&(state, edge)| (state, edge.target)).collect();
                if alike[0].1.output == favoured.output {
                    members = part;
                } else {
                    groups.push(Group { word: word.clone(), members: part });
                }
            }
        }
        debug_assert!(members.contains(&(favourite, current)));
        groups.push(Group { word, members });
    }
    search.spares_rivals = false;
    Ok(identifiers.into_iter().map(without_prefixes).collect())
}
