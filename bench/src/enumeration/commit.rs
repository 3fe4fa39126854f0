//! Two-phase commit: wide and shallow, with arguments that are picked from the state.

use super::checker::Space;

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq)]
enum Phase {
    #[default]
    Working,
    Prepared,
    Committed,
    Aborted,
}

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq)]
struct Member {
    phase: Phase,
    has_voted: bool,
    vote_arrived: bool,
}

#[derive(Clone, Debug, Hash, PartialEq)]
pub struct Commit<const MEMBERS: usize> {
    members: [Member; MEMBERS],
    decision: Option<Phase>,
}

impl<const MEMBERS: usize> Default for Commit<MEMBERS> {
    fn default() -> Self {
        Self { members: [Member::default(); MEMBERS], decision: None }
    }
}

#[statewise::machine(clone)]
impl<const MEMBERS: usize> Commit<MEMBERS> {
    #[op]
    fn prepare(&mut self, #[from(self.working())] member: usize) {
        self.members[member].phase = Phase::Prepared;
        self.members[member].has_voted = true;
    }

    #[op]
    fn give_up(&mut self, #[from(self.working())] member: usize) {
        self.members[member].phase = Phase::Aborted;
    }

    #[op(when = self.decision.is_none())]
    fn receive_vote(&mut self, #[from(self.voters())] member: usize) {
        self.members[member].vote_arrived = true;
    }

    #[op(when = self.may_commit())]
    fn commit(&mut self) {
        self.decision = Some(Phase::Committed);
    }

    #[op(when = self.decision.is_none())]
    fn abort(&mut self) {
        self.decision = Some(Phase::Aborted);
    }

    #[op(when = self.decision.is_some())]
    fn receive_decision(&mut self, #[from(0..MEMBERS)] member: usize) {
        self.members[member].phase = self.decision.expect("the guard holds");
    }

    #[invariant]
    fn members_agree(&self) -> bool {
        let any_is = |phase| self.members.iter().any(|member| member.phase == phase);
        !(any_is(Phase::Committed) && any_is(Phase::Aborted))
    }

    #[measure]
    fn is_decided(&self) -> bool {
        self.decision.is_some()
    }

    #[fingerprint]
    fn whole(&self) -> &Self {
        self
    }

    fn working(&self) -> impl Iterator<Item = usize> {
        (0..MEMBERS).filter(|&member| self.members[member].phase == Phase::Working)
    }

    fn voters(&self) -> impl Iterator<Item = usize> {
        (0..MEMBERS).filter(|&member| self.members[member].has_voted)
    }

    fn may_commit(&self) -> bool {
        self.decision.is_none() && self.members.iter().all(|member| member.vote_arrived)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Prepare(usize),
    GiveUp(usize),
    ReceiveVote(usize),
    Commit,
    Abort,
    ReceiveDecision(usize),
}

impl<const MEMBERS: usize> Space for Commit<MEMBERS> {
    type Action = Action;

    fn list_actions(&self, actions: &mut Vec<Action>) {
        actions.extend(self.working().map(Action::Prepare));
        actions.extend(self.working().map(Action::GiveUp));
        if self.decision.is_some() {
            actions.extend((0..MEMBERS).map(Action::ReceiveDecision));
        } else {
            actions.extend(self.voters().map(Action::ReceiveVote));
            actions.extend(self.may_commit().then_some(Action::Commit));
            actions.push(Action::Abort);
        }
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Prepare(member) => self.prepare(member),
            Action::GiveUp(member) => self.give_up(member),
            Action::ReceiveVote(member) => self.receive_vote(member),
            Action::Commit => self.commit(),
            Action::Abort => self.abort(),
            Action::ReceiveDecision(member) => self.receive_decision(member),
        }
    }

    fn is_sound(&self) -> bool {
        self.members_agree()
    }
}
