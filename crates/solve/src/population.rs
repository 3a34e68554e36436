//! Searches that keep many boards, and make new ones from them. What they have in common comes
//! first: selection, crossover and differences.

use queens_count::random::Random;

use crate::arrangement::{Arrangement, End, Patience, Space, with_restarts};
use crate::local::{Annealing, try_swap};
use crate::trial::{Found, Trial};

/// The exchange of two rows' columns.
pub type Swap = (usize, usize);

/// The board with the fewest conflicts, and the first of several.
fn fittest<'b, 'a>(boards: &'b [Arrangement<'a>]) -> &'b Arrangement<'a> {
    boards.iter().min_by_key(|board| board.conflicts()).expect("a population is not empty")
}

/// The fittest of a few boards that are drawn at random.
fn tournament<'b, 'a>(
    boards: &'b [Arrangement<'a>],
    entrants: usize,
    random: &mut Random,
) -> &'b Arrangement<'a> {
    let drawn = (0..entrants).map(|_| &boards[random.below(boards.len())]);
    drawn.min_by_key(|board| board.conflicts()).expect("a tournament has entrants")
}

/// Cycle crossover. The rows in which two permutations differ fall into cycles, and `child` takes
/// each whole cycle from `donor` with this probability. So every queen stands where a parent had it.
fn cross(child: &mut Arrangement, donor: &Arrangement, probability: f64, random: &mut Random) {
    let mut decided = vec![false; donor.order().len()];
    for start in 0..decided.len() {
        if decided[start] || child.order()[start] == donor.order()[start] {
            continue;
        }
        let (inherits, mut row) = (random.fraction() < probability, start);
        while !std::mem::replace(&mut decided[row], true) {
            let next = child.row_of(donor.order()[row]);
            if inherits {
                child.swap(row, next);
            }
            row = next;
        }
    }
}

/// `to` − `from`: a shortest list of swaps that turns `from` into `to`. It mends the rows in turn,
/// from a random one on, so that the first part of the list favours no row.
fn difference(to: &Arrangement, from: &Arrangement, random: &mut Random) -> Vec<Swap> {
    let size = to.order().len();
    // Where each row's queen must go. A swap of rows is a swap here too.
    let mut goals: Vec<usize> = from.order().iter().map(|&column| to.row_of(column)).collect();
    let (start, mut swaps) = (random.below(size), Vec::new());
    for row in (start..size).chain(0..start) {
        while goals[row] != row {
            let goal = goals[row];
            goals.swap(row, goal);
            swaps.push((row, goal));
        }
    }
    swaps
}

/// A list of swaps times a factor: its first part, or all of it. The length is rounded at random.
fn scaled(mut swaps: Vec<Swap>, factor: f64, random: &mut Random) -> Vec<Swap> {
    swaps.truncate((swaps.len() as f64 * factor + random.fraction()) as usize);
    swaps
}

/// A genetic algorithm on permutations: tournaments, cycle crossover and mutation by a swap.
#[derive(Clone, Copy)]
pub struct Genetic {
    /// The probability that a child takes a cycle from its second parent.
    pub crossover: f64,
    /// The probability that two of a child's rows are then swapped.
    pub mutation: f64,
}

impl Genetic {
    pub const TUNED: Self = Self { crossover: 0.5, mutation: 0.8 };
    const POPULATION: usize = 100;
    const TOURNAMENT: usize = 4;

    pub fn search(self, trial: &mut Trial) -> Found {
        with_restarts(trial, |space, trial| {
            let mut parents = space.random_boards(Self::POPULATION, trial)?;
            let mut patience = Patience::new(20 + 5 * space.size());
            while patience.lasts(fittest(&parents).conflicts()) {
                let mut children = vec![fittest(&parents).clone()];
                while children.len() < Self::POPULATION {
                    let random = &mut trial.random;
                    let mut child = tournament(&parents, Self::TOURNAMENT, random).clone();
                    let mate = tournament(&parents, Self::TOURNAMENT, random);
                    cross(&mut child, mate, self.crossover, random);
                    if random.fraction() < self.mutation {
                        let (a, b) = space.random_pair(random);
                        child.swap(a, b);
                    }
                    child.report(trial, space.size())?;
                    children.push(child);
                }
                parents = children;
            }
            Ok(())
        })
    }
}

/// Cuckoo search. From each nest a cuckoo makes a Lévy flight, and lays the board that it reaches
/// in a random nest, where it stays unless it is worse. Then the worst nests are abandoned.
#[derive(Clone, Copy)]
pub struct Cuckoos {
    /// Draws the number of swaps in a flight, for a board of this size.
    pub flight: fn(usize, &mut Random) -> usize,
    /// The probability that an egg goes to a random nest, and not to the cuckoo's own.
    pub parasitism: f64,
}

