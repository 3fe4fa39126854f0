//! What the oven should do. A signal without a transition changes nothing.

use super::Signal;

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq)]
pub enum Class {
    #[default]
    Init,
    Add,
    Run,
    Hold,
}

#[derive(Clone, Debug, Default)]
pub struct Specification {
    pub class: Class,
    pub is_open: bool,
    timer: u32,
    seconds_of_this_run: u32,
    seconds_of_ended_runs: u32,
}

impl Specification {
    /// Returns the output.
    pub fn send(&mut self, wait: u32, signal: Signal) -> u32 {
        self.pass(wait);
        match signal {
            Signal::AddTenSeconds => self.timer += 10,
            Signal::MoveDoor => self.is_open = !self.is_open,
            Signal::Start | Signal::StopOrClear => {}
        }
        match (self.class, signal) {
            (Class::Init | Class::Hold, Signal::AddTenSeconds) => self.enter(Class::Add),
            (Class::Add | Class::Hold, Signal::Start) if !self.is_open => self.enter(Class::Run),
            (Class::Add | Class::Hold, Signal::StopOrClear) => self.enter(Class::Init),
            (Class::Run, Signal::StopOrClear | Signal::MoveDoor) => self.enter(Class::Hold),
            _ => {}
        }
        self.seconds_of_ended_runs
    }

    pub fn await_timer(&mut self) -> u32 {
        self.pass(self.timer);
        self.seconds_of_ended_runs
    }

    fn pass(&mut self, seconds: u32) {
        if self.class == Class::Run {
            let running = seconds.min(self.timer);
            self.timer -= running;
            self.seconds_of_this_run += running;
            if self.timer == 0 {
                self.enter(Class::Init);
            }
        }
    }

    fn enter(&mut self, class: Class) {
        self.class = class;
        self.seconds_of_ended_runs += std::mem::take(&mut self.seconds_of_this_run);
        if class == Class::Init {
            self.timer = 0;
        }
    }
}
