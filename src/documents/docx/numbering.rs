//! Automatic numbering: Word stores only which list a paragraph is in, and counts as it draws.

use std::collections::BTreeMap;

use roxmltree::Node;

use super::{attribute, child, children, value};

const LEVELS: usize = 9;

#[derive(Debug, Clone, Default)]
struct Level {
    start: u32,
    format: String,
    /// Such as `第%1条`.
    pattern: String,
    /// Shows the outer levels' numbers in digits, whatever their own format.
    legal: bool,
    style: Option<String>,
}

#[derive(Default)]
struct List {
    /// Lists with one definition count on from each other.
    definition: String,
    levels: [Level; LEVELS],
    restarts: [Option<u32>; LEVELS],
}

#[derive(Default)]
pub struct Numbering {
    lists: BTreeMap<String, List>,
    counts: BTreeMap<String, [Option<u32>; LEVELS]>,
}

impl Numbering {
    pub fn new(root: Node) -> Self {
        let definitions: BTreeMap<_, _> = children(root, "abstractNum")
            .filter_map(|node| Some((attribute(node, "abstractNumId")?, node)))
            .collect();
        let list = |node: Node| {
            let id = value(node, "abstractNumId")?;
            let mut list = List { definition: id.to_owned(), ..List::default() };
            let overrides = || children(node, "lvlOverride");
            let own = overrides().filter_map(|change| child(change, "lvl"));
            for node in children(*definitions.get(id)?, "lvl").chain(own) {
                list.levels[depth(node)?] = level(node);
            }
            for change in overrides() {
                list.restarts[depth(change)?] = number(change, "startOverride");
            }
            Some((attribute(node, "numId")?.to_owned(), list))
        };
        Self { lists: children(root, "num").filter_map(list).collect(), counts: BTreeMap::new() }
    }

    /// The level of list `id` that belongs to a paragraph style.
    pub fn depth_of_style(&self, id: &str, style: &str) -> Option<usize> {
        self.lists.get(id)?.levels.iter().position(|level| level.style.as_deref() == Some(style))
    }

    /// Counts one more paragraph and returns its label, which is empty for a bullet.
    pub fn next(&mut self, id: &str, depth: usize) -> Option<String> {
        let list = self.lists.get_mut(id)?;
        let own = list.levels.get(depth)?;
        let counts = self.counts.entry(list.definition.clone()).or_default();
        let following = counts[depth].map_or(own.start, |count| count.saturating_add(1));
        counts[depth] = Some(list.restarts[depth].take().unwrap_or(following));
        counts[depth + 1..].fill(None);
        if own.format == "bullet" {
            return Some(String::new());
        }
        let mut label = own.pattern.clone();
        for (index, level) in list.levels.iter().enumerate().take(depth + 1) {
            let count = *counts[index].get_or_insert(level.start);
            let format = if own.legal { "decimal" } else { &level.format };
            label = label.replace(&format!("%{}", index + 1), &spell(count, format));
        }
        Some(label.trim().to_owned())
    }
}

fn depth(node: Node) -> Option<usize> {
    attribute(node, "ilvl")?.parse().ok().filter(|&depth| depth < LEVELS)
}

fn number(node: Node, name: &str) -> Option<u32> {
    value(node, name)?.parse().ok()
}

fn level(node: Node) -> Level {
    Level {
        start: number(node, "start").unwrap_or(0),
        format: value(node, "numFmt").unwrap_or("decimal").to_owned(),
        pattern: value(node, "lvlText").unwrap_or_default().chars().take(60).collect(),
        legal: child(node, "isLgl").is_some(),
        style: value(node, "pStyle").map(str::to_owned),
    }
}

fn spell(count: u32, format: &str) -> String {
    let nth = |symbols: &str| {
        let symbol = count.checked_sub(1).and_then(|index| symbols.chars().nth(index as usize));
        symbol.map_or_else(|| count.to_string(), String::from)
    };
    match format {
        "none" => String::new(),
        "chineseCounting"
        | "chineseCountingThousand"
        | "japaneseCounting"
        | "ideographDigital"
        | "taiwaneseCounting"
        | "taiwaneseCountingThousand" => crate::documents::numerals::han(count),
        "chineseLegalSimplified" => nth("壹贰叁肆伍陆柒捌玖拾"),
        "ideographTraditional" => nth("甲乙丙丁戊己庚辛壬癸"),
        "decimalEnclosedCircle" | "decimalEnclosedCircleChinese" => nth("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
        "upperLetter" => nth("ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
        "lowerLetter" => nth("abcdefghijklmnopqrstuvwxyz"),
        "upperRoman" => nth("ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩⅪⅫ"),
        "lowerRoman" => nth("ⅰⅱⅲⅳⅴⅵⅶⅷⅸⅹⅺⅻ"),
        "decimalZero" => format!("{count:02}"),
        _ => count.to_string(),
    }
}
