//! Ways to run the `queens` command from a test.

use std::process::Command;
use std::sync::{Arc, Once};

use signal_hook::consts::SIGINT;

/// The command, with its arguments split at spaces.
pub fn queens(arguments: &str) -> Command {
    // If the tests run in the background, their commands would inherit an ignored SIGINT.
    // A handler, unlike that, is not inherited.
    static HANDLED: Once = Once::new();
    HANDLED.call_once(|| {
        signal_hook::flag::register_conditional_default(SIGINT, Arc::new(true.into())).unwrap();
    });
    let mut command = Command::new(env!("CARGO_BIN_EXE_queens"));
    command.args(arguments.split_whitespace()).env_remove("RAYON_NUM_THREADS");
    command
}

/// A script for `sh`, in which `"$0"` is the command.
#[cfg(unix)]
pub fn shell(script: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", script]).arg(queens("").get_program()).env_remove("RAYON_NUM_THREADS");
    shell
}

/// What a finished command left behind.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        Self {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Ran {
    /// The standard output of a command that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, Some(0), "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.success()).unwrap()
    }

    /// Checks for status 2, no output, and one line that contains `cause`.
    #[track_caller]
    pub fn refused(self, cause: &str) {
        assert_eq!((self.status, self.stdout.as_str()), (Some(2), ""), "{self:?}");
        assert!(self.stderr.lines().count() == 1 && self.stderr.contains(cause), "{self:?}");
    }
}

pub fn run(arguments: &str) -> Ran {
    finish(&mut queens(arguments))
}

pub fn finish(command: &mut Command) -> Ran {
    command.output().unwrap().into()
}

/// The rows of a file in `tests/data`, without its comments and its header.
pub fn table(name: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap();
    let rows = text.lines().filter(|line| !line.starts_with('#')).skip(1);
    rows.map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}
