//! The rows of a text: what its lines hold, through comments, brackets and the headings of tables.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::Read;
use std::mem::{replace, take};

use super::forms::{self, Form, Kind, is_among, is_digits, kind, label_of, words};
use super::json;
use super::lines::{self, Lines, MAX_LINE_MEBIBYTES, Separator, is_separator};
use crate::{Error, MAX_SIDE};

/// The most brackets that may be open at once.
pub const MAX_DEPTH: usize = 32;

/// What lies between a row and the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// They are on one line, or in one pair of brackets.
    #[default]
    None,
    LineEnd,
    BlankLine,
    /// Prose, or a bracket around rows. No board reaches across it.
    Break,
}

/// How a body stands in its line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Setting {
    #[default]
    Alone,
    /// After a `:` or a `=`, or in a cell of its own.
    Labelled,
    AmongWords,
    /// Beside a word such as `time` or `solutions`.
    Statistic,
}

/// One `[label] body`, and its place.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub line: u64,
    pub gap: Gap,
    pub label: String,
    pub setting: Setting,
    pub form: Form,
    /// That of a table. Spaces, and the commas of a sentence, are none.
    pub separator: Option<Separator>,
    /// Whether it has several tokens.
    pub is_spaced: bool,
    /// The empty cells that were taken from its left and from its right.
    pub padding: [usize; 2],
    pub is_indented: bool,
    /// The bracket that opens it, and the name before that, as in `queen(1,2)`.
    pub bracket: Option<char>,
    pub name: String,
    /// Whether it is an item of a list, and so no statistic.
    pub is_member: bool,
    /// Whether a heading has said which cells are the board's.
    pub is_in_table: bool,
    /// The sides that the text states.
    pub size: Option<u32>,
    pub width: Option<u32>,
}

impl From<Form> for Row {
    fn from(form: Form) -> Self {
        Self { form, ..Self::default() }
    }
}

impl Row {
    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error::malformed(self.line, cause)
    }
}

/// The lines that were passed over as prose, comments or headings.
#[derive(Default)]
pub struct Skipped {
    pub count: u64,
    /// The first line that holds anything but a comment, and whether it was skipped.
    pub first: Option<(u64, String)>,
    pub is_title: bool,
    last: u64,
}

impl Skipped {
    pub fn see(&mut self, line: u64, text: &str) {
        if self.first.is_none() && text.contains(char::is_alphanumeric) {
            self.first = Some((line, label_of(text)));
        }
    }

    pub fn add(&mut self, line: u64) {
        self.count += u64::from(replace(&mut self.last, line) != line);
        self.is_title |= self.first.as_ref().is_some_and(|&(first, _)| first == line);
    }
}

/// Gives rows one by one, and looks ahead only as far as it is asked to.
pub struct Rows<R> {
    pub lines: Lines<R>,
    pub scan: Scan,
    /// What ended the reading early.
    pub failure: Option<Error>,
    has_ended: bool,
    /// The line in hand, and how much of it has been used.
    text: String,
    used: usize,
}

impl<R: Read> Rows<R> {
    pub fn new(input: R) -> Self {
        let (scan, failure, has_ended, text, used) = Default::default();
        Self { lines: Lines::new(input), scan, failure, has_ended, text, used }
    }

    /// The row that has this many before it.
    pub fn peek(&mut self, index: usize) -> Option<&Row> {
        while self.scan.rows.len() <= index && !self.has_ended {
            if let Err(error) = self.advance() {
                (self.failure, self.has_ended) = (Some(error), true);
            }
        }
        self.scan.rows.get(index)
    }

    pub fn pop(&mut self) -> Option<Row> {
        self.pop_if(|_| true)
    }

    pub fn pop_if(&mut self, is_wanted: impl FnOnce(&Row) -> bool) -> Option<Row> {
        is_wanted(self.peek(0)?).then(|| self.scan.rows.pop_front())?
    }

