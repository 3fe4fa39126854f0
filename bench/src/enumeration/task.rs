//! One checker on one machine, in a process of its own so that its peak memory can be read.

use super::{checker::Checker, commit::Commit, counters::Counters, grid::Grid};
use crate::{Result, cli::name_of, cost::Cost, worker};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Shape {
    Counters,
    Commit,
    Grid,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Size {
    Small,
    Large,
}

#[derive(clap::Args)]
pub struct Task {
    pub shape: Shape,
    pub size: Size,
    pub checker: Checker,
}

impl Task {
    pub fn perform(&self) -> Result<()> {
        let visit_all = match (self.shape, self.size) {
            (Shape::Counters, Size::Small) => Checker::visit_all::<Counters<5>>,
            (Shape::Counters, Size::Large) => Checker::visit_all::<Counters<6>>,
            (Shape::Commit, Size::Small) => Checker::visit_all::<Commit<7>>,
            (Shape::Commit, Size::Large) => Checker::visit_all::<Commit<8>>,
            (Shape::Grid, Size::Small) => Checker::visit_all::<Grid<316>>,
            (Shape::Grid, Size::Large) => Checker::visit_all::<Grid<1_000>>,
        };
        Cost::report(|| visit_all(self.checker));
        Ok(())
    }

    pub fn in_new_process(&self) -> Result<Cost> {
        let (shape, size) = (name_of(self.shape), name_of(self.size));
        worker::result_of(&["enumerator".to_owned(), shape, size, name_of(self.checker)])
    }
}
