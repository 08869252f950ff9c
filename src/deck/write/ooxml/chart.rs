//! A native chart, with the workbook that lets a teacher edit its numbers.

use super::drawing::{Pen, solid};
use super::package::{Package, ROOT, office_type};
use super::xml::{escape, fill};
use super::{NAMESPACES, asset};
use crate::deck::write::scene::Plot;
use crate::error::Result;
use crate::outline::{Chart, ChartKind, Series};

pub const CHART_NAMESPACE: &str =
    r#"xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart""#;
const SHEET_NAMESPACE: &str =
    r#"xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main""#;
const AXES: &str = r#"<c:axId val="1"/><c:axId val="2"/>"#;

/// Adds the chart's parts and returns the chart's name.
pub fn add(package: &mut Package, plot: &Plot, pen: Pen) -> Result<String> {
    let chart = &plot.chart;
    let font = pen.font("a:defRPr", plot.font);
    let font = format!(
        "<c:txPr><a:bodyPr rot=\"0\" vert=\"horz\"/><a:lstStyle/><a:p><a:pPr>{font}</a:pPr><a:endParaRPr lang=\"zh-CN\"/></a:p></c:txPr>"
    );
    let series: String =
        chart.series.iter().enumerate().map(|(i, s)| series(plot, i, s, &font, pen)).collect();
    let direction = if plot.sideways { "bar" } else { "col" };
    // One or two bars would otherwise be as wide as walls.
    let gap = (300 / (chart.categories.len() * chart.series.len()).max(1)).max(60);
    let mut body = match chart.kind {
        ChartKind::Bar => format!(
            r#"<c:barChart><c:barDir val="{direction}"/><c:grouping val="clustered"/><c:varyColors val="0"/>{series}<c:gapWidth val="{gap}"/>{AXES}</c:barChart>"#
        ),
        ChartKind::Line => format!(
            r#"<c:lineChart><c:grouping val="standard"/><c:varyColors val="0"/>{series}<c:marker val="1"/>{AXES}</c:lineChart>"#
        ),
        ChartKind::Pie => {
            format!(
                r#"<c:pieChart><c:varyColors val="1"/>{series}<c:firstSliceAng val="0"/></c:pieChart>"#
            )
        }
    };
    if chart.kind != ChartKind::Pie {
        body += &axes(plot, &font, pen);
    }
    let legend = |side| {
        format!(r#"<c:legend><c:legendPos val="{side}"/><c:overlay val="0"/>{font}</c:legend>"#)
    };
    let legend = match chart.kind {
        ChartKind::Pie => legend("r"),
        _ if chart.series.len() > 1 => legend("b"),
        _ => String::new(),
    };
    let namespaces = format!("{CHART_NAMESPACE} {NAMESPACES}");
    let values =
        [("namespaces", &*namespaces), ("plot", &body), ("legend", &legend), ("font", &font)];
    let part = package.add_xml(
        "ppt/charts/chart1.xml",
        "drawingml.chart",
        &fill(asset("chart.xml"), &values),
    );
    let book = package.add(
        "ppt/embeddings/data1.xlsx",
        &office_type("spreadsheetml.sheet"),
        workbook(chart)?,
    );
    package.link(&part, "package", &book);
    Ok(part)
}

fn axes(plot: &Plot, font: &str, pen: Pen) -> String {
    let rule =
        |opacity| pen.line("a:ln", plot.font.colour.map(|colour| (colour.faded(opacity), 1.0)));
    let grid = format!("<c:majorGridlines><c:spPr>{}</c:spPr></c:majorGridlines>", rule(15));
    // Bars that do not start from zero exaggerate differences.
    let positive =
        plot.chart.series.iter().flat_map(|series| &series.values).all(|value| *value >= 0.0);
    let from_zero = plot.chart.kind == ChartKind::Bar && positive;
    let (order, names, numbers) =
        if plot.sideways { ("maxMin", "l", "t") } else { ("minMax", "b", "l") };
    let values = [
        ("order", order),
        ("names", names),
        ("numbers", numbers),
        ("rule", &rule(40)),
        ("font", font),
        ("stride", &plot.stride.to_string()),
        ("floor", if from_zero { r#"<c:min val="0"/>"# } else { "" }),
        ("hidden", if plot.labelled { "1" } else { "0" }),
        ("grid", if plot.labelled { "" } else { &grid }),
    ];
    fill(asset("chart-axes.xml"), &values)
}

fn series(plot: &Plot, index: usize, series: &Series, font: &str, pen: Pen) -> String {
    let colour = |index: usize| plot.colours[index % plot.colours.len()];
    let paint = solid(Some(colour(index)));
    let (look, position, tail) = match plot.chart.kind {
        ChartKind::Bar => {
            (format!(r#"<c:spPr>{paint}</c:spPr><c:invertIfNegative val="0"/>"#), "outEnd", "")
        }
        ChartKind::Line => {
            let line = pen.line("a:ln", Some((colour(index), 3.5)));
            let marker =
                format!(r#"<c:symbol val="circle"/><c:size val="9"/><c:spPr>{paint}</c:spPr>"#);
            (
                format!("<c:spPr>{line}</c:spPr><c:marker>{marker}</c:marker>"),
                "t",
                r#"<c:smooth val="0"/>"#,
            )
        }
        ChartKind::Pie => {
            let edge = pen.line("a:ln", Some((plot.ground, 2.0)));
            let slice = |n| {
                format!(
                    r#"<c:dPt><c:idx val="{n}"/><c:bubble3D val="0"/><c:spPr>{}{edge}</c:spPr></c:dPt>"#,
                    solid(Some(colour(n)))
                )
            };
            ((0..series.values.len()).map(slice).collect(), "outEnd", "")
        }
    };
    let points = |values: Vec<String>| {
        let each = values
            .iter()
            .enumerate()
            .map(|(n, v)| format!(r#"<c:pt idx="{n}"><c:v>{}</c:v></c:pt>"#, escape(v)));
        format!(r#"<c:ptCount val="{}"/>{}"#, values.len(), each.collect::<String>())
    };
    let values = [
        ("index", &*index.to_string()),
        ("column", &column(index + 1)),
        ("last", &(plot.chart.categories.len() + 1).to_string()),
        ("name", &points(vec![series.name.clone()])),
        ("look", &look),
        ("font", font),
        ("position", position),
        ("labelled", if plot.labelled { "1" } else { "0" }),
        ("categories", &points(plot.chart.categories.clone())),
        ("values", &points(series.values.iter().map(f64::to_string).collect())),
        ("tail", tail),
    ];
    fill(asset("chart-series.xml"), &values)
}

/// A column's letter; a chart has too few series to need two.
fn column(index: usize) -> String {
    char::from(b'A' + index as u8).to_string()
}

fn workbook(chart: &Chart) -> Result<Vec<u8>> {
    let words = |at: String, text: &str| {
        format!(r#"<c r="{at}" t="inlineStr"><is><t>{}</t></is></c>"#, escape(text))
    };
    let names =
        chart.series.iter().enumerate().map(|(i, series)| words(column(i + 1) + "1", &series.name));
    let mut rows = format!(r#"<row r="1">{}</row>"#, names.collect::<String>());
    for (index, category) in chart.categories.iter().enumerate() {
        let row = index + 2;
        let numbers = chart.series.iter().enumerate().filter_map(|(i, series)| {
            Some(format!(
                r#"<c r="{}{row}"><v>{}</v></c>"#,
                column(i + 1),
                series.values.get(index)?
            ))
        });
        let (name, numbers) = (words(format!("A{row}"), category), numbers.collect::<String>());
        rows += &format!(r#"<row r="{row}">{name}{numbers}</row>"#);
    }
    let mut package = Package::default();
    let book = format!(
        r#"<workbook {SHEET_NAMESPACE} {NAMESPACES}><sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>"#
    );
    let book = package.add_xml("xl/workbook.xml", "spreadsheetml.sheet.main", &book);
    let sheet = format!("<worksheet {SHEET_NAMESPACE}><sheetData>{rows}</sheetData></worksheet>");
    let sheet = package.add_xml("xl/worksheets/sheet1.xml", "spreadsheetml.worksheet", &sheet);
    package.link(ROOT, "officeDocument", &book);
    package.link(&book, "worksheet", &sheet);
    package.save()
}
