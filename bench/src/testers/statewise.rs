//! statewise, through `#[statewise::machine]` as a user would write it.

/// The body of `Subject::run_statewise`.
macro_rules! run {
    ($task:ident, $model:ident, $real:ident, $operations:tt $measures:tt) => {
        if $task.tester == $crate::testers::Tester::Statewise {
            $crate::testers::statewise::check!($task, $model, $real, $operations $measures)
        } else {
            $crate::testers::statewise::check!($task, $model, $real, $operations {})
        }
    };
}
pub(crate) use run;

macro_rules! check {
    (
        $task:ident, $model:ident, $real:ident,
        {$(
            $op:ident($($arg:ident: $type:ident $(in ($range:expr))? $(below ($length:expr))?),*)
            $(when ($guard:expr))?;
        )+}
        { $($measure:ident: $Measure:ty $reading:block)* }
    ) => {{
        #[derive(Default)]
        struct Test($crate::subject::Machine<Declared>);

        #[::statewise::machine]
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

        let outcome = ::statewise::Check::<Test>::new().seed($task.seed).steps($task.budget).run();
        outcome.failure().map(|failure| failure.steps().len() as u64)
    }};
}
pub(crate) use check;
