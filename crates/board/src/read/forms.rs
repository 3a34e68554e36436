//! What a piece of text holds. Words are labels, and the kinds of the tokens between them alone decide
//! the form of a body.

use std::borrow::Cow;

use super::lines::{Separator, excerpt, is_separator};
use super::rows::{Row, Setting};
use crate::square::file_and_rank;
use crate::{MAX_GRID_SIDE, MAX_SIDE, Square};

/// In a list, this stands for `-` or `null`.
pub const NO_QUEEN: u32 = u32::MAX;

/// The most rows that one line or one JSON object may give, since they are in memory together.
pub const MAX_ROWS_AT_ONCE: usize = 1_000_000;

/// The words by which programs name a number that is no board.
#[rustfmt::skip]
const STATISTICS: [&str; 34] = [
    "attempts", "backtracks", "boards", "branches", "calls", "choices", "conflicts", "count",
    "date", "decisions", "depth", "elapsed", "failures", "generations", "id", "iterations",
    "memory", "models", "moves", "ms", "nodes", "propagations", "restarts", "runtime", "seconds",
    "seed", "solutions", "steps", "time", "took", "total", "version", "weight", "year",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// Whole numbers: a board's columns, one pair, or a row of zeros and ones.
    List(Vec<u32>),
    /// One number as it is written: a run of digits, one column of many, or a statistic.
    Lone(String),
    /// A row of a grid, with a character for each cell: `Q` for a queen, and a space if it is empty.
    Marks(String),
    Pairs(Vec<[u32; 2]>),
    Squares(Vec<String>),
    /// The side and the queens.
    Fen(u32, Vec<Square>),
    /// What `n = 8` states.
    Size(u32),
    /// It holds data, but for this reason no board.
    Unreadable(String),
}

impl Default for Form {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Empty,
    Number(u32),
    /// It stands where a number would: `-1`, `2.5`, `NaN`, `#N/A`.
    BadNumber,
    NoQueen,
    Square,
    /// One square of a grid, or a run of them.
    Marks,
    /// Rows with `/` between them.
    Slashed,
    Word,
    /// A `:`, a `=`, or the edge of a cell that holds a word or a list.
    Edge,
}

type Token<'a> = (&'a str, Kind);

const EDGE: Token = ("", Kind::Edge);

pub fn kind(token: &str) -> Kind {
    let digits = count_digits(token);
    match token.as_bytes() {
        // The usual tokens come first, for speed.
        [_] | [_, _] if digits == token.len() => return Kind::Number(token.parse().unwrap_or(0)),
        [b'a'..=b'z', rank @ ..] if (1..3).contains(&digits) && digits == rank.len() => {
            return Kind::Square;
        }
        _ => {}
    }
    let numpy = token.strip_prefix("np.").and_then(|it| it.strip_suffix(')')?.split_once('('));
    if let Ok(number) = numpy.map_or(token, |(_, inside)| inside).parse::<f64>()
        && digits > 0
    {
        let is_whole = digits == token.len() || number >= 0.0 && number.fract() == 0.0;
        return if is_whole { Kind::Number(number.min(4e9) as u32) } else { Kind::BadNumber };
    }
    let has_only =
        |letters: &str| token.matches(char::is_alphabetic).all(|it| letters.contains(it));
    let is_slashed = token.matches('/').count() > if token.contains('Q') { 0 } else { 2 };
    let is_drawn = token.bytes().all(|mark| b"0Q".contains(&mark)) && token.len() > 2
        || token.contains("..") && token.matches(char::is_alphanumeric).count() == 1;
    let square = || token.trim_end_matches('.').replace('-', "");
    match token {
        "" => Kind::Empty,
        "-" | "null" | "None" => Kind::NoQueen,
        "NaN" | "nan" | "NA" | "N/A" | "<NA>" | "#N/A" => Kind::BadNumber,
        _ if token.starts_with('#') && token.ends_with(['!', '?']) => Kind::BadNumber,
        _ if token.chars().all(char::is_numeric) => Kind::BadNumber,
        _ if is_slashed && has_only("PNBRQKXpnbrqkx") => Kind::Slashed,
        _ if digits == 0 && has_only("QqXxOo") || token.chars().count() == 1 => Kind::Marks,
        _ if is_drawn || truth(token).is_some() => Kind::Marks,
        _ if (1..4).contains(&digits) && file_and_rank(&square()).is_some() => Kind::Square,
        // Letters that look like digits are mistakes in a number.
        _ if !has_only(if digits > 3 { "lIO" } else { "" }) => Kind::Word,
        // A serial number, a time, a size, a date or a range.
        _ if token.contains(['#', '(', ')', ':', '/', '×']) => Kind::Word,
        _ if token.matches(['-', '.']).count() == 2 => Kind::Word,
        _ => Kind::BadNumber,
    }
}

