//! A position: a grid, or the data of a model as ASP facts, a CSPLib parameter file or JSON.

use std::ops::RangeInclusive;

use super::boards::is_counting;
use super::forms::{Form, is_among, words};
use super::grid::{self, drawing, filler, is_drawn, width};
use super::json::{self, Fields};
use super::lines::{self, Separator, excerpt};
use super::rows::{Row, Rows, Setting, Skipped};
use crate::{Error, MAX_POSITION_SIDE, Position, Square};

const FREE: &str = "._ ·0";
const FORBIDDEN: &str = "xX*#×";
const LEGEND: &str = "write Q for a queen, x for a forbidden square and . for a free one";

/// The most squares that the statements may name, with each of a range and each repeat.
const MAX_NAMED_SQUARES: usize = 1_000_000_000;

/// The position must be for `n`, if that is given.
pub fn read(text: &str, n: Option<u32>, skipped: &mut Skipped) -> Result<Position, Error> {
    let only = || serde_json::from_str::<[Fields; 1]>(text).map(|[fields]| fields);
    if let Ok(fields) = serde_json::from_str(text).or_else(|_| only()) {
        return from_json(&fields, n);
    }
    // The CSV of a count has it in one cell.
    let mut table = lines::numbered(text).map(|(_, line)| Separator::Comma.cells(line));
    if let (Some(names), Some(cells), None) = (table.next(), table.next(), table.next())
        && let Some((_, grid)) = names.zip(cells).find(|(name, _)| name == "position")
    {
        return from_grid(&grid, n, skipped);
    }
    let (mut tokens, mut name) = (Tokens::new(text), "");
    while let Some(token) = tokens.next() {
        let is_statement =
            ["(", "=", "be"].contains(&token) && Meaning::of(name, token == "(").is_some();
        if is_statement
            || token == ":-"
            || name == "board" && token == "(" && text.trim_end().ends_with(").")
        {
            return Tokens::new(text).statements(n);
        }
        name = token;
    }
    from_grid(text, n, skipped)
}

fn refusal(cause: impl Into<String>) -> Error {
    Error::InvalidRequest(cause.into())
}

/// The side, which a statement must agree with.
fn agreed(n: Option<u32>, stated: Option<u32>) -> Result<Option<u32>, Error> {
    match (n, stated) {
        (Some(n), Some(stated)) if n != stated => {
            Err(refusal(format!("the position has {stated} rows, but n = {n}")))
        }
        _ => Ok(n.or(stated)),
    }
}

