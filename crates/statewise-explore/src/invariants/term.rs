//! The observed values, and those derived from them as their shapes become known.

use crate::invariants::path::{Atom, Gap, Hop, Kind, follow};
use statewise_engine::Value;
use std::ops::Range;

/// No more terms are derived, or paired, than this: pairs grow with its square.
pub(crate) const MAX_TERMS: usize = 64;
/// Enough for the length of a field of the items of a field, as in `db.todos[i].title.length`.
const MAX_HOPS: usize = 4;
/// A map with more keys than this is taken for data, and not for a record.
const MAX_FIELDS: usize = 12;

/// An observed value, or something inside it.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    /// The index of the observed value, and its name.
    pub root: usize,
    pub name: String,
    pub of_model: bool,
    pub hops: Vec<Hop>,
    /// The terms on the way, ending with this one.
    pub lineage: Vec<usize>,
    /// For each of those, whether it has been null.
    pub nullable: Vec<bool>,
    pub kind: Option<Kind>,
    /// It has changed its type or gone missing, so nothing is said of it.
    pub dropped: bool,
}

/// What every term is in one state.
pub(crate) struct Row<'a> {
    atoms: Vec<Atom<'a>>,
    spans: Vec<Result<Range<usize>, Gap>>,
}

impl<'a> Row<'a> {
    /// Reads `values`, and adds the terms that they bring to light.
    pub(crate) fn read(terms: &mut Vec<Term>, values: &'a [Value]) -> Row<'a> {
        let (mut atoms, mut spans) =
            (Vec::with_capacity(2 * terms.len()), Vec::with_capacity(terms.len()));
        while let Some(term) = terms.get_mut(spans.len()) {
            let start = atoms.len();
            let outcome = match term.dropped {
                true => Err(Gap::Unfit),
                false => follow(&values[term.root], &term.hops, &mut atoms),
            };
            let first = atoms.get(start).copied();
            let newly_seen = first.filter(|_| term.kind.is_none());
            term.kind = term.kind.or(first.map(Atom::kind));
            term.dropped = outcome == Err(Gap::Unfit) || !term.fits(&atoms[start..]);
            if let Err(Gap::Null(left)) = outcome {
                term.nullable[term.hops.len() - left] = true;
            }
            if let Some(atom) = newly_seen.filter(|_| !term.dropped) {
                derive(terms, spans.len(), atom);
            }
            spans.push(outcome.map(|()| start..atoms.len()));
        }
        Row { atoms, spans }
    }

    pub(crate) fn get(&self, term: usize) -> Result<&[Atom<'a>], Gap> {
        self.spans[term].clone().map(|span| &self.atoms[span])
    }
}

fn derive(terms: &mut Vec<Term>, parent: usize, sample: Atom) {
    let parent = terms[parent].clone();
    let mut hops = Vec::new();
    match sample {
        Atom::Other(Value::List(_)) if !parent.is_items() => hops = vec![Hop::Length, Hop::Items],
        Atom::Other(Value::List(_) | Value::Text(_)) => hops.push(Hop::Length),
        Atom::Other(Value::Map(fields)) => {
            hops.push(Hop::KeyCount);
            if fields.len() <= MAX_FIELDS {
                hops.extend(fields.iter().map(|(name, _)| Hop::Field(name.clone())));
            }
        }
        _ => {}
    }
    for hop in hops {
        if terms.len() < MAX_TERMS && parent.hops.len() < MAX_HOPS {
            let mut child = Term { kind: None, ..parent.clone() };
            child.hops.push(hop);
            child.lineage.push(terms.len());
            child.nullable.push(false);
            terms.push(child);
        }
    }
}

impl Term {
    pub(crate) fn observed(root: usize, name: String, of_model: bool) -> Term {
        let (hops, lineage, nullable) = (Vec::new(), vec![root], vec![false]);
        Term { root, name, of_model, hops, lineage, nullable, kind: None, dropped: false }
    }

    pub(crate) fn fits(&self, atoms: &[Atom]) -> bool {
        atoms.iter().all(|atom| Some(atom.kind()) == self.kind)
    }

    /// Whether it stands for each of a list's items, or for a part of each.
    pub(crate) fn is_items(&self) -> bool {
        self.hops.contains(&Hop::Items)
    }

    /// Whether it counts something, and so cannot be negative.
    pub(crate) fn is_size(&self) -> bool {
        match self.hops.last() {
            Some(hop) => matches!(hop, Hop::Length | Hop::KeyCount),
            None => self.name.ends_with(".len()"),
        }
    }

    /// The terms that must be there for anything to be said of this one: not null, or not empty.
    pub(crate) fn needs(&self) -> impl Iterator<Item = usize> {
        let lacking =
            |depth: &usize| self.nullable[*depth] || self.hops[..*depth].ends_with(&[Hop::Items]);
        (0..self.lineage.len()).filter(lacking).map(|depth| self.lineage[depth])
    }
}
