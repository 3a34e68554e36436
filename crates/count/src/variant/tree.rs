//! The top of a variant's tree, which all of their searches walk in the same way.
//!
//! Plain recursion gives places to report progress, to stop, and to sample for a projection. A fast
//! search finishes each subtree that is small enough.

use std::time::Instant;

use crate::Error;
use crate::random::Random;
use crate::run::{Meter, Outlet, Stopped, Unit, Worker};

pub(super) trait Tree: Sized {
    type Node;

    /// The unit's node, the weight of its solutions, and its cost.
    fn root(&self, unit: Unit) -> (Self::Node, u32, f64);

    /// Nodes that share out this one's solutions, or `None` if it is small enough to finish.
    fn children(&mut self, node: &Self::Node) -> Option<Vec<Self::Node>>;

    fn finish(&mut self, node: &Self::Node, meter: &Meter) -> Result<u128, Stopped>;

    /// Looks at a unit that has solutions, before its value is handed in.
    fn vet(_walker: &mut Walker<Self>, _unit: Unit, _meter: &Meter) -> Result<(), Error> {
        Ok(())
    }
}

pub(super) struct Walker<T>(pub T);

impl<T: Tree> Walker<T> {
    /// The solutions below a node. The meter advances by `cost` in all.
    pub fn below(&mut self, node: &T::Node, cost: f64, meter: &Meter) -> Result<u128, Stopped> {
        let (solutions, cost_left) = match self.0.children(node) {
            None => (self.0.finish(node, meter)?, cost),
            Some(children) if children.is_empty() => (0, cost),
            Some(children) => {
                let share = cost / children.len() as f64;
                let below = children.iter().map(|child| self.below(child, share, meter));
                (below.sum::<Result<_, _>>()?, 0.0)
            }
        };
        meter.advance(cost_left).map(|()| solutions)
    }
}

impl<T: Tree> Worker for Walker<T> {
    fn count(&mut self, batch: &[Unit], meter: &Outlet) -> Result<(), Error> {
        for &unit in batch {
            let (root, weight, cost) = self.0.root(unit);
            let solutions = self.below(&root, cost, meter)?;
            if solutions > 0 {
                T::vet(self, unit, meter)?;
            }
            meter.finish(unit, solutions * u128::from(weight));
        }
        Ok(())
    }

    /// A random path stands for as many others as the product of its choices (Knuth, 1975).
    fn seconds(&mut self, unit: Unit, random: &mut Random, meter: &Outlet) -> Result<f64, Error> {
        const PATHS: u32 = 20;
        let mut seconds = 0.0;
        for path in 0..PATHS {
            let (mut node, mut paths) = (self.0.root(unit).0, 1.0);
            loop {
                let start = Instant::now();
                let children = self.0.children(&node);
                if children.is_none() {
                    self.0.finish(&node, meter)?;
                }
                seconds += paths * start.elapsed().as_secs_f64();
                let Some(mut children) = children.filter(|children| !children.is_empty()) else {
                    break;
                };
                paths *= children.len() as f64;
                node = children.swap_remove(random.below(children.len()));
            }
            meter.advance(0.0)?;
            if path == 0 && paths == 1.0 {
                return Ok(seconds);
            }
        }
        Ok(seconds / f64::from(PATHS))
    }
}