fn from_grid(text: &str, mut n: Option<u32>, skipped: &mut Skipped) -> Result<Position, Error> {
    let (mut source, mut rows) = (Rows::new(text.as_bytes()), Vec::<Row>::new());
    while let Some(mut row) = source.pop() {
        n = agreed(n, row.size)?;
        let is_title = row.setting != Setting::Alone || !row.name.is_empty();
        let is_run = is_drawn(&row) && n.is_none_or(|n| width(&row) == n as usize) || n == Some(1);
        match &row.form {
            Form::Unreadable(cause) => return Err(row.error(cause)),
            Form::Fen(side, queens) if rows.is_empty() && source.peek(0).is_none() => {
                agreed(n, Some(*side))?;
                return queens
                    .iter()
                    .try_fold(Position::empty(*side)?, |it, &queen| it.with_queen(queen));
            }
            Form::Lone(_) if is_title => source.scan.skipped.add(row.line),
            Form::Lone(size) if !is_run && rows.is_empty() => n = agreed(n, size.parse().ok())?,
            Form::List(numbers) if is_counting(numbers) => source.scan.skipped.add(row.line),
            _ if rows.len() > 4 * MAX_POSITION_SIDE as usize => {
                return Err(row.error(format!("a position ends at n = {MAX_POSITION_SIDE}")));
            }
            _ => {
                let marks = drawing(&row)
                    .filter(|_| {
                        is_drawn(&row)
                            || !matches!(&row.form, Form::List(it) if it.iter().any(|&it| it > 1))
                    })
                    .ok_or_else(|| row.error(format!("this is no row of a position: {LEGEND}")))?;
                row.form = Form::Marks(marks.into());
                rows.push(row);
            }
        }
    }
    source.failure.map_or(Ok(()), Err)?;
    *skipped = source.scan.skipped;
    let n = n.map_or(rows.len(), |n| n as usize);
    strip_decoration(&mut rows, n);
    let first = rows
        .first()
        .ok_or_else(|| refusal("there is no grid, and no `blocks`, `init` or `diags`"))?;
    // A square that prose names would be lost.
    let mut prose =
        (1..).zip(text.lines()).filter(|(_, text)| !text.trim_start().starts_with(['#', '%']));
    let is_named = |word: &str| {
        word.starts_with(char::is_lowercase)
            && Square::from_chess(word.trim_end_matches('.'), n as u32).is_ok()
    };
    if let Some((line, _)) =
        prose.find(|(_, text)| words(text).take_while(|it| *it != "#").any(is_named))
    {
        return Err(Error::malformed(line, format!("a square is named beside the grid: {LEGEND}")));
    }
    let marks = Vec::from_iter(
        rows.iter().enumerate().map(|(above, row)| grid::marks_of(row, above, width(first))),
    );
    let margins = if width(first) > n { grid::margins_of(&marks) } else { [0; 2] };
    let (marks, side) =
        (grid::inside(marks, margins, first)?, width(first) - margins[0] - margins[1]);
    agreed(Some(n as u32), (side == rows.len()).then_some(side as u32))?;
    if let Some(extra) = rows.get(n) {
        return Err(extra.error(format!("n = {n}, so the grid has ended by here")));
    } else if side != rows.len() {
        return Err(first.error(format!(
            "the grid that begins here is {side} squares wide but {} high",
            rows.len()
        )));
    }
    let marks = marks.iter().flat_map(|row| row.chars());
    Square::all(n as u32).zip(marks).try_fold(
        Position::empty(n as u32)?,
        |position, (square, mark)| match mark {
            'Q' | '1' => position.with_queen(square),
            _ if FORBIDDEN.contains(mark) => position.with_forbidden(square),
            _ if FREE.contains(mark) => Ok(position),
            _ => Err(rows[square.row as usize].error(format!(
                "{} has no place in a position: {LEGEND}",
                excerpt(&mark.to_string())
            ))),
        },
    )
}

/// Takes away rules and a spreadsheet's padding. An empty cell may also be a free square.
fn strip_decoration(rows: &mut Vec<Row>, n: usize) {
    let is_blank = |row: &Row| filler(row) == Some(' ');
    let has_blank = |row: &Row| width(row) < n || drawing(row).is_some_and(|it| it.contains(' '));
    let sample = rows.iter().find(|row| filler(row).is_none()).map(width);
    let has_blank_squares =
        rows.iter().all(is_blank) || rows.iter().any(|row| !is_blank(row) && has_blank(row));
    let is_too_high = rows.len() > n;
    rows.retain(|row| match filler(row) {
        Some(' ') => has_blank_squares,
        Some(mark) => {
            (mark != '-' || row.is_spaced)
                && !(is_too_high && sample.is_some_and(|it| it != width(row)))
        }
        None => true,
    });
    // Where the first row is empty too, it is not clear which rows are the board's.
    let is_square = sample == Some(rows.len());
    while rows.len() > n.max(1)
        && !is_square
        && !is_blank(&rows[0])
        && rows.pop_if(|row| is_blank(row)).is_some()
    {}
    let most = if rows.len() == n { n } else { usize::MAX };
    for row in rows.iter_mut().filter(|_| has_blank_squares) {
        let [left, right] = row.padding.map(|cells| " ".repeat(cells));
        let mut marks =
            Vec::from_iter([&left, &*drawing(row).unwrap_or_default(), &right].concat().chars());
        while marks.len() > most && marks.pop_if(|mark| *mark == ' ').is_some() {}
        row.form = Form::Marks(marks.into_iter().collect());
    }
}

