//! Reads the CSV of `tepui stats`, also after a spreadsheet has saved it again.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::Path;

use csv::{ReaderBuilder, StringRecord, Trim};
use tepui::{MAX_SOURCE_BYTES, Stage};

use crate::input;

/// The columns that say what a row is about. Every other one is a count.
pub const KEY_COLUMNS: [&str; 3] = ["shader", "stage", "variant"];

/// How many lines of titles and notes may stand above the header.
const MAX_LINES_ABOVE: usize = 100;

/// One compiled stage.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    shader: String,
    stage: String,
    variant: String,
}

impl Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{} {} {}", self.shader, self.stage, self.variant);
        formatter.write_str(&printable(text.trim_end()))
    }
}

pub struct Row {
    line: usize,
    cells: StringRecord,
}

pub struct Table {
    pub name: String,
    /// In lower case, with underscores for spaces.
    columns: Vec<String>,
    pub rows: BTreeMap<Key, Row>,
}

impl Table {
    pub fn read(path: &Path) -> Result<Table, String> {
        let mut bytes = Vec::new();
        input::read(path, &mut bytes).map_err(|error| input::cannot_read(path, &error))?;
        let mut table = Table {
            name: path.display().to_string(),
            columns: Vec::new(),
            rows: BTreeMap::new(),
        };
        if bytes.len() > MAX_SOURCE_BYTES {
            return Err(format!(
                "`{}` has more than {MAX_SOURCE_BYTES} bytes",
                table.name
            ));
        }
        // The reader counts only line feeds as lines.
        let text = tepui_source::decode(&bytes)
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        let Some((lines_above, separator)) = find_header(&text) else {
            return Err(format!(
                "`{}` has no header with the columns `shader` and `stage`; it must be the CSV of `tepui stats`",
                table.name
            ));
        };
        let body = text
            .splitn(lines_above + 1, '\n')
            .last()
            .unwrap_or_default();
        let is_lossy =
            text.contains(char::REPLACEMENT_CHARACTER) && str::from_utf8(&bytes).is_err();
        for cells in records(body, separator) {
            let start = cells
                .position()
                .map_or(0, |position| position.byte() as usize);
            // A record's position lies before the empty lines that were skipped to reach it.
            let skipped = body[start..]
                .bytes()
                .take_while(|&byte| byte == b'\n')
                .count();
            let line = lines_above
                + skipped
                + cells
                    .position()
                    .map_or(0, |position| position.line() as usize);
            table
                .add(Row { line, cells }, is_lossy)
                .map_err(|fault| table.at(line, fault))?;
        }
        Ok(table)
    }

    /// The columns other than [`KEY_COLUMNS`].
    pub fn measures(&self) -> impl Iterator<Item = &str> {
        let columns = self.columns.iter().map(String::as_str);
        columns.filter(|column| !column.is_empty() && !KEY_COLUMNS.contains(column))
    }

    pub fn count(&self, row: &Row, column: &str) -> Result<u64, String> {
        let cell = self.cell(row, column);
        whole_number(cell)
            .map_err(|fault| self.at(row.line, format!("{}, {fault}", describe(column, cell))))
    }

    fn cell<'a>(&self, row: &'a Row, column: &str) -> &'a str {
        let position = self.columns.iter().position(|name| name == column);
        position
            .and_then(|position| row.cells.get(position))
            .unwrap_or_default()
    }

    fn at(&self, line: usize, fault: String) -> String {
        format!("{}:{line}: {fault}", self.name)
    }

    /// The first row is the header.
    fn add(&mut self, row: Row, is_lossy: bool) -> Result<(), String> {
        if self.columns.is_empty() {
            return self.set_columns(&row.cells);
        }
        let mut names = row.cells.iter().zip(&self.columns);
        let is_header_again = row.cells.len() == self.columns.len()
            && names.all(|(cell, name)| cell.eq_ignore_ascii_case(name));
        if is_header_again || row.cells.iter().all(str::is_empty) {
            return Ok(());
        }
        if row
            .cells
            .iter()
            .skip(self.columns.len())
            .any(|cell| !cell.is_empty())
        {
            return Err(format!(
                "this row has {} cells, but the header has {}",
                row.cells.len(),
                self.columns.len()
            ));
        }
        let [shader, stage, variant] = KEY_COLUMNS.map(|column| self.cell(&row, column));
        let key = Key {
            shader: shader.to_owned(),
            stage: stage.to_lowercase(),
            variant: variant.to_lowercase(),
        };
        if Stage::from_extension(&key.stage).is_none() {
            let found = describe("stage", stage);
            return Err(format!(
                "{found}, not a stage such as `frag`; remove rows of totals and notes"
            ));
        }
        if shader.is_empty() {
            return Err(describe("shader", shader));
        }
        if is_lossy && shader.contains(char::REPLACEMENT_CHARACTER) {
            return Err("the shader's name is not UTF-8; save the file as CSV in UTF-8".to_owned());
        }
        match self.rows.insert(key.clone(), row) {
            Some(earlier) => Err(format!("`{key}` is in line {} already", earlier.line)),
            None => Ok(()),
        }
    }

    fn set_columns(&mut self, header: &StringRecord) -> Result<(), String> {
        /// Far more than any target has.
        const MAX_COLUMNS: usize = 256;
        for name in header
            .iter()
            .map(|name| name.to_lowercase().replace(' ', "_"))
        {
            if !name.is_empty() && self.columns.contains(&name) {
                return Err(format!("two columns are called `{}`", printable(&name)));
            }
            if !name.is_empty() && self.columns.len() >= MAX_COLUMNS {
                return Err(format!("there are more than {MAX_COLUMNS} columns"));
            }
            self.columns.push(name);
        }
        Ok(())
    }
}

