//! Trials by profile.

use statewise::reliability::{KindOfUse, Profile, Trials};
use statewise::{Check, Machine, Verdict};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// It fails at a roll of 1, so in one roll of ten.
#[derive(Default)]
struct Die {
    rolls: u32,
}

#[statewise::machine]
impl Die {
    #[op]
    fn roll(&mut self, #[from(1..=10)] face: u8) {
        self.rolls += 1;
        assert_ne!(face, 1, "it fell off the table");
    }

    #[op]
    fn look(&self) {}

    #[state]
    fn fresh(&self) -> bool {
        self.rolls == 0
    }

    #[state]
    fn used(&self) -> bool {
        self.rolls > 0
    }
}

fn of<M: Machine + 'static>(profile: impl Into<Profile>) -> Trials<M> {
    Check::<M>::new().seed(1).reliability(profile)
}

fn only(op: &str) -> KindOfUse {
    KindOfUse::new(op).steps(1).weights([(op, 1)])
}

fn panic_of(work: impl FnOnce() + std::panic::UnwindSafe) -> String {
    *std::panic::catch_unwind(work).unwrap_err().downcast().unwrap()
}

#[test]
fn a_target_is_shown_by_the_trials_that_it_needs() {
    let run = of::<Die>(only("look")).failure_rate(1e-3).confidence(0.99).run();
    assert_eq!((run.reliability.trials(), run.verdict()), (4_603, Verdict::Passed));
}

#[test]
fn any_number_of_jobs_gives_the_same_figures_and_a_shrunk_failure() {
    let profile = Profile::new().kind(only("look")).kind(only("roll").steps(2));
    let run = |jobs| {
        of::<Die>(profile.clone()).trials(20_000).other_shares([("roll", 1)]).jobs(jobs).run()
    };
    let (one, three) = (run(1), run(3));
    assert_eq!(one.reliability, three.reliability);
    assert!((0.095..0.105).contains(&one.reliability.upper_bound().unwrap()));
    assert!((0.19..0.22).contains(&one.reliability.other_shares_bound().unwrap()));
    assert_eq!(three.outcome.failure().unwrap().steps()[0].to_string(), "roll(1)");
}

#[test]
fn a_life_test_covers_the_true_mean() {
    let run = of::<Die>(only("roll")).life_test(5_000).confidence(0.999).run();
    let mttf = run.reliability.life().unwrap().mttf;
    assert!((mttf.lower..mttf.upper.unwrap()).contains(&10.0) && mttf.lower > 9.0);
}

#[test]
fn stress_finds_what_the_profile_makes_rare() {
    let rare = only("look").weights([("look", 1e9), ("roll", 1.0)]);
    assert_eq!(of::<Die>(rare.clone()).trials(200).run().verdict(), Verdict::Passed);
    assert_eq!(of::<Die>(rare).trials(200).stress(2.0).run().verdict(), Verdict::Failed);
}

#[test]
fn a_fitted_profile_is_previewed_and_run() {
    let fitted = Check::<Die>::new().fit("case,op\n1,look\n1,look\n").unwrap();
    assert!(fitted.notes.contains(&"states that the log never shows: `used`".into()));
    let visits = of::<Die>(fitted.profile.clone()).preview().overall.visits;
    assert_eq!(visits, [("fresh".into(), 3.0), ("used".into(), 0.0)]);
    assert_eq!(of::<Die>(fitted.profile).trials(50).run().outcome.steps, 100);
}

#[test]
fn a_mistake_in_the_profile_or_the_settings_panics() {
    let text = panic_of(|| drop(of::<Die>(only("throw")).trials(1).run()));
    assert!(text.contains("profile.throw.weights.throw: there is no operation"), "{text}");
    assert!(panic_of(|| drop(of::<Die>(only("look")).run())).contains("give a failure rate"));
}

#[derive(Default)]
struct Leaky;

#[statewise::machine]
impl Leaky {
    #[op]
    fn open(&self) {
        static HANDLES: AtomicU64 = AtomicU64::new(0);
        assert!(HANDLES.fetch_add(1, Relaxed) < 980, "too many open handles");
    }
}

#[test]
fn a_reset_that_leaks_withholds_the_bound() {
    let run = of::<Leaky>(only("open")).trials(1_000).failure_rate(0.5).run();
    assert_eq!((run.reliability.upper_bound(), run.verdict()), (None, Verdict::Failed));
    assert!(run.reliability.to_string().contains("A reset may be leaving some state behind"));
}

/// It hangs on every thread but the first to take a step.
#[derive(Default)]
struct Jealous;

#[statewise::machine]
impl Jealous {
    #[op]
    fn enter(&self) {
        static OWNER: std::sync::OnceLock<std::thread::ThreadId> = std::sync::OnceLock::new();
        let this = std::thread::current().id();
        while *OWNER.get_or_init(|| this) != this {
            std::thread::park();
        }
    }
}

#[test]
fn a_hang_of_one_job_among_several_is_noticed() {
    let check = Check::<Jealous>::new().timeout(Duration::from_millis(300));
    let text = panic_of(|| drop(check.reliability(only("enter")).trials(1 << 40).jobs(2).run()));
    assert!(text.contains("it hangs") && text.contains("there are no figures"), "{text}");
}

#[test]
#[ignore = "another test runs it"]
fn child_passes() {
    of::<Die>(only("look")).failure_rate(0.01).assert();
}

#[test]
#[ignore = "another test runs it"]
fn child_fails() {
    of::<Die>(only("roll")).failure_rate(0.01).jobs(2).assert();
}

#[test]
fn assert_prints_the_figures_and_saves_the_failure() {
    let folder = tempfile::tempdir().unwrap();
    let child = |name: &str| {
        let mut command = std::process::Command::new(std::env::current_exe().unwrap());
        command.args(["--ignored", "--exact", &format!("reliability::{name}")]);
        let output = command.env("CARGO_MANIFEST_DIR", folder.path()).output().unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    };
    let (passed, text) = child("child_passes");
    assert!(passed && text.contains("The target of 1e-2 is shown"), "{text}");
    let (passed, text) = child("child_fails");
    assert!(
        !passed && text.contains("is not shown") && text.contains("machine.roll(1);"),
        "{text}"
    );
    assert_eq!(text.matches("it fell off the table").count(), 1, "{text}");
    assert_eq!(std::fs::read_dir(folder.path().join("statewise-failures")).unwrap().count(), 1);
}

#[test]
fn the_figures_can_be_written_as_json() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("result.json");
    let run = Check::<Die>::new().json(&path).reliability(only("look")).trials(30).run();
    assert_eq!(run.verdict(), Verdict::Passed);
    assert!(std::fs::read_to_string(path).unwrap().contains(r#""trials":30,"upper_bound":0.09"#));
}