fn truth(token: &str) -> Option<bool> {
    is_among(token, &["true", "false"]).then_some(token.len() == 4)
}

fn is_queen(character: char) -> bool {
    "Qq♛♕♚♔👑👸".contains(character)
}

fn is_number((_, kind): &Token) -> bool {
    matches!(kind, Kind::Number(_) | Kind::BadNumber)
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && count_digits(text) == text.len()
}

pub fn count_digits(text: &str) -> usize {
    text.bytes().filter(u8::is_ascii_digit).count()
}

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(is_separator).map(unquoted).filter(|word| !word.is_empty())
}

fn unquoted(cell: &str) -> &str {
    cell.trim_matches(['"', '\'', '`']).trim()
}

/// A label without the punctuation around it.
pub fn label_of(text: &str) -> String {
    let text = text.trim_matches(|c| is_separator(c) || ":=-*>\"'`".contains(c));
    text[..text.floor_char_boundary(100)].into()
}

/// The marks of numbers from 10 on are characters for private use.
const NUMBER_MARKS: u32 = 0xF_0000;

pub fn mark_of_number(number: u32) -> char {
    let large = char::from_u32(NUMBER_MARKS + number.min(0xFFFF)).filter(|_| number != NO_QUEEN);
    char::from_digit(number, 10).or(large).unwrap_or('-')
}

pub fn number_of_mark(mark: char) -> Option<u32> {
    mark.to_digit(10).or(u32::from(mark).checked_sub(NUMBER_MARKS))
}

/// A cell may be several characters wide, as `###` and `_Q_` are.
fn mark(&(text, kind): &Token) -> char {
    match (kind, truth(text)) {
        (Kind::Number(number), _) => mark_of_number(number),
        (_, Some(false)) => '0',
        (_, Some(true)) => 'Q',
        (Kind::NoQueen, _) if text != "-" => ' ',
        _ if text.contains(is_queen) => 'Q',
        _ => text.chars().nth(text.chars().count() / 2).unwrap_or(' '),
    }
}

fn marks_of_run(run: &str) -> String {
    run.replace(is_queen, "Q")
}

