//! What follows a number: the symbol of a unit, from `assets/readings/units.txt`, or a Chinese
//! measure word.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::place::is_symbol;
use crate::script::mandarin;
use crate::script::text::{Words, entries, first_chars, is_han, leading};

/// These are measure words whatever follows them; 3个人 is not 3 and 个人.
const SURE_MEASURES: Words = Words(
    "个百分点 个 年 月 日 天 次 元 岁 名 位 台 件 张 条 项 种 只 倍 秒 米 克 吨 斤 人 页 份 套 根 块 颗 片 粒 辆 \
     小时 分钟 秒钟 万 亿 千 百 多 余 几",
);
const MEASURES: Words = Words(
    "号 周 分 点 时 度 级 层 楼 章 节 款 届 期 批 组 步 类 家 所 门 本 篇 道 题 字 行 列 排 支 把 瓶 袋 盒 箱 桶 杯 碗 \
     勺 滴 瓣 段 间 栋 座 场 轮 遍 圈 趟 回 下 成 折 角 毛 两 升 伏 安 瓦 欧 转 帧 兆 亩 寸 尺 码 站 户 例 起 处 株 头 \
     对 双 副 床 针 剂 笔 单 档 挡 孔 芯 相 极 匝 核 线 轴 维 大 句 首 幅 枚 包 卷 盘 面 边 端 路 声 口 代 版 星 \
     公里 公斤 公分 公顷 千米 千克 千瓦 千伏 千卡 厘米 毫米 微米 纳米 毫升 毫克 毫安 毫秒 平方米 平方 立方米 英寸 \
     摄氏度 伏特 安培 欧姆 赫兹 牛顿 字节 像素 学时 课时 学分 学期 季度 年级 周岁 周年 星期 世纪 美元 欧元 部分 方面 \
     汤匙 茶匙 单位 工作日",
);
/// After these 2 is 二, as in a date or a rank.
const RANKS: Words = Words(
    "月 日 时 号 楼 级 年级 季度 两 次方 次函数 次侧 分之 期 代 维 线 档 挡 版 床 极管 进制 世纪",
);
const PER: Words = Words(
    "分钟 小时 平方米 立方米 公里 公斤 千克 千瓦时 分 秒 时 天 日 周 月 年 人 次 件 个 台 吨 斤 米 升 度 份 亩 转 组",
);

#[derive(Clone, Copy)]
struct Entry {
    chinese: &'static str,
    english: &'static str,
    /// Whether it means the same with no number before it.
    alone: bool,
}

static UNITS: LazyLock<HashMap<&str, Entry>> = LazyLock::new(|| {
    let mut units = HashMap::new();
    for line in entries(include_str!("../../../assets/readings/units.txt")) {
        let mut fields = line.splitn(3, ' ');
        let [symbols, chinese, english] = [(); 3].map(|()| fields.next().unwrap_or(""));
        for symbol in symbols.split(',') {
            let bare = symbol.trim_end_matches('*');
            units.insert(bare, Entry { chinese, english, alone: bare != symbol });
        }
    }
    units
});

#[derive(Default)]
pub struct Unit {
    pub length: usize,
    /// Said before the number: 百分之, 每小时.
    pub prefix: &'static str,
    pub chinese: String,
    /// In the plural.
    pub english: String,
    pub alone: bool,
}

impl Unit {
    /// Whether 2 of it is 两.
    pub fn counts(&self) -> bool {
        !self.chinese.is_empty() && !RANKS.starts(&self.chinese)
    }
}

fn entry(text: &str) -> Option<(usize, Entry)> {
    (1..=6).rev().map(|count| first_chars(text, count)).find_map(|symbol| {
        let after = &text[symbol.len()..];
        // 5m2 is square metres, but 5m20 and 74LS are not units at all.
        let runs_on =
            symbol.ends_with(is_symbol) && after.starts_with(|c: char| c.is_ascii_alphanumeric());
        let product =
            after.starts_with(['x', 'X']) && after[1..].starts_with(|c: char| c.is_ascii_digit());
        Some((symbol.len(), *UNITS.get(symbol).filter(|_| !runs_on || product)?))
    })
}

