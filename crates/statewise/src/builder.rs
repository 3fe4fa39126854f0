//! Makes a machine into a system, with its design and its strategy.

use crate::subject::Subject;
use crate::watchdog::Watch;
use crate::{Machine, Strategy, panics};
use statewise_engine::{self as engine, Signature, Stop};
use std::marker::PhantomData;
use std::path::Path;

pub(crate) struct Builder<'a, M> {
    pub design: Option<&'a Path>,
    pub watch: &'a Watch,
    pub machine: PhantomData<fn() -> M>,
}

pub(crate) fn signature<M: Machine>() -> Result<Signature, String> {
    let signature = std::panic::catch_unwind(M::signature).map_err(|payload| {
        match panics::blame_test("a `#[from]` or a weight", payload) {
            Stop::Broken(reason) => reason,
            other => format!("{other:?}"),
        }
    })?;
    match signature.operations.iter().find(|op| !(0.0..f64::INFINITY).contains(&op.weight)) {
        Some(op) => Err(format!("the weight of `{}` must be a number, 0 or more", op.name)),
        None => Ok(signature),
    }
}

impl<'a, M: Machine> Builder<'a, M> {
    pub(crate) fn subject(&self) -> Result<Subject<'a, M>, String> {
        let signature = signature::<M>()?;
        #[cfg(feature = "design")]
        let design = self
            .design
            .map(|path| crate::design::load::<M>(path, &signature))
            .transpose()?
            .map(|design| Box::new(design) as _);
        #[cfg(not(feature = "design"))]
        let design = self.design.and(None);
        Ok(Subject::new(signature, design, self.watch))
    }

    pub(crate) fn strategy(
        &self,
        strategy: Option<Strategy>,
        depth: Option<usize>,
    ) -> Result<engine::Strategy, String> {
        let takes_a_depth =
            matches!(strategy, Some(Strategy::Enumerate | Strategy::Random | Strategy::Art));
        if depth.is_some() && !takes_a_depth {
            return Err("`.depth` needs the strategy `Enumerate`, `Random` or `Art`".into());
        }
        let signature = signature::<M>()?;
        Ok(match strategy {
            None | Some(Strategy::Preferences) if signature.has_preferences() => {
                engine::Strategy::Preferences
            }
            Some(Strategy::Preferences) => {
                return Err("no operation is marked with `#[op(preference)]`".into());
            }
            None | Some(Strategy::Search) => engine::Strategy::Search,
            Some(Strategy::Random) => engine::Strategy::Random,
            Some(Strategy::Art) => engine::Strategy::Art,
            Some(Strategy::Sarte(sarte)) => engine::Strategy::Sarte(sarte),
            Some(Strategy::Enumerate) => engine::Strategy::Enumerate,
            #[cfg(feature = "design")]
            Some(Strategy::Suite { method, extra_states }) => {
                let options =
                    statewise_model::Options { method, extra_states, ..Default::default() };
                engine::Strategy::Suite(crate::design::suite::<M>(
                    self.design,
                    &signature,
                    &options,
                )?)
            }
        })
    }
}