/// The rows of a line, or of what a pair of brackets holds, and the label that is left over at its end.
pub fn of_text(text: &str, is_in_brackets: bool) -> (Vec<Row>, String) {
    let most = MAX_SIDE as usize + 100;
    if text.len() > most
        && (words(text).count() > most || text.matches([',', ';', '\t', '|']).count() > most)
    {
        return (
            vec![Form::Unreadable(format!("a board has at most {MAX_SIDE} rows")).into()],
            String::new(),
        );
    } else if let Some((label, pairs)) = keyed_pairs(text).or_else(|| named_pairs(text)) {
        let pair = |pair: [&str; 2]| Ok([column(pair[0])?, column(pair[1])?]);
        let pairs = pairs.into_iter().map(pair).collect::<Result<_, _>>();
        let form = pairs.map_or_else(Form::Unreadable, Form::Pairs);
        return (vec![Row { label: label_of(label), ..form.into() }], String::new());
    }
    // The colon of a time, such as `10:11`, ends no label.
    let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let is_time =
        |at: usize| &text[at..=at] == ":" && is_digit(at.wrapping_sub(1)) && is_digit(at + 1);
    // The point of a serial number does, as in `1. 2 4 1 3`, but not that of `2. 4. 1. 3.`.
    let serial = text.split_once(". ").filter(|(before, after)| {
        let is_decimal =
            words(after).next().is_some_and(|it| it.contains('.') && it.parse::<f64>().is_ok());
        before.ends_with(char::is_numeric)
            && words(before).filter(|it| is_digits(it)).count() == 1
            && !is_decimal
    });
    let ends_label = |&at: &usize| {
        if &text[at..=at] == "." { serial.is_some_and(|it| it.0.len() == at) } else { !is_time(at) }
    };
    let ends = text.match_indices([':', '=', '.']).map(|(at, _)| at).filter(ends_label);
    let (mut cells, mut start, mut separator) = (Vec::new(), 0, Separator::Spaces);
    for end in ends.take(MAX_ROWS_AT_ONCE).chain([text.len()]) {
        let clause = &text[start..end];
        cells.extend((start > 0).then_some(Cow::from(":")));
        // Spaces may part lists that have commas, as in `1,2 2,4`, and a wide space those that have spaces.
        let is_list = |it: &str| it.contains(',') && it.split(',').all(is_digits);
        let has_lists = clause.trim().contains(' ') && clause.split_whitespace().all(is_list);
        let abreast = clause.split("   ").map(str::trim).filter(|it| !it.is_empty());
        separator = if has_lists { Separator::Spaces } else { Separator::of(clause) };
        if !is_in_brackets
            && abreast.clone().count() > 1
            && abreast.clone().all(|it| it.split(' ').filter(|it| is_digits(it)).count() > 3)
        {
            cells.extend(abreast.map(Cow::from));
        } else {
            cells.extend(separator.cells(clause));
        }
        start = end + 1;
    }
    let is_sentence =
        separator == Separator::Spaces || text.contains(", ") && separator == Separator::Comma;
    of_cells(&cells, (!is_sentence).then_some(separator), is_in_brackets)
}

/// The same for cells. They have a `separator` if they are a table's, and not a sentence's.
pub fn of_cells(
    cells: &[Cow<str>],
    separator: Option<Separator>,
    is_in_brackets: bool,
) -> (Vec<Row>, String) {
    let (tokens, mut rows, mut label) =
        (tokens(cells, separator.is_some()), Vec::<Row>::new(), String::new());
    let is_text = |(_, kind): &Token| matches!(kind, Kind::Word | Kind::Edge);
    if let Some(cause) = mistyped(&tokens, is_in_brackets) {
        return (vec![Form::Unreadable(cause).into()], label);
    }
    let (mut end, has_text) = (0, tokens.iter().any(is_text));
    for mut group in tokens.chunk_by(|a, b| is_text(a) == is_text(b)) {
        let (before, after) = (&tokens[..end], &tokens[end + group.len()..]);
        end += group.len();
        if !before.is_empty()
            && separator.is_none()
            && group[0].0 == "-"
            && before[before.len() - 1] != EDGE
        {
            group = &group[1..];
        }
        let setting = setting(before, after);
        if !group.iter().any(is_text) && (!has_text || is_body(group, setting, after)) {
            let first = rows.len();
            read_body(group, separator, is_in_brackets, &mut rows);
            let names_size = matches!(before, [.., ("n" | "N", _), (":", _)]);
            for row in &mut rows[first..] {
                (row.label, row.setting) = (label_of(&label), setting);
                if let (Form::Lone(text), true) = (&row.form, names_size) {
                    row.form = column(text).map_or_else(Form::Unreadable, Form::Size);
                }
            }
            if rows.len() > MAX_ROWS_AT_ONCE {
                let cause = format!("a line has at most {MAX_ROWS_AT_ONCE} lists");
                return (vec![Form::Unreadable(cause).into()], label);
            }
            label.clear();
        } else if label.len() < 100 {
            for (text, _) in group.iter().filter(|(text, _)| !text.is_empty()).take(50) {
                label.extend([if *text == ":" { "" } else { " " }, text]);
            }
        }
    }
    // A short number beside other data is a margin or a score, and any before it an index.
    let is_short = |row: &Row| matches!(&row.form, Form::Lone(text) if count_digits(text) < 4);
    if !rows.iter().all(is_short) {
        rows.retain(|row| !is_short(row));
    }
    if let [first, .., last] = &rows[..]
        && matches!(first.form, Form::Lone(_))
        && first.label.is_empty()
        && last.setting != Setting::Statistic
    {
        rows.remove(0);
    }
    let is_drawn = |row: &&Row| matches!(&row.form, Form::Marks(marks) if marks.len() > 2);
    if matches!(separator, Some(Separator::Tab | Separator::Bar))
        && !is_in_brackets
        && rows.iter().filter(is_drawn).count() > 1
    {
        rows = vec![
            Form::Unreadable("these grids stand side by side: put each below the last".into())
                .into(),
        ];
    }
    (rows, label)
}

