//! A scratch folder for the tests of checkpoints, in which commands run and files are edited.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use queens::Engine;

use crate::common::{Ran, finish, queens};

pub fn engines_for(n: usize) -> impl Iterator<Item = &'static Engine> {
    Engine::ALL.iter().filter(move |&&engine| engine != Engine::Sweep || n.is_multiple_of(2))
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = queens(arguments);
        command.current_dir(&self.0);
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        finish(&mut self.command(arguments))
    }

    /// Runs a shell script that can call `queens`.
    pub fn shell(&self, script: &str) -> Ran {
        let programs = Path::new(env!("CARGO_BIN_EXE_queens")).parent().unwrap();
        let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
        finish(Command::new("sh").args(["-ec", script]).env("PATH", path).current_dir(&self.0))
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// Runs a count with this checkpoint, and gives the file.
    pub fn count(&self, arguments: &str, name: &str) -> File {
        self.run(&format!("count {arguments} --checkpoint {name}")).success();
        File::parse(&self.read(name))
    }
}

/// An undamaged checkpoint, read and written by the documented rules and not by the product's code.
/// The lines of its runs are checked, and left out.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// The header without its checksum.
    pub fields: String,
    /// Sorted.
    pub records: Vec<(u32, u128)>,
}

impl File {
    pub fn parse(text: &str) -> Self {
        let (fields, rest) = text.split_once("checksum ").unwrap();
        let record = |line: &str| {
            let words: Vec<&str> = line.split(' ').collect();
            (words[0].parse().unwrap(), words[1].parse().unwrap())
        };
        let (runs, records): (Vec<_>, Vec<_>) =
            rest.lines().skip(1).partition(|line| line.starts_with("run "));
        let mut file =
            Self { fields: fields.into(), records: records.into_iter().map(record).collect() };
        let without_runs = runs.iter().fold(text.to_owned(), |text, run| {
            text.replace(&file.line(run.rsplit_once(' ').unwrap().0), "")
        });
        assert_eq!(file.text(), without_runs);
        file.records.sort_unstable();
        file
    }

    pub fn text(&self) -> String {
        let records =
            self.records.iter().map(|(unit, value)| self.line(&format!("{unit} {value}")));
        format!("{}checksum{}{}", self.fields, self.line(""), records.collect::<String>())
    }

    /// The text with its checksum.
    pub fn line(&self, text: &str) -> String {
        let covered = format!("{}{}", self.fields, text.to_lowercase());
        format!("{text} {:08x}\n", crc32fast::hash(covered.as_bytes()))
    }

    /// The line, from 1, in which `text` has the record at this index.
    pub fn line_of(&self, record: usize) -> usize {
        self.fields.lines().count() + 2 + record
    }

    pub fn keeping(&self, keep: impl Fn(usize) -> bool) -> Self {
        let records = self.records.iter().enumerate().filter(|&(index, _)| keep(index));
        Self { records: records.map(|(_, &record)| record).collect(), ..self.clone() }
    }

    /// With a wrong value under a good checksum.
    pub fn forged(&self, record: usize, error: u128) -> Self {
        let mut forged = self.clone();
        forged.records[record].1 += error;
        forged
    }
}
