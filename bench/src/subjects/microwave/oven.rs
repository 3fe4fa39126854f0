//! The controller as the paper gives it, with the timer, magnetron and door that it drives.

use super::Signal;

#[derive(Clone, Default)]
pub struct Oven {
    /// The controller's OUT, RUN and STOP.
    out: u32,
    run: u32,
    stop: bool,
    elapsed: u32,
    timer: u32,
    is_running: bool,
    is_open: bool,
    pub seconds_run_while_open: u32,
}

impl Oven {
    /// Returns the output.
    pub fn send(&mut self, wait: u32, signal: Signal) -> u32 {
        self.pass(wait);
        match signal {
            Signal::AddTenSeconds => self.timer += 10,
            Signal::Start => (self.is_running, self.run, self.stop) = (true, self.clock(), false),
            Signal::StopOrClear if self.stop => {
                (self.timer, self.stop, self.run, self.is_running) = (0, false, 0, false);
            }
            Signal::StopOrClear => {
                self.stop = true;
                self.end_run();
            }
            Signal::MoveDoor => {
                self.is_open = !self.is_open;
                if self.run != 0 {
                    self.end_run();
                }
            }
        }
        self.out
    }

    pub fn await_timer(&mut self) -> u32 {
        if self.is_running {
            self.pass(self.timer);
        }
        self.out
    }

    fn clock(&self) -> u32 {
        1 + self.elapsed
    }

    fn pass(&mut self, seconds: u32) {
        let running = if self.is_running { seconds.min(self.timer) } else { 0 };
        self.elapsed += running;
        self.timer -= running;
        if self.is_open {
            self.seconds_run_while_open += running;
        }
        if self.is_running && self.timer == 0 {
            self.stop = false;
            self.end_run();
        }
        self.elapsed += seconds - running;
    }

    fn end_run(&mut self) {
        self.out += self.clock() - self.run;
        (self.run, self.is_running) = (0, false);
    }
}
