//! Tells which step made each existing thing, so that a choice survives deleted steps and ids that
//! differ from run to run.

use crate::{Choice, Origin, Signature, Stop, System, Value, hash_of};

/// Tracing lists the things after every step, so it stops at this many steps or things.
const MOST_TRACED: usize = 256;

/// The things on offer to one parameter, in order, each as its hash and origin.
type Offer = Vec<(u64, Option<Origin>)>;

/// Which step made each of the things that exist.
#[derive(Clone, Debug, Default)]
pub struct Origins {
    /// By operation and parameter.
    offers: Vec<((usize, usize), Offer)>,
    /// Whether the offers describe the current state.
    pub(crate) active: bool,
}

impl Origins {
    pub(crate) fn new(signature: &Signature) -> Origins {
        let mut offers = Vec::new();
        for (op, operation) in signature.operations.iter().enumerate() {
            let traceable = operation.parameters.iter().enumerate().filter(|(_, p)| p.traceable);
            offers.extend(traceable.map(|(parameter, _)| ((op, parameter), Offer::new())));
        }
        Origins { offers, active: false }
    }

    /// Starts a sequence, traced or not.
    pub(crate) fn reset(&mut self, traced: bool) {
        self.active = traced && !self.offers.is_empty();
        if self.active {
            self.offers.iter_mut().for_each(|(_, offer)| offer.clear());
        }
    }

    /// Credits the things that are new after `length` steps to the last of them.
    pub(crate) fn update(&mut self, system: &mut impl System, length: usize) -> Result<(), Stop> {
        self.active = length < MOST_TRACED;
        for ((op, parameter), offer) in &mut self.offers {
            let things = match system.things(*op, *parameter, &[], 0..MOST_TRACED) {
                // The list need not be defined where the operation's guard is false.
                Err(Stop::Broken(_)) => Vec::new(),
                things => things?,
            };
            self.active &= things.len() < MOST_TRACED;
            let mut made = 0..;
            let entry = |thing: &Value| {
                let hash = hash_of(thing);
                offer.iter().copied().find(|(known, _)| *known == hash).unwrap_or_else(|| {
                    let origin = length.checked_sub(1).zip(made.next());
                    (hash, origin.map(|(step, nth)| Origin { step, nth }))
                })
            };
            *offer = things.iter().map(entry).collect();
        }
        Ok(())
    }

    fn offer(&self, op: usize, parameter: usize) -> Option<&Offer> {
        let found = self.offers.iter().find(|(key, _)| self.active && *key == (op, parameter));
        found.map(|(_, offer)| offer)
    }

    /// The origin of `thing`, which was seen at `position`.
    pub(crate) fn origin_of(
        &self,
        op: usize,
        parameter: usize,
        position: usize,
        thing: &Value,
    ) -> Option<Origin> {
        let (offer, hash) = (self.offer(op, parameter)?, hash_of(thing));
        let there = offer.get(position);
        there.into_iter().chain(offer).find(|(known, _)| *known == hash).or(there)?.1
    }

    /// Where `thing`, which was chosen as `choice` says, stands now, and its hash now.
    pub(crate) fn find(
        &self,
        op: usize,
        parameter: usize,
        thing: &Value,
        choice: Choice,
    ) -> Option<(usize, u64)> {
        let (offer, origin, hash) = (self.offer(op, parameter)?, choice.origin?, hash_of(thing));
        // One step's things may come in any order, so their value counts before their number.
        let same = |(known, made): &(u64, Option<Origin>)| {
            *known == hash && made.is_some_and(|made| made.step == origin.step)
        };
        let nth = |(_, made): &(u64, Option<Origin>)| *made == Some(origin);
        // Things that look alike are told apart only by their position.
        let find = |wanted: &dyn Fn(&_) -> bool| {
            offer
                .get(choice.position)
                .is_some_and(wanted)
                .then_some(choice.position)
                .or_else(|| offer.iter().position(wanted))
        };
        find(&same).or_else(|| find(&nth)).map(|position| (position, offer[position].0))
    }
}
