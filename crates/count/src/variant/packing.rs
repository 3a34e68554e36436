//! Local search for many queens at peace: add one wherever that is safe, and otherwise move one.

use queens_board::{Geometry, Square};

use super::linear;
use super::{Places, Task};
use crate::random::Random;

/// One step in this many puts a queen anywhere, whatever that costs, to leave a plateau.
const STEPS_BETWEEN_KICKS: usize = 200;
/// A place that was left is not entered by a move for about this many steps.
const TABU_STEPS: usize = 10;

/// Queens of which none attacks another.
pub struct Packing<'a> {
    places: &'a Places,
    random: Random,
    /// For each place, how many queens attack it.
    attackers: Vec<u32>,
    /// The places that are empty and safe, those that are attacked once, and those that are filled.
    lists: [Vec<usize>; 3],
    /// For each place, its list and where it stands there.
    listed: Vec<Option<(u8, u32)>>,
    barred_until: Vec<u64>,
    /// For each place, the last call of `attacked_by` that met it.
    met: Vec<u64>,
    calls: u64,
    pub steps: u64,
}

const SAFE: usize = 0;
const ATTACKED_ONCE: usize = 1;
const FILLED: usize = 2;

impl<'a> Packing<'a> {
    pub fn new(places: &'a Places, seed: u64) -> Self {
        let size = places.count();
        Self {
            places,
            random: Random::new(seed),
            attackers: vec![0; size],
            lists: [(0..size).collect(), Vec::new(), Vec::new()],
            listed: (0..size as u32).map(|at| Some((SAFE as u8, at))).collect(),
            barred_until: vec![0; size],
            met: vec![0; size],
            calls: 0,
            steps: 0,
        }
    }

    pub fn filled(&self) -> &[usize] {
        &self.lists[FILLED]
    }

    pub fn fill_if_safe(&mut self, place: usize) {
        if self.is_in(SAFE, place) {
            self.fill(place);
        }
    }

    /// Adds a queen, or moves one. There must be a place.
    pub fn step(&mut self) {
        self.steps += 1;
        if let Some(&place) = self.random.choose(&self.lists[SAFE]) {
            return self.fill(place);
        }
        let tries = if self.random.below(STEPS_BETWEEN_KICKS) == 0 { 0 } else { TABU_STEPS };
        let tried = (0..tries).map_while(|_| self.random.choose(&self.lists[ATTACKED_ONCE]));
        let moved = tried.copied().find(|&place| self.barred_until[place] < self.steps);
        let place = moved.unwrap_or_else(|| self.random.below(self.places.count()));
        for other in self.attacked_by(place) {
            if self.is_in(FILLED, other) {
                self.empty(other);
            }
        }
        self.fill_if_safe(place);
    }

    fn is_in(&self, list: usize, place: usize) -> bool {
        self.listed[place].is_some_and(|(own, _)| usize::from(own) == list)
    }

    fn fill(&mut self, place: usize) {
        self.file(place, FILLED);
        self.count_attacks(place, 1);
    }

    fn empty(&mut self, place: usize) {
        self.file(place, SAFE);
        self.count_attacks(place, -1);
        self.barred_until[place] = self.steps + self.random.within(1..2 * TABU_STEPS) as u64;
    }

    fn count_attacks(&mut self, place: usize, change: i32) {
        for other in self.attacked_by(place) {
            self.attackers[other] = self.attackers[other].wrapping_add_signed(change);
            match self.attackers[other] as usize {
                list @ (SAFE | ATTACKED_ONCE) => self.file(other, list),
                _ => self.unfile(other),
            }
        }
    }

    /// Each once.
    fn attacked_by(&mut self, place: usize) -> Vec<usize> {
        self.calls += 1;
        let mut attacked = Vec::new();
        self.places.for_each_attacked(place, |other| {
            if std::mem::replace(&mut self.met[other], self.calls) != self.calls {
                attacked.push(other);
            }
        });
        attacked
    }

    fn file(&mut self, place: usize, list: usize) {
        self.unfile(place);
        self.listed[place] = Some((list as u8, self.lists[list].len() as u32));
        self.lists[list].push(place);
    }

    fn unfile(&mut self, place: usize) {
        let Some((list, at)) = self.listed[place].take() else { return };
        let places = &mut self.lists[usize::from(list)];
        places.swap_remove(at as usize);
        if let Some(&moved) = places.get(at as usize) {
            self.listed[moved] = Some((list, at));
        }
    }
}

/// Bounds the steps, times the side: a step's time grows with the side.
const EFFORT: u64 = 100_000;

/// As many queens in a cube as a quick search can place. `go_on` is asked at each step.
///
/// It proves nothing.
pub fn most(geometry: &Geometry, seed: u64, mut go_on: impl FnMut() -> bool) -> Vec<Square> {
    let n = geometry.sides[0];
    let places = Places::new(Task::new(*geometry, 0)).expect("no queen is fixed");
    let mut best = Vec::new();
    for start in linear::cuts(n) {
        let mut packing = Packing::new(&places, seed);
        start
            .iter()
            .filter_map(|&square| places.at(square))
            .for_each(|at| packing.fill_if_safe(at));
        // At least enough to fill what the start leaves safe.
        let allowed = (20 * geometry.size()).min(EFFORT / u64::from(n.max(1)) + u64::from(n * n));
        loop {
            let is_last = packing.steps >= allowed || !go_on();
            if packing.filled().len() > best.len() {
                best = packing.filled().to_vec();
            }
            if is_last || best.len() == (n * n) as usize {
                break;
            }
            packing.step();
        }
    }
    places.queens(&best)
}
