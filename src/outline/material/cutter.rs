//! The walk that cuts one document into sections and pieces.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::clean::{self, clean, heading, is_about_the_page, is_not_for_class, is_wrapper};
use super::lists::{announces, group_name};
use super::{Body, Material, Piece, Section};
use crate::documents::text::{Rank, split_label};
use crate::documents::{Block, Document, Picture};
use crate::outline::words::{Pairs, bare, clauses, count, pattern, sentences};
use crate::store::Key;

const MOST_ROWS: usize = 8;
/// A longer "sentence" is cut at its clauses, or nothing of it could be chosen.
const LONGEST_SENTENCE: usize = 200;
/// In a longer paragraph, each sentence is a passage by itself.
const LONGEST_PASSAGE: usize = 600;

pub(super) struct Cutter<'m, 'a> {
    material: &'m mut Material<'a>,
    document: &'a Document,
    one_of_several: bool,
    pub headings: Vec<(u8, String)>,
    article: String,
    /// The first piece of each article.
    articles: BTreeMap<String, usize>,
    /// Words that introduce the list or table to come.
    pub lead: String,
    first_section: usize,
}

pub fn cut<'a>(document: &'a Document, one_of_several: bool, material: &mut Material<'a>) {
    let (first_section, first_piece) = (material.sections.len(), material.pieces.len());
    let mut cutter = Cutter {
        material,
        document,
        one_of_several,
        headings: Vec::new(),
        article: String::new(),
        articles: BTreeMap::new(),
        lead: String::new(),
        first_section,
    };
    cutter.open_section();
    let mut rest = &document.blocks[..];
    while !rest.is_empty() {
        rest = &rest[cutter.take(rest)..];
    }
    sort_by_section(&mut material.pieces[first_piece..], first_piece);
}

/// A few pieces were given to the opening section, and have to move there.
fn sort_by_section(pieces: &mut [Piece], offset: usize) {
    let mut order: Vec<usize> = (0..pieces.len()).collect();
    order.sort_by_key(|&index| pieces[index].section);
    let mut place = vec![0; order.len()];
    order.iter().enumerate().for_each(|(new, &old)| place[old] = new + offset);
    pieces.sort_by_key(|piece| piece.section);
    pieces.iter_mut().flat_map(|piece| &mut piece.needs).for_each(|n| *n = place[*n - offset]);
}

/// An office's name over a date.
fn is_signature(blocks: &[Block]) -> bool {
    let [Block::Paragraph(name), Block::Paragraph(date), ..] = blocks else { return false };
    count(name) <= 24
        && bare(name) == name
        && pattern!(r"^\S{4} ?年 ?\S{1,2} ?月 ?\S{1,3} ?日$").is_match(date)
}

