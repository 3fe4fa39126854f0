//! The versions of a program that one run holds against each other.

use crate::driver::{Program, Sending, Via};
use crate::file::ModelFile;
use statewise_model::{Located, Model, NOWHERE, Op};
use std::sync::Arc;

pub struct Lineup {
    /// With an operation for each law, and one for the upgrade.
    pub model: Arc<Model>,
    pub program: Program,
    /// The version that runs until the upgrade.
    pub old: Option<Program>,
    /// The version whose results the program's must agree with.
    pub reference: Option<Program>,
}

impl Lineup {
    pub fn new(
        file: &ModelFile,
        against: Option<&str>,
        upgrade_from: Option<&str>,
    ) -> Result<Lineup, String> {
        let (mut model, mut program) = file.with_laws();
        if upgrade_from.is_some() {
            if program.url.is_some() && program.resident.is_none() {
                return Err("--upgrade-from needs a program that statewise starts, and the model has only `system.url`".into());
            }
            let mut name = "upgrade".to_owned();
            while model.ops.iter().any(|op| op.name.value == name) {
                name += " version";
            }
            Arc::make_mut(&mut model).ops.push(Op::new(Located { value: name, place: NOWHERE }));
            program.ops.push(Sending { via: Some(Via::Upgrade), ..Sending::default() });
        }
        let version = |text: &str| file.command(text).map(|command| program.with_version(command));
        let old = upgrade_from.map(version).transpose()?;
        let mut reference =
            against.map(version).transpose()?.or_else(|| old.as_ref().map(|_| program.clone()));
        // The program has the fixed address.
        reference.iter_mut().for_each(|reference| reference.url = None);
        Ok(Lineup { model, program, old, reference })
    }

    /// How many copies of the program one job has.
    pub fn copies(&self) -> usize {
        1 + usize::from(self.reference.is_some())
    }
}
