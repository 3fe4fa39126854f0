//! Ends a run whose threads cannot be asked to stop: one is stuck in a JavaScript built-in, or has not
//! come back since Ctrl-C, as from a database server that no longer answers.

mod leftovers;

pub use leftovers::{Kind, Leftover};

use crate::{Exit, signals};
use statewise_model::{BETWEEN_LOOKS, look_for_stall};
use std::time::Duration;
use std::{process, thread};

/// The time that a run has to clean up by itself after a signal.
const TIME_TO_WIND_UP: Duration = Duration::from_secs(15);

/// From now on, a run that is stuck is cleaned up after, and ends with the error that `report` gets.
pub fn stand_by(report: impl FnOnce(&str) -> Exit + Send + 'static) {
    thread::spawn(|| {
        let error = await_trouble();
        let was_interrupted = signals::interrupted();
        leftovers::clear_away();
        let exit = report(&error);
        process::exit(if was_interrupted { Exit::Interrupted } else { exit } as i32)
    });
}

fn await_trouble() -> String {
    let mut since_signal = Duration::ZERO;
    loop {
        thread::sleep(BETWEEN_LOOKS);
        if let Some(error) = look_for_stall() {
            return error;
        }
        since_signal += BETWEEN_LOOKS * u32::from(signals::interrupted());
        // With nothing left to clean up, the report may be waiting for its reader.
        if since_signal > TIME_TO_WIND_UP && leftovers::exist() {
            let seconds = TIME_TO_WIND_UP.as_secs();
            return format!(
                "the run had not stopped {seconds} s after the signal, and was cut off"
            );
        }
    }
}
