//! A list, laid on slides as columns, a table of amounts, steps or points.

use super::gist::{amount, gist, step};
use super::slides::{CONTINUED, POINT, SLIDE_CHARACTERS, citation, evenly, slide};
use super::speech;
use crate::outline::material::{Group, List, Piece};
use crate::outline::words::{bare, clip, count, pattern};
use crate::outline::{Column, Layout, Slide};

/// A lead-in, as the line under a title.
pub fn subtitle(lead: &str) -> String {
    let lead = pattern!("[，,](?:例|比)?如$").replace(bare(lead), "");
    let short = gist(&lead, 44);
    // Items that follow half of their lead-in would seem to say something else.
    match short.contains("下列") == lead.contains("下列") {
        true => short,
        false => clip(&lead, 60),
    }
}

pub fn slides(list: &List, piece: &Piece) -> Vec<Slide> {
    let base = |layout| Slide { subtitle: subtitle(&list.lead), ..slide(layout, &[piece]) };
    let shown = |items: &[String], room| {
        let point = |item: &String| match amount(item) {
            _ if list.first_step.is_some() => step(item, room),
            Some((name, amount)) if item.contains(" = ") && !name.is_ascii() => {
                gist(&format!("{name}：{amount}"), room)
            }
            _ => gist(item, room),
        };
        items.iter().map(point).collect::<Vec<_>>()
    };
    let [Group { name, items }] = &list.groups[..] else {
        let column =
            |group: &Group| Column { title: group.name.clone(), points: shown(&group.items, 18) };
        return vec![Slide {
            columns: list.groups.iter().map(column).collect(),
            ..base(Layout::Compare)
        }];
    };
    let base = |layout| Slide { title: name.clone(), ..base(layout) };

    let amounts: Option<Vec<_>> = items.iter().map(|item| amount(item)).collect();
    if let Some(amounts) = amounts.filter(|amounts| amounts.len() > 2 && list.first_step.is_none())
    {
        let across = if amounts.len() > 6 { 2 } else { 1 };
        let cells = |row: &[(&str, &str)]| {
            let mut cells: Vec<_> =
                row.iter().flat_map(|&(name, amount)| [gist(name, 8), gist(amount, 10)]).collect();
            cells.resize(across * 2, String::new());
            cells
        };
        let header = cells(&vec![("名称", "数量"); across]);
        let table = std::iter::once(header).chain(amounts.chunks(across).map(cells)).collect();
        return vec![Slide { table, ..base(Layout::Table) }];
    }
    if items.len() > 8 && list.first_step.is_none() && items.iter().all(|item| count(item) <= 12) {
        let points = evenly(items, items.len().div_ceil(4)).map(|row| row.join("、")).collect();
        return vec![Slide { points, ..base(Layout::Bullets) }];
    }

    let (layout, most) =
        if list.first_step.is_some() { (Layout::Steps, 5) } else { (Layout::Bullets, 6) };
    let characters: usize = shown(items, POINT).iter().map(|point| count(point)).sum();
    let slides = items.len().div_ceil(most).max(characters.div_ceil(SLIDE_CHARACTERS));
    let mut before = 0;
    let stretch = |(part, stretch): (usize, &[String])| {
        let mut slide = Slide { points: shown(stretch, POINT), ..base(layout) };
        if slides > 1 {
            let opening = match before {
                0 => citation(&piece.article, 0) + &speech::lead(&list.lead),
                _ if list.first_step.is_some() => String::new(),
                _ => "我们接着往下看。".to_owned(),
            };
            slide.script = opening + &speech::items(stretch, list.first_step, before).concat();
        }
        match part + usize::from(list.first_step.is_some_and(|first| first > 1)) {
            0 => {}
            1 => slide.title = format!("{CONTINUED}）"),
            part => slide.title = format!("{CONTINUED}{part}）"),
        }
        before += stretch.len();
        slide
    };
    evenly(items, slides).enumerate().map(stretch).collect()
}
