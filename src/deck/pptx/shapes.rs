//! A slide's tree of groups as a flat list of shapes, each with its place on the slide and the
//! placeholders that it inherits from.

use kurbo::{Affine, Rect, Size, Vec2};

use super::slide::{Slide, Styled};
use super::xml::Element;
use crate::deck::limits::{self, PastLimit};
use crate::error::Result;

pub struct Shape<'a> {
    /// The shape's own element, then its placeholders in the layout and the master.
    pub lineage: Vec<&'a Element>,
    /// The ids of its groups and, last, its own: an animation may name any of them.
    pub ids: Vec<usize>,
    pub frame: Frame,
    /// In a diagram, the box of its text.
    pub text_frame: Option<Frame>,
    /// The fill of the nearest group that has one, and where that group is.
    pub group_fill: Option<(Styled<'a>, Frame)>,
}

/// A box of `size` points, and how it is moved, turned and mirrored onto the slide.
#[derive(Clone, Copy)]
pub struct Frame {
    pub size: Size,
    pub place: Affine,
}

impl Frame {
    pub fn bounds(self) -> Rect {
        self.place.transform_rect_bbox(self.size.to_rect())
    }

    /// Text turns with its shape but is never mirrored.
    pub fn readable(self) -> Affine {
        let mirror = Affine::new([-1.0, 0.0, 0.0, 1.0, self.size.width, 0.0]);
        if self.place.determinant() < 0.0 { self.place * mirror } else { self.place }
    }
}

/// The coordinates that a group gives its children.
#[derive(Clone)]
struct Space<'a> {
    place: Affine,
    origin: Vec2,
    scale: Vec2,
    ids: Vec<usize>,
    fill: Option<(Styled<'a>, Frame)>,
}

impl Space<'_> {
    fn at(place: Affine) -> Self {
        Self { place, origin: Vec2::ZERO, scale: Vec2::new(1.0, 1.0), ids: Vec::new(), fill: None }
    }

    /// A group stretches its children's boxes, but not their angles, lines or text.
    fn frame(&self, transform: &Element) -> Frame {
        let (corner, extent) = (pair(transform, "off"), pair(transform, "ext"));
        let angle = transform.angle("rot").unwrap_or(0.0);
        let Vec2 { x, y } = self.scale;
        let (along, across) = if angle.sin().abs() > angle.cos().abs() { (y, x) } else { (x, y) };
        let size = Size::new(extent.x.abs() * along, extent.y.abs() * across);
        let centre = corner + extent / 2.0 - self.origin;
        let sign = |key| if transform.flag(key) == Some(true) { -1.0 } else { 1.0 };
        let place = self.place
            * Affine::translate((centre.x * x, centre.y * y))
            * Affine::rotate(angle)
            * Affine::scale_non_uniform(sign("flipH"), sign("flipV"))
            * Affine::translate(size.to_vec2() / -2.0);
        Frame { size, place }
    }
}

fn pair(transform: &Element, name: &str) -> Vec2 {
    let Some(element) = transform.find(name) else { return Vec2::ZERO };
    let either = |a, b| element.points(a).or(element.points(b)).unwrap_or(0.0);
    Vec2::new(either("x", "cx"), either("y", "cy"))
}

fn flatten<'a>(slide: &'a Slide, nodes: &'a [Element], space: &Space<'a>) -> Vec<Shape<'a>> {
    let mut shapes = Vec::new();
    for node in nodes {
        let naming = naming(node);
        let drawable = ["sp", "pic", "cxnSp", "graphicFrame", "grpSp", "contentPart"];
        if !drawable.contains(&node.name.as_str())
            || naming.and_then(|n| n.flag("hidden")) == Some(true)
        {
            continue;
        }
        let ids = [&space.ids[..], naming.and_then(|n| n.index("id")).as_slice()].concat();
        let lineage = lineage(slide, node);
        let paths = ["spPr/xfrm", "grpSpPr/xfrm", "xfrm"];
        let transform =
            lineage.iter().find_map(|e| paths.into_iter().find_map(|path| e.find(path)));
        let frame = match transform {
            Some(transform) => space.frame(transform),
            None => Frame { size: Size::ZERO, place: space.place },
        };
        if node.name != "grpSp" {
            let text_frame = node.find("txXfrm").map(|transform| space.frame(transform));
            shapes.push(Shape { lineage, ids, frame, text_frame, group_fill: space.fill });
            continue;
        }
        let fill = node.find("grpSpPr").and_then(|properties| Styled::from(properties).fill());
        let fill = fill.filter(|f| f.element.name != "grpFill").map(|f| (f, frame)).or(space.fill);
        let inner = match transform.filter(|transform| transform.find("chExt").is_some()) {
            Some(transform) => {
                let (origin, extent) = (pair(transform, "chOff"), pair(transform, "chExt"));
                let ratio = |outer: f64, inner: f64| if inner > 0.0 { outer / inner } else { 1.0 };
                let scale = (ratio(frame.size.width, extent.x), ratio(frame.size.height, extent.y));
                Space { place: frame.place, origin, scale: scale.into(), ids, fill }
            }
            None => Space { ids, fill, ..space.clone() },
        };
        shapes.extend(flatten(slide, &node.children, &inner));
    }
    shapes
}

