//! What `check` prints and saves. Each test starts this program again, to run one of the ignored ones.

use std::path::Path;
use std::process::Command;

#[derive(Default)]
struct Counter(u64);

#[statewise::machine]
impl Counter {
    #[op]
    fn add(&mut self, amount: u128) {
        self.0 += u64::from(amount > u128::from(u64::MAX));
    }

    #[op]
    fn read(&self) {
        assert!(self.0 < 2 || std::env::var_os("MENDED").is_some(), "the count is off");
    }

    #[op(when = false)]
    fn stuck(&self) {}
}

#[test]
#[ignore = "other tests run it"]
fn child_checks() {
    statewise::check::<Counter>();
}

#[test]
#[ignore = "other tests run it"]
fn child_runs() {
    let outcome = statewise::Check::<Counter>::new().run();
    panic!("my own panic, after {} steps with seed {}", outcome.steps, outcome.seed);
}

/// Whether the child passed, and all that it printed.
fn child(name: &str, folder: &Path, env: &[(&str, &str)]) -> (bool, String) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--ignored", "--exact", &format!("sessions::{name}")]).env("RUST_BACKTRACE", "0");
    let output = command
        .env("CARGO_MANIFEST_DIR", folder)
        .env("STATEWISE_SEED", "7")
        .envs(env.iter().copied())
        .output()
        .unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn saved(folder: &Path) -> Vec<std::path::PathBuf> {
    std::fs::read_dir(folder.join("statewise-failures"))
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .collect()
}

#[test]
fn a_failure_is_printed_once_saved_and_run_first() {
    let folder = tempfile::tempdir().unwrap();
    let (passed, text) = child("child_checks", folder.path(), &[]);
    assert!(
        !passed
            && text.contains(
                "Counter fails after 3 steps:\n\n    let mut machine = Counter::default();\n"
            ),
        "{text}"
    );
    // One is the test's own panic, and the other is the report of the machine's.
    assert_eq!(
        (text.matches("the count is off").count(), text.matches("panicked at").count()),
        (1, 2),
        "{text}"
    );
    let files = saved(folder.path());
    assert_eq!(files.len(), 1);

    let (passed, text) = child("child_checks", folder.path(), &[("STATEWISE_STEPS", "1")]);
    assert!(
        !passed && text.contains("fails after 3 steps") && text.contains("6 steps run"),
        "{text}"
    );

    let (passed, text) = child("child_checks", folder.path(), &[("MENDED", "1")]);
    assert!(passed && text.contains("statewise: Counter: `stuck` never ran"), "{text}");
    assert_eq!(saved(folder.path()), files);
}

#[test]
fn a_saved_failure_that_no_longer_fits_is_reported_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("statewise-failures")).unwrap();
    std::fs::write(
        folder.path().join("statewise-failures/old.json"),
        r#"{"subject": "Counter", "steps": ["gone"]}"#,
    )
    .unwrap();
    let (passed, text) = child("child_checks", folder.path(), &[("MENDED", "1")]);
    assert!(
        passed && text.contains("old.json no longer fits") && saved(folder.path()).len() == 1,
        "{text}"
    );
}

#[test]
fn run_touches_no_file_reads_the_environment_and_leaves_other_panics_alone() {
    let folder = tempfile::tempdir().unwrap();
    child("child_runs", folder.path(), &[]);
    assert!(saved(folder.path()).is_empty());
    let (_, text) =
        child("child_runs", folder.path(), &[("MENDED", "1"), ("STATEWISE_STEPS", "1_234")]);
    assert!(text.contains("my own panic, after 1234 steps with seed 7"), "{text}");
    let (_, text) = child("child_runs", folder.path(), &[("STATEWISE_TIME", "soon")]);
    assert!(text.contains("STATEWISE_TIME must be a time"), "{text}");
}

/// Its invariant fills a cache, which `set` forgets to clear.
#[derive(Default)]
struct Cached(u8, std::cell::OnceCell<u8>);

#[statewise::machine]
impl Cached {
    #[op]
    fn set(&mut self, value: u8) {
        self.0 = value;
    }

    #[invariant]
    fn agrees(&self) -> bool {
        *self.1.get_or_init(|| self.0) == self.0
    }
}

#[test]
#[ignore = "other tests run it"]
fn child_caches() {
    statewise::check::<Cached>();
}

#[test]
fn invariants_that_the_failure_needs_are_pasted_after_every_step() {
    let (_, text) = child("child_caches", tempfile::tempdir().unwrap().path(), &[]);
    assert!(
        text.contains(
            "    assert!(machine.agrees());\n    machine.set(1); assert!(machine.agrees());\n"
        ),
        "{text}"
    );
}
