//! From an outline's slides to the deck's: layouts settled, and overfull slides split.

use std::ops::Range;

use super::layouts::{self, Place, Setting};
use super::master::Master;
use super::settle::{self, heading};
use super::{Look, divide};
use crate::error::{Fault, Result};
use crate::outline::{ChartKind, Column, Layout, Outline, Quiz, Quote, Slide};
use crate::units::SlideNumber;

/// Ten hours of lesson, and well within what readers of the file accept.
const SLIDE_LIMIT: usize = 600;
/// The most bytes that one slide of an outline may show.
const CONTENT_LIMIT: usize = 60_000;

/// The deck's slides. A slide whose text would fall below 20 points becomes several, titled
/// “…（续）”, and its script is divided among them. A quiz's script waits before the answer.
pub fn paginate(outline: &Outline, look: &Look) -> Result<Vec<Slide>> {
    let master = Master::of(look)?;
    let setting = Setting::new(&master, outline, look)?;
    let mut deck = Vec::new();
    for (index, slide) in outline.slides.iter().enumerate() {
        let mut splitter = Splitter { setting: &setting, is_first: index == 0, parts: Vec::new() };
        let located = |error| Fault::of(&error).slide(SlideNumber::from_index(index));
        splitter.add_whole(slide).map_err(located)?;
        deck.extend(splitter.finish(&slide.script));
        if deck.len() > SLIDE_LIMIT {
            let message = format!("课件超过了 {SLIDE_LIMIT} 页的上限");
            return Err(Fault::input("too_large", message).hint("请分成几节课").into());
        }
    }
    Ok(deck)
}

/// Splits one slide of the outline.
struct Splitter<'a> {
    setting: &'a Setting<'a>,
    is_first: bool,
    /// The parts so far, each with its number of clicks.
    parts: Vec<(Slide, usize)>,
}

