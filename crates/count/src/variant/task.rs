//! What a search for a variant's solutions is given, and where its queens may still go.

use queens_board::{Geometry, Position, Problem, Square, Symmetry};

/// Place this many queens so that none attacks another, and so that the symmetry changes nothing.
#[derive(Clone, Debug)]
pub struct Task {
    pub geometry: Geometry,
    pub queens: u32,
    /// What the problem asks for, unless it leaves every square free.
    position: Option<Position>,
    /// Further squares that must have a queen, on a board of any shape.
    pub(super) pinned: Vec<Square>,
    pub symmetry: Symmetry,
}

impl Task {
    pub fn new(geometry: Geometry, queens: u32) -> Self {
        Self { geometry, queens, position: None, pinned: Vec::new(), symmetry: Symmetry::IDENTITY }
    }

    /// The search for a checked problem's solutions with so many queens, unless a theorem or its
    /// symmetry rules them out.
    pub fn of(problem: &Problem, queens: u32) -> Option<Self> {
        let position = problem.is_restricted().then(|| {
            let given = problem.position.clone().map_or_else(|| Position::empty(problem.n), Ok)?;
            let mut forbidden = Square::all(problem.n).filter(|&square| problem.forbids(square));
            forbidden.try_fold(given, Position::with_forbidden)
        });
        let position = position.map(|it| it.expect("the problem was checked"));
        let position = position.filter(|position| !position.is_empty());
        let task = Self { position, ..Self::new(problem.geometry(), queens) };
        let turn = problem.variant.symmetry.into();
        problem.variant.theorem(problem.n).is_none().then(|| task.unchanged_by(turn).pop())?
    }

    /// Whether nothing but the number of queens is asked for.
    pub fn is_free(&self) -> bool {
        self.position.is_none() && self.pinned.is_empty() && self.symmetry == Symmetry::IDENTITY
    }

    /// The queens that are put down together: one and its images. A queen attacks its image in a
    /// mirror, so there each must be its own image.
    pub fn orbit_size(&self) -> u32 {
        if self.symmetry.is_mirror() { 1 } else { self.symmetry.order() }
    }

    /// Tasks that share out the solutions which `symmetry` leaves as they are. On a flat board there
    /// is at most one.
    ///
    /// The squares with fewer images than the others lie on the symmetry's axis. That is a queen's line,
    /// so it holds one queen or none, and the number of queens says which.
    pub fn unchanged_by(self, symmetry: Symmetry) -> Vec<Self> {
        let task = Self { symmetry, ..self };
        let on_axis = task.geometry.squares().filter(|&square| task.orbit(square).count() == 1);
        let with_fixed =
            |square| Self { pinned: [&task.pinned[..], &[square]].concat(), ..task.clone() };
        match task.queens % task.orbit_size() {
            0 => vec![task.clone()],
            1 => on_axis.map(with_fixed).collect(),
            _ => Vec::new(),
        }
    }

    pub fn orbit(&self, square: Square) -> impl Iterator<Item = Square> + Clone + use<> {
        self.symmetry.orbit(square, self.geometry.sides)
    }

    /// The fixed queens with their images, and how many orbits are left to place. `None` if they
    /// rule out every solution.
    fn start(&self) -> Option<(Vec<Square>, u32)> {
        let given = self.position.iter().flat_map(Position::queens).chain(&self.pinned);
        let mut fixed: Vec<Square> = given.flat_map(|&square| self.orbit(square)).collect();
        fixed.sort_unstable();
        fixed.dedup();
        let left = self.queens.checked_sub(fixed.len() as u32)?;
        let is_possible = left % self.orbit_size() == 0 && self.can_hold(fixed.iter().copied());
        is_possible.then(|| (fixed, left / self.orbit_size()))
    }

    /// Whether the square is the first of a whole orbit that could have queens on the empty board.
    fn leads_orbit(&self, square: Square) -> bool {
        let orbit = self.orbit(square);
        orbit.clone().count() == self.orbit_size() as usize
            && orbit.clone().all(|image| image >= square)
            && self.can_hold(orbit)
    }

    fn can_hold(&self, squares: impl Iterator<Item = Square> + Clone) -> bool {
        squares.clone().enumerate().all(|(index, square)| {
            !self.position.iter().any(|position| position.is_forbidden(square))
                && squares.clone().take(index).all(|other| !self.geometry.attacks(square, other))
        })
    }
}

/// A *place* is for one queen and its images. The fixed queens attack none of them.
pub struct Places {
    pub task: Task,
    /// The queens that every solution has.
    fixed: Vec<Square>,
    /// The number of places that a solution fills.
    pub wanted: u32,
    /// The first square of each place, in order.
    pub squares: Vec<Square>,
    /// For each square of the board, its place.
    places: Vec<Option<u32>>,
}

impl Places {
    /// `None` if the fixed queens rule out every solution.
    pub fn new(task: Task) -> Option<Self> {
        let (fixed, wanted) = task.start()?;
        let geometry = &task.geometry;
        let mut is_free = vec![true; geometry.size() as usize];
        for &queen in &fixed {
            is_free[geometry.index(queen)] = false;
            geometry.for_each_attacked(queen, |square| is_free[geometry.index(square)] = false);
        }
        let free = geometry.squares().filter(|&square| is_free[geometry.index(square)]);
        let squares: Vec<Square> = free.filter(|&square| task.leads_orbit(square)).collect();

        let mut places = vec![None; is_free.len()];
        for (place, &square) in (0..).zip(&squares) {
            task.orbit(square).for_each(|image| places[geometry.index(image)] = Some(place));
        }
        Some(Self { task, fixed, wanted, squares, places })
    }

    pub fn count(&self) -> usize {
        self.squares.len()
    }

    pub fn at(&self, square: Square) -> Option<usize> {
        self.places[self.task.geometry.index(square)].map(|place| place as usize)
    }

    /// Calls `visit` for each other place that this one attacks, for some more than once. The images
    /// attack just the images of what the first square does.
    pub fn for_each_attacked(&self, place: usize, mut visit: impl FnMut(usize)) {
        let visit_square = |square| self.at(square).into_iter().for_each(&mut visit);
        self.task.geometry.for_each_attacked(self.squares[place], visit_square);
    }

    /// The queens of a solution that fills these places, in order.
    pub fn queens(&self, filled: &[usize]) -> Vec<Square> {
        let placed = filled.iter().flat_map(|&place| self.task.orbit(self.squares[place]));
        let mut queens: Vec<Square> = placed.chain(self.fixed.iter().copied()).collect();
        queens.sort_unstable();
        queens
    }
}
