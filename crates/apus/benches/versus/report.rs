//! The results as Markdown tables and as a chart.

use crate::Comparison;

impl Comparison {
    fn speedup(&self) -> f64 {
        self.swiftc.seconds / self.apus.seconds
    }

    fn memory_share(&self) -> f64 {
        self.apus.mebibytes / self.swiftc.mebibytes
    }
}

fn groups(comparisons: &[Comparison]) -> impl Iterator<Item = &[Comparison]> {
    comparisons.chunk_by(|a, b| a.group == b.group)
}

fn geometric_mean(group: &[Comparison], ratio: fn(&Comparison) -> f64) -> f64 {
    (group.iter().map(|comparison| ratio(comparison).ln()).sum::<f64>() / group.len() as f64).exp()
}

/// A summary of each group, and then every program.
pub fn tables(comparisons: &[Comparison]) -> String {
    let mut text =
        "| Group | Programs | Mean speed-up | Least speed-up | Mean share of swiftc's memory |\n".to_owned();
    text += "| --- | ---: | ---: | ---: | ---: |\n";
    for group in groups(comparisons) {
        text += &format!(
            "| {} | {} | {:.2}x | {:.2}x | {:.0}% |\n",
            group[0].group,
            group.len(),
            geometric_mean(group, Comparison::speedup),
            group.iter().map(Comparison::speedup).fold(f64::INFINITY, f64::min),
            geometric_mean(group, Comparison::memory_share) * 100.0
        );
    }
    text += "\n| Program | swiftc (s) | apus (s) | Speed-up | swiftc (MiB) | apus (MiB) |\n";
    text += "| --- | ---: | ---: | ---: | ---: | ---: |\n";
    for comparison @ Comparison { group, name, swiftc, apus } in comparisons {
        text += &format!(
            "| {group}/{name} | {:.3} | {:.3} | {:.2}x | {:.0} | {:.0} |\n",
            swiftc.seconds,
            apus.seconds,
            comparison.speedup(),
            swiftc.mebibytes,
            apus.mebibytes
        );
    }
    text
}

/// An SVG image with a row for each group: a dot for each program, and a bar at the mean.
pub fn chart(comparisons: &[Comparison]) -> String {
    const WIDTH: f64 = 760.0;
    const LEFT: f64 = 110.0;
    const ROW: f64 = 44.0;
    /// The axis is logarithmic. A program beyond it is drawn at its end.
    const TICKS: [f64; 7] = [0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
    let (least, most) = (TICKS[0], TICKS[TICKS.len() - 1]);
    let x = |ratio: f64| LEFT + (WIDTH - LEFT - 30.0) * (ratio.clamp(least, most) / least).log(most / least);
    let bottom = ROW * (groups(comparisons).count() as f64 + 0.8);

    let mut lines = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{:.0}" font-family="sans-serif" font-size="13">"#, bottom + 30.0),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        r#"<text x="10" y="20">How many times faster than swiftc -O -wmo: each program, and the geometric mean</text>"#.to_owned(),
    ];
    for tick in TICKS {
        let (x, colour) = (x(tick), if tick == 1.0 { "black" } else { "lightgray" });
        lines.push(format!(r#"<path d="M{x:.0} 32V{bottom:.0}" stroke="{colour}"/>"#));
        lines.push(format!(
            r#"<text x="{x:.0}" y="{:.0}" text-anchor="middle">{tick}x</text>"#,
            bottom + 18.0
        ));
    }
    for (row, group) in (1..).zip(groups(comparisons)) {
        let (y, mean) = (ROW * (f64::from(row) + 0.4), geometric_mean(group, Comparison::speedup));
        let title = group[0].group.replace('&', "&amp;").replace('<', "&lt;");
        lines.push(format!(r#"<text x="10" y="{:.0}">{title}</text>"#, y + 4.0));
        for speedup in group.iter().map(Comparison::speedup) {
            lines.push(format!(
                r#"<circle cx="{:.0}" cy="{y:.0}" r="5" fill="steelblue" opacity="0.6"/>"#,
                x(speedup)
            ));
        }
        lines.push(format!(
            r#"<path d="M{:.0} {:.0}v20" stroke="orangered" stroke-width="3"/>"#,
            x(mean),
            y - 10.0
        ));
        lines.push(format!(
            r#"<text x="{:.0}" y="{:.0}" text-anchor="middle">{mean:.1}x</text>"#,
            x(mean),
            y - 13.0
        ));
    }
    lines.join("\n") + "\n</svg>\n"
}