impl Slide<'_> {
    pub fn shapes(&self) -> Result<Vec<Shape<'_>>> {
        self.shapes_in(&self.part.root, "cSld/spTree", Affine::IDENTITY)
    }

    /// What the master and the layout draw behind the slide's own shapes.
    pub fn inherited_shapes(&self) -> Result<Vec<Shape<'_>>> {
        let mut shapes = Vec::new();
        for (heir, part) in [(&self.part, &self.layout), (&*self.layout, &self.master)] {
            if heir.root.flag("showMasterSp") == Some(false) {
                break;
            }
            shapes.splice(0..0, self.shapes_in(&part.root, "cSld/spTree", Affine::IDENTITY)?);
        }
        shapes.retain(|shape| shape.role().is_none());
        Ok(shapes)
    }

    /// The shapes of the tree at `path`, back to front.
    pub fn shapes_in<'a>(
        &'a self,
        root: &'a Element,
        path: &str,
        place: Affine,
    ) -> Result<Vec<Shape<'a>>> {
        let (mut shapes, mut characters) = (0, 0);
        for element in root.descendants() {
            shapes += usize::from(matches!(element.name.as_str(), "cNvPr" | "tc" | "p"));
            characters += if element.name == "t" { element.text.chars().count() } else { 0 };
        }
        PastLimit::check("一页的形状、单元格和段落个数", shapes, limits::SHAPES)?;
        PastLimit::check("一页的字数", characters, limits::CHARACTERS)?;
        Ok(flatten(self, root.inside(path), &Space::at(place)))
    }
}

fn naming(node: &Element) -> Option<&Element> {
    node.children.first()?.find("cNvPr")
}

pub fn placeholder(node: &Element) -> Option<&Element> {
    node.children.first()?.find("nvPr/ph")
}

/// The kind of master placeholder that a placeholder descends from.
pub fn role(placeholder: &Element) -> &str {
    match placeholder.get("type") {
        Some("title" | "ctrTitle") => "title",
        Some(kind @ ("dt" | "ftr" | "hdr" | "sldNum" | "sldImg")) => kind,
        _ => "body",
    }
}

fn lineage<'a>(slide: &'a Slide, node: &'a Element) -> Vec<&'a Element> {
    let Some(own) = placeholder(node) else { return vec![node] };
    let of_role = |root: &'a Element| {
        let nodes = root.inside("cSld/spTree").iter();
        nodes.filter(move |node| placeholder(node).is_some_and(|other| role(other) == role(own)))
    };
    let same_index =
        |node: &&Element| placeholder(node).and_then(|p| p.get("idx")) == own.get("idx");
    // A placeholder that has lost its layout is marked with the largest index.
    let orphan = own.index("idx") == Some(u32::MAX as usize);
    let layout = of_role(&slide.layout.root).find(same_index);
    let layout = layout.or_else(|| of_role(&slide.layout.root).next().filter(|_| !orphan));
    [Some(node), layout, of_role(&slide.master.root).next()].into_iter().flatten().collect()
}

impl<'a> Shape<'a> {
    pub fn element(&self) -> &'a Element {
        self.lineage[0]
    }

    pub fn name(&self) -> &'a str {
        naming(self.element()).and_then(|naming| naming.get("name")).unwrap_or("")
    }

    pub fn role(&self) -> Option<&'a str> {
        placeholder(self.element()).map(role)
    }

    pub fn is_marked_decorative(&self) -> bool {
        let mark = naming(self.element()).and_then(|naming| naming.search("decorative"));
        mark.is_some_and(|mark| mark.flag("val") == Some(true))
    }

    /// The `graphicData` of a table, chart, diagram or embedded object.
    pub fn graphic(&self) -> Option<&'a Element> {
        self.element().find("graphic/graphicData")
    }

    /// A placeholder with nothing in it shows only in the editor.
    pub fn is_unused_placeholder(&self) -> bool {
        let element = self.element();
        let says_something = || element.descendants().any(|e| e.name == "t" && !e.text.is_empty());
        element.name == "sp"
            && self.role().is_some()
            && !says_something()
            && element.search("blip").is_none()
    }

    /// What the shape and each of its placeholders say, directly and through the theme, in order of
    /// precedence. `reference` is `fillRef`, `lnRef` or `effectRef`.
    fn cascade(
        &self,
        slide: &'a Slide,
        direct: impl Fn(Styled<'a>) -> Option<Styled<'a>>,
        reference: &str,
    ) -> impl Iterator<Item = Styled<'a>> {
        let levels = self.lineage.iter().flat_map(move |element| {
            let themed = element.find("style").and_then(|style| style.find(reference));
            let own = element.find("spPr").and_then(|properties| direct(properties.into()));
            [own, themed.and_then(|reference| slide.referenced(reference))]
        });
        levels.flatten()
    }

    pub fn fill(&self, slide: &'a Slide) -> Option<Styled<'a>> {
        self.cascade(slide, Styled::fill, "fillRef").next()
    }

    pub fn lines(&self, slide: &'a Slide) -> Vec<Styled<'a>> {
        self.cascade(slide, |properties| properties.find("ln"), "lnRef").collect()
    }

    pub fn effects(&self, slide: &'a Slide) -> Option<Styled<'a>> {
        let holder = |properties: Styled<'a>| properties.find("effectLst").map(|_| properties);
        self.cascade(slide, holder, "effectRef").next()?.find("effectLst")
    }

    /// Its `prstGeom` or `custGeom`.
    pub fn geometry(&self) -> Option<&'a Element> {
        self.lineage.iter().find_map(|e| e.find("spPr/prstGeom").or(e.find("spPr/custGeom")))
    }
}
