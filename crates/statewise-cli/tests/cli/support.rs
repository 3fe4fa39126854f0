use serde_json::Value as Json;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;

/// A folder with `model.yaml` and the shell script `program`. Scratch folders go in its `tmp`.
pub struct Project(TempDir);

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn repository() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

impl Project {
    pub fn empty() -> Project {
        let project = Project(tempfile::Builder::new().prefix("a project ").tempdir().unwrap());
        fs::create_dir(project.path("tmp")).unwrap();
        project
    }

    /// The model runs `program` unless it has a `system` of its own.
    pub fn new(program: &str, model: &str) -> Project {
        let project = Project::empty();
        let system =
            if model.contains("system:") { "" } else { "\nsystem: { command: ./program }\n" };
        project.write("model.yaml", format!("{model}{system}"));
        project.script("program", program);
        project
    }

    /// A copy of a folder of `examples`, without the failures that a developer has saved there.
    pub fn example(name: &str) -> Project {
        let project = Project::empty();
        for entry in fs::read_dir(repository().join("examples").join(name)).unwrap() {
            let path = entry.unwrap().path();
            if path.is_file() {
                project.copy(&path, path.file_name().unwrap().to_str().unwrap());
            }
        }
        project
    }

    /// With a copy of a program from `fixtures`.
    pub fn with_fixture(self, name: &str) -> Project {
        self.copy(&repository().join("crates/statewise-cli/tests/cli/fixtures").join(name), name);
        self
    }

    /// Another process writes it, since a file that this one has had open for writing may be
    /// inherited by another test's child and then cannot be run.
    fn copy(&self, origin: &Path, name: &str) {
        assert!(Command::new("cp").arg(origin).arg(self.path(name)).status().unwrap().success());
    }

    pub fn script(&self, name: &str, body: &str) {
        self.write("draft", format!("#!/bin/sh\nHERE='{}'\n{body}\n", self.0.path().display()));
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        self.copy(&self.path("draft"), name);
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).into_iter().flatten();
        entries.map(|entry| format!("{name}/{}", entry.unwrap().file_name().display())).collect()
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("TMPDIR", self.path("tmp"));
        command
    }

    pub fn statewise(&self, args: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_statewise"));
        command.args(args.split_whitespace());
        command
    }

    /// Every run also shows that no scratch folder is left behind.
    pub fn finish(&self, output: Output) -> Run {
        assert_eq!(self.list("tmp"), [""; 0]);
        Run::from(output)
    }

    pub fn run(&self, args: &str) -> Run {
        self.finish(self.statewise(args).output().unwrap())
    }

    /// A repeatable search of `model.yaml`, as JSON.
    pub fn test(&self, steps: u64) -> Run {
        self.run(&format!("test model.yaml --json --seed 1 --jobs 1 --steps {steps}"))
    }

    pub fn shell(&self, script: &str) -> Run {
        let scratch = tempfile::tempdir().unwrap();
        self.command("sh")
            .env("TMPDIR", scratch.path())
            .args(["-c", script])
            .output()
            .unwrap()
            .into()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Run {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Run {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Run {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(all.contains(text), "no {text:?} in:\n{all}");
        self
    }

    pub fn json(&self) -> Json {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// The steps of each failure, as in `put(a,1) get(a)`.
    pub fn failures(&self) -> Vec<String> {
        let step = |step: &Json| {
            let args = step["args"]
                .as_object()
                .unwrap()
                .values()
                .map(|arg| arg.to_string().replace('"', ""));
            format!("{}({})", step["op"].as_str().unwrap(), args.collect::<Vec<_>>().join(","))
                .replace("()", "")
        };
        let steps = |failure: &Json| {
            failure["steps"].as_array().unwrap().iter().map(step).collect::<Vec<_>>().join(" ")
        };
        self.json()["failures"].as_array().unwrap().iter().map(steps).collect()
    }

    /// The operations of the first failure.
    pub fn ops(&self) -> Vec<String> {
        let name = |step: &Json| step["op"].as_str().unwrap().to_owned();
        self.json()["failures"][0]["steps"].as_array().unwrap().iter().map(name).collect()
    }

    /// Checks that the first failure is this `check` after these `steps`.
    #[track_caller]
    pub fn fails(self, check: &str, steps: &str) -> Run {
        let run = self.exits(1);
        assert_eq!(
            (run.json()["failures"][0]["check"].as_str().unwrap(), run.failures()[0].as_str()),
            (check, steps),
            "{}",
            run.stdout
        );
        run
    }
}

/// A counter in the file `n` that prints its value. `fault` runs before the value is saved.
pub fn counter(fault: &str) -> String {
    format!(
        r#"n=0; [ -f n ] && read -r n <n
        case $1 in up) n=$((n + 1)) ;; down) n=$((n - 1)) ;; esac
        {fault}
        [ "$1" = show ] || echo $n >n
        echo $n"#
    )
}

/// The model of a [`counter`] that stays between 0 and `most`.
pub fn counter_model(most: u32) -> String {
    format!(
        "
vars: {{ n: 0 }}
ops:
  up: {{ when: n < {most}, run: up, do: n++ }}
  down: {{ when: n > 0, run: down, do: n-- }}
  show: {{ run: show, readonly: true, output: n }}
"
    )
}
