//! The report as one page that needs no other file. All of the user's text goes through `escape`.

use std::fmt::{self, Write};

use html_escape::encode_quoted_attribute as escape;
use rustc_hash::FxHashMap;

use super::{WHOSE_FIGURES, bytes, count_text, grouped, measures};
use crate::report::{Line, cost_name};
use crate::{Cost, Report, TypeDrawing};

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

pub(super) fn write(out: &mut String, report: &Report) -> fmt::Result {
    let title = report.files.iter().map(|file| file.path.as_str()).collect::<Vec<_>>().join(", ");
    let title = escape(&title);
    writeln!(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
    writeln!(out, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")?;
    writeln!(out, "<title>apus explain: {title}</title>\n<style>\n{STYLE}</style>")?;
    writeln!(out, "<header><h1>{title}</h1><p>{}</p></header>", report.headline())?;
    if let Some(failure) = &report.failure {
        writeln!(out, "<p class=\"failure\">{}</p>", escape(failure))?;
    }
    totals(out, report)?;
    let lines = report.lines(&report.findings);
    hot_lines(out, report, &lines)?;
    source(out, report, &lines)?;
    comparison(out, report)?;
    if !report.types.is_empty() {
        writeln!(out, "<h2>Layouts</h2>\n<div class=\"cards\">")?;
        report.types.iter().try_for_each(|it| drawing(out, it))?;
        writeln!(out, "</div>")?;
    }
    writeln!(out, "<script>\n{SCRIPT}</script>\n</html>")
}

/// Sets what is between backticks as code.
fn prose(text: &str) -> String {
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 0 { escape(part).into_owned() } else { format!("<code>{}</code>", escape(part)) }
    };
    text.split('`').enumerate().map(part).collect()
}

fn anchor(line: &Line<'_>) -> String {
    format!("{}-{}", line.file.id, line.number)
}

fn totals(out: &mut String, report: &Report) -> fmt::Result {
    writeln!(out, "<ul class=\"totals\">")?;
    for (&cost, &count) in report.totals.iter().flatten().filter(|(_, count)| count.times > 0) {
        writeln!(out, "<li><b>{}</b> {}</li>", count_text(count), cost_name(cost))?;
    }
    writeln!(out, "</ul>")
}

fn hot_lines(out: &mut String, report: &Report, lines: &[Line<'_>]) -> fmt::Result {
    if lines.is_empty() {
        return writeln!(out, "<p>No costs remain.</p>");
    }
    let is_present = |&cost: &Cost| lines.iter().flat_map(|line| &line.findings).any(|it| it.cost == cost);
    let columns: Vec<Cost> = Cost::ALL.into_iter().filter(is_present).collect();
    let has_bytes = report.totals.is_some();
    writeln!(out, "<h2>Hot lines</h2>\n<div class=\"scroll\"><table id=\"hot\"><thead><tr>")?;
    for name in ["line", "source"]
        .into_iter()
        .chain(columns.iter().map(|&cost| cost_name(cost)))
        .chain(has_bytes.then_some("bytes"))
    {
        writeln!(out, "<th><button>{}</button></th>", name.replace('_', " "))?;
    }
    writeln!(out, "</tr></thead><tbody>")?;
    for line in lines {
        let place = if report.files.len() == 1 {
            line.number.to_string()
        } else {
            format!("{}:{}", line.file.path, line.number)
        };
        write!(
            out,
            "<tr><td data-key=\"{}\"><a href=\"#{}\">{}</a></td>",
            line.number,
            anchor(line),
            escape(&place)
        )?;
        write!(out, "<td class=\"text\"><code>{}</code></td>", escape(line.text().trim()))?;
        let summaries = line.summaries();
        for &cost in &columns {
            let (key, text) = match summaries.iter().find(|it| it.cost == cost).map(|it| it.count) {
                Some(Some(count)) => (count.times, grouped(count.times)),
                Some(None) => (1, "●".to_owned()),
                None => (0, String::new()),
            };
            write!(out, "<td data-key=\"{key}\">{text}</td>")?;
        }
        if has_bytes {
            let allocated: u64 = summaries.iter().filter_map(|it| it.count).map(|count| count.bytes).sum();
            write!(
                out,
                "<td data-key=\"{allocated}\">{}</td>",
                if allocated > 0 { bytes(allocated) } else { String::new() }
            )?;
        }
        writeln!(out, "</tr>")?;
    }
    writeln!(out, "</tbody></table></div>")
}

fn comparison(out: &mut String, report: &Report) -> fmt::Result {
    if report.comparison.is_empty() {
        return Ok(());
    }
    writeln!(out, "<h2>Levels and scopes</h2>\n<p>{}</p>\n<div class=\"cards\">", escape(WHOSE_FIGURES))?;
    for measure in measures(&report.comparison) {
        let largest = measure.values.iter().map(|it| it.0).fold(f64::MIN_POSITIVE, f64::max);
        writeln!(out, "<figure class=\"chart\"><figcaption>{}</figcaption>", measure.name)?;
        for (variant, (amount, text)) in report.comparison.iter().zip(&measure.values) {
            let share = amount / largest * 100.0;
            writeln!(
                out,
                "<span>{}</span><i style=\"width:{share:.1}%\"></i><b>{text}</b>",
                variant.configuration
            )?;
        }
        writeln!(out, "</figure>")?;
    }
    writeln!(out, "</div>")
}

fn source(out: &mut String, report: &Report, lines: &[Line<'_>]) -> fmt::Result {
    let removed_lines = report.lines(report.removed.as_deref().unwrap_or_default());
    let [costly, removed] = [lines, &removed_lines].map(|lines| {
        lines.iter().map(|line| ((line.file.id, line.number), line)).collect::<FxHashMap<_, _>>()
    });
    let hottest = lines.first().map_or(1, Line::heat) as f64;
    for file in &report.files {
        writeln!(out, "<h2>{}</h2>\n<div class=\"source\">", escape(&file.path))?;
        for (number, text) in (1..).zip(&file.lines) {
            let line = costly.get(&(file.id, number));
            // The root keeps a warm line visible beside a hot one.
            let heat = line.map_or(0.0, |line| 0.08 + 0.92 * (line.heat() as f64 / hottest).sqrt());
            let id = format!("{}-{number}", file.id);
            writeln!(
                out,
                "<div class=\"line\" id=\"{id}\" style=\"--heat:{heat:.2}\"><span>{number}</span><code>{}</code></div>",
                escape(text)
            )?;
            line.into_iter().try_for_each(|line| notes(out, line, "notes"))?;
            removed
                .get(&(file.id, number))
                .into_iter()
                .try_for_each(|line| notes(out, line, "notes removed"))?;
        }
        writeln!(out, "</div>")?;
    }
    Ok(())
}

fn notes(out: &mut String, line: &Line<'_>, class: &str) -> fmt::Result {
    writeln!(out, "<ul class=\"{class}\">")?;
    for summary in line.summaries() {
        let count = summary.count.map_or(String::new(), |count| format!(" × {}", count_text(count)));
        writeln!(
            out,
            "<li><b>{}{count}</b> {}</li>",
            cost_name(summary.cost),
            prose(&summary.reasons.join("; "))
        )?;
    }
    for advice in line.advice() {
        writeln!(out, "<li class=\"advice\"><b>advice</b> {}</li>", prose(advice))?;
    }
    writeln!(out, "</ul>")
}

fn drawing(out: &mut String, drawing: &TypeDrawing) -> fmt::Result {
    writeln!(out, "<figure class=\"layout\"><figcaption>{}</figcaption>", escape(&drawing.name))?;
    let share = |amount: u64| amount as f64 / drawing.size.max(1) as f64 * 100.0;
    for segment in &drawing.segments {
        let (left, width, kind) = (share(segment.offset), share(segment.size), segment.kind.name());
        write!(out, "<span>{} +{}</span>", segment.offset, segment.size)?;
        write!(
            out,
            "<div><i class=\"{kind}\" style=\"margin-left:{left:.1}%;width:{width:.1}%\"></i></div>"
        )?;
        writeln!(out, "<code>{}</code>", escape(&segment.label))?;
    }
    writeln!(out, "<p>{}</p>", escape(&drawing.facts.join(" ")))?;
    for table in &drawing.tables {
        writeln!(out, "<p><b>{}</b>", escape(&table.title))?;
        for (member, function) in &table.entries {
            writeln!(out, "<br><code>{} → {}</code>", escape(member), escape(function))?;
        }
        writeln!(out, "</p>")?;
    }
    writeln!(out, "</figure>")
}
