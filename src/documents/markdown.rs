//! Markdown and plain text. Link addresses, comments, code listings and struck-out words are not
//! for reading aloud, and a picture is read only from the document's own folder.

use std::path::Path;
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex::Regex;
use reqwest::Url;

use super::text::{join_lines, starts_with_label};
use super::{Block, PICTURE_BYTES, Reading};
use crate::store;

/// In plain text every line is a paragraph, unless it was plainly wrapped.
pub fn read_plain(text: &str, reading: &mut Reading) {
    let mut line_before = "";
    for line in text.lines() {
        match reading.blocks.last_mut() {
            Some(Block::Paragraph(text)) if is_wrapped(line_before, line) => append(text, line),
            _ => reading.blocks.push(Block::Paragraph(line.to_owned())),
        }
        line_before = line;
    }
}

/// Joins in place, so that a paragraph of many lines costs no more than its length.
fn append(text: &mut String, line: &str) {
    text.truncate(text.trim_end().len());
    let last = text.pop().map(String::from).unwrap_or_default();
    text.push_str(&join_lines(&last, line));
}

fn is_wrapped(line: &str, next: &str) -> bool {
    let line = line.trim();
    let closed = line.ends_with(['。', '！', '？', '：', '；', '”', '）', '.', '!', '?', ':']);
    (line.ends_with(['，', '、', ',']) || !closed && line.len() >= 72)
        && !next.starts_with(char::is_whitespace)
        && !next.is_empty()
        && !starts_with_label(next)
}

