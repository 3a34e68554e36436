//! `queens man`

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap_mangen::Man;

use crate::cli::failure::Failure;
use crate::cli::output::{FileKind, OutputFile};

/// Print a man page, or write them all into a folder
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The subcommand whose page to print [default: the main page]
    subcommand: Option<String>,

    /// Write the main page and each subcommand's into this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "subcommand")]
    dir: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  queens man count | man -l -
  queens man --dir ~/.local/share/man/man1";

pub fn run(args: &Args, program: clap::Command) -> Result<(), Failure> {
    let mut main = program.disable_help_subcommand(true);
    // This gives each subcommand its full name.
    main.build();
    if let Some(folder) = &args.dir {
        return write_all(&main, folder);
    }
    let command = match &args.subcommand {
        None => &main,
        Some(name) => main.find_subcommand(name).ok_or_else(|| {
            Failure::Usage(format!("there is no subcommand {name:?}; `queens --help` lists them"))
        })?,
    };
    Ok(Man::new(command.clone()).render(&mut io::stdout().lock())?)
}

fn write_all(main: &clap::Command, folder: &Path) -> Result<(), Failure> {
    if folder.as_os_str() == "-" {
        return Err(Failure::Usage("--dir needs a folder; without it, a page is printed".into()));
    }
    fs::create_dir_all(folder).map_err(|error| {
        Failure::Usage(format!("cannot write into {}: {error}", folder.display()))
    })?;
    main.get_subcommands().chain([main]).try_for_each(|command| {
        let (page, mut text) = (Man::new(command.clone()), Vec::new());
        page.render(&mut text)?;
        OutputFile::check_for(&folder.join(page.get_filename()), FileKind::ManPage)?.write(text)
    })
}
