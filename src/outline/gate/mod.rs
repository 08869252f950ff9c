//! The check that every outline passes before a deck is made of it, whoever wrote it. Errors stop
//! the run at their line; warnings say, slide by slide, what a teacher should look at.

pub(super) mod errors;
pub(super) mod facts;
mod sources;

use std::path::Path;

use jsonc_parser::common::Ranged;

use self::errors::Flaw;
use self::facts::Fact;
use self::sources::{Sources, Verdict};
use super::read::without_chatter;
use super::words::{Pairs, count, pattern, sentences};
use super::{Layout, Outline, Slide};
use crate::documents::{self, Document};
use crate::error::{Fault, Result, Warning};
use crate::store;
use crate::units::SlideNumber;

const MOST_SLIDES: usize = 500;
const CROWDED_SLIDE: usize = 220;
const LONG_POINT: usize = 90;
const LONG_TITLE: usize = 40;

/// `file` is where the outline is saved: pictures are relative to it, and errors point into it.
pub fn gate(outline: &Outline, file: &Path, sources: &[Document]) -> Result<Vec<Warning>> {
    if !(1..=MOST_SLIDES).contains(&outline.slides.len()) {
        let message =
            format!("大纲有 {} 页，应当在 1 到 {MOST_SLIDES} 页之间", outline.slides.len());
        return Err(Fault::input("slide_count", message).hint("请修改 slides").file(file).into());
    }
    let sources = (!sources.is_empty()).then(|| Sources::new(sources));
    let mut warnings = Vec::new();
    for (index, slide) in outline.slides.iter().enumerate() {
        // The lesson's own title and subtitle are shown on its first slide.
        let mut slide = slide.clone();
        if index == 0 {
            slide.subtitle = [slide.subtitle.as_str(), &outline.subtitle, &outline.title].join(" ");
        }
        let check = Check { slide: &slide, sources: sources.as_ref() };
        if let Some(flaw) = check.error(file.parent().unwrap_or(Path::new(""))) {
            return Err(located(flaw, file, index).into());
        }
        warnings.extend(check.warnings().map(|found| found.slide(SlideNumber::from_index(index))));
    }
    Ok(warnings)
}

struct Check<'a> {
    slide: &'a Slide,
    sources: Option<&'a Sources>,
}

impl Check<'_> {
    /// A finding is accepted by its code, or by words that overlap its own.
    fn accepts(&self, code: &str, words: &str) -> bool {
        let words = facts::squeezed(words);
        self.slide.accept.iter().map(|accepted| facts::squeezed(accepted)).any(|accepted| {
            let alike = code == "placeholder"
                && (accepted.contains(&words) || words.starts_with(&accepted));
            !accepted.is_empty() && (accepted == code || accepted == words || alike)
        })
    }

    fn placeholders(&self) -> impl Iterator<Item = Flaw> {
        let found = errors::placeholders(self.slide).into_iter();
        found.filter(|flaw| !self.accepts(flaw.code, &flaw.words))
    }

    /// A blank that the source has too may be a name that was hidden on purpose.
    fn is_quoted(&self, flaw: &Flaw) -> bool {
        self.sources.is_some_and(|sources| sources.contains(&flaw.words))
    }

    fn error(&self, folder: &Path) -> Option<Flaw> {
        let is_there =
            |image: &str| documents::inside(folder, Path::new(&image.replace('\\', "/"))).is_some();
        let missing = self
            .slide
            .image
            .as_deref()
            .filter(|image| !image.trim().is_empty() && !is_there(image));
        let missing = missing.map(|image| Flaw {
            code: "missing_picture",
            message: format!("找不到图片 {image}"),
            hint: "图片要放在大纲所在的文件夹里，image 写它的相对路径；网址不会被下载".into(),
            words: "\"image\"".into(),
        });
        let placeholder = || self.placeholders().find(|flaw| !self.is_quoted(flaw));
        errors::malformed(self.slide).or(missing).or_else(placeholder)
    }

    fn warnings(&self) -> impl Iterator<Item = Warning> {
        let quoted = self.placeholders().next();
        let quoted = quoted.map(|flaw| Warning::new(flaw.code, flaw.message + "，原文里就是这样"));
        let found = [quoted, self.crowded(), self.repeats()].into_iter().flatten();
        found.chain(self.facts()).filter(|warning| !self.accepts(&warning.code, ""))
    }

    fn crowded(&self) -> Option<Warning> {
        let total: usize = self.slide.texts().into_iter().map(count).sum();
        let longest = self.slide.points.iter().map(|point| count(point)).max().unwrap_or(0);
        let what = match count(&self.slide.title) {
            title if title > LONG_TITLE => format!("标题有{title}个字"),
            _ if longest > LONG_POINT => format!("有一个要点长达{longest}个字"),
            _ if total > CROWDED_SLIDE && self.slide.table.is_empty() => {
                format!("这一页有{total}个字")
            }
            _ => return None,
        };
        Some(Warning::new(
            "too_much_text",
            format!("{what}，学生来不及看；建议只留关键词，其余的放进讲稿"),
        ))
    }

    fn repeats(&self) -> Option<Warning> {
        use Layout::{Agenda, Cover, Quiz, Quote, Section, Summary};
        let slide = self.slide;
        let is_read_out =
            matches!(slide.layout, Some(Cover | Agenda | Section | Summary | Quote | Quiz));
        let (script, shown) = (Pairs::of(&slide.script), Pairs::of(&slide.texts().concat()));
        // Reading out the source is all that a lesson made with no model sets out to do.
        let is_quoted = script.share_in(&Pairs::of(&slide.passage)) > 0.5;
        (!is_read_out && !is_quoted && script.len() >= 12 && script.share_in(&shown) > 0.7)
            .then(|| Warning::new("script_repeats", "讲稿只是把幻灯片念了一遍；建议加上原因或例子"))
    }

    fn facts(&self) -> Vec<Warning> {
        let (mut unknown, mut warnings) = (Vec::<Fact>::new(), Vec::new());
        let mut differing = Vec::<Fact>::new();
        for (fact, context) in claims(self.slide) {
            let seen = unknown.iter().chain(&differing).any(|other| other.same(&fact));
            if seen || self.accepts("", &fact.text) {
                continue;
            }
            match self.sources.map_or(Verdict::Absent, |sources| sources.judge(&fact, &context)) {
                Verdict::Stated => {}
                Verdict::Absent => unknown.push(fact),
                Verdict::Differs(theirs) => {
                    let message = format!(
                        "“{}”和原文对不上：原文讲这件事时写的是“{}”",
                        fact.text,
                        theirs.join("”“")
                    );
                    warnings.push(Warning::new("unsourced_fact", message));
                    differing.push(fact);
                }
            }
        }
        let list = unknown.iter().map(|fact| fact.text.as_str()).collect::<Vec<_>>().join("、");
        warnings.extend((!list.is_empty()).then(|| match self.sources {
            Some(_) => Warning::new("unsourced_fact", format!("原文里找不到：{list}，请核对")),
            None => Warning::new("verify_fact", format!("没有原文可以对照，请核实：{list}")),
        }));
        warnings
    }
}

