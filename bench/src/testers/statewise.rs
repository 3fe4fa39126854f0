//! statewise, through `#[statewise::machine]` as a user would write it.

use crate::worker::Task;
use statewise::{Check, Machine};

/// Returns the shrunk length, if there is a failure.
pub fn test<M: Machine + 'static>(task: &Task) -> Option<u64> {
    let outcome = Check::<M>::new().seed(task.seed).steps(task.budget).run();
    outcome.failure().map(|failure| failure.steps().len() as u64)
}

/// The body of `Subject::run_statewise`.
macro_rules! run {
    ($task:ident, $model:ident, $real:ident, [$($clone:ident)?] $operations:tt $measures:tt) => {{
        use $crate::testers::{Tester, statewise::{machine, test}};

        if let Some(setting) = $task.setting {
            machine!($model, $real, [$($clone: Clone)?] $operations $measures);
            $crate::strategies::erased::test::<Test>(setting, $task.seed, $task.budget)
        } else if $task.tester == Tester::Statewise {
            machine!($model, $real, [] $operations $measures);
            test::<Test>($task)
        } else {
            machine!($model, $real, [] $operations {});
            test::<Test>($task)
        }
    }};
}
pub(crate) use run;

/// Declares the machine `Test`.
macro_rules! machine {
    (
        $model:ident, $real:ident, [$($clone:ident: $Clone:ident)?]
        {$(
            $op:ident($($arg:ident: $type:ident $(in ($range:expr))? $(below ($length:expr))?),*)
            $(when ($guard:expr))?;
        )+}
        { $($measure:ident: $Measure:ty $reading:block)* }
    ) => {
        #[derive(Default $(, $Clone)?)]
        struct Test($crate::subject::Machine<Declared>);

        #[::statewise::machine($($clone)?)]
        impl Test {
            $(
                #[op $((when = { let $model = &self.0.model; $guard }))?]
                fn $op(
                    &mut self,
                    $(
                        $(#[from($range)])?
                        $(#[from(0..{ let $model = &self.0.model; $length })])?
                        $arg: $type
                    ),*
                ) {
                    self.0.apply(Step::$op($($arg),*));
                }
            )+

            #[invariant]
            fn agrees_with_model(&self) {
                self.0.check_invariant();
            }

            $(
                #[measure]
                fn $measure(&self) -> $Measure {
                    let ($model, $real) = (&self.0.model, &self.0.real);
                    $reading
                }
            )*
        }
    };
}
pub(crate) use machine;
