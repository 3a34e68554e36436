//! `queens check`

mod report;

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::path::{Path, PathBuf};

use queens::board::{Entry, Error, MAX_SIDE, Reader};
use queens::variant::{Shape, Variant};
use queens::{Cancel, Census, Problem};

use self::report::{Batch, Checked, Outcome};
use crate::cli::args::{self, Input, Size, VariantArgs};
use crate::cli::failure::Failure;
use crate::cli::output::{self, Format, Stream, Text, plural};

/// Check whether boards are solutions
///
/// Reads columns from 0 or 1, grids, (row, column) pairs, chess squares, FEN and JSON, with the labels,
/// frames and prose that other programs print around them. A board that cannot be read is reported,
/// and the rest are still checked. A board may have 10000000 rows, a grid 10000, and a line 128 MiB.
///
/// The exit status is 0 if every board was read and is a solution, 1 if one is not, and 2 if one
/// could not be read or judged.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files of one board or many, - for standard input, or a board itself
    #[arg(value_name = "FILE|-|BOARD", required = true)]
    boards: Vec<PathBuf>,

    /// Also require each file to have every solution of its boards' size, each once
    #[arg(long, conflicts_with = "orbit")]
    complete: bool,

    /// Also print each board's images under the eight symmetries, and the least of them
    #[arg(long, conflicts_with = "quiet")]
    orbit: bool,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,

    /// Report only the boards that are not solutions
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    variant: VariantArgs,

    /// The boards' size, which a rectangle needs [default: as the boards show it]
    #[arg(long, value_name = "N|RxC", allow_negative_numbers = true, value_parser = size)]
    size: Option<Size>,
}

fn size(text: &str) -> Result<Size, String> {
    args::size_of(text, |side| args::whole_number(side, "a side", 0..=MAX_SIDE))
}

