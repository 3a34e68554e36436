//! What one piece of text holds, as far as it shows without its neighbours.

use std::borrow::Cow;

use super::cells::{
    self, Cell, QUEEN, has_bars, has_word, is_error_value, is_queen, quoted, words,
};
use super::labels::{self, without_serial};
use super::numbers::{self, is_permutation};
use super::pieces::{Piece, Place};
use super::row::{Gap, Kind, Row};
use super::{chess, joined};
use crate::Error;

/// The piece's rows. Prose and frames have none.
pub(super) fn rows(piece: &Piece) -> Vec<Row> {
    let Piece { line, place, .. } = *piece;
    let text = &*with_decimal_points(&piece.text);
    let row = |kind, text: &str, label: &str| Row {
        line,
        gap: Gap::None,
        kind,
        text: text.into(),
        label: label.into(),
        is_in_brackets: place == Place::InBrackets,
    };
    if let Some(kind) = as_listed(text).filter(|_| place != Place::BesideBrackets) {
        return vec![row(kind, text, "")];
    }
    if ["<svg", "<?xml", "<!", "<html", "<table"]
        .iter()
        .any(|tag| text.trim_start().starts_with(tag))
    {
        return vec![row(
            unreadable(line, "a picture in SVG, or other markup, cannot be read"),
            "",
            "",
        )];
    }
    // R's heading of a matrix, and ours of a cube, would pass for squares or pairs.
    let is_heading = ["[,", "layer1_row1"].iter().any(|start| text.trim_start().starts_with(start));
    if cells::is_frame(text) || is_heading {
        return Vec::new();
    }
    let is_chess =
        words(text).all(chess::is_square) || text.contains('/') && words(text).any(chess::is_fen);
    if !is_chess
        && let Some(pairs) = joined::pairs(text)
        && (pairs.len() > 1 || place != Place::BesideBrackets)
    {
        return vec![row(Kind::Pairs(pairs), text, "")];
    }
    let (mut rows, mut label) = (Vec::new(), "");
    let mut clauses = labels::clauses(text).peekable();
    while let Some(clause) = clauses.next() {
        let (serial, body) = without_serial(clause);
        label = serial.unwrap_or(label);
        let is_whole_line =
            label.is_empty() && clauses.peek().is_none() && place != Place::BesideBrackets;
        let (parts, first) = (if is_chess { vec![body] } else { parts(body) }, rows.len());
        for part in parts.iter().filter(|part| is_whole_line || !has_thousands(part.trim())) {
            let kind = kind(part, line).filter(|kind| is_whole_line || stands_out(kind, label));
            let kind = kind.or_else(|| named_run(part, line).filter(|_| !mentions_seed(text)));
            rows.extend(kind.map(|kind| row(kind, part, label)));
        }
        if let Some(first) = rows.get_mut(first).filter(|_| parts.len() > 2) {
            first.gap = Gap::Break;
        }
        label = clause;
    }
    rows
}

/// A short cut for the rows that `list` writes, which come by the million.
fn as_listed(text: &str) -> Option<Kind> {
    let separator = if text.contains(',') { b',' } else { b' ' };
    let cells = text.as_bytes().split(|&byte| byte == separator);
    let mark = |cell: &[u8]| matches!(cell, b"." | b"Q").then(|| Cell::Mark(cell[0].into()));
    let number = |cell: &[u8]| str::from_utf8(cell).ok()?.parse().ok();
    // Otherwise each cell may be a row, as in `0100 0001 1000 0010`.
    let has_one_digit = cells.clone().any(|cell| cell.len() == 1);
    cells.clone().nth(3).filter(|_| has_one_digit)?;
    (cells.clone().map(mark).collect::<Option<_>>().map(Kind::Marks))
        .or_else(|| cells.map(number).collect::<Option<_>>().map(Kind::Numbers))
}

/// Where semicolons separate cells, `2,0` is one number.
fn with_decimal_points(text: &str) -> Cow<'_, str> {
    let is_whole =
        |cell: &str| cell.split_once(',').is_some_and(|(_, zeros)| zeros.trim().parse() == Ok(0));
    let has_commas = text.contains(';') && text.split(';').all(is_whole);
    if has_commas { text.replace(',', ".").into() } else { text.into() }
}

/// Whether something is a board even beside a label or brackets, where most small things are not.
fn stands_out(kind: &Kind, label: &str) -> bool {
    match kind {
        Kind::Lone(digits, _) => {
            let is_row = digits.iter().all(|&digit| digit <= 1);
            digits.len() > 3 && numbers::fit(digits) && labels::names_a_board(label, is_row)
        }
        Kind::Marks(cells) => cells.len() > 3 || cells.len() > 2 && cells.contains(&QUEEN),
        Kind::Squares(names) => names.len() > 1,
        _ => true,
    }
}

/// A number in prose is a statistic, but hardly one that has each of seven columns or more once.
fn named_run(text: &str, line: u64) -> Option<Kind> {
    let is_board = |word: &&str| {
        word.len() > 6
            && word.bytes().all(|byte| byte.is_ascii_digit())
            && matches!(lone(word), Some(Kind::Lone(digits, _)) if is_permutation(&digits))
    };
    let word = quoted(words(text).find(is_board)?);
    Some(unreadable(line, format!("{word} may be a board: put `solution:` or nothing before it")))
}

