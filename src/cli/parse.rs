//! From the words of the command line to a call: the short forms, the help, and one line with a tip
//! for whatever is wrong.

use std::ffi::OsString;
use std::fmt::Write;
use std::path::Path;

use clap::error::{ContextKind, ErrorKind};
use clap::{ArgMatches, Command};
use queens::Published;

use super::commands;
use super::failure::Failure;

/// `None` if the words asked for the help or the version, which has been printed.
pub fn call(words: Vec<OsString>) -> Result<Option<ArgMatches>, Failure> {
    let words = spelled_out(words)?;
    // Defining every command and laying out the help take longer than a small count, so they wait
    // until they may be wanted.
    let name = words.get(1).map(OsString::as_os_str);
    let call = commands::program_with_only(name).try_get_matches_from(&words).or_else(|_| {
        let program = match name {
            None => commands::program().override_help(commands::overview()),
            Some(_) => under_headings(commands::program(), commands::headings()),
        };
        program.try_get_matches_from(&words)
    });
    match call {
        Ok(call) => Ok(Some(call)),
        Err(error) => match error.kind() {
            ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
                Ok(error.print().map(|()| None)?)
            }
            ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => error.exit(),
            _ => Err(Failure::Usage(one_line(error, &name.unwrap_or_default().to_string_lossy()))),
        },
    }
}

/// Makes `queens 16` short for `queens count 16`, and `A051906` for `--sequence A051906`.
fn spelled_out(mut words: Vec<OsString>) -> Result<Vec<OsString>, Failure> {
    let starts_a_count = |word: &str| {
        (word.starts_with(|first: char| first.is_ascii_digit() || first == '-')
            || is_a_number(word))
            && !["-h", "--help", "-V", "--version"].contains(&word)
    };
    if words.get(1).and_then(|word| word.to_str()).is_some_and(starts_a_count) {
        words.insert(1, "count".into());
    }
    // From the end, so that a word which is put in moves none that is still to come.
    for place in (2..words.iter().take_while(|word| *word != "--").count()).rev() {
        let word = words[place].to_string_lossy().into_owned();
        let number = word.strip_prefix("--sequence=").unwrap_or(&word);
        if !is_a_number(number) {
            continue;
        }
        let program = commands::program_with_only(Some(&words[1]));
        let Some(command) = program.find_subcommand(&words[1]) else { break };
        if option(command, "--sequence").is_none() {
            break;
        }
        if number == word && words[place - 1] != "--sequence" {
            let is_file =
                Path::new(number).exists() && program.clone().try_get_matches_from(&words).is_ok();
            let before = option(command, &words[place - 1].to_string_lossy());
            if is_file || before.is_some_and(|option| option.get_action().takes_values()) {
                continue;
            }
            words[place] = format!("--sequence={number}").into();
        }
        if Published::sequence(number)?.is_fundamental && !words.contains(&"--fundamental".into()) {
            if option(command, "--fundamental").is_none() {
                let name = command.get_name();
                return Err(Failure::Usage(format!(
                    "{number} counts classes under rotation and reflection, which `{name}` does not"
                )));
            }
            words.insert(place + 1, "--fundamental".into());
        }
    }
    Ok(words)
}

/// Whether it is the name of a sequence in the OEIS.
fn is_a_number(word: &str) -> bool {
    let digits = word.strip_prefix(['A', 'a']).unwrap_or_default();
    digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_digit())
}

/// The command's option that is written so, such as `--threads` or `-t`.
fn option<'a>(command: &'a Command, word: &str) -> Option<&'a clap::Arg> {
    command.get_arguments().find(|option| {
        option.get_long().is_some_and(|long| word == format!("--{long}"))
            || option.get_short().is_some_and(|short| word == format!("-{short}"))
    })
}

