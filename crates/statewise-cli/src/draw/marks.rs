//! What a run did with the parts of a chart. Each mark has a sign, so that colour is never needed.

/// Where one arrow stands for several transitions, the mark listed last here counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Missed,
    Covered,
    OnPath,
    /// The state in which the failing step began, or a transition of that step.
    Failing,
}

/// By the chart's indices. A plain picture has none.
#[derive(Default)]
pub struct Marks {
    pub states: Vec<Option<Mark>>,
    pub transitions: Vec<Option<Mark>>,
}

impl Mark {
    pub fn class(self) -> &'static str {
        match self {
            Mark::Missed => "missed",
            Mark::Covered => "covered",
            Mark::OnPath => "on-path",
            Mark::Failing => "failing",
        }
    }

    /// What is written before a name or a label.
    pub fn sign(self) -> &'static str {
        match self {
            Mark::Missed => "○ ",
            Mark::Covered => "",
            Mark::OnPath => "► ",
            Mark::Failing => "✗ ",
        }
    }
}

impl Marks {
    pub fn state(&self, index: usize) -> Option<Mark> {
        *self.states.get(index)?
    }

    pub fn transition(&self, index: usize) -> Option<Mark> {
        *self.transitions.get(index)?
    }
}
