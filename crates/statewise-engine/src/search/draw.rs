//! Draws arguments. Equal keys do not happen by chance, so many values are earlier ones again.

use crate::domain::{span, variant};
use crate::{Domain, Rng, Signature, Trail, Value};

/// After a return to a state, values are reused from this many of its last steps.
const RECALLED_STEPS: usize = 512;

/// A domain with no more values than this is drawn from evenly.
const FEW: u128 = 16;

/// Where new numbers come from.
#[derive(Clone, Copy)]
enum Source {
    /// The first `2^bits` from zero, so that values collide and ranges overlap.
    Dense(u32),
    /// Any magnitude, equally often.
    Wide,
    /// Any value, equally often.
    Even,
    /// The previous one plus this, as ids and timestamps come. With 0, the same again.
    Stepping(i128),
}

/// How the parameters of one name are drawn during a stretch.
#[derive(Clone, Copy)]
pub(super) struct Style {
    source: Source,
    /// The stretch that it was chosen for.
    stamp: u64,
    /// The last number that `Stepping` gave.
    last: Option<i128>,
}

/// The parameters of one name.
struct Family {
    /// Where their values stand among the trail's arguments.
    values: Vec<usize>,
    /// The families whose domain is the same as this one's, itself included.
    kin: Box<[usize]>,
    style: Style,
}

/// One parameter of one operation.
struct Slot {
    family: usize,
    fixed: Option<Domain>,
    /// How often, of 256, a value is reused; and the stretch that this was chosen for.
    reuse: (usize, u64),
}

/// What a draw may look at.
pub(super) struct Site<'a> {
    pub rng: &'a mut Rng,
    pub trail: &'a Trail,
    pub measures: &'a [i64],
}

pub(super) struct Drawer {
    /// If set, small domains give their values in turn, and this is the turn.
    pub turn: Option<usize>,
    slots: Box<[Slot]>,
    /// Where each operation's slots begin, and where the last one's end.
    starts: Box<[usize]>,
    state: State,
}

/// Apart from the slots, so that a slot's domain can be borrowed during a draw.
struct State {
    families: Box<[Family]>,
    stamp: u64,
    /// The stretch's usual rate of reuse, of 256, and its usual source.
    reuse: usize,
    source: Source,
    /// The base-2 logarithm of the length that the sequence is heading for.
    scale: u32,
    pushing: bool,
    /// For the draw under way.
    family: usize,
    rate: usize,
    turn: Option<usize>,
}

impl Drawer {
    pub(super) fn new(signature: &Signature) -> Drawer {
        let mut names: Vec<(&str, String)> = Vec::new();
        let (mut slots, mut starts) = (Vec::new(), vec![0]);
        for operation in &signature.operations {
            for parameter in &operation.parameters {
                let family = names
                    .iter()
                    .position(|(name, _)| *name == parameter.name)
                    .unwrap_or_else(|| {
                        names.push((&parameter.name, format!("{:?}", parameter.fixed)));
                        names.len() - 1
                    });
                let fixed = parameter.fixed.clone().filter(|domain| !domain.is_empty());
                slots.push(Slot { family, fixed, reuse: (0, 0) });
            }
            starts.push(slots.len());
        }
        let family = |(_, domain): &(&str, String)| Family {
            values: Vec::new(),
            kin: (0..names.len()).filter(|other| names[*other].1 == *domain).collect(),
            style: Style { source: Source::Wide, stamp: 0, last: None },
        };
        let families = names.iter().map(family).collect();
        let state = State {
            families,
            stamp: 1,
            reuse: 0,
            source: Source::Wide,
            scale: 0,
            pushing: false,
            family: 0,
            rate: 0,
            turn: None,
        };
        Drawer { turn: None, slots: slots.into(), starts: starts.into(), state }
    }

    #[inline(always)]
    pub(super) fn slots(&self, op: usize) -> (usize, usize) {
        (self.starts[op], self.starts[op + 1])
    }

    /// Notes that the trail's argument at `index` was drawn for `slot`.
    #[inline(always)]
    pub(super) fn remember(&mut self, slot: usize, index: usize) {
        self.state.families[self.slots[slot].family].values.push(index);
    }

    /// Forgets the arguments of `op` before `slot`, whose step was not taken.
    pub(super) fn forget_pending(&mut self, op: usize, slot: usize) {
        for earlier in self.starts[op]..slot {
            self.state.families[self.slots[earlier].family].values.pop();
        }
    }