impl Splitter<'_> {
    fn add_whole(&mut self, slide: &Slide) -> Result<()> {
        let shown = Slide { script: String::new(), passage: String::new(), ..slide.clone() };
        if serde_json::to_vec(&shown)?.len() > CONTENT_LIMIT {
            let fault = Fault::input("too_large", "一页的内容超过了约两万字的上限");
            return Err(fault.hint("请分成几页，每页只留要点").into());
        }
        settle::separate(slide, self.is_first).into_iter().try_for_each(|part| self.add(part))
    }

    fn finish(self, script: &str) -> impl Iterator<Item = Slide> + use<> {
        let scripts = divide::among(script, &self.parts);
        self.parts.into_iter().zip(scripts).map(|((slide, _), script)| {
            let script = match &slide.quiz {
                Some(quiz) => divide::paced(&script, quiz),
                None => script,
            };
            Slide { script, ..slide }
        })
    }

    /// The slide as the next part, with its clicks, if it fits.
    fn tried(&self, slide: &Slide) -> Result<Option<(Slide, usize)>> {
        let mut slide = slide.clone();
        let earlier = self
            .parts
            .iter()
            .filter(|(part, _)| !matches!(part.layout, Some(Layout::Cover | Layout::Section)));
        if let part @ 1.. = earlier.count() {
            slide.title = settle::continued(&slide.title, part);
        }
        let place = layouts::place(&slide, self.parts.iter().map(|(part, _)| part));
        let place = Place { is_first: self.is_first && place.is_first, ..place };
        let Some(arranged) = self.setting.arrange(&slide, place)? else { return Ok(None) };
        let clicks = arranged.shapes.iter().filter_map(|shape| shape.click).max();
        Ok(Some((slide, clicks.map_or(0, |last| last + 1))))
    }

    fn fits(&self, slide: &Slide) -> Result<bool> {
        Ok(self.tried(slide)?.is_some())
    }

    fn add(&mut self, slide: Slide) -> Result<()> {
        if let Some(part) = self.tried(&slide)? {
            self.parts.push(part);
            return Ok(());
        }
        let bare =
            Slide { layout: Some(Layout::Bullets), points: vec!["·".into()], ..heading(&slide) };
        let layout = slide.layout.unwrap_or(Layout::Bullets);
        if !self.fits(&bare)? {
            return Err(layouts::overfull(&bare).into());
        }
        let listed = |points: Vec<String>| Slide { points, ..bare.clone() };
        let is_list = matches!(
            layout,
            Layout::Bullets | Layout::Agenda | Layout::Steps | Layout::Timeline | Layout::Summary
        );
        let with_points =
            |range: Range<usize>| Slide { points: slide.points[range].to_vec(), ..slide.clone() };
        let each_fits =
            || (0..slide.points.len()).all(|i| self.fits(&with_points(i..i + 1)).unwrap_or(false));
        if slide.points.len() > 1 && (is_list || layout == Layout::Picture && each_fits()) {
            return self.add_runs(slide.points.len(), with_points);
        }
        if !is_list && !slide.points.is_empty() {
            self.add(with_points(0..0))?;
            return self.add_notes(&slide.title, listed(slide.points.clone()));
        }
        if slide.subtitle.chars().count() > 30 {
            let (first, second) =
                (Slide { subtitle: String::new(), ..slide.clone() }, listed(vec![slide.subtitle]));
            let order = if matches!(layout, Layout::Cover | Layout::Section) {
                [first, second]
            } else {
                [second, first]
            };
            return order.into_iter().try_for_each(|part| self.add(part));
        }
        match layout {
            Layout::Table => self.add_table(&slide),
            Layout::Chart => self.add_chart(&slide),
            Layout::Compare => self.add_columns(&slide, listed),
            Layout::Figures => match slide.figures.as_slice() {
                [only] => self.add(listed(vec![format!("{}：{}", only.value, only.label)])),
                all => self.add_runs(all.len(), |range| Slide {
                    figures: all[range].to_vec(),
                    ..slide.clone()
                }),
            },
            Layout::Quote => {
                let quote = slide.quote.clone().unwrap_or_default();
                let halves =
                    divide::halves(&quote.text).ok_or_else(|| layouts::overfull(&slide))?;
                halves.into_iter().try_for_each(|text| {
                    self.add(Slide {
                        quote: Some(Quote { text, ..quote.clone() }),
                        ..slide.clone()
                    })
                })
            }
            Layout::Quiz => {
                let quiz = slide.quiz.clone().filter(|quiz| !quiz.explanation.is_empty());
                let quiz = quiz.ok_or_else(|| layouts::overfull(&slide))?;
                let explained = listed(vec![format!("解析：{}", quiz.explanation)]);
                self.add(Slide {
                    quiz: Some(Quiz { explanation: String::new(), ..quiz }),
                    ..slide
                })?;
                self.add(explained)
            }
            _ => {
                let halves = slide.points.first().and_then(|point| divide::halves(point));
                let halves = halves.ok_or_else(|| layouts::overfull(&slide))?;
                halves
                    .into_iter()
                    .try_for_each(|half| self.add(Slide { points: vec![half], ..slide.clone() }))
            }
        }
    }

    /// Puts points under the last part if they fit there, or else on slides of their own.
    fn add_notes(&mut self, title: &str, notes: Slide) -> Result<()> {
        let Some(last) = self.parts.pop() else { return self.add(notes) };
        let noted =
            Slide { title: title.to_owned(), points: notes.points.clone(), ..last.0.clone() };
        let noted = if last.0.points.is_empty() && last.0.quiz.is_none() {
            self.tried(&noted)?
        } else {
            None
        };
        let placed = noted.is_some();
        self.parts.push(noted.unwrap_or(last));
        if placed { Ok(()) } else { self.add(notes) }
    }

    /// Adds `count` items (two or more) on as few slides as hold them, and as evenly as they fit.
    fn add_runs(&mut self, count: usize, make: impl Fn(Range<usize>) -> Slide) -> Result<()> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        for item in 0..count {
            match runs.last_mut() {
                Some(run)
                    if item + 1 - run.start < count && self.fits(&make(run.start..item + 1))? =>
                {
                    run.end += 1
                }
                _ => runs.push(item..item + 1),
            }
        }
        let edge = |part: usize| (count * part).div_ceil(runs.len());
        let even: Vec<_> = (0..runs.len()).map(|part| edge(part)..edge(part + 1)).collect();
        if even.iter().all(|run| self.fits(&make(run.clone())).unwrap_or(false)) {
            runs = even;
        }
        runs.into_iter().try_for_each(|run| self.add(make(run)))
    }

    /// Every part repeats the header row, and the first column if the table is too wide.
    fn add_table(&mut self, slide: &Slide) -> Result<()> {
        let (rows, columns) =
            (slide.table.len(), slide.table.iter().map(Vec::len).max().unwrap_or(0));
        let cut = |down: Range<usize>, across: Range<usize>| {
            let kept =
                |range: Range<usize>| std::iter::once(0).chain(range.start + 1..range.end + 1);
            let cell =
                |row: usize, column| slide.table[row].get(column).cloned().unwrap_or_default();
            let table = kept(down)
                .map(|row| kept(across.clone()).map(|column| cell(row, column)).collect());
            Slide { table: table.collect(), ..heading(slide) }
        };
        let titled = |part: Slide| Slide { subtitle: slide.subtitle.clone(), ..part };
        if rows > 2 && (columns <= 2 || self.fits(&titled(cut(0..1, 0..columns - 1)))?) {
            self.add_runs(rows - 1, |range| titled(cut(range, 0..columns - 1)))
        } else if columns > 2 {
            let middle = columns / 2;
            [0..middle, middle..columns - 1]
                .into_iter()
                .try_for_each(|half| self.add(titled(cut(0..rows - 1, half))))
        } else {
            // One cell is a whole passage, which reads better as a point.
            let point = |column| {
                slide
                    .table
                    .iter()
                    .filter_map(|row| row.get(column).cloned())
                    .collect::<Vec<String>>()
                    .join("：")
            };
            self.add(Slide {
                layout: Some(Layout::Bullets),
                points: (0..columns).map(point).collect(),
                ..titled(heading(slide))
            })
        }
    }

    fn add_chart(&mut self, slide: &Slide) -> Result<()> {
        let Some(chart) = &slide.chart else { return Ok(()) };
        let bars = Slide {
            chart: Some(crate::outline::Chart { kind: ChartKind::Bar, ..chart.clone() }),
            ..slide.clone()
        };
        // Parts of one chart would each have their own scale, and mislead.
        let table = || Slide {
            layout: Some(Layout::Table),
            table: settle::as_table(chart),
            chart: None,
            ..slide.clone()
        };
        self.add(if self.fits(&bars)? { bars } else { table() })
    }

    fn add_columns(&mut self, slide: &Slide, listed: impl Fn(Vec<String>) -> Slide) -> Result<()> {
        let all = &slide.columns;
        let longest = all.iter().map(|column| column.points.len()).max().unwrap_or(0);
        let rows = |range: Range<usize>| {
            let cut = |c: &Column| Column {
                title: c.title.clone(),
                points: c.points.iter().take(range.end).skip(range.start).cloned().collect(),
            };
            Slide { columns: all.iter().map(cut).collect(), ..slide.clone() }
        };
        let by_rows = all.len() <= 3
            && longest > 1
            && (0..longest).all(|i| self.fits(&rows(i..i + 1)).unwrap_or(false));
        match all.as_slice() {
            _ if by_rows => self.add_runs(longest, rows),
            [only] => {
                let points = std::iter::once(&only.title)
                    .chain(&only.points)
                    .filter(|text| !text.trim().is_empty());
                self.add(Slide {
                    subtitle: slide.subtitle.clone(),
                    ..listed(points.cloned().collect())
                })
            }
            _ => self.add_runs(all.len(), |range| Slide {
                columns: all[range].to_vec(),
                ..slide.clone()
            }),
        }
    }
}
