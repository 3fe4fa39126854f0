//! Draws arguments. Equal keys do not happen by chance, so many values are earlier ones again.

mod habits;
mod numbers;
mod values;

pub(super) use habits::{Style, Temper};

use crate::{Domain, Rng, Signature, Trail, Value};
use habits::{Habits, Source};

/// After a return to a state, values are reused from this many of its last steps.
const RECALLED_STEPS: usize = 512;

/// Once a step has taken one argument from an earlier step, it takes each further one from there
/// at least this often, of 256. A row and a column, or a table and a key, matter only together.
const ECHO: usize = 160;

/// An argument in the trail, and the slot that it was drawn for.
#[derive(Clone, Copy)]
struct Use {
    index: usize,
    slot: usize,
}

/// The parameters of one name.
struct Family {
    /// Where their values stand among the trail's arguments.
    used: Vec<Use>,
    /// The same for those that were new when they were drawn.
    made: Vec<Use>,
    /// The other families whose domain is the same as this one's.
    kin: Box<[usize]>,
    /// Whether several operations have it. If not, its values matter only as those of its kin.
    shared: bool,
    style: Style,
}

/// One parameter of one operation.
struct Slot {
    op: usize,
    family: usize,
    fixed: Option<Domain>,
    /// How often, of 256, a value is reused.
    reuse: usize,
    /// The stretch that `reuse` was chosen for.
    stamp: u64,
}

pub(super) struct Drawer {
    pub habits: Habits,
    /// If set, small domains give their values in turn, and this is the turn.
    pub turn: Option<usize>,
    slots: Box<[Slot]>,
    /// Where each operation's slots begin, and where the last one's end.
    starts: Box<[usize]>,
    families: Box<[Family]>,
    /// Whether the last value drawn was new.
    was_new: bool,
    /// An argument of the earlier step that the step being drawn has begun to repeat.
    echo: Option<Use>,
}

/// One draw under way.
struct Draw<'a> {
    rng: &'a mut Rng,
    args: &'a [Value],
    measures: &'a [i64],
    habits: &'a Habits,
    families: &'a mut [Family],
    family: usize,
    reuse: usize,
    turn: Option<usize>,
    is_new: bool,
    /// The same parameter's argument in the step that is being repeated.
    echoed: Option<Use>,
    /// The earlier argument that was taken.
    taken: Option<Use>,
    /// The last numbers within the same argument, which a list of actions needs to meet again.
    siblings: Siblings,
}

#[derive(Default)]
struct Siblings {
    numbers: [i64; 4],
    count: usize,
}

impl Drawer {
    pub(super) fn new(signature: &Signature) -> Drawer {
        let mut names: Vec<(&str, String)> = Vec::new();
        let (mut slots, mut starts) = (Vec::new(), vec![0]);
        for (op, operation) in signature.operations.iter().enumerate() {
            for parameter in &operation.parameters {
                let family = names
                    .iter()
                    .position(|(name, _)| *name == parameter.name)
                    .unwrap_or_else(|| {
                        names.push((&parameter.name, format!("{:?}", parameter.fixed)));
                        names.len() - 1
                    });
                let fixed = parameter.fixed.clone().filter(|domain| !domain.is_empty());
                slots.push(Slot { op, family, fixed, reuse: 0, stamp: 0 });
            }
            starts.push(slots.len());
        }
        let family = |index: usize| Family {
            used: Vec::new(),
            made: Vec::new(),
            kin: (0..names.len())
                .filter(|other| *other != index && names[*other].1 == names[index].1)
                .collect(),
            shared: slots.iter().filter(|slot| slot.family == index).count() > 1,
            style: Style::default(),
        };
        let families = (0..names.len()).map(family).collect();
        let habits = Habits::new(signature.operations.len());
        Drawer {
            habits,
            turn: None,
            slots: slots.into(),
            starts: starts.into(),
            families,
            was_new: false,
            echo: None,
        }
    }

    #[inline(always)]
    pub(super) fn slots(&self, op: usize) -> (usize, usize) {
        (self.starts[op], self.starts[op + 1])
    }

    /// Notes that the trail's argument at `index` is the one just drawn for `slot`.
    #[inline(always)]
    pub(super) fn remember(&mut self, slot: usize, index: usize) {
        let family = &mut self.families[self.slots[slot].family];
        family.used.push(Use { index, slot });
        if self.was_new {
            family.made.push(Use { index, slot });
        }
    }

    /// Forgets the arguments from `index` on, whose step was not taken.
    pub(super) fn forget_from(&mut self, index: usize) {
        for family in &mut self.families {
            for indices in [&mut family.used, &mut family.made] {
                while indices.pop_if(|last| last.index >= index).is_some() {}
            }
        }
    }

    /// Starts over with the values of `trail`.
    pub(super) fn recall(&mut self, trail: &Trail) {
        for family in &mut self.families {
            family.used.clear();
            family.made.clear();
        }
        for index in trail.len().saturating_sub(RECALLED_STEPS)..trail.len() {
            let op = trail.step(index).0;
            let (first, end) = self.slots(op);
            self.was_new = self.habits.makes[op] || !self.habits.makes.contains(&true);
            (first..end)
                .zip(trail.start_of(index)..)
                .for_each(|(slot, arg)| self.remember(slot, arg));
        }
    }

    pub(super) fn styles(&self) -> Vec<Option<Style>> {
        self.families
            .iter()
            .map(|family| (family.style.stamp == self.habits.stamp).then_some(family.style))
            .collect()
    }

    /// Goes on with the `styles` of an earlier stretch.
    pub(super) fn resume(&mut self, styles: Vec<Option<Style>>) {
        for (family, style) in self.families.iter_mut().zip(styles) {
            family.style =
                style.map_or(family.style, |style| Style { stamp: self.habits.stamp, ..style });
        }
    }

