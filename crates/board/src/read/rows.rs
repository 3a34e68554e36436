//! A window on the rows to come, and a count of the lines that gave nothing.

use std::collections::VecDeque;
use std::io::Read;

use super::cells::is_separator;
use super::classify;
use super::pair_table::PairTable;
use super::pieces::{Piece, Pieces, Place};
use super::row::{Gap, Kind, Row};
use crate::MAX_GRID_SIDE;

pub(super) struct Rows<R> {
    pub pieces: Pieces<R>,
    window: VecDeque<Row>,
    has_ended: bool,
    /// What has been passed since the last row.
    gap: Gap,
    /// Where the last piece ended, and the last row.
    last_line: u64,
    last_row_line: u64,
    /// Prose that is a label if a row follows on its line.
    prose: Option<(u64, String)>,
    pair_table: Option<PairTable>,
    skipped: u64,
    last_skipped: u64,
    has_title: bool,
}

impl<R: Read> Rows<R> {
    pub fn new(input: R) -> Self {
        Self {
            pieces: Pieces::new(input),
            window: VecDeque::new(),
            has_ended: false,
            gap: Gap::Break,
            last_line: 0,
            last_row_line: 0,
            prose: None,
            pair_table: None,
            skipped: 0,
            last_skipped: 0,
            has_title: false,
        }
    }

    pub fn skipped_lines(&self) -> u64 {
        self.skipped + self.pieces.text.comments
    }

    pub fn title(&self) -> Option<(u64, &str)> {
        let (line, text) = self.pieces.text.first.as_ref().filter(|_| self.has_title)?;
        Some((*line, text.trim_matches(is_separator)))
    }

    /// The next row, fillers included.
    pub fn front(&mut self) -> Option<&Row> {
        self.at(0)
    }

    pub fn pop(&mut self) -> Option<Row> {
        self.at(0)?;
        self.window.pop_front()
    }

    /// The next row that is no filler.
    pub fn next(&mut self) -> Option<Row> {
        std::iter::from_fn(|| self.pop()).find(|row| row.filler().is_none())
    }

    /// Up to `most` of the next rows that are no fillers, each with the widest gap since the one
    /// before. They end before a gap that is wider than `widest`.
    pub fn ahead(&mut self, most: usize, widest: Gap) -> Vec<(Gap, &Row)> {
        let (mut found, mut gap) = (Vec::new(), Gap::None);
        for index in 0..MAX_GRID_SIDE as usize {
            let Some(row) = (found.len() < most).then(|| self.at(index)).flatten() else { break };
            gap = gap.max(row.gap).max(if row.filler().is_some() { Gap::Rule } else { Gap::None });
            if gap > widest {
                break;
            } else if row.filler().is_none() {
                found.push((std::mem::replace(&mut gap, Gap::None), index));
            }
        }
        found.into_iter().map(|(gap, index)| (gap, &self.window[index])).collect()
    }

    /// The next row that is no filler, if no gap before it is wider than `widest`.
    pub fn peek(&mut self, widest: Gap) -> Option<&Row> {
        self.ahead(1, widest).pop().map(|(_, row)| row)
    }

    /// Counts a line that has turned out to be no part of a board.
    pub fn skip(&mut self, line: u64) {
        self.skipped += u64::from(std::mem::replace(&mut self.last_skipped, line) != line);
        self.has_title |= self.pieces.text.first.as_ref().is_some_and(|first| first.0 == line);
    }

    fn at(&mut self, index: usize) -> Option<&Row> {
        while self.window.len() <= index && !self.has_ended {
            match self.pieces.next() {
                Ok(Some(piece)) => self.add(piece),
                end => {
                    self.has_ended = true;
                    self.end_prose(u64::MAX);
                    self.window.extend(end.err().map(|error| Row {
                        line: self.last_line,
                        gap: Gap::Break,
                        kind: Kind::Unreadable(error),
                        text: String::new(),
                        label: String::new(),
                        is_in_brackets: false,
                    }));
                }
            }
        }
        self.window.get(index)
    }

    fn add(&mut self, piece: Piece) {
        let line = piece.line;
        self.end_prose(line);
        if piece.follows_list {
            self.gap = Gap::Break;
        } else if line > self.last_line + 1 {
            self.gap = self.gap.max(Gap::EmptyLine);
        }
        self.last_line = line + piece.text.trim().matches('\n').count() as u64;

        let mut rows = classify::rows(&piece);
        let Some(first) = rows.first_mut() else {
            if piece.text.contains(char::is_alphanumeric) {
                self.pair_table = PairTable::below(&piece.text);
                self.prose = Some((line, piece.text));
            } else if piece.place == Place::WholeLine {
                self.gap = self.gap.max(Gap::Rule);
            }
            return;
        };
        if let Some((_, label)) = self.prose.take() {
            first.label.insert_str(0, &label);
        }
        // A grid that is whole on one line does not go on below it.
        let is_whole = first.gap == Gap::Break;
        first.gap = first.gap.max(self.gap);
        self.gap = if is_whole { Gap::Break } else { Gap::None };
        self.pair_table.iter_mut().for_each(|table| table.read(first));
        self.last_row_line = self.last_line;
        self.window.extend(rows);
    }

    /// Skips the prose at hand, if its line has ended before this one without a row.
    fn end_prose(&mut self, next_line: u64) {
        if let Some((line, _)) = self.prose.take_if(|(line, _)| *line < next_line)
            && line != self.last_row_line
        {
            self.skip(line);
            self.gap = Gap::Break;
        }
    }
}
