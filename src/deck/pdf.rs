//! A deck that was saved as PDF: one slide for each page, with its text but no steps.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;
use hayro::{RenderCache, RenderSettings};
use hayro_interpret::font::FontQuery;
use hayro_interpret::util::TransformExt;
use hayro_interpret::{InterpreterSettings, InterpreterWarning};
use hayro_syntax::Pdf;
use hayro_syntax::page::Page;
use image::RgbaImage;
use kurbo::Affine;
use vello_cpu::RenderContext;

use super::faults::guarded;
use super::limits::{self, PastLimit};
use super::paint::{self, bitmap};
use super::prose::{Block, Paragraph, Sheet};
use super::{Drawing, EDITION};
use crate::canvas::fonts;
use crate::documents::pdf::{Passage, page_text};
use crate::error::{Result, Warning};
use crate::store::{Cache, Key};
use crate::units::{Size, SlideNumber};

const CACHE_KIND: &str = "pdf-looks";
const THUMBNAIL: Size = Size { width: 480, height: 480 };

pub fn size(page: &Page) -> Size {
    let (width, height) = page.render_dimensions();
    let scale = 4096.0 / width.max(height);
    Size { width: ((width * scale) as u32).max(1), height: ((height * scale) as u32).max(1) }
}

pub fn sheets(pdf: &Pdf, path: &Path, cache: &Cache) -> Result<Vec<Sheet>> {
    PastLimit::check("PDF 的页数", pdf.pages().len(), limits::SLIDES)?;
    let key = Key::of(&(EDITION, Key::of_bytes(pdf.data().as_ref())));
    let known: Option<Vec<Key>> = cache.get_json(CACHE_KIND, &key);
    let sheets = pdf.pages().iter().enumerate().map(|(index, page)| {
        guarded(path, Some(SlideNumber::from_index(index)), || {
            let passages = page_text(page).into_iter().filter(|passage| !passage.text.is_empty());
            let blocks: Vec<Block> = passages.map(block).collect();
            let look = match known.as_ref().and_then(|looks| looks.get(index)) {
                Some(look) => look.clone(),
                None => look(page, &blocks)?,
            };
            Ok(Sheet::flat(index, look, blocks))
        })
    });
    let sheets: Vec<Sheet> = sheets.collect::<Result<_>>()?;
    if known.is_none() {
        cache.put_json(CACHE_KIND, &key, &sheets.iter().map(|s| &s.look).collect::<Vec<_>>())?;
    }
    Ok(sheets)
}

fn block(Passage { text, size, area }: Passage) -> Block {
    let paragraph = Paragraph { spoken: text.clone(), written: text, entrances: vec![0] };
    Block { paragraphs: vec![paragraph], area, size, is_title: false }
}

/// A new export renumbers the objects and glyphs of every page, so a page is known by its picture.
fn look(page: &Page, blocks: &[Block]) -> Result<Key> {
    let words: Vec<&str> =
        blocks.iter().map(|block| block.paragraphs[0].written.as_str()).collect();
    Ok(Key::of(&(Key::of_bytes(&render(page, THUMBNAIL)?.0), words)))
}

pub fn draw(pdf: &Pdf, number: SlideNumber, size: Size) -> Result<Drawing> {
    let index = (number.0 as usize).wrapping_sub(1);
    let (image, problems) =
        render(pdf.pages().get(index).context("the PDF has no such page")?, size)?;
    let warnings =
        problems.into_iter().map(|problem| Warning::new("not_drawn", problem).slide(number));
    Ok(Drawing { image, warnings: warnings.collect() })
}

/// A page of other proportions than `frame` is fitted into it.
fn render(page: &Page, frame: Size) -> Result<(RgbaImage, BTreeSet<&'static str>)> {
    let problems = Arc::new(Mutex::new(BTreeSet::new()));
    let note = {
        let problems = problems.clone();
        move |problem| _ = problems.lock().unwrap_or_else(PoisonError::into_inner).insert(problem)
    };
    let defaults = InterpreterSettings::default();
    let (standard_font, note_font) = (defaults.font_resolver.clone(), note.clone());
    let settings = InterpreterSettings {
        font_resolver: Arc::new(move |query| match query {
            FontQuery::Fallback(font) if font.character_collection.is_some() => {
                note_font("PDF 没有嵌入中文字体，用别的字体代替了，请核对画面");
                Some((Arc::new(fonts::chinese_font_file(font.is_serif, font.is_bold)), 0))
            }
            _ => standard_font(query),
        }),
        warning_sink: Arc::new(move |warning| match warning {
            InterpreterWarning::UnsupportedFont => note("有文字没有画出：不支持它的字体"),
            InterpreterWarning::ImageDecodeFailure => {
                note("有图片没有画出：图片已损坏，或者是不支持的格式")
            }
            _ => {}
        }),
        ..defaults
    };
    let (width, height) = page.render_dimensions();
    let place = bitmap::centred(size(page), frame);
    let place = Affine::translate((f64::from(place.x), f64::from(place.y)))
        * Affine::scale_non_uniform(
            f64::from(place.width as f32 / width),
            f64::from(place.height as f32 / height),
        )
        * page.initial_transform(true).to_kurbo();
    let mut context = RenderContext::new(frame.width.try_into()?, frame.height.try_into()?);
    hayro::render_into(
        page,
        &RenderCache::new(),
        &settings,
        &RenderSettings::default(),
        &mut context,
        place,
    );
    let image = paint::on_white(context);
    let problems = problems.lock().unwrap_or_else(PoisonError::into_inner).clone();
    Ok((image, problems))
}
