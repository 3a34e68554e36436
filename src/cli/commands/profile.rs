//! `queens profile`

use std::io::{self, Write};

use queens::study::Profile;
use serde::Serialize;

use crate::cli::args::{self, KernelArg, PlotArg, StudyArgs};
use crate::cli::failure::Failure;
use crate::cli::output::plot::{Axis, Mark, Plot, Series};
use crate::cli::output::{self, Column, Report, Table};

/// Count the nodes at each depth of the plain search tree
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  queens profile 8\n  queens profile 16 --plot tree.svg")]
pub struct Args {
    /// The side of the board, from 0 to 32
    #[arg(allow_negative_numbers = true, value_parser = args::board_size)]
    n: u32,

    #[command(flatten)]
    kernel: KernelArg,
    #[command(flatten)]
    plot: PlotArg,
    #[command(flatten)]
    study: StudyArgs,
}

/// Counts are strings, because many JSON readers round above 2^53.
#[derive(Serialize)]
struct ProfileReport<'a> {
    n: u32,
    nodes_by_depth: Vec<String>,
    total_nodes: String,
    seconds: f64,
    kernel: &'static str,
    #[serde(skip)]
    profile: &'a Profile,
}

#[derive(Serialize)]
struct Level {
    n: u32,
    depth: u32,
    nodes: u128,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (n, plot_file) = (args.n, args.plot.check()?);
    let profile = args.study.start(n).profile_on(n, args.kernel.kernel.0)?;
    let drawn = plot_file.map_or(Ok(()), |file| file.write(&plot(n, &profile)));
    let report = ProfileReport {
        n,
        nodes_by_depth: profile.nodes.iter().map(u128::to_string).collect(),
        total_nodes: profile.total().to_string(),
        seconds: profile.elapsed.as_secs_f64(),
        kernel: profile.kernel.name(),
        profile: &profile,
    };
    drawn.and(output::print(args.study.format, &report))
}

impl Report for ProfileReport<'_> {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let (levels, total) = (&self.profile.nodes, self.profile.total());
        let table = Table::new([
            Column::number("depth", 0),
            Column::number("nodes", self.total_nodes.len()),
            Column::number("share", 6),
            Column::number("branching", 0),
        ]);
        table.write_header(out)?;
        for (depth, &nodes) in levels.iter().enumerate() {
            let share = output::percent(nodes as f64 / total as f64);
            let branching = (levels.get(depth + 1))
                .map_or(String::new(), |&next| format!("{:.2}", next as f64 / nodes as f64));
            table.write_row(out, &[depth.to_string(), nodes.to_string(), share, branching])?;
        }
        table.write_row(out, &["total", &self.total_nodes])
    }

    fn rows(&self) -> impl IntoIterator<Item: Serialize> {
        (0..).zip(&self.profile.nodes).map(|(depth, &nodes)| Level { n: self.n, depth, nodes })
    }
}

fn plot(n: u32, profile: &Profile) -> Plot {
    let points = (0..).zip(&profile.nodes).map(|(depth, &nodes)| (f64::from(depth), nodes as f64));
    Plot {
        title: format!("The search tree of the {n} × {n} board"),
        caption: format!(
            "Plain row-by-row backtracking, with no use of symmetry. Nodes in all: {}. Solutions: {}.",
            profile.total(),
            profile.nodes[n as usize],
        ),
        x: Axis::whole("depth (queens placed)"),
        y: Axis::log("nodes"),
        series: vec![Series::new("", Mark::Line, points)],
    }
}