/// A flight is at least k swaps long with the probability k^(−3/2): mostly one or two, and now and then
/// across the whole space.
fn levy(size: usize, random: &mut Random) -> usize {
    let u = 1.0 - random.fraction();
    (1.0 / libm::cbrt(u * u)).min(size as f64) as usize
}

impl Cuckoos {
    pub const TUNED: Self = Self { flight: levy, parasitism: 1.0 };
    const NESTS: usize = 16;
    const ABANDONED: usize = Self::NESTS / 4;

    pub fn search(self, trial: &mut Trial) -> Found {
        with_restarts(trial, |space, trial| {
            let mut nests = space.random_boards(Self::NESTS, trial)?;
            let mut patience = Patience::new(30 * space.size());
            while patience.lasts(nests[0].conflicts()) {
                for home in 0..Self::NESTS {
                    let mut egg = nests[home].clone();
                    self.fly(space, &mut egg, trial)?;
                    let strays = trial.random.fraction() < self.parasitism;
                    let host = if strays { trial.random.below(Self::NESTS) } else { home };
                    if egg.conflicts() <= nests[host].conflicts() {
                        nests[host] = egg;
                    }
                }
                nests.sort_by_key(Arrangement::conflicts);
                for nest in &mut nests[Self::NESTS - Self::ABANDONED..] {
                    self.fly(space, nest, trial)?;
                }
            }
            Ok(())
        })
    }

    fn fly(self, space: &Space, board: &mut Arrangement, trial: &mut Trial) -> Result<(), End> {
        for _ in 0..(self.flight)(space.size(), &mut trial.random) {
            let (a, b) = space.random_pair(&mut trial.random);
            board.swap(a, b);
        }
        board.report(trial, space.size())
    }
}

/// A discrete particle swarm that anneals out of a trap.
///
/// A particle is a board, and its velocity a list of swaps: a part of the last one, a part of the
/// way to its own best board, and a part of the way to the swarm's. So the swarm closes in on its
/// best board, and soon finds nothing new. Then each particle anneals briefly from its own best,
/// and they fly again.
#[derive(Clone, Copy)]
pub struct Swarm {
    /// A flight covers a random part of the way to a best board, times this.
    pub attraction: f64,
    /// The stages for which the particles of a trapped swarm anneal.
    pub stages: usize,
}

impl Swarm {
    pub const TUNED: Self = Self { attraction: 2.0, stages: 4 };
    const PARTICLES: usize = 12;
    /// The part of its velocity that a particle keeps.
    const INERTIA: f64 = 0.3;
    /// The flights without a new best after which the swarm is trapped.
    const TRAPPED_AFTER: usize = 3;
    const ANNEALING: Annealing = Annealing { first_temperature: 0.2, cooling: 0.7 };
    /// The traps without a new best after which a new swarm is made.
    const PATIENCE: usize = 100;

    pub fn search(self, trial: &mut Trial) -> Found {
        with_restarts(trial, |space, trial| {
            let mut bests = space.random_boards(Self::PARTICLES, trial)?;
            let mut particles: Vec<_> = bests.iter().map(|best| (best.clone(), vec![])).collect();
            let mut patience = Patience::new(Self::PATIENCE);
            while patience.lasts(fittest(&bests).conflicts()) {
                let mut freedom = Patience::new(Self::TRAPPED_AFTER);
                while freedom.lasts(fittest(&bests).conflicts()) {
                    let leader = fittest(&bests).clone();
                    for ((board, velocity), best) in particles.iter_mut().zip(&mut bests) {
                        self.fly(board, velocity, [best, &leader], trial)?;
                        remember(best, board);
                    }
                }
                for ((board, velocity), best) in particles.iter_mut().zip(&mut bests) {
                    velocity.clear();
                    board.clone_from(best);
                    self.anneal(space, board, trial)?;
                    remember(best, board);
                }
            }
            Ok(())
        })
    }

    fn fly(
        self,
        board: &mut Arrangement,
        velocity: &mut Vec<Swap>,
        goals: [&Arrangement; 2],
        trial: &mut Trial,
    ) -> Result<(), End> {
        let random = &mut trial.random;
        *velocity = scaled(std::mem::take(velocity), Self::INERTIA, random);
        velocity.iter().for_each(|&(a, b)| board.swap(a, b));
        for goal in goals {
            let pull = self.attraction * random.fraction();
            for (a, b) in scaled(difference(goal, board, random), pull, random) {
                board.swap(a, b);
                velocity.push((a, b));
            }
        }
        board.report(trial, board.order().len())
    }

    fn anneal(self, space: &Space, board: &mut Arrangement, trial: &mut Trial) -> Result<(), End> {
        for temperature in Self::ANNEALING.temperatures().take(self.stages) {
            for _ in 0..space.size().div_ceil(4) {
                try_swap(board, space.random_pair(&mut trial.random), temperature, trial)?;
            }
        }
        board.offer(trial);
        Ok(())
    }
}

