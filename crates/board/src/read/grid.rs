//! Boards that are drawn square by square.

use std::borrow::Cow;
use std::io::Read;

use super::boards::Sides;
use super::forms::{Form, NO_QUEEN, mark_of_number, number_of_mark};
use super::rows::{Gap, Row, Rows, Setting};
use crate::{Error, MAX_GRID_SIDE, Square};

/// A board's sides and its queens.
type Drawn = (Sides, Vec<Square>);

/// The row as that of a grid, with a character for each cell.
pub fn drawing(row: &Row) -> Option<Cow<'_, str>> {
    match &row.form {
        Form::Marks(marks) | Form::Lone(marks) => Some(marks.into()),
        Form::List(numbers) => Some(numbers.iter().map(|&number| mark_of_number(number)).collect()),
        _ => None,
    }
}

pub fn width(row: &Row) -> usize {
    match &row.form {
        Form::Marks(marks) | Form::Lone(marks) => marks.chars().count(),
        Form::List(numbers) => numbers.len(),
        _ => 0,
    }
}

/// Whether it has marks, or zeros with ones or one queen among them, perhaps after an index.
pub fn is_drawn(row: &Row) -> bool {
    match &row.form {
        Form::Marks(_) => filler(row) != Some('-'),
        Form::Lone(text) => {
            text.len() > 1
                && text.bytes().all(|digit| b"01".contains(&digit))
                && row.setting != Setting::Statistic
        }
        Form::List(list) if list.contains(&0) && !list.contains(&NO_QUEEN) => {
            let (cells, zeros) = (&list[1..], list[1..].iter().filter(|&&it| it == 0).count());
            cells.iter().all(|&it| it < 2) && (list[0] < 2 || zeros > 1)
                || zeros > 1 && zeros + 1 == cells.len()
        }
        _ => false,
    }
}

/// The mark of a row that has no other, if that is no queen.
pub fn filler(row: &Row) -> Option<char> {
    let Form::Marks(marks) = &row.form else { return None };
    marks.chars().next().filter(|&first| first != 'Q' && marks.chars().all(|it| it == first))
}

/// Whether it is an empty row of a spreadsheet, or a rule such as `----`.
fn is_decoration(row: &Row) -> bool {
    filler(row).is_some_and(|mark| mark == ' ' || !row.is_spaced && "-_*#".contains(mark))
}

/// The board, if this one row has all its squares, as `Format::Flat` writes them.
pub fn in_one_row(row: &Row, sides: Option<Sides>) -> Option<Drawn> {
    let (length, n) = (width(row), width(row).isqrt() as u32);
    let [rows, columns] = sides.unwrap_or([n, n]);
    (length > 1 && length as u64 == u64::from(rows) * u64::from(columns) && is_drawn(row))
        .then_some(())?;
    let marks = drawing(row).filter(|it| it.bytes().all(|mark| b"01.Q".contains(&mark)))?;
    let queens = (0..).zip(marks.bytes()).filter(|(_, mark)| b"1Q".contains(mark));
    let queens = queens.map(|(at, _)| Square::new(at / columns, at % columns));
    let queens = Vec::from_iter(queens.take(rows as usize + 2));
    let is_numbered = sides.is_some_and(|_| rows == 1) && matches!(row.form, Form::Lone(_));
    ((sides.is_some() || n > 2 && queens.len() > 2) && !is_numbered)
        .then_some(([rows, columns], queens))
}

/// Marks with a queen are a grid's row. Other marks, and zeros and ones, need a second row.
pub fn begins<R: Read>(row: &Row, rows: &mut Rows<R>, sides: Option<Sides>) -> bool {
    let length = width(row);
    let Form::Marks(marks) = &row.form else {
        // Two columns of numbers are pairs, and a column of numbers is a list.
        let is_like = |next: &Row| {
            (next.gap < Gap::Break || !row.is_member)
                && is_drawn(next)
                && filler(next).is_none()
                && (width(next) == length || length > 3 && next.gap == Gap::LineEnd)
        };
        let is_two_wide = |it: &Row| it.gap <= Gap::LineEnd && width(it) == 2;
        return is_drawn(row)
            && sides.is_none_or(|[rows, _]| rows > 1)
            && rows.peek(0).is_some_and(is_like)
            && !(length == 2 && sides.is_none() && rows.peek(1).is_some_and(is_two_wide));
    };
    let is_like = |next: &Row| {
        next.gap < Gap::Break
            && next.separator == row.separator
            && matches!(next.form, Form::Marks(_))
            && width(next) == length
            && filler(next) != Some('-')
    };
    let has_letter = marks.contains(|mark: char| mark == 'Q' || mark.is_alphabetic() && length > 2);
    let is_queenless =
        filler(row) == Some('.') && sides.is_some_and(|[_, columns]| columns as usize == length);
    has_letter
        || is_queenless
        || !is_decoration(row) && length > 1 && rows.peek(0).is_some_and(is_like)
}

