//! Boards, as they cross to Python and back.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use queens::Census;
use queens::board::{Board, Format, Reader, Shape, Square};

use crate::failure::{Result, invalid};
use crate::options::Options;

/// A board on its way to or from Python. One that fills a square crosses as the tuple of its columns.
pub struct Found(pub Board);

/// A flat board has no layer in Python.
#[derive(IntoPyObject, FromPyObject)]
#[pyo3(from_item_all)]
pub struct Queens {
    shape: Vec<u32>,
    queens: Vec<Vec<u32>>,
}

impl<'py> IntoPyObject<'py> for Found {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let Self(board) = self;
        if board.fills_square() {
            return Ok(PyTuple::new(py, board.columns())?.into_any());
        }
        let axes = |all: [u32; 3]| all[usize::from(board.shape() != Shape::Cube)..].to_vec();
        let queens = board.queens().map(|queen| axes(queen.axes()));
        let shape = axes(board.shape().sides(board.n()));
        Ok(Queens { shape, queens: queens.collect() }.into_pyobject(py)?.into_any())
    }
}

impl Queens {
    fn board(&self) -> Result<Board> {
        let (n, shape) = match self.shape[..] {
            [rows, columns] => (rows, Shape::Rectangle { columns }),
            [n, rows, columns] if [rows, columns] == [n; 2] => (n, Shape::Cube),
            _ => return Err(invalid("shape must be (rows, columns) or (n, n, n)")),
        };
        let square = |at: &Vec<u32>| match (shape, &at[..]) {
            (Shape::Cube, &[layer, row, column]) => Ok(Square { layer, row, column }),
            (Shape::Rectangle { .. }, &[row, column]) => Ok(Square::new(row, column)),
            _ => Err(invalid("each queen must have a number for each side of the shape")),
        };
        Ok(Board::with_queens(
            n,
            shape,
            self.queens.iter().map(square).collect::<Result<Vec<_>>>()?,
        )?)
    }
}

#[pyfunction]
pub fn is_solution(board: &Bound<'_, PyAny>, rules: Options<'_>) -> Result<bool> {
    let variant = rules.variant()?;
    let board = if let Ok(text) = board.extract::<String>() {
        Reader::new(text.as_bytes()).variant(variant).only_board()?.board
    } else if board.is_instance_of::<PyTuple>() {
        Board::new(board.extract::<Vec<u32>>()?)?
    } else {
        board.extract::<Queens>()?.board()?
    };
    let variant = if variant.shape == Shape::Cube { variant } else { variant.shape(board.shape()) };
    Ok(Census::new(variant).fault(board.n(), &board)?.is_none())
}

#[pyfunction]
pub fn orbit(columns: Vec<u32>) -> Result<Vec<Found>> {
    Ok(Board::new(columns)?.orbit().into_iter().filter(Board::fills_square).map(Found).collect())
}

#[pyfunction]
pub fn read(text: &str) -> Result<Found> {
    Ok(Found(text.parse()?))
}

#[pyfunction]
pub fn write(columns: Vec<u32>, format: &str) -> Result<String> {
    let (board, format) = (Board::new(columns)?, format.parse::<Format>()?);
    format.check(board.n(), board.shape())?;
    let mut text = Vec::new();
    format.write(&mut text, &board).map_err(PyErr::from)?;
    Ok(String::from_utf8_lossy(&text).trim_end().into())
}
