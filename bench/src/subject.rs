//! The one description of a subject from which every tester's adapter is made.

use crate::{meter, worker::Task};
use proptest::strategy::BoxedStrategy;
use std::fmt::Debug;

/// Implemented by [`subject!`].
pub trait Subject: Sized + 'static {
    type Model: Clone + Debug + Default;
    type Real;
    type Step: Clone + Debug;
    const OPERATIONS: &'static [Operation<Self>];

    fn new_real() -> Self::Real;
    /// Whether the step's guard holds and its arguments are in their domains.
    fn admits(model: &Self::Model, step: &Self::Step) -> bool;
    /// Takes the step on the model alone, as proptest-state-machine does to plan a sequence.
    fn advance(model: &mut Self::Model, step: Self::Step);
    /// Takes the step on both, and panics if they disagree.
    fn apply(model: &mut Self::Model, real: &mut Self::Real, step: Self::Step);
    fn check_invariant(model: &Self::Model, real: &Self::Real);
    /// The shortest failing sequence known.
    fn witness() -> Vec<Self::Step>;
    /// Returns the shrunk length, if statewise found a failure.
    fn run_statewise(task: &Task) -> Option<u64>;
}

/// An operation, as the peers see it.
pub struct Operation<S: Subject> {
    pub name: &'static str,
    pub enabled: fn(&S::Model) -> bool,
    pub proptest: fn(&S::Model) -> BoxedStrategy<S::Step>,
    pub chaos: fn(&S::Model, &mut chaos_theory::Source) -> S::Step,
    pub hegel: fn(&mut Machine<S>, hegel::TestCase),
}

/// A subject in the course of one sequence, with its steps and failures metered.
pub struct Machine<S: Subject> {
    pub model: S::Model,
    pub real: S::Real,
    length: u64,
}

impl<S: Subject> Default for Machine<S> {
    fn default() -> Self {
        Self { model: S::Model::default(), real: S::new_real(), length: 0 }
    }
}

impl<S: Subject<Real: Clone>> Clone for Machine<S> {
    fn clone(&self) -> Self {
        Self { model: self.model.clone(), real: self.real.clone(), length: self.length }
    }
}

impl<S: Subject> Machine<S> {
    #[inline]
    pub fn apply(&mut self, step: S::Step) {
        meter::count_step();
        self.length += 1;
        meter::watch(self.length, || S::apply(&mut self.model, &mut self.real, step));
    }

    #[inline]
    pub fn check_invariant(&self) {
        meter::watch(self.length, || S::check_invariant(&self.model, &self.real));
    }

    pub fn apply_and_check(&mut self, step: S::Step) {
        self.apply(step);
        self.check_invariant();
    }
}

/// A subject with its types erased, for lists of subjects.
pub struct Entry {
    pub name: &'static str,
    pub shortest_known: fn() -> usize,
    /// Returns the shrunk length, if the tester found a failure.
    pub test: fn(&Task) -> Option<u64>,
}

