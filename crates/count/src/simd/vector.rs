//! The operations that the hot loops need from an instruction set.

/// The most 32-bit lanes that any instruction set has.
pub(crate) const MAX_LANES: usize = 16;

/// Vectors of 32-bit words, as the row-by-row search uses them: one board row in each lane.
///
/// # Safety
///
/// The hot loops move pointers by what this trait says, so an implementation must keep to this:
/// - `Vector` is laid out like `[u32; LANES]`, and any bits are a valid one.
/// - `LANES` divides [`MAX_LANES`].
/// - The count from `nonzero` is exact, and so at most `LANES`.
/// - A value of the type exists only on a CPU that has its instructions.
pub(crate) unsafe trait Words: Copy {
    type Vector: Copy;
    /// A choice of lanes, in the form that `compress` wants.
    type Selection: Copy;
    const LANES: usize;

    fn splat(self, word: u32) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The bits of `a` that are not in `b`.
    fn without(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Each word plus the other, wrapping.
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Each word shifted one bit down.
    fn halve(self, a: Self::Vector) -> Self::Vector;
    /// Each word shifted up by its own number of `bits`, from 0 to 32. A shift of 32 gives 0.
    fn shift_each_up(self, a: Self::Vector, bits: Self::Vector) -> Self::Vector;
    /// The same, downwards.
    fn shift_each_down(self, a: Self::Vector, bits: Self::Vector) -> Self::Vector;
    /// For words with one bit set, that bit's index shifted `by` bits up. A shift of 32 gives 0.
    fn bit_index(self, a: Self::Vector, by: u32) -> Self::Vector;

    /// The lanes that are not zero, and how many they are.
    fn nonzero(self, a: Self::Vector) -> (Self::Selection, usize);
    /// Moves the selected lanes to the front, in order. The other lanes hold anything.
    fn compress(self, a: Self::Vector, keep: Self::Selection) -> Self::Vector;

    /// # Safety
    ///
    /// `from` must be valid for reading `LANES` words.
    #[inline(always)]
    unsafe fn load(self, from: *const u32) -> Self::Vector {
        const { assert!(size_of::<Self::Vector>() == 4 * Self::LANES) };
        // SAFETY: the caller vouches for the range, and any bits are a valid vector.
        unsafe { from.cast::<Self::Vector>().read_unaligned() }
    }

    /// # Safety
    ///
    /// `to` must be valid for writing `LANES` words.
    #[inline(always)]
    unsafe fn store(self, to: *mut u32, a: Self::Vector) {
        // SAFETY: the caller vouches for the range.
        unsafe { to.cast::<Self::Vector>().write_unaligned(a) }
    }
}

/// A loop that is written once and compiled for each instruction set.
///
/// Mark `run`, and all that it calls with vectors, `#[inline(always)]`: only code that is inlined
/// into the instruction set's entry point may use its instructions.
pub(crate) trait WordRoutine {
    type Output;
    fn run<W: Words>(self, simd: W) -> Self::Output;
}

/// For each choice of `LANES` lanes, as a bit mask, the indices of the chosen lanes' parts, where a
/// lane has `WIDTH / LANES` parts. It stands in for a compress instruction.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) const fn compress_table<const CHOICES: usize, const WIDTH: usize>()
-> [[u8; WIDTH]; CHOICES] {
    let parts_per_lane = WIDTH / CHOICES.ilog2() as usize;
    let mut table = [[0; WIDTH]; CHOICES];
    let mut choice = 0;
    while choice < CHOICES {
        let (mut part, mut filled) = (0, 0);
        while part < WIDTH {
            if choice >> (part / parts_per_lane) & 1 == 1 {
                table[choice][filled] = part as u8;
                filled += 1;
            }
            part += 1;
        }
        choice += 1;
    }
    table
}

/// 512 bits in one cache line: the join's operand on every kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line(pub [u32; 16]);

impl Line {
    pub const ZERO: Self = Self([0; 16]);
}

/// Vectors of bits. A [`Line`] is one or more vectors, its *parts*.
pub(crate) trait Bits: Words {
    const PARTS: usize = 16 / Self::LANES;

    /// Runs the routine in a function of its own, so that its loops have all the registers.
    fn run<R: BitRoutine>(self, routine: R) -> R::Output;

    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Shifts each word.
    fn shift_up(self, a: Self::Vector, bits: u32) -> Self::Vector;
    /// Shifts each word.
    fn shift_down(self, a: Self::Vector, bits: u32) -> Self::Vector;
    /// A mask with bit i set if word i is not zero.
    fn nonzero_lanes(self, a: Self::Vector) -> u32;
    /// Turns `LANES` rows into eight columns: word i of vector j is `row(i)[j]`.
    fn columns<'a>(self, row: impl Fn(usize) -> &'a [u32; 8]) -> [Self::Vector; 8];
    /// Whether any bit is set in both.
    fn overlap(self, a: Self::Vector, b: Self::Vector) -> bool;
    /// Replaces each byte by the number of its bits that are set.
    fn count_in_bytes(self, a: Self::Vector) -> Self::Vector;

    /// Each word's lowest bit that is set.
    #[inline(always)]
    fn lowest_bit(self, a: Self::Vector) -> Self::Vector {
        self.without(a, self.add(a, self.splat(u32::MAX)))
    }

    /// Swaps the bits of `b` that are in `mask` with those of `a` that lie `bits` higher. No bit of
    /// a word may be in both places, or in neither.
    #[inline(always)]
    fn swap(self, a: Self::Vector, b: Self::Vector, mask: u32, bits: u32) -> [Self::Vector; 2] {
        let differ = self.and(self.xor(self.shift_down(a, bits), b), self.splat(mask));
        [self.xor(a, self.shift_up(differ, bits)), self.xor(b, differ)]
    }

    /// Asks for memory that will soon be read. Any address will do.
    #[inline(always)]
    fn prefetch<T>(self, _address: *const T) {}

    #[inline(always)]
    fn read(self, words: &[u32; 16], part: usize) -> Self::Vector {
        // SAFETY: the slice has `LANES` words.
        unsafe { self.load(words[part * Self::LANES..][..Self::LANES].as_ptr()) }
    }

    #[inline(always)]
    fn write(self, words: &mut [u32; 16], part: usize, a: Self::Vector) {
        // SAFETY: the slice has `LANES` words.
        unsafe { self.store(words[part * Self::LANES..][..Self::LANES].as_mut_ptr(), a) }
    }
}

/// Like [`WordRoutine`], for [`Bits`].
pub(crate) trait BitRoutine {
    type Output;
    fn run<B: Bits>(self, simd: B) -> Self::Output;
}

/// The function, hidden from the inliner, which ignores `inline(never)` beside `target_feature`.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn apart<B, R, T>(function: unsafe fn(B, R) -> T) -> unsafe fn(B, R) -> T {
    std::hint::black_box(function)
}
