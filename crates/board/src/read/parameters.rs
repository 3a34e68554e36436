//! A position as the data of a model: ASP facts, or a parameter file of CSPLib's problems 79 and 80.
//!
//! Whatever the language, such a file is names, each with the numbers that follow it.

use std::ops::RangeInclusive;

use crate::Error;
use crate::{Position, Square};

/// Words that stand between a name and its numbers.
const SYNTAX: [&str; 4] = ["be", "int", "array2d", "letting"];

struct Statement<'a> {
    line: u64,
    name: &'a str,
    /// Whether a bracket follows the name at once, as in a fact, or at all.
    is_fact: bool,
    has_bracket: bool,
    /// Whether a fact has a bracket inside its own, as in `block(1,(2;3))`.
    has_pool: bool,
    values: Vec<RangeInclusive<i64>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Size,
    /// The numbers of the rows or the columns, each as a fact.
    Lines,
    Blocks,
    /// Fixed queens, and the number of the first row and column.
    Queens(i64),
    Diagonals,
    DiagonalCount,
}

impl Statement<'_> {
    fn meaning(&self) -> Option<Meaning> {
        Some(match &*self.name.to_ascii_lowercase() {
            "n" | "board" | "size" | "dim" => Meaning::Size,
            "row" | "col" | "column" | "num" | "number" if self.is_fact => Meaning::Lines,
            "block" | "blocks" | "blocked" if self.has_bracket => Meaning::Blocks,
            "queen" | "q" if self.is_fact => Meaning::Queens(1),
            "init" if self.has_bracket => Meaning::Queens(0),
            "diags" if self.has_bracket => Meaning::Diagonals,
            "numdiags" => Meaning::DiagonalCount,
            _ => return None,
        })
    }

    fn error(&self, cause: String) -> Error {
        Error::malformed(self.line, format!("`{}` {cause}", self.name))
    }

    /// A range stands for each of its numbers.
    fn pairs(&self, n: i64) -> Result<Vec<[i64; 2]>, Error> {
        let values = &self.values;
        let (pairs, []) = values.as_chunks::<2>() else {
            return Err(self.error(format!("needs pairs of numbers, but has {}", values.len())));
        };
        if self.has_pool {
            return Err(self.error("has brackets inside: give each square a fact".into()));
        }
        // What goes beyond the board is an error later, so no more of it is needed.
        let numbers = |range: &RangeInclusive<i64>| range.clone().take(n as usize + 1);
        let product = |[rows, columns]: &[RangeInclusive<i64>; 2]| {
            let columns = numbers(columns);
            numbers(rows).flat_map(move |row| columns.clone().map(move |column| [row, column]))
        };
        Ok(pairs.iter().flat_map(product).collect())
    }
}

/// The position, if the text is of this kind. It must be for `n`, if that is given.
pub(super) fn read(text: &str, n: Option<u32>) -> Option<Result<Position, Error>> {
    let text = &without_comments(text);
    let statements = statements(text);
    let is_data = |statement: &Statement| match statement.meaning() {
        Some(Meaning::Size | Meaning::Lines) => statement.is_fact && !statement.values.is_empty(),
        Some(_) => !statement.values.is_empty() || text.contains("[]") || text.contains("{}"),
        None => false,
    };
    statements.iter().any(is_data).then(|| {
        if text.matches('[').count() > text.matches(']').count() {
            let cause = "a `[` is never closed: the position may have been cut short";
            return Err(Error::InvalidRequest(cause.into()));
        }
        position(&statements, n)
    })
}

/// Drops the comments that only these languages have, and keeps the lines' numbers.
fn without_comments(mut text: &str) -> String {
    let mut code = String::new();
    while let Some(at) = text.find(['$', '%', '/']) {
        code += &text[..at];
        text = &text[at..];
        let closer = match text.get(..2) {
            Some("/*") => "*/",
            Some("%*") if text[2..].contains("*%") => "*%",
            _ if text.starts_with('/') => "",
            _ => "\n",
        };
        let end = text[1..].find(closer).map_or(text.len(), |end| 1 + end + closer.len());
        code.push(' ');
        code.extend(text[..end].matches('\n'));
        text = &text[end..];
    }
    code + text
}

