use super::assert_looks;
use crate::decks::*;

#[test]
fn tables_follow_their_style_merge_cells_and_grow() {
    let cell = |attributes: &str, text: &str, properties: &str| {
        format!(
            "<a:tc {attributes}><a:txBody>{}</a:txBody>{properties}</a:tc>",
            paragraphs(&[text])
        )
    };
    let slashed = format!(
        r#"<a:tcPr><a:lnTlToBr w="12700">{}</a:lnTlToBr>{}</a:tcPr>"#,
        solid("000000"),
        solid("accent2")
    );
    let rows = [
        cell(r#"gridSpan="2""#, "合并的表头", "")
            + &cell(r#"hMerge="1""#, "不显示", "")
            + &cell("", "备注", ""),
        cell(r#"rowSpan="2""#, "电器", r#"<a:tcPr anchor="ctr"/>"#)
            + &cell("", "电热毯", "")
            + &cell("", "文字较长，所以这一行会变高", ""),
        cell(r#"vMerge="1""#, "", "") + &cell("", "台灯", "") + &cell("", "", &slashed),
    ];
    let table = format!(
        r#"<a:tbl><a:tblPr firstRow="1" bandRow="1"><a:tableStyleId>{{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}}</a:tableStyleId></a:tblPr><a:tblGrid>{}</a:tblGrid>{}</a:tbl>"#,
        r#"<a:gridCol w="1778000"/>"#.repeat(3),
        rows.map(|row| format!(r#"<a:tr h="381000">{row}</a:tr>"#)).concat()
    );
    let draft = Draft::of(&graphic(2, [30, 30, 420, 90], &table));
    assert!(
        draft.open().pages()[0].content[0].bottom > 130.0 / 270.0,
        "the grown row counts as content"
    );
    assert_looks("table", draft, &[]);
}

fn series(index: usize, categories: &[&str], values: &[f64], extra: &str) -> String {
    let cells = |cells: Vec<String>| -> String {
        cells
            .iter()
            .enumerate()
            .map(|(n, cell)| format!(r#"<c:pt idx="{n}"><c:v>{cell}</c:v></c:pt>"#))
            .collect()
    };
    format!(
        r#"<c:ser><c:idx val="{index}"/><c:tx><c:v>{}班</c:v></c:tx>{extra}<c:cat><c:strLit>{}</c:strLit></c:cat><c:val><c:numLit>{}</c:numLit></c:val></c:ser>"#,
        index + 1,
        cells(categories.iter().map(|name| name.to_string()).collect()),
        cells(values.iter().map(f64::to_string).collect()),
    )
}

fn charts(plots: [String; 2]) -> Draft {
    let frames = graphic(2, [0, 0, 260, 270], r#"<c:chart r:id="0.xml"/>"#)
        + &graphic(3, [260, 0, 220, 270], r#"<c:chart r:id="1.xml"/>"#);
    plots.iter().enumerate().fold(Draft::of(&frames), |draft, (n, plot)| {
        let chart = format!(r#"<c:chartSpace><c:chart><c:plotArea>{plot}</c:plotArea><c:legend><c:legendPos val="b"/></c:legend></c:chart></c:chartSpace>"#);
        draft.with("chart", &format!("{n}.xml"), chart)
    })
}

const ON_AXES: &str = r#"<c:axId val="1"/><c:axId val="2"/>"#;
const AXES: &str = r#"<c:catAx><c:axId val="1"/></c:catAx><c:valAx><c:axId val="2"/><c:majorGridlines/></c:valAx>"#;
const LABELS: &str = r#"<c:dLbls><c:showVal val="1"/></c:dLbls>"#;

#[test]
fn chart_labels_keep_their_digits_and_never_overlap() {
    let names = [
        "新能源汽车技术",
        "机电一体化技术",
        "电气自动化技术",
        "数控技术",
        "工业机器人技术",
        "建筑工程技术",
        "护理",
        "电子商务",
    ];
    let bars = series(0, &names, &[123.45, 120.25, 121.5, -40.0, 80.0, 60.0, 30.0, 90.0], LABELS);
    let line = series(1, &names, &[0.2, 0.3, 0.1, 0.5, 0.6, 0.55, 0.7, 0.8], "");
    let second = r#"<c:valAx><c:axId val="3"/><c:numFmt formatCode="0%"/><c:crosses val="max"/></c:valAx><c:catAx><c:axId val="4"/><c:delete val="1"/></c:catAx>"#;
    let combined = format!(
        r#"<c:barChart>{bars}{ON_AXES}</c:barChart><c:lineChart>{line}<c:axId val="4"/><c:axId val="3"/></c:lineChart>{AXES}{second}"#
    );
    let shares = r#"<c:dLbls><c:dLblPos val="outEnd"/><c:showPercent val="1"/></c:dLbls>"#;
    let pie = format!(
        "<c:pieChart><c:varyColors/>{}</c:pieChart>",
        series(0, &["甲", "乙", "丙", "丁"], &[60.0, 36.0, 2.0, 2.0], shares)
    );
    assert_looks("charts", charts([combined, pie]), &[]);
}

#[test]
fn stacked_bars_and_radars() {
    let names = ["理论", "实操", "安全", "协作", "创新"];
    let both = |extra| {
        series(0, &names, &[3.0, 4.0, 5.0, 2.0, 4.0], extra)
            + &series(1, &names, &[5.0, 2.0, 3.0, 4.0, 1.0], extra)
    };
    let bars = format!(
        r#"<c:barChart><c:barDir val="bar"/><c:grouping val="percentStacked"/>{}{ON_AXES}</c:barChart>{AXES}"#,
        both(LABELS)
    );
    assert_looks(
        "charts-stacked",
        charts([bars, format!("<c:radarChart>{}{ON_AXES}</c:radarChart>{AXES}", both(""))]),
        &[],
    );
}

#[test]
fn smartart_is_drawn_from_its_saved_shapes() {
    let node = |x, label| {
        let text_box = format!("<dsp:txXfrm>{}</dsp:txXfrm></p:sp>", extent([x + 45, 45, 70, 30]));
        shape(0, [x, 20, 140, 80], &(preset("chevron") + &solid("F6C667")), &paragraphs(&[label]))
            .replace("</p:sp>", &text_box)
    };
    let drawing = format!(
        "<dsp:drawing><dsp:spTree>{}{}{}</dsp:spTree></dsp:drawing>",
        node(0, "断电"),
        node(130, "验电"),
        node(260, "挂牌")
    );
    let draft = Draft::of(&graphic(2, [40, 70, 400, 120], r#"<dgm:relIds r:dm="data.xml"/>"#))
        .with(
            "diagramData",
            "data.xml",
            r#"<dgm:dataModel><dsp:dataModelExt relId="drawing.xml"/></dgm:dataModel>"#,
        )
        .with("diagramDrawing", "drawing.xml", drawing);
    assert_eq!(draft.open().pages()[0].read_aloud, "断电。\n验电。\n挂牌。");
    assert_looks("smartart", draft, &[]);
}

/// A framed line of GBK text, and MathType's ellipsis.
fn wmf() -> Vec<u8> {
    let words =
        |words: &[i16]| -> Vec<u8> { words.iter().flat_map(|word| word.to_le_bytes()).collect() };
    let record =
        |function, body: Vec<u8>| [words(&[body.len() as i16 / 2 + 3, 0, function]), body].concat();
    let gbk = |text| encoding_rs::GBK.encode(text).0.into_owned();
    let written = |slot, set, family, text, y| {
        let (mut name, text) = (gbk(family), gbk(text));
        name.resize(32, 0);
        let font = [words(&[-24, 0, 0, 0, 400]), vec![0, 0, 0, set, 0, 0, 0, 0], name].concat();
        let line = [words(&[text.len() as i16]), text, words(&[y, 10])].concat();
        [record(0x02FB, font), record(0x012D, words(&[slot])), record(0x0521, line)].concat()
    };
    let records = [
        record(0x020C, words(&[100, 200])),
        record(0x041B, words(&[95, 195, 5, 5])),
        written(0, 134, "宋体", "十六进制 0F1", 15),
        written(1, 0, "MT Extra", "LQ", 55),
        record(0, Vec::new()),
    ]
    .concat();
    [words(&[1, 9, 0x300, records.len() as i16 / 2 + 9, 0, 2, 64, 0, 0]), records].concat()
}

fn emf_record(kind: u32, numbers: &[u32], tail: &[u8]) -> Vec<u8> {
    let head = [kind, (8 + numbers.len() * 4 + tail.len()) as u32]
        .into_iter()
        .chain(numbers.iter().copied());
    head.flat_map(u32::to_le_bytes).chain(tail.iter().copied()).collect()
}

fn emf(records: &[Vec<u8>]) -> Vec<u8> {
    let header = [
        0,
        0,
        199,
        99,
        0,
        0,
        5000,
        2500,
        0x464D_4520,
        0x10000,
        0,
        0,
        4,
        0,
        0,
        0,
        1000,
        1000,
        250,
        250,
    ];
    [emf_record(1, &header, &[]), records.concat(), emf_record(14, &[0, 0, 20], &[])].concat()
}

fn plus(records: &[Vec<u8>]) -> Vec<u8> {
    let records = records.concat();
    emf_record(70, &[4 + records.len() as u32, u32::from_le_bytes(*b"EMF+")], &records)
}

/// A record's flags are the high half of its kind.
fn plus_record(kind: u32, numbers: &[u32], tail: &[u8]) -> Vec<u8> {
    emf_record(kind, &[&[(numbers.len() * 4 + tail.len()) as u32], numbers].concat(), tail)
}

/// A green ellipse and the WMF, wrapped as Word wraps a drawing that has an equation in it.
fn wrapped_emf() -> Vec<u8> {
    const VERSION: u32 = 0xDBC0_1002;
    let mut equation = [0xD7, 0xCD, 0xC6, 0x9A, 0, 0, 0, 0, 0, 0, 200, 0, 100, 0, 0, 9].to_vec();
    equation.extend([0; 8].into_iter().chain(wmf()));
    equation.resize(equation.len().next_multiple_of(4), 0);
    let place = [0.0, 0.0, 200.0, 100.0, 50.0, 25.0, 100.0, 50.0].map(f32::to_bits);
    let inner = emf(&[
        plus(&[plus_record(0x0001_4001, &[VERSION, 1, 96, 96], &[])]),
        plus(&[plus_record(0x4004, &[], &[])]),
        emf_record(39, &[1, 0, 0x60C040, 0], &[]),
        emf_record(37, &[1], &[]),
        emf_record(42, &[10, 10, 190, 90], &[]),
        plus(&[
            plus_record(0x0501_4008, &[VERSION, 2, 2, equation.len() as u32 - 24], &equation),
            plus_record(0x0001_401A, &[&[u32::MAX, 2], &place[..]].concat(), &[]),
        ]),
    ]);
    let object = plus_record(0x0501_4008, &[VERSION, 2, 4, inner.len() as u32], &inner);
    emf(&[plus(&[object, plus_record(0x0001_401B, &[], &[])])])
}

#[test]
fn metafiles_keep_their_chinese_text_and_preview_embedded_objects() {
    let modern = format!("<p:oleObj>{}</p:oleObj>", picture(0, [0; 4], "a.wmf"));
    let shapes = picture(2, [20, 20, 200, 100], "a.wmf")
        + &picture(3, [260, 20, 200, 100], "b.emf")
        + &graphic(4, [20, 150, 200, 100], &modern)
        + &graphic(5, [260, 150, 200, 100], r#"<p:oleObj spid="_x0000_s1"/>"#);
    let draft = Draft::of(&shapes)
        .with("image", "a.wmf", wmf())
        .with("image", "b.emf", wrapped_emf())
        .with(
            "vmlDrawing",
            "old.vml",
            r#"<xml><v:shape id="_x0000_s1"><v:imagedata o:relid="p"/></v:shape></xml>"#,
        )
        .part(
            "ppt/_rels/old.vml.rels",
            format!("<Relationships>{}</Relationships>", link("p", "image", "a.wmf")),
        );
    assert_looks("metafiles", draft, &[]);
}
