//! `tepui report`: compares two CSV files of `tepui stats`.

mod html;
mod summary;
mod table;

use std::ffi::OsString;
use std::path::PathBuf;

use self::summary::Comparison;
pub use self::table::KEY_COLUMNS;
use self::table::Table;
use crate::arguments::{Request, help, invalid, missing_value};
use crate::call::{is_same_file, is_standard_stream};
use crate::outcome::Outcome;
use crate::output::{Files, Interrupts};
use crate::{Status, command_error, eprint};

/// How many of the most helped and the most hurt are listed, unless `--top` says.
const DEFAULT_TOP: usize = 10;

pub struct Call {
    files: [PathBuf; 2],
    top: usize,
    html: Option<PathBuf>,
    /// With `--fail-on-hurt`, the columns that it names. An empty list stands for all.
    gate: Option<Vec<String>>,
}

/// Reads what follows `report`.
pub fn parse(arguments: &[OsString]) -> crate::arguments::Result<Request> {
    let (mut files, mut top, mut gate) = (Vec::new(), DEFAULT_TOP, None);
    let (mut html, mut arguments) = (None, arguments.iter());
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy();
        match text.split_once('=').unwrap_or((&text, "")) {
            ("--fail-on-hurt", columns) => {
                let columns = columns.split_terminator(',').map(str::to_owned);
                gate.get_or_insert_with(Vec::new).extend(columns);
            }
            ("-h" | "--help", "") => return Ok(help()),
            ("--html", "") => {
                let path = arguments.next().ok_or_else(|| missing_value("--html"))?;
                html = Some(PathBuf::from(path));
            }
            ("--html", path) => html = Some(path.into()),
            ("--top", count) => {
                let error = |_| invalid(format!("`--top=` needs a number, not `{count}`"));
                top = count.parse().map_err(error)?;
            }
            _ if text.starts_with('-') && !is_standard_stream(argument.as_ref()) => {
                return Err(invalid(format!("`tepui report` has no flag `{text}`")));
            }
            _ => files.push(PathBuf::from(argument)),
        }
    }
    if let Some(page) = &html
        && files.iter().any(|file| is_same_file(page, file))
    {
        return Err(invalid("`--html` needs a file of its own"));
    }
    let usage = |_| invalid("`tepui report` takes two files: BEFORE.csv AFTER.csv");
    Ok(Request::Report(Call {
        files: files.try_into().map_err(usage)?,
        top,
        html,
        gate,
    }))
}

pub fn run(call: &Call) -> Status {
    compare(call).unwrap_or_else(|message| {
        eprint(&command_error(message));
        Status::WrongCall
    })
}

fn compare(call: &Call) -> Result<Status, String> {
    let [before, after] = [Table::read(&call.files[0])?, Table::read(&call.files[1])?];
    let comparison = Comparison::new(&before, &after, call.top)?;
    let complaint = match &call.gate {
        Some(columns) => comparison.regressions(columns)?,
        None => None,
    };
    let mut outcome = Outcome::default();
    if let Some(path) = &call.html {
        let page = html::page(&comparison, [&before.name, &after.name])?;
        let mut files = Files::default();
        files.add(path.clone(), page.into_bytes());
        files.write(&Interrupts::default(), &mut outcome);
    }
    if outcome.stdout.is_empty() {
        outcome.stdout = comparison.to_string().into_bytes();
    }
    let status = outcome.print();
    Ok(complaint.map_or(status, |complaint| {
        eprint(&command_error(complaint));
        Status::Failure
    }))
}
