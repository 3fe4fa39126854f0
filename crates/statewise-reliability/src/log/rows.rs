//! Turns the bytes of a log into rows of named cells.

use super::LogError;
use super::columns::{Columns, WANTED};
use crate::wording::quoted;
use statewise_engine::Value;

/// Titles and comments may push the header this far down.
const MOST_LINES_TO_HEADER: usize = 50;

/// A last row that no log can hold. A quote that is never closed takes it into its cell.
const END: &str = "\0";

pub(super) struct Row {
    pub line: u64,
    pub cells: Vec<(String, Value)>,
}

/// Gives each row to `each`, and returns the columns, unless the log has no row to show them.
pub(super) fn read(
    log: &[u8],
    each: impl FnMut(Row, &Columns) -> Result<(), LogError>,
) -> Result<Option<Columns>, LogError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(log);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if let Some(at) = text.find(|c| c == '\0' || is_malformed && c == char::REPLACEMENT_CHARACTER) {
        let message = "this is neither UTF-8, nor UTF-16 with a byte-order mark; save it as UTF-8";
        return Err(LogError::at(line_at(&text, at), message));
    }
    let content = text.trim_start();
    match content.chars().next() {
        None => Ok(None),
        Some('{') => json_lines(&text, each),
        Some('[') if content[1..].trim_start().starts_with('{') => Err(LogError::at(
            line_at(&text, text.len() - content.len()),
            "this is a JSON array, and a log has one object a line, as `jq -c '.[]'` writes it",
        )),
        Some(_) => table(&text, each).map(Some),
    }
}

fn line_at(text: &str, offset: usize) -> u64 {
    text[..offset].matches('\n').count() as u64 + 1
}

fn json_lines(
    text: &str,
    mut each: impl FnMut(Row, &Columns) -> Result<(), LogError>,
) -> Result<Option<Columns>, LogError> {
    let mut found = None;
    for (line, json) in (1..).zip(text.lines()).filter(|(_, json)| !json.trim().is_empty()) {
        let cells = match Value::from_json(json) {
            Ok(Value::Map(cells)) => cells,
            other => {
                let why = other.err().map(|why| format!(": {}", why.replace("line 1, ", "")));
                let message = format!("expected one JSON object a line{}", why.unwrap_or_default());
                return Err(LogError::at(line, message));
            }
        };
        let names = || cells.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>();
        let columns = found.take().or_else(|| Columns::among(&names()));
        let columns = columns.ok_or_else(|| LogError::at(line, format!("expected {WANTED}")))?;
        each(Row { line, cells }, found.insert(columns))?;
    }
    Ok(found)
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder.from_reader(text.as_bytes())
}

/// Trims the cells. The reader keeps quotes that follow a space, as in `1, "a b"`, so they go here.
fn tidy(record: &csv::StringRecord) -> csv::StringRecord {
    let unquoted = |cell: &str| {
        let inner = cell.strip_prefix(' ')?.trim().strip_prefix('"')?.strip_suffix('"')?;
        Some(inner.trim().replace("\"\"", "\""))
    };
    record.iter().map(|cell| unquoted(cell).unwrap_or_else(|| cell.trim().to_owned())).collect()
}

/// The first line that names both columns: where it begins, its delimiter, and its cells.
fn header(text: &str) -> Option<(usize, u8, csv::StringRecord, Columns)> {
    let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
    starts.take(MOST_LINES_TO_HEADER).find_map(|start| {
        let line = text[start..].lines().next()?;
        b",;\t|".iter().find_map(|&delimiter| {
            let names = tidy(&reader(line, delimiter).records().next()?.ok()?);
            let columns = Columns::among(&names.iter().collect::<Vec<_>>())?;
            Some((start, delimiter, names, columns))
        })
    })
}

fn table(
    text: &str,
    mut each: impl FnMut(Row, &Columns) -> Result<(), LogError>,
) -> Result<Columns, LogError> {
    let (start, delimiter, names, columns) = header(text).ok_or_else(|| {
        LogError::at(1, format!("expected JSON Lines, or a header that names {WANTED}"))
    })?;
    let (first_line, table) = (line_at(text, start), format!("{}\n{END}", &text[start..]));
    for record in reader(&table, delimiter).records() {
        let record = record.map_err(|it| LogError { line: None, message: it.to_string() })?;
        // The reader's position is before the empty lines that it has skipped.
        let line = record.position().map_or(first_line, |position| {
            let skipped = table.bytes().skip(position.byte() as usize).take_while(|b| *b == b'\n');
            first_line + position.line() - 1 + skipped.count() as u64
        });
        if record.iter().eq([END]) {
            break;
        } else if record.as_slice().ends_with(END) {
            return Err(LogError::at(line, "a quote is never closed"));
        }
        let record = tidy(&record);
        if record == names || record.iter().all(str::is_empty) {
            continue;
        } else if let Some(extra) = record.iter().skip(names.len()).find(|cell| !cell.is_empty()) {
            let message =
                format!("{} is beyond the last column; quotes may be missing", quoted(extra));
            return Err(LogError::at(line, message));
        }
        let cells = names.iter().zip(&record).filter(|(_, cell)| !cell.is_empty());
        let cells = cells.map(|(name, cell)| (name.to_owned(), cell.into())).collect();
        each(Row { line, cells }, &columns)?;
    }
    Ok(columns)
}
