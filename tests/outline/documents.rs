//! Source documents in the forms in which teachers have them.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use zhike::documents::{self, Block, Document};
use zip::write::SimpleFileOptions;

use crate::{Folder, RULES, document, fault, png, words};

fn texts(document: &Document) -> Vec<String> {
    document.blocks.iter().map(Block::text).collect()
}

fn run(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// Has LibreOffice save `file` in another format, beside it.
fn convert(file: &Path, format: &str) -> PathBuf {
    let folder = file.parent().unwrap();
    let profile = format!("-env:UserInstallation=file://{}/profile", folder.display());
    let arguments = [&profile, "--headless", "--convert-to", format, "--outdir"];
    run(Command::new("soffice").args(arguments).arg(folder).arg(file));
    file.with_extension(format)
}

fn docx(body: &str, numbering: &str) -> Vec<u8> {
    docx_with(body, numbering, &[])
}

/// The body links to each of `parts` by its name.
fn docx_with(body: &str, numbering: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let part = |root: &str, inner: &str| {
        let space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
        format!(r#"<w:{root} xmlns:w="{space}">{inner}</w:{root}>"#)
    };
    let link = |kind: &str, target: &str| {
        format!(r#"<Relationship Id="{target}" Type="{OFFICE}/{kind}" Target="{target}"/>"#)
    };
    let list = |links: String| format!("<Relationships>{links}</Relationships>");
    let links: String = parts.iter().map(|(name, _)| link("graphic", name)).collect();
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in [
        ("_rels/.rels", list(link("officeDocument", "/word/main.xml"))),
        ("word/_rels/main.xml.rels", list(link("numbering", "lists.xml") + &links)),
        ("word/main.xml", part("document", &format!("<w:body>{body}</w:body>"))),
        ("word/lists.xml", part("numbering", numbering)),
        ("word/comments.xml", part("comments", "<w:p><w:r><w:t>这里要再核实</w:t></w:r></w:p>")),
    ]
    .into_iter()
    .chain(parts.iter().map(|&(name, xml)| (&name[1..], xml.to_owned())))
    {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn read(name: &str, content: impl AsRef<[u8]>) -> anyhow::Result<Document> {
    documents::read(&Folder::new().file(name, content))
}

#[test]
fn automatic_numbers_read_as_the_teacher_sees_them() {
    let level = |level: u8, format: &str, text: &str| {
        format!(
            r#"<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{text}"/></w:lvl>"#
        )
    };
    let numbering = format!(
        r#"<w:abstractNum w:abstractNumId="0">{}</w:abstractNum><w:abstractNum w:abstractNumId="1">{}{}</w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="1"/></w:num>
        <w:num w:numId="3"><w:abstractNumId w:val="1"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="11"/></w:lvlOverride></w:num>"#,
        level(0, "chineseCounting", "%1、"),
        level(0, "chineseCountingThousand", "第%1条"),
        level(1, "japaneseCounting", "（%2）"),
    );
    let paragraphs = [
        (1, 0, "总则"),
        (2, 0, "不得带入："),
        (2, 1, "火种；"),
        (2, 1, "食物。"),
        (1, 0, "罚则"),
        (2, 0, "应当赔偿："),
        (2, 1, "设备。"),
        (3, 0, "即日施行。"),
    ];
    let body = paragraphs.map(|(list, level, text)| {
        format!(r#"<w:p><w:pPr><w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list}"/></w:numPr></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"#)
    });
    let document = read("办法.doc", docx(&body.concat(), &numbering)).unwrap();
    assert_eq!(
        texts(&document),
        [
            "一、 总则",
            "第一条 不得带入：",
            "（一） 火种；",
            "（二） 食物。",
            "二、 罚则",
            "第二条 应当赔偿：",
            "（一） 设备。",
            "第十一条 即日施行。"
        ]
    );
    assert!(matches!(document.blocks[4], Block::Heading { .. }));
}

#[test]
fn tracked_changes_are_accepted_and_comments_are_not_taught() {
    let body = r#"
        <w:p><w:commentRangeStart w:id="0"/><w:r><w:t>罚款</w:t></w:r><w:del><w:r><w:delText>50</w:delText></w:r></w:del>
          <w:ins><w:r><w:t>200</w:t></w:r></w:ins><w:r><w:t>元。</w:t></w:r><w:r><w:commentReference w:id="0"/></w:r></w:p>
        <w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:r><w:t>先断电，</w:t></w:r><w:moveFrom><w:r><w:t>再报告。</w:t></w:r></w:moveFrom></w:p>
        <w:p><w:moveTo><w:r><w:t>再报告。</w:t></w:r></w:moveTo><w:r><w:rPr><w:vanish/></w:rPr><w:t>答案</w:t></w:r></w:p>
        <w:p><w:r><w:instrText>HYPERLINK "x"</w:instrText><w:t>电阻是10</w:t></w:r>
          <w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>3</w:t></w:r><w:r><w:t>欧。</w:t></w:r></w:p>"#;
    let document = read("稿.docx", docx(body, "")).unwrap();
    assert_eq!(texts(&document), ["罚款200元。", "先断电，再报告。", "电阻是10³欧。"]);
}

#[test]
fn charts_read_as_tables_and_smartart_as_lists() {
    let cache = |format: &str, values: [&str; 2]| {
        format!(
            r#"<cache>{format}<pt idx="0"><v>{}</v></pt><pt idx="1"><v>{}</v></pt></cache>"#,
            values[0], values[1]
        )
    };
    let chart = |categories: String| {
        let values = cache("<formatCode>0.0%</formatCode>", ["0.96499999999999997", "0.9"]);
        let typed = cache(r#"<formatCode>0"%"</formatCode>"#, ["80", "75"]);
        format!(
            "<chartSpace><chart><title><p><t>就业</t><t>情况</t></p></title><plotArea><barChart><ser><tx><v>就业率</v></tx>\
            <cat>{categories}</cat><val>{values}</val></ser><ser><val>{typed}</val></ser></barChart></plotArea></chart></chartSpace>"
        )
    };
    let diagram = r#"<dataModel><ptLst><pt modelId="0" type="doc"/><pt modelId="1"><t><p><t>灭火</t></p></t></pt>
        <pt modelId="2"><t><p><t>断电</t></p></t></pt><pt modelId="3"><t><p><t>拉闸</t></p></t></pt></ptLst><cxnLst>
        <cxn srcId="0" destId="1" srcOrd="1"/><cxn srcId="0" destId="2" srcOrd="0"/><cxn srcId="2" destId="3" srcOrd="0"/>
        <cxn srcId="3" destId="2" srcOrd="0"/><cxn type="presOf" srcId="0" destId="3" srcOrd="0"/></cxnLst></dataModel>"#;
    let body = r#"<w:p><w:r><w:t>正文。</w:t><chart id="/a"/><relIds dm="/b"/><chart id="/c"/></w:r></w:p>"#;
    let (named, dated) = (
        cache("", ["机电", "护理"]),
        cache("<formatCode>yyyy/m/d</formatCode>", ["45000", "45001"]),
    );
    let parts = [("/a", &*chart(named)), ("/b", diagram), ("/c", &chart(dated))];
    let document = read("图.docx", docx_with(body, "", &parts)).unwrap();
    let table = "类别 | 就业率 | 数值\n机电 | 96.5% | 80%\n护理 | 90% | 75%";
    assert_eq!(texts(&document), ["正文。", "就业情况：", table, "断电", "拉闸", "灭火"]);
    assert!(matches!(
        document.blocks[4..],
        [Block::Item { depth: 1, .. }, Block::Item { depth: 0, .. }]
    ));
    assert!(matches!(&document.warnings[..], [only] if only.code == "graphic_skipped"));
}

#[test]
fn an_equation_on_one_line_keeps_its_value() {
    let body = "<w:p><oMath><t>x=</t><f><num><t>-b+</t><rad><deg/><e><sSup><e><t>b</t></e><sup><t>2</t></sup></sSup>\
        <t>-4ac</t></e></rad></num><den><t>2a</t></den></f><t>，y=2</t><d><e><t>a+b</t></e></d></oMath></w:p>";
    let document = read("式.docx", docx(body, "")).unwrap();
    assert_eq!(texts(&document), ["x=(-b+√(b^2-4ac))/(2a)，y=2(a+b)"]);
}

#[test]
fn a_form_s_rows_and_cells_are_read_inside_their_controls() {
    let cell = |text: &str| format!("<w:tc><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:tc>");
    let control = |inner: String| format!("<w:sdt><w:sdtContent>{inner}</w:sdtContent></w:sdt>");
    let row = |first, second| format!("<w:tr>{}{}</w:tr>", cell(first), control(cell(second)));
    let body = format!("<w:tbl>{}{}</w:tbl>", row("设备", "周期"), control(row("车床", "每天")));
    assert_eq!(texts(&read("表.docx", docx(&body, "")).unwrap()), ["设备 | 周期\n车床 | 每天"]);
}

#[test]
fn a_lesson_plan_in_a_table_is_running_text() {
    let cell = |text: &str| format!("<w:tc><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:tc>");
    let long = "电流与电压成正比，与电阻成反比，".repeat(10) + "这就是欧姆定律。";
    let rows = [("授课班级", "机电一班"), ("教学重点", "会算电流。"), ("教学过程", &long)];
    let rows = rows.map(|(label, text)| format!("<w:tr>{}{}</w:tr>", cell(label), cell(text)));
    let plan = read("教案.docx", docx(&format!("<w:tbl>{}</w:tbl>", rows.concat()), "")).unwrap();
    let text =
        crate::taught(&zhike::outline::write(crate::request(&[plan], None)).unwrap().outline);
    assert!(
        text.contains("会算电流") && text.contains(&long) && !text.contains("机电一班"),
        "{text}"
    );
}

#[test]
fn a_word_file_and_its_pdf_read_as_the_same_text_does() {
    const MAKE: &str = r##"
import sys, docx
from docx.shared import Cm
text, picture, out = sys.argv[1:]
d = docx.Document()
d.sections[0].header.paragraphs[0].text = "内部资料"
for line in filter(None, open(text, encoding="utf-8").read().splitlines()):
    level = len(line) - len(line.lstrip("#"))
    d.add_heading(line[level:].strip(), level - 1) if level else d.add_paragraph(line)
rows = [["设备", "检查周期"], ["车床", "每天下课以后由当天值日的学生和指导教师一起检查"], ["焊机", "每周"]]
for row, cells in zip(d.add_table(3, 2, "Table Grid").rows, rows):
    for cell, words in zip(row.cells, cells):
        cell.text = words
d.add_picture(picture, Cm(8))
d.add_paragraph("图1 急停按钮")
d.save(out)
"##;
    let folder = Folder::new();
    let long = "第十五条 ".to_owned()
        + &"借用工具应当登记，用完以后擦拭干净，放回原处，".repeat(6)
        + "不得带走。";
    let text = folder.file("办法.md", format!("{RULES}\n{long}\n"));
    let word = folder.path("办法.docx");
    run(Command::new("python3").args(["-c", MAKE]).args([
        &text,
        &folder.file("a.png", png(9)),
        &word,
    ]));

    let mut expected = texts(&documents::read(&text).unwrap());
    expected.push(
        "设备 | 检查周期\n车床 | 每天下课以后由当天值日的学生和指导教师一起检查\n焊机 | 每周"
            .into(),
    );
    expected.push("急停按钮".into());
    let squeezed =
        |texts: Vec<String>| texts.iter().map(|text| text.replace(' ', "")).collect::<Vec<_>>();
    for file in [convert(&word, "pdf"), word] {
        let document = documents::read(&file).unwrap();
        assert_eq!(document.title, "实训室管理办法", "{file:?}");
        assert_eq!(squeezed(texts(&document)), squeezed(expected.clone()), "{file:?}");
        let headings = document.blocks.iter().filter(|b| matches!(b, Block::Heading { .. }));
        assert_eq!(headings.count(), 4, "{file:?}");
        assert!(matches!(document.blocks.last(), Some(Block::Picture(_))));
    }
}

#[test]
fn plain_text_in_any_encoding_has_the_structure_of_its_numbers() {
    let plain = RULES.replace("## ", "").replace("# ", "").replace("\n\n", "\r\n\u{3000}\u{3000}");
    let utf16: Vec<u8> =
        format!("\u{FEFF}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let lesson =
        |document| zhike::outline::write(crate::request(&[document], None)).unwrap().outline;
    let expected = lesson(document(RULES));
    let unspaced = plain.replace(' ', "").into_bytes();
    for content in [encoding_rs::GBK.encode(&plain).0.into_owned(), utf16, unspaced] {
        assert_eq!(lesson(read("办法.txt", content).unwrap()), expected);
    }
}

#[test]
fn markdown_as_people_type_it_loses_no_words() {
    let document = document(
        "#标题\n\n    缩进的一段。\n\n**注意：**面积是长*宽，\n别算错。~~删掉~~\n\n```\nlet a = 1;\n```\n",
    );
    assert_eq!(document.title, "标题");
    assert_eq!(texts(&document), ["缩进的一段。", "注意：面积是长*宽，别算错。"]);
    assert_eq!(document.warnings[0].code, "code_skipped");
}

#[test]
fn a_picture_comes_only_from_the_document_s_own_folder() {
    let folder = Folder::new();
    let outside = folder.file("私人.png", png(1));
    folder.file("课/图.png", png(2));
    let service = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    service.set_nonblocking(true).unwrap();
    let text = format!(
        "正文。\n\n![](../私人.png) ![]({}) ![](http://{}/a.png) <img src=\"图.png\">",
        outside.display(),
        service.local_addr().unwrap()
    );
    let document = documents::read(&folder.file("课/讲义.md", text)).unwrap();
    assert!(matches!(&document.blocks[1..], [Block::Picture(picture)] if picture.bytes == png(2)));
    assert_eq!(document.warnings.len(), 3);
    assert!(service.accept().is_err());
}

#[test]
fn what_cannot_be_read_is_refused_with_the_cause_and_the_way_out() {
    let folder = Folder::new();
    let old = [&b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"[..], &[0; 600]].concat();
    let stream: Vec<u8> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let scan = folder.path("扫描.pdf");
    let save = "import sys, PIL.Image; PIL.Image.new('L', (600, 800), 200).save(sys.argv[1])";
    run(Command::new("python3").args(["-c", save]).arg(&scan));
    let word = docx("<w:p><w:r><w:t>正文。</w:t></w:r></w:p>", "");
    let deep = docx(&("<w:sdt>".repeat(5000) + &"</w:sdt>".repeat(5000)), "");
    for (name, content, code, advice) in [
        ("a.doc", old.clone(), "old_format", "另存为"),
        ("a.wps", old.clone(), "old_format", "另存为"),
        ("a.docx", old.clone(), "old_format", "另存为"),
        ("a.doc", b"{\\rtf1 text}".to_vec(), "old_format", "RTF"),
        ("a.docx", [old, stream].concat(), "encrypted", "密码"),
        ("~$a.docx", vec![9; 162], "lock_file", "~$"),
        ("a.pdf", std::fs::read(scan).unwrap(), "scanned_pdf", "识别"),
        ("a.pdf", b"%PDF-1.7\n".to_vec(), "bad_pdf", "损坏"),
        ("a.docx", word[..word.len() / 2].to_vec(), "bad_docx", "损坏"),
        ("a.docx", deep, "too_large", "嵌套"),
        ("a.png", png(0), "not_a_document", "DOCX"),
        ("a.md", b"<!-- -->\n".to_vec(), "empty_document", "没有文字"),
        ("a.txt", "长".repeat(2_200_000).into_bytes(), "too_large", "上限"),
    ] {
        let fault = fault(read(name, content));
        assert!(fault.code == code && words(&fault).contains(advice), "{name}: {fault:?}");
        assert!(fault.file.unwrap().ends_with(name));
    }
}