/// The facts that a slide asserts, each with its sentence. A quiz's wrong options assert nothing,
/// and neither does the lesson's own length.
pub(super) fn claims(slide: &Slide) -> Vec<(Fact, String)> {
    let mut texts: Vec<String> = slide.texts().into_iter().map(str::to_owned).collect();
    texts.push(slide.script.clone());
    let charted =
        slide.chart.iter().flat_map(|chart| &chart.series).flat_map(|series| &series.values);
    texts.extend(charted.map(f64::to_string));
    let wrong = slide.quiz.iter().flat_map(|quiz| {
        let right = quiz.right_letters();
        quiz.choices().filter(move |(letter, _)| !right.contains(*letter))
    });
    let wrong: Vec<Fact> = wrong.flat_map(|(_, option)| facts::find(option)).collect();
    let of_the_lesson = pattern!(
        "(?:这节|本节|本|微|今天的)(?:课|班会)[^，。]{0,8}分钟|分钟[^。]{0,4}(?:微课|班会)"
    );
    let mut claims = Vec::new();
    for sentence in texts.iter().flat_map(|text| sentences(text)) {
        let timing = |fact: &Fact| fact.unit == "分钟" && of_the_lesson.is_match(sentence);
        let facts = facts::find(sentence).into_iter();
        let facts =
            facts.filter(|fact| !timing(fact) && !wrong.iter().any(|other| other.same(fact)));
        claims.extend(facts.map(|fact| (fact, sentence.to_owned())));
    }
    claims
}

fn located(flaw: Flaw, file: &Path, index: usize) -> Fault {
    let place = || {
        let text = without_chatter(&store::read_text(file).ok()?)?;
        let tree =
            jsonc_parser::parse_to_ast(&text, &Default::default(), &Default::default()).ok()?;
        let fields = &tree.value.as_ref()?.as_object()?.properties;
        let slides =
            fields.iter().find(|field| field.name.as_str().eq_ignore_ascii_case("slides"))?;
        let slide = slides.value.as_array()?.elements.get(index)?.range();
        let within = text[slide.start..slide.end].find(&flaw.words).map(|at| slide.start + at);
        let before = &text[..within
            .or_else(|| text[..slide.start].find(&flaw.words).filter(|_| index == 0))
            .unwrap_or(slide.start)];
        Some((before.matches('\n').count() + 1, count(before.rsplit('\n').next()?) + 1))
    };
    let place = place();
    let fault = Fault::input(flaw.code, flaw.message).hint(flaw.hint).file(file);
    let fault = fault.slide(SlideNumber::from_index(index));
    match place {
        Some((line, column)) => fault.at(line, column),
        None => fault,
    }
}
