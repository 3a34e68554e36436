//! Queens along a line modulo a number. They are at peace if no move changes the linear form by a
//! multiple of one of that number's factors.

use queens_board::{Geometry, Square, gcd};

/// The product of the primes below 11.
const SMALL_PRIMES: u32 = 210;

/// The rows that may be looked at in choosing a cut, over all its slopes.
const ROWS_FOR_A_CUT: u32 = 50_000_000;

/// Placements that may solve a problem on this board. The caller checks them.
///
/// On a flat board the column is a multiple of the row, both from the middle: 2 serves queens, 3
/// superqueens, and a square root of −1 the quarter turn. In a cube it is 2 · layer + 4 · row, which
/// a queen's step changes by 1 to 7.
pub fn constructions(geometry: &Geometry) -> impl Iterator<Item = Vec<Square>> {
    let [_, rows, columns] = geometry.sides;
    let n = rows.min(columns);
    let (wide, middle) = (u64::from(n), u64::from(n / 2));
    let is_flat = !geometry.is_cube && gcd(n, 6) == 1;
    let roots = (4..wide).filter(move |slope| (slope * slope + 1) % wide == 0).take(2);
    let slopes = is_flat.then(|| [2, 3].into_iter().chain(roots)).into_iter().flatten();
    let line = move |slope: u64| {
        let column = |row: u32| (slope * (u64::from(row) + wide - middle) + middle) % wide;
        (0..n).map(|row| Square::new(row, column(row) as u32)).collect()
    };
    let fills_cube = geometry.is_cube && gcd(n, SMALL_PRIMES) == 1;
    slopes.map(line).chain(fills_cube.then(|| plane(n, n, [2, 4, 0])))
}

/// Many queens at peace in the n × n × n cube: the fullest corner of any such solution of the next
/// larger cube that has one, and the solution of the next smaller.
pub fn cuts(n: u32) -> [Vec<Square>; 2] {
    let is_full = |&side: &u32| gcd(side, SMALL_PRIMES) == 1;
    let larger = (n.max(2)..).find(is_full).expect("there is always a larger prime");
    let smaller = (1..=n).rfind(is_full).unwrap_or(1);

    let is_peaceful = |&(a, b): &(u32, u32)| {
        let changes = [a, b, a + b, b - a].into_iter().flat_map(|by| [by - 1, by, by + 1]);
        changes.into_iter().all(|change| gcd(change, larger) == 1)
    };
    let slopes = (1..=larger / 2).flat_map(|b| (1..b).map(move |a| (a, b))).filter(is_peaceful);
    let fullest_offset = |(a, b): (u32, u32)| {
        let mut on_level = vec![0; larger as usize];
        (0..n * n).for_each(|at| on_level[((a * (at / n) + b * (at % n)) % larger) as usize] += 1);
        let inside = |offset: u32| -> u32 {
            (0..n).map(|column| on_level[((column + larger - offset) % larger) as usize]).sum()
        };
        (0..larger).map(|offset| (inside(offset), [a, b, offset])).max()
    };
    let slopes = slopes.take((ROWS_FOR_A_CUT / (larger * larger)).max(1) as usize);
    let (_, form) = slopes.filter_map(fullest_offset).max().expect("2 and 4 are peaceful");
    [plane(n, larger, form), plane(smaller.min(n), smaller, [2, 4, 0])]
}

/// The squares of the n × n × n cube whose column is a · layer + b · row + offset, modulo `modulus`.
fn plane(n: u32, modulus: u32, [a, b, offset]: [u32; 3]) -> Vec<Square> {
    let square =
        |layer, row| Square { layer, row, column: (a * layer + b * row + offset) % modulus };
    let squares = (0..n).flat_map(|layer| (0..n).map(move |row| square(layer, row)));
    squares.filter(|square| square.column < n).collect()
}