/// Declares a subject, as a constant `ENTRY`, with a test of its witness.
///
/// ```text
/// subject! {
///     "stack";
///     model: Vec<u8>;
///     real: Stack = Stack::new();
///     restore by clone;
///
///     op push(value: u8 in (0..8)) { model.push(value) } == { real.push(value) }
///     op get(index: usize below (model.len())) when (!model.is_empty())
///         { model[index] } == { real.get(index) }
///
///     invariant { model.len() } == { real.len() }
///     measure len: usize { real.len() }
///     witness { push(0) for _ in 0..9; get(8); }
/// }
/// ```
///
/// The left block of an operation runs on the model, and the right one must then give the same
/// result. Guards and `below` read only the model, because proptest-state-machine plans a whole
/// sequence before it runs any of it. A guard must rule out `below (0)`. Only a setting of
/// `strategies` makes use of `restore by clone`, which is optional.
macro_rules! subject {
    (
        $name:literal;
        $model:ident: $Model:ty;
        $real:ident: $Real:ty = $new_real:expr;
        $(restore by $clone:ident;)?
        $(
            op $op:ident($($arg:ident: $type:ident $(in ($range:expr))? $(below ($length:expr))?),*)
            $(when ($guard:expr))? $expected:block == $actual:block
        )+
        $(invariant $always_expected:block == $always_actual:block)*
        $(measure $measure:ident: $Measure:ty $reading:block)*
        $(witness {
            $($($witness_op:ident($($value:expr),*)),+ $(for $each:pat in $times:expr)?;)+
        })?
    ) => {
        pub const ENTRY: $crate::subject::Entry = $crate::subject::Entry {
            name: $name,
            shortest_known: || <Declared as $crate::subject::Subject>::witness().len(),
            test: $crate::testers::test::<Declared>,
        };

        struct Declared;

        #[derive(Clone, Debug)]
        #[allow(non_camel_case_types)]
        enum Step {
            $($op($($type),*)),+
        }

        // Each block is pasted into several functions, and need not use all that they offer.
        #[allow(unused_variables, unused_mut, unused_braces)]
        #[allow(clippy::unit_cmp, clippy::let_unit_value)]
        const _: () = {
            use $crate::domain::{Domain, domain};
            use $crate::subject::{Operation, Subject};
            use proptest::strategy::{Just, Strategy};

            impl Subject for Declared {
                type Model = $Model;
                type Real = $Real;
                type Step = Step;

                const OPERATIONS: &'static [Operation<Self>] = &[$({
                    fn enabled($model: &<Declared as Subject>::Model) -> bool {
                        true $(&& $guard)?
                    }
                    Operation {
                        name: stringify!($op),
                        enabled,
                        proptest: |$model| {
                            $(let $arg = domain!($type $(in $range)? $(below $length)?);)*
                            (Just(()), $(Domain::<$type>::proptest($arg)),*)
                                .prop_map(|((), $($arg),*)| Step::$op($($arg),*))
                                .boxed()
                        },
                        chaos: |$model, source| Step::$op($(
                            domain!($type $(in $range)? $(below $length)?)
                                .chaos(source, stringify!($arg))
                        ),*),
                        hegel: |machine, case| {
                            let $model = &machine.model;
                            case.assume(enabled($model));
                            let step = Step::$op($(
                                domain!($type $(in $range)? $(below $length)?).hegel(&case)
                            ),*);
                            machine.apply_and_check(step);
                        },
                    }
                }),+];

                fn new_real() -> Self::Real {
                    $new_real
                }

                fn admits($model: &Self::Model, step: &Step) -> bool {
                    match step {
                        $(Step::$op($($arg),*) => true $(&& $guard)?
                            $(&& domain!($type $(in $range)? $(below $length)?).admits($arg))*),+
                    }
                }

                fn advance($model: &mut Self::Model, step: Step) {
                    match step {
                        $(Step::$op($($arg),*) => { let _expected = $expected; })+
                    }
                }

                #[inline]
                fn apply($model: &mut Self::Model, $real: &mut Self::Real, step: Step) {
                    match step {
                        $(Step::$op($($arg),*) => {
                            let expected = $expected;
                            let actual = $actual;
                            assert_eq!(expected, actual);
                        })+
                    }
                }

                fn check_invariant($model: &Self::Model, $real: &Self::Real) {
                    $(assert_eq!($always_expected, $always_actual);)*
                }

                fn witness() -> Vec<Step> {
                    let mut steps = Vec::new();
                    $($($(for $each in $times)? {
                        steps.extend([$(Step::$witness_op($($value),*)),+]);
                    })+)?
                    steps
                }


                fn run_statewise(task: &$crate::worker::Task) -> Option<u64> {
                    $crate::testers::statewise::run! {
                        task, $model, $real, [$($clone)?]
                        {$(
                            $op($($arg: $type $(in ($range))? $(below ($length))?),*)
                            $(when ($guard))?;
                        )+}
                        { $($measure: $Measure $reading)* }
                    }
                }
            }
        };

        $(
            #[test]
            fn the_witness_fails_at_its_last_step() {
                // Naming the witness here leaves this test out for a subject without one.
                let operations = stringify!($($($witness_op)+)+);
                let fails = $crate::subject::fails_at_last_step::<Declared>();
                assert!(fails, "no failure after {operations}");
            }
        )?
    };
}
pub(crate) use subject;

#[cfg(test)]
pub fn fails_at_last_step<S: Subject>() -> bool {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    let mut steps = S::witness();
    let last = steps.pop().expect("a witness has steps");
    let mut machine = Machine::<S>::default();
    for step in steps {
        assert!(S::admits(&machine.model, &step), "{step:?} is not allowed");
        machine.apply_and_check(step);
    }
    assert!(S::admits(&machine.model, &last), "{last:?} is not allowed");
    catch_unwind(AssertUnwindSafe(move || machine.apply_and_check(last))).is_err()
}
