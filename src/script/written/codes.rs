//! Numbers that name something rather than count it: telephones, rooms, models, years, versions.

use std::sync::LazyLock;

use regex::Regex;

use super::calendar::is_year;
use super::numerals::{Number, cardinal, dialled, digits, leading_digits, ordinal};
use super::place::{Place, Said};
use super::units;
use crate::script::text::{Words, first_chars, is_han, is_latin, last_chars, pattern};

const LABELS: Words = Words(
    "图 表 例 式 题 步骤 项目 任务 模块 单元 附件 附录 案例 练习 实验 实训 方法 方案 问题 情境 活动 要点 原因 选项 章节",
);
const HOTLINES: Words = Words("110 119 120 122 114 999 911 10000 10010 10086 96110 96119");
const CALLING: Words =
    Words("打 拨 电话 报警 热线 急救 致电 火警 呼叫 专线 举报 投诉 客服 求助 联系");
const DIALLED: Words = Words(
    "电话 手机 热线 分机 尾号 号码 区号 拨 拨打 致电 房号 房间 房间号 门牌号 教室 宿舍 楼 栋 幢",
);
const CODED: Words = Words(
    "编号 学号 工号 账号 帐号 卡号 单号 证号 群号 车牌号 密码 验证码 邮编 编码 代码 代号 型号 牌号 QQ 微信 \
     端口 端口号 状态码 权限 科目",
);
const ROOMS: Words = Words(
    "室 房 号房 号教室 号宿舍 教室 宿舍 寝室 机房 病房 病室 办公室 会议室 实训室 实验室 车间 报告厅 路公交 次列车 国道 上课 集合 开会",
);
const NAMED: Words = Words(
    "不锈钢 铝合金 钢 芯片 定时器 单片机 系列 型 高校 院校 大学 工程 计划 端口 错误 页面 状态码 总线 接口 通信 胶 班 权限 码",
);
const BINARY: Words = Words("二进制 八进制 十六进制 原码 反码 补码 按位 ]原 ]反 ]补");
const OF_A_YEAR: Words = Words("学年 年 届 级 版 款 赛季 财年");
const DURATION: Words = Words("长达 历经 历时 距今 已有 约 近 超过 持续 寿命 延续 有");

static TELEPHONE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?:(?:\+86[- ]?)?1[3-9][0-9][- ]?[0-9]{4}[- ]?[0-9]{4}|[48]00[- ][0-9]{3,4}[- ][0-9]{3,4}",
        r"|(?:0[0-9]{2,3}[- ]|[(（]0[0-9]{2,3}[)）] ?)[0-9]{3,4}[- ]?[0-9]{4})"
    ))
});
static DOTTED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[0-9]{1,4}(?:\.[0-9]{1,4}){2,5}|802\.[0-9]{1,2})"));
static HEADING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^((?:[1-9][0-9]?\.){1,3}[1-9][0-9]?) +[一-龥]"));
static LIST_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([0-9]{1,2})[.)）](?:[^0-9]|$)"));

/// Whether a number here is that of a figure, a step or the like.
pub fn is_label(place: &Place) -> bool {
    let before = place.before.trim_end();
    LABELS.ends(before) && !before.ends_with("比例")
}

pub fn is_room(after: &str) -> bool {
    ROOMS.starts(after.trim_start())
}

pub fn read(place: &Place) -> Option<Said> {
    if !place.rest.starts_with(|c: char| c.is_ascii_digit() || "+(（".contains(c)) {
        return None;
    }
    [telephone, binary, heading, dotted, list_number, anniversary, name]
        .iter()
        .find_map(|read| read(place))
}

fn telephone(place: &Place) -> Option<Said> {
    let number = TELEPHONE.find(place.rest)?.as_str();
    let after = place.after(number.len());
    if after.starts_with(|c: char| c.is_ascii_digit()) || units::follows(after) {
        return None;
    }
    Some(Said::new(number.len(), dialled(number)))
}