fn mentions_seed(text: &str) -> bool {
    text.to_lowercase().contains("seed")
}

/// The rows of a text that has several, as `0 1; 1 0` and `Q. .Q` do, or else the text itself.
fn parts(text: &str) -> Vec<&str> {
    let runs = || words(text).flat_map(|word| word.split('/'));
    let width = |run: &str| run.chars().count();
    let is_run =
        |run: &str| width(run) > 1 && !has_word(run) && !run.contains(|c| ('2'..='9').contains(&c));
    if !has_bars(text) && runs().all(is_run) && runs().count() > 1 {
        let is_drawn =
            runs().any(|run| run.parse::<f64>().is_err() && !run.contains(cells::BRACKETS));
        let is_square = runs().all(|run| width(run) == runs().count());
        let is_binary = text.chars().all(|c| !c.is_ascii_punctuation() || ",;/".contains(c));
        // With only spaces between them, they may be rows of grids that stand side by side.
        let is_wide = runs().any(|run| width(run) > 3) && text.contains([',', ';', '/', '\n']);
        if is_drawn && (is_wide || is_square && (runs().count() > 3 || text.contains(is_queen)))
            || is_binary && is_square && runs().count() > 2
        {
            return runs().collect();
        }
    }
    let has_columns = text.contains(|c| ('2'..='9').contains(&c));
    for separator in ["\n", ";", "|", " "].into_iter().chain(has_columns.then_some("   ")) {
        let parts = || text.split(separator).filter(|part| words(part).next().is_some());
        let cells =
            parts().next().map_or(0, |first| words(first).take(MOST_CELLS_OF_A_PART).count());
        let is_like_first = |part: &str| {
            words(part).count() == cells
                && numbers::parse(part)
                    .map_or_else(|| !has_word(part), |numbers| numbers::fit(&numbers))
        };
        // A long row of a grid may be wrapped into equal parts.
        let is_wrapped = || separator == "\n" && parts().count() != cells && !has_columns;
        if cells > 2
            && text.contains(separator)
            && parts().count() > 1
            && parts().all(is_like_first)
            && !is_wrapped()
        {
            return parts().collect();
        }
    }
    vec![text]
}

const MOST_CELLS_OF_A_PART: usize = 10_001;

fn kind(text: &str, line: u64) -> Option<Kind> {
    let mut all = words(text);
    if let (Some(word), None) = (all.next(), all.next()) {
        let digits = word.trim_matches(cells::BRACKETS);
        let is_in_table = text.matches([',', ';', '\t', '|']).count() > 2;
        if digits == "1" && is_in_table {
            return cells::marks(&text.replace('1', "Q")).map(Kind::Marks);
        } else if let Some(lone) = lone(digits) {
            return Some(lone);
        }
    } else if let Some(numbers) = numbers::parse(text) {
        let fields = text.trim_matches(cells::is_separator).split([',', ';']);
        let has_gap = fields.into_iter().any(|field| field.trim().is_empty())
            || cells::fields(text.trim_matches(cells::is_separator)).len() > numbers.len()
                && has_bars(text);
        let cause = "a cell is empty: give each row a column, or each square a mark";
        return Some(if has_gap { unreadable(line, cause) } else { Kind::Numbers(numbers) });
    }
    if let Some(word) = words(text).find(|word| is_error_value(word)) {
        return Some(unreadable(line, format!("{} is a spreadsheet's error value", quoted(word))));
    }
    (labels::heading(text).map(Kind::Heading))
        .or_else(|| {
            Some(
                chess::fen(text, line)?
                    .map_or_else(Kind::Unreadable, |(n, queens)| Kind::Fen(n, queens)),
            )
        })
        .or_else(|| cells::marks(text).map(Kind::Marks))
        .or_else(|| in_prose(text, line))
}

fn lone(word: &str) -> Option<Kind> {
    let digits =
        |word: &str| word.chars().map(|digit| digit.to_digit(10)).collect::<Option<Vec<u32>>>();
    if !word.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let word = if digits(word).is_some() { word.into() } else { numbers::value(word)?.to_string() };
    Some(Kind::Lone(digits(&word)?, word.parse().unwrap_or(u64::MAX)))
}

