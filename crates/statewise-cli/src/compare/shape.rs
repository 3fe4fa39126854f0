//! What several runs of one program have in common.

use super::structure::{WORDS, is_word};
use statewise_engine::Value;
use statewise_model::same;
use std::collections::{BTreeSet, HashSet};

#[derive(Clone)]
pub enum Shape {
    /// It varies. This is what it was in the first run.
    Any(Option<Value>),
    Is(Value),
    List(Vec<Shape>, Order),
    Map(Vec<(String, Shape)>),
    /// A map whose names vary, as a list of pairs in any order.
    Pairs(Box<Shape>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Fixed,
    Varies,
}

fn pairs(fields: &[(String, Value)]) -> Value {
    fields.iter().map(|(name, field)| Value::List(vec![name.into(), field.clone()])).collect()
}

/// Every scalar and every name in `value`.
fn collect_atoms(value: &Value, atoms: &mut HashSet<Value>) {
    match value {
        Value::List(items) => items.iter().for_each(|item| collect_atoms(item, atoms)),
        Value::Map(fields) => fields.iter().for_each(|(name, field)| {
            atoms.insert(name.into());
            collect_atoms(field, atoms)
        }),
        scalar => drop(atoms.insert(scalar.clone())),
    }
}

/// Whether each of `items` can be given a shape of its own.
fn fit_in_any_order(shapes: &[Shape], items: &[Value]) -> bool {
    fn place(
        item: usize,
        fits: &impl Fn(usize, usize) -> bool,
        holders: &mut [Option<usize>],
        tried: &mut [bool],
    ) -> bool {
        if let Some(free) =
            (0..holders.len()).find(|shape| holders[*shape].is_none() && fits(*shape, item))
        {
            holders[free] = Some(item);
            return true;
        }
        (0..holders.len()).any(|shape| {
            let moved = fits(shape, item)
                && !std::mem::replace(&mut tried[shape], true)
                && holders[shape].is_some_and(|holder| place(holder, fits, holders, tried));
            holders[shape] = if moved { Some(item) } else { holders[shape] };
            moved
        })
    }
    let (fits, mut holders) =
        (|shape: usize, item: usize| shapes[shape].fits(&items[item]), vec![None; shapes.len()]);
    (0..items.len()).all(|item| place(item, &fits, &mut holders, &mut vec![false; shapes.len()]))
}

impl Shape {
    pub fn of(value: &Value) -> Shape {
        match value {
            Value::List(items) => Shape::List(items.iter().map(Shape::of).collect(), Order::Fixed),
            Value::Map(fields) => Shape::Map(
                fields.iter().map(|(name, field)| (name.clone(), Shape::of(field))).collect(),
            ),
            scalar => Shape::Is(scalar.clone()),
        }
    }

    pub fn fits(&self, value: &Value) -> bool {
        match (self, value) {
            (Shape::Any(_), _) => true,
            (Shape::Is(own), _) => same(own, value),
            (Shape::List(shapes, order), Value::List(items)) if shapes.len() == items.len() => {
                match order {
                    Order::Fixed => shapes.iter().zip(items).all(|(shape, item)| shape.fits(item)),
                    Order::Varies => fit_in_any_order(shapes, items),
                }
            }
            (Shape::Map(shapes), Value::Map(fields)) if shapes.len() == fields.len() => {
                let field = |index: usize, name: &str| {
                    Some(&fields[index])
                        .filter(|(own, _)| own == name)
                        .map(|(_, field)| field)
                        .or_else(|| value.get(name))
                };
                shapes.iter().enumerate().all(|(index, (name, shape))| {
                    field(index, name).is_some_and(|field| shape.fits(field))
                })
            }
            (Shape::Pairs(shape), Value::Map(fields)) => shape.fits(&pairs(fields)),
            _ => false,
        }
    }

    /// Gives up as little as it takes for `value` to fit as well.
    pub fn widen(&mut self, value: &Value) {
        if !self.fits(value) {
            // Ids and times go first, wherever they stand, as they may have changed the order too.
            let mut atoms = HashSet::new();
            collect_atoms(value, &mut atoms);
            self.blank_absent(&atoms);
            self.loosen(value);
        }
    }

    fn blank_absent(&mut self, atoms: &HashSet<Value>) {
        match self {
            Shape::Is(own) if !atoms.contains(own) => *self = Shape::Any(Some(own.clone())),
            Shape::List(shapes, _) => shapes.iter_mut().for_each(|shape| shape.blank_absent(atoms)),
            Shape::Map(shapes)
                if shapes.iter().all(|(name, _)| name == WORDS || atoms.contains(&name.into())) =>
            {
                shapes.iter_mut().for_each(|(_, shape)| shape.blank_absent(atoms))
            }
            Shape::Map(shapes) => {
                let pair = |(name, shape): (String, _)| {
                    Shape::List(vec![Shape::Is(Value::Text(name)), shape], Order::Fixed)
                };
                *self = Shape::Pairs(Box::new(Shape::List(
                    shapes.drain(..).map(pair).collect(),
                    Order::Varies,
                )));
                self.blank_absent(atoms);
            }
            Shape::Pairs(shape) => shape.blank_absent(atoms),
            Shape::Is(_) | Shape::Any(_) => {}
        }
    }

