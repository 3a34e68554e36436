//! One way to name the values of an enum, for the command line, Python and stored files alike.

use crate::Error;

/// Gives an enum that derives strum's `VariantArray` and `IntoStaticStr` its `ALL`, `name`,
/// `Display` and `FromStr`. `$what` is its word in a message.
#[macro_export]
#[doc(hidden)]
macro_rules! names {
    ($type:ty, $what:literal) => {
        impl $type {
            /// Every value, in the order of the definition.
            pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

            /// The name that the command line and its output use.
            pub fn name(self) -> &'static str {
                self.into()
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }

        /// Reads a name, in either case.
        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(word: &str) -> Result<Self, $crate::Error> {
                $crate::names::find(word, $what, Self::ALL, Self::name)
            }
        }
    };
}

/// The one of `all` that has this name, or an error that lists the names.
pub fn find<T: Copy>(
    word: &str,
    what: &str,
    all: &[T],
    name: fn(T) -> &'static str,
) -> Result<T, Error> {
    all.iter().copied().find(|&one| name(one).eq_ignore_ascii_case(word.trim())).ok_or_else(|| {
        let names = Vec::from_iter(all.iter().copied().map(name)).join(", ");
        Error::InvalidRequest(format!("there is no {what} {word:?}: choose from {names}"))
    })
}
