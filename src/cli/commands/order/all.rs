//! `queens order N --all`

use std::io::{self, Write};

use queens::study::{OrderSurvey, StepCount};
use serde::Serialize;

use super::{Args, List};
use crate::cli::failure::Failure;
use crate::cli::output::plot::{Axis, Mark, Plot, Series};
use crate::cli::output::{self, Column, Format, Report, Table};

const MOST_TABLE_ROWS: u64 = 20;
const MOST_BAR_PAIRS: u64 = 50;

#[derive(Serialize)]
struct SurveyReport<'a> {
    n: u32,
    solvable: bool,
    orders: u64,
    corner_orders: u64,
    zero_step_orders: u64,
    mean_steps: f64,
    max_steps: u64,
    orders_at_max: usize,
    worst_orders: Vec<List<'a>>,
    worst_percent: Band,
    distribution: Vec<Band>,
    seconds: f64,
    #[serde(skip)]
    survey: &'a OrderSurvey,
}

/// The orders that take `steps` or, for a range, from `steps` on.
#[derive(Clone, Copy, Serialize)]
struct Band {
    steps: u64,
    orders: u64,
    corner_orders: u64,
}

impl Band {
    fn of(steps: u64, counts: &[StepCount]) -> Self {
        Self {
            steps,
            orders: counts.iter().map(|count| count.orders).sum(),
            corner_orders: counts.iter().map(|count| count.corner_orders).sum(),
        }
    }
}

pub fn run(args: &Args, n: u32) -> Result<(), Failure> {
    let plot_file = args.plot.check()?;
    let survey = args.study.start(n).survey_orders(n)?;
    let drawn = plot_file.map_or(Ok(()), |file| file.write(&plot(&survey)));
    drawn.and(output::print(args.study.format, &report(&survey, args.study.format)))
}

/// The distribution in ranges of this many steps, without the empty ones.
fn bands(survey: &OrderSurvey, width: u64) -> Vec<Band> {
    let ranges = survey.distribution.chunk_by(|a, b| a.steps / width == b.steps / width);
    ranges.map(|counts| Band::of(counts[0].steps / width * width, counts)).collect()
}

/// The narrowest round width that gives at most this many ranges.
fn band_width(survey: &OrderSurvey, most: u64) -> u64 {
    let mut widths = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    widths.find(|width| survey.max_steps() / width < most).expect("the widths have no end")
}

/// The worst hundredth of the orders, and all that tie with the last of them.
fn worst_percent(survey: &OrderSurvey, orders: u64) -> Band {
    let mut worse = 0;
    let first = survey.distribution.iter().rposition(|count| {
        worse += count.orders;
        100 * worse >= orders
    });
    let counts = &survey.distribution[first.unwrap_or(0)..];
    Band::of(counts[0].steps, counts)
}

fn report(survey: &OrderSurvey, format: Format) -> SurveyReport<'_> {
    let Band { orders, corner_orders, .. } = Band::of(0, &survey.distribution);
    let steps: u64 = survey.distribution.iter().map(|count| count.steps * count.orders).sum();
    SurveyReport {
        n: survey.n,
        solvable: survey.solvable,
        orders,
        corner_orders,
        zero_step_orders: survey.zero_step_orders(),
        mean_steps: steps as f64 / orders as f64,
        max_steps: survey.max_steps(),
        orders_at_max: survey.worst_orders.len(),
        worst_orders: survey.worst_orders.iter().map(|order| List(order.rows(), format)).collect(),
        worst_percent: worst_percent(survey, orders),
        distribution: bands(survey, 1),
        seconds: survey.elapsed.as_secs_f64(),
        survey,
    }
}

impl Report for SurveyReport<'_> {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        output::fields(out, &summary(self))?;
        writeln!(out)?;
        write_table(out, self.survey, self.orders)
    }

    fn rows(&self) -> impl IntoIterator<Item: Serialize> {
        &self.distribution
    }
}

fn summary(report: &SurveyReport) -> Vec<(&'static str, String)> {
    let worst = report.distribution[report.distribution.len() - 1];
    let corners = format!(
        "{} of all orders, {} of the worst 1%, {} of the {} worst",
        output::percent(report.corner_orders as f64 / report.orders as f64),
        output::percent(
            report.worst_percent.corner_orders as f64 / report.worst_percent.orders as f64
        ),
        worst.corner_orders,
        worst.orders,
    );
    let mut fields = vec![
        ("orders", report.orders.to_string()),
        ("with no step", report.zero_step_orders.to_string()),
        ("mean steps", format!("{:.1}", report.mean_steps)),
        ("most steps", report.max_steps.to_string()),
    ];
    let labels = std::iter::once("worst orders").chain(std::iter::repeat(""));
    fields.extend(labels.zip(report.worst_orders.iter().map(List::to_string)));
    fields.push(("begin in a corner", corners));
    if !report.solvable {
        fields.push(("solution", "none: the steps are those of the whole search".into()));
    }
    fields.push(("time", output::duration(report.seconds)));
    fields
}

fn write_table(out: &mut impl Write, survey: &OrderSurvey, orders: u64) -> io::Result<()> {
    let width = band_width(survey, MOST_TABLE_ROWS);
    let range = |first: u64| match width {
        1 => first.to_string(),
        _ => format!("{first}..{}", first + width - 1),
    };
    let table = Table::new([
        Column::number("steps", range(survey.max_steps()).len()),
        Column::number("orders", orders.to_string().len()),
        Column::number("from a corner", 0),
    ]);
    table.write_header(out)?;
    bands(survey, width).iter().try_for_each(|band| {
        table.write_row(
            out,
            &[range(band.steps), band.orders.to_string(), band.corner_orders.to_string()],
        )
    })
}

fn plot(survey: &OrderSurvey) -> Plot {
    let (n, width) = (survey.n, band_width(survey, MOST_BAR_PAIRS));
    let bands = bands(survey, width);
    let bars = |name: &str, side: f64, height: fn(&Band) -> u64| {
        let middle = |band: &Band| band.steps as f64 + (0.5 + 0.2 * side) * width as f64 - 0.5;
        let points = bands.iter().map(|band| (middle(band), height(band) as f64));
        Series::new(name, Mark::Bars { width: 0.4 * width as f64 }, points)
    };
    Plot {
        title: format!("Backtracking on the {n} × {n} board, in every order of the rows"),
        caption: format!(
            "A step is one queen taken back before the first solution. Columns are tried from left to right.\n\
             Orders: {}. With no step: {}. Most steps: {}. Steps in each pair of bars: {width}.",
            Band::of(0, &survey.distribution).orders,
            survey.zero_step_orders(),
            survey.max_steps(),
        ),
        x: Axis::whole("steps"),
        y: Axis::log("orders"),
        series: vec![
            bars("orders that begin in a corner", -1.0, |band| band.corner_orders),
            bars("other orders", 1.0, |band| band.orders - band.corner_orders),
        ],
    }
}