/// In a table, a cell that has words and ends with no number is one word. A cell that holds a list stands apart.
fn tokens<'a>(cells: &'a [Cow<str>], is_table: bool) -> Vec<Token<'a>> {
    let mut tokens = Vec::with_capacity(cells.len());
    for cell in cells.iter().map(|cell| unquoted(cell)) {
        if cell == ":" {
            tokens.push((cell, Kind::Edge));
            continue;
        }
        let first = tokens.len();
        for part in cell.split([',', ';']) {
            let before = tokens.len();
            tokens.extend(words(part).map(|word| (word, kind(word))));
            tokens.extend((tokens.len() == before).then_some(("", Kind::Empty)));
        }
        let words = tokens[first..].iter().filter(|(_, kind)| *kind == Kind::Word).count();
        if tokens.len() - first > 1 + words + words.min(1) {
            tokens.insert(first, EDGE);
            tokens.push(EDGE);
        } else if is_table && words > 0 && !tokens.last().is_some_and(is_number) {
            tokens.splice(first.., [(cell, Kind::Word), EDGE]);
        }
    }
    // A name may look like a square or a mark, as in `S1,2,4,1,3` and `* 2 4 1 3`.
    let columns = tokens.iter().skip(1).take_while(|it| is_number(it));
    if let Some(&(text, Kind::Marks | Kind::Square)) = tokens.first()
        && !text.contains(['.', '#', '?', '_'])
        && columns.filter(|it| it.1 != Kind::Number(0)).nth(2).is_some()
    {
        tokens.splice(..1, [(text, Kind::Word), EDGE]);
    }
    tokens
}

/// One word inside a list or a row is a mistake in it.
fn mistyped(tokens: &[Token], is_in_brackets: bool) -> Option<String> {
    // In brackets, the list also goes on after its last word.
    let end = is_in_brackets.then_some(&("", Kind::BadNumber));
    let tokens = Vec::from_iter(tokens.iter().filter(|&&token| token != EDGE).chain(end));
    tokens.windows(4).find_map(|near| match near {
        [a, b, (word, Kind::Word), c] if [a, b, c].iter().all(|it| is_number(it)) => {
            column(word).err()
        }
        [(_, Kind::Square), (_, Kind::Square), (word, Kind::Word), (_, Kind::Square)] => {
            Some(no_square(word))
        }
        [(word, Kind::Word), (_, Kind::Square), ..]
        | [.., (_, Kind::Square), (word, Kind::Word)]
            if count_digits(word) > 3 && word.matches(char::is_alphabetic).count() == 1 =>
        {
            Some(no_square(word))
        }
        [a, b, (word, Kind::Word), (_, Kind::Marks)]
            if (a.1, b.1) == (Kind::Marks, Kind::Marks) && [mark(a), mark(b)].contains(&'Q') =>
        {
            Some(format!("{} is no mark of a square", excerpt(word)))
        }
        _ => None,
    })
}

