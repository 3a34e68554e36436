//! A layer's *plane* for a pair of diagonals has the bits of the placements that leave both free. A
//! probe matches those that are in all its planes.

use super::layers::Free;
use super::pairs::PLANE_STEP;
use super::probes::{Probes, Records};
use crate::simd::{BitRoutine, Bits, Line, MAX_LANES, Words};

/// A probe is read once for up to this many layers.
pub(super) const MOST_LAYERS: usize = 3;

/// A group's probes, and a few layers' planes for them.
#[derive(Clone, Copy)]
pub(super) struct Planes<'a> {
    probes: Probes<'a>,
    /// For each of the probes' pairs, its plane in each layer.
    lines: &'a [Line],
    layers: usize,
}

/// What is done with the matches. It is compiled for each number of layers, and for the common
/// numbers of loads, so that it unrolls.
pub(super) trait InnerLoop {
    fn run<B: Bits, const LOADS: usize, const LAYERS: usize>(self, simd: B, planes: Planes);
}

/// One group's probes against a few layers.
pub(super) struct Pass<'a, L> {
    pub probes: Probes<'a>,
    pub layers: &'a [Free],
    pub scratch: &'a mut Vec<Line>,
    pub inner: L,
}

impl<L: InnerLoop> Pass<'_, L> {
    #[inline(always)]
    pub fn run<B: Bits>(self, simd: B) {
        match self.layers.len() {
            1 => self.with_layers::<B, 1>(simd),
            2 => self.with_layers::<B, 2>(simd),
            _ => self.with_layers::<B, MOST_LAYERS>(simd),
        }
    }

    #[inline(always)]
    fn with_layers<B: Bits, const LAYERS: usize>(self, simd: B) {
        let Self { probes, layers, scratch, inner } = self;
        let planes = simd.run(Build::<LAYERS> { probes, layers, scratch });
        // With a line of many parts, the loop over the loads costs nothing beside them.
        if B::PARTS > 4 {
            return simd.run(Unrolled::<L, 0, LAYERS>(inner, planes));
        }
        match probes.loads() {
            2 => simd.run(Unrolled::<L, 2, LAYERS>(inner, planes)),
            3 => simd.run(Unrolled::<L, 3, LAYERS>(inner, planes)),
            4 => simd.run(Unrolled::<L, 4, LAYERS>(inner, planes)),
            5 => simd.run(Unrolled::<L, 5, LAYERS>(inner, planes)),
            6 => simd.run(Unrolled::<L, 6, LAYERS>(inner, planes)),
            _ => simd.run(Unrolled::<L, 0, LAYERS>(inner, planes)),
        }
    }
}

struct Unrolled<'a, L, const LOADS: usize, const LAYERS: usize>(L, Planes<'a>);

impl<L: InnerLoop, const LOADS: usize, const LAYERS: usize> BitRoutine
    for Unrolled<'_, L, LOADS, LAYERS>
{
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, simd: B) {
        self.0.run::<B, LOADS, LAYERS>(simd, self.1);
    }
}

struct Build<'a, const LAYERS: usize> {
    probes: Probes<'a>,
    layers: &'a [Free],
    scratch: &'a mut Vec<Line>,
}

impl<'a, const LAYERS: usize> BitRoutine for Build<'a, LAYERS> {
    type Output = Planes<'a>;

    #[inline(always)]
    fn run<B: Bits>(self, simd: B) -> Planes<'a> {
        let Self { probes, layers, scratch } = self;
        let len = probes.pairs().len() * LAYERS;
        scratch.resize(scratch.len().max(len), Line::ZERO);
        let (lines, layers) = (&mut scratch[..len], &layers[..LAYERS]);
        for (planes, pair) in lines.as_chunks_mut::<LAYERS>().0.iter_mut().zip(probes.pairs()) {
            let [first, second] = pair.map(|diagonal| usize::from(diagonal) % 64);
            for (plane, free) in planes.iter_mut().zip(layers) {
                let mut line = Line::ZERO;
                for part in 0..B::PARTS {
                    let [one, other] = [&free[first].0, &free[second].0];
                    let both = simd.and(simd.read(one, part), simd.read(other, part));
                    simd.write(&mut line.0, part, both);
                }
                *plane = line;
            }
        }
        Planes { probes, lines, layers: LAYERS }
    }
}

impl<'a> Planes<'a> {
    /// Goes through the probes of a table's first rows.
    #[inline(always)]
    pub fn matches<const LOADS: usize, const LAYERS: usize>(
        self,
        rows: usize,
    ) -> Matches<'a, LAYERS> {
        assert!(LAYERS == self.layers);
        Matches { records: self.probes.up_to::<LOADS>(rows), lines: self.lines }
    }
}

pub(super) struct Matches<'a, const LAYERS: usize> {
    records: Records<'a>,
    lines: &'a [Line],
}

/// A line in registers. Only the first `PARTS` vectors mean anything.
type Parts<B> = [<B as Words>::Vector; MAX_LANES];

impl<const LAYERS: usize> Matches<'_, LAYERS> {
    /// The row of a probe that will soon come, or any number near the end.
    #[inline(always)]
    pub fn row_ahead(&self) -> usize {
        self.records.row_ahead()
    }

    /// The next probe's row, and the placements of each layer that it matches.
    #[inline(always)]
    pub fn next<B: Bits>(&mut self, simd: B) -> Option<(usize, [Parts<B>; LAYERS])> {
        let (row, planes) = self.records.next()?;
        // The hardware stops fetching ahead at the end of each page.
        simd.prefetch(planes.as_ptr().wrapping_add(256));
        let mut matches = [[simd.splat(u32::MAX); MAX_LANES]; LAYERS];
        for plane in planes {
            // SAFETY: a record names one of its group's pairs, and `Build` made `LAYERS` lines for
            // each. The read is volatile, or compilers fetch the names as a vector and pick it apart.
            let planes = unsafe {
                let plane = usize::from(std::ptr::read_volatile(plane));
                let offset = plane * (size_of::<[Line; LAYERS]>() / PLANE_STEP);
                &*self.lines.as_ptr().byte_add(offset).cast::<[Line; LAYERS]>()
            };
            for (matches, plane) in matches.iter_mut().zip(planes) {
                for (part, matches) in matches[..B::PARTS].iter_mut().enumerate() {
                    *matches = simd.and(*matches, simd.read(&plane.0, part));
                }
            }
        }
        Some((row, matches))
    }
}
