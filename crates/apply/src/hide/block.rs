//! One byte in one block.
//!
//! A block's 8 bytes are the rows of a board, with the highest bit on the left. A solution picks one
//! bit from each row, and without the one in the last column they spell a 7-bit character. The last
//! column then takes a code: the number of the first solution that spells the byte.
//!
//! No solution spells a byte above 127, and in a flat area all spell nearly the same. So the bytes
//! that no solution spells take, in order, the codes that are left. Either way a block has one code
//! for each of the 256 bytes, and its lowest bits have no say in which.

use std::sync::LazyLock;

pub type Block = [u8; 8];

const SOLUTIONS: usize = 92;

/// For each row, and each value of its upper 7 bits: what it adds to each solution's character.
static SHARES: LazyLock<Vec<[[u8; SOLUTIONS]; 128]>> = LazyLock::new(|| {
    let solutions = solutions();
    let share = |row: usize, upper_bits: usize, columns: &[usize]| {
        let later_bits = columns[row + 1..].iter().filter(|&&column| column < 7).count();
        (((upper_bits << 1 >> (7 - columns[row])) & 1) << later_bits) as u8
    };
    let shares = |row, bits| std::array::from_fn(|number| share(row, bits, &solutions[number]));
    (0..8).map(|row| std::array::from_fn(|upper_bits| shares(row, upper_bits))).collect()
});

/// The column of each row's queen, in lexicographic order.
fn solutions() -> Vec<Vec<usize>> {
    let extensions = |above: &Vec<usize>| {
        let is_safe = |&column: &usize| {
            let mut queens = (1..).zip(above.iter().rev());
            queens.all(|(rows, &other)| other != column && other.abs_diff(column) != rows)
        };
        (0..8).filter(is_safe).map(|column| [&above[..], &[column]].concat()).collect::<Vec<_>>()
    };
    (0..8).fold(vec![Vec::new()], |boards, _| boards.iter().flat_map(extensions).collect())
}

/// The character that each solution spells.
pub fn characters(block: &Block) -> [u8; SOLUTIONS] {
    let mut characters = [0; SOLUTIONS];
    for (shares, byte) in SHARES.iter().zip(block) {
        let shares = &shares[usize::from(byte >> 1)];
        characters.iter_mut().zip(shares).for_each(|(character, share)| *character |= share);
    }
    characters
}

/// The code that stands for this byte in this block.
pub fn code(block: &Block, byte: u8) -> u8 {
    let book = Codebook::of(block);
    match book.characters.iter().position(|&character| character == byte) {
        Some(number) => number as u8,
        None => counterpart(byte, &book.is_spelled, &book.is_first),
    }
}

/// The byte that this code stands for in this block.
pub fn byte(block: &Block, code: u8) -> u8 {
    let book = Codebook::of(block);
    if book.is_first[usize::from(code)] {
        return book.characters[usize::from(code)];
    }
    counterpart(code, &book.is_first, &book.is_spelled)
}

struct Codebook {
    characters: [u8; SOLUTIONS],
    /// By byte: whether a solution spells it.
    is_spelled: [bool; 256],
    /// By code: whether it is the number of the first solution to spell its character.
    is_first: [bool; 256],
}

impl Codebook {
    fn of(block: &Block) -> Self {
        let (characters, mut is_spelled, mut is_first) =
            (characters(block), [false; 256], [false; 256]);
        for (is_first, &character) in is_first.iter_mut().zip(&characters) {
            *is_first = !std::mem::replace(&mut is_spelled[usize::from(character)], true);
        }
        Self { characters, is_spelled, is_first }
    }
}

/// The value that has the same rank among those free in `to` as this one among those free in `from`.
fn counterpart(value: u8, from: &[bool; 256], to: &[bool; 256]) -> u8 {
    let rank = from[..value.into()].iter().filter(|&&is_taken| !is_taken).count();
    let mut free = (0..=u8::MAX).filter(|&value| !to[usize::from(value)]);
    free.nth(rank).expect("as many codes as bytes are free")
}

/// The lowest bits as a byte, with the first row's highest.
pub fn lowest_bits(block: &Block) -> u8 {
    block.iter().fold(0, |bits, byte| bits << 1 | byte & 1)
}

pub fn set_lowest_bits(block: &mut Block, bits: u8) {
    for (row, byte) in block.iter_mut().enumerate() {
        *byte = *byte & !1 | bits >> (7 - row) & 1;
    }
}
