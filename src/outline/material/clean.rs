//! What belongs to a web page or a wiki and not to a lesson.

use crate::documents::text::split_label;
use crate::outline::words::{bare, pattern};

/// Without addresses, invitations to edit, and the spaces that some writers put around numbers.
pub fn clean(text: &str) -> String {
    let junk = pattern!(concat!(
        r"[（(]\s*(?:欢迎|有?待)(?:大家)?(?:补充|完善|更新)[^）)]{0,8}[）)]|\[编辑\]",
        r"|[（(]?(?:(?:详见|参见|网址|链接)[：:]?\s*)?(?:https?://|www\.)[!-'*-~]+[）)]?",
    ));
    let text = junk.replace_all(text, "");
    // [1] cites a reference, but a[1] is an element of an array.
    let text = pattern!(r"(^|[^A-Za-z_\]])(?:\[[0-9]{1,3}\])+").replace_all(&text, "$1");
    let text = pattern!(r"([^\x00-\x7F]), ?").replace_all(&text, "$1，");
    let text = pattern!(r"(\p{Han})\s*&\s*(\p{Han})").replace_all(&text, "${1}和$2");
    let text = pattern!(r"([^\x00-\x7F]) +([!-<>-~])").replace_all(&text, "$1$2");
    let text = pattern!(r"([!-<>-~，。；：、]) +([^\x00-\x7F])").replace_all(&text, "$1$2");
    let text = match text.contains(['（', '(']) {
        true => text.trim(),
        false => text.trim().trim_end_matches('）'),
    };
    if text.contains(char::is_alphanumeric) { text.to_owned() } else { String::new() }
}

/// A sentence about the page itself.
pub fn is_about_the_page(sentence: &str) -> bool {
    pattern!(concat!(
        r"(?i)(?:提出|提交|欢迎).{0,6}(?:issue|pull request)|扫码关注|关注.{0,6}公众号|点击(?:这里|此处|蓝字|[上下]方.{0,4}(?:蓝字|链接|名片|卡片|二维码|关注))",
        r"|版权所有|转载请|^(?:责任编辑|编辑|来源|作者|供稿|审核|抄送|联系人)[：:]|^特此(?:通知|公告|说明)|^（?此页无正文",
        r"|^附件[0-9]*[：:]|^\p{Han}{1,10}[〔\[【（][0-9]{4}[〕\]】）][0-9]+号$|现[就将].*如下[：:。]$",
    ))
    .is_match(sentence)
}

/// Without its number, and without the spaces of `总 则`.
pub fn heading(text: &str) -> String {
    let rest = split_label(text).map(|(.., rest)| rest).filter(|rest| !rest.is_empty());
    let text = clean(rest.unwrap_or(text));
    let spread = text.split(' ').all(|word| word.chars().count() == 1);
    bare(&if spread { text.replace(' ', "") } else { text }).to_owned()
}

/// A heading under which nothing is meant for students: back matter, and a lesson plan's paperwork.
pub fn is_not_for_class(heading: &str) -> bool {
    pattern!(concat!(
        "(?i)^(?:参考(?:文献|资料|链接)|外部链接|相关链接|致谢|版权声明|references|课程名称|课题|课时|课型",
        "|授课(?:班级|教师|时间|地点|对象|日期)|教学(?:方法|资源|准备|反思|后记)|板书设计|学情分析|教材分析)$",
    ))
    .is_match(heading)
}

/// A lesson plan's heading that only wraps the lesson itself.
pub fn is_wrapper(heading: &str) -> bool {
    pattern!("^教学(?:过程|内容|实施)$").is_match(heading)
}

/// Without the kind of paper that it is.
pub fn title(title: &str) -> String {
    let cleaned = clean(title);
    let cleaned = pattern!("(.{2}) *(?:教案|教学设计|讲义|讲稿)$").replace(&cleaned, "$1");
    let cleaned = cleaned.trim();
    let unwrapped = cleaned.strip_prefix('《').and_then(|inner| inner.strip_suffix('》'));
    if cleaned.is_empty() { "讲义" } else { unwrapped.unwrap_or(cleaned) }.to_owned()
}