const EXAMPLES: &str = "\
Examples:
  queens check 2,4,1,3
  echo 15863724 | queens check - --orbit
  queens check answers/*.txt --size 8 --format csv
  queens list 8 | queens check - --complete
  queens list 8x10 | queens check - --size 8x10";

/// Standard input may have no end, so it is read only this far once nobody reads the verdicts.
const MOST_BOARDS_UNSEEN: usize = 1_000_000;

pub fn run(args: &Args) -> Result<(), Failure> {
    // `check 8x10 FILE` has the size where the other commands have it.
    let leading =
        args.boards[0].to_str().filter(|word| word.contains('x') && args.boards.len() > 1);
    let leading = leading.and_then(|word| size(word).ok()).filter(|_| args.size.is_none());
    let words = &args.boards[usize::from(leading.is_some())..];
    let size = leading.or(args.size.clone());
    let variant = args.variant.variant(size.as_ref().map_or(Shape::Square, |size| size.shape))?;
    let n = size.map(|size| size.n);
    variant.check(n.unwrap_or_default())?;
    if args.orbit && !variant.fills_square(n.unwrap_or_default()) {
        return Err(Failure::Usage("--orbit is for square boards with a queen in each row".into()));
    }

    // Someone who types boards wants each verdict at once.
    let buffer = if io::stdout().is_terminal() { 0 } else { 1 << 16 };
    let stream = Stream::new(BufWriter::with_capacity(buffer, io::stdout()), args.format);
    let mut check = Check { args, n, variant, stream, held: Vec::new(), score: Score::default() };
    let checked = match board_in(words) {
        Some(text) => check.input(Input::of_text(&text), None, true),
        None => words.iter().try_for_each(|path| check.file(path, words.len() > 1)),
    };
    check.finish(checked)
}

/// The board that the arguments spell, unless they name files.
fn board_in(words: &[PathBuf]) -> Option<String> {
    let is_file = |path: &PathBuf| match path.extension() {
        _ if path == Path::new("-") => words.len() == 1,
        Some(extension)
            if extension.to_string_lossy().starts_with(char::is_lowercase)
                && !path.to_string_lossy().contains('/') =>
        {
            true
        }
        _ => {
            path.exists()
                && (words.len() == 1 || path.to_string_lossy().contains(char::is_alphabetic))
        }
    };
    let text = Vec::from_iter(words.iter().map(|word| word.to_string_lossy())).join(" ");
    let has_word = text.as_bytes().windows(3).any(|run| run.iter().all(u8::is_ascii_lowercase));
    let is_board =
        || Reader::new(text.as_bytes()).next().is_some_and(|first| first.is_ok() || !has_word);
    (!words.iter().any(is_file) && !words.iter().all(|path| path.exists()) && is_board())
        .then_some(text)
}

struct Check<'a> {
    args: &'a Args,
    n: Option<u32>,
    variant: Variant,
    stream: Stream<BufWriter<Stdout>>,
    /// The reports that are not yet written.
    held: Vec<Checked>,
    score: Score,
}

#[derive(Default)]
struct Score {
    boards: usize,
    faulty: usize,
    unchecked: usize,
    /// The place and the cause of the first board that got no verdict.
    first_unchecked: String,
    skipped_lines: usize,
    /// What `--complete` has to say of each size, and whether all its solutions are there once.
    coverage: Vec<(String, String, bool)>,
    /// How many boards had been read when the output was closed.
    closed_at: Option<usize>,
}

impl Check<'_> {
    fn file(&mut self, path: &Path, is_one_of_many: bool) -> Result<(), Failure> {
        let file = is_one_of_many.then(|| Text::from(path.display().to_string()));
        match Input::open(path) {
            Ok(input) => self.input(input, file, path.is_file()),
            Err(Failure::Usage(cause)) => self.report(Checked::unread(file, cause), ""),
            Err(failure) => Err(failure),
        }
    }

    /// A closed pipe does not end the reading, because the status speaks for every board.
    fn input(&mut self, input: Input, file: Option<Text>, has_end: bool) -> Result<(), Failure> {
        let mut input = Input { reader: input.reader.variant(self.variant).size(self.n), ..input };
        let (mut census, before) = (Census::new(self.variant), self.score.boards);
        let place = format!("{}: ", input.name);
        while let Some(entry) = input.reader.next() {
            if self.score.boards == before && entry.is_ok() && file.is_none() {
                input.note_title();
            }
            let (line, outcome) = match entry {
                Ok(entry) => (Some(entry.line), self.judge(entry, &mut census)?),
                Err(Error::Malformed { line, cause }) => (Some(line), Outcome::Unchecked(cause)),
                Err(Error::UnknownSize { line, cause }) => {
                    (Some(line), Outcome::Unchecked(format!("{cause}. Give it with --size")))
                }
                Err(error) => (None, Outcome::Unchecked(error.to_string())),
            };
            let label = input.reader.label().map(Text::from);
            self.report(Checked { file: file.clone(), line, label, outcome }, &place)?;
            if self
                .score
                .closed_at
                .is_some_and(|at| self.score.boards - at > MOST_BOARDS_UNSEEN && !has_end)
            {
                self.score.status()?;
                let cause = format!(
                    "the output was closed, so only {} boards were read",
                    self.score.boards
                );
                return Err(Failure::Incomplete(cause));
            }
        }
        if self.score.boards == before {
            self.report(
                Checked::unread(file.clone(), "there is no board to check".into()),
                &place,
            )?;
        }
        self.score.skipped_lines += input.reader.skipped_lines() as usize;
        let file = file.map_or(String::new(), |file| format!("{file}: "));
        for size in census.coverage(&Cancel::new())? {
            self.score.coverage.push((
                format!("{file}n = {}", size.n),
                size.to_string(),
                size.is_complete(),
            ));
        }
        Ok(())
    }

    fn judge(
        &self,
        Entry { line, board, .. }: Entry,
        census: &mut Census,
    ) -> Result<Outcome, Failure> {
        let problem = Problem::new(self.n.unwrap_or(board.n())).with_variant(self.variant);
        let fault = match census.fault(problem.n, &board) {
            Ok(fault) => fault,
            Err(error) if error.is_bad_request() => {
                let queens = board.queens().len();
                return Ok(Outcome::Unchecked(format!(
                    "{error}. With --queens {queens}, only that many are asked for"
                )));
            }
            Err(error) => return Err(error.into()),
        };
        let is_counted = self.args.complete && problem.n == board.n();
        let duplicate_of = if is_counted { census.add(&board, line)? } else { None };
        Ok(Outcome::Judged { board, problem, fault, duplicate_of, with_orbit: self.args.orbit })
    }

    /// Keeps the score. `place` begins a message about the board.
    fn report(&mut self, checked: Checked, place: &str) -> Result<(), Failure> {
        let (score, args) = (&mut self.score, self.args);
        score.boards += 1;
        let is_brief = args.quiet || args.complete && args.format == Format::Text;
        match &checked.outcome {
            Outcome::Judged { fault: None, duplicate_of: None, .. } if is_brief => return Ok(()),
            Outcome::Judged { fault, .. } => score.faulty += usize::from(fault.is_some()),
            Outcome::Unchecked(cause) if score.unchecked == 0 => {
                (score.unchecked, score.first_unchecked) =
                    (1, format!("{place}{}{cause}", checked.place()));
            }
            Outcome::Unchecked(_) => score.unchecked += 1,
        }
        self.held.push(checked);
        // An error that is all there is to say is said only once. CSV is much quicker in batches.
        let waits = score.unchecked == 1 && score.boards == 1
            || args.format == Format::Csv && self.held.len() < 256;
        if waits { Ok(()) } else { self.write_held() }
    }

    fn write_held(&mut self) -> Result<(), Failure> {
        let written = match self.args.format {
            _ if self.score.closed_at.is_some() || self.held.is_empty() => Ok(()),
            Format::Csv => self.stream.push(&Batch(&self.held)),
            _ => self.held.iter().try_for_each(|checked| self.stream.push(checked)),
        };
        self.held.clear();
        if !is_open(written)? {
            self.score.closed_at = Some(self.score.boards);
        }
        Ok(())
    }

    fn finish(mut self, checked: Result<(), Failure>) -> Result<(), Failure> {
        if self.score.unchecked == 1 && self.score.boards == 1 {
            return Err(Failure::Usage(self.score.first_unchecked));
        }
        self.write_held()?;
        let (score, stream) = (self.score, self.stream);
        is_open(if checked.is_ok() { stream.finish_even_if_empty() } else { stream.finish() })?;
        checked?;
        for (size, text, _) in &score.coverage {
            match self.args.format {
                Format::Text => _ = is_open(writeln!(io::stdout(), "{size}: {text}"))?,
                _ => output::message(size, text),
            }
        }
        if !self.args.quiet || score.skipped_lines > 0 {
            let boards = plural(score.boards - score.unchecked, "board");
            output::message(
                "note",
                format!("read {boards}, skipped {}", plural(score.skipped_lines, "line")),
            );
        }
        score.status()
    }
}

/// Whether somebody still reads the output, after this attempt to write it.
fn is_open(written: io::Result<()>) -> Result<bool, Failure> {
    match written.map_err(Failure::from) {
        Err(Failure::PipeClosed) => Ok(false),
        written => written.map(|()| true),
    }
}

impl Score {
    fn status(&self) -> Result<(), Failure> {
        let Self { boards, faulty, unchecked, ref first_unchecked, .. } = *self;
        let incomplete = self.coverage.iter().find(|&&(_, _, is_complete)| !is_complete);
        Err(match (faulty, incomplete) {
            _ if unchecked > 0 => Failure::Usage(format!(
                "{unchecked} of {boards} boards could not be checked. The first is in {first_unchecked}"
            )),
            (0, None) => return Ok(()),
            (0, Some((size, ..))) => {
                Failure::Failed(format!("these are not the solutions for {size}, each once"))
            }
            _ if boards == 1 => Failure::Failed("the board is not a solution".into()),
            (1, _) => Failure::Failed(format!("1 of {boards} boards is not a solution")),
            _ => Failure::Failed(format!("{faulty} of {boards} boards are not solutions")),
        })
    }
}