    /// Starts over with the values of `trail`.
    pub(super) fn recall(&mut self, trail: &Trail, rng: &mut Rng) {
        self.state.families.iter_mut().for_each(|family| family.values.clear());
        for index in trail.len().saturating_sub(RECALLED_STEPS)..trail.len() {
            let (first, end) = self.slots(trail.step(index).0);
            (first..end)
                .zip(trail.start_of(index)..)
                .for_each(|(slot, arg)| self.remember(slot, arg));
        }
        self.begin_stretch(rng, trail.len());
    }

    /// Chooses new habits for a stretch of a sequence that will be about `length` steps long.
    pub(super) fn begin_stretch(&mut self, rng: &mut Rng, length: usize) {
        let state = &mut self.state;
        state.stamp += 1;
        state.pushing = false;
        state.scale = length.max(4).ilog2();
        state.reuse = *rng.choose(&[32, 96, 128, 160, 192, 224]);
        state.source = state.any_source(rng);
    }

    /// Chooses habits that grow a collection: new values, often in order.
    pub(super) fn begin_push(&mut self, rng: &mut Rng) {
        let state = &mut self.state;
        state.stamp += 1;
        state.pushing = true;
        state.source = state.any_source(rng);
    }

    /// Lets each parameter choose its style again.
    pub(super) fn restyle(&mut self) {
        self.state.stamp += 1;
    }

    pub(super) fn styles(&self) -> Vec<Style> {
        let current = |family: &Family| Style {
            stamp: u64::from(family.style.stamp == self.state.stamp),
            ..family.style
        };
        self.state.families.iter().map(current).collect()
    }

    /// Goes on with the `styles` of an earlier stretch.
    pub(super) fn resume(&mut self, styles: Vec<Style>) {
        for (family, style) in self.state.families.iter_mut().zip(styles) {
            family.style = Style { stamp: style.stamp * self.state.stamp, ..style };
        }
    }

    #[inline(always)]
    fn focus(&mut self, slot: usize, rng: &mut Rng) {
        let (slot, state) = (&mut self.slots[slot], &mut self.state);
        if slot.reuse.1 != state.stamp {
            slot.reuse = (state.settle(slot.family, rng), state.stamp);
        }
        (state.family, state.rate, state.turn) = (slot.family, slot.reuse.0, self.turn);
    }

    /// A value for `slot`, if its domain is fixed.
    #[inline(always)]
    pub(super) fn draw_fixed(&mut self, slot: usize, site: &mut Site) -> Option<Value> {
        self.focus(slot, site.rng);
        match &self.slots[slot].fixed {
            Some(Domain::Int(min, max)) => Some(Value::Int(self.state.int(*min, *max, site))),
            Some(domain) => Some(self.state.value(domain, site, 0)),
            None => None,
        }
    }

    pub(super) fn draw(&mut self, slot: usize, domain: &Domain, site: &mut Site) -> Value {
        self.focus(slot, site.rng);
        self.state.value(domain, site, 0)
    }

    /// Which of `count` existing things to choose.
    pub(super) fn draw_position(&mut self, slot: usize, count: usize, site: &mut Site) -> usize {
        self.focus(slot, site.rng);
        let state = &self.state;
        if let Some(turn) = state.turn {
            return turn % count;
        }
        let earlier =
            (site.rng.below(256) < state.rate).then(|| state.earlier(site)?.choice()).flatten();
        match (earlier, state.families[state.family].style.source, site.rng.below(8)) {
            (Some(choice), ..) if choice.position < count => choice.position,
            (_, Source::Stepping(step), _) if state.pushing && step <= 0 => {
                if step < 0 {
                    count - 1
                } else {
                    0
                }
            }
            (.., 0) => 0,
            (.., 1 | 2) => count - 1,
            _ => site.rng.below(count),
        }
    }
}

impl State {
    fn any_source(&self, rng: &mut Rng) -> Source {
        if self.pushing {
            return *rng.choose(&[
                Source::Stepping(1),
                Source::Stepping(1),
                Source::Stepping(1),
                Source::Stepping(-1),
                Source::Stepping(0),
                Source::Even,
                Source::Even,
                Source::Wide,
            ]);
        }
        match rng.below(16) {
            0..8 => Source::Dense(1 + rng.below(self.scale as usize + 1) as u32),
            8..12 => Source::Wide,
            12..14 => Source::Even,
            14 => Source::Stepping(1),
            _ => Source::Stepping(*rng.choose(&[-1, 2])),
        }
    }

    /// Chooses the style of `family` if this stretch has not yet, and returns a rate of reuse.
    fn settle(&mut self, family: usize, rng: &mut Rng) -> usize {
        if self.families[family].style.stamp != self.stamp {
            let source =
                if self.pushing || rng.one_in(3) { self.any_source(rng) } else { self.source };
            self.families[family].style = Style { source, stamp: self.stamp, last: None };
        }
        match rng.below(8) {
            _ if self.pushing => 0,
            0 => 16,
            1 => 240,
            _ => self.reuse,
        }
    }

