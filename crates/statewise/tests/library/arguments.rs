//! Each type is drawn over its whole domain, shrinks, and prints as Rust that gives it.

use crate::{failure, passes};
use statewise::Draw;
use statewise::generate::{any, list, one_of, option, span, text};
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::ops::{Bound, Range, RangeInclusive};
use std::time::Duration;

/// The least argument that `fails` is printed as the tokens of `least`, which do compile and fail.
macro_rules! shrinks {
    ($(#[$from:meta])? |$x:ident: $type:ty| $fails:expr, $($least:tt)+) => {{
        #[derive(Default)]
        struct One;

        #[statewise::machine]
        impl One {
            #[op]
            fn go(&self, $(#[$from])? $x: $type) {
                let fails = $fails;
                assert!(!fails);
            }
        }
        let expected = format!("let mut machine = One::default(); machine.go({});", stringify!($($least)+));
        assert_eq!(crate::pasting::squeezed(&failure::<One>().script), crate::pasting::squeezed(&expected));
        assert!(std::panic::catch_unwind(|| One.go($($least)+)).is_err());
    }};
}

#[test]
fn numbers() {
    shrinks!(|x: u8| x > 200, 201);
    shrinks!(|x: i64| x < -70_000, -70001);
    shrinks!(|x: i32| x.checked_neg().is_none(), -2147483648);
    shrinks!(|x: u64| x == u64::MAX, 18446744073709551615);
    shrinks!(|x: u128| x == u128::MAX, 340282366920938463463374607431768211455);
    shrinks!(|x: f64| x > 99.5, 100.0);
    shrinks!(
        #[from([0.0, f32::NAN])]
        |x: f32| x.is_nan(),
        f32::NAN
    );
    shrinks!(|x: Duration| x.as_secs() >= 5, std::time::Duration::from_secs(5));
}

#[test]
fn text_and_characters() {
    shrinks!(|x: bool| x, true);
    shrinks!(|x: char| x == '\n', '\n');
    shrinks!(|x: String| x.chars().count() > 20, String::from("aaaaaaaaaaaaaaaaaaaaa"));
    shrinks!(|x: &str| x.contains('"'), &String::from("\""));
    shrinks!(
        #[from(["a", "b"])]
        |x: &str| x == "b",
        &String::from("b")
    );
    shrinks!(
        #[from('x'..='z')]
        |x: char| x > 'x',
        'y'
    );
}

#[test]
fn compound_values() {
    shrinks!(|x: Option<(u8, bool)>| x.is_some_and(|(n, flag)| n > 3 && flag), Some((4, true)));
    shrinks!(|x: Result<u8, i8>| x.is_err(), Err(0));
    shrinks!(|x: [u8; 2]| x[1] > 0, [0, 1]);
    shrinks!(|x: &[u8]| x.len() > 99, &vec![0; 100]);
    shrinks!(|x: VecDeque<u8>| x.contains(&7), std::collections::VecDeque::from([7]));
    shrinks!(
        |x: HashSet<u8>| x.contains(&1),
        [1].into_iter().collect::<std::collections::HashSet<_, _>>()
    );
    shrinks!(
        |x: BTreeMap<u8, bool>| x.get(&1) == Some(&true),
        std::collections::BTreeMap::from([(1, true)])
    );
    shrinks!(|x: Range<u32>| x.len() > 2, 0..3);
    shrinks!(|x: Bound<u8>| matches!(x, Bound::Excluded(_)), std::ops::Bound::Excluded(0));
}

#[derive(Draw)]
struct Id(u8);

#[derive(Draw)]
struct Row<T> {
    #[from(10..20)]
    size: u8,
    r#type: T,
}

#[derive(Draw)]
enum Tree {
    Leaf,
    Fork(Box<Tree>, Box<Tree>),
    Tag { id: Id },
}

impl Tree {
    fn tags(&self) -> u32 {
        match self {
            Tree::Leaf => 0,
            Tree::Fork(left, right) => 2 * left.tags() + right.tags(),
            Tree::Tag { id } => u32::from(id.0 < 200),
        }
    }
}

#[test]
fn derived_types() {
    shrinks!(|x: Row<Id>| x.size >= 10 && x.r#type.0 > 0, Row { size: 10, r#type: Id(1) });
    shrinks!(
        |x: Tree| x.tags() > 1,
        Tree::Fork(Box::new(Tree::Tag { id: Id(0) }), Box::new(Tree::Leaf))
    );
}

#[test]
fn a_list_of_actions_meets_its_own_keys() {
    #[derive(Draw, PartialEq)]
    enum Action {
        Put(u64),
        Get(u64),
    }
    shrinks!(
        |x: Vec<Action>| x
            .windows(2)
            .any(|pair| matches!(pair, [Action::Put(a), Action::Get(b)] if a == b && *a > 999)),
        vec![Action::Put(1000), Action::Get(1000)]
    );
}

#[test]
fn nothing_is_drawn_from_outside_its_source() {
    const LATE: Duration = Duration::new(1_700_000_000, 1_000_000);

    #[derive(Default)]
    struct Bounds;

    #[statewise::machine]
    impl Bounds {
        #[op]
        fn numbers(
            &self,
            #[from(3..9)] low: i8,
            #[from(low + 1..=9)] high: i8,
            #[from(0.5..1.5)] share: f32,
            #[from(u64::MAX - 1..)] top: u64,
            any: f64,
        ) {
            assert!(
                3 <= low
                    && low < high
                    && high <= 9
                    && (0.5..1.5).contains(&share)
                    && top >= u64::MAX - 1
                    && any.is_finite()
            );
        }

        #[op]
        fn late(
            &self,
            #[from(LATE..LATE + Duration::from_nanos(900))] time: Duration,
            #[from([LATE])] exact: Duration,
        ) {
            assert!((LATE..LATE + Duration::from_nanos(900)).contains(&time) && exact == LATE);
        }

        #[op]
        fn times(
            &self,
            #[from(Duration::from_micros(1)..Duration::from_micros(5))] time: Duration,
        ) {
            assert!((1000..5000).contains(&time.as_nanos()));
        }

        #[op]
        fn generated(
            &self,
            #[from(list((text("xy", 1..3), any()), 2..=4))] pairs: Vec<(String, u8)>,
            #[from(option(one_of([5, 7])))] odd: Option<u8>,
            #[from(span(10..20))] range: RangeInclusive<u8>,
            #[from((0..10_000).step_by(2))] even: u32,
        ) {
            assert!(
                (2..=4).contains(&pairs.len())
                    && pairs.iter().all(
                        |(text, _)| ["x", "y", "xx", "xy", "yx", "yy"].contains(&text.as_str())
                    )
            );
            assert!(
                matches!(odd, None | Some(5 | 7))
                    && 10 <= *range.start()
                    && range.start() <= range.end()
                    && *range.end() < 20
                    && even.is_multiple_of(2)
            );
        }
    }
    passes::<Bounds>();
}

#[test]
fn a_choice_holds_though_its_collection_has_another_order_each_time() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    struct Id(u8);

    fn ids() -> HashSet<Id> {
        (0..8).map(Id).collect()
    }

    /// It fails on `link(Id(WRONG), Id(0))`.
    #[derive(Default)]
    struct Links<const WRONG: u8>;

    #[statewise::machine]
    impl<const WRONG: u8> Links<WRONG> {
        #[op]
        fn link(&self, #[from(ids())] a: Id, #[from(ids().into_iter().filter(|b| *b != a))] b: Id) {
            assert!(a != b && (a, b) != (Id(WRONG), Id(0)));
        }

        #[fingerprint]
        fn all(&self) -> u8 {
            0
        }
    }
    passes::<Links<8>>();
    for _ in 0..20 {
        let outcome =
            statewise::Check::<Links<3>>::new().strategy(statewise::Strategy::Enumerate).run();
        let steps = outcome.failure().map(|failure| failure.steps()[0].to_string());
        assert_eq!(steps.as_deref(), Some(r#"link(a: "Id(3)", b: "Id(0)")"#));
    }
}