/// What the pairs of a statement are.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Blocks,
    /// Fixed queens, and the number of the first row and column.
    Queens(i64),
    Diagonals,
}

impl Meaning {
    fn of(name: &str, is_fact: bool) -> Option<Self> {
        match (&*name.to_ascii_lowercase(), is_fact) {
            ("block" | "blocks" | "blocked", _) => Some(Self::Blocks),
            ("queen" | "q", true) => Some(Self::Queens(1)),
            ("init", false) => Some(Self::Queens(0)),
            ("diags", false) => Some(Self::Diagonals),
            _ => None,
        }
    }
}

fn unknown(name: &str) -> String {
    format!(
        "{} is no part of a position: use n, blocks, init, diags, block or queen",
        excerpt(name)
    )
}

/// What a model's data says, before it is held to a board.
#[derive(Default)]
struct Parameters {
    n: Option<u32>,
    diagonal_count: Option<u32>,
    /// Each with its line. A range stands for each of its numbers.
    pairs: Vec<(u64, Meaning, [RangeInclusive<i64>; 2])>,
}

impl Parameters {
    fn position(&self) -> Result<Position, Error> {
        let n = self.n.ok_or_else(|| refusal("the position does not give n"))?;
        let diagonals = self.pairs.iter().filter(|it| it.1 == Meaning::Diagonals).count();
        if let Some(count) = self.diagonal_count.filter(|&count| count as usize != diagonals) {
            return Err(refusal(format!("`diags` has {diagonals} pairs, but numdiags is {count}")));
        }
        let (position, side) = (Position::empty(n)?, i64::from(n));
        let [mut queens, mut blocks] = [(); 2].map(|()| vec![false; (n * n) as usize]);
        let (mut is_excluded, mut named) = (vec![[false; 2]; 2 * n as usize], 0);
        for (line, meaning, [rows, columns]) in &self.pairs {
            let ends @ [top, left, bottom, right] =
                [*rows.start(), *columns.start(), *rows.end(), *columns.end()];
            let first = if let Meaning::Queens(first) = meaning { *first } else { 1 };
            named += rows.size_hint().0 * columns.size_hint().0.max(20);
            let cause = if *meaning == Meaning::Diagonals {
                if (0..2 * side - 1).contains(&top) && (0..2).contains(&left) {
                    is_excluded[top as usize][left as usize] = true;
                    continue;
                }
                format!(
                    "[{top}, {left}] is no diagonal from 0 to {} with the direction 0 or 1",
                    2 * side - 2
                )
            } else if left > right || ends.iter().any(|end| !(first..first + side).contains(end)) {
                format!(
                    "[{bottom}, {right}] is off the {n} × {n} board: this statement counts from {first}"
                )
            } else if named > MAX_NAMED_SQUARES {
                format!("ranges may name at most {MAX_NAMED_SQUARES} squares in all")
            } else {
                let squares = if *meaning == Meaning::Blocks { &mut blocks } else { &mut queens };
                for start in rows.clone().map(|row| (row - first) * side - first) {
                    squares[(start + left) as usize..=(start + right) as usize].fill(true);
                }
                continue;
            };
            return Err(Error::malformed(*line, cause));
        }
        Square::all(n).try_fold(position, |position, square @ Square { row, column, .. }| {
            let position =
                if queens[square.index(n)] { position.with_queen(square)? } else { position };
            let is_excluded = is_excluded[(row + column) as usize][1]
                || is_excluded[(row + n - 1 - column) as usize][0];
            if blocks[square.index(n)] || is_excluded {
                position.with_forbidden(square)
            } else {
                Ok(position)
            }
        })
    }
}

