//! What all parts of a chart draw with: labels, fills and lines, in points from the chart's corner.

use kurbo::{Affine, BezPath, Point, Rect, Shape, Size};

use super::data::{amount, setting};
use crate::deck::paint::{Mark, crisp};
use crate::deck::pptx::painter::Painter;
use crate::deck::pptx::shapes::Frame;
use crate::deck::pptx::slide::Styled;
use crate::deck::pptx::text::{Body, Setting};
use crate::deck::pptx::xml::Element;

const LONGEST_LABEL: usize = 200;

pub struct Plotter<'a, 'p> {
    pub painter: &'a mut Painter<'p>,
    pub root: &'a Element,
    pub frame: Frame,
    pub marks: Vec<Mark>,
    /// Data labels, which are drawn above everything else, and the boxes that they take.
    pub captions: Vec<(Label, Rect)>,
}

#[derive(Clone)]
pub struct Label {
    source: Element,
    /// The width at which it wraps.
    measure: f64,
    pub size: Size,
}

/// Run properties, merged from the `txPr` or rich text of several elements.
#[derive(Clone)]
pub struct Lettering(Element);

impl Lettering {
    pub fn size(&self) -> f64 {
        self.0.number("sz").unwrap_or(1000.0).clamp(100.0, 40_000.0) / 100.0
    }
}

/// The automatic fill of the series or point at `index`: the theme's accents, then darker and lighter.
pub fn accent(index: usize) -> Element {
    let change = |name, value| Element::new(name, &[("val", value)], Vec::new());
    let changes = match index / 6 % 3 {
        0 => Vec::new(),
        1 => vec![change("lumMod", "60000")],
        _ => vec![change("lumMod", "60000"), change("lumOff", "40000")],
    };
    let colour =
        Element::new("schemeClr", &[("val", &format!("accent{}", index % 6 + 1))], changes);
    Element::new("solidFill", &[], vec![colour])
}

pub fn pen(emu: &str, fill: Element) -> Element {
    Element::new("ln", &[("w", emu), ("cap", "rnd")], vec![fill])
}

/// The line of an axis or a grid that states none.
pub fn grey_pen() -> Element {
    let faint = Element::new("alpha", &[("val", "45000")], Vec::new());
    pen(
        "9525",
        Element::new(
            "solidFill",
            &[],
            vec![Element::new("schemeClr", &[("val", "tx1")], vec![faint])],
        ),
    )
}

impl Plotter<'_, '_> {
    /// `owners` are nearest first. Titles are bold and `emphasis` times as large, unless they say.
    pub fn lettering(&self, owners: &[&Element], emphasis: Option<f64>) -> Lettering {
        let merge = |run: &mut Element, owner: &Element| {
            let bodies = [owner.find("tx/rich"), owner.find("txPr")].into_iter().flatten();
            for own in bodies.flat_map(|body| [body.search("rPr"), body.search("defRPr")]).flatten()
            {
                run.attributes.extend_from_slice(&own.attributes);
                run.children.extend_from_slice(&own.children);
            }
        };
        let (mut run, mut base) = (Element::new("rPr", &[], Vec::new()), Element::default());
        owners.iter().for_each(|owner| merge(&mut run, owner));
        merge(&mut base, self.root);
        let size = Lettering(base).size() * emphasis.unwrap_or(1.0) * 100.0;
        run.attributes.push(("sz".into(), size.to_string()));
        run.attributes.extend(emphasis.map(|_| ("b".into(), "1".into())));
        merge(&mut run, self.root);
        Lettering(run)
    }