fn no_square(token: &str) -> String {
    format!("{} is no square, such as b4", excerpt(token))
}

/// How a group stands between the tokens before and after it.
fn setting(before: &[Token], after: &[Token]) -> Setting {
    let near = before.iter().rev().take(6).take_while(|it| !is_number(it)).chain(after.first());
    let mut names = near.flat_map(|(text, _)| text.split(|c: char| !c.is_alphabetic()));
    match before {
        _ if names.any(|name| is_among(name, &STATISTICS)) => Setting::Statistic,
        [] | [("", _)] if after.iter().take(3).all(|it| it.0.is_empty()) => Setting::Alone,
        [.., (_, Kind::Edge)] => Setting::Labelled,
        _ => Setting::AmongWords,
    }
}

/// Whether tokens that stand among words hold data, and are no part of a label.
fn is_body(group: &[Token], setting: Setting, after: &[Token]) -> bool {
    let count = |is: fn(&Token) -> bool| group.iter().filter(|token| is(token)).count();
    let (filled, whole) =
        (count(|it| it.1 != Kind::Empty), count(|it| matches!(it.1, Kind::Number(_))));
    let is_label = after.first().is_some_and(|it| it.0 == ":");
    let is_value = setting != Setting::AmongWords && after.first().is_none_or(|&it| it == EDGE);
    // No board has only one column below 100, as `1,234,567` has.
    let has_thousands =
        group.len() > 1 && group.iter().skip(1).all(|it| it.0.len() == 3 && is_digits(it.0));
    let marks: usize =
        group.iter().filter(|it| it.1 != Kind::Square).map(|it| it.0.chars().count()).sum();
    match filled {
        _ if count(|it| it.1 == Kind::Slashed) > 0 || count(|it| it.1 == Kind::Square) > 1 => true,
        _ if count(|it| it.1 == Kind::Marks && mark(it) == 'Q') > 0 && marks > 2 => true,
        _ if filled == 0 || has_thousands && setting == Setting::Statistic => false,
        1 if count(|it| it.1 == Kind::Square) == 1 => is_value && setting == Setting::Labelled,
        1 if count(is_number) == 1 => !is_label && (setting != Setting::AmongWords || marks > 2),
        1 => is_value && marks > 2 && count(|it| it.1 == Kind::Marks && truth(it.0).is_none()) > 0,
        2 => whole == 2 && is_value,
        _ => whole > 0 && count(is_number) > 2 || is_value && setting != Setting::Statistic,
    }
}

