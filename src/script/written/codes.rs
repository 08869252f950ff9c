//! Numbers that name something rather than count it: telephones, rooms, models, years, versions.

use std::sync::LazyLock;

use regex::Regex;

use super::calendar::is_year;
use super::numerals::{Number, cardinal, dialled, digits, leading_digits, ordinal};
use super::place::{Place, Said};
use super::units;
use crate::script::text::{Words, first_chars, is_latin, last_chars, pattern};

pub const LABELS: Words = Words(
    "第 图 表 例 式 题 步骤 项目 任务 模块 单元 附件 附录 案例 练习 实验 实训 方法 方案 问题 情境 活动 要点 原因 选项 章节",
);
const HOTLINES: Words = Words("110 119 120 122 114 999 911 10000 10010 10086 96110 96119");
const CALLING: Words =
    Words("打 拨 电话 报警 热线 急救 致电 火警 呼叫 专线 举报 投诉 客服 求助 联系");
const NUMBER_OF: Words = Words(
    "电话 手机 热线 分机 尾号 号码 编号 学号 工号 账号 帐号 卡号 单号 证号 群号 房号 房间 房间号 门牌号 车牌号 \
     教室 宿舍 密码 验证码 邮编 编码 代码 代号 型号 牌号 QQ 微信 端口 端口号 状态码 区号 权限 科目 拨 拨打 致电",
);
const ROOMS: Words = Words(
    "室 房 号房 号教室 号宿舍 教室 宿舍 寝室 机房 病房 病室 办公室 会议室 实训室 实验室 车间 报告厅 路公交 次列车 国道",
);
const NAMED: Words = Words(
    "不锈钢 铝合金 钢 芯片 定时器 单片机 系列 型 高校 院校 大学 工程 计划 端口 错误 页面 状态码 总线 接口 通信 胶 班 权限 码",
);
const OF_A_YEAR: Words = Words("学年 年 届 级 版 款 赛季 财年");
const DURATION: Words = Words("长达 历经 历时 距今 已有 约 近 超过 持续 寿命 延续 有");

static TELEPHONE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?:(?:\+86[- ]?)?1[3-9][0-9][- ]?[0-9]{4}[- ]?[0-9]{4}|[48]00[- ][0-9]{3,4}[- ][0-9]{3,4}",
        r"|(?:0[0-9]{2,3}[- ]|[(（]0[0-9]{2,3}[)）] ?)[0-9]{3,4}[- ]?[0-9]{4})"
    ))
});
static DOTTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[0-9]{1,4}(?:\.[0-9]{1,4}){2,5}"));
static LIST_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([0-9]{1,2})[.)）](?:[^0-9]|$)"));

pub fn read(place: &Place) -> Option<Said> {
    if !place.rest.starts_with(|c: char| c.is_ascii_digit() || "+(（".contains(c)) {
        return None;
    }
    telephone(place)
        .or_else(|| dotted(place))
        .or_else(|| list_number(place))
        .or_else(|| name(place))
}

fn telephone(place: &Place) -> Option<Said> {
    let number = TELEPHONE.find(place.rest)?.as_str();
    let after = place.after(number.len());
    if after.starts_with(|c: char| c.is_ascii_digit()) || units::follows(after) {
        return None;
    }
    Some(Said::new(number.len(), dialled(number)))
}

/// An address, a version or a section: `192.168.1.1`, `3.11.2`.
fn dotted(place: &Place) -> Option<Said> {
    let text = DOTTED.find(place.rest)?.as_str();
    let address = text.split('.').count() == 4;
    let part = |part: &str| if address || part.len() > 2 { digits(part) } else { cardinal(part) };
    Some(Said::new(text.len(), text.split('.').map(part).collect::<Vec<_>>().join("点")))
}

/// The `1.` before an item, whose dot is no full stop.
fn list_number(place: &Place) -> Option<Said> {
    let before = place.before.trim_end();
    if !before.is_empty() && !before.ends_with(['。', '；', '：', ';']) {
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
    if number.len() >= 3 && ROOMS.starts(after.trim_start()) {
        return said(dialled(number));
    }
    if (3..=5).contains(&number.len()) && NAMED.starts(after) && !number.ends_with("00") {
        return said(digits(number));
    }
    if units::follows(after) || place.before.ends_with('第') {
        return None;
    }
    if let Some(hotline) = hotline(place, number) {
        return Some(hotline);
    }
    if number.len() >= 3
        && (NUMBER_OF.ends(place.subject()) || place.before.ends_with(['楼', '栋', '幢']))
    {
        return said(dialled(number));
    }
    let binary =
        number.len() >= 3 && number.bytes().all(|b| b <= b'1') && place.before.contains("进制");
    let padded = number.len() > 1 && number.starts_with('0');
    let serial = number.len() >= 9 && !number.ends_with("000");
    if binary || padded || serial {
        return said(digits(number));
    }
    if is_model(place, number) {
        let round = number.ends_with("00") && number.len() <= 4;
        return said(if round { cardinal(number) } else { digits(number) });
    }
    None
}

fn year(place: &Place, number: &str) -> Option<Said> {
    let after = &place.rest[number.len()..];
    let Some(unit) = OF_A_YEAR.prefix_of(after.trim_start()) else {
        // 〔2019〕4号 and 《中国制造2025》
        let titled = after.starts_with(['〕', '》', '）', ')', ']', '”']) && !place.in_formula();
        return (titled && is_year(number)).then(|| Said::new(number.len(), digits(number)));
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
            number.starts_with('0')
                || unit == "届" && number >= "20" && !place.before.ends_with('第')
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
        before: place
            .before
            .trim_end_matches(|c: char| !is_latin(c) && c.is_ascii() && !"=+<>*(,".contains(c)),
        ..*place
    };
    let multiplied = run.ends_with(['x', 'X']) && run.starts_with(|c: char| c.is_ascii_digit());
    let after_letters = word.before.ends_with(is_latin) && !multiplied && !place.in_formula();
    inside || after_letters && (number.len() >= 3 || run == "x")
}
