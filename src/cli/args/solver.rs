//! What `solve` and `compare` share: the names of the methods, and a limit on their steps.

use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use queens::solve::Method;

use super::values::whole_number;

/// A parser of a method's name, which also lists them for the help.
pub fn method() -> impl TypedValueParser<Value = &'static Method> {
    let described = |method: &Method| {
        let help = format!("{}, up to n = {}", method.summary(), method.max_n());
        PossibleValue::new(method.name()).help(help)
    };
    PossibleValuesParser::new(Method::all().iter().map(described))
        .try_map(|name| Method::named(&name))
}

#[derive(clap::Args)]
pub struct StepLimitArg {
    /// Give up after this many steps. Unlike a time, that is the same on every machine
    #[arg(long, value_name = "STEPS", allow_negative_numbers = true, value_parser = steps)]
    pub step_limit: Option<u64>,
}

fn steps(text: &str) -> Result<u64, String> {
    whole_number(text, "the step limit", 1..=u64::MAX)
}

/// The limits in words: "10s", or "10s or 5000 steps".
pub fn limits(time: Option<Duration>, steps: Option<u64>) -> String {
    let time = time.map(|time| humantime::format_duration(time).to_string());
    let limits: Vec<_> =
        time.into_iter().chain(steps.map(|steps| format!("{steps} steps"))).collect();
    limits.join(" or ")
}