pub fn read(text: &str, reading: &mut Reading) {
    // Markdown wants a space after a heading's marks; people type a wide one or none.
    static TIGHT_HEADING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^(#{1,6})\u{3000}*([^\x00-\x7F])").expect("a constant"));
    let text = TIGHT_HEADING.replace_all(text, "$1 $2");
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut walk = Walk { reading, state: State::default() };
    Parser::new_ext(&text, options).for_each(|event| walk.step(event));
}

#[derive(Default)]
struct State {
    text: String,
    /// Where the current source line starts in `text`.
    line_start: usize,
    after_break: bool,
    /// The next number of each open list; `None` for bullets.
    lists: Vec<Option<u64>>,
    /// The label of an item whose text is still to come.
    label: Option<String>,
    rows: Vec<Vec<String>>,
    /// An open picture's address and description.
    image: Option<(String, String)>,
    pictures: Vec<(String, String)>,
    html: String,
    indented: bool,
    /// How many open elements hide their text.
    muted: usize,
}

struct Walk<'a, 'b> {
    reading: &'a mut Reading<'b>,
    state: State,
}

impl Walk<'_, '_> {
    fn step(&mut self, event: Event) {
        let state = &mut self.state;
        match event {
            // People indent their paragraphs, and fence their code.
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => state.indented = true,
            Event::End(TagEnd::CodeBlock) if state.indented => state.indented = false,
            Event::Text(lines) if state.indented && state.muted == 0 => {
                read_plain(&lines, self.reading)
            }
            Event::Start(Tag::CodeBlock(_)) => {
                state.muted += 1;
                self.reading
                    .warn("code_skipped", "代码块没有放进课件；需要展示的话，请把截图插入文档");
            }
            Event::Start(
                Tag::Strikethrough | Tag::MetadataBlock(_) | Tag::FootnoteDefinition(_),
            ) => state.muted += 1,
            Event::End(
                TagEnd::CodeBlock
                | TagEnd::Strikethrough
                | TagEnd::MetadataBlock(_)
                | TagEnd::FootnoteDefinition,
            ) => state.muted -= 1,
            _ if state.muted > 0 => {}
            Event::Text(text) | Event::Code(text) => self.words(&text),
            Event::SoftBreak | Event::HardBreak => state.after_break = true,
            Event::InlineHtml(tag) if tag.starts_with("<br") => state.text.push(' '),
            Event::InlineHtml(tag) => state.pictures.extend(html_pictures(&tag)),
            Event::Html(html) => state.html.push_str(&html),
            Event::End(TagEnd::HtmlBlock) => self.html(),
            Event::Start(Tag::Image { dest_url, .. }) => {
                state.image = Some((dest_url.into_string(), String::new()));
            }
            Event::End(TagEnd::Image) => state.pictures.extend(state.image.take()),
            Event::Start(Tag::List(first)) => {
                self.flush();
                self.state.lists.push(first);
            }
            Event::End(TagEnd::List(_)) => drop(state.lists.pop()),
            Event::Start(Tag::Item) => {
                let number = state.lists.last_mut().and_then(Option::as_mut);
                let label = number.map(|next| format!("{}.", std::mem::replace(next, *next + 1)));
                state.label = Some(label.unwrap_or_default());
            }
            Event::End(TagEnd::Item | TagEnd::Paragraph) => self.flush(),
            Event::End(TagEnd::Heading(level)) => {
                let text = state.take_text();
                self.reading.blocks.push(Block::Heading { level: level as u8, text });
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => state.rows.push(Vec::new()),
            Event::End(TagEnd::TableCell) => {
                let cell = state.take_text();
                state.rows.last_mut().into_iter().for_each(|row| row.push(cell.clone()));
            }
            Event::End(TagEnd::Table) => {
                self.reading.blocks.push(Block::Table(std::mem::take(&mut state.rows)));
                self.flush();
            }
            _ => {}
        }
    }

    fn words(&mut self, words: &str) {
        if let Some((_, description)) = &mut self.state.image {
            return description.push_str(words);
        }
        if std::mem::take(&mut self.state.after_break) {
            let state = &mut self.state;
            if is_wrapped(&state.text[state.line_start..], words) {
                let start = state.text.trim_end().len();
                append(&mut state.text, words);
                state.line_start = start.min(state.text.len());
                return;
            }
            self.flush();
        }
        self.state.text.push_str(words);
    }

    fn html(&mut self) {
        static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(
                r"(?s)<!--.*?(?:-->|$)|<(?:script|style).*?</(?:script|style)>|<[^>]*>|&nbsp;",
            )
            .expect("a constant")
        });
        let html = std::mem::take(&mut self.state.html);
        if !html.trim_start().starts_with("<!--") {
            self.state.pictures.extend(html_pictures(&html));
        }
        self.state.text.push_str(&MARKUP.replace_all(&html, " "));
        self.flush();
    }

    fn flush(&mut self) {
        let text = self.state.take_text();
        if !text.trim().is_empty() {
            let depth = self.state.lists.len().saturating_sub(1).min(8) as u8;
            let blocks = &mut self.reading.blocks;
            match (self.state.label.take(), blocks.last_mut()) {
                (Some(label), _) => blocks.push(Block::Item { depth, label, text }),
                (None, Some(Block::Item { text: item, .. })) if !self.state.lists.is_empty() => {
                    item.push_str(if item.ends_with(char::is_alphanumeric) { "，" } else { "" });
                    item.push_str(&text);
                }
                (None, _) => blocks.push(Block::Paragraph(text)),
            }
        }
        for (address, description) in std::mem::take(&mut self.state.pictures) {
            let document = self.reading.path;
            let load =
                || local_picture(document, &address).ok_or("找不到，或者不在文档所在的文件夹里");
            self.reading.picture(&address, description, load);
        }
    }
}

impl State {
    fn take_text(&mut self) -> String {
        (self.line_start, self.after_break) = (0, false);
        // Emphasis next to Chinese punctuation is not recognised, and leaves its marks behind.
        std::mem::take(&mut self.text).replace("**", "")
    }
}

fn html_pictures(html: &str) -> Vec<(String, String)> {
    static SOURCE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"<img\s[^>]*?src=["']([^"']+)"#).expect("a constant"));
    SOURCE.captures_iter(html).map(|found| (found[1].to_owned(), String::new())).collect()
}

fn local_picture(document: &Path, address: &str) -> Option<Vec<u8>> {
    let document = std::path::absolute(document).ok()?;
    let folder = document.parent()?;
    // Resolving it as a URL undoes %20 and the like, and turns a web address into no path at all.
    let url = Url::from_file_path(&document).ok()?.join(address).ok();
    let path = url.filter(|url| url.scheme() == "file")?.to_file_path().ok()?;
    store::read(&super::inside(folder, &path)?, PICTURE_BYTES as u64).ok()
}
