//! A report as text, as JSON and as a page.

mod json;
mod page;
mod terminal;

use crate::report::cost_name;
use crate::{Cost, Count, Report, Variant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Html,
}

/// How text for a terminal looks. The other formats always hold everything.
#[derive(Clone, Copy, Debug)]
pub struct Appearance {
    pub is_colored: bool,
    /// How many of the hottest lines to show; `None` for all.
    pub line_limit: Option<usize>,
}

const WHOSE_FIGURES: &str = "These are apus's figures. Narrow scopes show where the code depends on a closed world, not what Apple's compiler would do.";

impl Report {
    pub fn render(&self, format: Format, appearance: Appearance) -> String {
        let mut text = String::new();
        let written = match format {
            Format::Text => terminal::write(&mut text, self, appearance),
            Format::Json => json::write(&mut text, self),
            Format::Html => page::write(&mut text, self),
        };
        written.expect("writing to a string cannot fail");
        text
    }

    fn headline(&self) -> String {
        let how = if self.totals.is_some() { "counted in one run" } else { "that remain in the code" };
        format!(
            "Costs {how}, at {} with scope {}",
            self.configuration.level_name(),
            self.configuration.scope_name()
        )
    }
}

/// One row of a comparison.
struct Measure {
    name: &'static str,
    /// For each variant, the amount and its text.
    values: Vec<(f64, String)>,
}

/// Time and size, then each cost that any variant has.
fn measures(variants: &[Variant]) -> Vec<Measure> {
    let measure = |name, of: &dyn Fn(&Variant) -> (f64, String)| Measure {
        name,
        values: variants.iter().map(of).collect(),
    };
    let mut measures = vec![
        measure("time", &|it| (it.time.as_secs_f64(), format!("{:.1} ms", it.time.as_secs_f64() * 1e3))),
        measure("code size", &|it| (it.code_bytes as f64, bytes(it.code_bytes))),
    ];
    for cost in Cost::ALL.into_iter().filter(|cost| variants.iter().any(|it| it.totals[cost].times > 0)) {
        let times = |it: &Variant| (it.totals[&cost].times as f64, grouped(it.totals[&cost].times));
        measures.push(measure(cost_name(cost), &times));
    }
    measures
}

/// With commas between thousands.
fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

fn bytes(amount: u64) -> String {
    let units = [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
    match units.into_iter().find(|&(unit, _)| amount >= unit) {
        Some((unit, name)) => format!("{:.1} {name}", amount as f64 / unit as f64),
        None => format!("{amount} B"),
    }
}

fn count_text(count: Count) -> String {
    if count.bytes == 0 {
        grouped(count.times)
    } else {
        format!("{} ({})", grouped(count.times), bytes(count.bytes))
    }
}