fn binary(place: &Place) -> Option<Said> {
    let number = Number::parse(place.rest)?;
    let after = place.after(number.text.len());
    let bits = number.whole.len() >= 3 && number.text.chars().all(|c| "01.".contains(c));
    let base = BINARY.within(place.before)
        || BINARY.within(place.clause_ahead())
        || Words(")2 )₂ ）₂ ₂ B").starts(after) && number.whole.len() >= 4;
    let decimal = Words("十进制 十进制的 十进制数").ends(place.subject());
    let words = || number.text.split('.').map(digits).collect::<Vec<_>>().join("点");
    (bits && base && !decimal && !units::follows(after))
        .then(|| Said::new(number.text.len(), words()))
}

/// An address, a version or a section: `192.168.1.1`, `3.11.2`.
fn dotted(place: &Place) -> Option<Said> {
    let text = DOTTED.find(place.rest)?.as_str();
    if text.starts_with("802") && units::follows(place.after(text.len())) {
        return None;
    }
    let part = |part: &str| {
        if part.len() > 2 || text.starts_with("802") { digits(part) } else { cardinal(part) }
    };
    Some(Said::new(text.len(), text.split('.').map(part).collect::<Vec<_>>().join("点")))
}

/// The `2.1` before a section's title, which must not run into a title such as 三相电源.
fn heading(place: &Place) -> Option<Said> {
    let number = HEADING.captures(place.rest).filter(|_| place.before.is_empty())?.get(1)?.as_str();
    let words = number.split('.').map(cardinal).collect::<Vec<_>>().join("点");
    (!units::follows(place.after(number.len()))).then(|| Said::new(number.len(), words + "、"))
}

/// The `1.` before an item, whose dot is no full stop.
fn list_number(place: &Place) -> Option<Said> {
    let before = place.before.trim_end();
    let spaced = place.before.ends_with(' ') && before.ends_with(is_han);
    if !before.is_empty() && !before.ends_with(['。', '；', '：', ';']) && !spaced {
        return None;
    }
    let number = LIST_NUMBER.captures(place.rest)?.get(1)?.as_str();
    let dot = first_chars(&place.rest[number.len()..], 1);
    Some(Said::new(number.len() + dot.len(), cardinal(number) + "、"))
}

fn name(place: &Place) -> Option<Said> {
    let number = Number::parse(place.rest).filter(Number::is_plain)?.text;
    let after = place.after(number.len());
    let said = |spoken| Some(Said::new(number.len(), spoken));
    if let Some(year) = year(place, number) {
        return Some(year);
    }
    if number.len() >= 3 && is_room(after) {
        return said(dialled(number));
    }
    let named = (3..=5).contains(&number.len()) && NAMED.starts(after) && !number.ends_with("00");
    if named || is_byword(place, number, after) {
        return said(digits(number));
    }
    if units::follows(after) || place.before.ends_with('第') {
        return None;
    }
    if let Some(hotline) = hotline(place, number) {
        return Some(hotline);
    }
    if number.len() >= 3 && DIALLED.ends(place.subject()) {
        return said(dialled(number));
    }
    let explained = CODED.within(place.before) && Words("是 表示 代表").starts(after);
    if number.len() >= 3 && (CODED.ends(place.subject()) || explained) {
        return said(digits(number));
    }

    let padded = number.len() > 1 && number.starts_with('0');
    let serial = number.len() >= 9 && !number.ends_with("000");
    if padded || serial {
        return said(digits(number));
    }
    if is_model(place, number) {
        let round = number.ends_with("00") && number.len() <= 4 && number != "2000";
        return said(if round { cardinal(number) } else { digits(number) });
    }
    None
}

/// 985高校, 51单片机, 90后.
fn is_byword(place: &Place, number: &str, after: &str) -> bool {
    match number {
        "985" | "211" => !units::follows(after) && Words("校 大学").within(place.clause_ahead()),
        "720" | "1080" => after.starts_with(['P', 'p']),
        "51" => after.starts_with("单片机"),
        "70" | "80" | "85" | "90" | "95" => {
            after.starts_with('后') && !Words("以 到 加 减 乘 为 过 至").ends(place.before)
        }
        _ => false,
    }
}

