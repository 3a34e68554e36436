//! JSON objects, which `serde_json` takes apart one level at a time. Each value stays a slice of the
//! text, so its line is known.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::forms::{self, Form, MAX_ROWS_AT_ONCE, column, is_among, label_of};
use super::lines::Separator;
use super::rows::{Gap, MAX_DEPTH, Row, Rows};
use crate::MAX_SIDE;

/// An object's fields in their order. A map would hide the first of two that have one name.
pub struct Fields<'a>(pub Vec<(String, &'a str)>);

impl<'a> Deserialize<'a> for Fields<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Fields<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((name, value)) = map.next_entry::<_, &RawValue>()? {
            self.0.push((name, value.get()));
        }
        Ok(self)
    }
}

impl<'a> Fields<'a> {
    /// The text of the first field that has one of these names, in either case.
    pub fn get(&self, names: &[&str]) -> Option<&'a str> {
        self.0.iter().find(|(name, _)| is_among(name, names)).map(|&(_, value)| value)
    }
}

pub fn is_scalar(value: &str) -> bool {
    !value.starts_with(['[', '{'])
}

/// A string without its quotes and escapes, or any other value as it is written.
pub fn cell(value: &str) -> Cow<'_, str> {
    if value.starts_with('"') {
        serde_json::from_str(value).unwrap_or_default()
    } else {
        value.into()
    }
}

/// The rows of an object whose text begins on this line.
pub fn rows(text: &str, line: u64) -> Vec<Row> {
    let mut walk = Walk { text, counted: 0, line, gap: Gap::None, rows: Vec::new() };
    let most = MAX_SIDE as usize + 100;
    let read = match text.len() > most && text.matches(',').count() > most {
        true => Err(format!("a JSON object has at most {most} values")),
        false => walk.value(text, &Row::default(), 0),
    };
    read.map_or_else(|cause| vec![Row { line, ..Form::Unreadable(cause).into() }], |()| walk.rows)
}

struct Walk<'a> {
    text: &'a str,
    /// How far the lines have been counted.
    counted: usize,
    line: u64,
    /// That of the next row.
    gap: Gap,
    rows: Vec<Row>,
}

impl<'a> Walk<'a> {
    /// `outer` has the label and the sides that the objects around the value give it.
    fn value(&mut self, value: &'a str, outer: &Row, depth: usize) -> Result<(), String> {
        let at = value.as_ptr() as usize - self.text.as_ptr() as usize;
        self.line += self.text[self.counted..at].matches('\n').count() as u64;
        self.counted = at;
        let invalid = |error| format!("this is not JSON: {error} of the object");
        if depth > MAX_DEPTH || self.rows.len() > MAX_ROWS_AT_ONCE {
            return Err(format!(
                "a JSON object has at most {MAX_ROWS_AT_ONCE} lists, {MAX_DEPTH} deep"
            ));
        } else if value.starts_with('{') {
            return self.object(&serde_json::from_str(value).map_err(invalid)?, outer, depth);
        } else if is_scalar(value) {
            let text = format!(
                "{}: {}",
                outer.label.replace(|c: char| !c.is_alphabetic(), " "),
                cell(value).replace("{\"", "{")
            );
            let mut rows = Rows::new(text.as_bytes());
            self.push(std::iter::from_fn(|| rows.pop()).take(MAX_ROWS_AT_ONCE + 1), outer, false);
        } else if let Ok(columns) = serde_json::from_str(value) {
            self.push([Form::List(columns).into()], outer, true);
        } else {
            let items: Vec<&RawValue> = serde_json::from_str(value).map_err(invalid)?;
            if items.iter().all(|item| is_scalar(item.get())) {
                let cells = Vec::from_iter(items.iter().map(|item| cell(item.get())));
                self.push(forms::of_cells(&cells, Some(Separator::Comma), true).0, outer, true);
            } else {
                self.gap = Gap::Break;
                items.iter().try_for_each(|item| self.value(item.get(), outer, depth + 1))?;
                self.gap = Gap::Break;
            }
        }
        Ok(())
    }

    fn object(&mut self, fields: &Fields<'a>, outer: &Row, depth: usize) -> Result<(), String> {
        const NAMES: [&str; 3] = ["name", "label", "student"];
        let whole = |names: &[&str]| {
            fields.get(names).filter(|it| is_scalar(it)).map(|it| column(&cell(it))).transpose()
        };
        if let (Some(row), Some(column)) = (whole(&["row"])?, whole(&["col", "column"])?) {
            self.push([Form::Pairs(vec![[row, column]]).into()], outer, false);
            return Ok(());
        }
        // Beside these, as `Format::Json` writes them, a number is a statistic.
        let has_list = fields.get(&["columns", "layers"]).is_some();
        let name = fields.get(&NAMES).filter(|it| is_scalar(it)).map(|it| label_of(&cell(it)));
        let (size, width) = (
            whole(&["n", "size"])?.or(outer.size),
            if has_list { whole(&["width"])? } else { None },
        );
        let (mut inner, mut numbered) = (Row { size, width, ..Row::default() }, Vec::new());
        for (key, value) in &fields.0 {
            let digits = &key[key.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
            self.gap = Gap::Break;
            if is_scalar(value) && (has_list || is_among(key, &NAMES) || key == "n") {
                continue;
            } else if is_scalar(value)
                && !digits.is_empty()
                && (value.len() < 4 || *value == "null")
            {
                numbered.push([column(digits)?, column(value)?]);
                continue;
            }
            let own = if is_scalar(value) || outer.label.is_empty() && !has_list {
                key
            } else {
                &outer.label
            };
            let first = self.rows.len();
            inner.label = label_of(own);
            self.value(value, &inner, depth + 1)?;
            if let Some(name) = &name {
                self.rows[first..].iter_mut().for_each(|row| row.label.clone_from(name));
            }
        }
        // `{"row1": 2, "row2": 4}` is a list, whose keys only count from 0 or from 1.
        if let Some(&[first, _]) = numbered.first() {
            let is_list =
                first < 2 && numbered.iter().zip(first..).all(|(pair, row)| pair[0] == row);
            let list = Form::List(numbered.iter().map(|pair| pair[1]).collect());
            (inner.label, self.gap) = (name.unwrap_or_else(|| outer.label.clone()), Gap::Break);
            self.push([if is_list { list } else { Form::Pairs(numbered) }.into()], &inner, false);
        }
        self.gap = Gap::Break;
        Ok(())
    }

    fn push(&mut self, rows: impl IntoIterator<Item = Row>, outer: &Row, is_member: bool) {
        for row in rows {
            let (line, gap) = (self.line, std::mem::take(&mut self.gap).max(row.gap));
            let (label, size, width) = (outer.label.clone(), outer.size, outer.width);
            self.rows.push(Row {
                line,
                gap,
                label,
                size,
                width,
                is_member,
                bracket: Some('['),
                ..row
            });
        }
    }
}
