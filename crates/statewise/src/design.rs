//! Reads the chart that `.design` names. This is all that needs the model crate.

use crate::Machine;
use crate::representation::Follower;
use statewise_engine::{Breach, Coverage, Signature, Stop, Suite, Trail, Value};
use statewise_model::{Design, Format, Options, Predicate, Source, Vars, import};
use std::any::Any;
use std::path::Path;
use std::sync::Arc;

/// The suite of the chart in the file `design`.
pub(crate) fn suite<M: Machine>(
    design: Option<&Path>,
    signature: &Signature,
    options: &Options,
) -> Result<Arc<dyn Suite>, String> {
    let design = design.ok_or("a suite is derived from a chart; name one with `.design`")?;
    Ok(Arc::new(load::<M>(design, signature)?.plan(signature, options)?))
}

pub(crate) fn load<M: Machine>(path: &Path, signature: &Signature) -> Result<Design, String> {
    let name = path.display().to_string();
    let text =
        std::fs::read_to_string(path).map_err(|error| format!("cannot read {name}: {error}"))?;
    let source = Source::new(name, text.trim_start_matches('\u{feff}').to_owned());
    let format = Format::of(&source.name, &source.text).ok_or_else(|| {
        format!(
            "{} is no chart: the formats are Mermaid, PlantUML, SCXML, DOT and GraphWalker JSON",
            source.name
        )
    })?;
    let chart = import(format, &source.text).map_err(|error| source.render(&error))?;
    let predicates: Vec<_> = M::predicates()
        .iter()
        .map(|predicate| Predicate { name: predicate.name, state: predicate.state })
        .collect();
    Design::new(source, chart, signature, &M::measure_names(), &predicates)
}

impl Follower for Design {
    fn follow(
        &mut self,
        step: Option<(usize, &[Value])>,
        readings: &[Value],
    ) -> Result<Option<Breach>, Stop> {
        match step {
            Some((op, args)) => self.step(op, args, readings),
            None => self.reset(readings),
        }
    }

    fn state(&self) -> Option<String> {
        Design::state(self)
    }

    fn label(&self) -> i64 {
        Design::label(self)
    }

    fn taken(&self) -> Vec<usize> {
        self.oracle().taken()
    }

    fn fingerprint(&self) -> u64 {
        self.oracle().fingerprint()
    }

    fn state_names(&self) -> Vec<String> {
        self.oracle().state_names()
    }

    fn is_in(&self, state: &str) -> bool {
        self.oracle().is_in(state)
    }

    fn save(&self) -> Box<dyn Any> {
        Box::new(Design::save(self))
    }

    fn restore(&mut self, saved: &dyn Any) {
        Design::restore(self, saved.downcast_ref::<Vars>().expect("it is what `save` gave"));
    }

    fn leads(&self, signature: &Signature) -> Vec<Trail> {
        Design::leads(self, signature)
    }

    fn coverage(&self) -> Coverage {
        Design::coverage(self)
    }
}