/// The parser's error in a call of the command `name`.
fn one_line(mut error: clap::Error, name: &str) -> String {
    let tip = match (error.kind(), error.get(ContextKind::InvalidArg).map(ToString::to_string)) {
        (ErrorKind::InvalidSubcommand, _) => {
            Some("give a board size, as in `queens 8`, or see `queens --help`".into())
        }
        (ErrorKind::UnknownArgument, Some(word)) => {
            // Clap's own tip is to pass the word as a value.
            error.remove(ContextKind::Suggested);
            let similar = error.remove(ContextKind::SuggestedArg).map(|it| it.to_string());
            Some(tip_for_unknown(&word, similar, name))
        }
        _ => None,
    };
    let text = error.to_string();
    let parts = (text.trim_start_matches("error: ").split("\n\n"))
        .take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For more information"))
        .map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "));
    parts.chain(tip).collect::<Vec<_>>().join("; ")
}

/// What to do about a word that the command `name` does not take.
fn tip_for_unknown(word: &str, similar: Option<String>, name: &str) -> String {
    let program = commands::program();
    let Some(command) = program.find_subcommand(name) else { return "see `queens --help`".into() };
    let bare = word.trim_start_matches('-');
    let with_value = command.get_arguments().find_map(|option| {
        let value = option.get_possible_values().into_iter().find(|it| it.matches(bare, true))?;
        Some(format!("--{} {}", option.get_long()?, value.get_name()))
    });
    let owners = program.get_subcommands().filter(|other| option(other, word).is_some());
    let owners = Vec::from_iter(owners.map(|other| format!("`{}`", other.get_name())));
    match (with_value, similar) {
        (Some(better), _) => format!("write `{better}`"),
        _ if (1..=4).contains(&owners.len()) => {
            format!("it is an option of {}, and not of `{name}`", owners.join(", "))
        }
        (_, Some(similar)) => format!("did you mean `{similar}`?"),
        _ => format!("`queens {name} --help` shows what it takes"),
    }
}

/// Puts the commands in `queens --help` under headings, which clap cannot do by itself.
///
/// `headings` has an entry for each of the program's commands: the heading that begins above it.
fn under_headings(program: Command, headings: Vec<Option<&str>>) -> Command {
    let style = *program.get_styles().get_header();
    // Clap aligns and wraps the list. A line that continues another is indented further.
    let list = program.clone().help_template("{subcommands}").render_help().ansi().to_string();
    let mut headings = headings.into_iter();
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for line in list.lines() {
        if !line.starts_with("   ")
            && !line.is_empty()
            && let Some(Some(heading)) = headings.next()
        {
            let _ = writeln!(template, "\n{style}{heading}:{style:#}");
        }
        let _ = writeln!(template, "{line}");
    }
    let _ = write!(template, "\n{style}Options:{style:#}\n{{options}}{{after-help}}");
    program.help_template(template)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The calls of `queens` in a help text's examples, without their pipes, redirections and remarks.
    fn examples(help: &str) -> Vec<Vec<String>> {
        let (_, examples) = help.split_once("\nExample").unwrap_or_default();
        let commands = examples.lines().flat_map(|line| line.trim().split("  ").next());
        (commands.flat_map(|command| command.split(" | ")))
            .filter(|call| call.starts_with("queens "))
            .map(|call| shlex::split(call.split(" > ").next().unwrap()).unwrap())
            .collect()
    }

    #[test]
    fn every_help_has_an_example_of_its_command_that_parses() {
        let main = commands::program();
        for command in main.get_subcommands().chain([&main]) {
            let name = command.get_name();
            let examples = examples(&command.clone().term_width(0).render_long_help().to_string());
            assert!(
                examples.iter().any(|words| words[..2].contains(&name.into())),
                "{name} has none"
            );
            for words in examples {
                let call = spelled_out(words.iter().map(Into::into).collect()).unwrap();
                if let Err(error) = main.clone().try_get_matches_from(call) {
                    panic!("{words:?}: {error}");
                }
            }
        }
    }
}
