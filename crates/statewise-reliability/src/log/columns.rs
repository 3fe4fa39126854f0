//! Recognises names, however they are spelt.

/// The best name first. Those near the end have other meanings too.
const SEQUENCE: &str = "sequence sequenceid seqid session sessionid sid trace traceid case caseid \
    caseconceptname conversation conversationid visit visitid run runid trial trialid \
    correlationid user userid seq id";
const OP: &str = "op operation opname operationname action activity event eventname eventtype \
    conceptname command cmd call method step name";

pub(super) const WANTED: &str = "a sequence id (`sequence`, `session`, `trace`, `case` or the \
    like) and an operation (`op`, `operation`, `action`, `event` or the like)";

/// The names of the two columns that every log needs, as this log spells them.
pub(super) struct Columns {
    pub sequence: String,
    pub op: String,
}

impl Columns {
    pub(super) fn among(names: &[&str]) -> Option<Columns> {
        let best = |synonyms: &str| {
            let find = |wanted| names.iter().find(|name| is_same_name(name, wanted));
            synonyms.split(' ').find_map(find).map(|name| name.trim().to_owned())
        };
        Some(Columns { sequence: best(SEQUENCE)?, op: best(OP)? })
    }
}

/// Whether two names differ only in letter case, spaces and punctuation.
pub(super) fn is_same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    a == b || letters(a).eq(letters(b)) && letters(a).next().is_some()
}

/// The item that is spelt as `wanted` is, or else the only one with the same name.
pub(super) fn find_named<T>(items: &[T], name: impl Fn(&T) -> &str, wanted: &str) -> Option<usize> {
    items.iter().position(|item| name(item) == wanted).or_else(|| {
        let mut alike = (0..items.len()).filter(|index| is_same_name(name(&items[*index]), wanted));
        alike.next().filter(|_| alike.next().is_none())
    })
}