/// Adds the rows of tokens that have no word among them.
fn read_body(
    cells: &[Token],
    separator: Option<Separator>,
    is_in_brackets: bool,
    rows: &mut Vec<Row>,
) {
    let is_empty = |token: &&Token| token.1 == Kind::Empty;
    let left = cells.iter().take_while(is_empty).count();
    let right = cells[left..].iter().rev().take_while(is_empty).count();
    let (tokens, is_framed) =
        (&cells[left..cells.len() - right], separator == Some(Separator::Bar));
    let all = |is: fn(&Token) -> bool| tokens.iter().all(is);
    let is_square = tokens.iter().all(|it| it.0.chars().count() == tokens.len());
    let are_runs =
        all(|it| it.1 == Kind::Marks && it.0.chars().count() > 1 && truth(it.0).is_none());
    let are_binary = tokens.len() > 2 && all(|it| it.0.bytes().all(|digit| b"01".contains(&digit)));
    let is_listed =
        is_in_brackets || matches!(separator, Some(Separator::Comma | Separator::Semicolon));
    let mut padding = [left, right];
    let form = match tokens {
        [] if cells.len() < 2 => return,
        _ if tokens.iter().any(|it| it.1 == Kind::Slashed) => {
            for (text, _) in tokens.iter().filter(|it| it.1 == Kind::Slashed) {
                if rows.len() <= MAX_ROWS_AT_ONCE {
                    read_slashed(text, rows);
                }
            }
            return;
        }
        [_, _, ..]
            if !is_framed && (are_runs && is_listed || (are_runs || are_binary) && is_square) =>
        {
            let runs = tokens.iter().take(MAX_ROWS_AT_ONCE + 1);
            return rows.extend(runs.map(|it| Form::Marks(marks_of_run(it.0)).into()));
        }
        [token]
            if is_number(token)
                && (token.0 != "1" || cells.len() < 3)
                && !(is_in_brackets && cells.len() > 1) =>
        {
            let is_decimal = token.0.contains('.') && token.1 != Kind::BadNumber;
            Ok(Form::Lone(if is_decimal {
                column(token.0).map_or(token.0.into(), |it| it.to_string())
            } else {
                token.0.into()
            }))
        }
        _ if tokens.iter().any(is_number)
            && !matches!(tokens, [("1", _)] if cells.len() > 2)
            && all(|it| !matches!(it.1, Kind::Marks | Kind::Square)) =>
        {
            // No spreadsheet has padded a list that stands in brackets or in a sentence.
            let is_padded = separator.is_some() && !is_in_brackets;
            let listed = if is_padded || left == 0 && tokens.len() > 1 { tokens } else { cells };
            let column =
                |it: &Token| if it.1 == Kind::NoQueen { Ok(NO_QUEEN) } else { column(it.0) };
            listed.iter().map(column).collect::<Result<_, _>>().map(Form::List)
        }
        _ if tokens.iter().any(|it| it.1 == Kind::Square) => {
            let square = |it: &Token| {
                if it.1 == Kind::Square { Ok(it.0.into()) } else { Err(no_square(it.0)) }
            };
            tokens.iter().map(square).collect::<Result<_, _>>().map(Form::Squares)
        }
        // Where each square has a mark, empty cells at the ends are a spreadsheet's padding.
        _ if !is_framed
            && all(|it| it.1 != Kind::Empty)
            && (tokens.len() > 2 || are_runs && !tokens.is_empty()) =>
        {
            marks(tokens)
        }
        _ => {
            padding = [0; 2];
            marks(cells)
        }
    };
    let is_spaced = cells.len() > 1;
    rows.push(Row {
        separator,
        is_spaced,
        padding,
        ..form.unwrap_or_else(Form::Unreadable).into()
    });
}

pub fn column(token: &str) -> Result<u32, String> {
    match kind(token) {
        Kind::Number(number) if number <= MAX_SIDE => Ok(number),
        Kind::Empty => Err("a cell is empty: give each row a column, or each square a mark".into()),
        _ => Err(format!("{} is no column number", excerpt(token))),
    }
}

/// Each token is a square, unless some are wide. Then each character is one.
fn marks(tokens: &[Token]) -> Result<Form, String> {
    // Numbers may be a margin's labels, zeros, or one queen. More of them are a list.
    let numbers = tokens.iter().filter(|it| matches!(it.1, Kind::Number(1..))).count();
    let is_list = numbers > 2 && 2 * numbers > tokens.len();
    if let Some(stray) =
        tokens.iter().find(|it| it.1 == Kind::BadNumber || it.1 == Kind::Marks && is_list)
    {
        column(stray.0)?;
    }
    let is_run = |it: &Token| it.1 == Kind::Marks && truth(it.0).is_none();
    let mut widths = tokens.iter().filter(|it| is_run(it)).map(|it| it.0.chars().count());
    let has_runs = widths.any(|width| width > 3 || width > 1 && tokens.len() < 3 + numbers);
    let cell =
        |it: &Token| if has_runs && is_run(it) { marks_of_run(it.0) } else { mark(it).into() };
    Ok(Form::Marks(tokens.iter().map(cell).collect()))
}

