//! Work on the bits of an integer, most of it on sets of small numbers.

/// The positions of the bits that are set, from the lowest.
#[inline]
pub fn ones(set: impl Into<u64>) -> impl Iterator<Item = u32> {
    let mut rest: u64 = set.into();
    std::iter::from_fn(move || {
        let lowest = (rest != 0).then(|| rest.trailing_zeros());
        rest &= rest.wrapping_sub(1);
        lowest
    })
}

/// The set of 0 to `width` − 1, for a width up to 32.
#[inline]
pub fn first(width: u32) -> u32 {
    u32::MAX.unbounded_shr(32 - width)
}

/// The set with each i replaced by `width` − 1 − i.
#[inline]
pub fn reversed(set: u32, width: u32) -> u32 {
    set.reverse_bits().unbounded_shr(32 - width)
}
