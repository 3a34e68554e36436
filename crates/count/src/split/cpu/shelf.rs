//! Lets the threads find each other's pieces, and keeps those for reuse as far as the memory allows.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::piece::Piece;
use super::tile::Kind;
use crate::run::{Meter, Stopped, lock};

/// How long a thread waits before it looks for room again.
const PAUSE: Duration = Duration::from_millis(2);

/// Names a piece.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub level: usize,
    pub kind: Kind,
    pub first_r1: usize,
    pub first_class: usize,
}

/// Holds every piece that exists, so that its size bounds their memory whatever the threads do.
pub(super) struct Shelf {
    bytes: usize,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    places: HashMap<Key, Place>,
    /// Counts the requests.
    clock: u64,
}

struct Place {
    piece: Arc<Piece>,
    is_heavy: bool,
    last_used: u64,
}

impl Place {
    fn is_idle(&self) -> bool {
        Arc::strong_count(&self.piece) == 1
    }
}

/// A piece that a tile needs.
pub(super) struct Wanted {
    pub key: Key,
    pub is_heavy: bool,
    /// About what it will take.
    pub bytes: usize,
}

impl Shelf {
    pub fn new(bytes: usize) -> Self {
        Self { bytes, contents: Mutex::default() }
    }

    /// A tile's pieces, which may be yet to be listed. If other threads hold all the room, it waits for
    /// them. The caller holds no piece meanwhile, so two threads never wait for each other.
    pub fn take(
        &self,
        wanted: &[Wanted],
        make: impl Fn(usize) -> Piece,
        meter: &Meter,
    ) -> Result<Vec<Arc<Piece>>, Stopped> {
        loop {
            let mut contents = lock(&self.contents);
            if contents.make_room(wanted, self.bytes) {
                contents.clock += 1;
                let Contents { places, clock } = &mut *contents;
                let piece = |(index, &Wanted { key, is_heavy, .. }): (usize, &Wanted)| {
                    let new = || Place { piece: Arc::new(make(index)), is_heavy, last_used: 0 };
                    let place = places.entry(key).or_insert_with(new);
                    place.last_used = *clock;
                    place.piece.clone()
                };
                return Ok(wanted.iter().enumerate().map(piece).collect());
            }
            drop(contents);
            std::thread::sleep(PAUSE);
            meter.advance(0.0)?;
        }
    }

    /// Takes out the pieces that no thread holds, unless they pass. To unmap them takes time, so the
    /// caller drops them when it holds no lock.
    pub fn retain(&self, passes: impl Fn(&Key) -> bool) -> Vec<Arc<Piece>> {
        let mut contents = lock(&self.contents);
        let gone = contents.places.extract_if(|key, place| place.is_idle() && !passes(key));
        gone.map(|(_, place)| place.piece).collect()
    }
}

impl Contents {
    /// Drops idle pieces until the wanted ones fit, and says whether to go ahead.
    fn make_room(&mut self, wanted: &[Wanted], room: usize) -> bool {
        let missing =
            || wanted.iter().filter(|it| !self.places.contains_key(&it.key)).map(|it| it.bytes);
        // A piece takes about twice its size while it is listed, and a tile lists one at a time.
        let Some(largest) = missing().max() else { return true };
        let mut needed = missing().sum::<usize>()
            + largest
            + self.places.values().map(|place| place.piece.bytes()).sum::<usize>();
        let is_other = |key: &Key| wanted.iter().all(|it| it.key != *key);
        while needed > room {
            // A batch is done with other r1 for good, and with a heavy piece until the next batch. The
            // light ones are used in cycles, so to drop the oldest would be to drop the next one needed.
            let own = &wanted[0].key;
            let idle = self.places.iter().filter(|(key, place)| place.is_idle() && is_other(key));
            let worst = idle.max_by_key(|(key, place)| {
                (
                    (key.level, key.first_r1) != (own.level, own.first_r1),
                    place.is_heavy,
                    place.last_used,
                )
            });
            let Some(key) = worst.map(|(&key, _)| key) else {
                return !self.places.keys().any(is_other);
            };
            needed = needed
                .saturating_sub(self.places.remove(&key).map_or(0, |place| place.piece.bytes()));
        }
        true
    }
}
