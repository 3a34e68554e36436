//! `queens order --from-solution`

use std::io::{self, Write};
use std::path::Path;

use queens::board::{Board, Symmetry};
use queens::study::RowOrder;
use serde::Serialize;

use super::{Args, List};
use crate::cli::args::Input;
use crate::cli::failure::Failure;
use crate::cli::output::{self, Column, Format, Report, Table};

/// One board of the orbit, and what a search in the order made from it did.
struct Image {
    symmetry: &'static str,
    order: RowOrder,
    steps: u64,
    solution: Board,
}

#[derive(Serialize)]
struct OrderOfImage<'a> {
    n: u32,
    symmetry: &'static str,
    solution: List<'a>,
    rows: List<'a>,
    steps: u64,
}

#[derive(Serialize)]
struct WithOrbit<'a> {
    #[serde(flatten)]
    given: &'a OrderOfImage<'a>,
    orbit: &'a [OrderOfImage<'a>],
}

pub fn run(args: &Args, board: &str) -> Result<(), Failure> {
    let board = read(board)?;
    args.check_n("the board", board.n())?;
    let mut images: Vec<Image> = Vec::new();
    // The identity comes first, so a board that is no solution is refused as it was given.
    for (name, symmetry) in Symmetry::OF_SQUARE {
        let Some(solution) = board.image(symmetry) else { continue };
        if images.iter().all(|image| image.solution != solution) {
            let order = RowOrder::from_solution(&solution)?;
            let found = args.study.without_bar().backtrack(&order)?;
            if found.solution.as_ref() != Some(&solution) {
                return Err(
                    queens::Error::Inconsistent("an order missed its solution".into()).into()
                );
            }
            images.push(Image { symmetry: name, order, steps: found.steps, solution });
        }
    }
    print(args.study.format, &images)
}

/// The board in the file of this name if there is one, or else the board that the text spells.
fn read(text: &str) -> Result<Board, Failure> {
    let path = Path::new(text);
    if text != "-" && !path.exists() {
        let neither = |error| format!("{text:?} is neither a file nor a board: {error}");
        return text.parse().map_err(|error: queens::board::Error| Failure::Usage(neither(error)));
    }
    let mut input = Input::open(path)?;
    let entry = input.reader.only_board().map_err(|error| input.failure(error))?;
    input.note_title();
    Ok(entry.board)
}

fn print(format: Format, images: &[Image]) -> Result<(), Failure> {
    let records = images.iter().map(|image| OrderOfImage {
        n: image.order.n(),
        symmetry: image.symmetry,
        solution: List(image.solution.columns(), format),
        rows: List(image.order.rows(), format),
        steps: image.steps,
    });
    let orbit: Vec<OrderOfImage> = records.collect();
    output::print(format, &WithOrbit { given: &orbit[0], orbit: &orbit })
}

impl Report for WithOrbit<'_> {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let width = self.given.rows.to_string().len();
        let table = Table::new([
            Column::text(
                "symmetry",
                Symmetry::OF_SQUARE.map(|(name, _)| name.len()).into_iter().fold(0, usize::max),
            ),
            Column::text("solution", width),
            Column::text("row order", width),
            Column::number("steps", 0),
        ]);
        table.write_header(out)?;
        self.orbit.iter().try_for_each(
            |OrderOfImage { symmetry, solution, rows, steps, .. }| {
                let cells: [&dyn ToString; 4] = [symmetry, solution, rows, steps];
                table.write_row(out, &cells.map(ToString::to_string))
            },
        )
    }

    fn rows(&self) -> impl IntoIterator<Item: Serialize> {
        self.orbit
    }
}
