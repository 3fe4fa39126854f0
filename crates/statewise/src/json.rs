//! The file that `Check::json` names.

use crate::Machine;
use statewise_engine::{Ending, Outcome, Value};
use statewise_store::RunResult;
use std::path::PathBuf;

pub(crate) struct JsonFile {
    pub path: Option<PathBuf>,
    #[cfg_attr(not(feature = "design"), expect(dead_code))]
    pub design: Option<PathBuf>,
}

impl JsonFile {
    /// Writes `outcome`, whose failures are saved in `files`. A file that is lost spoils a pass.
    pub fn write<M: Machine>(
        &self,
        outcome: &mut Outcome,
        files: &[Option<PathBuf>],
        jobs: usize,
        more: impl FnOnce() -> Vec<(&'static str, Value)>,
    ) {
        let Some(path) = &self.path else { return };
        let mut result = RunResult::new(std::any::type_name::<M>(), outcome.clone(), jobs);
        result.files.iter_mut().zip(files).for_each(|(slot, file)| slot.clone_from(file));
        result.more = more();
        #[cfg(feature = "design")]
        result.more.extend(self.design.as_ref().and_then(|path| {
            let design = crate::design::load::<M>(path, &M::signature()).ok()?;
            Some(("chart", design.oracle().model().chart.to_value()))
        }));
        let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        let text = result.to_json().to_json() + "\n";
        if let Err(error) = folder.and_then(|()| statewise_store::replace(path, &text)) {
            let error = format!("cannot write {}: {error}", path.display());
            outcome.ending = Ending::Broken(error, Vec::new());
        }
    }
}