    pub fn label(&self, text: &str, lettering: &Lettering, measure: f64) -> Label {
        let paragraph = |line: &str| {
            let text = Element { text: line.into(), ..Element::new("t", &[], Vec::new()) };
            let centred =
                Element::new("pPr", &[("algn", "ctr"), ("hangingPunct", "0")], Vec::new());
            Element::new(
                "p",
                &[],
                vec![centred, Element::new("r", &[], vec![lettering.0.clone(), text])],
            )
        };
        let text: String = text.chars().take(LONGEST_LABEL).collect();
        let source = Element::new("txBody", &[], text.lines().map(paragraph).collect());
        let (body, area) = (Body::bare(&source), Rect::new(0.0, 0.0, measure, 0.0));
        let setting =
            Setting::new(&body, area, Affine::IDENTITY, self.painter.slide, self.painter.fonts);
        let size = Size::new(setting.bounds().map_or(0.0, |ink| ink.width()), setting.height);
        Label { source, measure, size }
    }

    /// The text of a `title`, or `automatic` if it has none of its own.
    pub fn title(&self, title: &Element, automatic: &str, emphasis: f64, measure: f64) -> Label {
        self.label(
            &own_text(title).unwrap_or(automatic.into()),
            &self.lettering(&[title], Some(emphasis)),
            measure,
        )
    }

    pub fn write(&mut self, label: &Label, centre: Point, angle: f64) {
        let (body, area) = (
            Body::bare(&label.source),
            Rect::from_center_size(Point::ZERO, (label.measure, label.size.height)),
        );
        let place = self.frame.place * Affine::translate(centre.to_vec2()) * Affine::rotate(angle);
        let setting = Setting::new(&body, area, place, self.painter.slide, self.painter.fonts);
        self.marks
            .extend(self.painter.text(&setting, None).into_iter().flat_map(|(_, marks)| marks));
    }

    /// Fills and outlines `shape` by the `spPr` of `owners`, nearest first.
    pub fn shape(&mut self, shape: &impl Shape, owners: &[&Element], automatic: Option<&Element>) {
        let (path, frame) = self.placed(shape);
        let fill = owners.iter().find_map(|owner| Styled::from(owner.find("spPr")?).fill());
        if let Some(fill) = fill.or(automatic.map(Styled::from)) {
            self.marks.extend(self.painter.fill(fill, crisp(path), frame));
        }
        self.stroke(shape, owners, None);
    }

    pub fn stroke(&mut self, shape: &impl Shape, owners: &[&Element], automatic: Option<&Element>) {
        let (path, frame) = self.placed(shape);
        let levels = owners.iter().filter_map(|owner| owner.find("spPr/ln")).chain(automatic);
        self.marks.extend(self.painter.line(
            &levels.map(Styled::from).collect::<Vec<_>>(),
            &path,
            frame,
        ));
    }

    pub fn placed(&self, shape: &impl Shape) -> (BezPath, Frame) {
        let bounds = shape.bounding_box();
        let place = self.frame.place * Affine::translate(bounds.origin().to_vec2());
        (
            self.painter.to_pixels * self.frame.place * shape.to_path(0.02),
            Frame { size: bounds.size(), place },
        )
    }

    /// Where someone has dragged a part to. Its size is zero if that was left automatic.
    pub fn dragged(&self, owner: &Element) -> Option<Rect> {
        let layout = owner
            .find("layout/manualLayout")
            .filter(|layout| setting(layout, "xMode") == Some("edge"))?;
        let Size { width, height } = self.frame.size;
        let side = |name, whole: f64| amount(layout, name).unwrap_or(0.0).clamp(0.0, 1.0) * whole;
        Some(Rect::from_origin_size(
            (side("x", width), side("y", height)),
            (side("w", width), side("h", height)),
        ))
    }
}

/// What was typed into a title or a label.
pub fn own_text(owner: &Element) -> Option<String> {
    let text = owner.find("tx")?;
    let Some(rich) = text.find("rich") else { return Some(text.search("v")?.text.clone()) };
    // Fields stand for values, and hold only their own names.
    let paragraphs = rich.all("p").map(crate::deck::pptx::text::words::written);
    rich.search("fld").is_none().then(|| paragraphs.collect::<Vec<_>>().join("\n"))
}
