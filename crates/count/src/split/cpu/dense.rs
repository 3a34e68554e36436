//! The inner loop for many matches: each class has a byte, and one instruction counts them all.

use super::planes::{InnerLoop, Planes};
use super::table::Table;
use crate::simd::Bits;

pub(super) struct Count<'a> {
    pub table: &'a mut Table,
    /// Where the lanes' block of classes begins in the table.
    pub first_line: usize,
}

impl InnerLoop for Count<'_> {
    #[inline(always)]
    fn run<B: Bits, const LOADS: usize, const LAYERS: usize>(self, simd: B, planes: Planes) {
        let Table { lines, carried, rows, .. } = self.table;
        let lines = &mut lines[self.first_line..][..*rows];
        let carry_bits = simd.splat(u32::from_ne_bytes([carried.bits; 4]));
        let mut probes = planes.matches::<LOADS, LAYERS>(lines.len());
        while let Some((row, matches)) = probes.next(simd) {
            // The rows are far apart, and without this the loop would wait for each.
            simd.prefetch(lines.as_ptr().wrapping_add(probes.row_ahead()));
            let (line, mut any) = (&mut lines[row], simd.splat(0));
            for part in 0..B::PARTS {
                let mut sum = simd.read(&line.0, part);
                for layer in &matches {
                    // No byte overflows, so adding words is adding bytes.
                    sum = simd.add(sum, simd.count_in_bytes(layer[part]));
                }
                simd.write(&mut line.0, part, sum);
                any = simd.or(any, sum);
            }
            if simd.overlap(any, carry_bits) {
                carried.take_from(self.first_line + row, line);
            }
        }
    }
}
