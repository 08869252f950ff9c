//! A sentence made short enough for a slide, only by leaving words out: asides first, then
//! trailing clauses, and never so that a condition is left without its consequence.

use crate::outline::Figure;
use crate::outline::gate::facts;
use crate::outline::words::{bare, clauses, clip, count, pattern};

/// Aims at `room` characters, and may take up to twice that where no honest cut is shorter.
pub fn gist(sentence: &str, room: usize) -> String {
    let text = bare(sentence);
    let text = pattern!("^(?:而且?|同时|此外|另外|并且|因此|所以|注意|首先|其次|最后)[，：]|^并且")
        .replace(text, "");
    let text = pattern!(r"[（(][^（）()]{14,}[）)]$").replace(&text, "");
    if count(&text) <= room {
        return text.into_owned();
    }
    let text = pattern!(r"[（(][^（）()]{4,}[）)]").replace_all(&text, "");
    let clauses = clauses(&text);
    let rules = |clause: &&str| {
        pattern!(
            "不得|禁止|严禁|应当|必须|可以|有权|不能|须|追究|承担.{0,4}责任|处.{1,12}(?:罚款|拘留)"
        )
        .is_match(clause)
    };
    let excepts = |clause: &&str| pattern!("^(?:但|否则|除非)|除外$").is_match(bare(clause));
    // Whatever the room, the first rule stays and so does every exception. An item that ends in
    // 的 is one long condition, and a division into kinds needs all of them.
    let first_sentence =
        clauses.split_inclusive(|clause| clause.ends_with('；')).next().unwrap_or_default();
    let needed = match text.ends_with('的') || pattern!("(?:分为|分别).*：").is_match(&text) {
        true => Some(clauses.len()),
        false => first_sentence.iter().position(rules).max(clauses.iter().rposition(excepts)),
    };
    let (mut kept, mut best) = (String::new(), None);
    for (index, clause) in clauses.iter().enumerate() {
        kept.push_str(clause);
        kept.push_str(if clause.ends_with([',', ';']) { " " } else { "" });
        if best.is_some() && count(&kept) > room + 1 {
            break;
        }
        if Some(index) >= needed && !dangles(clause) && count(&kept) >= room.min(30) / 3 {
            best = Some(kept.len());
        }
    }
    let kept = &kept[..best.unwrap_or(kept.len())];
    // Half of what follows a semicolon is worse than none of it.
    let ends_midway = kept.ends_with('，') && clauses.iter().all(|clause| !excepts(clause));
    let kept =
        bare(kept.rsplit_once('；').filter(|_| ends_midway).map_or(kept, |(whole, _)| whole));
    fewer_examples(kept, room * 5 / 4).unwrap_or_else(|| clip(kept, room * 2))
}

/// Like [`gist`], but of a sentence that speaks to several parties, the students' part.
pub fn statement(sentence: &str, room: usize) -> String {
    let theirs =
        sentence.split('；').find(|part| pattern!("^(?:个人|学生|公民)[应有不可]").is_match(part));
    gist(theirs.filter(|_| count(sentence) > room).unwrap_or(sentence), room)
}

/// A step's actions all matter, so one that is cut short says so.
pub fn step(text: &str, room: usize) -> String {
    let (short, whole) = (gist(text, room), gist(text, usize::MAX));
    let complete = short.ends_with('…') || clauses(&short).len() == clauses(&whole).len();
    if complete { short } else { short + "……" }
}

/// Whether a clause only prepares for the next.
fn dangles(clause: &str) -> bool {
    let pattern = pattern!(concat!(
        "^(?:为了?|根据|依据|按照|基于|若|如果|而.?如果|假如|对于?|通过|除了?|经|在|当|由于|虽然|因为|随着|只有|只要|不仅|一方面|相较|本法所称|违反)",
        "|(?:的|时|后|前|是|指|期间|来说|而言|上|外|有关规定|形式|方式|途径)$",
    ));
    pattern.is_match(bare(clause)) && !clause.ends_with(['；', '。'])
}

/// Ends an overlong closing enumeration early, with 等.
fn fewer_examples(text: &str, room: usize) -> Option<String> {
    if count(text) <= room {
        return None;
    }
    let start = pattern!("(?:[^、，；]{1,8}、){3,}[^、，；]{1,8}$").find(text)?.start();
    let cuts = text[start..].match_indices('、').skip(2).map(|(at, _)| &text[..start + at]);
    cuts.take_while(|cut| count(cut) < room).last().map(|cut| format!("{cut}等"))
}

/// `田螺：管圆线虫` and `盐 = 2g` as their two sides.
pub fn pair(item: &str) -> Option<(&str, &str)> {
    let found =
        pattern!(r"^((?:[^：=（）。，]|（[^（）]*）){1,20}?)\s*[：=]\s*(.+)$").captures(item)?;
    Some((found.get(1)?.as_str(), found.get(2)?.as_str()))
}

/// `盐 = 2g` as a thing and how much of it there is; `功率 = 电压×电流` and `1米 = 100厘米` are
/// equations.
pub fn amount(item: &str) -> Option<(&str, &str)> {
    let quantity =
        pattern!("^(?:大?约 ?)?(?:[0-9一二两三四五六七八九十半][^=×÷+]*$|适量|少许|少量|若干)");
    pair(item).filter(|(name, value)| {
        item[name.len()..].trim_start().starts_with('=')
            && !name.starts_with(|c: char| c.is_ascii_digit())
            && quantity.is_match(value)
    })
}

/// `分为两档：一档4800元，二档3700元` as its head and its figures.
pub fn figures(sentence: &str) -> Option<(&str, Vec<Figure>)> {
    let (head, rest) = sentence.split_once('：')?;
    let figure = |clause: &str| {
        let [fact] = &facts::find(clause)[..] else { return None };
        let label = bare(clause).strip_suffix(&fact.text)?.trim_end_matches(['为', '是']);
        let fits = fact.is_quantity() && (2..=16).contains(&count(label));
        fits.then(|| Figure { value: fact.text.clone(), label: label.to_owned() })
    };
    let figures: Vec<Figure> = clauses(rest).into_iter().map(figure).collect::<Option<_>>()?;
    ((2..=4).contains(&figures.len()) && count(head) <= 40).then_some((head, figures))
}

/// The term that a sentence defines.
pub fn defined(sentence: &str) -> Option<&str> {
    let found = pattern!("^(?:本.{1,3}所称的?|所谓)?“?([^，。“”]{2,14}?)”?，?(?:是指|指的是)")
        .captures(sentence)?;
    Some(found.get(1)?.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_never_parts_a_rule_from_its_condition_or_its_exception() {
        let rule = "对有突出贡献的技术技能人才，经考核合格，可以破格录取。";
        assert_eq!(gist(rule, 16), bare(rule));
        let rule = "宿舍内一律不得使用加热电器，但学校统一配备的除外。";
        assert_eq!(gist(rule, 16), bare(rule));
        let rule = "社会捐赠指定用于职业教育的经费，任何组织和个人不得挪用、克扣。";
        assert_eq!(gist(rule, 16), bare(rule));
        assert_eq!(gist("关闭总电源（在门口的配电箱里），再去查看冒烟的电器。", 12), "关闭总电源");
    }
}
