//! Numbers and dates in a spreadsheet's format codes.

use std::sync::LazyLock;

use calamine::{ExcelDateTime, ExcelDateTimeType};
use ooxml_drawingml::chart::format_with_code;
use regex::{Captures, Regex};

static DATE_PARTS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)\[[^\]]*\]|"([^"]*)"|\\(.)|y+|m+|d+|;.*"#).expect("the pattern is valid")
});
static GENERAL_PARTS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)(general|(?:g/)?通用格式)|\[[^\]]*\]|"([^"]*)"|\\(.)|[_*].|;.*"#)
        .expect("the pattern is valid")
});
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

pub fn format(value: f64, code: &str) -> String {
    // The library rounds a general number to one decimal, which changes what a chart says.
    if GENERAL_PARTS.captures_iter(code).any(|part| part.get(1).is_some()) {
        let written = GENERAL_PARTS.replace_all(code, |part: &Captures| match part.get(1) {
            Some(_) => general(value),
            None => part.get(2).or(part.get(3)).map_or("", |unit| unit.as_str()).to_owned(),
        });
        return written.into_owned();
    }
    if code.to_lowercase().contains("general") {
        return general(value);
    }
    format_with_code(value, code).or_else(|| date(value, code)).unwrap_or_else(|| general(value))
}

/// Ten significant digits, which hides the error of binary fractions.
fn general(value: f64) -> String {
    let rounded: f64 = format!("{value:.9e}").parse().unwrap_or(value);
    match rounded.abs() {
        0.0 => "0".into(),
        1e-7..1e12 => rounded.to_string(),
        _ => format!("{rounded:E}"),
    }
}

fn date(serial: f64, code: &str) -> Option<String> {
    if !(1.0..3e6).contains(&serial) || !code.to_lowercase().contains(['y', 'd']) {
        return None;
    }
    let (year, month, day, ..) =
        ExcelDateTime::new(serial, ExcelDateTimeType::DateTime, false).to_ymd_hms_milli();
    let written = DATE_PARTS.replace_all(code, |part: &Captures| {
        let width = part[0].len();
        match part[0].to_lowercase().chars().next() {
            Some('y') if width <= 2 => format!("{:02}", year % 100),
            Some('y') => year.to_string(),
            Some('m') if width <= 2 => format!("{month:0width$}"),
            Some('m') => MONTHS[usize::from(month.clamp(1, 12)) - 1].to_owned(),
            Some('d') => format!("{day:0width$}", width = width.min(2)),
            _ => part.get(1).or(part.get(2)).map_or("", |literal| literal.as_str()).to_owned(),
        }
    });
    Some(written.into_owned())
}

#[cfg(test)]
mod tests {
    use super::format;

    #[test]
    fn numbers_keep_their_digits_and_dates_are_dates() {
        assert_eq!(format(123.45, "General"), "123.45");
        assert_eq!(format(0.1 + 0.2, "G/通用格式"), "0.3");
        assert_eq!(format(1200.5, r#"G/通用格式"万元""#), "1200.5万元");
        assert_eq!(format(-2.25, r"[Blue]General\%_);\-General\%"), "-2.25%");
        assert_eq!(format(0.256, "0.0%"), "25.6%");
        assert_eq!(format(45_352.0, r#"yyyy"年"m"月"d"日";@"#), "2024年3月1日");
        assert_eq!(format(45_352.0, r"[$-409]mmm\-yy"), "Mar-24");
    }
}
