//! Transposes sixteen 32 × 32 matrices of bits at once, one in each word of a line. The five rounds
//! of swaps come in two passes, of bytes and of bits, that each keep their rows in registers.

use crate::simd::{Bits, Line};

pub(super) type Matrix = [Line; 32];

/// Where a word keeps the byte that is `place` bytes from its start, counted from its low end.
const fn significance(place: usize) -> usize {
    if cfg!(target_endian = "little") { place } else { 3 - place }
}

/// Takes eight words from each of 64 rows. Byte c of line 8 y + j is then the byte of significance y
/// in word j of row c.
#[inline(always)]
pub(super) fn gather_bytes<'a, B: Bits>(
    simd: B,
    row: impl Fn(usize) -> &'a [u32; 8],
    to: &mut Matrix,
) {
    for place in 0..4 {
        for part in 0..B::PARTS {
            let columns = simd.columns(
                #[inline(always)]
                |lane| row(4 * (part * B::LANES + lane) + place),
            );
            for (word, column) in columns.into_iter().enumerate() {
                simd.write(&mut to[8 * significance(place) + word].0, part, column);
            }
        }
    }
    for word in 0..8 {
        for part in 0..B::PARTS {
            let rows = read_rows::<B, 4>(simd, &to[word..], 8, part);
            write_swapped_bytes(simd, rows, &mut to[word..], part);
        }
    }
}

/// The line in which `gather_bytes` leaves this byte of each row. Further words go to further matrices.
#[inline(always)]
pub(super) fn line_of_byte(byte: usize) -> usize {
    byte / 32 * 32 + 8 * significance(byte % 4) + byte % 32 / 4
}

/// The pass of bytes, for a matrix that is already in lines.
#[inline(always)]
pub(super) fn swap_bytes<B: Bits>(simd: B, from: &Matrix, to: &mut Matrix) {
    for bit in 0..8 {
        for part in 0..B::PARTS {
            write_swapped_bytes(simd, read_rows(simd, &from[bit..], 8, part), &mut to[bit..], part);
        }
    }
}

/// The pass of bits, for the first `bytes` bytes of the rows. It keeps only the bits of `mask`.
#[inline(always)]
pub(super) fn swap_bits<B: Bits>(simd: B, matrix: &mut Matrix, bytes: usize, mask: &Line) {
    for lines in &mut matrix.as_chunks_mut::<8>().0[..bytes] {
        for part in 0..B::PARTS {
            let (mut rows, mask) =
                (read_rows::<B, 8>(simd, lines, 1, part), simd.read(&mask.0, part));
            swap(simd, &mut rows, 1);
            for (line, row) in lines.iter_mut().zip(rows) {
                simd.write(&mut line.0, part, simd.and(row, mask));
            }
        }
    }
}

#[inline(always)]
fn read_rows<B: Bits, const ROWS: usize>(
    simd: B,
    from: &[Line],
    step: usize,
    part: usize,
) -> [B::Vector; ROWS] {
    let mut rows = [simd.splat(0); ROWS];
    for (index, row) in rows.iter_mut().enumerate() {
        *row = simd.read(&from[index * step].0, part);
    }
    rows
}

#[inline(always)]
fn write_swapped_bytes<B: Bits>(simd: B, mut rows: [B::Vector; 4], to: &mut [Line], part: usize) {
    swap(simd, &mut rows, 8);
    for (index, row) in rows.into_iter().enumerate() {
        simd.write(&mut to[8 * index].0, part, row);
    }
}

/// Transposes `ROWS` × `ROWS` matrices whose entries are `width` bits wide.
#[inline(always)]
fn swap<B: Bits, const ROWS: usize>(simd: B, rows: &mut [B::Vector; ROWS], width: u32) {
    for round in 0..ROWS.ilog2() {
        let (distance, shift) = (1 << round, width << round);
        let low_halves = u32::MAX / ((1 << shift) + 1);
        for pair in 0..ROWS / 2 {
            let upper = pair + (pair & !(distance - 1));
            let lower = upper + distance;
            [rows[upper], rows[lower]] = simd.swap(rows[upper], rows[lower], low_halves, shift);
        }
    }
}
