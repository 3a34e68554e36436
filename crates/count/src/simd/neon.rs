//! NEON: 128-bit vectors on 64-bit Arm.

use std::arch::aarch64::*;

use super::vector::compress_table;
use super::{BitRoutine, Bits, Words, intrinsics};

#[derive(Clone, Copy, Debug)]
pub(super) struct Neon(());

static COMPRESS: [[u8; 16]; 16] = compress_table();

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }
}

// SAFETY: `uint32x4_t` is 4 words, each adds 1 to the count, and only `detect` makes a value.
unsafe impl Words for Neon {
    type Vector = uint32x4_t;
    type Selection = uint8x16_t;
    const LANES: usize = 4;

    intrinsics! {
        fn splat(word: u32) -> uint32x4_t { vdupq_n_u32(word) }
        fn and(a: uint32x4_t, b: uint32x4_t) -> uint32x4_t { vandq_u32(a, b) }
        fn or(a: uint32x4_t, b: uint32x4_t) -> uint32x4_t { vorrq_u32(a, b) }
        fn without(a: uint32x4_t, b: uint32x4_t) -> uint32x4_t { vbicq_u32(a, b) }
        fn add(a: uint32x4_t, b: uint32x4_t) -> uint32x4_t { vaddq_u32(a, b) }
        fn halve(a: uint32x4_t) -> uint32x4_t { vshrq_n_u32::<1>(a) }
        fn shift_each_up(a: uint32x4_t, bits: uint32x4_t) -> uint32x4_t { vshlq_u32(a, vreinterpretq_s32_u32(bits)) }
        fn shift_each_down(a: uint32x4_t, bits: uint32x4_t) -> uint32x4_t { vshlq_u32(a, vnegq_s32(vreinterpretq_s32_u32(bits))) }

        fn bit_index(a: uint32x4_t, by: u32) -> uint32x4_t {
            vshlq_u32(vsubq_u32(vdupq_n_u32(31), vclzq_u32(a)), vdupq_n_s32(by as i32))
        }

        fn nonzero(a: uint32x4_t) -> (uint8x16_t, usize) {
            // One sum gives both answers: the lanes as a mask in the low four bits, their number above.
            let marks = vld1q_u32([0x11, 0x12, 0x14, 0x18].as_ptr());
            let sum = vaddvq_u32(vandq_u32(vtstq_u32(a, a), marks)) as usize;
            (vld1q_u8(COMPRESS[sum & 15].as_ptr()), sum >> 4)
        }

        fn compress(a: uint32x4_t, order: uint8x16_t) -> uint32x4_t {
            vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(a), order))
        }
    }
}

impl Bits for Neon {
    #[inline(never)]
    fn run<R: BitRoutine>(self, routine: R) -> R::Output {
        routine.run(self)
    }

    #[inline(always)]
    fn columns<'a>(self, row: impl Fn(usize) -> &'a [u32; 8]) -> [uint32x4_t; 8] {
        let mut rows = [self.splat(0); 8];
        // SAFETY: `self` exists only on a CPU that has these instructions.
        unsafe {
            for (half, four) in rows.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                for (index, words) in four.iter_mut().enumerate() {
                    *words = vld1q_u32(row(index)[4 * half..].as_ptr());
                }
                for _ in 0..2 {
                    let [a, b, c, d] = *four;
                    *four =
                        [vzip1q_u32(a, c), vzip2q_u32(a, c), vzip1q_u32(b, d), vzip2q_u32(b, d)];
                }
            }
        }
        rows
    }

    intrinsics! {
        fn xor(a: uint32x4_t, b: uint32x4_t) -> uint32x4_t { veorq_u32(a, b) }
        fn shift_up(a: uint32x4_t, bits: u32) -> uint32x4_t { vshlq_u32(a, vdupq_n_s32(bits as i32)) }
        fn shift_down(a: uint32x4_t, bits: u32) -> uint32x4_t { vshlq_u32(a, vdupq_n_s32(-(bits as i32))) }
        fn nonzero_lanes(a: uint32x4_t) -> u32 { vaddvq_u32(vandq_u32(vtstq_u32(a, a), vld1q_u32([1, 2, 4, 8].as_ptr()))) }
        fn overlap(a: uint32x4_t, b: uint32x4_t) -> bool { vmaxvq_u32(vandq_u32(a, b)) != 0 }
        fn count_in_bytes(a: uint32x4_t) -> uint32x4_t { vreinterpretq_u32_u8(vcntq_u8(vreinterpretq_u8_u32(a))) }
    }
}
