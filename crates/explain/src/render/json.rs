//! The report for other programs.

use std::fmt::{self, Write};

use serde_json::{Map, Value, json};

use crate::report::cost_name;
use crate::{Finding, Report, Totals, TypeDrawing, Variant};

pub(super) fn write(out: &mut String, report: &Report) -> fmt::Result {
    let sites =
        |findings: &[Finding]| -> Value { findings.iter().map(|finding| site(report, finding)).collect() };
    let mut root = json!({
        "sites": sites(&report.findings),
        "totals": report.totals.as_ref().map(totals).unwrap_or_default(),
    });
    if let Some(failure) = &report.failure {
        root["failure"] = json!(failure);
    }
    if let Some(removed) = &report.removed {
        root["removed"] = sites(removed);
    }
    if !report.comparison.is_empty() {
        root["comparison"] = report.comparison.iter().map(variant).collect();
    }
    if !report.types.is_empty() {
        root["types"] = report.types.iter().map(drawing).collect();
    }
    writeln!(out, "{root:#}")
}

fn site(report: &Report, finding: &Finding) -> Value {
    let mut site = json!({
        "file": report.file(finding.position.file).path,
        "line": finding.position.line,
        "column": finding.position.column,
        "kind": cost_name(finding.cost),
        "reason": finding.reason,
    });
    if let Some(count) = finding.count {
        site["count"] = json!(count.times);
        if count.bytes > 0 {
            site["bytes"] = json!(count.bytes);
        }
    }
    if let Some(advice) = &finding.advice {
        site["advice"] = json!(advice);
    }
    site
}

fn totals(totals: &Totals) -> Map<String, Value> {
    totals.iter().map(|(&cost, count)| (cost_name(cost).to_owned(), json!(count.times))).collect()
}

fn variant(variant: &Variant) -> Value {
    json!({
        "level": variant.configuration.level_name(),
        "scope": variant.configuration.scope_name(),
        "seconds": variant.time.as_secs_f64(),
        "code_bytes": variant.code_bytes,
        "totals": totals(&variant.totals),
    })
}

fn drawing(drawing: &TypeDrawing) -> Value {
    let segments = drawing
        .segments
        .iter()
        .map(|it| json!({"offset": it.offset, "size": it.size, "label": it.label, "kind": it.kind.name()}));
    let tables = drawing.tables.iter().map(|table| {
        let entries: Map<String, Value> =
            table.entries.iter().map(|(member, function)| (member.clone(), json!(function))).collect();
        json!({"title": table.title, "entries": entries})
    });
    json!({
        "name": drawing.name,
        "size": drawing.size,
        "facts": drawing.facts,
        "segments": segments.collect::<Value>(),
        "tables": tables.collect::<Value>(),
    })
}
