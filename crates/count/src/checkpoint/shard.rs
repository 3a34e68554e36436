//! A fixed share of a count.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::run::{Plan, Unit};

/// One of K shares of a count's units, written `I/K` with I from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    index: u32,
    shards: u32,
}

impl Shard {
    /// The most shares that a count can be divided into.
    pub const MAX_SHARDS: u32 = 1_000_000;

    /// Share number `index`, from 1, of `shards`.
    ///
    /// # Errors
    ///
    /// Fails unless 1 ≤ `index` ≤ `shards` ≤ [`MAX_SHARDS`](Self::MAX_SHARDS).
    pub fn new(index: u32, shards: u32) -> Result<Self, Error> {
        let is_valid = (1..=shards).contains(&index) && shards <= Self::MAX_SHARDS;
        is_valid.then_some(Self { index, shards }).ok_or_else(malformed)
    }

    /// Which share this is, from 1.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many shares there are.
    pub fn shards(self) -> u32 {
        self.shards
    }

    /// Each unit, and its shard if the count is divided into `shards`.
    pub(super) fn of_units(
        plan: &dyn Plan,
        shards: Option<u32>,
    ) -> impl Iterator<Item = (Unit, Option<Self>)> {
        let dealt = shards.map(|shards| (shards, plan.shards(shards)));
        (0..plan.units()).map(move |unit| {
            let shard = |(shards, dealt): &(u32, Vec<u32>)| Self {
                index: dealt[unit as usize] + 1,
                shards: *shards,
            };
            (unit, dealt.as_ref().map(shard))
        })
    }
}

fn malformed() -> Error {
    Error::InvalidRequest(format!(
        "a shard is I/K, such as 3/16, with I from 1 to K and K at most {}",
        Shard::MAX_SHARDS
    ))
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number = |part: &str| part.trim().parse().map_err(|_| malformed());
        let (index, shards) = text.split_once('/').ok_or_else(malformed)?;
        Self::new(number(index)?, number(shards)?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.shards)
    }
}