/// A line with words is prose, unless it has a run of numbers, squares or marks, or little else.
fn in_prose(text: &str, line: u64) -> Option<Kind> {
    let all = text.split_whitespace().filter(|word| !has_thousands(word)).flat_map(words);
    let (ands, text): (Vec<&str>, Vec<&str>) = all.partition(|&word| word == "and");
    let is_number = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit()) && numbers::value(word).is_some()
    };
    let is_square = |word: &str| chess::is_square(word);
    let mistyped =
        |word: &str, what| Some(unreadable(line, format!("{} is no {what}", quoted(word))));

    // A list keeps the place of a row that has no queen, and a grid may number its queens.
    let is_long = text.len() > 3;
    let cell = |word: &&str| match word.strip_prefix('Q') {
        Some(number) => (number.is_empty() || is_number(number)).then_some(QUEEN),
        None => (is_missing(word) || matches!(*word, "." | "-")).then_some(Cell::Mark('.')),
    };
    if let Some(cells) = text.iter().map(cell).collect::<Option<Vec<Cell>>>()
        && is_long
        && cells.contains(&QUEEN)
        && cells.contains(&Cell::Mark('.'))
    {
        return Some(Kind::Marks(cells));
    }
    let is_gap = |word: &str| is_missing(word) || word == "-";
    let after_bullet = text.strip_prefix(&["-"]).unwrap_or(&text);
    if let Some(word) = after_bullet.iter().find(|word| is_gap(word) && (is_long || has_word(word)))
        && text.len() > 1
        && text.iter().all(|word| is_number(word) || is_gap(word))
    {
        return mistyped(word, "column number");
    }
    if let Some(run) = Run::find(&text, is_square, 1) {
        return match run.stray {
            Some(word) if !run.is_clear => mistyped(word, "square, such as b4"),
            _ => Some(Kind::Squares(
                run.words.iter().map(|&word| chess::plain(word).into()).collect(),
            )),
        };
    }
    if let Some(run) = Run::find(&text, is_number, 2) {
        let numbers: Vec<u32> = run.words.iter().filter_map(|word| numbers::value(word)).collect();
        let stray = run.stray.or(ands.first().copied())?;
        let is_value =
            |word: &&&str| !is_number(word) && (word.parse::<f64>().is_ok() || is_missing(word));
        return match text.iter().find(is_value) {
            Some(word) if run.others < 3 => mistyped(word, "column number"),
            _ if !run.is_clear && !is_permutation(&numbers) || numbers.len() < 4 || run.is_cut => {
                mistyped(stray, "column number")
            }
            _ => Some(Kind::NumbersInProse(numbers, stray.into())),
        };
    }
    if let [word] = text[..]
        && word.len() > 5
        && word
            .chars()
            .filter(|c| !c.is_ascii_digit())
            .eq(word.chars().filter(|c| "lIOo".contains(*c)))
        && word.chars().filter(char::is_ascii_digit).count() + 2 > word.len()
    {
        return mistyped(word, "run of digits");
    }
    // A word may name a row of a grid.
    let (name, drawn) = text.split_first()?;
    let row = cells::marks(&drawn.join(" ")).filter(|row| row.len() > 2 && row.contains(&QUEEN));
    let marks = text.iter().filter(|word| !word.contains(char::is_alphanumeric)).count();
    if row
        .as_ref()
        .is_some_and(|row| row.iter().any(|cell| !matches!(cell, &QUEEN | Cell::Number(_))))
        && has_word(name)
    {
        return row.map(Kind::Marks);
    }
    let is_mostly_grid = text.contains(&"Q") && 2 * (marks + 1) > text.len() + 1;
    mistyped(
        text.iter().find(|word| has_word(word)).filter(|_| is_mostly_grid)?,
        "mark of a square",
    )
}

/// The longest stretch of like words in a line that may hold a board.
struct Run<'a> {
    words: &'a [&'a str],
    /// How many words of the line are of another kind, and the one that is most in the way.
    others: usize,
    stray: Option<&'a str>,
    /// Whether the line has no like words outside the stretch.
    is_clear: bool,
    /// Whether it has enough of them to be a part of the board, or another board.
    is_cut: bool,
}

impl<'a> Run<'a> {
    /// A line may hold a board if it has four like words in a row, or `least` that outnumber the rest.
    fn find(text: &'a [&'a str], is_like: impl Fn(&str) -> bool, least: usize) -> Option<Self> {
        let words = text.split(|word| !is_like(word)).max_by_key(|run| run.len())?;
        let like = text.iter().filter(|word| is_like(word)).count();
        let (others, outside) = (text.len() - like, like - words.len());
        let mut from_first = text.iter().skip_while(|word| !is_like(word));
        let stray =
            from_first.find(|word| !is_like(word)).or(text.iter().find(|word| !is_like(word)));
        let is_cut = outside > 2 || outside > 0 && others < 2;
        let is_most = like > others + usize::from(like < 3 && others > 0) && like >= least;
        (words.len() > 3 || is_most).then_some(Self {
            words,
            others,
            stray: stray.copied(),
            is_clear: outside == 0,
            is_cut,
        })
    }
}

/// Whether this is one large number, such as `1,234,567`.
fn has_thousands(word: &str) -> bool {
    let mut groups = word.trim_end_matches([',', '.']).split(',');
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    word.trim_end_matches(',').contains(',')
        && groups.next().is_some_and(is_digits)
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

fn is_missing(word: &str) -> bool {
    ["na", "nan", "n/a", "<na>", "none", "null", "nil", "?", "_", "-1", "...", "…"]
        .iter()
        .any(|name| word.eq_ignore_ascii_case(name))
}

fn unreadable(line: u64, cause: impl Into<String>) -> Kind {
    Kind::Unreadable(Error::malformed(line, cause))
}
