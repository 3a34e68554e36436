//! How results and progress are shown.

use std::path::PathBuf;
use std::time::Duration;

use super::values::seconds;
use crate::cli::failure::Failure;
use crate::cli::output::plot::PlotFile;
use crate::cli::output::{FileKind, Format, OutputFile, ProgressDisplay, Text};

#[derive(clap::Args)]
pub struct ReportArgs {
    /// The form of the output
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    pub format: Format,

    /// Print the bare count, and no progress
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(clap::Args)]
pub struct ProgressArg {
    /// Where there is no bar, as in a log, write a line of progress at this interval, such as 60s
    #[arg(long, value_name = "INTERVAL", allow_hyphen_values = true, value_parser = seconds)]
    progress: Option<Duration>,
}

impl ProgressArg {
    /// Shows progress until it is dropped. `label` names the work, as in "n = 20". Work that cannot
    /// tell how far it is need only hold it.
    pub fn display(&self, label: impl Into<String>, quiet: bool) -> ProgressDisplay {
        ProgressDisplay::new(label.into(), quiet, self.progress)
    }
}

#[derive(clap::Args)]
pub struct PlotArg {
    /// Also draw the result into this SVG file
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
}

impl PlotArg {
    /// The file that was asked for, once it is known that it can be written.
    pub fn check(&self) -> Result<Option<PlotFile>, Failure> {
        let Some(path) = &self.plot else { return Ok(None) };
        if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("svg")) {
            let (given, better) = (path.display(), path.with_extension("svg"));
            let advice = format!("write {} for {given}", better.display());
            return Err(Failure::Usage(format!("--plot draws only SVG: {advice}")));
        }
        Ok(Some(PlotFile(OutputFile::check_for(path, FileKind::Svg)?)))
    }
}

#[derive(clap::Args)]
pub struct TitleArg {
    /// The title of the plot
    #[arg(long, value_name = "TEXT", requires = "plot", value_parser = short_text)]
    title: Option<Text>,
}

impl TitleArg {
    pub fn or(&self, usual: impl Into<String>) -> String {
        self.title.as_ref().map_or_else(|| usual.into(), Text::to_string)
    }
}

/// A title or a label.
pub fn short_text(text: &str) -> Result<Text, String> {
    let text = Text::from(text).to_string();
    match text.trim().chars().count() {
        1..=100 => Ok(text.trim().into()),
        _ => Err("give from 1 to 100 characters".into()),
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum SequenceFormat {
    Text,
    Json,
    Csv,
    /// The OEIS's lines of n and a value
    Bfile,
}

impl From<SequenceFormat> for Format {
    fn from(format: SequenceFormat) -> Self {
        match format {
            SequenceFormat::Text | SequenceFormat::Bfile => Self::Text,
            SequenceFormat::Json => Self::Json,
            SequenceFormat::Csv => Self::Csv,
        }
    }
}
