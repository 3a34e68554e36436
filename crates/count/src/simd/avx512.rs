//! AVX-512: 512-bit vectors on x86-64.

use std::arch::x86_64::*;

use super::avx2::Avx2;
use super::vector::apart;
use super::{BitRoutine, Bits, WordRoutine, Words, intrinsics};

/// `POPCOUNT` says that the CPU can also count the bits of bytes, as Ice Lake, Zen 4 and later ones do.
#[derive(Clone, Copy, Debug)]
pub(super) struct Avx512<const POPCOUNT: bool = false>(Avx2);

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        let is_there = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw");
        Avx2::detect().filter(|_| is_there).map(Self)
    }

    pub(super) fn with_popcount(self) -> Option<Avx512<true>> {
        (is_x86_feature_detected!("avx512vbmi") && is_x86_feature_detected!("avx512bitalg"))
            .then_some(Avx512(self.0))
    }

    pub(super) fn run_words<R: WordRoutine>(self, routine: R) -> R::Output {
        #[target_feature(enable = "avx512f,avx2,bmi1,bmi2,popcnt")]
        fn enabled<R: WordRoutine>(simd: Avx512, routine: R) -> R::Output {
            routine.run(simd)
        }
        // SAFETY: `detect` found these features before it made `self`.
        unsafe { enabled(self, routine) }
    }
}

// SAFETY: `__m512i` is 16 words, the count is that of a 16-bit mask, and a value comes only from
// `detect`.
unsafe impl<const POPCOUNT: bool> Words for Avx512<POPCOUNT> {
    type Vector = __m512i;
    type Selection = __mmask16;
    const LANES: usize = 16;

    intrinsics! {
        fn splat(word: u32) -> __m512i { _mm512_set1_epi32(word as i32) }
        fn and(a: __m512i, b: __m512i) -> __m512i { _mm512_and_si512(a, b) }
        fn or(a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
        fn without(a: __m512i, b: __m512i) -> __m512i { _mm512_andnot_si512(b, a) }
        fn add(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi32(a, b) }
        fn halve(a: __m512i) -> __m512i { _mm512_srli_epi32::<1>(a) }
        fn shift_each_up(a: __m512i, bits: __m512i) -> __m512i { _mm512_sllv_epi32(a, bits) }
        fn shift_each_down(a: __m512i, bits: __m512i) -> __m512i { _mm512_srlv_epi32(a, bits) }

        // As a float, 2^i has the exponent 127 + i.
        fn bit_index(a: __m512i, by: u32) -> __m512i {
            let exponent = _mm512_srli_epi32::<23>(_mm512_castps_si512(_mm512_cvtepi32_ps(a)));
            let index = _mm512_sub_epi32(exponent, _mm512_set1_epi32(127));
            _mm512_sllv_epi32(_mm512_and_si512(index, _mm512_set1_epi32(31)), _mm512_set1_epi32(by as i32))
        }

        fn nonzero(a: __m512i) -> (__mmask16, usize) {
            let keep = _mm512_test_epi32_mask(a, a);
            (keep, keep.count_ones() as usize)
        }

        // In a register, because compressing straight to memory is slow on Zen 4. Merging into `a`,
        // because the zeroing form waits for its destination's old value on Zen 4 and 5.
        fn compress(a: __m512i, keep: __mmask16) -> __m512i { _mm512_mask_compress_epi32(a, keep, a) }
    }
}

impl<const POPCOUNT: bool> Bits for Avx512<POPCOUNT> {
    #[inline(always)]
    fn run<R: BitRoutine>(self, routine: R) -> R::Output {
        #[target_feature(enable = "avx512f,avx512bw,avx2,bmi1,bmi2,popcnt")]
        fn plain<B: Bits, R: BitRoutine>(simd: B, routine: R) -> R::Output {
            routine.run(simd)
        }
        #[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512bitalg,avx2,bmi1,bmi2,popcnt")]
        fn counting<B: Bits, R: BitRoutine>(simd: B, routine: R) -> R::Output {
            routine.run(simd)
        }
        // SAFETY: `detect` and `with_popcount` found these features before they made `self`.
        unsafe { apart(if POPCOUNT { counting } else { plain })(self, routine) }
    }

    #[inline(always)]
    fn prefetch<T>(self, address: *const T) {
        self.0.prefetch(address);
    }

    #[inline(always)]
    fn columns<'a>(self, row: impl Fn(usize) -> &'a [u32; 8]) -> [__m512i; 8] {
        let mut rows = [self.splat(0); 8];
        // SAFETY: `self` exists only on a CPU that has these instructions.
        unsafe {
            for (index, two) in rows.iter_mut().enumerate() {
                let first = index + index / 4 * 4;
                let low = _mm512_castsi256_si512(_mm256_loadu_si256(row(first).as_ptr().cast()));
                *two = _mm512_inserti64x4::<1>(
                    low,
                    _mm256_loadu_si256(row(first + 4).as_ptr().cast()),
                );
            }
            for four in rows.as_chunks_mut::<4>().0 {
                let [a, b, c, d] = *four;
                let (e, f) = (_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
                let (g, h) = (_mm512_unpacklo_epi32(c, d), _mm512_unpackhi_epi32(c, d));
                (four[0], four[1]) = (_mm512_unpacklo_epi64(e, g), _mm512_unpackhi_epi64(e, g));
                (four[2], four[3]) = (_mm512_unpacklo_epi64(f, h), _mm512_unpackhi_epi64(f, h));
            }
            for column in 0..4 {
                let (a, b) = (rows[column], rows[column + 4]);
                rows[column] = _mm512_shuffle_i32x4::<0x88>(a, b);
                rows[column + 4] = _mm512_shuffle_i32x4::<0xdd>(a, b);
            }
        }
        rows
    }

    intrinsics! {
        fn xor(a: __m512i, b: __m512i) -> __m512i { _mm512_xor_si512(a, b) }
        fn shift_up(a: __m512i, bits: u32) -> __m512i { _mm512_sll_epi32(a, _mm_cvtsi32_si128(bits as i32)) }
        fn shift_down(a: __m512i, bits: u32) -> __m512i { _mm512_srl_epi32(a, _mm_cvtsi32_si128(bits as i32)) }
        fn nonzero_lanes(a: __m512i) -> u32 { _mm512_test_epi32_mask(a, a).into() }
        fn overlap(a: __m512i, b: __m512i) -> bool { _mm512_test_epi32_mask(a, b) != 0 }

        // 0xca takes each bit from the second operand or the third, as the first says.
        fn swap(a: __m512i, b: __m512i, mask: u32, bits: u32) -> [__m512i; 2] {
            let (mask, bits) = (_mm512_set1_epi32(mask as i32), _mm_cvtsi32_si128(bits as i32));
            [
                _mm512_ternarylogic_epi32::<0xca>(mask, a, _mm512_sll_epi32(b, bits)),
                _mm512_ternarylogic_epi32::<0xca>(mask, _mm512_srl_epi32(a, bits), b),
            ]
        }

        // Without the instruction, a shuffle looks up each half of each byte in a table of 16 counts.
        fn count_in_bytes(a: __m512i) -> __m512i {
            if POPCOUNT {
                return _mm512_popcnt_epi8(a);
            }
            let counts = _mm512_broadcast_i32x4(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
            let nibble = _mm512_set1_epi8(15);
            let (low, high) = (_mm512_and_si512(a, nibble), _mm512_and_si512(_mm512_srli_epi32::<4>(a), nibble));
            _mm512_add_epi32(_mm512_shuffle_epi8(counts, low), _mm512_shuffle_epi8(counts, high))
        }
    }
}
