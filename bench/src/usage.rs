//! What this process has used, as Linux reports it.

use std::fs;

/// Linux reports CPU time in hundredths of a second, whatever its timer's frequency.
const MILLISECONDS_A_TICK: u64 = 10;

pub fn own_cpu_milliseconds() -> u64 {
    user_and_system_time(11)
}

/// Counts the children that have been waited for, and their descendants.
pub fn children_cpu_milliseconds() -> u64 {
    user_and_system_time(13)
}

/// `position` counts fields after the program's name, which may itself hold spaces.
fn user_and_system_time(position: usize) -> u64 {
    let stat = read("stat");
    let (_, fields) = stat.rsplit_once(')').expect("stat names the program");
    let ticks = fields.split_whitespace().skip(position).take(2);
    ticks.map(number).sum::<u64>() * MILLISECONDS_A_TICK
}

pub fn peak_kilobytes() -> u64 {
    let status = read("status");
    let mut words = status.split_whitespace().skip_while(|&word| word != "VmHWM:");
    number(words.nth(1).expect("status has VmHWM"))
}

fn read(file: &str) -> String {
    fs::read_to_string(format!("/proc/self/{file}")).expect("the benchmark needs Linux's /proc")
}

fn number(field: &str) -> u64 {
    field.parse().expect("the field is a number")
}
