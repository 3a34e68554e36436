//! Messages on standard error, and the `Text` that makes a user's words safe to show.

use std::fmt::{self, Display};
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

/// Writes a line in one piece, so that processes which share a log do not mix theirs. If that fails
/// there is nobody left to tell.
pub fn message(label: &str, text: impl Display) {
    let _ = io::stderr().write_all(lines(label, [text.to_string().as_str()]).as_bytes());
}

/// The text of a message. A control character, as a file's name may have, becomes a space.
pub fn lines<'a>(label: &str, lines: impl IntoIterator<Item = &'a str>) -> String {
    let lines: Vec<_> = lines.into_iter().map(|line| Text::from(line).0).collect();
    format!("{label}: {}\n", lines.join("\n"))
}

/// One line with no control characters, which a terminal would obey and XML forbids.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Text(String);

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(text.replace(|sign: char| sign.is_control() || "\u{fffe}\u{ffff}".contains(sign), " "))
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}