impl<'a> Cutter<'_, 'a> {
    /// Uses up the first of `blocks` and whatever belongs with it; returns how many that is.
    fn take(&mut self, blocks: &'a [Block]) -> usize {
        let skipped = self.headings.iter().any(|(_, title)| is_not_for_class(title));
        match &blocks[0] {
            Block::Heading { level, text } => self.heading(*level, text),
            _ if skipped => {}
            Block::Item { .. } => return self.list(blocks),
            Block::Paragraph(_) if group_name(blocks).is_some() => return self.list(blocks),
            Block::Paragraph(_) if is_signature(blocks) => {}
            Block::Paragraph(text) => self.paragraph(text, &blocks[1..]),
            Block::Table(rows) => self.table(rows),
            Block::Picture(picture) => self.picture(picture),
        }
        1
    }

    pub fn heading(&mut self, level: u8, text: &str) {
        self.headings.retain(|(outer, _)| *outer < level);
        let title = Some(heading(text)).filter(|title| !title.is_empty() && !is_wrapper(title));
        self.headings.extend(title.map(|title| (level, title)));
        self.article.clear();
        self.open_section();
    }

    fn open_section(&mut self) {
        let title =
            |heading: Option<&(u8, String)>| heading.map(|h| h.1.clone()).unwrap_or_default();
        let document = clean::title(&self.document.title);
        let titled =
            self.document.path.file_stem().is_none_or(|name| *name != *self.document.title);
        let part =
            if self.one_of_several { document.clone() } else { title(self.headings.first()) };
        self.material.sections.push(Section {
            part,
            title: title(self.headings.last()),
            document,
            titled,
        });
    }

    /// The last piece so far, if it is in the current section.
    pub fn last(&self) -> Option<usize> {
        let last = self.material.pieces.len().checked_sub(1)?;
        (self.material.pieces[last].section + 1 == self.material.sections.len()).then_some(last)
    }

    pub fn push(
        &mut self,
        body: Body,
        source: Option<Arc<str>>,
        needs: Option<usize>,
    ) -> &mut Piece {
        let (text, index) = (body.text(), self.material.pieces.len());
        let cited = pattern!(r"第[一二三四五六七八九十百零0-9]+条").find_iter(&text);
        let cited = cited.filter_map(|article| self.articles.get(article.as_str()).copied());
        let needs = cited.chain(needs).collect();
        if !self.article.is_empty() {
            self.articles.entry(self.article.clone()).or_insert(index);
        }
        let source = source.unwrap_or_else(|| format!("{} {text}", self.article).trim().into());
        let (section, article) = (self.material.sections.len() - 1, self.article.clone());
        self.material.pieces.push(Piece { section, article, body, source, needs });
        &mut self.material.pieces[index]
    }

    pub fn paragraph(&mut self, text: &str, following: &[Block]) {
        let text = match split_label(text) {
            Some((Rank::Article, label, rest)) => {
                self.article = label.to_owned();
                clean(rest)
            }
            Some((Rank::Decimal, _, rest)) => clean(rest),
            _ => clean(text),
        };
        if self.event(&text) {
            return;
        }
        let source: Arc<str> = format!("{} {text}", self.article).trim().into();
        let mut sentences = sentences(&text);
        sentences.retain(|sentence| !is_about_the_page(sentence));
        let before_list = matches!(following.first(), Some(Block::Item { .. } | Block::Table(_)))
            || group_name(following).is_some();
        let leads =
            |last: &mut &str| before_list && (last.ends_with(['：', ':']) || announces(last));
        self.lead = sentences.pop_if(leads).unwrap_or_default().to_owned();

        let (mut opening, whole) = (None, count(&text) <= LONGEST_PASSAGE);
        for sentence in sentences.into_iter().flat_map(shorter) {
            let last = self.last();
            let before = last.map(|last| &mut self.material.pieces[last]);
            if let Some(Piece { body: Body::Sentence(before), source: from, .. }) = before {
                // A rule must never be taught without its exception.
                if pattern!("^(?:但|不过|否则|除非)").is_match(&sentence)
                    && opening.is_some()
                    && before.len() < 900
                {
                    before.push_str(&sentence);
                    if !whole {
                        *from = format!("{from}{sentence}").into();
                    }
                    continue;
                }
                let fragment = bare(&sentence) == sentence;
                if fragment && Pairs::of(&sentence).share_in(&Pairs::of(before)) > 0.8 {
                    continue;
                }
            }
            // A salutation, or the lead-in of a code listing.
            if sentence.ends_with(['：', ':']) && count(&sentence) <= 20 {
                continue;
            }
            let refers = pattern!(
                "前款|前条|上述|以上[^以]{0,2}[还也都均]|^(?:该|其[^他]|此|它|而|因此|所以|同时|这[些种样])"
            );
            let needs = if refers.is_match(&sentence) { last } else { opening.filter(|_| whole) };
            opening.get_or_insert(self.material.pieces.len());
            self.push(Body::Sentence(sentence), whole.then(|| source.clone()), needs);
        }
    }

    /// A dated line. The day on which a law takes effect joins the dates under its title.
    fn event(&mut self, text: &str) -> bool {
        let dated =
            pattern!(r"^([0-9]{4}年(?:[0-9]{1,2}月)?(?:[0-9]{1,2}日)?)[ ，：]?([^。]{0,60})。?$");
        let effect = pattern!(r"^本\p{Han}{1,3}自([0-9]{4}年[0-9]{1,2}月[0-9]{1,2}日)起(施行)。$");
        let event =
            |found: regex::Captures| Body::Event { date: found[1].into(), what: found[2].into() };
        let first = self.first_section;
        let has_dates = || {
            let pieces = &self.material.pieces;
            let mut opening = pieces.iter().skip_while(|piece| piece.section < first).take(8);
            opening.any(|piece| piece.section == first && matches!(piece.body, Body::Event { .. }))
        };
        if let Some(found) = effect.captures(text).filter(|_| has_dates()) {
            let source = format!("{} {text}", self.article).trim().into();
            self.push(event(found), Some(source), None).section = first;
            return true;
        }
        let Some(found) = dated.captures(text) else { return false };
        // A date alone is a signature's; `2024年的目标…` is an ordinary sentence.
        let separated = found.get(2).is_some_and(|what| what.start() > found[1].len());
        let signature = found[2].is_empty();
        if separated && !signature {
            self.push(event(found), Some(text.into()), None);
        }
        separated || signature
    }

    fn table(&mut self, rows: &[Vec<String>]) {
        // A tick or a sign may be all that a cell has to say.
        let cell = |cell: &String| {
            if cell.contains(char::is_alphanumeric) { clean(cell) } else { cell.clone() }
        };
        let cleaned = |row: &Vec<String>| row.iter().map(cell).collect::<Vec<_>>();
        let Some((header, rows)) = rows.split_first() else { return };
        let size = rows.len().div_ceil(rows.len().div_ceil(MOST_ROWS).max(1)).max(1);
        for (index, stretch) in rows.chunks(size).enumerate() {
            let rows = std::iter::once(header).chain(stretch).map(cleaned).collect();
            let lead = std::mem::take(&mut self.lead);
            self.push(Body::Table { lead, rows }, None, self.last().filter(|_| index > 0));
        }
    }

    fn picture(&mut self, picture: &'a Picture) {
        let name = Key::of_bytes(&picture.bytes);
        let path = format!("images/{}.{}", &name.as_str()[..12], picture.extension);
        if self.material.pictures.iter().any(|(known, _)| *known == path) {
            return;
        }
        self.material.pictures.push((path.clone(), &picture.bytes));
        // Editors fill the description with a file name or with "image".
        let caption = clean(&picture.caption);
        let caption = if pattern!(r"^[!-~ ]*$|^图片?[0-9]*$|\.\w{3,4}$").is_match(&caption) {
            String::new()
        } else {
            caption
        };
        // A picture of the document's very subject belongs at its start.
        if count(&caption) > 1 && self.document.title.contains(&caption) {
            self.push(Body::Picture { path, caption }, None, None).section = self.first_section;
        } else {
            let needs = self.last().filter(|_| caption.is_empty());
            self.push(Body::Picture { path, caption }, None, needs);
        }
    }
}

fn shorter(sentence: &str) -> Vec<String> {
    if count(sentence) <= LONGEST_SENTENCE {
        return vec![sentence.to_owned()];
    }
    let mut parts = vec![String::new()];
    for clause in clauses(sentence) {
        let letters: Vec<char> = clause.chars().collect();
        for stretch in letters.chunks(LONGEST_SENTENCE) {
            let last = parts.last().expect("there is always one");
            if last.ends_with('；')
                || !last.is_empty() && count(last) + stretch.len() > LONGEST_SENTENCE
            {
                parts.push(String::new());
            }
            parts.last_mut().expect("there is always one").extend(stretch);
        }
    }
    parts
}
