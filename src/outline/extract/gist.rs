//! A sentence made short enough for a slide, only by leaving words out: asides first, then
//! trailing clauses, and never so that a condition is left without its consequence.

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
    let mut kept = String::new();
    let mut whole = false;
    for clause in clauses(&text) {
        let excepts = pattern!("^(?:但|否则|除非)|除外$").is_match(bare(clause));
        if whole && !excepts && count(&kept) + count(clause) > room + 1 {
            break;
        }
        // The rest of a long clause that only opens a condition is left for the voice.
        if whole && dangles(clause) && kept.ends_with(['；', '。']) && count(&text) > room {
            break;
        }
        kept.push_str(clause);
        kept.push_str(if clause.ends_with([',', ';']) { " " } else { "" });
        whole = !dangles(clause) && count(&kept) >= room.min(30) / 3;
    }
    fewer_examples(bare(&kept), room * 3 / 2).unwrap_or_else(|| clip(bare(&kept), room * 2))
}

/// Whether a clause only prepares for the next.
fn dangles(clause: &str) -> bool {
    let pattern = pattern!(concat!(
        "^(?:为了?|根据|依据|按照|基于|若|如果|而.?如果|假如|对于?|通过|除了?|经|在|当|由于|虽然|因为|随着|只有|只要|不仅|一方面|相较|本法所称|违反)",
        "|(?:的|时|后|前|是|指|期间|来说|而言|上)$",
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
        assert_eq!(gist("关闭总电源（在门口的配电箱里），再去查看冒烟的电器。", 12), "关闭总电源");
    }
}
