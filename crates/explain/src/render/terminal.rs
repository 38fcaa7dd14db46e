//! The report as text: the hottest lines, each with what remains on it.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};

use super::{Appearance, WHOSE_FIGURES, count_text, measures};
use crate::layouts::SegmentKind;
use crate::report::{Line, cost_name};
use crate::{Finding, Report, TypeDrawing};

/// How many columns the bar of a layout has at most.
const BAR_WIDTH: u64 = 32;

const HEADING: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const COST: Style = AnsiColor::Yellow.on_default();
const ADVICE: Style = AnsiColor::Green.on_default();

struct Terminal<'a> {
    out: &'a mut String,
    report: &'a Report,
    appearance: Appearance,
}

pub(super) fn write(out: &mut String, report: &Report, appearance: Appearance) -> fmt::Result {
    let mut terminal = Terminal { out, report, appearance };
    for drawing in &report.types {
        terminal.drawing(drawing)?;
    }
    if !report.comparison.is_empty() {
        terminal.comparison()?;
    }
    let has_other_subject = !report.types.is_empty() || !report.comparison.is_empty();
    if !has_other_subject || report.totals.is_some() {
        terminal.heading(&report.headline())?;
        terminal.lines(&report.findings, "No costs remain.")?;
        terminal.totals()?;
    }
    if let Some(removed) = &report.removed {
        terminal.heading("Removed by the optimizer")?;
        terminal.lines(removed, "Nothing was removed.")?;
    }
    Ok(())
}

impl Terminal<'_> {
    /// Control characters in the user's text must not reach the terminal.
    fn paint(&self, style: Style, text: &str) -> String {
        let text = text.replace('\t', " ").replace(char::is_control, "\u{fffd}");
        if self.appearance.is_colored { format!("{style}{text}{style:#}") } else { text }
    }

    fn line(&mut self, style: Style, text: &str) -> fmt::Result {
        let text = self.paint(style, text);
        writeln!(self.out, "{text}")
    }

    fn heading(&mut self, text: &str) -> fmt::Result {
        if !self.out.is_empty() {
            writeln!(self.out)?;
        }
        self.line(HEADING, text)
    }

    fn lines(&mut self, findings: &[Finding], if_none: &str) -> fmt::Result {
        let lines = self.report.lines(findings);
        let shown = self.appearance.line_limit.unwrap_or(usize::MAX).min(lines.len());
        for line in &lines[..shown] {
            self.costly_line(line)?;
        }
        match lines.len() - shown {
            0 if lines.is_empty() => self.line(Style::new(), if_none),
            0 => Ok(()),
            hidden => {
                writeln!(self.out)?;
                self.line(FAINT, &format!("Lines not shown: {hidden}. Add --all to see them."))
            }
        }
    }

    fn costly_line(&mut self, line: &Line<'_>) -> fmt::Result {
        let place = self.paint(HEADING, &format!("{}:{}", line.file.path, line.number));
        let source = self.paint(Style::new(), line.text().trim());
        writeln!(self.out, "\n{place}  {source}")?;
        let summaries = line.summaries();
        let counts: Vec<String> =
            summaries.iter().map(|it| it.count.map_or(String::new(), |it| count_text(it) + "  ")).collect();
        let name_width = summaries.iter().map(|it| cost_name(it.cost).len()).max().unwrap_or(0);
        let count_width = counts.iter().map(String::len).max().unwrap_or(0);
        let reason_limit = if self.appearance.line_limit.is_some() { 1 } else { usize::MAX };
        for (summary, count) in summaries.iter().zip(&counts) {
            let mut lead = (cost_name(summary.cost), count.as_str());
            for reason in summary.reasons.iter().take(reason_limit) {
                let (name, reason) =
                    (self.paint(COST, &format!("{:name_width$}", lead.0)), self.paint(Style::new(), reason));
                writeln!(self.out, "    {name}  {:>count_width$}{reason}", lead.1)?;
                lead = ("", "");
            }
        }
        line.advice().into_iter().try_for_each(|advice| self.line(ADVICE, &format!("    advice: {advice}")))
    }

    fn totals(&mut self) -> fmt::Result {
        let Some(totals) = &self.report.totals else { return Ok(()) };
        let rows: Vec<Vec<String>> = (totals.iter().filter(|(_, count)| count.times > 0))
            .map(|(&cost, &count)| vec![cost_name(cost).to_owned(), count_text(count)])
            .collect();
        if !rows.is_empty() {
            self.heading("Totals")?;
            self.table(&rows)?;
        }
        self.report.failure.iter().try_for_each(|failure| self.heading(failure))
    }

    fn comparison(&mut self) -> fmt::Result {
        self.heading("Levels and scopes")?;
        let variants = &self.report.comparison;
        let header =
            std::iter::once(String::new()).chain(variants.iter().map(|it| it.configuration.to_string()));
        let mut rows: Vec<Vec<String>> = vec![header.collect()];
        for measure in measures(variants) {
            rows.push(
                std::iter::once(measure.name.to_owned())
                    .chain(measure.values.into_iter().map(|it| it.1))
                    .collect(),
            );
        }
        self.table(&rows)?;
        self.line(FAINT, WHOSE_FIGURES)
    }

    /// The first column is flush left, and the others right.
    fn table(&mut self, rows: &[Vec<String>]) -> fmt::Result {
        let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
        for row in rows {
            write!(self.out, "    {:1$}", row[0], width(0))?;
            (1..row.len()).try_for_each(|column| write!(self.out, "  {:>1$}", row[column], width(column)))?;
            writeln!(self.out)?;
        }
        Ok(())
    }

    fn drawing(&mut self, drawing: &TypeDrawing) -> fmt::Result {
        self.heading(&drawing.name)?;
        let width = drawing.size.min(BAR_WIDTH);
        let column = |offset: u64| (offset * width / drawing.size.max(1)) as usize;
        for segment in &drawing.segments {
            let (mark, style, note) = match segment.kind {
                SegmentKind::Plain => ("█", Style::new(), ""),
                SegmentKind::Counted => ("█", COST, "  (counted)"),
                SegmentKind::Overhead => ("▒", FAINT, ""),
                SegmentKind::Padding => ("░", FAINT, ""),
            };
            let start = column(segment.offset);
            let length = (column(segment.offset + segment.size) - start).max(usize::from(segment.size > 0));
            let bar = format!("{:start$}{}", "", mark.repeat(length));
            let (offset, size, width) = (segment.offset, segment.size, width as usize);
            self.line(style, &format!("    {offset:>5} +{size:<4} |{bar:width$}|  {}{note}", segment.label))?;
        }
        drawing.facts.iter().try_for_each(|fact| self.line(Style::new(), &format!("    {fact}")))?;
        for table in &drawing.tables {
            self.line(HEADING, &format!("    {}", table.title))?;
            for (member, function) in &table.entries {
                self.line(Style::new(), &format!("        {member} -> {function}"))?;
            }
        }
        Ok(())
    }
}
