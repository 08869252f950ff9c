//! A piece as a teacher would say it: the source's own words, joined by words that claim nothing.

use super::gist::{amount, gist, pair};
use crate::documents::numerals::han;
use crate::outline::material::{Body, Group, List};
use crate::outline::words::{bare, closed, count, pattern};

pub fn of(body: &Body) -> String {
    match body {
        Body::Sentence(text) => sentence(text),
        Body::List(list) => lead(&list.lead) + &groups(list),
        Body::Table { lead: words, rows } if words.is_empty() => {
            format!("请看这张表。{}", table(rows))
        }
        Body::Table { lead: words, rows } => lead(words) + &table(rows),
        Body::Picture { caption, .. } if caption.is_empty() => {
            "请大家看一看这张图。【停顿2秒】".into()
        }
        Body::Picture { caption, .. } => format!("请看这张图：{}【停顿1秒】", closed(caption)),
        Body::Event { date, what } if what == "施行" => format!("自{date}起施行。"),
        Body::Event { date, what } => format!("{date}，{}", sentence(what)),
    }
}

/// Marks that only the eye can read become words.
pub fn sentence(text: &str) -> String {
    // In 60公里/小时 the stroke divides, and in 功率=功/时间 too.
    let stroke = pattern!(
        r"(?<counted>[0-9] ?\p{Han}{0,2})?\p{Han}/(?:(?<unit>小时|分钟|[千毫厘][克升米瓦]|公[斤里顷]|[平立]方|学[期年])|\p{Han}{2})"
    );
    let text = stroke.replace_all(text, |found: &regex::Captures| {
        let divides = found.name("counted").or(found.name("unit")).is_some() || text.contains('=');
        found[0].replace('/', if divides { "/" } else { "或" })
    });
    let text = pattern!("(★+)☆*").replace_all(&text, |stars: &regex::Captures| {
        format!("{}颗星", han(count(&stars[1]) as u32).replace('二', "两"))
    });
    // A long closing aside is a sentence of its own.
    closed(&pattern!(r"（([^（）]{14,})）$").replace(bare(&text), "。$1"))
}

pub fn lead(text: &str) -> String {
    match pattern!("[，,]?(?:例|比)?如$").find(bare(text)) {
        Some(tail) => format!("{}比如，", sentence(&text[..tail.start()])),
        None => sentence(text),
    }
}

fn groups(list: &List) -> String {
    let group = |(index, group): (usize, &Group)| {
        let name = match (group.name.as_str(), index) {
            ("", _) => String::new(),
            (name, _) if list.groups.len() == 1 => format!("来看{name}。"),
            (name, 0) => format!("先看{name}。"),
            (name, _) => format!("再看{name}。"),
        };
        name + &items(&group.items, list.first_step, 0).concat()
    };
    list.groups.iter().enumerate().map(group).collect()
}

/// What is said for each item, of which `before` were on earlier slides.
pub fn items(items: &[String], first_step: Option<usize>, before: usize) -> Vec<String> {
    let short = |item: &String| count(item) <= 12 && !item.contains(['，', '、', '：', '=']);
    let all_short = items.iter().all(short);
    // Counting off mere names would only waste breath.
    let names = items.iter().map(|item| count(&gist(item, 12))).sum::<usize>() <= items.len() * 8;
    let say = |(index, item): (usize, &String)| {
        let is_last = index + 1 == items.len();
        match (first_step, pair(item)) {
            (Some(first), _) => {
                format!("第{}步，{}", han((first + before + index) as u32), sentence(item))
            }
            (_, Some((name, value))) if amount(item).is_some() => sentence(&format!(
                "{name}{}{value}",
                if name.ends_with('）') || name.is_ascii() { "，" } else { "" }
            )),
            (_, Some((name, value))) if count(value) <= 10 && !item.contains(['，', '=']) => {
                sentence(&format!("{name}，对应的是{value}"))
            }
            _ if items.len() == 1 => sentence(item),
            _ if all_short && is_last => format!("还有{}", sentence(item)),
            // A breath after every few names.
            _ if all_short && (index % 4 == 3 || index + 2 == items.len()) => {
                format!("{}，", bare(&sentence(item)))
            }
            _ if all_short => format!("{}、", bare(&sentence(item))),
            _ if names && is_last => format!("还有{}", sentence(item)),
            _ if names => format!("{}；", bare(item)),
            _ => format!("第{}，{}", han((before + index + 1) as u32), sentence(item)),
        }
    };
    items.iter().enumerate().map(say).collect()
}

/// Row by row, each cell after its column's name.
fn table(rows: &[Vec<String>]) -> String {
    let Some((header, rows)) = rows.split_first() else { return String::new() };
    let skipped = usize::from(header.len() > 2 && pattern!("^(?:序号|编号)$").is_match(&header[0]));
    let row = |row: &Vec<String>| {
        let cells = header.iter().zip(row).skip(skipped + 1);
        let cells = cells.filter_map(|(name, cell)| match cell.as_str() {
            "√" | "✓" | "✔" | "✅" => Some(format!("{name}：是")),
            "×" | "✗" | "✘" | "❌" => Some(format!("{name}：否")),
            _ if !cell.contains(|c: char| c.is_alphanumeric() || c == '★') => None,
            _ if name.is_empty() || cell.contains('：') => Some(format!("{name}，{}", bare(cell))),
            _ => Some(format!("{name}是{}", bare(cell))),
        });
        let parts = std::iter::once(row[skipped].clone()).chain(cells).collect::<Vec<_>>();
        sentence(&parts.join("，").replace("，，", "，")).trim_start_matches('，').to_owned()
    };
    rows.iter().map(row).collect()
}
