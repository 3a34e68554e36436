//! Reads a digraph from a text with one arc on each line.

use std::borrow::Cow;
use std::collections::HashSet;

use queens_board::Error;
use queens_board::lines::{self, Lines, Separator, excerpt};

use super::digraph::Digraph;

/// What people call the columns of tails and of heads.
const TITLES: &str = "source-target source-destination source-dest from-to tail-head src-dst \
    src-dest src-tgt start-end origin-destination parent-child node1-node2 nodea-nodeb \
    vertex1-vertex2 sender-receiver";

/// What people call a column that only numbers the rows.
const ROW_NUMBERS: [&str; 5] = ["id", "no", "index", "edge", "arc"];

/// How many lines of titles may stand above the arcs.
const MOST_TITLES: usize = 10;

const QUOTE_NAMES: &str = "Put each name in double quotes, or separate the cells by tabs";

/// A digraph that was read from an edge list, as networkx and spreadsheets write one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EdgeList {
    /// Its vertices and arcs.
    pub digraph: Digraph,
    /// What was left out, other than comments and attributes: a sentence for each thing.
    pub notes: Vec<String>,
}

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

impl EdgeList {
    /// The largest text that is read, in mebibytes.
    pub const MAX_MEBIBYTES: usize = 16;

    /// Reads one arc from each line: its tail, its head, and perhaps data, which are ignored. Spaces,
    /// tabs, commas, semicolons, `|` or `->` separate them.
    ///
    /// # Errors
    ///
    /// Fails if there is no arc, or if a line is no arc or could mean several.
    pub fn parse(text: &str, header: Header) -> Result<Self, Error> {
        if text.starts_with("%%MatrixMarket") {
            return Err(Error::malformed(
                1,
                "this is a matrix: leave out this line, and that of its size",
            ));
        }
        let text = Lines::new(text.as_bytes()).rest(Self::MAX_MEBIBYTES)?;
        let lines = lines::numbered(&text).filter(|(_, text)| !lines::is_rule(text));
        let (comments, lines): (Vec<_>, Vec<_>) =
            lines.map(Line::new).partition(|it| it.data.is_empty());
        let separator = separator_of(&lines);
        let mut rows = Vec::from_iter(lines.iter().map(|line| Row::new(line, separator)));
        rows.retain(|row| row.filled().next().is_some());
        let has_rule =
            text.lines().take(MOST_TITLES).any(|it| it.contains('|') && lines::is_rule(it));
        let header = if has_rule && header == Header::Detect { Header::Present } else { header };
        let layout = Layout::of(&rows, header, separator);
        let (above, below) = rows.split_at(layout.first_arc);
        let is_arc = |row: &&Row| layout.header.is_none_or(|top| top.cells != row.cells);
        let body = Vec::from_iter(below.iter().filter(is_arc));

        let (mut digraph, mut repeat) = (Digraph::new(), None);
        for row in &body {
            let [tail, head] = layout.arc(row)?;
            if !digraph.add_arc(tail, head) {
                repeat.get_or_insert(row.line.number);
            }
        }
        let first = body.first().ok_or_else(|| Error::InvalidRequest("there is no arc".into()))?;
        layout.check_arcs(&body, header)?;
        // Unlike `# a b`, `#a b` may be an arc from a hashtag.
        let hashtags = comments.iter().filter(|it| {
            it.text
                .trim_start_matches(['#', '%'])
                .starts_with(|c: char| !c.is_whitespace() && c != '/')
        });
        let hashtags = Vec::from_iter(hashtags.map(|it| Line { data: it.text.into(), ..*it }));
        let hashtags = hashtags.iter().map(|line| Row::new(line, separator));
        let hashtags = Vec::from_iter(hashtags.filter(|row| layout.arc(row).is_ok()));
        layout.check_skipped(above, &hashtags, &digraph)?;

        let skipped = |row: &Row| {
            let is_header = layout.header.is_some_and(|it| it.line.number == row.line.number);
            let kind = if is_header { "header" } else { "title" };
            format!("skipped line {} as a {kind}: {}", row.line.number, excerpt(row.line.text))
        };
        let mut notes = Vec::from_iter(above.iter().map(skipped));
        notes.extend(hashtags.first().map(|Row { line, .. }| {
            format!("skipped comments, as on line {}: {}", line.number, excerpt(line.text))
        }));
        if layout.header.is_none() && first.filled().count() > 2 {
            notes.push(format!(
                "ignored what follows the first two cells, as on line {}",
                first.line.number
            ));
        }
        notes.extend(repeat.map(|line| format!("took repeated arcs once, as on line {line}")));
        Ok(Self { digraph, notes })
    }
}

