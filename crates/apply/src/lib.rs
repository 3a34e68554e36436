//! Other uses of the queens, each after a paper. The counter depends on none of them.
//!
//! A [`Labeler`](label::Labeler) finds a queen labeling of a [`Digraph`](label::Digraph). With a
//! [`Key`](hide::Key), a [`Picture`](hide::Picture) hides a message and gives it back.
//!
//! ```
//! use queens_apply::label::{EdgeList, Header, Labeler, Outcome};
//!
//! let square = EdgeList::parse("a b\nb c\nc d\nd a", Header::Detect)?.digraph;
//! let Outcome::Labeled(labeling) = Labeler::new().label(&square)? else { panic!() };
//! assert_eq!(labeling.labels, [1, 2, 4, 3]);
//! # Ok::<(), queens_count::Error>(())
//! ```

#![forbid(unsafe_code)]

pub mod hide;
pub mod label;
