//! `queens estimate`

use std::f64::consts::LN_10;
use std::io::{self, Write};

use queens::Published;
use queens::study::Estimate;
use serde::Serialize;

use crate::cli::args::{self, StudyArgs};
use crate::cli::failure::Failure;
use crate::cli::output::{self, Report};

/// Estimate the number of solutions by Monte Carlo, for boards too large to count
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queens estimate 27\n  queens estimate 100 --seed 7 --sweeps 20000"
)]
pub struct Args {
    /// The side of the board, from 0 to 100000
    #[arg(allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| args::whole_number(text, "n", 0..=Estimate::MAX_N))]
    n: u32,

    /// Estimate the number of Latin squares of order n instead, for n up to 256
    #[arg(long)]
    latin: bool,

    /// The same seed and sweeps give the same result, on any number of threads
    #[arg(long, default_value_t = 1, allow_negative_numbers = true, value_parser = args::seed)]
    seed: u64,

    /// Sweeps over the board for each of the 64 chains. Four times as many halve the error [default: by n]
    #[arg(long, allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| args::whole_number(text, "the sweeps", Estimate::SWEEPS))]
    sweeps: Option<u64>,

    #[command(flatten)]
    study: StudyArgs,
}

/// Counts are strings: most are too large for any JSON reader's numbers.
#[derive(Serialize)]
struct EstimateReport {
    n: u32,
    ln_count: Option<f64>,
    ln_count_error: f64,
    count: String,
    exact_count: Option<String>,
    ln_exact_count: Option<f64>,
    confirmation: Option<&'static str>,
    asymptotic_count: String,
    ln_asymptotic_count: f64,
    seed: u64,
    chains: usize,
    sweeps: u64,
    enough_sweeps: bool,
    seconds: f64,
    /// `seed` is a number, which many readers round.
    seed_exact: String,
    /// Q for the queens, and L for Latin squares.
    #[serde(skip)]
    symbol: char,
}

/// What is counted, and what is known of the count.
struct Subject {
    symbol: char,
    /// Its digits, and how well it is confirmed.
    published: Option<(String, &'static str)>,
    ln_asymptotic_count: f64,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (estimate, subject) = estimate(args)?;
    if !estimate.has_enough_sweeps() {
        let needed = estimate.least_sweeps;
        let way = if subject.symbol == 'Q' { "low" } else { "off" };
        let risk = format!("the estimate may be {way} by more than its error says");
        output::message("warning", format!("with fewer than {needed} sweeps, {risk}"));
    }
    output::print(args.study.format, &report(args, &estimate, subject))
}

fn estimate(args: &Args) -> Result<(Estimate, Subject), Failure> {
    let (&Args { n, seed, sweeps, .. }, mut study) = (args, args.study.start(args.n));
    if args.latin {
        let published = Estimate::published_latin(n).map(|count| (count.into(), "in the OEIS"));
        let subject = Subject {
            symbol: 'L',
            published,
            ln_asymptotic_count: Estimate::ln_asymptotic_latin(n),
        };
        return Ok((study.estimate_latin(n, seed, sweeps)?, subject));
    }
    let published = Published::solutions(n)
        .map(|exact| (exact.count.to_string(), exact.confirmation.description()));
    let subject =
        Subject { symbol: 'Q', published, ln_asymptotic_count: Estimate::ln_asymptotic(n) };
    Ok((study.estimate(n, seed, sweeps)?, subject))
}

fn report(args: &Args, estimate: &Estimate, subject: Subject) -> EstimateReport {
    let finite = |ln: f64| ln.is_finite().then_some(ln);
    let Subject { symbol, published, ln_asymptotic_count } = subject;
    let (exact_count, confirmation) = published.unzip();
    EstimateReport {
        n: args.n,
        ln_count: finite(estimate.ln_count),
        ln_count_error: estimate.ln_count_error,
        count: scientific(estimate.ln_count),
        ln_exact_count: (exact_count.as_ref())
            .and_then(|digits| finite(digits.parse::<f64>().ok()?.ln())),
        exact_count,
        confirmation,
        asymptotic_count: scientific(ln_asymptotic_count),
        ln_asymptotic_count,
        seed: args.seed,
        chains: estimate.chains,
        sweeps: estimate.sweeps,
        enough_sweeps: estimate.has_enough_sweeps(),
        seconds: estimate.elapsed.as_secs_f64(),
        seed_exact: args.seed.to_string(),
        symbol,
    }
}

impl Report for EstimateReport {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let &EstimateReport { n, ln_count_error: error, seed, chains, sweeps, symbol, .. } = self;
        let Some(ln_count) = self.ln_count else {
            return writeln!(out, "Q({n}) = 0: the {n} × {n} board has no solution");
        };
        if chains == 0 {
            return writeln!(
                out,
                "{symbol}({n}) = {:.0}, exactly: there is nothing to estimate",
                ln_count.exp()
            );
        }

        // As far as the error's second digit.
        let decimals = (1.0 - error.log10().floor()).clamp(0.0, 12.0) as usize;
        let [low, high] = [-2.0, 2.0].map(|errors| scientific(ln_count + errors * error));
        let (ln_label, label) = (format!("ln {symbol}({n})"), format!("{symbol}({n})"));
        let mut fields = vec![
            (
                ln_label.as_str(),
                format!("{ln_count:.decimals$} ± {error:.decimals$} (one standard error)"),
            ),
            (label.as_str(), format!("{} (95%: {low} to {high})", self.count)),
        ];
        if let (Some(count), Some(ln_exact), Some(confirmation)) =
            (&self.exact_count, self.ln_exact_count, self.confirmation)
        {
            let distance = (ln_count - ln_exact).abs() / error;
            let away = format!("{distance:.1} standard errors away");
            fields.push((
                "exact",
                format!("{count} ({confirmation}), ln {ln_exact:.decimals$}: {away}"),
            ));
        }
        let (asymptotic, ln_asymptotic) = (&self.asymptotic_count, self.ln_asymptotic_count);
        fields.extend([
            ("asymptotic", format!("{asymptotic}, ln {ln_asymptotic:.decimals$}")),
            ("sampling", format!("{chains} chains of {sweeps} sweeps, seed {seed}")),
            ("time", output::duration(self.seconds)),
        ]);
        output::fields(out, &fields)
    }
}

/// e^`ln` to four digits, however far past the range of `f64` it is.
fn scientific(ln: f64) -> String {
    if !ln.is_finite() {
        return "0".into();
    }
    let exponent = (ln / LN_10).floor();
    match format!("{:.3}", (ln - exponent * LN_10).exp()).as_str() {
        "10.000" => format!("1.000e{}", exponent as i64 + 1),
        digits => format!("{digits}e{}", exponent as i64),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scientific_notation_rounds_and_has_no_ceiling() {
        let logarithms =
            [0.0, 92f64.ln(), 99_999f64.ln(), 0.25f64.ln(), 2f64.ln() + 31_560.0 * LN_10];
        let expected = ["1.000e0", "9.200e1", "1.000e5", "2.500e-1", "2.000e31560"];
        assert_eq!(logarithms.map(scientific), expected);
    }
}