    /// Reads a line, or the line in hand up to its next bracket.
    fn advance(&mut self) -> Result<(), Error> {
        let (text, scan) = (&mut self.text, &mut self.scan);
        if self.used == text.len() {
            text.clear();
            let Some(line) = self.lines.append_to(text)? else {
                self.has_ended = true;
                scan.abandon_brackets();
                return Ok(());
            };
            self.used = if scan.begin_line(line, text)? { text.len() } else { 0 };
            return Ok(());
        }
        let rest = &text[self.used..];
        let before = &rest[..next_bracket(rest, !scan.brackets.is_empty())];
        scan.piece.push_str(before);
        self.used += before.len();
        if scan.piece.len() > MAX_LINE_MEBIBYTES << 20 {
            return Err(scan.too_long());
        }
        let Some(bracket) = text[self.used..].chars().next() else {
            if text.ends_with('\n') {
                scan.end_line(text);
            }
            return Ok(());
        };
        self.used += 1;
        if bracket == '{' && text[self.used..].trim_start().is_empty() {
            self.lines.append_to(text)?;
        }
        match bracket {
            '{' if text[self.used..].trim_start().starts_with('"') => self.read_object(),
            '[' | '(' | '{' => scan.open(bracket),
            _ => scan.close(bracket),
        }
    }

    /// Takes a JSON object's lines as they are, since a `%` or a bracket in its strings means nothing.
    fn read_object(&mut self) -> Result<(), Error> {
        let (text, scan, start) = (&mut self.text, &mut self.scan, self.used - 1);
        let (mut depth, mut is_quoted, mut is_escaped) = (1, false, false);
        while depth > 0 && (self.used < text.len() || self.lines.append_to(text)?.is_some()) {
            let byte = text.as_bytes()[self.used];
            is_quoted ^= byte == b'"' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            depth += i32::from(!is_quoted) * (i32::from(byte == b'{') - i32::from(byte == b'}'));
            self.used += 1;
            if self.used - start > MAX_LINE_MEBIBYTES << 20 {
                return Err(scan.too_long());
            }
        }
        scan.read_beside_brackets();
        let (object, mut gap) = (&text[start..self.used], Gap::None);
        for row in json::rows(object, scan.line) {
            gap = gap.max(row.gap);
            scan.push(row);
        }
        (scan.gap, scan.line) = (gap, scan.line + object.matches('\n').count() as u64);
        Ok(())
    }
}

/// Where the next bracket is, or the end. Those of `x[0]`, `1)`, `np.int64(1)` and `(a remark)` are text.
fn next_bracket(text: &str, is_open: bool) -> usize {
    let find = |text: &[u8]| text.iter().position(|byte| b"[](){}".contains(byte));
    let mut from = 0;
    while let Some(at) = find(&text.as_bytes()[from..]).map(|at| from + at) {
        let (before, bracket, after) = (&text[from..at], &text[at..=at], &text[at + 1..]);
        let length = find(&after.as_bytes()[..after.len().min(80)]);
        let is_text = |&length: &usize| match (bracket, &after[..length], &after[length..=length]) {
            ("[", index, "]") => is_digits(index) && before.ends_with(char::is_alphabetic),
            ("(", inside, ")") => {
                let is_numpy = words(before).next_back().is_some_and(|it| it.starts_with("np."));
                is_numpy && !inside.contains(',')
                    || words(inside).any(|it| kind(it) == Kind::Word)
                        && forms::named_pairs(inside).is_none()
            }
            _ => false,
        };
        from = match length.filter(is_text) {
            Some(length) => at + length + 2,
            None if !is_open && ")]}".contains(bracket) => at + 1,
            None => return at,
        };
    }
    text.len()
}

struct Bracket {
    opener: char,
    name: String,
    line: u64,
    /// How many rows had been found when it opened.
    found: u64,
    has_brackets: bool,
}

/// What is known at one point of the text.
#[derive(Default)]
pub struct Scan {
    pub skipped: Skipped,
    rows: VecDeque<Row>,
    line: u64,
    brackets: Vec<Bracket>,
    /// The text since the last bracket.
    piece: String,
    /// How many rows have been found, and how many before the line in hand.
    found: u64,
    found_above: u64,
    /// That of the next row.
    gap: Gap,
    /// What stands before the brackets, or alone on the line above.
    label: String,
    size: Option<u32>,
    table: Option<Table>,
}

