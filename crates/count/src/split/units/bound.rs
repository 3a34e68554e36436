//! The spread bound, which rules out sets that no placement of one colour can use.
//!
//! Let V(S) be the sum of the squared distances of some indices from their mean. The k queens of one
//! colour have distinct sums r + c, all of one parity, so those have V ≥ k(k² − 1)/3. So have their
//! differences r − c. The two add up to 2(V(R) + V(C)), and hence V(R) + V(C) ≥ k(k² − 1)/3.
//!
//! No point is nearer to a set than its mean, so the distances from the board's centre obey the same
//! bound. Those are used here, because they add up over the even and the odd indices.

use queens_board::bits;

/// Four times the sum of the squared distances from the board's centre of the indices
/// 2i + `parity`, for each i in `set`. The factor keeps it whole.
pub(crate) fn spread(n: u32, parity: u32, set: u32) -> u32 {
    bits::ones(set).map(|i| (2 * (2 * i + parity)).abs_diff(n - 1).pow(2)).sum()
}

/// The least that the spreads of the rows and the columns of `queens` of one colour add up to.
pub(crate) fn least_spread(queens: u32) -> u32 {
    4 * (queens.pow(3) - queens) / 3
}

/// Whether the outermost rows and columns spread enough for `queens` of one colour.
pub(crate) fn can_hold(n: u32, queens: u32) -> bool {
    // The outermost are all but the `inner` in the middle, and m(m² − 1)/3 is the spread of m in a row.
    let inner = n - queens;
    2 * ((n.pow(3) - n) - (inner.pow(3) - inner)) / 3 >= least_spread(queens)
}
