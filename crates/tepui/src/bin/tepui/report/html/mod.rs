//! `tepui report --html`: the comparison as one page that needs no other file.

mod plots;

use std::collections::BTreeMap;
use std::fmt::Write;

use html_escape::encode_text;

use super::summary::{Change, Comparison, Measure};
use super::table::{Key, printable};

/// `names` are those of the two files.
pub fn page(comparison: &Comparison, names: [&str; 2]) -> Result<String, String> {
    let [before, after] = names.map(text);
    let (style, script) = (include_str!("page.css"), include_str!("page.js"));
    let plots = comparison.measures.iter().map(section);
    let plots: String = plots.collect::<Result<_, _>>()?;
    let (totals, table) = (totals(comparison), table(comparison));
    Ok(format!(
        r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{before} → {after}</title>
<style>
{style}</style>
<h1><code>{before}</code> → <code>{after}</code></h1>
{totals}{plots}<h2>Shaders</h2>
<p class="controls">
<label>Name <input id="name" type="search"></label>
<label>Show <select id="show">
<option value="">all<option>helped<option value="hurt">HURT<option value="lost">LOST<option value="gained">GAINED
</select></label>
<output id="count"></output>
</p>
{table}<script>
{script}</script>
</html>
"#
    ))
}

/// A name from a CSV file, which must stay text.
fn text(name: &str) -> String {
    encode_text(&printable(name)).into_owned()
}

fn totals(comparison: &Comparison) -> String {
    let mut html = String::from(
        "<table id=\"totals\">\n<tr><th>total in shared programs<th>before<th>after<th>change\
        <th>in affected programs<th>helped<th>HURT\n",
    );
    for measure in &comparison.measures {
        let (total, affected) = (cells(measure.total), percent_cell(measure.affected()));
        let (helped, hurt) = (measure.helped.len(), measure.hurt.len());
        let name = text(measure.name);
        let _ = writeln!(
            html,
            "<tr><td>{name}{total}{affected}<td>{helped}<td>{hurt}"
        );
    }
    let (lost, gained) = (comparison.lost.len(), comparison.gained.len());
    let _ = write!(
        html,
        "</table>\n<p>Less is better. LOST: {lost}. GAINED: {gained}."
    );
    if !comparison.unmatched.is_empty() {
        let names = text(&comparison.unmatched.join(", "));
        let _ = write!(html, " In one file only, and not compared: {names}.");
    }
    html + "\n"
}

/// A column that has not changed has nothing to plot.
fn section(measure: &Measure) -> Result<String, String> {
    if measure.helped.is_empty() && measure.hurt.is_empty() {
        return Ok(String::new());
    }
    let changes: Vec<Change> = measure.rows.iter().map(|row| row.1).collect();
    let failure = |error| format!("cannot plot `{}`: {error}", printable(measure.name));
    let scatter = plots::scatter(&changes).map_err(failure)?;
    let histogram = plots::histogram(&changes).map_err(failure)?;
    Ok(format!(
        r#"<h2>{}</h2>
<div class="plots">
<figure>{scatter}<figcaption>Each stage. Those below the line are <span class="helped">helped</span>, and those above it <span class="hurt">HURT</span>.</figcaption></figure>
<figure>{histogram}<figcaption>The stages that changed. A rise past 100% is in the last bar.</figcaption></figure>
</div>
"#,
        text(measure.name)
    ))
}

fn table(comparison: &Comparison) -> String {
    let mut rows: BTreeMap<&Key, String> = BTreeMap::new();
    let mut html = String::from("<table id=\"shaders\">\n<thead><tr><td>");
    for measure in &comparison.measures {
        let _ = write!(html, "<th colspan=\"3\">{}", text(measure.name));
        for &(key, change) in &measure.rows {
            rows.entry(key).or_default().push_str(&cells(change));
        }
    }
    let count = comparison.measures.len();
    for (keys, word) in [(&comparison.lost, "LOST"), (&comparison.gained, "GAINED")] {
        let (class, span) = (word.to_lowercase(), 3 * count);
        let cell = format!("<td class=\"{class}\" colspan=\"{span}\">{word}");
        rows.extend(keys.iter().map(|&key| (key, cell.clone())));
    }
    html.push_str("\n<tr>");
    let titles = std::iter::repeat_n(["before", "after", "change"], count).flatten();
    for title in ["shader"].into_iter().chain(titles) {
        let _ = write!(html, "<th><button>{title}</button>");
    }
    html.push_str("\n<tbody>\n");
    for (key, cells) in rows {
        let _ = writeln!(html, "<tr><td>{}{cells}", text(&key.to_string()));
    }
    html + "</table>\n"
}

fn cells(change: Change) -> String {
    let percent = percent_cell(change);
    format!("<td>{}<td>{}{percent}", change.before, change.after)
}

fn percent_cell(change: Change) -> String {
    match change.percent() {
        0.0 => "<td class=\"same\">0%".to_owned(),
        f64::INFINITY => "<td class=\"hurt\">+∞".to_owned(),
        percent if percent < 0.0 => format!("<td class=\"helped\">{percent:.2}%"),
        percent => format!("<td class=\"hurt\">+{percent:.2}%"),
    }
}
