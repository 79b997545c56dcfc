//! The help, and what is made from it so that they cannot disagree: the man page and completions.

mod completions;
mod man;

pub use completions::completions;
pub use man::man_page;

pub const HELP: &str = include_str!("../help.txt");

/// A line of the help's list of flags, or a remark among them.
struct Entry {
    /// Such as `-M, -MM` or `--emit=KIND`. It is empty for a remark.
    flags: &'static str,
    text: String,
}

/// The entries of some indented lines. A text may go on in lines that are indented further.
fn entries(lines: impl Iterator<Item = &'static str>) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for line in lines.filter_map(|line| line.strip_prefix("  ")) {
        match entries.last_mut() {
            Some(entry) if line.starts_with(' ') => {
                entry.text = format!("{} {}", entry.text, line.trim()).trim().to_owned();
            }
            _ => {
                let (flags, text) = match line.starts_with('-') {
                    true => line.split_once("  ").unwrap_or((line, "")),
                    false => ("", line),
                };
                let text = text.trim().to_owned();
                entries.push(Entry { flags, text });
            }
        }
    }
    entries
}