/// 3·15, a day that gave its name to an event.
fn anniversary(place: &Place) -> Option<Said> {
    let month = leading_digits(place.rest);
    let day = leading_digits(place.rest[month.len()..].strip_prefix('·')?);
    let fits = matches!(month.len(), 1 | 2) && day.len() == 2 && !place.in_formula();
    fits.then(|| Said::new(month.len() + '·'.len_utf8() + day.len(), digits(month) + &digits(day)))
}

fn year(place: &Place, number: &str) -> Option<Said> {
    let after = &place.rest[number.len()..];
    let Some(unit) = OF_A_YEAR.prefix_of(after.trim_start()) else {
        // 〔2019〕4号 and 《中国制造2025》
        let titled = after.starts_with(['〕', '》', '）', ')', ']', '”']) && !place.in_formula();
        // 2025春季 and 2024Q1; near the present, a year is likelier than an amount.
        let recent =
            ("2001".."2040").contains(&number) && !units::follows(after) && !place.in_formula();
        let bare = recent
            && !Words("是 为 于 到 得").ends(place.before)
            && after.starts_with(|c| is_han(c) || "Q/".contains(c));
        return ((titled || bare) && is_year(number))
            .then(|| Said::new(number.len(), digits(number)));
    };
    let length = place.rest.len() - after.trim_start().len() + unit.len();
    let lasting =
        DURATION.ends(place.before) || Words("历史 的历史 之久 多").starts(place.after(length));
    let is_date = match number.len() {
        4 => {
            is_year(number) && !(lasting && number.ends_with("00"))
                || !lasting && !number.ends_with("00")
        }
        3 => unit == "年" && Words("公元 公元前").ends(place.before),
        2 => {
            let intake =
                unit == "届" || unit == "级" && Words("班 生 专业").within(place.clause_ahead());
            number.starts_with('0') || intake && number >= "19" && !place.before.ends_with('第')
        }
        _ => false,
    };
    is_date.then(|| Said::new(length, digits(number) + unit))
}

fn hotline(place: &Place, number: &str) -> Option<Said> {
    let service = number.len() == 5 && Words("123 95").starts(number) && !number.ends_with("00");
    if !service && !HOTLINES.has(number) || place.in_formula() {
        return None;
    }
    let after = place.after(number.len());
    if after.starts_with(['~', '/'])
        || after.starts_with('-') && !leading_digits(&after[1..]).is_empty()
    {
        return None;
    }
    let said = Said::new(number.len(), dialled(number));
    if CALLING.within(last_chars(place.before, 16)) || CALLING.within(first_chars(after, 6)) {
        return Some(said);
    }
    let amount = Words("是 为 到 达 有 约 于 过 了 共 加 减 乘 以 至 、").ends(place.before);
    let famous = Words("110 119 12306 12315 12345 96110").has(number);
    (famous && !amount).then(|| said.doubted(Some(ordinal(number))))
}

/// `Q235`, `GB 50016-2014`, `Office 2016`, `74LS138`; but `M10` and `iPhone 15` are plain numbers.
fn is_model(place: &Place, number: &str) -> bool {
    let after = place.after(number.len());
    let letters = after.len() - after.trim_start_matches(|c: char| c.is_ascii_uppercase()).len();
    let inside =
        letters >= 2 && !leading_digits(&after[letters..]).is_empty() && !place.in_formula();
    let run = place.run_before();
    let word = Place {
        before: place.before.trim_end_matches(|c: char| {
            !is_latin(c) && c.is_ascii() && !"=+<>*(,".contains(c) || c == '—'
        }),
        ..*place
    };
    let multiplied = run.ends_with(['x', 'X']) && run.starts_with(|c: char| c.is_ascii_digit());
    let paired = run.is_empty() && after.starts_with('/');
    let after_letters =
        word.before.ends_with(is_latin) && !multiplied && !paired && !place.in_formula();
    inside || after_letters && (number.len() >= 3 || run == "x")
}
