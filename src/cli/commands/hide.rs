//! `queens hide` and `queens reveal`

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Cursor, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use queens::apply::hide::{Format, Key, Picture};
use serde::Serialize;

use crate::cli::args;
use crate::cli::failure::Failure;
use crate::cli::output::{self, FileKind, OutputFile, Report, TextOrJson};

const MAX_KEY_BYTES: usize = 1 << 20;

/// Room for the largest picture, with no compression.
const MAX_PIPED_BYTES: usize = 9 * Picture::MAX_PIXELS as usize;

const WARNING: &str = "This reproduces the paper \"Secure Data Hiding Using Eight Queens Solutions\". \
    RC4 and hiding in low bits do not keep secrets: RC4 is broken, and the changes are easy to detect.";

/// Hide a message in a picture, as a paper does. It does not keep secrets
#[derive(clap::Args)]
#[command(after_help = format!("{WARNING}

Example:
  queens hide photo.png --message note.txt --key-file key.txt --output hidden.png"))]
pub struct HideArgs {
    /// A BMP, PNG or TIFF picture of up to 50 million pixels. It is never changed
    cover: PathBuf,

    /// The file to hide, of any bytes, or - for standard input
    #[arg(long, value_name = "FILE")]
    message: PathBuf,

    #[command(flatten)]
    key: KeyArg,

    /// The new picture. Its name ends with .png, .bmp, .tif or .tiff, or is - for a PNG on standard output
    #[arg(short, long, value_name = "IMAGE")]
    output: PathBuf,

    /// The form of the report
    #[arg(long, value_enum, default_value_t = TextOrJson::Text, ignore_case = true)]
    format: TextOrJson,
}

/// Write the message that is hidden in a picture to standard output
#[derive(clap::Args)]
#[command(after_help = format!("{WARNING}

Example:
  queens reveal hidden.png --key-file key.txt > note.txt"))]
pub struct RevealArgs {
    /// A picture that `queens hide` wrote
    image: PathBuf,

    #[command(flatten)]
    key: KeyArg,
}

#[derive(clap::Args)]
struct KeyArg {
    /// A file of any bytes, or - for standard input. Line ends at its end are no part of the key
    #[arg(long, value_name = "FILE")]
    key_file: PathBuf,
}

impl KeyArg {
    fn read(&self) -> Result<Key, Failure> {
        let bytes = read_up_to(&self.key_file, MAX_KEY_BYTES)?;
        if bytes.len() > MAX_KEY_BYTES {
            return Err(Failure::Usage(about(&self.key_file, "a key has at most 1 MiB")));
        }
        Key::new(&bytes).map_err(|error| Failure::Usage(about(&self.key_file, error)))
    }
}

#[derive(Serialize)]
struct HideReport {
    message_bytes: usize,
    capacity_bytes: usize,
    changed_samples: usize,
    /// Null if it is infinite.
    psnr_db: f64,
}

pub fn hide(args: &HideArgs) -> Result<(), Failure> {
    let inputs = [("cover", &args.cover), ("message", &args.message), ("key", &args.key.key_file)];
    check_one_is_piped(&inputs.map(|(_, path)| path))?;
    let output = OutputFile::check_for(&args.output, FileKind::Picture)?;
    if let Some((input, _)) = inputs.iter().find(|(_, path)| output.is_same_as(path)) {
        return Err(Failure::Usage(format!(
            "the output would write over the {input}: name a new file"
        )));
    }
    let format = match args.output.as_os_str() == "-" {
        true if io::stdout().is_terminal() => {
            return Err(Failure::Usage("a terminal cannot show a PNG: redirect the output".into()));
        }
        true => Format::Png,
        false => Format::of(&args.output)?,
    };
    let key = args.key.read()?;

    let mut picture = read_picture(&args.cover)?;
    let message = read_up_to(&args.message, picture.capacity())?;
    let distortion = picture.hide(&message, &key)?;
    output.write(picture.encode(format)?)?;
    let report = HideReport {
        message_bytes: message.len(),
        capacity_bytes: picture.capacity(),
        changed_samples: distortion.changed_samples,
        psnr_db: distortion.psnr,
    };
    output::print(args.format, &report)
}

pub fn reveal(args: &RevealArgs) -> Result<(), Failure> {
    check_one_is_piped(&[&args.image, &args.key.key_file])?;
    let key = args.key.read()?;
    let message = read_picture(&args.image)?.reveal(&key);
    let message = message.map_err(|cause| Failure::Failed(about(&args.image, cause)))?;
    let mut out = io::stdout().lock();
    out.write_all(&message)?;
    Ok(out.flush()?)
}

/// The second to read standard input would find it empty.
fn check_one_is_piped(paths: &[&PathBuf]) -> Result<(), Failure> {
    let is_piped = |path: &Path| ["-", "/dev/stdin"].iter().any(|name| path == Path::new(name));
    if paths.iter().filter(|path| is_piped(path)).count() > 1 {
        return Err(Failure::Usage("only one file can be standard input".into()));
    }
    Ok(())
}

fn read_picture(path: &Path) -> Result<Picture, Failure> {
    // The decoders seek, which a pipe cannot.
    let picture = if path.is_file() {
        let file = File::open(path).map_err(|error| Failure::Usage(about(path, error)))?;
        Picture::read(BufReader::new(file))
    } else {
        let bytes = read_up_to(path, MAX_PIPED_BYTES)?;
        if bytes.len() > MAX_PIPED_BYTES {
            return Err(Failure::Usage(about(path, "a picture in a pipe has at most 450 MB")));
        }
        Picture::read(Cursor::new(bytes))
    };
    picture.map_err(|error| Failure::Usage(about(path, error)))
}

/// Reads one byte too many, if it is there, to show that it is.
fn read_up_to(path: &Path, most: usize) -> Result<Vec<u8>, Failure> {
    let ((name, file), mut bytes) = (args::open(path)?, Vec::new());
    match file.take(most as u64 + 1).read_to_end(&mut bytes) {
        Ok(_) => Ok(bytes),
        Err(error) => Err(Failure::Usage(format!("cannot read {name}: {error}"))),
    }
}

fn about(path: &Path, cause: impl Display) -> String {
    output::Text::from(format!("{}: {cause}", path.display())).to_string()
}

impl Report for HideReport {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let changed = output::plural(self.changed_samples, "sample");
        output::fields(
            out,
            &[
                ("message", output::plural(self.message_bytes, "byte")),
                ("capacity", output::plural(self.capacity_bytes, "byte")),
                ("changed", format!("the lowest bit of {changed}")),
                ("PSNR", format!("{:.2} dB", self.psnr_db)),
            ],
        )
    }
}
