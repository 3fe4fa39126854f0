//! Machines with `async` methods.

use crate::pasting::pastes;
use crate::{failure, steps};
use statewise::{Check, Verdict};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

fn runtime(threads: usize) -> Runtime {
    match threads {
        0 => Builder::new_current_thread().build().unwrap(),
        _ => Builder::new_multi_thread().worker_threads(threads).build().unwrap(),
    }
}

/// Nothing awaits its task, so only statewise can notice that it has panicked.
struct Actor<const THREADS: usize>(UnboundedSender<u8>);

#[statewise::machine(runtime = runtime(THREADS))]
impl<const THREADS: usize> Actor<THREADS> {
    #[init]
    async fn spawn() -> Self {
        let (sender, mut receiver) = unbounded_channel();
        tokio::spawn(async move {
            while let Some(message) = receiver.recv().await {
                assert!(message < 100, "too large");
            }
        });
        Actor(sender)
    }

    #[op]
    async fn send(&self, message: u8) {
        let _ = self.0.send(message);
    }

    #[op]
    fn poke(&mut self) {
        tokio::spawn(async {});
    }

    #[invariant]
    async fn answers(&self) -> bool {
        tokio::spawn(async { true }).await.unwrap()
    }
}

#[test]
fn a_panic_in_a_task_fails_the_step() {
    assert_eq!(steps::<Actor<0>>(), "send(100)");
    assert_eq!(steps::<Actor<2>>(), "send(100)");
    assert!(failure::<Actor<2>>().fault.message.ends_with("too large"));
}

#[test]
#[allow(unused_mut)]
fn the_pasted_code_builds_the_runtime() {
    pastes!(Actor<0>, {
        let runtime = <Actor<0> as statewise::Machine>::runtime();
        let mut machine = runtime.run(Actor::<0>::spawn());
        runtime.run(machine.send(100));
    });
}

#[test]
fn no_task_outlives_a_reset_and_other_runtimes_are_left_alone() {
    static TASKS: AtomicU64 = AtomicU64::new(0);
    struct Task;

    impl Drop for Task {
        fn drop(&mut self) {
            TASKS.fetch_sub(1, Relaxed);
        }
    }

    #[derive(Default)]
    struct Spawner(u64);

    #[statewise::machine(runtime = runtime(0))]
    impl Spawner {
        #[op]
        async fn spawn(&mut self) {
            self.0 += 1;
            assert_eq!(TASKS.fetch_add(1, Relaxed) + 1, self.0);
            let task = Task;
            tokio::spawn(async move {
                std::future::pending::<()>().await;
                drop(task)
            });
        }

        #[op(when = self.0 == 1)]
        fn panic_elsewhere(&self) {
            let elsewhere = || {
                runtime(0)
                    .block_on(async { tokio::spawn(async { panic!("not ours") }).await.is_err() })
            };
            assert!(std::thread::spawn(elsewhere).join().unwrap());
        }
    }
    let outcome = Check::<Spawner>::new().seed(1).steps(300).run();
    assert_eq!((outcome.verdict(), outcome.never_ran().len()), (Verdict::Passed, 0));
}
