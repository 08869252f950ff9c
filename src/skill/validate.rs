//! The rules of the Agent Skills format, and of the hosts that read it.

use regex::Regex;
use yaml_rust2::{Yaml, YamlLoader};

use super::{MAIN, Skill};
use crate::error::Fault;

/// The format's own keys, then the two that WorkBuddy and CodeBuddy add.
const KEYS: [&str; 8] = [
    "name",
    "description",
    "license",
    "compatibility",
    "metadata",
    "allowed-tools",
    "agent_created",
    "disable",
];
/// WorkBuddy shows the model no more of a description than this.
const DESCRIPTION_LIMIT: usize = 200;
const FOLDERS: [&str; 4] = ["references", "scripts", "assets", "bin"];

pub(super) fn validate(skill: &Skill) -> Result<(), Fault> {
    let fault = |message: &str, hint: &str| {
        Fault::input("bad_skill", message).file(skill.folder.join(MAIN)).hint(hint)
    };
    let require = |holds: bool, message: &str, hint: &str| {
        if holds { Ok(()) } else { Err(fault(message, hint)) }
    };

    let text = skill.files.get(MAIN).and_then(|bytes| std::str::from_utf8(bytes).ok());
    let text = text.filter(|text| !text.starts_with('\u{feff}'));
    let text =
        text.ok_or_else(|| fault("编码不对", "请存为不带 BOM 的 UTF-8"))?.replace("\r\n", "\n");
    let (head, body) = (text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---")))
        .ok_or_else(|| {
            fault("开头缺少 frontmatter", "请在两行 --- 之间写上 name 和 description")
        })?;
    let parsed = YamlLoader::load_from_str(head).map_err(|error| {
        let fault = fault("frontmatter 不是正确的 YAML", "含有英文冒号的值要加引号");
        fault.at(error.marker().line() + 1, error.marker().col() + 1)
    })?;
    let fields = parsed.first().unwrap_or(&Yaml::Null);
    for (key, value) in fields.as_hash().into_iter().flatten() {
        let key = key.as_str().unwrap_or_default();
        require(
            KEYS.contains(&key),
            &format!("frontmatter 里不能有 {key}"),
            "请把它移到 metadata 下面",
        )?;
        require(!value.is_array(), &format!("{key} 不能是列表"), "请写成一行用空格隔开的文字")?;
    }

    let name = fields["name"].as_str().unwrap_or_default();
    let word = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
    };
    require(
        name.len() <= 64 && name.split('-').all(word),
        "name 不合规则",
        "请只用小写字母、数字和单个连字符，至多 64 个",
    )?;
    require(name == skill.name, "name 与文件夹名不同", "请把两者改成一样的")?;
    let length = |key: &str| fields[key].as_str().unwrap_or_default().trim().chars().count();
    let described = (1..=DESCRIPTION_LIMIT).contains(&length("description"));
    require(described, "description 是空的或太长", "请用至多 200 个字说明技能做什么、何时使用")?;
    require(length("compatibility") <= 500, "compatibility 太长", "请缩短到 500 个字以内")?;
    let strings = |map: &yaml_rust2::yaml::Hash| map.values().all(|value| value.as_str().is_some());
    let metadata =
        fields["metadata"].is_badvalue() || fields["metadata"].as_hash().is_some_and(strings);
    require(metadata, "metadata 的值都应当是文字", "请给数字加上引号")?;
    require(!body.trim().is_empty(), "没有正文", "请在 frontmatter 下面写出步骤")?;

    for (folder, _) in skill.files.keys().filter_map(|path| path.split_once('/')) {
        let hint = format!("请把文件放进 {}", FOLDERS.join("、"));
        require(FOLDERS.contains(&folder), &format!("技能里不应有文件夹 {folder}"), &hint)?;
    }
    let reference =
        Regex::new(r"\]\(([^)#:\s]+)(?:#[^)]*)?\)|`((?:references|scripts|assets)/[^`\s]+)`")
            .expect("the pattern is a constant");
    for found in reference.captures_iter(&text).filter_map(|found| found.get(1).or(found.get(2))) {
        if !skill.files.contains_key(found.as_str().trim_start_matches("./")) {
            let message = format!("引用的 {} 不存在", found.as_str());
            return Err(fault(&message, "请补上文件，或改正路径").within(&text, found.start()));
        }
    }
    Ok(())
}
