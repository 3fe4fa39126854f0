//! Labels without an order: a device that loses power while rolling back an update keeps running
//! the version that failed.

use crate::subject::subject;

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq)]
enum Phase {
    #[default]
    Idle,
    Downloading,
    Downloaded,
    Verified,
    Staged,
    OnTrial,
    RollingBack,
}

#[derive(Clone, Copy)]
enum Event {
    Offer(u8),
    Complete,
    Verify,
    Stage,
    PowerCycle,
    Healthy,
    Unhealthy,
    Cancel,
}

#[derive(Clone, Debug, Default)]
struct Device {
    phase: Phase,
    trusted: u8,
    offered: u8,
    running: u8,
}

impl Device {
    fn handle(&mut self, event: Event) {
        use {Event::*, Phase::*};
        self.phase = match (self.phase, event) {
            (Idle, Offer(version)) => {
                self.offered = version;
                Downloading
            }
            (Downloading, Complete) => Downloaded,
            (Downloaded, Verify) => Verified,
            (Verified, Stage) => Staged,
            (Staged, PowerCycle) => {
                self.running = self.offered;
                OnTrial
            }
            (OnTrial, Healthy) => {
                self.trusted = self.running;
                Idle
            }
            (OnTrial, Unhealthy) => RollingBack,
            // Anything unexpected abandons the update.
            _ => {
                self.running = self.trusted;
                Idle
            }
        };
    }

    fn faulty_power_cycle(&mut self) {
        match self.phase {
            Phase::RollingBack => self.phase = Phase::Idle,
            _ => self.handle(Event::PowerCycle),
        }
    }
}

subject! {
    "updater";
    model: Device;
    real: Device = Device::default();

    op offer(version: u8)
        { model.handle(Event::Offer(version)) } == { real.handle(Event::Offer(version)) }
    op complete() { model.handle(Event::Complete) } == { real.handle(Event::Complete) }
    op verify() { model.handle(Event::Verify) } == { real.handle(Event::Verify) }
    op stage() { model.handle(Event::Stage) } == { real.handle(Event::Stage) }
    op power_cycle() { model.handle(Event::PowerCycle) } == { real.faulty_power_cycle() }
    op healthy() { model.handle(Event::Healthy) } == { real.handle(Event::Healthy) }
    op unhealthy() { model.handle(Event::Unhealthy) } == { real.handle(Event::Unhealthy) }
    op cancel() { model.handle(Event::Cancel) } == { real.handle(Event::Cancel) }

    invariant { model.running } == { real.running }
    measure phase: Phase { real.phase }
    witness { offer(1); complete(); verify(); stage(); power_cycle(); unhealthy(); power_cycle(); }
}