fn remember<'a>(best: &mut Arrangement<'a>, board: &Arrangement<'a>) {
    if board.conflicts() <= best.conflicts() {
        best.clone_from(board);
    }
}

/// Differential evolution, where the difference of two boards is a list of swaps.
///
/// Each board x gets the mutant x + F (best − x) + F (a − b), for two random boards a and b. The
/// mutant is crossed with x, and takes its place unless it is worse.
#[derive(Clone, Copy)]
pub struct Evolution {
    pub difference: fn(&Arrangement, &Arrangement, &mut Random) -> Vec<Swap>,
}

impl Evolution {
    pub const TUNED: Self = Self { difference };
    const POPULATION: usize = 30;
    /// The probability that a cycle of the mutant goes back to what x has.
    const CROSSOVER: f64 = 0.1;
    /// The probability of one random swap more. No difference moves a queen that all boards agree on.
    const JITTER: f64 = 0.5;

    pub fn search(self, trial: &mut Trial) -> Found {
        with_restarts(trial, |space, trial| {
            let mut boards = space.random_boards(Self::POPULATION, trial)?;
            let mut patience = Patience::new(20 * space.size());
            while patience.lasts(fittest(&boards).conflicts()) {
                for target in 0..Self::POPULATION {
                    let random = &mut trial.random;
                    let x = &boards[target];
                    let [a, b] = [(); 2].map(|()| &boards[random.below(Self::POPULATION)]);
                    let mut mutant = x.clone();
                    for (to, from) in [(fittest(&boards), x), (a, b)] {
                        let (swaps, factor) =
                            ((self.difference)(to, from, random), random.fraction());
                        for (a, b) in scaled(swaps, factor, random) {
                            mutant.swap(a, b);
                        }
                    }
                    if random.fraction() < Self::JITTER {
                        let (a, b) = space.random_pair(random);
                        mutant.swap(a, b);
                    }
                    cross(&mut mutant, x, Self::CROSSOVER, random);
                    mutant.report(trial, space.size())?;
                    if mutant.conflicts() <= x.conflicts() {
                        boards[target] = mutant;
                    }
                }
            }
            Ok(())
        })
    }
}

/// The photosynthetic algorithm, which is an evolutionary search in the words of botany.
///
/// A board is a sugar, and the light decides which of two reactions it undergoes. The Calvin–Benson
/// cycle is a two-point crossover: the sugar takes one run of rows from a fitter one.
/// Photorespiration is a mutation, which swaps two rows. A product replaces the sugar unless it is worse.
#[derive(Clone, Copy)]
pub struct Leaf {
    /// The share of the reactions that go to the cycle in a light of this strength, from 0 to 1.
    pub fixation: fn(f64) -> f64,
}

/// The rate saturates as an enzyme's does.
fn fixation(light: f64) -> f64 {
    const HALF_RATE_LIGHT: f64 = 0.5;
    light / (light + HALF_RATE_LIGHT)
}

impl Leaf {
    pub const TUNED: Self = Self { fixation };
    const SUGARS: usize = 24;
    /// The rounds from one sunrise to the next.
    const DAY: usize = 24;

    pub fn search(self, trial: &mut Trial) -> Found {
        with_restarts(trial, |space, trial| {
            let mut sugars = space.random_boards(Self::SUGARS, trial)?;
            let mut patience = Patience::new(20 * space.size());
            for hour in (0..Self::DAY).cycle() {
                let fixation = (self.fixation)(light(hour, &mut trial.random));
                for place in 0..Self::SUGARS {
                    let (mut product, random) = (sugars[place].clone(), &mut trial.random);
                    if random.fraction() < fixation {
                        calvin_benson(&mut product, tournament(&sugars, 3, random), random);
                    } else {
                        let (a, b) = space.random_pair(random);
                        product.swap(a, b);
                    }
                    product.report(trial, space.size())?;
                    if product.conflicts() <= sugars[place].conflicts() {
                        sugars[place] = product;
                    }
                }
                if !patience.lasts(fittest(&sugars).conflicts()) {
                    break;
                }
            }
            Ok(())
        })
    }
}

/// The sun rises and sets, behind clouds.
fn light(hour: usize, random: &mut Random) -> f64 {
    let sun = 2.0 * hour.min(Leaf::DAY - hour) as f64 / Leaf::DAY as f64;
    sun * random.fraction()
}

/// Gives the sugar the donor's queens on a run of about two thirds of the rows.
fn calvin_benson(sugar: &mut Arrangement, donor: &Arrangement, random: &mut Random) {
    let size = donor.order().len();
    // One turn of the real cycle moves 3, 2, 3 and 2 of its 15 carbons. Only their sum matters here.
    let length: usize = [3, 2, 3, 2].iter().map(|carbons| (carbons * size).div_ceil(15)).sum();
    let first = random.below(size);
    (first..first + length).for_each(|row| sugar.adopt(donor, row % size));
}
