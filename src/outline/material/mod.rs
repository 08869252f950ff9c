//! Documents cut into the pieces that a lesson can take or leave: a sentence, a list with its
//! lead-in, a table, a picture. Each piece knows what it cannot be understood without.

mod clean;
mod cutter;
mod lists;

use std::sync::Arc;

use super::words::clip;
use crate::documents::Document;
use crate::error::Warning;

#[derive(Debug, Default)]
pub struct Material<'a> {
    pub sections: Vec<Section>,
    /// In the documents' order.
    pub pieces: Vec<Piece>,
    /// By the path that a slide's `image` gives.
    pub pictures: Vec<(String, &'a [u8])>,
}

/// The text under one heading.
#[derive(Debug, Clone)]
pub struct Section {
    /// The greatest heading above it, or its document's title if there are several documents.
    /// Empty for the text before the first heading.
    pub part: String,
    pub title: String,
    /// Its document's title.
    pub document: String,
    /// Whether that title is more than the file's name.
    pub titled: bool,
}

#[derive(Debug, Clone)]
pub struct Piece {
    pub section: usize,
    /// The article that it stands in, such as `第十条`, or empty.
    pub article: String,
    pub body: Body,
    /// The whole paragraph, list or table that it comes from.
    pub source: Arc<str>,
    /// Earlier pieces that it refers to.
    pub needs: Vec<usize>,
}

#[derive(Debug, Clone)]
pub enum Body {
    Sentence(String),
    List(List),
    Table {
        lead: String,
        rows: Vec<Vec<String>>,
    },
    Picture {
        path: String,
        caption: String,
    },
    /// Something that happened on a date.
    Event {
        date: String,
        what: String,
    },
}

#[derive(Debug, Clone, Default)]
pub struct List {
    /// The words that introduce it.
    pub lead: String,
    /// Several only where they are few and short enough to stand side by side.
    pub groups: Vec<Group>,
    /// For the steps of a procedure, the number of the first.
    pub first_step: Option<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct Group {
    pub name: String,
    pub items: Vec<String>,
}

impl<'a> Material<'a> {
    pub fn of(documents: &'a [Document]) -> Self {
        let mut material = Self::default();
        for document in documents {
            cutter::cut(document, documents.len() > 1, &mut material);
        }
        material
    }

    /// Says which sections a lesson leaves out wholly, and how much of the text in all.
    pub fn left_out(&self, used: &[bool]) -> Option<Warning> {
        let (mut all, mut kept) = (0, 0);
        let mut state = vec![None; self.sections.len()];
        for (piece, &used) in self.pieces.iter().zip(used) {
            let length = piece.body.text().chars().count();
            (all, kept) = (all + length, kept + if used { length } else { 0 });
            let (some, every) = state[piece.section].unwrap_or((false, true));
            state[piece.section] = Some((some || used, every && used));
        }
        let named = |wanted: (bool, bool), label: &str| {
            let sections = self.sections.iter().zip(&state).filter(|(_, s)| **s == Some(wanted));
            let titles: Vec<_> =
                sections.map(|(s, _)| format!("“{}”", clip(s.name(), 20))).collect();
            let more =
                if titles.len() > 8 { format!("等{}节", titles.len()) } else { String::new() };
            let list = titles[..titles.len().min(8)].concat();
            if list.is_empty() { list } else { format!("{label}：{list}{more}。") }
        };
        (kept < all).then(|| {
            let (absent, partial) = (named((false, false), "没有讲"), named((true, false), "只讲了一部分"));
            let message = format!(
                "原文约{all}字，这节课用了其中约{kept}字。{absent}{partial}想多讲一些，请加大 --minutes"
            );
            Warning::new("left_out", message)
        })
    }
}

impl Section {
    pub fn name(&self) -> &str {
        if self.title.is_empty() { &self.document } else { &self.title }
    }
}

impl Body {
    pub fn text(&self) -> String {
        let lines = |lead: &str, rest: Vec<String>| {
            format!("{lead}\n{}", rest.join("\n")).trim().to_owned()
        };
        match self {
            Self::Sentence(text) => text.clone(),
            Self::List(list) => {
                let group = |group: &Group| lines(&group.name, group.items.clone());
                lines(&list.lead, list.groups.iter().map(group).collect())
            }
            Self::Table { lead, rows } => lines(lead, rows.iter().map(|r| r.join(" | ")).collect()),
            Self::Picture { path, caption } => format!("图片 {path} {caption}").trim().to_owned(),
            Self::Event { date, what } => format!("{date} {what}"),
        }
    }
}
