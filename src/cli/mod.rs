//! The command line. Nothing outside this folder prints.
//!
//! `commands` use `args`, and both use `output`.

mod allocator;
mod args;
mod commands;
mod failure;
mod output;
mod parse;
mod signals;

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
    parse::call(std::env::args_os().collect())?.map_or(Ok(()), |call| commands::run(&call))
}
