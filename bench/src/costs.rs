//! What a tester costs when nothing fails: time a step, time to build, and memory.

use crate::cli::{Options, name_of};
use crate::report::table::{self, count, ratio};
use crate::{PACKAGE, Result, run::Run, subjects::CORRECT, testers::Tester, usage, worker::Task};
use std::{fs, path::Path, process::Command};

/// Long enough that the clock's 10 ms tick is an error of 1% at most.
const SPEED_CPU_MILLISECONDS: u64 = 1_000;
const MEMORY_STEPS: u64 = 100_000_000;

pub fn speed(options: &Options) -> Result<()> {
    let speeds = options.testers().map(|tester| Ok((tester, steps_a_second(tester)?)));
    let speeds: Vec<_> = speeds.collect::<Result<_>>()?;
    let peers = speeds.iter().filter(|(tester, _)| tester.is_peer());
    let fastest_peer = peers.map(|&(_, speed)| speed).reduce(f64::max);
    let profile = if cfg!(debug_assertions) { "debug" } else { "release" };
    table::print(
        &format!("Speed on a trivial subject, {profile} build"),
        &["Tester", "Steps a CPU second", "Against the fastest peer"],
        speeds.iter().map(|&(tester, speed)| {
            vec![name_of(tester), count(Some(speed)), ratio(fastest_peer.map(|peer| speed / peer))]
        }),
    );
    Ok(())
}

fn steps_a_second(tester: Tester) -> Result<f64> {
    let mut budget = 100_000;
    loop {
        let run = run_correct_subject(tester, budget)?;
        if run.cpu_milliseconds >= SPEED_CPU_MILLISECONDS {
            return Ok(run.steps as f64 * 1e3 / run.cpu_milliseconds as f64);
        }
        budget *= 3;
    }
}

fn run_correct_subject(tester: Tester, budget: u64) -> Result<Run> {
    let subject = CORRECT.name.to_owned();
    let run = Task { subject, tester, seed: 0, budget, setting: None }.in_new_process()?;
    if run.steps < budget {
        return Err(
            format!("{} stopped after {} of {budget} steps", name_of(tester), run.steps).into()
        );
    }
    Ok(run)
}

pub fn speed_in_debug_build(options: &Options) -> Result<()> {
    let testers: Vec<_> = options.testers().map(name_of).collect();
    cargo(Path::new(PACKAGE), &["run", "--", "speed", "--tester", &testers.join(",")])
}

pub fn memory() -> Result<()> {
    let run = run_correct_subject(Tester::Statewise, MEMORY_STEPS)?;
    let megabytes = run.peak_kilobytes as f64 / 1024.0;
    table::print(
        "Memory of statewise with a growing measure",
        &["Steps", "Peak, MB"],
        [vec![count(Some(run.steps as f64)), format!("{megabytes:.1}")]],
    );
    Ok(())
}

pub fn build_time() -> Result<()> {
    let library = Path::new(PACKAGE).join("../crates/statewise");
    let mut rows = vec![clean_build("statewise", &format!("statewise.path = {library:?}"))?];
    let peer = "proptest = '=1.12.0'\nproptest-state-machine = '=0.9.0'";
    rows.push(clean_build("proptest-state-machine", peer)?);
    table::print("Clean debug build", &["Tester", "CPU seconds"], rows);
    Ok(())
}

/// Builds an empty crate with these dependencies, and returns its row of the table.
fn clean_build(tester: &str, dependencies: &str) -> Result<Vec<String>> {
    let folder = Path::new(PACKAGE).join("target/clean-build");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(folder.join("src"))?;
    fs::write(folder.join("src/lib.rs"), "")?;
    let package = "[package]\nname = 'user'\nedition = '2024'\n[workspace]";
    fs::write(folder.join("Cargo.toml"), format!("{package}\n[dependencies]\n{dependencies}\n"))?;
    cargo(&folder, &["fetch"])?;
    let before = usage::children_cpu_milliseconds();
    cargo(&folder, &["build", "--target-dir", "target"])?;
    let seconds = (usage::children_cpu_milliseconds() - before) as f64 / 1e3;
    Ok(vec![tester.to_owned(), format!("{seconds:.1}")])
}

fn cargo(folder: &Path, words: &[&str]) -> Result<()> {
    let mut command = Command::new(env!("CARGO"));
    if !command.current_dir(folder).arg("--quiet").args(words).status()?.success() {
        return Err(format!("`cargo {}` failed in {}", words.join(" "), folder.display()).into());
    }
    Ok(())
}
