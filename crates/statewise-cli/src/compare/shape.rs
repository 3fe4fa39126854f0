//! What several runs of one program have in common.

use super::structure::{WORDS, is_word, words};
use statewise_engine::Value;
use statewise_model::same;
use std::collections::{BTreeSet, HashSet};

/// How the name of a hole starts, if it is an order that varies.
pub const ORDER: &str = "the order of ";

#[derive(Clone)]
pub enum Shape {
    /// It varies, but is always of the sort that this is, if of any.
    Any(Option<Value>),
    Is(Value),
    List(Vec<Shape>, Order),
    Map(Vec<(String, Shape)>),
    /// A map whose names vary, as a list of pairs in any order.
    Pairs(Box<Shape>),
    /// A text in JSON, as a line of words.
    Text(Box<Shape>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Fixed,
    Varies,
}

fn pairs(fields: &[(String, Value)]) -> Value {
    fields.iter().map(|(name, field)| Value::List(vec![name.into(), field.clone()])).collect()
}

/// Whether `value` is of the sort of `example`. An id or a time must not turn into null or into a word.
fn is_alike(example: &Value, value: &Value) -> bool {
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    match (example, value) {
        (Value::Text(example), Value::Text(text)) => {
            has_digit(text) || !has_digit(example) && (example.is_empty() || !text.is_empty())
        }
        (Value::Int(_) | Value::Float(_), Value::Int(_) | Value::Float(_))
        | (Value::Bool(_), Value::Bool(_)) => true,
        _ => example == value,
    }
}

/// The words of `text`, if it has several.
fn several_words(text: &str) -> Option<Value> {
    Some(words(text)).filter(|line| line.nested_count() > 2)
}

/// Every scalar, word and name in `value`.
fn collect_atoms(value: &Value, atoms: &mut HashSet<Value>) {
    match value {
        Value::List(items) => items.iter().for_each(|item| collect_atoms(item, atoms)),
        Value::Map(fields) => fields.iter().for_each(|(name, field)| {
            atoms.insert(name.into());
            collect_atoms(field, atoms)
        }),
        scalar => {
            if let Value::Text(text) = scalar {
                several_words(text).iter().for_each(|line| collect_atoms(line, atoms));
            }
            atoms.insert(scalar.clone());
        }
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
            (Shape::Any(example), _) => {
                example.as_ref().is_none_or(|example| is_alike(example, value))
            }
            (Shape::Text(shape), Value::Text(text)) => shape.fits(&words(text)),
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
            Shape::Is(own) if !atoms.contains(own) => {
                let line = if let Value::Text(text) = own { several_words(text) } else { None };
                *self = line.map_or(Shape::Any(Some(own.clone())), |line| {
                    Shape::Text(Box::new(Shape::of(&line)))
                });
                self.blank_absent(atoms);
            }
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
            Shape::Pairs(shape) | Shape::Text(shape) => shape.blank_absent(atoms),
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
            (Shape::Text(shape), Value::Text(text)) => shape.loosen(&words(text)),
            (Shape::Is(own) | Shape::Any(Some(own)), _) => {
                let wider = if is_alike(own, value) {
                    Some(own.clone())
                } else {
                    is_alike(value, own).then(|| value.clone())
                };
                *self = Shape::Any(wider)
            }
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
            Shape::Text(shape) => shape.list_holes(path, holes),
            Shape::Any(_) => drop(holes.insert(place(""))),
            Shape::Map(shapes) => shapes.iter().for_each(|(name, shape)| match name.as_str() {
                WORDS => holes.extend(shape.word_holes().iter().map(|word| {
                    format!("{word} in `{}`", path.trim_start_matches('.').trim_end_matches("[]"))
                })),
                _ => shape.list_holes(&format!("{path}.{name}"), holes),
            }),
            Shape::List(shapes, order) => {
                holes.extend((*order == Order::Varies).then(|| place(ORDER)));
                // Where only some vary, scalars side by side mean different things, as in a row.
                let is_row = shapes.iter().any(|shape| matches!(shape, Shape::Is(_)));
                for (index, shape) in shapes.iter().enumerate() {
                    let index = if is_row { index.to_string() } else { String::new() };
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
            Vec::from_iter((*order == Order::Varies).then(|| format!("{ORDER}the words")));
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
            &[
                ("id: x1\ncount: 3", true),
                ("id: None\ncount: 3", false),
                ("id: 87\ncount: 4", false),
                ("id: 8 7\ncount: 3", false),
            ],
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
    fn a_masked_value_keeps_its_sort_and_a_text_its_other_words() {
        check(
            [
                r#"{"at":1.5,"next":"/items?session=a1&offset=4"}"#,
                r#"{"at":2,"next":"/items?session=b2&offset=4"}"#,
            ],
            &["`output.at`", "word 1 after \"session\" in `output.next`"],
            &[
                (r#"{"at":9,"next":"/items?session=c3&offset=4"}"#, true),
                (r#"{"at":null,"next":"/items?session=c3&offset=4"}"#, false),
                (r#"{"at":9,"next":"/items?session=c3&offset=5"}"#, false),
            ],
        );
    }

    #[test]
    fn a_map_with_random_names_keeps_its_values() {
        check(
            [r#"{"x1":1,"x2":2}"#, r#"{"y1":2,"y2":1}"#],
            &["the names in `output`"],
            &[(r#"{"a1":2,"b2":1}"#, true), (r#"{"a1":2,"b2":2}"#, false), (r#"{"a1":2}"#, false)],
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