impl Scan {
    fn push(&mut self, mut row: Row) {
        if let Form::Size(n) = row.form {
            return self.size = Some(n);
        }
        (row.gap, row.size) = (take(&mut self.gap).max(row.gap), row.size.or(self.size));
        row.line = if row.line == 0 { self.line } else { row.line };
        if row.label.is_empty() && !self.label.is_empty() {
            row.label = label_of(&self.label);
        }
        self.found += 1;
        self.rows.push_back(row);
    }

    fn widen_gap(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    fn too_long(&self) -> Error {
        Error::malformed(self.line, format!("brackets may hold at most {MAX_LINE_MEBIBYTES} MiB"))
    }

    /// Cleans the line. If it needs no scan for brackets, this also reads it, and returns `true`.
    fn begin_line(&mut self, line: u64, text: &mut String) -> Result<bool, Error> {
        if replace(&mut self.line, line) != line {
            self.found_above = self.found;
        }
        let is_outside = |scan: &Self| scan.brackets.is_empty() && scan.piece.is_empty();
        let listed = as_listed(text).filter(|_| is_outside(self));
        let is_whole = |row: &Row| self.table.as_ref().is_none_or(|table| table.is_all_of(row));
        if let Some(row) = listed.filter(is_whole) {
            self.skipped.see(line, text);
            self.push(Row { is_in_table: self.table.is_some(), ..row });
            self.gap = Gap::LineEnd;
            self.label.clear();
            return Ok(true);
        } else if clean(text) && text.trim().is_empty() {
            self.skipped.add(line);
            return Ok(true);
        }
        self.skipped.see(line, text);
        // A line that begins with a label does not go on with the list above it.
        if text.starts_with(char::is_alphabetic)
            && words(text).next().is_some_and(|it| kind(it) == Kind::Word)
            && self.piece.trim_end().ends_with(char::is_numeric)
        {
            self.abandon_brackets();
        }
        if !is_outside(self) {
            return Ok(false);
        } else if text.trim_matches([' ', '\n']).is_empty() {
            self.widen_gap(Gap::BlankLine);
        } else if ["<svg", "<?xml", "<!", "<html", "<table"]
            .iter()
            .any(|it| text.trim_start().starts_with(it))
        {
            return Err(Error::malformed(
                line,
                "a picture in SVG, or other markup, cannot be read",
            ));
        } else if lines::is_rule(text) {
            // It neither ends a board nor belongs to one.
        } else if let Some(table) = Table::headed_by(text) {
            self.table = Some(table).filter(|table| !table.columns.is_empty());
            self.end_line(text);
        } else if let Some(rows) = self.table.as_ref().and_then(|table| table.rows(text)) {
            rows.into_iter().for_each(|row| self.push(row));
            self.end_line(text);
        } else {
            self.table = None;
            return Ok(false);
        }
        Ok(true)
    }

    fn end_line(&mut self, text: &str) {
        // A round bracket around words may never be closed.
        let is_remark = |it: &mut Bracket| {
            it.opener == '('
                && !it.has_brackets
                && it.line == self.line
                && words(&self.piece).any(|word| kind(word) == Kind::Word)
        };
        self.brackets.pop_if(is_remark);
        if !self.brackets.is_empty() {
            return;
        } else if self.piece.len() == text.len() {
            let is_indented = text.starts_with(' ');
            let (rows, label) = forms::of_text(&take(&mut self.piece), false);
            rows.into_iter().for_each(|row| self.push(Row { is_indented, ..row }));
            self.label = label;
        } else {
            self.read_beside_brackets();
        }
        let has_words =
            text.contains(char::is_alphanumeric) && !text.trim_start().starts_with([']', '{']);
        let is_prose = self.found == self.found_above && has_words;
        if !(is_prose && text.trim_end().ends_with([':', '='])) {
            self.label.clear();
            if is_prose {
                self.skipped.add(self.line);
            }
        }
        self.widen_gap(if is_prose { Gap::Break } else { Gap::LineEnd });
    }

    /// Reads the text since the last bracket, in which a few marks are only punctuation.
    fn read_beside_brackets(&mut self) {
        if !self.piece.chars().all(is_separator) {
            let (mut rows, label) = forms::of_text(&self.piece, !self.brackets.is_empty());
            rows.retain(
                |row| !matches!(&row.form, Form::Marks(it) if it.len() < 3 || !it.contains('Q')),
            );
            rows.into_iter().for_each(|row| self.push(row));
            self.label = if label_of(&label).is_empty() { take(&mut self.label) } else { label };
        }
        self.piece.clear();
    }

    fn open(&mut self, opener: char) -> Result<(), Error> {
        if self.brackets.len() == MAX_DEPTH {
            return Err(Error::malformed(
                self.line,
                format!("at most {MAX_DEPTH} brackets may be open"),
            ));
        }
        let start = self.piece.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len();
        let has_name = opener == '(' && self.piece[start..].starts_with(char::is_alphabetic);
        let name = if has_name { self.piece.split_off(start) } else { String::new() };
        self.read_beside_brackets();
        if self.brackets.last_mut().is_some_and(|outer| !replace(&mut outer.has_brackets, true)) {
            self.gap = Gap::Break;
        }
        let (line, found) = (self.line, self.found);
        self.brackets.push(Bracket { opener, name, line, found, has_brackets: false });
        Ok(())
    }

    fn close(&mut self, closer: char) -> Result<(), Error> {
        let Bracket { opener, name, line, has_brackets, .. } =
            self.brackets.pop().expect("outside brackets, a closer is text");
        if has_brackets {
            self.read_beside_brackets();
            self.gap = Gap::Break;
            return Ok(());
        }
        let (text, is_nested) = (self.piece.trim().trim_matches('|'), !self.brackets.is_empty());
        let mut rows = match as_listed(text) {
            Some(row) => vec![row],
            None if text.is_empty() && is_nested && opener == '[' => vec![Row::default()],
            None => forms::of_text(&text.replace('\'', "\"").replace('\t', " "), true).0,
        };
        if !rows.is_empty() && !matches!((opener, closer), ('[', ']') | ('(', ')') | ('{', '}')) {
            rows = vec![Form::Unreadable(format!("`{closer}` has no bracket to close")).into()];
        }
        let is_labelled = self.label.is_empty() || self.label.ends_with(':');
        let is_member = is_nested && name.is_empty() || opener == '[' && is_labelled;
        let is_whole = rows.len() > 1
            || rows.iter().any(|it| matches!(&it.form, Form::Pairs(all) if all.len() > 1));
        let gap = if is_whole { Gap::Break } else { Gap::None };
        self.widen_gap(gap);
        for row in rows {
            self.push(Row { line, bracket: Some(opener), name: name.clone(), is_member, ..row });
        }
        self.widen_gap(gap);
        self.piece.clear();
        Ok(())
    }

    /// Forgets the open brackets, with an error if they hold data.
    fn abandon_brackets(&mut self) {
        let (rows, _) = forms::of_text(&take(&mut self.piece), true);
        let outer = take(&mut self.brackets).into_iter().next();
        if let Some(Bracket { line, .. }) =
            outer.filter(|it| self.found > it.found || !rows.is_empty())
        {
            let form = Form::Unreadable("a bracket opens here, and is never closed".into());
            self.push(Row { line, gap: Gap::Break, ..form.into() });
        }
        (self.gap, self.found_above) = (Gap::Break, self.found);
        self.label.clear();
    }
}

/// A short cut for the rows that programs write by the million: `2 4 1 3`, `2,4,1,3` and `. Q . .`.
fn as_listed(text: &str) -> Option<Row> {
    let bytes = text.trim_end_matches([' ', '\n']).as_bytes();
    let sign =
        *bytes.iter().take(9).find(|byte| b" ,".contains(byte)).filter(|_| bytes.len() > 6)?;
    let form = if bytes[0].is_ascii_digit() {
        let mut numbers = Vec::with_capacity(bytes.len().min(1000) / 2 + 1);
        for cell in bytes.split(|&byte| byte == sign) {
            let cell = cell.strip_prefix(b" ").unwrap_or(cell);
            let is_plain = matches!(cell, [b'1'..=b'9', ..] | [b'0'])
                && cell.len() < 8
                && numbers.len() < MAX_SIDE as usize
                && cell.iter().all(u8::is_ascii_digit);
            numbers.push(
                is_plain.then(|| cell.iter().fold(0, |all, it| 10 * all + u32::from(it - b'0')))?,
            );
        }
        // Without a small number, these may be thousands, or rows such as `100 110 101`.
        numbers.iter().skip(1).any(|&it| it < 10).then_some(Form::List(numbers))?
    } else {
        let is_plain =
            |cell: &[u8]| b".Q".contains(&cell[0]) && cell.get(1).is_none_or(|&it| it == sign);
        let marks = bytes.iter().step_by(2).map(|&mark| char::from(mark));
        (bytes.len() % 2 == 1 && bytes.chunks(2).all(is_plain))
            .then(|| Form::Marks(marks.collect()))?
    };
    let separator = (sign == b',' && !bytes.contains(&b' ')).then_some(Separator::Comma);
    Some(Row { separator, is_spaced: true, ..form.into() })
}

/// Takes colours and the comment out of a line, and brackets that hold no list. It returns whether
/// there was a comment.
fn clean(line: &mut String) -> bool {
    if !line.is_ascii() || line.contains('\x1b') {
        let mut parts = line.split("\x1b[");
        let first = parts.next().into_iter();
        let plain = String::from_iter(
            first.chain(parts.filter_map(|it| Some(it.split_once(char::is_alphabetic)?.1))),
        );
        *line = plain.replace(['\u{fe0f}', '\u{feff}'], "").replace('−', "-");
    }
    let length = lines::without_comment(line, is_data).len();
    let has_comment = length < line.len();
    if has_comment {
        line.replace_range(length.., "\n");
    }
    // A square may be drawn as `[Q]`. R begins a list with `[1]`, and a row with `[1,]`.
    let mut boxes = line.trim().strip_prefix('[').unwrap_or_default().split(']');
    let (first, second) = (boxes.next().unwrap_or_default(), boxes.next().unwrap_or_default());
    let is_box = |it: &str| it.trim().trim_start_matches('[').trim().chars().count() < 2;
    if is_box(first)
        && is_box(second)
        && boxes.clone().count() > 1
        && boxes.all(is_box)
        && !line.contains("]]")
    {
        *line = line.replace("] [", "][").replace("][", "|").replace(['[', ']'], "|");
    } else if is_digits(first.trim_end_matches(','))
        && second.starts_with(' ')
        && !second.contains('[')
    {
        *line = line.replacen('[', "", 1).replacen(']', ":", 1);
    }
    has_comment
}

/// Whether what looks like a comment is a square, a serial number, a cell, or part of a label.
fn is_data(before: &str, comment: &str) -> bool {
    let is_word = |word: &str| kind(word) == Kind::Word && word.ends_with(char::is_alphabetic);
    let follows_word = words(before).next_back().is_some_and(is_word);
    let said = comment.trim_start_matches('#').split('#').next().unwrap_or_default();
    let is_cell = said.starts_with(|c: char| c.is_ascii_digit() || "(,;".contains(c));
    let is_error_value = words(comment).next().is_some_and(|it| kind(it) == Kind::BadNumber);
    let is_drawn = words(said).all(|it| matches!(kind(it), Kind::Marks | Kind::Number(0 | 1)));
    follows_word || comment.starts_with('#') && (is_cell || is_error_value || is_drawn)
}

/// What a heading says about the lines below it.
struct Table {
    separator: Separator,
    cells: usize,
    /// The cells that hold the board, or each queen's row and column.
    columns: Vec<usize>,
    are_pairs: bool,
}

impl Table {
    /// A heading has `row` and `column`, or names that count, as `q1 q2 q3` do. One that has only
    /// letters, as a chessboard's, has no `columns`.
    fn headed_by(text: &str) -> Option<Self> {
        let is_plain = !text.contains(['[', '(', '{', ':', '=']) || text.contains("[,1]");
        (is_plain && text.len() < 16 << 20).then_some(())?;
        let separator = if text.contains('[') { Separator::Spaces } else { Separator::of(text) };
        let cells = Vec::from_iter(separator.cells(text));
        let table =
            |columns, are_pairs| Some(Self { separator, cells: cells.len(), columns, are_pairs });
        let place = |names| cells.iter().position(|cell| is_among(cell, names));
        let letters = (b'a'..=b'z').map(|letter| [letter]).zip(words(text));
        if cells.iter().any(|cell| matches!(kind(cell), Kind::Number(_))) {
            return None;
        } else if let Some((row, column)) = place(&["row"]).zip(place(&["col", "column"])) {
            return table(vec![row, column], true);
        } else if text.contains('[')
            || letters.filter(|(letter, it)| it.as_bytes().eq_ignore_ascii_case(letter)).count() > 2
        {
            return table(Vec::new(), false);
        }
        let stem = |cell: &str| {
            cell.ends_with(char::is_numeric).then(|| cell.replace(char::is_numeric, ""))
        };
        let first = cells.iter().position(|cell| cell.ends_with(['0', '1']))?;
        let mut columns =
            Vec::from_iter((0..cells.len()).filter(|&at| stem(&cells[at]) == stem(&cells[first])));
        let numbers = |at: &usize| {
            cells[*at].split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse::<u32>().ok())
        };
        columns.sort_by(|a, b| numbers(a).cmp(numbers(b)));
        // Up to the file h, such names may be squares, unless a word stands before them.
        let files = if first > 0 && is_among(&cells[0], &["", "id", "name"]) { 'a' } else { 'i' };
        let is_square = kind(&cells[first]) == Kind::Square
            && cells[first].starts_with(|c: char| c.to_ascii_lowercase() < files);
        let is_name = cells[first].starts_with(char::is_alphabetic)
            && !cells[first].contains('/')
            && !is_square;
        (is_name && columns.len() > 1 + usize::from(kind(&cells[first]) == Kind::Square))
            .then(|| table(columns, false))?
    }

