//! The command line, end to end. One test program, because each costs seconds to link.

mod apply_hide;
mod apply_label;
mod audit;
mod bench;
mod bench_saved;
mod check;
mod checkpoint;
#[cfg(unix)]
mod checkpoint_crash;
mod checkpoint_folder;
#[cfg(unix)]
mod checkpoint_lost;
mod common;
mod conventions;
mod count;
#[cfg(unix)]
mod examples;
#[cfg(target_os = "linux")]
mod gpu;
mod list;
mod merge;
mod position;
#[cfg(target_os = "linux")]
mod result_files;
mod solve;
mod split;
mod status;
mod stress;
mod study_estimate;
mod study_order;
mod study_profile;
#[cfg(unix)]
mod terminal;
mod variants;
