//! A text body with everything that it inherits from. The nearest level that sets a property wins.

use kurbo::Insets;

use crate::deck::pptx::shapes::Shape;
use crate::deck::pptx::slide::Slide;
use crate::deck::pptx::xml::Element;

/// Elements of one kind, nearest first.
#[derive(Clone)]
pub struct Cascade<'a>(pub Vec<&'a Element>);

impl<'a> Cascade<'a> {
    pub fn first<T>(&self, read: impl FnMut(&'a Element) -> Option<T>) -> Option<T> {
        self.0.iter().copied().find_map(read)
    }

    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.first(|element| element.get(key))
    }

    pub fn is(&self, key: &str) -> bool {
        self.first(|element| element.flag(key)) == Some(true)
    }

    pub fn points(&self, key: &str) -> Option<f64> {
        self.first(|element| element.points(key))
    }

    /// The nearest child that has one of these names, which exclude each other.
    pub fn choice(&self, names: &[&str]) -> Option<&'a Element> {
        self.first(|element| element.children.iter().find(|c| names.contains(&c.name.as_str())))
    }
}

pub struct Body<'a> {
    pub source: &'a Element,
    /// The `bodyPr` elements.
    pub properties: Cascade<'a>,
    pub insets: Insets,
    pub anchor: &'a str,
    pub flow: &'a str,
    /// The list styles, beginning with the body's own.
    lists: Vec<&'a Element>,
    /// What the shape's or table's style says about runs. It yields only to the body's own list.
    styled: Element,
}

impl<'a> Body<'a> {
    pub fn of_shape(shape: &Shape<'a>, slide: &'a Slide) -> Option<Self> {
        let source = shape.element().find("txBody")?;
        let bodies = || shape.lineage.iter().filter_map(|element| element.find("txBody"));
        let properties = Cascade(bodies().filter_map(|body| body.find("bodyPr")).collect());
        // Footers, like plain text boxes, go by the deck's default style.
        let master = match shape.role() {
            Some("title") => slide.master.root.find("txStyles/titleStyle"),
            Some("body") => slide.master.root.find("txStyles/bodyStyle"),
            _ => None,
        };
        let lists = bodies().map(|body| body.find("lstStyle").unwrap_or(body)).chain(master);
        let font = shape.lineage.iter().find_map(|element| element.find("style/fontRef"));
        Some(Self {
            source,
            insets: insets(&properties, ["lIns", "tIns", "rIns", "bIns"]),
            anchor: properties.get("anchor").unwrap_or("t"),
            flow: properties.get("vert").unwrap_or("horz"),
            properties,
            lists: lists.chain(slide.deck.default_text_style()).collect(),
            styled: run_style(font.into_iter()),
        })
    }

    /// `styles` are the `tcTxStyle` elements that apply, nearest first.
    pub fn of_cell(cell: &'a Element, styles: &[&Element], slide: &'a Slide) -> Option<Self> {
        let source = cell.find("txBody")?;
        let properties = Cascade(cell.find("tcPr").into_iter().collect());
        let lists = [
            Some(source.find("lstStyle").unwrap_or(source)),
            slide.master.root.find("txStyles/otherStyle"),
        ];
        Some(Self {
            source,
            insets: insets(&properties, ["marL", "marT", "marR", "marB"]),
            anchor: properties.get("anchor").unwrap_or("t"),
            flow: properties.get("vert").unwrap_or("horz"),
            properties,
            lists: lists.into_iter().flatten().chain(slide.deck.default_text_style()).collect(),
            styled: run_style(styles.iter().copied()),
        })
    }

    /// Text that inherits nothing and has no margins, such as a chart's label.
    pub fn bare(source: &'a Element) -> Self {
        let (properties, styled) = (Cascade(Vec::new()), Element::default());
        Self {
            source,
            properties,
            insets: Insets::ZERO,
            anchor: "t",
            flow: "horz",
            lists: Vec::new(),
            styled,
        }
    }

    /// A paragraph's properties, and the defaults for its runs.
    pub fn styles<'s>(&'s self, paragraph: &'s Element) -> (Cascade<'s>, Cascade<'s>) {
        let name = format!("lvl{}pPr", level(paragraph) + 1);
        let (mut paragraphs, mut runs) = (Vec::from_iter(paragraph.find("pPr")), Vec::new());
        for (index, list) in self.lists.iter().enumerate() {
            let levels = [list.find(&name), list.find("defPPr")].into_iter().flatten();
            paragraphs.extend(levels.clone());
            runs.extend(levels.filter_map(|level| level.find("defRPr")));
            if index == 0 {
                runs.extend(paragraph.find("pPr/defRPr"));
                runs.push(&self.styled);
            }
        }
        (Cascade(paragraphs), Cascade(runs))
    }
}

pub fn level(paragraph: &Element) -> usize {
    paragraph.find("pPr").and_then(|properties| properties.index("lvl")).unwrap_or(0).min(8)
}

fn insets(properties: &Cascade, [left, top, right, bottom]: [&str; 4]) -> Insets {
    let side = |key, default| properties.points(key).unwrap_or(default);
    Insets::new(side(left, 7.2), side(top, 3.6), side(right, 7.2), side(bottom, 3.6))
}

/// Restates `fontRef` or `tcTxStyle` elements as run properties.
fn run_style<'a>(styles: impl Iterator<Item = &'a Element>) -> Element {
    let mut run = Element::default();
    for style in styles {
        for key in ["b", "i"] {
            run.attributes.extend(style.get(key).map(|on| (key.into(), (on == "on").to_string())));
        }
        if let Some(colour) = style.children.iter().find(|child| child.name.ends_with("Clr")) {
            run.children.push(Element::new("solidFill", &[], vec![colour.clone()]));
        }
        let (latin, asian) = match style.search("fontRef").and_then(|font| font.get("idx")) {
            Some("major") => ("+mj-lt", "+mj-ea"),
            Some("minor") => ("+mn-lt", "+mn-ea"),
            _ => continue,
        };
        run.children.push(Element::new("latin", &[("typeface", latin)], Vec::new()));
        run.children.push(Element::new("ea", &[("typeface", asian)], Vec::new()));
    }
    run
}