    fn loosen(&mut self, value: &Value) {
        if self.fits(value) {
            return;
        }
        match (&mut *self, value) {
            (Shape::List(shapes, order), Value::List(items)) if shapes.len() == items.len() => {
                if fit_in_any_order(shapes, items) {
                    *order = Order::Varies
                } else {
                    shapes.iter_mut().zip(items).for_each(|(shape, item)| shape.loosen(item))
                }
            }
            (Shape::Map(shapes), Value::Map(fields))
                if shapes.len() == fields.len()
                    && shapes.iter().all(|(name, _)| value.get(name).is_some()) =>
            {
                shapes.iter_mut().for_each(|(name, shape)| {
                    value.get(name).into_iter().for_each(|field| shape.loosen(field))
                })
            }
            (Shape::Pairs(shape), Value::Map(fields)) => shape.loosen(&pairs(fields)),
            (Shape::Is(own), _) => *self = Shape::Any(Some(own.clone())),
            _ => *self = Shape::Any(None),
        }
    }

    /// What varies, in words that fit other outputs of the same form.
    pub fn holes(&self) -> BTreeSet<String> {
        let mut holes = BTreeSet::new();
        self.list_holes("", &mut holes);
        holes
    }

    fn list_holes(&self, path: &str, holes: &mut BTreeSet<String>) {
        let place = |what: &str| format!("{what}`{}`", path.trim_start_matches('.'));
        match self {
            Shape::Is(_) => {}
            Shape::Any(_) => drop(holes.insert(place(""))),
            Shape::Map(shapes) => shapes.iter().for_each(|(name, shape)| match name.as_str() {
                WORDS => holes.extend(shape.word_holes().iter().map(|word| {
                    format!("{word} in `{}`", path.trim_start_matches('.').trim_end_matches("[]"))
                })),
                _ => shape.list_holes(&format!("{path}.{name}"), holes),
            }),
            Shape::List(shapes, order) => {
                holes.extend((*order == Order::Varies).then(|| place("the order of ")));
                for (index, shape) in shapes.iter().enumerate() {
                    // Scalars side by side may mean different things, as in a row.
                    let index = if let Shape::Any(Some(_)) = shape {
                        index.to_string()
                    } else {
                        String::new()
                    };
                    shape.list_holes(&format!("{path}[{index}]"), holes);
                }
            }
            Shape::Pairs(shape) => {
                holes.insert(place("the names in "));
                let Shape::List(pairs, _) = &**shape else { return };
                let fields = pairs.iter().filter_map(|pair| {
                    if let Shape::List(parts, _) = pair { parts.last() } else { None }
                });
                fields.for_each(|field| field.list_holes(&format!("{path}.*"), holes));
            }
        }
    }

    /// Each word that varies, by the last word before it that has no digit.
    fn word_holes(&self) -> Vec<String> {
        let Shape::List(tokens, order) = self else { return vec!["a whole line".into()] };
        let mut holes =
            Vec::from_iter((*order == Order::Varies).then(|| "the order of the words".to_owned()));
        let (mut anchor, mut distance) = ("of a line".to_owned(), 0);
        for token in tokens {
            match token {
                Shape::Is(Value::Text(text)) if !is_word(text) => {}
                Shape::Is(Value::Text(text)) if !text.contains(|c: char| c.is_ascii_digit()) => {
                    (anchor, distance) = (format!("after {text:?}"), 0)
                }
                Shape::Any(Some(Value::Text(text))) if !is_word(text) => {
                    holes.push("the spacing".into())
                }
                _ => {
                    distance += 1;
                    holes.extend(
                        matches!(token, Shape::Any(_)).then(|| format!("word {distance} {anchor}")),
                    );
                }
            }
        }
        holes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::structure;

    /// Checks what varies between two `runs`, and which of the `others` then fit.
    #[track_caller]
    fn check(runs: [&str; 2], holes: &[&str], others: &[(&str, bool)]) {
        let read = |text: &str| Value::map([("output", structure(text, &Default::default()))]);
        let mut shape = Shape::of(&read(runs[0]));
        shape.widen(&read(runs[1]));
        assert_eq!(Vec::from_iter(shape.holes()), holes);
        for (other, fits) in others.iter().chain(&runs.map(|run| (run, true))) {
            assert_eq!(shape.fits(&read(other)), *fits, "{other}");
        }
    }

    #[test]
    fn only_the_word_that_varies_is_masked() {
        check(
            ["id: 87\ncount: 3", "id: 3\ncount: 3"],
            &["word 1 after \"id:\" in `output`"],
            &[("id: x\ncount: 3", true), ("id: 87\ncount: 4", false), ("id: 8 7\ncount: 3", false)],
        );
    }

    #[test]
    fn a_list_that_is_sorted_by_random_ids_keeps_its_content() {
        check(
            [r#"[{"id":1,"n":"a"},{"id":5,"n":"b"}]"#, r#"[{"id":2,"n":"b"},{"id":7,"n":"a"}]"#],
            &["`output[].id`", "the order of `output`"],
            &[
                (r#"[{"n":"b","id":0},{"id":0,"n":"a"}]"#, true),
                (r#"[{"id":1,"n":"a"},{"id":5,"n":"a"}]"#, false),
            ],
        );
    }

    #[test]
    fn a_map_with_random_names_keeps_its_values() {
        check(
            [r#"{"x1":1,"x2":2}"#, r#"{"y1":2,"y2":1}"#],
            &["the names in `output`"],
            &[(r#"{"a":2,"b":1}"#, true), (r#"{"a":2,"b":2}"#, false), (r#"{"a":2}"#, false)],
        );
    }

    #[test]
    fn a_specific_item_is_not_crowded_out_by_a_masked_one() {
        let shapes = [Shape::Any(None), Shape::Is(Value::Int(1))];
        assert!(fit_in_any_order(&shapes, &[Value::Int(1), Value::Int(2)]));
        assert!(!fit_in_any_order(&shapes, &[Value::Int(3), Value::Int(2)]));
    }

    #[test]
    fn equal_runs_mask_nothing() {
        check(["b a", "b a"], &[], &[("a b", false), ("b  a", false)]);
    }
}
