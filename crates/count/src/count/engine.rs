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
    /// The colour split for even n, which joins each half-board once however far it can slide.
    Sweep,
}

queens_board::names!(Engine, "engine");

impl Engine {
    /// The fastest for a CPU on the whole plain board. It depends on n alone.
    pub(crate) fn fastest(n: u32) -> Self {
        match n {
            ..14 => Self::Dfs,
            22.. if n.is_multiple_of(2) => Self::Sweep,
            _ => Self::Split,
        }
    }
}

/// Something in a request that only some engines can do.
#[derive(Clone, Copy)]
pub(crate) struct Need {
    pub what: &'static str,
    pub engines: &'static [Engine],
}

impl fmt::Display for Need {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Vec::from_iter(self.engines.iter().map(|engine| engine.name()));
        write!(formatter, "{} needs the {} engine", self.what, names.join(" or "))
    }
}