    /// The argument for `slot`'s name in the step of `echo`, or else the nearest of its kin.
    fn counterpart(&self, slot: usize, echo: Use) -> Option<Use> {
        let (family, (first, end)) =
            (self.slots[slot].family, self.slots(self.slots[echo.slot].op));
        let is_kin = |other: &usize| self.families[family].kin.contains(&self.slots[*other].family);
        let aligned = (first + slot - self.starts[self.slots[slot].op]).min(end - 1);
        let other = (first..end)
            .find(|other| self.slots[*other].family == family)
            .or_else(|| (aligned..end).chain(first..aligned).find(is_kin))?;
        Some(Use { index: echo.index + other - echo.slot, slot: other })
    }

    /// A value for `slot` from `domain`, or else from its fixed domain if it has one.
    /// Of existing things, it gives the position.
    #[inline(always)]
    pub(super) fn draw(
        &mut self,
        slot: usize,
        domain: Option<&Domain>,
        rng: &mut Rng,
        args: &[Value],
        measures: &[i64],
    ) -> Option<Value> {
        if slot == self.starts[self.slots[slot].op] {
            self.echo = None;
        }
        let echoed = match self.echo {
            Some(echo) => self.counterpart(slot, echo),
            None => None,
        };
        let (slot, habits) = (&mut self.slots[slot], &self.habits);
        let domain = match (domain, &slot.fixed) {
            (Some(domain), _) | (None, Some(domain)) => domain,
            (None, None) => return None,
        };
        if slot.stamp != habits.stamp {
            (slot.reuse, slot.stamp) = (habits.reuse(slot.op, rng), habits.stamp);
            let style = &mut self.families[slot.family].style;
            if style.stamp != habits.stamp {
                *style = habits.style(rng);
            }
            // Limits are worth meeting for their own sake.
            if let Source::Edge = style.source {
                slot.reuse /= 4;
            }
        }
        let siblings = Siblings { numbers: [0; 4], count: 0 };
        let (families, turn) = (&mut *self.families, self.turn);
        let mut draw = Draw {
            rng,
            args,
            measures,
            habits,
            families,
            family: slot.family,
            reuse: if echoed.is_some() { slot.reuse.max(ECHO) } else { slot.reuse },
            turn,
            is_new: true,
            echoed,
            taken: None,
            siblings,
        };
        let value = match domain {
            Domain::Int(min, max) => Value::Int(draw.int(*min, *max)),
            Domain::Things(count) => Value::Int(draw.position(*count) as i128),
            domain => draw.value(domain, 0),
        };
        self.was_new = draw.is_new;
        if let (None, false) = (self.echo, draw.is_new) {
            self.echo = draw.taken;
        }
        Some(value)
    }
}

impl<'a> Draw<'a> {
    #[inline(always)]
    fn source(&self) -> Source {
        self.families[self.family].style.source
    }

    #[inline(always)]
    fn reuses(&mut self) -> bool {
        (self.rng.bits() as usize & 255) < self.reuse
    }

    /// An earlier argument, mostly of the same name: one just used, or one that may still be held.
    #[inline(always)]
    fn earlier(&mut self) -> Option<&'a Value> {
        let bits = self.rng.bits() as usize;
        if let Some(echoed) = self.echoed
            && echoed.index < self.args.len()
        {
            return Some(&self.args[echoed.index]);
        }
        let mut family = &self.families[self.family];
        let borrows = bits & if family.shared { 7 } else { 1 } == 0 || family.used.is_empty();
        if borrows && !family.kin.is_empty() {
            family = &self.families[*self.rng.choose(&family.kin)];
        }
        let (used, made) = (family.used.as_slice(), family.made.as_slice());
        if used.is_empty() || bits >> 4 & 31 == 0 {
            return if self.args.is_empty() { None } else { Some(self.rng.choose(self.args)) };
        }
        let index = if bits >> 10 & 255 < self.habits.focus || made.is_empty() {
            used[used.len()
                - 1
                - if bits >> 18 & 3 == 0 { self.rng.below(used.len().min(4)) } else { 0 }]
        } else {
            // What a collection holds was most likely made within about its size.
            let window = match self.habits.size {
                _ if bits >> 18 & 7 == 0 => made.len(),
                Some(measure) => {
                    (self.measures[measure].unsigned_abs() as usize >> 1).saturating_mul(3) + 2
                }
                None => 12,
            };
            made[made.len()
                - 1
                - self.rng.below(if window < made.len() { window } else { made.len() })]
        };
        self.taken = Some(index);
        Some(&self.args[index.index])
    }

    /// An earlier argument, or some value deep inside one.
    #[inline(always)]
    fn earlier_leaf(&mut self) -> Option<&'a Value> {
        let mut found = self.earlier();
        loop {
            found = match found {
                Some(Value::Pick(pick)) => Some(&pick.value),
                Some(value @ (Value::List(_) | Value::Map(_))) if value.part_count() > 0 => {
                    Some(value.part(self.rng.below(value.part_count())))
                }
                _ => return found,
            };
        }
    }

    /// Which of `count` existing things to choose.
    fn position(&mut self, count: usize) -> usize {
        if let Some(turn) = self.turn {
            return turn % count;
        }
        let again = self.reuses() && self.rng.one_in(2);
        let earlier = again.then(|| self.earlier()?.choice()).flatten();
        match (earlier, self.source(), self.rng.below(8)) {
            (Some(choice), ..) if choice.position < count => choice.position,
            (_, Source::Stepping(0), _) | (.., 0) => 0,
            (_, Source::Stepping(_), _) | (.., 1 | 2) => count - 1,
            _ => self.rng.below(count),
        }
    }
}
