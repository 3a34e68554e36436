//! A call's arguments as the library's values. A keyword that is absent has its default.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use bytesize::ByteSize;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use queens::board::{Error, Position, Reader, Square};
use queens::solve::Budget;
use queens::variant::{Shape, Turn, Variant};
use queens::{Counter, Device, Engine, Kernel, Problem};

use crate::failure::{Result, invalid};

#[derive(FromPyObject)]
pub struct Options<'py>(Bound<'py, PyDict>);

#[derive(FromPyObject)]
enum SquareArgument {
    Name(String),
    Place((u32, u32)),
}

impl<'py> Options<'py> {
    pub fn py(&self) -> Python<'py> {
        self.0.py()
    }

    pub fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> Result<Option<T>> {
        let value =
            self.0.get_item(name)?.map(|value| value.extract().map_err(Into::<PyErr>::into));
        Ok(value.transpose()?)
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        Ok(self.get(name)?.unwrap_or(false))
    }

    pub fn n(&self) -> Result<u32> {
        self.get("n")?.ok_or_else(|| invalid("n is missing"))
    }

    /// The value that the keyword names, in either case.
    pub fn named<T: FromStr<Err = Error>>(&self, keyword: &str) -> Result<Option<T>> {
        Ok(self.get::<String>(keyword)?.map(|word| word.parse()).transpose()?)
    }

    /// As `named`, where "auto" asks for the default.
    fn named_or_auto<T: FromStr<Err = Error>>(&self, keyword: &str) -> Result<Option<T>> {
        let word =
            self.get::<String>(keyword)?.filter(|it| !it.trim().eq_ignore_ascii_case("auto"));
        let named = word.map(|word| word.parse()).transpose();
        named.map_err(|error| invalid(format!("{error}, or auto")))
    }

    pub fn kernel(&self) -> Result<Option<Kernel>> {
        self.named_or_auto("kernel")
    }

    pub fn budget(&self) -> Result<Budget> {
        // Infinity is no limit.
        let time = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        Ok(Budget::default()
            .time(self.get("time_limit")?.map(time))
            .steps(self.get::<u64>("step_limit")?)
            .kernel(self.kernel()?)
            .threads(self.get::<usize>("threads")?))
    }

    pub fn problem(&self) -> Result<Problem> {
        Ok(Problem::new(self.n()?)
            .with_variant(self.variant()?)
            .with_position(self.position()?)
            .with_black_rows(self.get::<u32>("black_rows")?))
    }

    pub fn variant(&self) -> Result<Variant> {
        let shape = match (self.get("columns")?, self.flag("cube")?) {
            (None, false) => Shape::Square,
            (None, true) => Shape::Cube,
            (Some(columns), false) => Shape::Rectangle { columns },
            (Some(_), true) => return Err(invalid("a cube has one size, not rows and columns")),
        };
        Ok(Variant::default()
            .shape(shape)
            .toroidal(self.flag("toroidal")?)
            .piece(self.named("piece")?.unwrap_or_default())
            .queens(self.get::<u32>("queens")?)
            .symmetry(self.named::<Turn>("symmetry")?))
    }

    /// What `board` and `queen` give.
    fn position(&self) -> Result<Option<Position>> {
        let n = self.n()?;
        let queens: Vec<SquareArgument> = self.get("queen")?.unwrap_or_default();
        let mut position = match self.board()? {
            None if queens.is_empty() => return Ok(None),
            None => Position::empty(n)?,
            Some(position) => position,
        };
        for queen in queens {
            position = position.with_queen(match queen {
                SquareArgument::Name(name) => Square::from_name(name.trim(), n)?,
                SquareArgument::Place((row, column)) if row.max(column) >= n => {
                    return Err(invalid(format!("({row}, {column}), from 0, is off the board")));
                }
                SquareArgument::Place((row, column)) => Square::new(row, column),
            })?;
        }
        Ok(Some(position))
    }

    fn board(&self) -> Result<Option<Position>> {
        let Some(board) = self.0.get_item("board")? else { return Ok(None) };
        let input: Box<dyn Read> = match board.cast::<PyBytes>() {
            Ok(text) => Box::new(text.as_bytes()),
            Err(_) => {
                let path: PathBuf = board.extract()?;
                // With these three arguments, Python chooses the subclass and names the file.
                Box::new(File::open(&path).map_err(|error| {
                    let name = path.into_os_string();
                    PyOSError::new_err((error.raw_os_error(), error.kind().to_string(), name))
                })?)
            }
        };
        Ok(Some(Reader::new(input).position(self.n()?)?))
    }

    pub fn counter(&self) -> Result<Counter> {
        let device = self.get::<String>("device")?.map(|name| name.parse::<Device>());
        let memory = self.get::<String>("memory")?.map(|size| {
            let cause = "memory is a number of bytes, or a size such as '500MB' or '2GiB'";
            size.trim().parse().map(|ByteSize(bytes)| bytes).map_err(|_| invalid(cause))
        });
        Ok(Counter::new(self.problem()?)
            .fundamental(self.flag("fundamental")?)
            .engine(self.named_or_auto::<Engine>("engine")?)
            .device(device.transpose()?.unwrap_or_default())
            .kernel(self.kernel()?)
            .threads(self.get::<usize>("threads")?)
            .memory(memory.transpose()?))
    }
}
