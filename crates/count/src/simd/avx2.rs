//! AVX2: 256-bit vectors on x86-64.

use std::arch::x86_64::*;

use super::vector::apart;
use super::vector::compress_table;
use super::{BitRoutine, Bits, WordRoutine, Words, intrinsics};

#[derive(Clone, Copy, Debug)]
pub(super) struct Avx2(());

static COMPRESS: [[u8; 8]; 256] = compress_table();

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt"))
        .then_some(Self(()))
    }

    pub(super) fn run_words<R: WordRoutine>(self, routine: R) -> R::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<R: WordRoutine>(simd: Avx2, routine: R) -> R::Output {
            routine.run(simd)
        }
        // SAFETY: `detect` found these features before it made `self`.
        unsafe { enabled(self, routine) }
    }
}

// SAFETY: `__m256i` is 8 words, the count is that of an 8-bit mask, and only `detect` makes a value.
unsafe impl Words for Avx2 {
    type Vector = __m256i;
    type Selection = __m256i;
    const LANES: usize = 8;

    intrinsics! {
        fn splat(word: u32) -> __m256i { _mm256_set1_epi32(word as i32) }
        fn and(a: __m256i, b: __m256i) -> __m256i { _mm256_and_si256(a, b) }
        fn or(a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
        fn without(a: __m256i, b: __m256i) -> __m256i { _mm256_andnot_si256(b, a) }
        fn add(a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi32(a, b) }
        fn halve(a: __m256i) -> __m256i { _mm256_srli_epi32::<1>(a) }
        fn shift_each_up(a: __m256i, bits: __m256i) -> __m256i { _mm256_sllv_epi32(a, bits) }
        fn shift_each_down(a: __m256i, bits: __m256i) -> __m256i { _mm256_srlv_epi32(a, bits) }

        // As a float, 2^i has the exponent 127 + i.
        fn bit_index(a: __m256i, by: u32) -> __m256i {
            let exponent = _mm256_srli_epi32::<23>(_mm256_castps_si256(_mm256_cvtepi32_ps(a)));
            let index = _mm256_sub_epi32(exponent, _mm256_set1_epi32(127));
            _mm256_sllv_epi32(_mm256_and_si256(index, _mm256_set1_epi32(31)), _mm256_set1_epi32(by as i32))
        }

        fn nonzero(a: __m256i) -> (__m256i, usize) {
            let zero = _mm256_cmpeq_epi32(a, _mm256_setzero_si256());
            let keep = !_mm256_movemask_ps(_mm256_castsi256_ps(zero)) as u8;
            let order = _mm_loadl_epi64(COMPRESS[usize::from(keep)].as_ptr().cast());
            (_mm256_cvtepu8_epi32(order), keep.count_ones() as usize)
        }

        fn compress(a: __m256i, order: __m256i) -> __m256i { _mm256_permutevar8x32_epi32(a, order) }
    }
}

impl Bits for Avx2 {
    #[inline(always)]
    fn run<R: BitRoutine>(self, routine: R) -> R::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<R: BitRoutine>(simd: Avx2, routine: R) -> R::Output {
            routine.run(simd)
        }
        // SAFETY: `detect` found these features before it made `self`.
        unsafe { apart(enabled)(self, routine) }
    }

    #[inline(always)]
    fn prefetch<T>(self, address: *const T) {
        // SAFETY: every x86-64 CPU has the instruction, and it cannot fault.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }

    #[inline(always)]
    fn columns<'a>(self, row: impl Fn(usize) -> &'a [u32; 8]) -> [__m256i; 8] {
        let mut rows = [self.splat(0); 8];
        // SAFETY: `self` exists only on a CPU that has these instructions.
        unsafe {
            for (half, four) in rows.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                for (index, two) in four.iter_mut().enumerate() {
                    let [low, high] =
                        [row(index)[4 * half..].as_ptr(), row(index + 4)[4 * half..].as_ptr()];
                    *two = _mm256_loadu2_m128i(high.cast(), low.cast());
                }
                let [a, b, c, d] = *four;
                let (e, f) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
                let (g, h) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
                (four[0], four[1]) = (_mm256_unpacklo_epi64(e, g), _mm256_unpackhi_epi64(e, g));
                (four[2], four[3]) = (_mm256_unpacklo_epi64(f, h), _mm256_unpackhi_epi64(f, h));
            }
        }
        rows
    }

    intrinsics! {
        fn xor(a: __m256i, b: __m256i) -> __m256i { _mm256_xor_si256(a, b) }
        fn shift_up(a: __m256i, bits: u32) -> __m256i { _mm256_sll_epi32(a, _mm_cvtsi32_si128(bits as i32)) }
        fn shift_down(a: __m256i, bits: u32) -> __m256i { _mm256_srl_epi32(a, _mm_cvtsi32_si128(bits as i32)) }
        fn overlap(a: __m256i, b: __m256i) -> bool { _mm256_testz_si256(a, b) == 0 }

        fn nonzero_lanes(a: __m256i) -> u32 {
            let zero = _mm256_cmpeq_epi32(a, _mm256_setzero_si256());
            _mm256_movemask_ps(_mm256_castsi256_ps(zero)) as u32 ^ 0xff
        }

        // A shuffle looks up each half of each byte in a table of 16 counts.
        fn count_in_bytes(a: __m256i) -> __m256i {
            let counts = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
            let nibble = _mm256_set1_epi8(15);
            let (low, high) = (_mm256_and_si256(a, nibble), _mm256_and_si256(_mm256_srli_epi16::<4>(a), nibble));
            _mm256_add_epi8(_mm256_shuffle_epi8(counts, low), _mm256_shuffle_epi8(counts, high))
        }
    }
}