    /// An earlier argument: mostly of the same name, and mostly a recent one.
    #[inline(always)]
    fn earlier<'a>(&self, site: &mut Site<'a>) -> Option<&'a Value> {
        let (bits, args) = (site.rng.bits(), site.trail.args.as_slice());
        let family = &self.families[self.family];
        let mut values = family.values.as_slice();
        if values.is_empty() || bits & 3 == 0 {
            values = self.families[*site.rng.choose(&family.kin)].values.as_slice();
        }
        if values.is_empty() || bits >> 2 & 15 == 0 {
            return if args.is_empty() { None } else { Some(site.rng.choose(args)) };
        }
        let count = values.len();
        let back = match bits >> 6 & 7 {
            0 | 1 => 0,
            2 | 3 if count > 4 => site.rng.below(4),
            _ => site.rng.below(count),
        };
        Some(&args[values[count - 1 - back]])
    }

    /// An earlier argument, or some value deep inside one.
    #[inline(always)]
    fn earlier_leaf<'a>(&self, site: &mut Site<'a>) -> Option<&'a Value> {
        let mut value = self.earlier(site)?;
        loop {
            value = match value {
                Value::Pick(pick) => &pick.value,
                Value::List(_) | Value::Map(_) if value.part_count() > 0 => {
                    value.part(site.rng.below(value.part_count()))
                }
                _ => return Some(value),
            };
        }
    }

    fn int(&mut self, min: i128, max: i128, site: &mut Site) -> i128 {
        let width = max.wrapping_sub(min) as u128;
        if let Some(turn) = self.turn
            && width < FEW
        {
            return min + turn as i128 % (width as i128 + 1);
        }
        let bits = site.rng.bits();
        if (bits as usize & 255) < self.rate
            && let Some(Value::Int(earlier)) = self.earlier_leaf(site)
        {
            let number = match bits >> 8 & 15 {
                0 => earlier.wrapping_add(1),
                1 => earlier.wrapping_sub(1),
                _ => *earlier,
            };
            if min <= number && number <= max {
                return number;
            }
        }
        let zero = if min > 0 {
            min
        } else if max < 0 {
            max
        } else {
            0
        };
        let style = &mut self.families[self.family].style;
        let size = match style.source {
            Source::Stepping(step) => {
                let next = match style.last {
                    Some(last) => last.wrapping_add(step),
                    None if step < 0 => max,
                    None => self.resume_from(step, zero, site),
                };
                let next = if next < min {
                    max
                } else if next > max {
                    min
                } else {
                    next
                };
                self.families[self.family].style.last = Some(next);
                return next;
            }
            _ if width < FEW => return min + site.rng.up_to(width) as i128,
            _ if bits >> 12 & 15 == 0 && !self.pushing => return edge(min, max, site),
            Source::Even => return min.wrapping_add(site.rng.up_to(width) as i128),
            Source::Dense(bits) => 1 << bits,
            Source::Wide => 2 << site.rng.below(width.ilog2() as usize + 1).min(126),
        };
        let downwards = zero == max || (zero > min && bits >> 16 & 3 == 0);
        let room =
            (if downwards { zero.wrapping_sub(min) } else { max.wrapping_sub(zero) }) as u128;
        let distance = site.rng.up_to(if room < size { room } else { size - 1 }) as i128;
        if downwards { zero.wrapping_sub(distance) } else { zero.wrapping_add(distance) }
    }

    /// Where stepping starts: past the numbers of this name so far, or at the last to repeat it.
    fn resume_from(&self, step: i128, zero: i128, site: &Site) -> i128 {
        let recent = self.families[self.family].values.iter().rev().take(RECALLED_STEPS);
        let mut numbers = recent.filter_map(|index| match site.trail.args[*index] {
            Value::Int(number) => Some(number),
            _ => None,
        });
        (if step == 0 { numbers.next() } else { numbers.max() })
            .map_or(zero, |number| number.saturating_add(step))
    }

    fn float(&mut self, min: f64, max: f64, site: &mut Site) -> f64 {
        let number = match site.rng.below(16) {
            0 => *site.rng.choose(&[min, max, -0.0, f64::MIN_POSITIVE, f64::EPSILON]),
            1 | 2 => f64::from_bits(site.rng.bits()),
            3..9 => {
                self.int(-1 << 31, 1 << 31, site) as f64
                    / *site.rng.choose(&[2.0, 4.0, 10.0, 100.0])
            }
            9..13 => self.int(-1 << 31, 1 << 31, site) as f64,
            _ => f64::NAN,
        };
        if (min..=max).contains(&number) {
            return number;
        }
        let share = site.rng.fraction();
        (min * (1.0 - share) + max * share).clamp(min, max)
    }

    /// How long a text or a list may be: mostly short, and now and then long.
    fn size(&self, site: &mut Site, depth: u32) -> usize {
        let most = match self.families[self.family].style.source {
            Source::Dense(bits) => bits.min(3),
            _ if site.rng.one_in(16) => 8,
            _ => 4,
        };
        1 << site.rng.below((most >> depth) as usize + 1)
    }

    /// Which of `count` listed alternatives to take.
    fn alternative(&mut self, count: usize, site: &mut Site) -> usize {
        match (self.turn, self.families[self.family].style.source) {
            (Some(turn), _) => turn % count,
            (_, Source::Stepping(0)) => self.int(0, count as i128 - 1, site) as usize,
            _ => site.rng.below(count),
        }
    }

    fn value(&mut self, domain: &Domain, site: &mut Site, depth: u32) -> Value {
        let reuses = self.turn.is_none() && site.rng.below(256) < self.rate;
        let earlier = match domain {
            Domain::Int(..) => None,
            Domain::Text(_) | Domain::Float(..) if reuses => self.earlier_leaf(site),
            // Parts are reused on their own as well, so the whole is reused less often.
            _ if reuses && depth == 0 && site.rng.one_in(2) => self.earlier(site),
            _ => None,
        };
        if let Some(earlier) = earlier {
            let varied = if site.rng.one_in(6) { vary(earlier, site.rng) } else { None };
            if let Some(member) =
                varied.and_then(|varied| domain.admit(&varied)).or_else(|| domain.admit(earlier))
            {
                return member;
            }
        }
        match domain {
            Domain::Int(min, max) => Value::Int(self.int(*min, *max, site)),
            Domain::Float(min, max) => Value::Float(self.float(*min, *max, site)),
            Domain::Text(language) => {
                let size = if self.pushing { 12 } else { self.size(site, 0) };
                Value::Text(language.draw(site.rng, size))
            }
            Domain::OneOf(values) => values[self.alternative(values.len(), site)].clone(),
            Domain::List(item, min, max) => {
                let size = self.size(site, depth).min(max - min);
                let length = min + if site.rng.one_in(2) { size } else { site.rng.below(size + 1) };
                self.turn = None;
                Value::List((0..length).map(|_| self.value(item, site, depth + 1)).collect())
            }
            Domain::Tuple(parts) => {
                Value::List(parts.iter().map(|part| self.value(part, site, depth + 1)).collect())
            }
            Domain::Span(bound) => {
                let start = self.value(bound, site, depth + 1);
                let end = match (&start, &**bound) {
                    (Value::Int(start), Domain::Int(_, max)) if site.rng.one_in(2) => {
                        let size = self.size(site, 0).max(4);
                        let length = 1 + site.rng.below(size);
                        Value::Int(start.saturating_add(length as i128).min(*max))
                    }
                    _ => self.value(bound, site, depth + 1),
                };
                span(vec![start, end])
            }
            Domain::Record(fields) => Value::Map(
                fields
                    .iter()
                    .map(|(name, field)| (name.clone(), self.value(field, site, depth + 1)))
                    .collect(),
            ),
            Domain::Variants(variants) => {
                let (name, payload) = &variants[self.alternative(variants.len(), site)];
                variant(name, payload.as_ref().map(|payload| self.value(payload, site, depth + 1)))
            }
            Domain::Things(_) => unreachable!("things are picked by position, and never nested"),
        }
    }
}

/// A value at which programs change behaviour: a limit, a power of two, or the size of the state.
fn edge(min: i128, max: i128, site: &mut Site) -> i128 {
    let magnitude = min.unsigned_abs().max(max.unsigned_abs()).max(1).ilog2().min(126);
    let near = match site.rng.below(8) {
        0 => min,
        1 | 2 => max,
        3 => 0,
        4 | 5 if !site.measures.is_empty() => *site.rng.choose(site.measures) as i128,
        _ => 1 << site.rng.below(magnitude as usize + 1),
    };
    near.saturating_add(*site.rng.choose(&[0, 0, 1, -1])).clamp(min, max)
}

/// A text that is nearly `value`: longer, shorter, or in the other case.
fn vary(value: &Value, rng: &mut Rng) -> Option<Value> {
    let Value::Text(text) = value else { return None };
    let mut text = text.clone();
    match rng.below(4) {
        0 => drop(text.pop()),
        1 if text.chars().any(char::is_lowercase) => text = text.to_uppercase(),
        1 => text = text.to_lowercase(),
        _ => text.push(*rng.choose(&['a', 'b', '0'])),
    }
    Some(Value::Text(text))
}
