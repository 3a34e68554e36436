//! The engines, by name.

use std::fmt;

/// An algorithm that counts. All engines give the same counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
pub enum Engine {
    /// The row-by-row search, which visits every solution.
    Dfs,
    /// The colour split, which counts pairs of half-boards without visiting the solutions.
    Split,
}

queens_board::names!(Engine, "engine");

impl Engine {
    /// The fastest on the plain n × n board.
    pub(super) fn fastest(n: u32) -> Self {
        const SPLIT_IS_FASTER_FROM: u32 = 14;
        if n >= SPLIT_IS_FASTER_FROM { Self::Split } else { Self::Dfs }
    }
}

/// Something in a request that only one engine can do.
#[derive(Clone, Copy)]
pub(crate) struct Need {
    pub what: &'static str,
    pub engine: Engine,
}

impl fmt::Display for Need {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} needs the {} engine", self.what, self.engine)
    }
}
