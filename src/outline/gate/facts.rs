//! The things in a text that can be looked up: numbers, dates, article numbers and 《titles》.
//! Each is reduced to one form, so that 五万元 and 50000元, or 63°C and 63摄氏度, are the same fact.

use unicode_normalization::UnicodeNormalization;

use crate::documents::numerals;
use crate::documents::text::{Rank, split_label};
use crate::outline::words::pattern;

pub const TITLE: &str = "《》";
pub const DATE: &str = "date";

/// Each row is one unit in all its spellings, the first being the one that is kept.
const UNITS: &str = "% 个百分点|°C 摄氏度 度|元 块钱|g 克|kg 千克 公斤|mg 毫克|ml mL 毫升|L 升|\
    mm 毫米|cm 厘米|km 千米 公里|m 米|kW 千瓦|W 瓦|V 伏|mA 毫安|A 安|秒 s 秒钟|分钟 min|\
    小时 h 个小时|日 天|周 个星期|个月|年|月|岁 周岁|倍|次|人 名|学分|学时 课时|大卡 千卡|分";

#[derive(Debug, Clone, PartialEq)]
pub struct Fact {
    /// As it was written.
    pub text: String,
    pub value: String,
    /// Empty for a bare number.
    pub unit: &'static str,
}

impl Fact {
    pub fn is_quantity(&self) -> bool {
        UNITS.split('|').any(|row| row.split(' ').next() == Some(self.unit))
            && !"年月".contains(self.unit)
    }

    /// The words that ask for this quantity: 多少毫米 for 2.5mm, and 多少天 for 三天.
    pub fn asked(&self) -> String {
        let row = UNITS.split('|').find(|row| row.split(' ').next() == Some(self.unit));
        let names =
            || row.unwrap_or_default().split(' ').filter(|n| !n.contains(|c: char| c.is_ascii()));
        let own = names().filter(|name| self.text.ends_with(name)).max_by_key(|name| name.len());
        match own {
            None if self.unit == "%" => "百分之多少".into(),
            _ => format!("多少{}", own.or(names().next()).unwrap_or_default()),
        }
    }

    pub fn same(&self, other: &Self) -> bool {
        (&self.value, self.unit) == (&other.value, other.unit)
    }
}

pub fn find(text: &str) -> Vec<Fact> {
    let text = pattern!("【[^】]{0,40}】").replace_all(text, " ");
    let text = match split_label(&text) {
        Some((rank, _, rest)) if rank > Rank::Article => rest,
        _ => &text,
    };
    let found = pattern!(concat!(
        r"《(?<title>[^《》]{1,60})》",
        r"|第\s*(?<ordinal>[\d零〇一二三四五六七八九十百千]+)\s*(?<of>[条章款届]?)",
        r"|(?<year>[\d〇零一二三四五六七八九]{4})\s*(?:年\s*(?<month>[\d一二三四五六七八九十]{1,2})\s*月(?:\s*(?<day>[\d一二三四五六七八九十]{1,3})\s*[日号])?|[-/.](?<m>\d{1,2})[-/.](?<d>\d{1,2}))",
        r"|(?<month_only>[\d一二三四五六七八九十]{1,2})\s*月\s*(?<day_only>[\d一二三四五六七八九十]{1,3})\s*[日号]",
        r"|(?<name>[A-Za-z]+\d+)",
        r"|(?<percent>百分之)?(?<number>\d+(?:,\d{3})*(?:[.．]\d+)?(?:\s*[万亿]+)?|[零〇一二两三四五六七八九十][零〇一二两三四五六七八九十百千万亿]*(?:点[零一二三四五六七八九]+)?)",
    ));
    let fact = |found: regex::Captures| {
        let whole = found.get(0)?;
        let part = |name| found.name(name).and_then(|part| number(part.as_str()));
        let fact = |value, unit| Some(Fact { text: whole.as_str().trim().to_owned(), value, unit });
        if let Some(title) = found.name("title") {
            return fact(squeezed(title.as_str().trim_start_matches("中华人民共和国")), TITLE);
        }
        if let Some(of) = found.name("of") {
            let unit = ["条", "章", "款", "届"].into_iter().find(|&unit| unit == of.as_str())?;
            return fact(part("ordinal")?, unit);
        }
        if let Some(month) = part("month").or(part("m")).or(part("month_only")) {
            let year = part("year").map(|year| year + "年").unwrap_or_default();
            let day = part("day").or(part("d")).or(part("day_only")).map(|day| day + "日");
            return fact(format!("{year}{month}月{}", day.unwrap_or_default()), DATE);
        }
        let (digits, value) = (found.name("number")?.as_str(), part("number")?);
        if found.name("percent").is_some() {
            return fact(value, "%");
        }
        let (unit, spelling) = unit_at(&text[whole.end()..]);
        let in_han = !digits.starts_with(char::is_numeric) || digits.starts_with('〇');
        let idiom = in_han
            && (unit.is_empty()
                || "分人次度安升".contains(spelling)
                || digits == "一" && !"元倍".contains(unit));
        let counts = unit.is_empty() && value.len() == 1;
        (!idiom && !counts).then(|| Fact {
            text: format!("{}{spelling}", whole.as_str()),
            value,
            unit,
        })
    };
    found.captures_iter(text).filter_map(fact).collect()
}

fn number(text: &str) -> Option<String> {
    let value = numerals::value(&squeezed(text))?;
    Some(((value * 1e6).round() / 1e6).to_string())
}

/// In half-width forms and without spaces.
pub fn squeezed(text: &str) -> String {
    text.nfkc().filter(|c| !c.is_whitespace()).collect()
}

/// The unit that `rest` starts with, and how it is spelt there.
fn unit_at(rest: &str) -> (&'static str, &str) {
    let start = rest.trim_start_matches(' ');
    let spaces = rest.len() - start.len();
    for (sign, unit) in [("℃", "°C"), ("％", "%")] {
        if start.starts_with(sign) {
            return (unit, &rest[..spaces + sign.len()]);
        }
    }
    let spellings =
        UNITS.split('|').flat_map(|row| row.split(' ').map(move |spelling| (row, spelling)));
    let matching = spellings.filter(|(_, spelling)| {
        start.strip_prefix(spelling).is_some_and(|after| {
            !spelling.is_ascii() || !after.starts_with(|c: char| c.is_ascii_alphabetic())
        })
    });
    matching.max_by_key(|(_, spelling)| spelling.len()).map_or(("", ""), |(row, spelling)| {
        (row.split(' ').next().unwrap_or(row), &rest[..spaces + spelling.len()])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn forms(text: &str) -> Vec<String> {
        find(text).iter().map(|fact| format!("{}{}", fact.value, fact.unit)).collect()
    }

    #[test]
    fn spellings_of_a_fact_are_one_fact() {
        for (a, b) in [
            ("五万元", "50,000 元"),
            ("６３℃", "63摄氏度"),
            ("百分之九十六点五", "96.50%"),
            ("二〇二二年十二月一日", "2022-12-01"),
            ("第三十一条", "第31条"),
            ("《中华人民共和国民法典》", "《民法典》"),
        ] {
            assert_eq!(forms(a).len(), 1, "{a}");
            assert_eq!(forms(a), forms(b));
        }
    }

    #[test]
    fn counting_words_and_names_are_not_facts() {
        let text =
            "1. 第一步，千万要十分小心，三个习惯一天也不能忘，用MP4保存【停顿3秒】，分4种情况";
        assert_eq!(forms(text), [""; 0]);
    }
}
