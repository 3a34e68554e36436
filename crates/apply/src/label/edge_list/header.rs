//! Telling a header from an arc.

use super::rows::Row;

/// Whether an edge list's first row, below any title, names its columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Header {
    /// It does if it has the usual words, or words above numbers, and they name no vertex below.
    #[default]
    Detect,
    /// It does.
    Present,
    /// It is an arc.
    Absent,
}

/// What people call the columns of tails and of heads.
const TITLES: [[&str; 2]; 15] = [
    ["source", "target"],
    ["source", "destination"],
    ["source", "dest"],
    ["from", "to"],
    ["tail", "head"],
    ["src", "dst"],
    ["src", "dest"],
    ["src", "tgt"],
    ["start", "end"],
    ["origin", "destination"],
    ["parent", "child"],
    ["node1", "node2"],
    ["nodea", "nodeb"],
    ["vertex1", "vertex2"],
    ["sender", "receiver"],
];

/// What people call a column that only numbers the rows.
const ROW_NUMBERS: [&str; 6] = ["", "id", "no", "index", "edge", "arc"];

/// How far down a header can be.
pub const MOST_TITLE_ROWS: usize = 10;

/// A header's place among the rows, and its columns of tails and of heads.
pub type Found = (usize, [usize; 2]);

impl Header {
    pub(super) fn find(self, rows: &[Row]) -> Option<Found> {
        let top = || rows.iter().take(MOST_TITLE_ROWS + 1).enumerate();
        let by_words = top().find_map(|(place, row)| Some((place, titled_columns(row)?)));
        let first = top().find_map(|(place, row)| Some((place, first_columns(row)?)));
        match self {
            Self::Absent => None,
            Self::Present => by_words.or(first),
            // An empty table.
            Self::Detect if rows.len() == 1 => by_words,
            Self::Detect => (by_words.filter(|&found| stands_apart(rows, found)))
                .or(first
                    .filter(|&found| is_above_numbers(rows, found) && stands_apart(rows, found))),
        }
    }
}

/// `Source ID` and `source_id` are both `sourceid`.
fn plain(cell: &str) -> String {
    cell.to_lowercase().replace(|sign: char| !sign.is_alphanumeric(), "")
}

fn titled_columns(row: &Row) -> Option<[usize; 2]> {
    let column = |title: &str| {
        row.cells.iter().position(|cell| {
            let cell = plain(cell);
            matches!(
                cell.strip_prefix(title),
                Some("" | "id" | "node" | "nodeid" | "vertex" | "name")
            )
        })
    };
    TITLES.iter().find_map(|[tail, head]| Some([column(tail)?, column(head)?]))
}

fn first_columns(row: &Row) -> Option<[usize; 2]> {
    let (_, first) = row.filled().next()?;
    let is_numbering = row.filled().count() > 2 && ROW_NUMBERS.contains(&plain(first).as_str());
    let mut columns = row.filled().skip(is_numbering.into()).map(|(column, _)| column);
    Some([columns.next()?, columns.next()?])
}

/// Whether there are rows below, and none of them has a name from this row or from those above it.
fn stands_apart(rows: &[Row], (place, columns): Found) -> bool {
    let (above, below) = rows.split_at(place + 1);
    let names: Vec<&str> = (above.iter().map(|row| columns.map(|column| row.cell(column))))
        .filter(|names| !names.contains(&""))
        .flatten()
        .collect();
    let is_repeat = |row: &&Row| row.cells == rows[place].cells;
    let mut arcs = below.iter().filter(|row| !is_repeat(row)).peekable();
    // pandas calls its columns 0 and 1, and leaves the cell above its index empty.
    let has_index = columns[0] > 0 && rows[place].cell(0).is_empty();
    arcs.peek().is_some_and(|row| has_index && !row.cell(0).is_empty())
        || arcs.peek().is_some()
            && arcs.all(|row| columns.iter().all(|&column| !names.contains(&row.cell(column))))
}

/// Whether the row has words for names, and no number above a column of numbers.
fn is_above_numbers(rows: &[Row], (place, columns): Found) -> bool {
    let (row, below) = (&rows[place], &rows[place + 1..]);
    let has_numbers = |column| below.iter().all(|row| is_number(row.cell(column)));
    let is_index = row.cell(0).is_empty() && has_numbers(0);
    let has_words = columns.iter().all(|&column| !is_number(row.cell(column)));
    let heads_numbers = |(column, cell)| !is_number(cell) && has_numbers(column);
    is_index || below.len() > 1 && has_words && row.filled().any(heads_numbers)
}

pub fn is_number(cell: &str) -> bool {
    cell.contains(|sign: char| sign.is_ascii_digit())
        && cell.replace(',', ".").parse::<f64>().is_ok()
}
