//! Reads a term's lessons from a spreadsheet as an office keeps it, or from a folder of decks.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::table;
use crate::cli::make::topic_of;
use crate::config::Layer;
use crate::error::{Fault, Result};
use crate::pipeline::{Mode, Source};
use crate::store::io_fault;

const ROW_LIMIT: usize = 1_000;
const DECKS: [&str; 6] = ["pptx", "ppsx", "pptm", "pdf", "ppt", "dps"];

/// Each column's meaning, with its Chinese headings. A setting's own name is a heading too.
const HEADINGS: [(&str, &[&str]); 13] = [
    ("topic", &["主题", "课题", "题目", "标题", "课程主题", "课题名称", "课程名称", "课程"]),
    ("ppt", &["课件", "课件文件", "ppt文件"]),
    ("outline", &["大纲", "大纲文件"]),
    ("from", &["文档", "教案", "来源", "来源文档", "素材"]),
    ("mode", &["模式", "版本"]),
    ("minutes", &["时长", "分钟"]),
    ("theme", &["风格", "主题风格", "课件风格", "配色"]),
    ("voice", &["音色", "声音"]),
    ("speed", &["语速"]),
    ("teacher", &["教师", "老师", "授课教师", "主讲教师", "主讲人"]),
    ("school", &["学校"]),
    ("avatar", &["数字人", "形象"]),
    ("preset", &["规格", "输出规格"]),
];
const SETTING_FILES: [&str; 5] = ["template", "logo", "opening", "closing", "music"];

pub struct Row {
    /// As the spreadsheet shows it.
    pub line: usize,
    pub topic: String,
    pub request: Result<(Mode, Source, Layer), Fault>,
}

pub fn read(list: &Path) -> Result<Vec<Row>> {
    let rows = if list.is_dir() { decks(list)? } else { spreadsheet(list)? };
    let fault = match rows.len() {
        0 => Fault::input("empty_list", "里面没有要做的课")
            .hint("请在表头下面每行写一节课，或在文件夹里放入课件"),
        1..=ROW_LIMIT => return Ok(rows),
        _ => Fault::input("too_large", format!("超过了 {ROW_LIMIT} 节课的上限")).hint("请分成几批"),
    };
    Err(fault.file(list).into())
}

fn decks(folder: &Path) -> Result<Vec<Row>> {
    let entries = std::fs::read_dir(folder).map_err(|error| io_fault(folder, &error))?;
    let is_deck = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default();
        DECKS.iter().any(|known| extension.eq_ignore_ascii_case(known))
            && !topic_of(path).starts_with(['~', '.'])
    };
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).filter(is_deck).collect();
    files.sort_by(|a, b| natord::compare(&a.to_string_lossy(), &b.to_string_lossy()));
    let row = |(line, file): (usize, PathBuf)| Row {
        line,
        topic: topic_of(&file),
        request: Ok((
            Mode::Basic,
            Source { deck: Some(file), ..Source::default() },
            Layer::default(),
        )),
    };
    Ok((1..).zip(files).map(row).collect())
}

fn spreadsheet(list: &Path) -> Result<Vec<Row>> {
    let tables = table::read(list)?;
    // The header is the row that names the most columns; a title above it may name one by chance.
    let mut headers = Vec::new();
    for table in &tables {
        for (index, (_, cells)) in table.iter().enumerate().take(20) {
            let columns: Vec<_> = cells.iter().map(|cell| column(cell)).collect();
            if columns.iter().flatten().any(|name| name == "topic" || name == "ppt") {
                headers.push((columns, &table[index + 1..]));
            }
        }
    }
    let best =
        headers.into_iter().rev().max_by_key(|(columns, _)| columns.iter().flatten().count());
    let (columns, body) = best.ok_or_else(|| {
        let fault = Fault::input("bad_list", "找不到表头").file(list);
        fault.hint("请存为 XLSX 或 CSV，并让表里有一列叫“主题”或“课件”")
    })?;
    let mut named: Vec<_> = columns.iter().flatten().collect();
    named.sort();
    if let Some(twice) = named.windows(2).find(|pair| pair[0] == pair[1]) {
        let fault =
            Fault::input("bad_list", format!("有两列都表示 {}，不知道该用哪一列", twice[0]));
        return Err(fault.file(list).hint("请删去其中一列，或把它的表头改成“备注”").into());
    }
    Ok(body.iter().filter_map(|(line, cells)| row(list, *line, &columns, cells)).collect())
}

fn column(heading: &str) -> Option<String> {
    let heading: String = heading.nfkc().filter(|c| !c.is_whitespace() && *c != '*').collect();
    let heading = heading.split('(').next()?.to_lowercase();
    let known = HEADINGS
        .iter()
        .find(|(name, others)| *name == heading || others.contains(&heading.as_str()));
    let setting =
        || Layer::name(&heading).ok().filter(|name| !name.ends_with("-key") && name != "output");
    known.map(|(name, _)| name.to_string()).or_else(setting)
}

fn row(list: &Path, line: usize, columns: &[Option<String>], cells: &[String]) -> Option<Row> {
    let cells =
        columns.iter().zip(cells).filter_map(|(name, cell)| Some((name.as_deref()?, cell.trim())));
    let cells: Vec<_> = cells.filter(|(_, cell)| !cell.is_empty()).collect();
    let cell = |wanted: &str| cells.iter().find(|(name, _)| *name == wanted).map(|(_, cell)| *cell);
    let file = |typed: &str| list.with_file_name(typed.trim().trim_matches('"').replace('\\', "/"));
    let source = Source {
        outline: cell("outline").map(file),
        documents: cell("from")
            .into_iter()
            .flat_map(|cell| cell.split([';', '；', '\n']))
            .map(file)
            .collect(),
        deck: cell("ppt").map(file),
    };
    let named = source.deck.iter().chain(&source.outline).chain(&source.documents).next();
    let topic = cell("topic").map(str::to_owned).or_else(|| named.map(|file| topic_of(file)))?;
    if ["合计", "总计", "小计", "total"].contains(&topic.to_lowercase().as_str()) {
        return None;
    }

    let request = || {
        let mut settings = Layer::default();
        for (name, value) in cells.iter().copied() {
            match name {
                "topic" | "ppt" | "outline" | "from" | "mode" => {}
                "avatar" if ["是", "否", "有", "无"].contains(&value) => {}
                "minutes" | "speed" => settings.set(
                    name,
                    value.nfkc().collect::<String>().trim_end_matches(['分', '钟', '倍']),
                )?,
                _ if SETTING_FILES.contains(&name) => {
                    settings.set(name, &file(value).to_string_lossy())?
                }
                _ => settings.set(name, value)?,
            }
        }
        let mode = match cell("mode").map(str::to_lowercase).as_deref() {
            Some("pro") => Mode::Pro,
            None if cell("avatar").is_some_and(|avatar| !["否", "无"].contains(&avatar)) => {
                Mode::Pro
            }
            None | Some("lite" | "basic") if source.deck.is_some() => Mode::Basic,
            None | Some("lite") => Mode::Lite,
            Some("basic") => Mode::Basic,
            Some(other) => {
                return Err(Fault::input("bad_list", format!("不认识模式“{other}”"))
                    .hint("请写 lite、basic 或 pro"));
            }
        };
        Ok((mode, source.clone(), settings))
    };
    let place = |fault| {
        Fault { exit: crate::error::Exit::Input, line: Some(line as u32), ..fault }.file(list)
    };
    Some(Row { line, topic, request: request().map_err(place) })
}