fn from_json(fields: &Fields, n: Option<u32>) -> Result<Position, Error> {
    let whole = |value: &str| super::forms::column(&json::cell(value)).map_err(refusal);
    let n = agreed(n, fields.get(&["n"]).map(whole).transpose()?)?;
    let diagonal_count = fields.get(&["numdiags"]).map(whole).transpose()?;
    let (mut parameters, grid) = (
        Parameters { n, diagonal_count, pairs: Vec::new() },
        fields.get(&["position", "grid", "board"]),
    );
    let (mut has_pairs, is_count) = (false, fields.get(&["count"]).is_some());
    for (key, value) in &fields.0 {
        let is_remark =
            is_among(key, &["n", "numdiags", "note", "name", "title", "comment", "description"]);
        // The other fields of a count's report say nothing of its position.
        let is_beside_grid = grid.is_some_and(|grid| std::ptr::eq(grid, *value) || is_count);
        if let Some(meaning) = Meaning::of(key, false).filter(|_| grid.is_none()) {
            let pairs = serde_json::from_str::<Vec<[f64; 2]>>(value)
                .ok()
                .filter(|it| it.as_flattened().iter().all(|it| it.fract() == 0.0));
            let pairs = pairs.ok_or_else(|| {
                refusal(format!("`{key}` needs pairs of numbers, such as [[1, 2], [3, 3]]"))
            })?;
            parameters.pairs.extend(
                pairs.iter().map(|pair| (1, meaning, pair.map(|it| it as i64..=it as i64))),
            );
            has_pairs = true;
        } else if !(is_beside_grid || is_remark && json::is_scalar(value)) {
            return Err(refusal(unknown(key)));
        }
    }
    let position = if has_pairs {
        parameters.position()
    } else {
        from_grid(&json::cell(grid.unwrap_or_default()), n, &mut Skipped::default())
    };
    // The lines of a value are not those of the file.
    position.map_err(|error| {
        if let Error::Malformed { cause, .. } = error { refusal(cause) } else { error }
    })
}

/// The words, numbers and signs of ASP, Essence and MiniZinc, without their comments.
struct Tokens<'a> {
    text: &'a str,
    line: u64,
    /// Once a `%*` has no end, it begins a comment of one line, and no end is sought again.
    has_closer: bool,
}

