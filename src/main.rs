//! The `queens` command.

// The allocator alone needs it.
#![deny(unsafe_code)]

mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