/// With text as its input and rows of any length, the reader has no way to fail.
fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All);
    builder
        .from_reader(text.as_bytes())
        .into_records()
        .flatten()
}

/// How many lines stand above the header, and what separates its cells.
fn find_header(text: &str) -> Option<(usize, u8)> {
    let is_header = |line: &str, separator: u8| {
        let cells = records(line, separator).next().unwrap_or_default();
        KEY_COLUMNS[..2]
            .iter()
            .all(|name| cells.iter().any(|cell| cell.eq_ignore_ascii_case(name)))
    };
    let mut lines = text.lines().take(MAX_LINES_ABOVE).enumerate();
    lines.find_map(|(index, line)| {
        Some((
            index,
            *b",;\t"
                .iter()
                .find(|&&separator| is_header(line, separator))?,
        ))
    })
}

/// A count, which a spreadsheet may have given groups of digits or decimal zeros.
fn whole_number(cell: &str) -> Result<u64, &'static str> {
    const NOT_A_COUNT: &str = "which is not a whole number";
    let is_mark =
        |character: char| matches!(character, '.' | ',' | '\'' | '’') || character.is_whitespace();
    if cell.contains(['E', 'e']) && cell.replace(',', ".").parse::<f64>().is_ok() {
        return Err("which may have been rounded; give the column a plain number format");
    }
    let whole = match cell.rsplit_once(['.', ',']) {
        Some((first, "000")) if first.len() <= 3 => {
            return Err(
                "which could be decimals or thousands; give the column a plain number format",
            );
        }
        Some((whole, "0" | "00")) => whole,
        Some((whole, "000")) if !whole.contains(&cell[whole.len()..=whole.len()]) => whole,
        _ => cell,
    };
    let groups: Vec<&str> = whole.split(is_mark).collect();
    let is_grouped = || {
        (1..=3).contains(&groups[0].len())
            && !whole.starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3)
    };
    match groups.len() == 1 || is_grouped() {
        true => groups.concat().parse().map_err(|_| NOT_A_COUNT),
        false => Err(NOT_A_COUNT),
    }
}

fn describe(column: &str, cell: &str) -> String {
    match cell {
        "" => format!("`{}` is empty", printable(column)),
        _ => format!("`{}` is `{}`", printable(column), printable(cell)),
    }
}

/// Keeps a name from breaking a line of the report, or steering the terminal.
pub fn printable(text: &str) -> String {
    let escaped = |character: char| match character.is_control() {
        true => character.escape_default().to_string(),
        false => character.to_string(),
    };
    text.chars().map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use super::whole_number;

    #[test]
    fn counts_may_have_groups_and_decimal_zeros() {
        for cell in [
            "1234",
            "1,234",
            "1.234",
            "1 234",
            "1\u{a0}234",
            "1'234",
            "1234.0",
            "1.234,00",
            "1,234.000",
            "1234.000",
        ] {
            assert_eq!(whole_number(cell), Ok(1234), "{cell}");
        }
        assert_eq!(whole_number("2,000,000"), Ok(2_000_000));
    }

    #[test]
    fn what_is_ambiguous_or_no_count_is_refused() {
        for cell in [
            "", "12.000", "12,000", "12.5", "0.125", "-3", "1.2E+03", "12%", "1,23,4", "many",
        ] {
            assert!(whole_number(cell).is_err(), "{cell}");
        }
    }
}
