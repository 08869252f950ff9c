//! Breaking paragraphs into lines and stacking them, by PowerPoint's rules: a line is 1.2 times
//! its largest type whatever the font, and Chinese commas and stops hang past the margin.

use kurbo::Rect;

use super::body::{Body, Cascade, level};
use super::bullets::Numbering;
use super::runs::{Letter, Typesetter, is_wide};
use crate::deck::pptx::xml::Element;

const PITCH: f64 = 1.2;
const ASCENT: f64 = 0.96;
/// Rounding must not push the last character off a line that was sized to hold it.
const SLACK: f64 = 0.1;
/// A word that is this little too long for a line, in ems, sticks out rather than being cut in two.
const WORD_OVERHANG: f64 = 0.5;
const MOST_TAB_STOPS: usize = 32;
const HANGING: &str = "，。、；：！？．";

pub struct Line<'a> {
    pub paragraph: usize,
    pub letters: Vec<Letter<'a>>,
    pub top: f64,
    pub baseline: f64,
    /// How far down the text reaches if this line is its last.
    pub bottom: f64,
}

impl Line<'_> {
    pub fn shift(&mut self, x: f64, y: f64) {
        self.letters.iter_mut().for_each(|letter| letter.x += x);
        (self.top, self.baseline, self.bottom) = (self.top + y, self.baseline + y, self.bottom + y);
    }

    /// The box of the characters that show.
    pub fn ink(&self) -> Option<Rect> {
        let shown = self.letters.iter().filter(|letter| !letter.character.is_whitespace());
        let boxes = shown.map(|Letter { x, advance, size, .. }| {
            Rect::new(*x, self.baseline - 0.88 * size, x + advance, self.baseline + 0.12 * size)
        });
        boxes.reduce(|a, b| a.union(b))
    }
}

/// The room for lines, and how it is used.
#[derive(Clone, Copy)]
pub struct Measure {
    pub width: f64,
    pub wraps: bool,
    /// What shrinking to fit takes off the line spacing.
    pub tightening: f64,
}

pub fn break_body<'a>(
    body: &'a Body,
    typesetter: &Typesetter<'a>,
    measure: Measure,
) -> Vec<Line<'a>> {
    let (mut lines, mut y, mut numbering) = (Vec::new(), 0.0, Numbering::default());
    for (index, source) in body.source.all("p").enumerate() {
        let (style, defaults) = body.styles(source);
        let letters = typesetter.paragraph(source, &defaults);
        let bullet = match letters.iter().find(|letter| letter.character != '\n') {
            Some(first) => numbering.bullet(typesetter, &style, level(source), &first.run),
            None => Vec::new(),
        };
        let blank_size = typesetter.run(source.find("endParaRPr"), &defaults).size;
        let mut size = blank_size;
        let gap = |name, size: f64| match spacing(&style, name) {
            Some(Spacing::Lines(count)) => (count * (1.0 - measure.tightening)) * PITCH * size,
            Some(Spacing::Points(points)) => points,
            None => 0.0,
        };
        for (number, letters) in
            break_paragraph(letters, bullet, &style, measure).into_iter().enumerate()
        {
            let text = || letters.iter().filter(|letter| !letter.run.is_bullet);
            let largest = |letters: &mut dyn Iterator<Item = &Letter>| {
                letters.map(|l| l.run.size).reduce(f64::max)
            };
            let written = largest(&mut text().filter(|letter| letter.character != '\n'));
            size = written.or_else(|| largest(&mut text())).unwrap_or(blank_size);
            if number == 0 && (index > 0 || body.properties.is("spcFirstLastPara")) {
                y += gap("spcBef", size);
            }
            let height = match spacing(&style, "lnSpc").unwrap_or(Spacing::Lines(1.0)) {
                Spacing::Lines(count) => (count - measure.tightening).max(0.1) * PITCH * size,
                Spacing::Points(points) => points,
            };
            // Extra spacing goes mostly above the line, and what is below its last line is not kept.
            let baseline = y + (0.75 * height).max((0.8 * height).min(ASCENT * size));
            let bottom = (y + height).min(baseline + (PITCH - ASCENT) * size);
            lines.push(Line { paragraph: index, letters, top: y, baseline, bottom });
            y += height;
        }
        y += gap("spcAft", size);
    }
    lines
}

enum Spacing {
    Lines(f64),
    Points(f64),
}

fn spacing(style: &Cascade, name: &str) -> Option<Spacing> {
    let amount = style.choice(&[name])?.children.first()?;
    match amount.name.as_str() {
        "spcPts" => Some(Spacing::Points(amount.number("val")? / 100.0)),
        _ => Some(Spacing::Lines(amount.fraction("val")?)),
    }
}