/// A line that is not blank.
struct Line<'a> {
    number: u64,
    text: &'a str,
    /// Without its comment and networkx's attributes, with its tuples in quotes and a tab for `->`.
    data: Cow<'a, str>,
    has_arrow: bool,
}

impl<'a> Line<'a> {
    fn new((number, text): (u64, &'a str)) -> Self {
        // After a name, a sign that touches a number is part of another, as in `Room #1`.
        let is_name = |before: &str, comment: &str| {
            !before.is_empty()
                && (comment[1..].starts_with(char::is_numeric) || before.ends_with(';'))
        };
        let data =
            lines::without_comment(text.trim_matches(' '), is_name).trim_end_matches([' ', ';']);
        let is_attributes =
            |at: &usize| data[..*at].ends_with([' ', ',', ';', '\t', '|']) && data.ends_with('}');
        let attributes =
            data.find("{'").or(data.strip_suffix("{}").map(str::len)).filter(is_attributes);
        let data = attributes.map_or(data, |at| {
            &data[..data[..at].trim_end_matches([' ', ',', ';', '\t', '|']).len()]
        });
        let has_arrow = data.split('"').step_by(2).any(|unquoted| unquoted.contains("->"));
        let rewritten = |(index, part): (usize, &str)| {
            if index % 2 == 0 { quote_tuples(part).replace("->", "\t") } else { part.into() }
        };
        let data = match has_arrow || data.contains('(') {
            true => Vec::from_iter(data.split('"').enumerate().map(rewritten)).join("\"").into(),
            false => data.into(),
        };
        Self { number, text: text.trim(), data, has_arrow }
    }

    fn error(&self, cause: &str) -> Error {
        Error::malformed(self.number, format!("{}: {cause}", excerpt(self.text)))
    }
}

/// networkx writes a name such as `(0, 1)` with no quotes around it.
fn quote_tuples(text: &str) -> String {
    let (mut quoted, mut depth, mut start) = (String::new(), 0, 0);
    for (at, sign) in text.char_indices() {
        let begins_cell = text[..at].chars().next_back().is_none_or(|c| " \t,;|>".contains(c));
        if sign == '(' && (depth > 0 || begins_cell) {
            start = if depth == 0 { quoted.len() } else { start };
            depth += 1;
        }
        quoted.push(sign);
        if sign == ')' && depth > 0 {
            depth -= 1;
            if depth == 0 && quoted[start..].contains(',') {
                quoted.insert(start, '"');
                quoted.push('"');
            }
        }
    }
    quoted
}

/// The first of the separators that the most lines have, if that is half of them. Otherwise it is
/// white space, which names may have.
fn separator_of(lines: &[Line]) -> Separator {
    let count = |separator: Separator| lines.iter().filter(|it| separator.is_in(&it.data)).count();
    let counts = Separator::ORDER[..4].iter().rev().map(|&it| (count(it), it));
    let most = counts.filter(|(count, _)| 2 * count >= lines.len()).max_by_key(|it| it.0);
    most.map_or(Separator::Spaces, |(_, separator)| separator)
}

struct Row<'a> {
    line: &'a Line<'a>,
    cells: Box<[Cow<'a, str>]>,
}

impl<'a> Row<'a> {
    fn new(line: &'a Line, separator: Separator) -> Self {
        // People mix tabs and spaces.
        let has_lost_its_tab = separator == Separator::Tab && !separator.is_in(&line.data);
        let separator = if has_lost_its_tab { Separator::Spaces } else { separator };
        Self { line, cells: separator.cells(&line.data).collect() }
    }

    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(|cell| &**cell).enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    /// The columns that usual words name as those of tails and of heads.
    fn titled_columns(&self) -> Option<[usize; 2]> {
        let column = |title: &str| {
            let endings = ["", "id", "node", "nodeid", "vertex", "name"];
            let is_titled = |cell: &Cow<str>| {
                plain(cell).strip_prefix(title).is_some_and(|it| endings.contains(&it))
            };
            self.cells.iter().take(100).position(is_titled)
        };
        let mut titles = TITLES.split(' ').filter_map(|pair| pair.split_once('-'));
        titles.find_map(|(tail, head)| Some([column(tail)?, column(head)?]))
    }

