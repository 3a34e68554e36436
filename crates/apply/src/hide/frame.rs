//! A message's layout: a signature in the clear, then a header and the message under the key.

use super::block::{self, Block};
use super::key::Key;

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
        block::set_lowest_bits(block, byte);
    }
    let header = [key.checksum(), message.len() as u32, crc32fast::hash(message)];
    let bytes = header.into_iter().flat_map(u32::to_be_bytes).chain(message.iter().copied());
    for ((block, byte), mask) in keyed.iter_mut().zip(bytes).zip(key.stream()) {
        block::set_lowest_bits(block, block::code(block, byte) ^ mask);
    }
}

pub fn read(blocks: &[Block], key: &Key) -> Result<Vec<u8>, Unrevealed> {
    let (clear, keyed) = blocks.split_first_chunk::<CLEAR_BLOCKS>().ok_or(Unrevealed::NoMessage)?;
    match clear.each_ref().map(block::lowest_bits) {
        [signature @ .., _] if signature != SIGNATURE => return Err(Unrevealed::NoMessage),
        [.., VERSION] => {}
        [.., version] => return Err(Unrevealed::UnknownVersion(version)),
    }
    let room = blocks.len().checked_sub(HEADER_BLOCKS).ok_or(Unrevealed::Damaged)?;
    let mut bytes = (keyed.iter().zip(key.stream()))
        .map(|(block, mask)| block::byte(block, block::lowest_bits(block) ^ mask));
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
