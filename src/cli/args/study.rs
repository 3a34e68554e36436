//! What `order`, `profile` and `estimate` share.

use queens::study::Study;

use super::report::ProgressArg;
use super::resources::ThreadsArg;
use crate::cli::output::Format;
use crate::cli::signals;

#[derive(clap::Args)]
pub struct StudyArgs {
    #[command(flatten)]
    threads: ThreadsArg,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    pub format: Format,

    /// Show no progress
    #[arg(short, long)]
    pub quiet: bool,

    #[command(flatten)]
    pub progress: ProgressArg,
}

impl StudyArgs {
    /// A study that shows its progress until it is dropped, and that a signal stops.
    pub fn start(&self, n: u32) -> Study<'static> {
        let mut display = self.progress.display(format!("n = {n}"), self.quiet);
        self.without_bar().on_progress(move |progress| display.update(progress))
    }

    /// A study that a signal stops.
    pub fn without_bar<'a>(&self) -> Study<'a> {
        Study::new().threads(self.threads.threads).cancel_with(signals::cancel())
    }
}