fn break_paragraph<'a>(
    mut letters: Vec<Letter<'a>>,
    mut bullet: Vec<Letter<'a>>,
    style: &Cascade,
    measure: Measure,
) -> Vec<Vec<Letter<'a>>> {
    let margin = style.points("marL").unwrap_or(0.0);
    let indented = (margin + style.points("indent").unwrap_or(0.0)).max(0.0);
    let right = measure.width - style.points("marR").unwrap_or(0.0);
    let mut left = indented;
    if !bullet.is_empty() {
        left = indented.min(margin);
        for letter in &mut bullet {
            (letter.x, left) = (left, left + letter.advance);
        }
        left = left.max(margin).max(indented);
    }
    let breaks = break_points(&letters, style.is("latinLnBrk"));
    let hangs = style.first(|element| element.flag("hangingPunct")) != Some(false);
    let (mut lines, mut start) = (Vec::new(), 0);
    loop {
        let (mut x, mut end, mut last_break, mut wrapped) = (left, start, None, false);
        while let Some(letter) = letters.get_mut(end) {
            if letter.character == '\t' {
                letter.advance = tab_stop(x, margin, style) - x;
            }
            last_break = if breaks[end] && end > start { Some(end) } else { last_break };
            let free = letter.character.is_whitespace() && letter.character != '\t'
                || hangs && HANGING.contains(letter.character) && x <= right + SLACK
                || last_break.is_none()
                    && letter.character.is_ascii()
                    && x + letter.advance <= right + WORD_OVERHANG * letter.size;
            if measure.wraps && !free && end > start && x + letter.advance > right + SLACK {
                (end, wrapped) = (last_break.unwrap_or(end), true);
                break;
            }
            (letter.x, x, end) = (x, x + letter.advance, end + 1);
            if letter.character == '\n' {
                break;
            }
        }
        let mut line = std::mem::take(&mut bullet);
        line.extend_from_slice(&letters[start..end]);
        align(&mut line, right, style.get("algn").unwrap_or("l"), wrapped);
        lines.push(line);
        if end == letters.len() && (end == start || letters[end - 1].character != '\n') {
            return lines;
        }
        (start, left) = (end, margin);
    }
}

/// Whether a line may begin at each letter.
fn break_points(letters: &[Letter], inside_words: bool) -> Vec<bool> {
    let text: String = letters.iter().map(|letter| letter.character).collect();
    let mut allowed = unicode_linebreak::linebreaks(&text).map(|(at, _)| at).peekable();
    let mut before = ' ';
    let points = text.char_indices().map(|(at, character)| {
        // Unicode keeps quotation marks with both neighbours, not knowing which way they face.
        let at_quote = "“‘".contains(character) && is_wide(before) && before.is_alphabetic()
            || "”’".contains(before) && is_wide(character) && character.is_alphabetic();
        let in_word = inside_words && character.is_alphanumeric() && before.is_alphanumeric();
        before = character;
        allowed.next_if_eq(&at).is_some() || at_quote || in_word
    });
    points.collect()
}

fn tab_stop(x: f64, margin: f64, style: &Cascade) -> f64 {
    let listed =
        style.choice(&["tabLst"]).into_iter().flat_map(|list| &list.children).take(MOST_TAB_STOPS);
    let listed = listed.filter_map(|tab: &Element| tab.points("pos")).chain([margin]);
    let pitch = style.points("defTabSz").filter(|pitch| *pitch >= 1.0).unwrap_or(72.0);
    listed
        .filter(|stop| *stop > x + SLACK)
        .reduce(f64::min)
        .unwrap_or(((x + SLACK) / pitch).floor() * pitch + pitch)
}

fn align(line: &mut [Letter], right: f64, alignment: &str, wrapped: bool) {
    let Some(last) = line.iter().rposition(|letter| !letter.character.is_whitespace()) else {
        return;
    };
    // Spaces that were typed at the end of a paragraph take their room; those at a wrap do not.
    let end = if wrapped { &line[last] } else { &line[line.len() - 1] };
    let spare =
        (right - end.x - end.advance).max((right - line[last].x - line[last].advance).min(0.0));
    let shift = match alignment {
        "ctr" => spare / 2.0,
        "r" => spare,
        "just" | "justLow" if wrapped && spare > 0.0 => return spread(line, last, spare, false),
        "dist" if spare > 0.0 => return spread(line, last, spare, true),
        _ => return,
    };
    line.iter_mut().for_each(|letter| letter.x += shift);
}

/// Shares `spare` among the gaps before the letter at `last`.
fn spread(line: &mut [Letter], last: usize, spare: f64, everywhere: bool) {
    let stretches = |letter: &Letter| {
        !letter.run.is_bullet
            && (everywhere || letter.character == ' ' || is_wide(letter.character))
    };
    let share =
        spare / line[..last].iter().filter(|letter| stretches(letter)).count().max(1) as f64;
    let mut added = 0.0;
    for letter in line {
        letter.x += added;
        added += if stretches(letter) { share } else { 0.0 };
    }
}
