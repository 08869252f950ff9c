//! What must be mended before a deck is made. A model's own answers are held to the same rules.

use crate::outline::Slide;
use crate::outline::words::{count, pattern};

pub const LONGEST_SCRIPT: usize = 5000;
const LONGEST_SLIDE: usize = 10_000;

pub struct Flaw {
    pub code: &'static str,
    pub message: String,
    pub hint: String,
    /// The words at fault, or the key that holds them.
    pub words: String,
}

fn flaw(code: &'static str, words: &str, message: impl Into<String>, hint: &str) -> Flaw {
    Flaw { code, message: message.into(), hint: hint.to_owned(), words: words.to_owned() }
}

/// A slide that cannot be drawn as it is written.
pub fn malformed(slide: &Slide) -> Option<Flaw> {
    if slide.title.trim().is_empty() {
        return Some(flaw("empty_title", "\"title\"", "标题是空的", "请给这一页写一个标题"));
    }
    if count(&slide.script) > LONGEST_SCRIPT {
        let message = format!("讲稿超过了一页 {LONGEST_SCRIPT} 字的上限");
        return Some(flaw("too_large", "\"script\"", message, "请分成几页"));
    }
    if slide.texts().into_iter().map(count).sum::<usize>() > LONGEST_SLIDE {
        let message = format!("文字超过了一页 {LONGEST_SLIDE} 字的上限");
        return Some(flaw("too_large", "\"title\"", message, "请分成几页"));
    }
    if let Some(chart) = &slide.chart {
        let uneven =
            chart.series.iter().any(|series| series.values.len() != chart.categories.len());
        if uneven || chart.series.is_empty() || chart.categories.is_empty() {
            let hint = "series 里每一组 values 的个数，都要和 categories 的个数相同";
            return Some(flaw("bad_chart", "\"series\"", "图表的数据和类别对不上", hint));
        }
    }
    let quiz = slide.quiz.as_ref()?;
    if quiz.options.len() > 8 {
        return Some(flaw("bad_quiz", "\"options\"", "选择题最多有 8 个选项", "请删去几个"));
    }
    (!quiz.options.is_empty() && quiz.right_letters().is_empty()).then(|| {
        let message = format!("答案“{}”不是任何一个选项", quiz.answer);
        flaw("bad_quiz", "\"answer\"", message, "answer 请写字母：第一个选项是 A，多选如 AC")
    })
}

/// Blanks that a writer meant to fill in later, each with the few words that follow it.
pub fn placeholders(slide: &Slide) -> Vec<Flaw> {
    let texts = slide.texts();
    let all = || texts.iter().copied().chain([slide.script.as_str()]);
    let genetics = all().any(|text| pattern!("染色体|基因型|性别决定|XY").is_match(text));
    let blank = pattern!(concat!(
        r"(?<crosses>[A-Za-z]*[XxＸｘ×]{2,}[A-Za-z]*)(?:\p{Han}{0,3})|待补充|待填写?|待完善|[（(【\[]待定[）)】\]]",
        r"|此处(?:填写|插入|添加|输入|省略)|[【\[](?:插入|填写|请填|请输入|学校名称|姓名)[^】\]]{0,12}[】\]]",
        r"|(?i:lorem ipsum)|(?-u:\b)(?:TODO|TBD)(?-u:\b)",
    ));
    let found = all().flat_map(|text| blank.captures_iter(text)).filter(|found| {
        // XXL, Exxon and a woman's chromosomes are words.
        found
            .name("crosses")
            .is_none_or(|word| !genetics && word.as_str().chars().all(|c| "XxＸｘ×".contains(c)))
    });
    let dots = texts.iter().copied().filter(|text| matches!(*text, "…" | "..."));
    let flaw = |words: &str| {
        let hint =
            format!("请换成真实的内容；如果本来就该这样写，在这一页加上 \"accept\": [\"{words}\"]");
        flaw("placeholder", words, format!("“{words}”像是还没有填写的空位"), &hint)
    };
    found
        .filter_map(|found| found.get(0))
        .map(|words| words.as_str())
        .chain(dots)
        .map(flaw)
        .collect()
}