fn position(statements: &[Statement], n: Option<u32>) -> Result<Position, Error> {
    let with =
        |meaning| statements.iter().filter(move |statement| statement.meaning() == Some(meaning));
    let largest = |meaning| {
        with(meaning).flat_map(|statement| &statement.values).map(|range| *range.end()).max()
    };
    let side = match (largest(Meaning::Size).or(largest(Meaning::Lines)), n) {
        (Some(stated), Some(n)) if stated != i64::from(n) => {
            return Err(Error::InvalidRequest(format!(
                "the position has {stated} rows, but n = {n}"
            )));
        }
        (stated, _) => n.or(stated.and_then(|stated| stated.try_into().ok())),
    };
    let side = side.ok_or_else(|| Error::InvalidRequest("the position does not give n".into()))?;
    let (mut position, n) = (Position::empty(side)?, i64::from(side));
    for statement in statements {
        let square = |[row, column]: [i64; 2], first: i64| {
            let on_board =
                |number: i64| (first..first + n).contains(&number).then(|| (number - first) as u32);
            let cause = || {
                format!(
                    "has [{row}, {column}], which is off the {n} × {n} board: it counts from {first}"
                )
            };
            let square =
                on_board(row).zip(on_board(column)).map(|(row, column)| Square::new(row, column));
            square.ok_or_else(|| statement.error(cause()))
        };
        match statement.meaning() {
            Some(Meaning::Blocks) => {
                for pair in statement.pairs(n)? {
                    position = position.with_forbidden(square(pair, 1)?)?;
                }
            }
            Some(Meaning::Queens(first)) => {
                for pair in statement.pairs(n)? {
                    position = position.with_queen(square(pair, first)?)?;
                }
            }
            Some(Meaning::Diagonals) => {
                let diagonals = statement.pairs(n)?;
                if let Some(count) =
                    largest(Meaning::DiagonalCount).filter(|&count| count != diagonals.len() as i64)
                {
                    return Err(statement
                        .error(format!("has {} pairs, but numdiags is {count}", diagonals.len())));
                }
                for [diagonal, direction] in diagonals {
                    if !(0..2 * n - 1).contains(&diagonal) || !(0..2).contains(&direction) {
                        let last = 2 * n - 2;
                        return Err(statement.error(format!(
                            "has [{diagonal}, {direction}]: a diagonal is from 0 to {last}, and its direction 0 or 1"
                        )));
                    }
                    let column =
                        |row| if direction == 1 { diagonal - row } else { row - diagonal + n - 1 };
                    let mut squares = (0..n).filter_map(|row| square([row, column(row)], 0).ok());
                    position = squares.try_fold(position, Position::with_forbidden)?;
                }
            }
            None if statement.has_bracket && statement.values.len() > 1 => {
                return Err(statement.error(
                    "is no part of a position: use blocks, init, diags, block or queen".into(),
                ));
            }
            _ => {}
        }
    }
    Ok(position)
}

fn statements(text: &str) -> Vec<Statement<'_>> {
    let mut statements: Vec<Statement> = Vec::new();
    let is_in_word = |c: char| c.is_alphanumeric() || "_.-".contains(c);
    for (line, text) in (1..).zip(text.lines()) {
        for token in text.split_inclusive(|c| !is_in_word(c)) {
            let word = token.trim_end_matches(|c| !is_in_word(c)).trim_matches('.');
            let (first, last) = word.split_once("..").unwrap_or((word, word));
            if let (Ok(first), Ok(last), Some(statement)) =
                (first.parse(), last.parse(), statements.last_mut())
            {
                // In a list, a range only declares an index.
                if statement.is_fact || !statement.has_bracket || !word.contains("..") {
                    statement.values.push(first..=last);
                }
            } else if word.contains(char::is_alphanumeric) && !SYNTAX.contains(&word) {
                let is_fact = token.ends_with('(');
                statements.push(Statement {
                    line,
                    name: word,
                    is_fact,
                    has_bracket: false,
                    has_pool: false,
                    values: Vec::new(),
                });
            }
            if let Some(last) = statements.last_mut().filter(|_| token.ends_with(['(', '[', '{'])) {
                last.has_pool |= last.is_fact && last.has_bracket;
                last.has_bracket = true;
            }
        }
    }
    statements
}
