//! Merges one slide that all three decks hold. Its notes, its animations and each of its shapes are
//! separate things, so most pairs of edits do not meet.

use std::collections::BTreeMap;

use anyhow::Context;

use super::align::{self, Trio};
use super::fingerprint::{Kind, ShapePrint, SlidePrint, notes, shape_id};
use super::shape::Outcome;
use super::{Merger, Side};
use crate::deck::write::ooxml::inherit::{is_shape, shapes};
use crate::deck::write::ooxml::presentation;
use crate::deck::write::ooxml::xml::Element;
use crate::error::Result;

impl SlidePrint {
    fn real_shapes(&self) -> impl Iterator<Item = &ShapePrint> {
        self.shapes.iter().filter(|shape| shape.kind != Kind::Furniture)
    }

    fn pair_edited(&self, edited: &Self) -> Vec<Option<usize>> {
        align::pair(&self.shapes, &edited.shapes, align::edited_likeness)
    }

    /// Whether the animations differ, other than by those of shapes that are gone.
    fn motion_edited(&self, edited: &Self, pairs: &[Option<usize>]) -> bool {
        let kept = self
            .motion
            .iter()
            .filter_map(|(kind, shape)| Some((*kind, Some((*pairs.get((*shape)?)?)?))));
        !kept.eq(edited.motion.iter().copied())
    }

    /// Whether the teacher has changed anything on this slide.
    pub fn is_edited(&self, edited: &Self) -> bool {
        let pairs = self.pair_edited(edited);
        let kept = |(shape, pair): (&ShapePrint, &Option<usize>)| {
            shape.kind == Kind::Furniture
                || pair.is_some_and(|index| shape.same(&edited.shapes[index]))
        };
        (self.notes, self.settings) != (edited.notes, edited.settings)
            || self.real_shapes().count() != edited.real_shapes().count()
            || !self.shapes.iter().zip(&pairs).all(kept)
            || self.motion_edited(edited, &pairs)
    }

    /// Whether the outline has changed what this slide says, as opposed to how it looks.
    pub fn is_reworded(&self, generated: &Self) -> bool {
        let words = |slide: &Self| {
            let own = slide
                .real_shapes()
                .filter(|shape| shape.text != 0 && !shape.name.starts_with("序号"));
            own.map(|shape| shape.text).collect::<Vec<_>>()
        };
        self.notes != generated.notes || words(self) != words(generated)
    }
}

