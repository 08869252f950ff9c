//! What a layout gives its slides, by which an edit of the master is told from a mere saving.

use std::collections::BTreeSet;

use super::traits::{Styled, paragraph_format, steps};
use crate::deck::write::ooxml::inherit::{Lineage, family, placeholder, shapes};
use crate::deck::write::ooxml::package::Package;
use crate::deck::write::ooxml::xml::Element;

/// Everything that a layout puts behind a slide. Some programs fold layouts into their masters, so
/// it does not matter which of the two holds a shape.
pub fn backdrop(package: &Package, lineage: &Lineage) -> BTreeSet<String> {
    let mut owners = vec![(&lineage.layout, &lineage.part)];
    if !matches!(lineage.layout.get("showMasterSp"), Some("0" | "false")) {
        owners.push((&lineage.master, &lineage.master_part));
    }
    let mut seen = BTreeSet::new();
    for (root, part) in owners {
        let styled = Styled { package, part, lineage };
        seen.extend(styled.inherited_background());
        for shape in shapes(root).filter(|shape| placeholder(shape).is_none()) {
            let place = coarse(lineage, shape);
            seen.insert(format!(
                "{place:?} {} {:?}",
                styled.content(shape),
                styled.formats(shape).0
            ));
        }
    }
    let accents = lineage.colours.iter().filter(|(name, _)| name.starts_with("accent"));
    seen.extend(accents.map(|(name, colour)| format!("{name} {}", colour.hex())));
    seen
}

/// The place and the look that each of a layout's title and body placeholders gives its text.
pub fn handed_down(package: &Package, lineage: &Lineage) -> Vec<String> {
    let styled = Styled { package, part: &lineage.part, lineage };
    let look = |shape| {
        let levels = lineage.levels(shape);
        let characters: Vec<_> = levels.iter().filter_map(|level| level.child("defRPr")).collect();
        format!(
            "{:?} {} {}",
            coarse(lineage, shape),
            paragraph_format(&levels),
            styled.characters(&characters)
        )
    };
    shapes(&lineage.layout)
        .filter(|shape| matches!(family(shape), Some("title" | "body")))
        .map(look)
        .collect()
}

fn coarse(lineage: &Lineage, shape: &Element) -> Option<[i64; 4]> {
    lineage.place(shape).map(|place| place.map(steps))
}