/// Takes as many rows as the first is wide, or as the sides say.
pub fn read<R: Read>(
    first: &Row,
    source: &mut Rows<R>,
    sides: Option<Sides>,
) -> Result<Drawn, Error> {
    let length = width(first);
    if length > MAX_GRID_SIDE as usize + 2 {
        return Err(first.error(format!("a grid has at most {MAX_GRID_SIDE} squares in a row")));
    }
    let (mut rows, mut margins) =
        (vec![Ok(drawing(first).unwrap_or_default().into_owned())], [0; 2]);
    let height =
        |[left, right]: [usize; 2]| sides.map_or(length - left - right, |[rows, _]| rows as usize);
    let is_row =
        |it: &Row| matches!(it.form, Form::Marks(_)) || is_drawn(it) || width(it) == length;
    let is_part = |it: &Row| {
        it.gap < Gap::Break && is_row(it)
            || it.gap <= Gap::LineEnd && matches!(it.form, Form::Unreadable(_))
    };
    let mut has_blank_line = false;
    while rows.len() < height(margins)
        && let Some(row) = source.pop_if(is_part)
    {
        has_blank_line |= row.gap == Gap::BlankLine;
        rows.extend((!is_decoration(&row)).then(|| marks_of(&row, rows.len(), length)));
        if rows.len() == 3 && length > 3 {
            margins = margins_of(&rows);
        }
    }
    // Where the next grid follows at once, it too must be whole. Otherwise this one may be too high.
    let (height, mut found) = (height(margins), rows.len());
    let follows = |it: &Row| {
        it.gap <= Gap::LineEnd && is_drawn(it) && !is_decoration(it) && width(it) == length
    };
    let more = (0..height.min(1000)).take_while(|&at| source.peek(at).is_some_and(follows)).count();
    if more < height.min(1000) || has_blank_line || sides.is_none() && height == 1 {
        found += (0..more).filter_map(|_| source.pop()).count();
    }
    let (rows, side) = (inside(rows, margins, first)?, length - margins[0] - margins[1]);
    if found != height || sides.is_some_and(|[_, columns]| columns as usize != side) {
        let size =
            sides.map_or(String::new(), |[rows, columns]| format!(", not {rows} × {columns}"));
        return Err(first.error(format!(
            "the grid that begins here is {side} squares wide but {found} high{size}"
        )));
    }
    let queens = queens_of(&rows)
        .ok_or_else(|| first.error("it is not clear which mark is the queen: draw her as Q"))?;
    Ok(([height as u32, side as u32], queens))
}

/// The marks of a row that has this many above it, and must be as long as those.
pub fn marks_of(row: &Row, above: usize, length: usize) -> Result<String, Error> {
    match (&row.form, width(row)) {
        (Form::Unreadable(cause), _) => Err(row.error(cause)),
        (_, own) if own == length => Ok(drawing(row).unwrap_or_default().into()),
        (_, own) => {
            Err(row.error(format!("row {} of the grid has {own} squares, not {length}", above + 1)))
        }
    }
}

/// Whether the first and the last cells of these rows count up or down, as numbers or as letters.
pub fn margins_of(rows: &[Result<String, Error>]) -> [usize; 2] {
    [|row: &str| row.chars().next(), |row: &str| row.chars().next_back()].map(|end| {
        let ordinal = |row: &Result<String, Error>| {
            let mark = end(row.as_ref().ok()?)?;
            number_of_mark(mark)
                .or(mark.is_ascii_alphabetic().then_some(mark.into()))
                .map(i64::from)
        };
        let steps = || rows.windows(2).map(|pair| Some(ordinal(&pair[1])? - ordinal(&pair[0])?));
        usize::from(rows.len() > 2 && [1, -1].iter().any(|&by| steps().all(|it| it == Some(by))))
    })
}

/// The rows without their margins.
pub fn inside(
    rows: Vec<Result<String, Error>>,
    margins: [usize; 2],
    first: &Row,
) -> Result<Vec<String>, Error> {
    let do_count = margins == [0; 2] || margins_of(&rows) == margins;
    let mut rows: Vec<String> = rows.into_iter().collect::<Result<_, _>>()?;
    for row in rows.iter_mut().filter(|_| margins != [0; 2]) {
        *row = row.chars().take(row.chars().count() - margins[1]).skip(margins[0]).collect();
    }
    if do_count {
        Ok(rows)
    } else {
        Err(first.error("the labels beside this grid do not count its rows"))
    }
}

/// The queen is `Q`, or else the one number above 0, or else the one mark that each row has once.
fn queens_of(rows: &[String]) -> Option<Vec<Square>> {
    let marks = || rows.iter().flat_map(|row| row.chars());
    let mut numbers = marks().filter(|&mark| mark > '0' && number_of_mark(mark).is_some());
    let is_once = |mark: &char| rows.iter().all(|row| row.matches(*mark).take(2).count() == 1);
    let queen = if rows.iter().any(|row| row.contains('Q'))
        || marks().all(|it| rows[0].starts_with(it) && it != '1')
    {
        numbers.next().is_none().then_some('Q')?
    } else if let Some(number) = numbers.next() {
        numbers.all(|it| it == number).then_some(number)?
    } else {
        let [mark] = Vec::from_iter(rows[0].chars().filter(is_once))[..] else { return None };
        mark
    };
    let queens = (0..).zip(rows).flat_map(|(row, marks)| {
        (0..).zip(marks.chars()).filter(|it| it.1 == queen).map(move |it| Square::new(row, it.0))
    });
    // Among more queens than rows two share a row, so the rest need not be kept.
    Some(queens.take(rows.len() + 1).collect())
}