/// A grid on one line, or FEN, in which a number stands for as many empty squares.
fn read_slashed(text: &str, rows: &mut Vec<Row>) {
    let n = text.matches('/').count() as u32 + 1;
    if n > MAX_GRID_SIDE {
        rows.push(Form::Unreadable(format!("a grid has at most {MAX_GRID_SIDE} rows")).into());
    } else if count_digits(text) == 0 {
        rows.extend(text.split('/').map(|run| Form::Marks(marks_of_run(run)).into()));
    } else {
        rows.push(fen(text, n).unwrap_or_else(Form::Unreadable).into());
    }
}

fn fen(text: &str, n: u32) -> Result<Form, String> {
    let mut queens = Vec::new();
    for (row, text) in (0..).zip(text.split('/')) {
        let mut width = 0;
        for (before, empty) in text.split(is_queen).enumerate() {
            if before > 0 {
                // Among n + 1 queens two share a row, so any more need not be kept.
                queens
                    .extend((queens.len() <= n as usize).then_some(Square::new(row, width as u32)));
                width += 1;
            }
            let piece =
                || format!("{} is no queen, and no number of empty squares", excerpt(empty));
            width +=
                if empty.is_empty() { 0 } else { u64::from(column(empty).map_err(|_| piece())?) };
        }
        if width != u64::from(n) {
            return Err(format!("row {} of the FEN board has {width} squares, not {n}", row + 1));
        }
    }
    Ok(Form::Fen(n, queens))
}

/// A label, and the words that give each queen's row and column.
pub type Linked<'a> = Option<(&'a str, Vec<[&'a str; 2]>)>;

/// `0: 1, 1: 3`, `Q1=2 Q2=4` or `x[0] = 1`.
fn keyed_pairs(text: &str) -> Linked<'_> {
    let link = text.matches([':', '=']).next_back()?;
    let (label, text) = text.rsplit_once(if link == ":" { '=' } else { ':' }).unwrap_or(("", text));
    let parts = Vec::from_iter(text.split(link).take(MAX_SIDE as usize + 2));
    let mut pairs = Vec::new();
    for (count, near) in (2..).zip(parts.windows(2)) {
        let key = words(near[0]).next_back().unwrap_or_default().trim_end_matches(']');
        let row = &key[key.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-').len()..];
        // Between two links stand a column and the next key.
        match words(near[1]).take(3).count().checked_sub((count < parts.len()).into()) {
            Some(0) => pairs.push([row, ""]),
            Some(1) => pairs.push([row, words(near[1]).next()?]),
            _ => return None,
        }
    }
    let numbered = pairs.iter().filter(|[row, _]| is_digits(row)).count();
    let is_time = link == ":" && !text.contains(": ") && pairs.len() < 3;
    let is_short = |[_, column]: &[&str; 2]| column.len() < 4 && column.parse::<i32>().is_ok();
    let are_pairs = 2 * numbered > pairs.len() && (numbered > 1 || pairs.iter().all(is_short));
    (are_pairs && !is_time).then_some((label, pairs))
}

/// `row 1, column 2`, in either order.
pub fn named_pairs(text: &str) -> Linked<'_> {
    ["col", "Col", "COL"].iter().find(|name| text.contains(*name))?;
    let words = || text.split([':', '=']).flat_map(words);
    let after = |names: &[&str]| {
        let named = words().zip(words().skip(1).chain([""]));
        Vec::from_iter(named.filter(|(word, _)| is_among(word, names)).map(|(_, number)| number))
    };
    let (rows, columns) = (after(&["row"]), after(&["col", "column"]));
    let has_number = rows.iter().chain(&columns).any(|it| count_digits(it) > 0);
    let pairs = rows.iter().zip(&columns).map(|(&row, &column)| [row, column]);
    (has_number && rows.len() == columns.len()).then(|| ("", pairs.collect()))
}

pub fn is_among(word: &str, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(word))
}
