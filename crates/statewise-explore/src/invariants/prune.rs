//! Leaves out the facts that others imply.

use crate::invariants::claim::{Claim, Fact, Line, Orders};
use crate::invariants::differences::Differences;
use crate::invariants::summary::Summary;
use crate::invariants::term::Term;

/// What the enclosing scopes have found.
#[derive(Default)]
pub(crate) struct Known<'a> {
    /// All that has held there, justified or not.
    pub held: Vec<&'a Fact>,
    /// What was left of that after pruning.
    pub kept: Vec<&'a Fact>,
}

/// The justified facts that follow neither from each other nor from what is known.
/// Of two that imply each other, the earlier stays.
pub(crate) fn prune(
    facts: &[Fact],
    known: &Known,
    terms: &[Term],
    overall: &[Summary],
) -> Vec<Fact> {
    let mut kept: Vec<&Fact> = Vec::new();
    for fact in facts.iter().filter(|fact| fact.justified) {
        let mut earlier = known.kept.iter().chain(&kept);
        if !known.held.iter().any(|held| held.terms == fact.terms && held.claim == fact.claim)
            && !earlier.any(|earlier| speaks_for(earlier, fact, facts, terms))
        {
            kept.push(fact);
        }
    }
    let mut differences = Differences::new(terms, overall);
    known.held.iter().for_each(|fact| differences.assume(fact, None));
    kept.iter().enumerate().for_each(|(index, fact)| differences.assume(fact, Some(index)));
    for index in (0..kept.len()).rev() {
        if differences.withdraw_if_implied(kept[index], index) {
            kept.remove(index);
        }
    }
    kept.into_iter().cloned().collect()
}

/// Whether `earlier` fixes a term of `fact`, so that `fact` is said of its leader or is plain.
fn speaks_for(earlier: &Fact, fact: &Fact, facts: &[Fact], terms: &[Term]) -> bool {
    let (leader, follower) = (earlier.terms[0], earlier.terms[earlier.terms.len() - 1]);
    let involved = fact.terms.iter().any(|id| terms[*id].lineage.contains(&follower));
    let there_as_often =
        || terms[leader].needs().all(|need| terms[follower].needs().any(|own| own == need));
    if !involved || !terms[follower].of_model && !there_as_often() {
        return false;
    }
    match (&earlier.claim, &fact.claim) {
        // Guarded claims are silent on when a value is there.
        (_, Claim::Null(_)) => false,
        (Claim::Same | Claim::Order(Orders::EQUAL), _) => true,
        (Claim::OneOf(_), _) => !fact.terms.contains(&follower),
        (Claim::Line(Line { b, .. }), Claim::Bound(orders, _)) => {
            let mirrored = if *b > 0 { orders.reversed() } else { *orders };
            let mut of_leader = facts.iter().filter(|f| f.justified && f.terms == [leader]);
            of_leader.any(|fact| match fact.claim {
                Claim::Bound(orders, _) => orders == mirrored,
                _ => matches!(fact.claim, Claim::OneOf(_)),
            })
        }
        (Claim::Line(_), claim) => !matches!(claim, Claim::Order(_)),
        _ => false,
    }
}
