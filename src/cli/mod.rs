//! The command line. Nothing outside this folder prints.
//!
//! `commands` use `args`, and both use `output`.

mod allocator;
mod args;
mod commands;
mod failure;
mod help;
mod output;
mod signals;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::process::ExitCode;

use failure::Failure;

pub fn main() -> ExitCode {
    allocator::share_heaps();
    let Err(failure) = run() else { return ExitCode::SUCCESS };
    failure.report();
    ExitCode::from(failure.status())
}

fn run() -> Result<(), Failure> {
    signals::install()
        .map_err(|error| Failure::Failed(format!("cannot handle signals: {error}")))?;
    let words = with_default_subcommand(std::env::args_os().collect());
    // Defining every command and laying out the help take longer than a small count, so they wait
    // until they may be wanted.
    let named = commands::program_with_only(words.get(1).map(OsString::as_os_str));
    let call = named.try_get_matches_from(&words).or_else(|_| {
        help::under_headings(commands::program(), commands::headings()).try_get_matches_from(&words)
    });
    match call {
        Ok(call) => commands::run(&call),
        Err(error) => failure::from_parser(&error),
    }
}

/// Makes `queens 16` and `queens --quiet 16` short for `queens count ...`.
fn with_default_subcommand(mut words: Vec<OsString>) -> Vec<OsString> {
    let starts_a_count = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_digit() || first == '-')
            && !["-h", "--help", "-V", "--version"].contains(&word)
    };
    if words.get(1).and_then(|word| word.to_str()).is_some_and(starts_a_count) {
        words.insert(1, "count".into());
    }
    words
}
