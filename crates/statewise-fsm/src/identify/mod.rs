//! Words that tell states apart. An *identifier* of a state is a set of words that separates it
//! from each of its *rivals*: the other states, as far as they can be separated from it.

mod characterising;
mod harmonised;
mod search;

pub(crate) use characterising::CharacterisingSet;
pub(crate) use harmonised::harmonised;
pub(crate) use search::Search;

use crate::Word;

/// Drops each word that is empty or a prefix of another.
fn without_prefixes(mut words: Vec<Word>) -> Vec<Word> {
    words.sort_unstable_by(|a, b| b.cmp(a));
    words.dedup_by(|shorter, longer| longer.starts_with(shorter));
    words.retain(|word| !word.is_empty());
    words
}