/// The unit that `text` starts with: `kW`, `m/s²`, `N·m`, `元/kg`.
pub fn symbol(text: &str) -> Option<Unit> {
    let (length, first) = entry(text)?;
    let (prefix, chinese) = first.chinese.split_once('_').unwrap_or(("", first.chinese));
    let (chinese, english) = (chinese.to_owned(), first.english.to_owned());
    Some(with_divisors(Unit { length, prefix, chinese, english, alone: first.alone }, text))
}

fn with_divisors(mut unit: Unit, text: &str) -> Unit {
    for _ in 0..3 {
        let rest = &text[unit.length..];
        let Some(next) = rest.strip_prefix(['/', '·']) else { break };
        let named = || {
            PER.prefix_of(next)
                .map(|word| (word.len(), Entry { chinese: word, english: "", alone: true }))
        };
        let Some((length, entry)) =
            entry(next).or_else(named).filter(|(_, e)| !e.chinese.contains('_'))
        else {
            break;
        };
        let per = rest.starts_with('/');
        unit.length += rest.len() - next.len() + length;
        unit.chinese = format!("{}{}{}", unit.chinese, if per { "每" } else { "" }, entry.chinese);
        unit.english = format!(
            "{} {}{}",
            unit.english,
            if per { "per " } else { "" },
            singular(entry.english)
        );
        unit.alone |= text.starts_with(|c: char| c.is_ascii_lowercase())
            && per
            && next.starts_with(['s', 'm']);
    }
    unit
}

pub fn singular(english: &str) -> String {
    let (head, tail) =
        english.split_at(english.find(" per").or(english.find(" of")).unwrap_or(english.len()));
    let head = head.replace("inches", "inch").replace("feet", "foot").replace("degrees", "degree");
    if head.ends_with("sius") { head + tail } else { head.trim_end_matches('s').to_owned() + tail }
}

/// The measure that `text` starts with, together with any 多 or 万 before it: 多万元, 万kW.
fn measure(text: &str) -> Option<Unit> {
    let han = first_chars(leading(text, is_han), 8);
    let scale = first_chars(leading(han, |c| "多余几万亿".contains(c)), 3);
    let rest = &han[scale.len()..];
    let first_word = || mandarin::words(rest).first().map_or(0, |word| word.len());
    let listed = MEASURES.prefix_of(rest).filter(|measure| {
        measure.len() > 3 || mandarin::boundaries(rest).contains(&3) || first_word() == 3
    });
    let word = RANKS
        .prefix_of(rest)
        .filter(|rank| rank.len() > 3)
        .or(listed.max(SURE_MEASURES.prefix_of(rest)))
        .unwrap_or("");
    let length = scale.len() + word.len();
    let unit = Unit { length, chinese: han[..length].to_owned(), ..Unit::default() };
    match symbol(&text[length..]).filter(|symbol| word.is_empty() && symbol.prefix.is_empty()) {
        _ if length == 0 => None,
        Some(symbol) => Some(Unit {
            length: length + symbol.length,
            chinese: unit.chinese + &symbol.chinese,
            ..symbol
        }),
        None => Some(with_divisors(unit, text)),
    }
}

/// The `/min` of `20/min`; but `1/t` is algebra.
fn rate(text: &str) -> Option<Unit> {
    let unit = with_divisors(Unit::default(), text);
    (text.starts_with('/') && (unit.length > 2 || text.starts_with("/L") && unit.length == 2))
        .then_some(unit)
}

/// The unit or measure after a number, with the space that may stand between them.
pub fn after_number(text: &str) -> Option<Unit> {
    let rest = text.strip_prefix(' ').unwrap_or(text);
    // 300w张
    let myriad =
        rest.strip_prefix('w').filter(|rest| Words("张 元 人 个 次 条 件 粉丝").starts(rest));
    let unit = match myriad {
        Some(_) => Unit { length: 1, chinese: "万".to_owned(), ..Unit::default() },
        // 5A级景区
        None if rest.starts_with('A') && Words("级 景区").starts(&rest[1..]) => return None,
        None => symbol(rest).or_else(|| measure(rest)).or_else(|| rate(rest))?,
    };
    Some(Unit { length: unit.length + text.len() - rest.len(), ..unit })
}

pub fn follows(text: &str) -> bool {
    after_number(text).is_some()
}
