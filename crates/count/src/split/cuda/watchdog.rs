//! Keeps launches short on a GPU with a display, whose driver ends one after as little as 2 s.
//!
//! The tiling aims at a twentieth of that limit. But it goes by a model, so the launches are also
//! timed, and a slow one makes the next ones smaller.

use std::time::Duration;

use super::tile::Tile;

/// With the wait for the GPU's other worker.
const SLOW: Duration = Duration::from_millis(400);
/// A tile's time falls by less than this when it is quartered.
const QUARTERING_GAIN: u32 = 4;
const MOST_QUARTERINGS: u32 = 3;
/// Tiles grow again after this many launches in a row that would not be slow at the larger size.
/// So a stall of the host does not slow the rest of a long run.
const PATIENCE: u32 = 100;

#[derive(Default)]
pub(super) struct Throttle {
    quarterings: u32,
    quick_launches: u32,
}

impl Throttle {
    /// The same cells, in tiles of the size that is safe now.
    pub fn cut(&self, tiles: &[Tile]) -> Vec<Tile> {
        let quarter = |tiles: Vec<Tile>, _| tiles.iter().flat_map(Tile::quarters).collect();
        (0..self.quarterings).fold(tiles.to_vec(), quarter)
    }

    pub fn note(&mut self, launch: Duration) {
        self.quick_launches =
            if launch * QUARTERING_GAIN < SLOW { self.quick_launches + 1 } else { 0 };
        if launch > SLOW {
            self.quarterings = MOST_QUARTERINGS.min(self.quarterings + 1);
        } else if self.quick_launches == PATIENCE {
            *self = Self { quarterings: self.quarterings.saturating_sub(1), quick_launches: 0 };
        }
    }
}

#[test]
fn slow_launches_shrink_the_tiles_at_once_and_many_quick_ones_let_them_grow() {
    let mut throttle = Throttle::default();
    let mut after = |launches, milliseconds| {
        (0..launches).for_each(|_| throttle.note(Duration::from_millis(milliseconds)));
        throttle.quarterings
    };
    assert_eq!([after(500, 300), after(1, 500), after(9, 500)], [0, 1, 3]);
    assert_eq!([after(500, 150), after(99, 50), after(1, 50), after(500, 50)], [3, 3, 2, 0]);
}
