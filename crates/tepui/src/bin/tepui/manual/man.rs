//! `--man`

use roff::{Roff, bold, roman};

use super::{HELP, entries};

pub fn man_page() -> String {
    let mut page = Roff::new();
    let source = concat!("tepui ", env!("CARGO_PKG_VERSION"));
    page.control("TH", ["TEPUI", "1", "\"\"", source]);
    let mut paragraphs = HELP.split("\n\n");
    let summary = paragraphs.next().unwrap_or_default().replacen(':', " -", 1);
    page.control("SH", ["NAME"]).text([roman(summary)]);
    page.control("SH", ["SYNOPSIS"]);
    for line in paragraphs.next().unwrap_or_default().lines() {
        let call = line.trim_start_matches("Usage:").trim();
        page.text([roman(call)]).control("br", []);
    }
    page.control("SH", ["DESCRIPTION"]);
    for paragraph in paragraphs {
        let (title, rest) = paragraph.split_once('\n').unwrap_or_default();
        if let Some(statuses) = paragraph.strip_prefix("Exit status: ") {
            page.control("SH", ["EXIT STATUS"])
                .text([roman(statuses.trim())]);
        } else if rest.starts_with(' ') {
            section(&mut page, title, rest);
        } else {
            page.control("PP", []).text([roman(paragraph)]);
        }
    }
    page.render()
}

fn section(page: &mut Roff, title: &str, lines: &'static str) {
    page.control("SS", [title]);
    for entry in entries(lines.lines()) {
        match entry.flags {
            "" => page.control("PP", []),
            flags => page.control("TP", []).text([bold(flags)]),
        };
        page.text([roman(entry.text)]);
    }
}
