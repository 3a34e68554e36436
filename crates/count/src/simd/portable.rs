//! Plain integers, for any CPU.

use super::{BitRoutine, Bits, Words};

#[derive(Clone, Copy, Debug)]
pub(super) struct Portable;

// SAFETY: a vector is one word, the count is 0 or 1, and any CPU has plain integers.
unsafe impl Words for Portable {
    type Vector = u32;
    type Selection = ();
    const LANES: usize = 1;

    #[inline(always)]
    fn splat(self, word: u32) -> u32 {
        word
    }
    #[inline(always)]
    fn and(self, a: u32, b: u32) -> u32 {
        a & b
    }
    #[inline(always)]
    fn or(self, a: u32, b: u32) -> u32 {
        a | b
    }
    #[inline(always)]
    fn without(self, a: u32, b: u32) -> u32 {
        a & !b
    }
    #[inline(always)]
    fn add(self, a: u32, b: u32) -> u32 {
        a.wrapping_add(b)
    }
    #[inline(always)]
    fn halve(self, a: u32) -> u32 {
        a >> 1
    }
    #[inline(always)]
    fn shift_each_up(self, a: u32, bits: u32) -> u32 {
        u64::from(a).wrapping_shl(bits) as u32
    }
    #[inline(always)]
    fn shift_each_down(self, a: u32, bits: u32) -> u32 {
        u64::from(a).wrapping_shr(bits) as u32
    }
    #[inline(always)]
    fn bit_index(self, a: u32, by: u32) -> u32 {
        a.trailing_zeros().unbounded_shl(by)
    }
    #[inline(always)]
    fn nonzero(self, a: u32) -> ((), usize) {
        ((), usize::from(a != 0))
    }
    #[inline(always)]
    fn compress(self, a: u32, (): ()) -> u32 {
        a
    }
}

impl Bits for Portable {
    #[inline(never)]
    fn run<R: BitRoutine>(self, routine: R) -> R::Output {
        routine.run(self)
    }

    #[inline(always)]
    fn xor(self, a: u32, b: u32) -> u32 {
        a ^ b
    }
    #[inline(always)]
    fn shift_up(self, a: u32, bits: u32) -> u32 {
        a << bits
    }
    #[inline(always)]
    fn shift_down(self, a: u32, bits: u32) -> u32 {
        a >> bits
    }
    #[inline(always)]
    fn nonzero_lanes(self, a: u32) -> u32 {
        u32::from(a != 0)
    }
    #[inline(always)]
    fn columns<'a>(self, row: impl Fn(usize) -> &'a [u32; 8]) -> [u32; 8] {
        *row(0)
    }
    #[inline(always)]
    fn overlap(self, a: u32, b: u32) -> bool {
        a & b != 0
    }

    #[inline(always)]
    fn count_in_bytes(self, a: u32) -> u32 {
        let pairs = a - (a >> 1 & 0x5555_5555);
        let nibbles = (pairs & 0x3333_3333) + (pairs >> 2 & 0x3333_3333);
        (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f
    }
}