impl Merger<'_> {
    pub(super) fn merge_slide(
        &mut self,
        base: &SlidePrint,
        edited: usize,
        generated: usize,
    ) -> Result<()> {
        let (theirs, ours) =
            (&self.edited.print.slides[edited], &self.generated.print.slides[generated]);
        let (part, source) = (&self.edited.parts[edited], &self.generated.parts[generated]);
        if ours.notes != base.notes
            && ours.notes != theirs.notes
            && (theirs.notes == base.notes
                || self.settle(Some(edited), "备注里的讲稿") == Side::Generated)
        {
            presentation::set_notes(
                &mut self.graft.package,
                part,
                &notes(&self.generated.package, source)?,
            )?;
        }
        let unchanged = ours.motion == base.motion
            && ours.shapes.len() == base.shapes.len()
            && ours.shapes.iter().zip(&base.shapes).all(|(new, old)| new.identical(old));
        // LibreOffice replaces the layouts with its own, which generated shapes cannot inherit from.
        let on_our_layout = self.new_master
            || self.graft.layouts.contains_key(&base.layout)
            || theirs.backdrop == base.backdrop;
        let lost = !unchanged && !self.graft.layouts.contains_key(&base.layout);
        let relink = on_our_layout && (self.new_master || lost || ours.layout != base.layout);
        if let Some(layout) = self.generated.layout_of(generated).filter(|_| relink) {
            self.graft.set_layout(part, &layout.part)?;
        }
        if unchanged {
            return Ok(());
        }
        let (mut root, fresh) =
            (self.edited.package.xml(part)?, self.generated.package.xml(source)?);
        let (old, new): (Vec<_>, Vec<_>) = (shapes(&root).collect(), shapes(&fresh).collect());
        let pairs = base.pair_edited(theirs);
        let trios = align::trios(
            &pairs,
            &align::pair(&base.shapes, &ours.shapes, align::generated_likeness),
            (old.len(), new.len()),
            |e, g| theirs.shapes[e].same(&ours.shapes[g]),
        );
        let mut last_id =
            root.all("cNvPr").filter_map(|own| own.number::<u32>("id")).max().map_or(1, u64::from);
        let (mut merged, mut ids) = (Vec::new(), BTreeMap::new());
        for trio in align::weave(&trios, align::reordered(&trios).0) {
            let Trio { base: b, edited: e, generated: g } = trio;
            let versions =
                (e.map(|i| (&theirs.shapes[i], old[i])), g.map(|i| (&ours.shapes[i], new[i])));
            let mut shape = match self.merge_shape(
                (edited, on_our_layout),
                b.map(|i| &base.shapes[i]),
                versions.0,
                versions.1,
            ) {
                Outcome::Gone => continue,
                Outcome::Edited(shape) => shape,
                Outcome::Generated(shape) => self.graft.shape(&shape, source, part)?,
            };
            last_id += 1;
            let id = e.and_then(|i| shape_id(old[i])).map_or(last_id.to_string(), str::to_owned);
            shape.find_mut("cNvPr").into_iter().for_each(|own| own.set("id", &id));
            ids.extend(
                g.and_then(|i| shape_id(new[i])).map(|generated| (generated.to_owned(), id)),
            );
            merged.push(shape);
        }
        let tree = root.find_mut("spTree").context("幻灯片已损坏")?;
        tree.children.retain(|child| !is_shape(child));
        let end = tree
            .children
            .iter()
            .position(|child| child.is("extLst"))
            .unwrap_or(tree.children.len());
        tree.children.splice(end..end, merged);
        if !base.motion_edited(theirs, &pairs) {
            root.children.retain(|child| !child.is("timing"));
            if let Some(timing) = fresh.child("timing") {
                root.put(
                    retargeted(timing, &ids),
                    &["cSld", "clrMapOvr", "transition", "AlternateContent"],
                );
            }
        }
        drop_dead_effects(&mut root);
        for (key, namespace) in &fresh.attributes {
            root.set(key, namespace);
        }
        let used = |id: &str| {
            root.walk().flat_map(|element| &element.attributes).any(|(_, value)| value == id)
        };
        self.graft
            .package
            .part(part)
            .links
            .retain(|link| !(link.is("image") || link.is("chart")) || used(&link.id));
        self.graft.package.set_xml(part, &root);
        Ok(())
    }
}

fn retargeted(timing: &Element, ids: &BTreeMap<String, String>) -> Element {
    let mut timing = timing.clone();
    timing.walk_mut(&mut |element| {
        if let Some(old) = element.get("spid") {
            element.set("spid", ids.get(old).map_or("", String::as_str));
        }
    });
    timing
}

/// Removes the animations of shapes that are gone, and any click that is left empty.
fn drop_dead_effects(root: &mut Element) {
    fn prune(element: &mut Element, live: &[String]) -> bool {
        let dead = |e: &Element| e.get("spid").is_some_and(|id| !live.iter().any(|own| own == id));
        if dead(element) || element.get("presetClass").is_some() && element.walk().any(dead) {
            return false;
        }
        let had = element.children.len();
        element.children.retain_mut(|child| prune(child, live));
        match element.local() {
            "childTnLst" | "bldLst" => !element.children.is_empty(),
            "timing" => element.child("tnLst").is_some(),
            _ => element.children.len() == had,
        }
    }
    let live: Vec<_> =
        root.all("cNvPr").filter_map(|own| own.get("id").map(str::to_owned)).collect();
    root.children.retain_mut(|child| !child.is("timing") || prune(child, &live));
}
