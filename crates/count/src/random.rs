//! The one source of randomness.
//!
//! A seed must give the same result in every release. So only the generator, which is a published
//! algorithm, comes from a crate: the ways to draw from it are written here, and the tests pin them.

use std::ops::Range;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// A sequence of numbers that a seed decides. It is not for secrets.
#[derive(Clone, Debug)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Endless sequences from one seed, one for each task. They lie 2^128 numbers apart, so no two
    /// overlap.
    pub fn streams(seed: u64) -> impl Iterator<Item = Self> {
        let mut random = Self::new(seed);
        std::iter::repeat_with(move || {
            random.0.jump();
            random.clone()
        })
    }

    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number below `bound`, from one draw. No number's probability is off by more than 2^−64.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A number in a range that is not empty.
    #[inline]
    pub fn within(&mut self, range: Range<usize>) -> usize {
        range.start + self.below(range.len())
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// One of the items, unless there are none.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// Up to `size` distinct items, each as likely as any other: the first steps of a shuffle.
    pub fn sample<T>(&mut self, mut items: Vec<T>, size: usize) -> Vec<T> {
        for first in 0..size.min(items.len()) {
            let chosen = self.within(first..items.len());
            items.swap(first, chosen);
        }
        items.truncate(size);
        items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_what_it_always_gave() {
        let mut random = Random::new(1850);
        assert_eq!(random.next_u64(), 1_199_673_805_862_981_027);
        assert_eq!([random.below(1000), random.within(10..20)], [3, 13]);
        assert_eq!(random.fraction(), 0.531_546_767_755_527);
        assert_eq!(random.choose(&[1, 2, 3]), Some(&1));
        let mut items = [0, 1, 2, 3, 4, 5, 6, 7];
        random.shuffle(&mut items);
        assert_eq!(items, [2, 0, 1, 7, 4, 3, 5, 6]);

        let firsts = Random::streams(1850).take(2).map(|mut stream| stream.next_u64());
        assert!(firsts.eq([2_127_577_531_146_292_348, 18_387_359_777_056_627_152]));
    }

    #[test]
    fn a_sample_has_each_item_about_as_often() {
        let mut chosen = [0; 10];
        for seed in 0..1000 {
            let sample = Random::new(seed).sample((0..10).collect(), 3);
            assert!(sample.len() == 3 && (1..3).all(|at| !sample[..at].contains(&sample[at])));
            sample.into_iter().for_each(|item: usize| chosen[item] += 1);
        }
        assert!(chosen.iter().all(|times| (250..350).contains(times)), "{chosen:?}");
        assert_eq!([0, 9].map(|size| Random::new(7).sample(vec![1; 6], size).len()), [0, 6]);
    }
}
