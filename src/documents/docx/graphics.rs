//! The words and numbers of charts and SmartArt, which a DOCX keeps in parts of their own.

use std::collections::BTreeMap;

use roxmltree::Node;

use super::{attribute, child, children};
use crate::documents::Block;

/// A chart with more is a curve to be looked at, not a table to be read out.
const MOST_VALUES: usize = 400;

/// SmartArt as a list, and a chart as a table of the values that it last showed.
pub fn blocks(part: Node) -> Option<Vec<Block>> {
    let blocks = if part.tag_name().name() == "dataModel" { diagram(part)? } else { chart(part)? };
    (!blocks.is_empty()).then_some(blocks)
}

fn below<'a, 'x>(node: Node<'a, 'x>, name: &str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.descendants().filter(move |node| node.tag_name().name() == name)
}

fn words(node: Node) -> String {
    let line = |p| below(p, "t").filter_map(|run| run.text()).collect::<String>();
    below(node, "p").map(line).collect::<Vec<_>>().join(" ").trim().to_owned()
}

fn diagram(model: Node) -> Option<Vec<Block>> {
    let points = || child(model, "ptLst").into_iter().flat_map(|list| children(list, "pt"));
    let root = points().find(|&point| attribute(point, "type") == Some("doc"))?;
    let mut texts: BTreeMap<_, _> =
        points().filter_map(|point| Some((attribute(point, "modelId")?, words(point)))).collect();
    let mut branches = BTreeMap::<_, BTreeMap<u32, &str>>::new();
    for link in below(model, "cxn").filter(|&l| attribute(l, "type").is_none_or(|t| t == "parOf")) {
        let (place, point) = (attribute(link, "srcOrd")?.parse().ok()?, attribute(link, "destId")?);
        branches.entry(attribute(link, "srcId")?).or_default().insert(place, point);
    }
    let mut items = Vec::new();
    let mut open = vec![(attribute(root, "modelId")?, 0u8)];
    // Each point is taken out as it is reached, so a circle of links comes to an end.
    while let Some((id, depth)) = open.pop() {
        let text = texts.remove(id).filter(|text| !text.is_empty());
        let deeper = (depth + u8::from(text.is_some())).min(8);
        items.extend(text.map(|text| Block::Item { depth, label: String::new(), text }));
        let next = branches.remove(id).unwrap_or_default().into_values();
        open.extend(next.rev().map(|id| (id, deeper)));
    }
    Some(items)
}

fn chart(space: Node) -> Option<Vec<Block>> {
    let chart = child(space, "chart")?;
    let categories = cache(child(below(chart, "ser").next()?, "cat")?)?;
    let mut rows = vec![vec!["类别".to_owned()]];
    rows.extend(categories.values().map(|category| vec![category.clone()]));
    for series in below(chart, "ser") {
        let name = child(series, "tx").and_then(|name| below(name, "v").next()?.text());
        let mut values = cache(child(series, "val")?)?;
        rows[0].push(name.unwrap_or("数值").to_owned());
        for (row, index) in rows[1..].iter_mut().zip(categories.keys()) {
            row.push(values.remove(index).unwrap_or_default());
        }
        if !(1..=MOST_VALUES).contains(&(categories.len() * (rows[0].len() - 1))) {
            return None;
        }
    }
    let title = child(chart, "title").map(words).filter(|title| !title.is_empty());
    let lead = title.map(|title| Block::Paragraph(title + "："));
    Some(lead.into_iter().chain([Block::Table(rows)]).collect())
}

/// By index. `None` for dates, which are kept as counts of days, and for categories in levels.
fn cache(source: Node) -> Option<BTreeMap<u32, String>> {
    let format = below(source, "formatCode").next().map(|code| code.text().unwrap_or_default());
    let is_date =
        format.is_some_and(|code| code.contains(['y', 'm', 'd', 'h']) && !code.contains('0'));
    if is_date || below(source, "lvl").nth(1).is_some() {
        return None;
    }
    let shown = |value: &str| match format.zip(value.parse::<f64>().ok()) {
        Some((code, number)) => {
            // A quoted or escaped % is only a suffix.
            let scaled = code.contains('%') && !code.contains("\"%") && !code.contains("\\%");
            let number = if scaled { number * 100.0 } else { number };
            let sign = if code.contains('%') { "%" } else { "" };
            // 4.4 is saved as 4.4000000000000004.
            format!("{}{sign}", (number * 1e6).round() / 1e6)
        }
        None => value.to_owned(),
    };
    let point =
        |point| Some((attribute(point, "idx")?.parse().ok()?, shown(child(point, "v")?.text()?)));
    Some(below(source, "pt").filter_map(point).collect())
}
