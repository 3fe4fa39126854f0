//! Joins the results of shards.

use super::Reliability;
use crate::stats::Count;

impl Reliability {
    /// Joins shards of one run, in any order, and refuses different profiles or settings. There is
    /// no bound unless each is there once. That they tested one model is for the caller to check.
    pub fn merge(mut parts: Vec<Reliability>) -> Result<Reliability, String> {
        parts.sort_by(|a, b| a.shards.cmp(&b.shards));
        let mut parts = parts.into_iter();
        let mut all = parts.next().ok_or("there is nothing to merge")?;
        for part in parts {
            all.check_belongs(&part)?;
            all.add(part);
        }
        all.shards.sort_unstable();
        all.lacks_shards = !all.shards.iter().copied().eq(1..=all.terms.shard_count);
        all.rank_groups();
        Ok(all)
    }

    fn check_belongs(&self, part: &Reliability) -> Result<(), String> {
        let mut terms = self.terms.fields().into_iter().zip(part.terms.fields());
        if let Some(((name, ours), (_, theirs))) = terms.find(|(ours, theirs)| ours != theirs) {
            Err(format!("the results differ in their `{name}`: {ours} and {theirs}"))
        } else if self.kinds.len() != part.kinds.len() {
            Err("the results differ in their kinds of use".into())
        } else if self.other_shares != part.other_shares {
            Err("the results differ in their `other_shares`".into())
        } else {
            Ok(())
        }
    }

    fn add(&mut self, part: Reliability) {
        self.extend_history(&part.history);
        self.shards.extend(part.shards);
        self.completion = self.completion.clone().max(part.completion);
        self.stray_failures += part.stray_failures;
        self.without_weight.retain(|op| part.without_weight.contains(op));
        self.never_drawn.retain(|op| part.never_drawn.contains(op));
        for (all, one) in self.kinds.iter_mut().zip(part.kinds) {
            all.trials += one.trials;
            all.failures += one.failures;
            all.dead_ends += one.dead_ends;
            all.endless += one.endless;
            all.narrowed += one.narrowed;
            all.steps += one.steps;
            all.bernoulli = all.bernoulli.max(one.bernoulli);
        }
        for one in part.groups {
            if let Some(all) = self.group_of(&one.cause) {
                all.counts.iter_mut().zip(one.counts).for_each(|(all, one)| *all += one);
                all.is_confirmed |= one.is_confirmed;
            }
        }
        if let Some((all, one)) = self.life.as_mut().zip(part.life) {
            all.runs += one.runs;
            all.finished.extend(one.finished);
            all.censored.extend(one.censored);
        }
    }

    /// Goes on with a later shard's checkpoints, as far as they are far enough apart to be drawn.
    fn extend_history(&mut self, later: &[Vec<Count>]) {
        let trials = |counts: &[Count]| counts.iter().map(|count| count.trials).sum::<u64>();
        let before = self.counts();
        for (index, counts) in later.iter().enumerate() {
            let sum = |(a, b): (&Count, &Count)| [*a, *b].into_iter().sum::<Count>();
            let point: Vec<_> = before.iter().zip(counts).map(sum).collect();
            let last = self.history.last().map_or(0, |last| trials(last));
            if trials(&point) > last + last / 16 || index + 1 == later.len() {
                self.history.push(point);
            }
        }
    }
}
