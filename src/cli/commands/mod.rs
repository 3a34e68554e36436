//! The commands, and the one table of them. Help, man pages and completions all come from it.

mod audit;
mod bench;
mod check;
mod compare;
mod completions;
mod count;
mod estimate;
#[cfg(feature = "apply")]
mod hide;
mod info;
mod known;
#[cfg(feature = "apply")]
mod label;
mod list;
mod man;
mod merge;
mod order;
mod plan;
mod profile;
mod solve;
mod status;
mod stress;

use std::ffi::OsStr;

use clap::ArgMatches;

use crate::cli::failure::Failure;

/// Each heading of the help, and its commands. A heading with none is left out.
#[rustfmt::skip]
fn table() -> Vec<(&'static str, Vec<Command>)> {
    vec![
        ("Counting", vec![
            command("count", count::run),
            command("known", known::run),
        ]),
        ("Long runs", vec![
            command("plan", plan::run),
            command("status", status::run),
            command("merge", merge::run),
            command("audit", audit::run),
        ]),
        ("Boards", vec![
            command("list", list::run),
            command("solve", solve::run),
            command("check", check::run),
        ]),
        ("Studies", vec![
            command("compare", compare::run),
            command("order", order::run),
            command("profile", profile::run),
            command("estimate", estimate::run),
        ]),
        ("This computer", vec![
            command("bench", bench::run),
            command("stress", stress::run),
            command("info", info::run),
        ]),
        ("Other uses", vec![
            #[cfg(feature = "apply")] command("label", label::run),
            #[cfg(feature = "apply")] command("hide", hide::hide),
            #[cfg(feature = "apply")] command("reveal", hide::reveal),
        ]),
        ("Help", vec![
            command("completions", |args| completions::run(args, program())),
            command("man", |args| man::run(args, program())),
        ]),
    ]
}

const ABOUT: &str = "Counts the solutions of the n-queens problem, fast and exactly";

const EXAMPLES: &str = "\
Examples:
  queens 16             Count the solutions on the 16 × 16 board
  queens count 1..12    Reproduce the published table
  queens bench          Score this computer's CPU
  queens solve 8        Find one solution";

type Outcome = Result<(), Failure>;

struct Command {
    name: &'static str,
    define: fn(clap::Command) -> clap::Command,
    run: Box<dyn Fn(&ArgMatches) -> Outcome>,
}

/// The doc comment of `A` is the command's help.
fn command<A: clap::Args + 'static>(name: &'static str, run: fn(&A) -> Outcome) -> Command {
    let run = move |call: &ArgMatches| {
        run(&A::from_arg_matches(call).expect("the call was parsed by this definition"))
    };
    Command { name, define: A::augment_args, run: Box::new(run) }
}

fn all() -> impl Iterator<Item = Command> {
    table().into_iter().flat_map(|(_, commands)| commands)
}

/// The definition of the whole command line.
pub fn program() -> clap::Command {
    program_of(all())
}

/// The command line with no command but the one called `name`.
pub fn program_with_only(name: Option<&OsStr>) -> clap::Command {
    program_of(all().filter(|command| name == Some(command.name.as_ref())))
}

fn program_of(commands: impl Iterator<Item = Command>) -> clap::Command {
    clap::Command::new("queens")
        .about(ABOUT)
        .version(env!("CARGO_PKG_VERSION"))
        .after_help(EXAMPLES)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(commands.map(|command| (command.define)(clap::Command::new(command.name))))
}

/// What a bare `queens` prints. It fits a terminal of 80 × 24.
pub fn overview() -> String {
    let groups = table().into_iter().filter(|(_, commands)| !commands.is_empty());
    let lines = groups.map(|(heading, commands)| {
        let names = Vec::from_iter(commands.iter().map(|command| command.name));
        format!("  {heading:<22}{}\n", names.join(", "))
    });
    format!(
        "{ABOUT}\n\nUsage: queens <N>, or queens <COMMAND>\n\n{EXAMPLES}\n\nCommands:\n{}\n\
         `queens --help` says what each does, and `queens count --help` has the options.",
        String::from_iter(lines)
    )
}

/// For each command, its heading if it is the first under it.
pub fn headings() -> Vec<Option<&'static str>> {
    let of_group = |(heading, commands): (&'static str, Vec<Command>)| {
        (0..commands.len()).map(move |place| (place == 0).then_some(heading))
    };
    table().into_iter().flat_map(of_group).collect()
}

/// Runs a call that `program` has parsed.
pub fn run(call: &ArgMatches) -> Outcome {
    let (name, arguments) = call.subcommand().expect("a command is required");
    let command = all().find(|command| command.name == name).expect("the parser knows only these");
    (command.run)(arguments)
}