impl<'a> Tokens<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, line: 1, has_closer: true }
    }

    fn skip(&mut self, length: usize) -> &'a str {
        let (skipped, rest) = self.text.split_at(length);
        (self.text, self.line) = (rest, self.line + skipped.matches('\n').count() as u64);
        skipped
    }

    /// The next token, which stays. It is empty at the end.
    fn peek(&mut self) -> &'a str {
        loop {
            self.skip(self.text.len() - self.text.trim_start().len());
            let text = self.text;
            let begins = |starts: &[&str]| starts.iter().any(|it| text.starts_with(it));
            let end = |closer: &str| Some(text[2..].find(closer)? + 4);
            let closer = if begins(&["%*"]) { "*%" } else { "*/" };
            let is_block = begins(&["%*", "/*"]);
            self.has_closer = self.has_closer && (!is_block || end(closer).is_some());
            let comment = match () {
                _ if is_block && self.has_closer => end(closer),
                _ if begins(&["%", "$", "//", "#", "language "]) && !begins(&["#const"]) => {
                    text.find('\n')
                }
                _ if begins(&["..", ":-"]) => return &text[..2],
                _ => None,
            };
            let Some(length) = comment else {
                let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
                let rest = &text[text.ceil_char_boundary(1)..];
                let is_word = text.starts_with(|c| is_in_word(c) || "-#".contains(c));
                return &text
                    [..text.len() - rest.trim_start_matches(|c| is_word && is_in_word(c)).len()];
            };
            self.skip(length);
        }
    }

    fn next(&mut self) -> Option<&'a str> {
        let length = self.peek().len();
        (length > 0).then(|| self.skip(length))
    }

    fn take(&mut self, tokens: &[&str]) -> bool {
        tokens.contains(&self.peek()) && self.next().is_some()
    }

    fn unexpected(&mut self, wanted: &str) -> Error {
        let cause = match self.peek() {
            "" => format!("{wanted} is missing at the end: the position may have been cut short"),
            token => format!("{} stands where {wanted} belongs", excerpt(token)),
        };
        Error::malformed(self.line, cause)
    }

    fn expect(&mut self, tokens: &[&str]) -> Result<(), Error> {
        if self.take(tokens) { Ok(()) } else { Err(self.unexpected(&format!("`{}`", tokens[0]))) }
    }

    /// A number, or `n` if that is known.
    fn number(&mut self, n: Option<u32>) -> Result<i64, Error> {
        let token = self.peek();
        let number =
            token.parse::<i32>().ok().map(i64::from).or(n.filter(|_| token == "n").map(i64::from));
        number.inspect(|_| _ = self.next()).ok_or_else(|| self.unexpected("a number"))
    }

    fn range(&mut self, n: Option<u32>) -> Result<RangeInclusive<i64>, Error> {
        let first = self.number(n)?;
        Ok(first..=if self.take(&[".."]) { self.number(n)? } else { first })
    }

    /// Each is `name(…).`, `name = …;` or `letting name be …`.
    fn statements(mut self, n: Option<u32>) -> Result<Position, Error> {
        let mut data = Parameters { n, ..Parameters::default() };
        while !self.peek().is_empty() {
            self.take(&["letting", "#const"]);
            let (name, line) = (self.peek(), self.line);
            self.next();
            let is_fact = self.take(&["("]);
            let (meaning, is_size) =
                (Meaning::of(name, is_fact), is_among(name, &["n", "board", "size", "dim"]));
            // Facts such as `row(1..8).` only declare what a board has.
            let declares = is_fact && is_among(name, &["row", "col", "column", "num", "number"]);
            if meaning.is_none() && !is_size && !declares && name != "numdiags" {
                return Err(Error::malformed(line, unknown(name)));
            } else if !is_fact {
                self.expect(&["=", "be"])?;
            }
            match meaning {
                Some(meaning) if is_fact => {
                    let rows = self.range(data.n)?;
                    self.expect(&[","])?;
                    data.pairs.push((line, meaning, [rows, self.range(data.n)?]));
                }
                Some(meaning) => self
                    .pairs(|line, pair| data.pairs.push((line, meaning, pair.map(|it| it..=it))))?,
                None => {
                    let range = self.range(data.n)?;
                    let last = Some(*range.end() as u32);
                    if is_size || range.start() < range.end() {
                        data.n = agreed(data.n, last)?;
                    } else if !declares {
                        data.diagonal_count = last;
                    }
                }
            }
            if is_fact {
                self.expect(&[")"])?;
            }
            self.take(&[".", ";"]);
        }
        data.position()
    }

    /// `[[1, 2], [3, 3]]` in any brackets, `[| 1, 2 | 3, 3 |]`, or `array2d(1..2, 1..2, [1, 2, 3, 3])`.
    fn pairs(&mut self, mut add: impl FnMut(u64, [i64; 2])) -> Result<(), Error> {
        const OPENERS: [&str; 3] = ["[", "{", "("];
        let is_flat = self.take(&["array2d"]);
        if is_flat {
            self.expect(&["("])?;
            for _ in 0..2 {
                self.range(None)?;
                self.expect(&[","])?;
            }
        }
        self.expect(&OPENERS)?;
        let is_bare = self.take(&["|"]) || is_flat;
        while !self.closes()? {
            if is_bare && self.take(&["|"]) {
                continue;
            } else if !is_bare && !self.take(&OPENERS) {
                return Err(self.unexpected("a pair in brackets"));
            }
            let (row, line) = (self.number(None)?, self.line);
            if !self.take(&[","]) {
                return Err(Error::malformed(line, "the list needs pairs of numbers"));
            }
            add(line, [row, self.number(None)?]);
            if !is_bare && !self.closes()? || is_bare && !is_flat && self.peek() != "|" {
                return Err(self.unexpected("the end of a pair"));
            }
            self.take(&[","]);
        }
        if is_flat { self.expect(&[")"]) } else { Ok(()) }
    }

    /// Whether a list ends here. In Essence, its index may come first, as in `; int(1..2)]`.
    fn closes(&mut self) -> Result<bool, Error> {
        if self.take(&[";"]) {
            self.expect(&["int"])?;
            self.expect(&["("])?;
            self.range(None)?;
            self.expect(&[")"])?;
        }
        Ok(self.take(&["]", "}", ")"]))
    }
}
