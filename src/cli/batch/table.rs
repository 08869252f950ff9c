//! The cells of a workbook or of delimited text, as rows of text.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::Path;

use calamine::{Data, Reader, Sheets, Xlsx, XlsxError};

use crate::error::{Fault, Result};
use crate::store;

const FILE_LIMIT: u64 = 5 << 20;
const UNPACKED_LIMIT: u64 = 50 << 20;
/// Cells further to the right are not read.
const COLUMNS: u32 = 256;

/// Rows, each with its number as the spreadsheet shows it.
pub type Table = Vec<(usize, Vec<String>)>;

/// Each sheet of a workbook; for text, what it would be with each usual delimiter.
pub fn read(file: &Path) -> Result<Vec<Table>> {
    let bytes = store::read(file, FILE_LIMIT)?;
    if unpacks_past_limit(&bytes) {
        let message = format!("解压后超过了 {} MB 的上限", UNPACKED_LIMIT >> 20);
        let fault = Fault::input("too_large", message).file(file);
        return Err(fault.hint("请把要做的课复制到一个新的表格里").into());
    }
    Ok(match calamine::open_workbook_auto_from_rs(Cursor::new(&bytes)) {
        Ok(Sheets::Xlsx(mut book)) => {
            book.sheet_names().iter().flat_map(|name| from_cells(&mut book, name)).collect()
        }
        Ok(mut book) => book.worksheets().iter().map(|(_, sheet)| from_grid(sheet)).collect(),
        Err(_) => {
            let text = store::decode_text(&bytes);
            [b',', b'\t', b';'].map(|mark| from_text(&text, mark)).into()
        }
    })
}

fn unpacks_past_limit(bytes: &[u8]) -> bool {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return false };
    let mut left = UNPACKED_LIMIT;
    for index in 0..archive.len() {
        let Ok(part) = archive.by_index(index) else { continue };
        let mut part = part.take(left);
        // Damage is for the workbook's reader to find.
        let _ = io::copy(&mut part, &mut io::sink());
        left = part.limit();
    }
    left == 0
}

/// A stray value in a far corner would make a grid of billions of cells, so they are read one by one.
fn from_cells(book: &mut Xlsx<Cursor<&Vec<u8>>>, sheet: &str) -> Result<Table, XlsxError> {
    let (mut cells, mut rows) = (book.worksheet_cells_reader(sheet)?, BTreeMap::new());
    while let Some(cell) = cells.next_cell()? {
        let (line, column) = cell.get_position();
        let text = Data::from(cell.get_value().clone()).to_string();
        if column < COLUMNS && !text.is_empty() {
            let row: &mut Vec<String> = rows.entry(line as usize + 1).or_default();
            row.resize(row.len().max(column as usize + 1), String::new());
            row[column as usize] = text;
        }
    }
    Ok(rows.into_iter().collect())
}

fn from_grid(sheet: &calamine::Range<Data>) -> Table {
    let first = sheet.start().map_or(1, |(row, _)| row as usize + 1);
    let rows = sheet.rows().map(|cells| cells.iter().map(ToString::to_string).collect());
    (first..).zip(rows).collect()
}

fn from_text(text: &str, delimiter: u8) -> Table {
    let mut reader = csv::ReaderBuilder::new();
    let reader =
        reader.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        // The reader counts skipped empty lines as part of the record that follows them.
        let (line, start) =
            record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let blank = text[start..].bytes().take_while(|byte| *byte == b'\n').count();
        (line + blank, record.iter().map(str::to_owned).collect())
    };
    reader.into_records().flatten().map(row).collect()
}
