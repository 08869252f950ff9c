//! The README and the skills say what the program does, and generated files are up to date.
//!
//! `ZHIKE_BLESS=1 cargo test --test cli manual` rewrites the generated ones.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::browser::Running;
use crate::desk::{Desk, ZHIKE, project};

const SKILLS: [&str; 3] = ["zhike-lite", "zhike-basic", "zhike-pipeline"];

fn read(name: &str) -> String {
    fs::read_to_string(project(name)).unwrap()
}

fn assert_generated(name: &str, text: &str) {
    if std::env::var_os("ZHIKE_BLESS").is_some() {
        fs::write(project(name), text).unwrap();
    }
    assert!(read(name) == text, "{name} is out of date");
}

/// The lines of the fenced blocks in one language.
fn fenced<'a>(text: &'a str, language: &str) -> Vec<&'a str> {
    text.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language))
        .flat_map(str::lines)
        .collect()
}

/// Runs each `zhike` command of `text` in order, with the files that it names, and counts them.
fn follow(text: &str) -> usize {
    let desk = Desk::new();
    desk.write(
        "outline.json",
        fenced(&read("skills/zhike-lite/references/outline.md"), "json").join("\n"),
    );
    desk.write("教案.md", "# 食品安全\n\n## 中毒\n\n发芽的土豆不能吃。\n");
    desk.write("课程表.csv", "主题,大纲\n第一课,大纲.json\n");
    desk.make_deck("第1章.pptx", &[("欧姆定律", "电流与电压成正比", "")]);
    let programs = Path::new(ZHIKE).parent().unwrap().display();
    let commands: Vec<_> =
        fenced(text, "bash").into_iter().filter(|line| line.starts_with("zhike")).collect();
    let mut topic = 0;
    for command in &commands {
        // A skill offers a deck and an outline as alternatives, so each starts a lesson of its own.
        topic += usize::from(command.contains("<课件>") || command.contains("<大纲>"));
        let output = desk.path("课程").to_str().unwrap().to_owned();
        let blanks = [
            ("<主题>", format!("第{topic}课")),
            ("<输出>", output),
            ("<大纲>", "outline.json".into()),
            ("<课件>", "第1章.pptx".into()),
        ];
        let command = blanks
            .iter()
            .fold(command.to_string(), |command, (blank, value)| command.replace(blank, value));
        let mut shell = desk.program("bash");
        shell
            .args(["-c", &format!("PATH=\"{programs}:$PATH\"; exec {command}")])
            .env("BROWSER", "true");
        if command.starts_with("zhike review") {
            let mut server = Running(shell.spawn().unwrap());
            let first =
                BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
            assert!(first.contains("http://127.0.0.1:"), "{first}");
            continue;
        }
        let output = shell.output().unwrap();
        assert!(
            output.status.success(),
            "{command}\n{}",
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
        );
    }
    commands.len()
}

#[test]
fn every_command_of_the_readme_runs() {
    assert!(follow(&read("README.md")) >= 5);
}

#[test]
fn every_command_of_the_skills_runs() {
    for skill in SKILLS {
        let text = read(&format!("skills/{skill}/SKILL.md"))
            + &read(&format!("skills/{skill}/references/script.md"));
        assert!(follow(&text) >= 6, "{skill}");
    }
}

#[test]
fn the_skills_share_their_references_and_list_the_real_themes() {
    let mut themes = "# 课件主题\n\n用 `--theme 名称` 选择，第一个是默认的。\n\n| 名称 | 样子和用途 | 主色 | 辅色 | 底色 |\n|---|---|---|---|---|\n".to_owned();
    for theme in zhike::deck::write::themes() {
        let [main, second, paper] = theme.swatches();
        themes +=
            &format!("| {} | {} | #{main} | #{second} | #{paper} |\n", theme.name, theme.about);
    }
    for skill in SKILLS {
        assert_generated(&format!("skills/{skill}/references/theme_colors.md"), &themes);
        for name in ["outline.md", "script.md", "errors.md"] {
            assert_generated(
                &format!("skills/{skill}/references/{name}"),
                &read(&format!("skills/zhike-lite/references/{name}")),
            );
        }
        assert!(
            read(&format!("skills/{skill}/SKILL.md"))
                .contains(&format!("version: \"{}\"", env!("CARGO_PKG_VERSION")))
        );
    }
}

#[test]
fn the_published_schema_of_scripts_is_that_of_the_types() {
    let schema = schemars::schema_for!(zhike::pipeline::scripts::Scripts);
    assert_generated("docs/scripts.schema.json", &format!("{:#}\n", schema.as_value()));
}

#[test]
fn the_reference_names_every_option() {
    let (desk, reference) = (Desk::new(), read("docs/reference.md"));
    let help = desk.tool(ZHIKE, &["pro", "--help"]);
    let options: Vec<_> =
        help.split_whitespace().filter(|word| word.starts_with("--") && word.is_ascii()).collect();
    assert!(options.len() > 30 && !help.contains("Usage") && !help.contains("Options"));
    for option in options {
        assert!(reference.contains(option.split('[').next().unwrap()), "{option}");
    }
    assert!(desk.tool(ZHIKE, &["completions", "bash"]).contains("--time-limit"));
}