    fn first_columns(&self) -> Option<[usize; 2]> {
        let (_, first) = self.filled().next()?;
        let is_numbering = self.filled().count() > 2 && ROW_NUMBERS.contains(&&*plain(first));
        let mut columns = self.filled().skip(is_numbering.into()).map(|(column, _)| column);
        Some([columns.next()?, columns.next()?])
    }
}

/// `Source ID` and `source_id` are both `sourceid`.
fn plain(cell: &str) -> String {
    cell.to_lowercase().replace(|sign: char| !sign.is_alphanumeric(), "")
}

fn is_number(cell: &str) -> bool {
    cell.contains(|sign: char| sign.is_ascii_digit())
        && cell.replace(',', ".").parse::<f64>().is_ok()
}

/// Where the arcs are.
struct Layout<'a> {
    separator: Separator,
    header: Option<&'a Row<'a>>,
    /// Those of the tails and of the heads.
    columns: [usize; 2],
    first_arc: usize,
}

impl<'a> Layout<'a> {
    fn of(rows: &'a [Row<'a>], header: Header, separator: Separator) -> Self {
        let top = || rows.iter().take(MOST_TITLES + 1).enumerate();
        let headed = |columns: fn(&'a Row<'a>) -> Option<[usize; 2]>| {
            top().find_map(|(at, row)| {
                Some(Self {
                    separator,
                    header: Some(row),
                    columns: columns(row)?,
                    first_arc: at + 1,
                })
            })
        };
        let (by_words, by_place) = (headed(Row::titled_columns), headed(Row::first_columns));
        let headed = match header {
            Header::Absent => None,
            Header::Present => by_words.or(by_place),
            Header::Detect => by_words
                .filter(|it| it.stands_apart(rows))
                .or(by_place.filter(|it| it.heads_numbers(rows))),
        };
        headed.unwrap_or_else(|| {
            // A sheet may have empty columns to the left.
            let pairs = rows.iter().filter(|row| row.filled().count() > 1);
            let left = pairs.filter_map(|row| row.filled().next()).min().map_or(0, |cell| cell.0);
            let layout = Self { separator, header: None, columns: [left, left + 1], first_arc: 0 };
            Self {
                first_arc: top().position(|(_, row)| layout.arc(row).is_ok()).unwrap_or(0),
                ..layout
            }
        })
    }

    /// Whether no row below the header has a name from it, or from the rows above it.
    fn stands_apart(&self, rows: &[Row]) -> bool {
        let (above, below) = rows.split_at(self.first_arc);
        let names = above.iter().map(|row| self.columns.map(|column| row.cell(column)));
        let names = Vec::from_iter(names.filter(|names| !names.contains(&"")).flatten());
        let mut arcs = below.iter().filter(|row| row.cells != above[above.len() - 1].cells);
        arcs.all(|row| self.columns.iter().all(|&column| !names.contains(&row.cell(column))))
    }

    /// Whether the header has words above a column of numbers, or an empty cell above pandas' index.
    fn heads_numbers(&self, rows: &[Row]) -> bool {
        let (row, below) = (&rows[self.first_arc - 1], &rows[self.first_arc..]);
        let has_numbers =
            |column| !below.is_empty() && below.iter().all(|row| is_number(row.cell(column)));
        let has_words = self.columns.iter().all(|&column| !is_number(row.cell(column)));
        let heads_numbers = |(column, cell)| !is_number(cell) && has_numbers(column);
        row.cell(0).is_empty() && has_numbers(0)
            || below.len() > 1
                && has_words
                && row.filled().take(100).any(heads_numbers)
                && self.stands_apart(rows)
    }

    fn arc<'r>(&self, row: &'r Row) -> Result<[&'r str; 2], Error> {
        let names @ [tail, head] = self.columns.map(|column| row.cell(column));
        let cells = Vec::from_iter(row.filled().map(|(_, cell)| cell));
        let are_numbers = |cells: &[&str]| cells.iter().all(|cell| is_number(cell));
        // Words that follow two names are data only if a header or numbers show that they are.
        let has_two_names = match self.header {
            _ if !row.line.has_arrow
                && (self.separator != Separator::Spaces
                    && self.separator.is_in(&row.line.data)) =>
            {
                true
            }
            Some(header) => cells.len() <= header.filled().count(),
            None if row.line.has_arrow || row.line.text.ends_with('}') => cells.len() <= 2,
            None => {
                cells.len() <= 2
                    || are_numbers(&cells[..2])
                    || are_numbers(&cells[2..]) && head.contains(char::is_alphanumeric)
            }
        };
        let has_data = row.line.has_arrow
            && !row.line.data.contains('"')
            && (tail.ends_with(['<', '-'])
                || [tail, head].concat().contains([',', ';', ':', '['])
                || head.split(' ').skip(1).any(is_number));
        if names.contains(&"") || [tail, head].iter().any(|name| name.contains('\n')) {
            Err(row
                .line
                .error("an arc needs two names on one line, with the same separator on every line"))
        } else if !has_two_names
            || has_data
            || tail.starts_with(['[', '(']) && !tail.contains([']', ')'])
        {
            Err(row
                .line
                .error(&format!("it is not clear which two names are meant. {QUOTE_NAMES}")))
        } else {
            Ok(names)
        }
    }

    /// Fails if the arcs together look like another kind of file, or have another separator too.
    fn check_arcs(&self, body: &[&Row], header: Header) -> Result<(), Error> {
        let (first, length) = (body[0], body[0].filled().count());
        let all = |is: &dyn Fn(&Row, [&str; 2]) -> bool| {
            body.iter().all(|row| is(row, self.columns.map(|it| row.cell(it))))
        };
        let is_in_names = |other: &Separator| {
            all(&|row, names| {
                !row.line.data.contains('"') && names.iter().any(|it| other.is_in(it))
            })
        };
        let sign = self.separator.sign();
        // With spaces for the separator, `0,0 0,1` has two names too, and `a b 1,5` a weight.
        let is_spaced = |row: &Row, _: [&str; 2]| {
            let words = Vec::from_iter(row.line.data.split(' ').take(3));
            let is_cut =
                |word: &&str| word.trim_matches(sign).contains(sign) && !word.contains('"');
            words.len() > 1 && words[..2].iter().all(is_cut)
                || words.len() > 2
                    && is_cut(&words[2])
                    && is_number(words[2])
                    && !words[..2].concat().contains(sign)
        };
        let has_two_separators = ![Separator::Tab, Separator::Spaces].contains(&self.separator)
            && (Separator::ORDER[..4].iter().any(is_in_names)
                || self.header.is_none() && all(&is_spaced));
        // Each head may be a name and its data, as in `a,b 5`.
        let other = [' ', ',', ';', '|'];
        let has_data_in_heads = self.header.is_none()
            && all(&|row, [tail, head]| {
                let data = head.rsplit_once(other).filter(|_| !row.line.data.contains('"'));
                !tail.contains(other) && data.is_some_and(|(_, data)| is_number(data))
            });
        let counts_arcs = header == Header::Detect
            && length == 2
            && first.cell(self.columns[1]).parse() == Ok(body.len() - 1)
            && first.cell(self.columns[0]).parse().is_ok_and(|v: u64| {
                body.len() > 2
                    && body[1..]
                        .iter()
                        .flat_map(|row| row.filled().take(2))
                        .all(|(_, it)| it.parse().is_ok_and(|it: u64| it <= v))
            });
        let (row, cause) = match body.iter().find(|row| row.filled().count() != length) {
            _ if has_two_separators || has_data_in_heads => (first, format!("the lines have two separators. {QUOTE_NAMES}")),
            _ if self.header.is_some() => return Ok(()),
            Some(row) => (*row, format!("line {} has {length} cells, so these may be lists of neighbours. Write one arc on each line, or add a header", first.line.number)),
            None if all(&|_, [tail, _]| tail.ends_with(':')) => (first, "these may be lists of neighbours. Write one arc on each line".into()),
            None if length > 2 && body.len() > 2 && all(&|row, _| row.filled().all(|(_, it)| it == "0" || it == "1")) => (first, "this may be an adjacency matrix. Write one arc on each line".into()),
            None if counts_arcs => (first, "this may count the vertices and the arcs. Leave it out if it does, and otherwise move it down".into()),
            None => return Ok(()),
        };
        Err(row.line.error(&cause))
    }

    /// Fails if a title is a number, or if it or a comment names a vertex and so may be an arc.
    fn check_skipped(
        &self,
        above: &[Row],
        comments: &[Row],
        digraph: &Digraph,
    ) -> Result<(), Error> {
        let names: HashSet<&str> = digraph.names().iter().map(String::as_str).collect();
        for title in above.iter().filter(|_| self.header.is_none()) {
            let mut words = title.filled().flat_map(|(_, cell)| cell.split([' ', ',', ';', '|']));
            if words.any(|word| names.contains(word)) || is_number(title.line.text) {
                self.arc(title)?;
            }
        }
        let is_in_doubt = |row: &&Row| {
            let [tail, head] = self.columns.map(|column| row.cell(column));
            let is_commented_out = names.contains(tail.trim_start_matches(['#', '%']));
            names.contains(tail) || names.contains(head) && !is_commented_out
        };
        let cause = "this could be a comment or an arc. Put a space after a comment's sign, or a name that begins with one in double quotes";
        comments.iter().find(is_in_doubt).map_or(Ok(()), |row| Err(row.line.error(cause)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use queens_board::testing::seeded;

    use super::*;

    fn arcs_with(text: &str, header: Header) -> Result<Vec<[String; 2]>, String> {
        let digraph = EdgeList::parse(text, header).map_err(|error| error.to_string())?.digraph;
        Ok(digraph.arcs().iter().map(|arc| arc.map(|end| digraph.names()[end].clone())).collect())
    }

    #[track_caller]
    fn arcs(text: &str) -> Vec<[String; 2]> {
        arcs_with(text, Header::Detect).unwrap_or_else(|error| panic!("{text:?}: {error}"))
    }

    #[test]
    fn every_way_to_write_a_path_gives_the_path() {
        for text in [
            "a b\nb c",
            "a b {}\nb c {}\n",
            "a b {'weight': 1.5, 'kind': 'x; y'}\nb c {'weight': 2, 'kind': 'z'}\n",
            "a,b,{'weight': 1.5, 'kind': 'x'}\nb,c,{}\n",
            "a b 1.5\nb c 2e-3\n",
            "# made by a script\n\n  a   b  # first\nb\tc\n",
            "a\tb\nb c\n",
            "a -> b\nb->c\n",
            "a -> b;\nb -> c;\n",
            "% 3 2\na,b # x\nb,c // y\n",
            "| one | other |\n|:--|--:|\n| a | b |\n| b | c |\n",
            "from,to,note\na,b,\"two\nlines\"\nb,c,\n",
            "a | b\rb | c\r",
            "\u{feff}Source,Target\r\na,b\r\nb,c\r\n",
            "sep=;\nFROM;TO;Weight\na;b;1,5\n;;\nb;c;2,5\n",
            "Roads of a town,,\n,,\n,Tail,Head\n,a,b\n,b,c\n",
            "Exported,2024-05-01\n\nsource,target\na,b\nsource,target\nb,c\n",
            "The roads\n\"a\", \"b\"\n\"b\", \"c\"\n",
            "Three towns and two roads\na b\nb c\n",
            ",source,target,weight\n0,a,b,1\n1,b,c,1\n",
            ",0,1\n0,a,b\n1,b,c\n",
            "Id,Target,Source,Type\n1,b,a,Directed\n2,c,b,Directed\n",
            "id,boss,worker\n1,a,b\n2,b,c\n",
            "source target colour\na b red\nb c blue\n",
            ",,a,b,\n,,b,c,\n",
            "a,b,red\nb,c,blue\na,b,green\n",
        ] {
            assert_eq!(arcs(text), [["a", "b"], ["b", "c"]], "{text:?}");
        }
    }

    #[test]
    fn names_may_be_anything() {
        for (text, arc) in [
            ("New York,Los Angeles", ["New York", "Los Angeles"]),
            ("\"New York\" Boston", ["New York", "Boston"]),
            ("Smith, J.\tJones, K.", ["Smith, J.", "Jones, K."]),
            ("\"Smith, J.\",\"say \"\"hi\"\"\"", ["Smith, J.", "say \"hi\""]),
            ("\"a;b\",c", ["a;b", "c"]),
            ("a,\"b;c\"", ["a", "b;c"]),
            ("\"Smith, J.\" \"Jones, K.\"", ["Smith, J.", "Jones, K."]),
            ("5\" pipe,tap", ["5\" pipe", "tap"]),
            ("(0, 0) (0, (1, 2)) {}", ["(0, 0)", "(0, (1, 2))"]),
            ("(0, 0) (0, 1)", ["(0, 0)", "(0, 1)"]),
            ("a {} {}", ["a", "{}"]),
            ("{} a", ["{}", "a"]),
            ("a,Room #1", ["a", "Room #1"]),
            ("C# #1", ["C#", "#1"]),
            ("\"#1\",#2", ["#1", "#2"]),
            ("01 1", ["01", "1"]),
            ("Zürich\u{a0}東京", ["Zürich", "東京"]),
            ("1 2 red", ["1", "2"]),
        ] {
            assert_eq!(arcs(text), [arc], "{text:?}");
        }
    }

    #[test]
    fn a_header_names_no_vertex() {
        assert_eq!(arcs("start end\nend next").len(), 2);
        assert_eq!(arcs("u v\nw x\ny z").len(), 3);
        assert_eq!(arcs("root,1\n1,2\n2,3").len(), 3);
        assert_eq!(arcs("u,v\n1,2\n2,3").len(), 2);
        assert_eq!(arcs_with("u,v\n1,2\n2,3", Header::Absent).unwrap().len(), 3);
        assert_eq!(arcs_with("boss,worker\nAda,Bo", Header::Present).unwrap(), [["Ada", "Bo"]]);
    }

    #[test]
    fn what_is_left_out_is_noted() {
        let notes = |text| EdgeList::parse(text, Header::Detect).unwrap().notes;
        assert!(notes("# comment\na b {}\n").is_empty());
        assert_eq!(
            notes("Roads\nfrom,to\na,b\na,b\n"),
            [
                "skipped line 1 as a title: \"Roads\"",
                "skipped line 2 as a header: \"from,to\"",
                "took repeated arcs once, as on line 4"
            ]
        );
        assert_eq!(notes("1 2\n#2 1\n"), ["skipped comments, as on line 2: \"#2 1\""]);
        assert_eq!(
            notes("1 2 4\n2 3 4\n"),
            ["ignored what follows the first two cells, as on line 1"]
        );
    }

    #[test]
    fn a_line_in_doubt_is_refused_by_its_number() {
        for (text, cause) in [
            ("", "no arc"),
            ("source,target\n", "no arc"),
            ("# nothing\n \n", "no arc"),
            ("a b\n\nc\n", "line 3: \"c\": an arc needs two names"),
            ("a,b\n\"b\nc\",d\n", "line 2"),
            ("a b {}\nc {}\n", "line 2"),
            ("a,b;c\nd,e;f\n", "two separators"),
            ("0,0 0,1\n0,1 1,1\n", "two separators"),
            ("a b 1,5\nb c 2,5\n", "two separators"),
            ("a,b 5\nb,c 7\n", "two separators"),
            ("[1, 2]\n[2, 3]\n", "not clear"),
            ("4\n1 2\n2 3\n", "line 1"),
            ("a -> b -> c\n", "not clear"),
            ("a -> b [label=x];\n", "not clear"),
            ("1 2\n2 3 4\n", "line 2: \"2 3 4\": line 1 has 2 cells"),
            ("a: b\nb: c\n", "lists of neighbours"),
            ("0 1 0\n0 0 1\n1 0 0\n", "adjacency matrix"),
            ("3 2\n1 2\n2 3\n", "may count the vertices"),
            ("a\na b\n", "line 1"),
            ("a,b\nb c\nc,d\n", "line 2"),
            ("a b\nb,c\nc,d\n", "line 1"),
            ("New York Boston\nBoston Albany\n", "line 1: \"New York Boston\": it is not clear"),
            ("a b {}\nRoute 66 7 {}\n", "line 2"),
            ("a,#1\n#1,b\n", "line 2: \"#1,b\": this could be a comment"),
            ("#rust Ada\nAda Bo\n", "line 1: \"#rust Ada\": this could be a comment"),
        ] {
            let error = arcs_with(text, Header::Detect).unwrap_err();
            assert!(error.contains(cause), "{text:?}: {error}");
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn any_text_gives_names_or_an_error(text in "[ab1é \t\n,;\"#(){}'>|-]{0,40}") {
            if let Ok(arcs) = arcs_with(&text, Header::Detect) {
                prop_assert!(!arcs.is_empty() && arcs.iter().flatten().all(|name| !name.is_empty()));
            }
        }
    }
}
