//! The walk through a DOCX's paragraphs and tables.

use std::collections::{BTreeMap, BTreeSet};

use roxmltree::Node;

use super::content::Content;
use super::numbering::Numbering;
use super::package::{Link, Package};
use super::{attribute, child, children, graphics, value};
use crate::documents::text::{Rank, split_label};
use crate::documents::{Block, Reading};

/// A bold line with no style ranks below every numbered heading.
const BOLD_LEVEL: u8 = 200;
/// The label of a row that frames text ranks above them.
const ROW_LEVEL: u8 = 110;
const MOST_COLUMNS: usize = 64;

pub struct Styles<'a, 'x>(BTreeMap<&'a str, Node<'a, 'x>>);

impl<'a, 'x> Styles<'a, 'x> {
    pub fn new(root: Node<'a, 'x>) -> Self {
        Self(children(root, "style").filter_map(|s| Some((attribute(s, "styleId")?, s))).collect())
    }

    /// A style and those that it is based on.
    fn chain(&self, id: Option<&str>) -> Vec<Node<'a, 'x>> {
        let find = |id: Option<&str>| self.0.get(id?).copied();
        std::iter::successors(find(id), |&style| find(value(style, "basedOn"))).take(16).collect()
    }
}

pub struct Body<'r, 'p, 'a, 'x> {
    reading: &'r mut Reading<'p>,
    package: Package,
    links: BTreeMap<String, Link>,
    styles: Styles<'a, 'x>,
    numbering: Numbering,
    /// The text before a deleted paragraph mark, which runs on into the next paragraph.
    carried: String,
    /// The parts of the charts and SmartArt that have been read.
    graphics: BTreeSet<String>,
}

impl<'r, 'p, 'a, 'x> Body<'r, 'p, 'a, 'x> {
    pub fn new(
        reading: &'r mut Reading<'p>,
        package: Package,
        links: BTreeMap<String, Link>,
        styles: Styles<'a, 'x>,
        numbering: Numbering,
    ) -> Self {
        Self {
            reading,
            package,
            links,
            styles,
            numbering,
            carried: String::new(),
            graphics: BTreeSet::new(),
        }
    }

    pub fn read(&mut self, parent: Node<'a, 'x>) {
        for node in parent.children() {
            match node.tag_name().name() {
                "p" => self.paragraph(node),
                "tbl" => self.table(node),
                "sdt" | "sdtContent" | "customXml" | "ins" | "moveTo" => self.read(node),
                _ => {}
            }
        }
    }

    fn paragraph(&mut self, node: Node<'a, 'x>) {
        let mut content = Content { text: std::mem::take(&mut self.carried), ..Content::default() };
        content.collect(node);
        let mark = child(node, "pPr").and_then(|properties| child(properties, "rPr"));
        if mark.is_some_and(|mark| child(mark, "del").or(child(mark, "moveFrom")).is_some()) {
            self.carried = content.text;
        } else {
            self.text(node, content.text, !content.has_light_text);
        }
        for id in content.pictures {
            let part = self.links.get(id).map(|link| link.part.as_str());
            let load =
                || part.and_then(|part| self.package.bytes(part).ok()).ok_or("没有存在文档里");
            self.reading.picture(part.unwrap_or(id), String::new(), load);
        }
        content.graphics.into_iter().for_each(|id| self.graphic(id));
        content.text_boxes.into_iter().for_each(|text_box| self.read(text_box));
    }

    fn graphic(&mut self, id: &str) {
        let part = self.links.get(id).map(|link| link.part.as_str());
        if part.is_some_and(|part| !self.graphics.insert(part.to_owned())) {
            return;
        }
        let xml = part.and_then(|part| self.package.xml(part).ok()).unwrap_or_default();
        let tree = roxmltree::Document::parse(&xml).ok();
        match tree.and_then(|tree| graphics::blocks(tree.root_element())) {
            Some(blocks) => self.reading.blocks.extend(blocks),
            None => self.reading.warn(
                "graphic_skipped",
                "有图表或 SmartArt 读不成表格或列表，没有用到；需要展示的话，请把截图插入文档",
            ),
        }
    }

    fn text(&mut self, node: Node, text: String, bold: bool) {
        let own = child(node, "pPr");
        let style = own.and_then(|own| value(own, "pStyle"));
        let chain = self.styles.chain(style);
        let name = chain.first().and_then(|&s| value(s, "name")).unwrap_or_default().to_lowercase();
        let layers = || own.into_iter().chain(chain.iter().filter_map(|&s| child(s, "pPr")));
        let numbered = |name| layers().find_map(|layer| value(child(layer, "numPr")?, name));

        let list = numbered("numId");
        let depth = numbered("ilvl").and_then(|depth| depth.parse().ok());
        let depth = depth.or_else(|| self.numbering.depth_of_style(list?, style?)).unwrap_or(0);
        let label = list.and_then(|list| self.numbering.next(list, depth));
        if name.starts_with("toc ") || text.trim().is_empty() {
            return;
        }

        let outline = layers().find_map(|layer| value(layer, "outlineLvl")?.parse::<u8>().ok());
        let level = match name.strip_prefix("heading ") {
            _ if name == "title" => Some(0),
            Some(level) => level.parse().ok(),
            None => outline.filter(|&level| level < 9).map(|level| level + 1),
        };
        let shown = format!("{} {text}", label.as_deref().unwrap_or_default()).trim().to_owned();
        let rank = split_label(&shown).map(|(rank, ..)| rank);
        let phrase = shown.chars().count() <= 40 && !shown.ends_with(['。', '；', '，']);
        let blocks = &mut self.reading.blocks;
        match (level, label) {
            (Some(level), _) if phrase => blocks.push(Block::Heading { level, text: shown }),
            (_, Some(label)) if label.is_empty() || rank.is_none_or(|rank| rank >= Rank::Digit) => {
                blocks.push(Block::Item { depth: depth as u8, label, text });
            }
            (_, None)
                if bold
                    && phrase
                    && rank.is_none()
                    && !blocks.is_empty()
                    && !shown.ends_with('：') =>
            {
                blocks.push(Block::Heading { level: BOLD_LEVEL, text: shown });
            }
            _ => blocks.extend(shown.lines().map(|line| Block::Paragraph(line.to_owned()))),
        }
    }

    fn table(&mut self, table: Node<'a, 'x>) {
        let deleted = |row: &Node| child(*row, "trPr").and_then(|p| child(p, "del")).is_some();
        let mut grid: Vec<Vec<Vec<Block>>> = Vec::new();
        for row in members(table, "tr").into_iter().filter(|row| !deleted(row)) {
            let mut cells = Vec::new();
            for cell in members(row, "tc").into_iter().take(MOST_COLUMNS) {
                let start = self.reading.blocks.len();
                self.read(cell);
                cells.push(self.reading.blocks.split_off(start));
                let span = child(cell, "tcPr").and_then(|p| value(p, "gridSpan")?.parse().ok());
                cells.extend((1..span.unwrap_or(1).min(MOST_COLUMNS)).map(|_| Vec::new()));
            }
            grid.push(cells);
        }
        let words = |cell: &Vec<Block>| {
            let texts = cell.iter().map(Block::text).filter(|text| !text.is_empty());
            texts.collect::<Vec<_>>().join(" ")
        };
        let rows: Vec<Vec<String>> =
            grid.iter().map(|row| row.iter().map(words).collect()).collect();
        // A lesson plan is often one large table that only frames running text.
        let frames_text = rows.iter().all(|row| row.len() == 1)
            || rows.iter().flatten().any(|cell| cell.chars().count() > 150);
        if !frames_text {
            self.reading.blocks.push(Block::Table(rows));
        }
        for row in grid {
            let has_label = row.len() > 1;
            for (column, cell) in row.into_iter().enumerate() {
                let label =
                    Some(words(&cell)).filter(|text| (1..=12).contains(&text.chars().count()));
                let blocks = &mut self.reading.blocks;
                match label.filter(|_| frames_text && has_label && column == 0) {
                    Some(text) => blocks.push(Block::Heading { level: ROW_LEVEL, text }),
                    None => blocks.extend(
                        cell.into_iter().filter(|b| frames_text || matches!(b, Block::Picture(_))),
                    ),
                }
            }
        }
    }
}

/// A table's rows or a row's cells, with those that a form wraps in content controls.
fn members<'a, 'x>(parent: Node<'a, 'x>, name: &str) -> Vec<Node<'a, 'x>> {
    let within = |node: Node<'a, 'x>| match node.tag_name().name() {
        "sdt" | "sdtContent" | "customXml" => members(node, name),
        other => (other == name).then_some(node).into_iter().collect(),
    };
    parent.children().flat_map(within).collect()
}
