//! Reads a digraph from a text with one arc on each line.

mod header;
mod rows;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use queens_board::Error;

use super::digraph::Digraph;
pub use header::Header;
use header::{MOST_TITLE_ROWS, is_number};
use rows::{Row, SPACES};

/// A digraph that was read from an edge list, as networkx and spreadsheets write one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EdgeList {
    /// Its vertices and arcs.
    pub digraph: Digraph,
    /// What was left out, other than comments and attributes: a sentence for each thing.
    pub notes: Vec<String>,
}

impl EdgeList {
    /// Reads one arc from each line: its tail, its head, and perhaps data, which are ignored. Spaces,
    /// tabs, commas, semicolons, `|` or `->` separate them.
    ///
    /// # Errors
    ///
    /// Fails if there is no arc, or if a line is no arc or could mean several.
    pub fn parse(text: &str, header: Header) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let (comments, rows): (Vec<_>, Vec<_>) =
            rows::rows(&text, rows::separator(&text)).partition(Row::is_comment);
        let layout = Layout::of(&rows, header);
        let (above, body) = rows.split_at(layout.first_arc);

        let mut list = Self { digraph: Digraph::new(), notes: Vec::new() };
        let (mut repeat, mut with_data) = (None, None);
        for row in body.iter().filter(|row| layout.header.is_none_or(|top| top.cells != row.cells))
        {
            let [tail, head] = layout.arc(row)?;
            if !list.digraph.add_arc(tail, head) {
                repeat.get_or_insert(row.line);
            }
            if layout.header.is_none() && row.filled().count() > 2 {
                with_data.get_or_insert(row.line);
            }
        }
        if list.digraph.arcs().is_empty() {
            return Err(Error::InvalidRequest("there is no arc".into()));
        }
        // Unlike `# a b`, `#a b` may be an arc from a hashtag.
        let is_like_an_arc = |row: &&Row| {
            let name = row.cell(0).trim_start_matches('#');
            name.starts_with(|sign: char| !sign.is_whitespace()) && layout.arc(row).is_ok()
        };
        let comments: Vec<&Row> = comments.iter().filter(is_like_an_arc).collect();
        layout.check_skipped(above, &comments, &list.digraph)?;

        for row in above {
            let is_header = layout.header.is_some_and(|header| header.line == row.line);
            let kind = if is_header { "header" } else { "title" };
            list.notes.push(format!("skipped line {} as a {kind}: {}", row.line, excerpt(row)));
        }
        if let Some(row) = comments.first() {
            let (line, text) = (row.line, excerpt(row));
            list.notes.push(format!("skipped what begins with #, as on line {line}: {text}"));
        }
        list.notes
            .extend(with_data.map(|line| {
                format!("ignored what follows the first two cells, as on line {line}")
            }));
        list.notes.extend(repeat.map(|line| format!("took repeated arcs once, as on line {line}")));
        Ok(list)
    }
}

/// Where the arcs are.
struct Layout<'a> {
    header: Option<&'a Row<'a>>,
    /// Those of the tails and of the heads.
    columns: [usize; 2],
    first_arc: usize,
}

impl<'a> Layout<'a> {
    fn of(rows: &'a [Row<'a>], header: Header) -> Self {
        if let Some((place, columns)) = header.find(rows) {
            return Self { header: Some(&rows[place]), columns, first_arc: place + 1 };
        }
        // A sheet may have empty columns to the left.
        let pairs = rows.iter().filter(|row| row.filled().count() > 1);
        let left = pairs.filter_map(|row| row.filled().next()).min().map_or(0, |cell| cell.0);
        let layout = Self { header: None, columns: [left, left + 1], first_arc: 0 };
        let first_arc =
            rows.iter().take(MOST_TITLE_ROWS + 1).position(|row| layout.arc(row).is_ok());
        Self { first_arc: first_arc.unwrap_or(0), ..layout }
    }

    fn arc<'r>(&self, row: &'r Row) -> Result<[&'r str; 2], Error> {
        let names = self.columns.map(|column| row.cell(column));
        let fault = if names.contains(&"") {
            "an arc needs two names, with the same separator on every line"
        } else if self.could_have_spaces_in_names(row) {
            "it is not clear which two names are meant. Put names with spaces in double quotes, or \
             separate the cells by commas or tabs"
        } else {
            return Ok(names);
        };
        Err(Error::malformed(row.line, format!("{}: {fault}", excerpt(row))))
    }

    /// Words that follow two names are data if a header or numbers show that they are.
    fn could_have_spaces_in_names(&self, row: &Row) -> bool {
        let cells: Vec<&str> = row.filled().map(|(_, cell)| cell).collect();
        let are_numbers = |cells: &[&str]| cells.iter().all(|cell| is_number(cell));
        let is_clear = match self.header {
            Some(header) => cells.len() <= header.filled().count(),
            None if row.has_attributes => cells.len() <= 2,
            None => cells.len() <= 2 || are_numbers(&cells[..2]) || are_numbers(&cells[2..]),
        };
        row.separator == SPACES && !is_clear
    }

    /// Fails if a title or a comment names a vertex, and so may be meant as an arc.
    fn check_skipped(
        &self,
        above: &[Row],
        comments: &[&Row],
        digraph: &Digraph,
    ) -> Result<(), Error> {
        let names: HashSet<&str> = digraph.names().iter().map(String::as_str).collect();
        for title in above.iter().filter(|_| self.header.is_none()) {
            let mut words = title.filled().flat_map(|(_, cell)| cell.split([' ', ',', ';', '|']));
            if words.any(|word| names.contains(word)) {
                self.arc(title)?;
            }
        }
        let is_in_doubt = |row: &&&Row| {
            let [tail, head] = self.columns.map(|column| row.cell(column));
            let is_commented_out = names.contains(tail.trim_start_matches('#'));
            names.contains(tail) || names.contains(head) && !is_commented_out
        };
        comments.iter().find(is_in_doubt).map_or(Ok(()), |row| {
            let fault = "this could be a comment or an arc. Put a space after a comment's #, or a \
                         name that begins with # in double quotes";
            Err(Error::malformed(row.line, format!("{}: {fault}", excerpt(row))))
        })
    }
}

/// The row in quotes, with nothing in it that a terminal would obey.
fn excerpt(row: &Row) -> String {
    let end = row.text.floor_char_boundary(60);
    format!("{:?}{}", &row.text[..end], if end < row.text.len() { "…" } else { "" })
}
