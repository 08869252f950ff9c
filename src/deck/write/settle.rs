//! Which layout a slide's content calls for, and the separating of content that no layout can show
//! together. Nothing that an outline holds is left off the slides.

use std::sync::LazyLock;

use regex::Regex;

use super::layouts::Point;
use crate::outline::{Chart, ChartKind, Column, Layout, Slide};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("valid")
}

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:(?:19|20)\d\d(?:$|[-./—–~])|\d{1,2}[:：]\d\d|.*[\d一二三四五六七八九十]\s*(?:年|月|日|世纪|学期|周)(?:初|末|底|代|起|前|后)?$)",
    )
});
static STEP: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(?:第[\d一二三四五六七八九十]+步|步骤|step\s*\d)"));
static STEPS_TITLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"步骤|流程|工序|[三四五六七八\d]步"));
static AGENDA_TITLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:目录|提纲|议程|(?:本节?课|今天|学习|教学|课程)的?(?:目标|内容|安排))")
});
static SUMMARY_TITLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"小结|^.{0,4}总结$|^总结|(?:要点|重点|知识|本课)回顾"));
static CONTINUED: LazyLock<Regex> = LazyLock::new(|| pattern(r"（续\d*）$"));

/// The title of a split slide's later part, counted from 1.
pub fn continued(title: &str, part: usize) -> String {
    if part == 1 { format!("{title}（续）") } else { format!("{title}（续{part}）") }
}

pub fn continues(title: &str, earlier: &str) -> bool {
    CONTINUED.is_match(title) && CONTINUED.replace(title, "") == CONTINUED.replace(earlier, "")
}

/// The layouts that need content of their own kind, with whether the slide has it.
fn blocks(slide: &Slide) -> [(Layout, bool); 7] {
    [
        (Layout::Picture, slide.image.is_some()),
        (Layout::Quote, slide.quote.is_some()),
        (Layout::Compare, !slide.columns.is_empty()),
        (Layout::Figures, !slide.figures.is_empty()),
        (Layout::Chart, slide.chart.is_some()),
        (Layout::Table, !slide.table.is_empty()),
        (Layout::Quiz, slide.quiz.is_some()),
    ]
}

/// The slide's own layout if its content suits that, or else the one that its content suggests.
pub fn layout(slide: &Slide, is_first: bool) -> Layout {
    let blocks = blocks(slide);
    let block = blocks.iter().find(|(_, has)| *has).map(|(layout, _)| *layout);
    match slide.layout {
        Some(asked @ (Layout::Cover | Layout::Section)) => return asked,
        Some(asked) if blocks.contains(&(asked, true)) => return asked,
        _ => {}
    }
    if let Some(block) = block {
        return block;
    }
    let points = &slide.points;
    let all =
        |test: &dyn Fn(&str) -> bool| points.len() > 1 && points.iter().all(|point| test(point));
    match slide.layout {
        _ if points.is_empty() && is_first => Layout::Cover,
        _ if points.is_empty() => Layout::Section,
        Some(asked) if !blocks.contains(&(asked, false)) => asked,
        _ if SUMMARY_TITLE.is_match(&slide.title) => Layout::Summary,
        _ if AGENDA_TITLE.is_match(&slide.title) => Layout::Agenda,
        _ if all(&|point| DATE.is_match(Point::new(point).lead)) => Layout::Timeline,
        _ if all(&|point| STEP.is_match(point) || STEPS_TITLE.is_match(&slide.title)) => {
            Layout::Steps
        }
        _ => Layout::Bullets,
    }
}

/// One slide for each kind of content that `slide` holds, each with its layout. All keep the title.
pub fn separate(slide: &Slide, is_first: bool) -> Vec<Slide> {
    let mut rest = tidied(slide);
    let mut parts: Vec<Slide> = Vec::new();
    loop {
        let layout = layout(&rest, is_first);
        let mut part = Slide { layout: Some(layout), ..heading(slide) };
        match layout {
            Layout::Picture => part.image = rest.image.take(),
            Layout::Quote => part.quote = rest.quote.take(),
            Layout::Compare => part.columns = std::mem::take(&mut rest.columns),
            Layout::Figures => part.figures = std::mem::take(&mut rest.figures),
            Layout::Chart => part.chart = rest.chart.take(),
            Layout::Table => part.table = std::mem::take(&mut rest.table),
            Layout::Quiz => part.quiz = rest.quiz.take(),
            _ => {}
        }
        if layout != Layout::Quiz {
            part.points = std::mem::take(&mut rest.points);
        }
        part.subtitle = std::mem::take(&mut rest.subtitle);
        parts.push(part);
        rest.layout = None;
        if rest.points.is_empty() && blocks(&rest).iter().all(|(_, has)| !has) {
            return parts;
        }
    }
}

/// What every part of a split slide keeps.
pub fn heading(slide: &Slide) -> Slide {
    let Slide { layout, title, icon, passage, accept, .. } = slide;
    let (title, icon, passage, accept) =
        (title.clone(), icon.clone(), passage.clone(), accept.clone());
    Slide { layout: *layout, title, icon, passage, accept, ..Slide::default() }
}

/// Without blank entries, and with content of the right kind where the layout asks for it.
fn tidied(slide: &Slide) -> Slide {
    let mut slide = slide.clone();
    let said = |text: &String| !text.trim().is_empty();
    slide.points.retain(said);
    slide.columns.iter_mut().for_each(|column| column.points.retain(said));
    slide.table.retain(|row| row.iter().any(said));
    slide.image = slide.image.filter(said);
    slide.quote = slide.quote.filter(|quote| said(&quote.text));
    slide.chart =
        slide.chart.filter(|chart| !chart.categories.is_empty() && !chart.series.is_empty());
    if let Some(chart) = &mut slide.chart {
        let shares = |values: &[f64]| values.iter().all(|value| *value >= 0.0);
        if chart.kind == ChartKind::Pie
            && (chart.series.len() > 1 || !shares(&chart.series[0].values))
        {
            chart.kind = ChartKind::Bar;
        }
        chart.series.iter_mut().for_each(|series| series.values.truncate(chart.categories.len()));
    }
    let led =
        slide.points.iter().map(|point| Point::new(point)).filter(|point| !point.lead.is_empty());
    let columns: Vec<_> =
        led.map(|p| Column { title: p.lead.into(), points: vec![p.text.into()] }).collect();
    if slide.layout == Some(Layout::Compare)
        && slide.columns.is_empty()
        && columns.len() == slide.points.len()
    {
        (slide.columns, slide.points) = (columns, Vec::new());
    }
    slide
}

/// A chart's numbers, for when it has too many or too long labels to be drawn.
pub fn as_table(chart: &Chart) -> Vec<Vec<String>> {
    let corner =
        if chart.unit.is_empty() { String::new() } else { format!("单位：{}", chart.unit) };
    let header =
        std::iter::once(corner).chain(chart.series.iter().map(|series| series.name.clone()));
    let rows = chart.categories.iter().enumerate().map(|(index, category)| {
        let values = chart
            .series
            .iter()
            .map(|s| s.values.get(index).map(f64::to_string).unwrap_or_default());
        std::iter::once(category.clone()).chain(values).collect()
    });
    std::iter::once(header.collect()).chain(rows).collect()
}