    /// The rows of a line. `None` if the table has ended.
    fn rows(&self, text: &str) -> Option<Vec<Row>> {
        let cells = Vec::from_iter(self.separator.cells(text).take(self.cells + 1000));
        let filled = cells.len() - cells.iter().rev().take_while(|cell| cell.is_empty()).count();
        // pandas and R print an index that has no heading.
        let index =
            usize::from(self.separator == Separator::Spaces && cells.len() == self.cells + 1);
        let picked =
            self.columns.iter().map(|at| cells.get(at + index).map(|cell| Cow::from(&**cell)));
        let picked: Option<Vec<_>> = picked.collect();
        let rows = match picked.filter(|_| filled <= self.cells + index) {
            Some(picked) => forms::of_cells(&picked, Some(self.separator), false).0,
            None if self.separator.is_in(text)
                && forms::of_text(text, false)
                    .0
                    .iter()
                    .any(|it| matches!(it.form, Form::List(_))) =>
            {
                vec![Row::default()]
            }
            None => return None,
        };
        let (wanted, first) = (self.columns.len(), self.columns.iter().min()? + index);
        let label = if self.are_pairs {
            String::new()
        } else {
            label_of(&cells[..first.min(cells.len())].join(" "))
        };
        let fitted = |mut row: Row| {
            row.form = match row.form {
                Form::List(pair) if self.are_pairs && pair.len() == 2 => {
                    Form::Pairs(vec![[pair[0], pair[1]]])
                }
                Form::List(list) if list.len() == wanted => Form::List(list),
                Form::List(_) | Form::Lone(_) => Form::Unreadable(format!(
                    "the heading names {wanted} columns, and this line does not fill just those"
                )),
                form => form,
            };
            Row { label: label.clone(), is_in_table: true, ..row }
        };
        Some(rows.into_iter().map(fitted).collect())
    }

    /// Whether this is a whole row of a table that has nothing but a board's columns.
    fn is_all_of(&self, row: &Row) -> bool {
        matches!(&row.form, Form::List(list) if [list.len(), self.cells] == [self.columns.len(); 2] && !self.are_pairs && self.columns.is_sorted())
    }
}
