//! How a message lies in blocks of 8 bytes: a signature in the clear, and then a header and the
//! message under the key, one byte to a block.
//!
//! A block's 8 bytes are the rows of a board, with the highest bit on the left. A solution picks one
//! bit from each row, and without the one in the last column they spell a 7-bit character. The last
//! column then takes a code: the number of the first solution that spells the byte.
//!
//! No solution spells a byte above 127, and in a flat area all spell nearly the same. So the bytes
//! that no solution spells take, in order, the codes that are left. Either way a block has one code
//! for each of the 256 bytes, and its lowest bits have no say in which.

use std::fmt;
use std::sync::LazyLock;

use queens_count::Error;
use rc4::{KeyInit, Rc4, StreamCipher};

/// Not under the key, so that a wrong key can be told from a picture with no message.
const SIGNATURE: [u8; 3] = *b"Q92";
const VERSION: u8 = 1;
const CLEAR_BLOCKS: usize = SIGNATURE.len() + 1;

/// The blocks before the message: those in the clear, and three 32-bit numbers.
pub const HEADER_BLOCKS: usize = CLEAR_BLOCKS + 12;

/// Why a picture gave no message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unrevealed {
    /// The picture does not begin with the signature.
    #[error("the picture holds no message. Scaling, editing or lossy compression erases one")]
    NoMessage,
    /// The message was hidden with another key.
    #[error("wrong key: the picture holds a message, and this key does not open it")]
    WrongKey,
    /// The key is right, and the message fails its checksum or is cut short.
    #[error("the message is damaged: the picture has changed since it was hidden")]
    Damaged,
    /// The message has this version of the format.
    #[error("the message has format {0}, and this release reads format {VERSION}")]
    UnknownVersion(u8),
}

/// There must be a block for each byte of the header and the message.
pub fn write(blocks: &mut [Block], message: &[u8], key: &Key) {
    let (clear, keyed) = blocks.split_at_mut(CLEAR_BLOCKS);
    for (block, byte) in clear.iter_mut().zip(SIGNATURE.into_iter().chain([VERSION])) {
        set_lowest_bits(block, byte);
    }
    let header = [key.checksum(), message.len() as u32, crc32fast::hash(message)];
    let bytes = header.into_iter().flat_map(u32::to_be_bytes).chain(message.iter().copied());
    for ((block, byte), mask) in keyed.iter_mut().zip(bytes).zip(key.stream()) {
        set_lowest_bits(block, encode(block, byte) ^ mask);
    }
}

pub fn read(blocks: &[Block], key: &Key) -> Result<Vec<u8>, Unrevealed> {
    let (clear, keyed) = blocks.split_first_chunk::<CLEAR_BLOCKS>().ok_or(Unrevealed::NoMessage)?;
    match clear.each_ref().map(lowest_bits) {
        [signature @ .., _] if signature != SIGNATURE => return Err(Unrevealed::NoMessage),
        [.., VERSION] => {}
        [.., version] => return Err(Unrevealed::UnknownVersion(version)),
    }
    let room = blocks.len().checked_sub(HEADER_BLOCKS).ok_or(Unrevealed::Damaged)?;
    let mut bytes = (keyed.iter().zip(key.stream()))
        .map(|(block, mask)| decode(block, lowest_bits(block) ^ mask));
    let mut number = || bytes.by_ref().take(4).fold(0, |high, byte| high << 8 | u32::from(byte));
    let [key_checksum, length, checksum] = [number(), number(), number()];
    if key_checksum != key.checksum() {
        return Err(Unrevealed::WrongKey);
    }
    (length as usize <= room)
        .then(|| bytes.take(length as usize).collect::<Vec<u8>>())
        .filter(|message| crc32fast::hash(message) == checksum)
        .ok_or(Unrevealed::Damaged)
}

/// RC4 takes no longer key.
const RC4_KEY_BYTES: usize = 256;

/// The key of a hidden message.
#[derive(Clone)]
pub struct Key {
    folded: Vec<u8>,
    checksum: u32,
}

impl Key {
    /// Takes any bytes. A UTF-8 byte order mark before them and line ends after them are no part of
    /// the key, since editors add those unasked.
    ///
    /// # Errors
    ///
    /// Fails if nothing else is there.
    pub fn new(bytes: &[u8]) -> Result<Self, Error> {
        let mut bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        while let [rest @ .., b'\n' | b'\r'] = bytes {
            bytes = rest;
        }
        if bytes.is_empty() {
            return Err(Error::InvalidRequest("the key is empty".into()));
        }
        let mut folded = vec![0; bytes.len().min(RC4_KEY_BYTES)];
        for piece in bytes.chunks(RC4_KEY_BYTES) {
            folded.iter_mut().zip(piece).for_each(|(folded, byte)| *folded ^= byte);
        }
        Ok(Self { folded, checksum: crc32fast::hash(bytes) })
    }

    /// Tells apart keys with the same stream, such as `ab` and `abab`.
    fn checksum(&self) -> u32 {
        self.checksum
    }

    pub(super) fn stream(&self) -> impl Iterator<Item = u8> {
        let mut rc4 = Rc4::new_from_slice(&self.folded).expect("the key has 1 to 256 bytes");
        std::iter::repeat_with(move || {
            let mut byte = [0];
            rc4.apply_keystream(&mut byte);
            byte[0]
        })
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Key").finish_non_exhaustive()
    }
}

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
pub fn encode(block: &Block, byte: u8) -> u8 {
    let book = Codebook::of(block);
    match book.characters.iter().position(|&character| character == byte) {
        Some(number) => number as u8,
        None => counterpart(byte, &book.is_spelled, &book.is_first),
    }
}

/// The byte that this code stands for in this block.
pub fn decode(block: &Block, code: u8) -> u8 {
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
