//! A shape's outline and text box. Preset shapes are defined in the same formula language as custom
//! ones, so one interpreter serves both.

use std::collections::HashMap;
use std::f64::consts::TAU;
use std::sync::LazyLock;

use kurbo::{Affine, Arc, BezPath, Point, Rect, Shape, Size, Vec2};

use super::xml::Element;

/// Formulas count in EMU, and in 60,000ths of a degree.
const EMU_PER_POINT: f64 = 12_700.0;
const FULL_TURN: f64 = 21_600_000.0;

static PRESETS: LazyLock<Element> = LazyLock::new(|| {
    let packed: &[u8] = include_bytes!("../../../assets/drawing/shapes.xml.zst");
    let xml = zstd::decode_all(packed).expect("the preset shapes unpack");
    Element::parse(&xml, &|_| None).expect("the preset shapes parse")
});

/// In points from the shape's corner.
pub struct Geometry {
    pub layers: Vec<Layer>,
    pub text_box: Rect,
    /// False for a preset that the standard does not have, which is drawn as a rectangle.
    pub known: bool,
}

pub struct Layer {
    pub path: BezPath,
    /// `None` if unfilled; else how much lighter (or, below zero, darker) than the shape's fill.
    pub shade: Option<f32>,
    pub stroked: bool,
}

impl Geometry {
    /// `source` is a `prstGeom` or a `custGeom`.
    pub fn of(source: Option<&Element>, size: Size) -> Self {
        let rectangle = |known| Self {
            layers: vec![Layer {
                path: size.to_rect().to_path(1.0),
                shade: Some(0.0),
                stroked: true,
            }],
            text_box: size.to_rect(),
            known,
        };
        let Some(source) = source else { return rectangle(true) };
        let definition = match source.get("prst") {
            None => source,
            Some("rect") => return rectangle(true),
            Some(name) => match PRESETS.find(name) {
                Some(definition) => definition,
                None => return rectangle(false),
            },
        };
        let mut guides = Guides { size: size * EMU_PER_POINT, values: HashMap::new() };
        let lists =
            [definition.inside("avLst"), source.inside("avLst"), definition.inside("gdLst")];
        lists.into_iter().flatten().for_each(|guide| guides.define(guide));
        let text_box = definition.find("rect").map_or(size.to_rect(), |rect| {
            let [l, t, r, b] = ["l", "t", "r", "b"].map(|key| guides.of(rect, key) / EMU_PER_POINT);
            Rect::new(l, t, r, b).abs()
        });
        let layers = definition.inside("pathLst").iter().map(|path| guides.layer(path)).collect();
        Self { layers, text_box, known: true }
    }
}

struct Guides<'a> {
    size: Size,
    values: HashMap<&'a str, f64>,
}

impl<'a> Guides<'a> {
    fn define(&mut self, guide: &'a Element) {
        let (Some(name), Some(formula)) = (guide.get("name"), guide.get("fmla")) else { return };
        let mut words = formula.split_whitespace();
        let operator = words.next().unwrap_or("");
        let [x, y, z] = std::array::from_fn(|_| words.next().map_or(0.0, |word| self.value(word)));
        let radians = |angle: f64| angle / FULL_TURN * TAU;
        let value = match operator {
            "*/" => x * y / z,
            "+-" => x + y - z,
            "+/" => (x + y) / z,
            "?:" if x > 0.0 => y,
            "?:" => z,
            "abs" => x.abs(),
            "at2" => y.atan2(x) / TAU * FULL_TURN,
            "cat2" => x * z.atan2(y).cos(),
            "sat2" => x * z.atan2(y).sin(),
            "cos" => x * radians(y).cos(),
            "sin" => x * radians(y).sin(),
            "tan" => x * radians(y).tan(),
            "max" => x.max(y),
            "min" => x.min(y),
            "mod" => x.hypot(y).hypot(z),
            "pin" => y.min(z).max(x),
            "sqrt" => x.sqrt(),
            _ => x,
        };
        self.values.insert(name, if value.is_finite() { value } else { 0.0 });
    }

    fn value(&self, word: &str) -> f64 {
        if let Some(value) =
            self.values.get(word).copied().or(word.parse::<i64>().ok().map(|n| n as f64))
        {
            return value;
        }
        let Size { width, height } = self.size;
        // Built-in guides are spelled as fractions: `wd8` is an eighth of the width.
        let (whole, divisor) = word.split_once('d').unwrap_or((word, "1"));
        let whole = match whole {
            "w" | "r" => width,
            "h" | "b" => height,
            "hc" => width / 2.0,
            "vc" => height / 2.0,
            "ss" => width.min(height),
            "ls" => width.max(height),
            "c" => FULL_TURN,
            _ => {
                whole.strip_suffix('c').and_then(|n| n.parse::<u8>().ok()).map_or(0.0, f64::from)
                    * FULL_TURN
            }
        };
        whole / divisor.parse::<u8>().map_or(1.0, |n| f64::from(n.max(1)))
    }

    fn of(&self, element: &Element, key: &str) -> f64 {
        element.get(key).map_or(0.0, |word| self.value(word))
    }

    fn layer(&self, source: &Element) -> Layer {
        let mut path = BezPath::new();
        let (mut start, mut pen, mut open) = (Point::ZERO, Point::ZERO, false);
        for command in &source.children {
            let points: Vec<Point> = command
                .all("pt")
                .map(|pt| Point::new(self.of(pt, "x"), self.of(pt, "y")))
                .collect();
            let name = command.name.as_str();
            if !open && !matches!(name, "moveTo" | "close") {
                path.move_to(pen);
                start = pen;
            }
            match (name, &points[..]) {
                ("moveTo", &[to]) => {
                    path.move_to(to);
                    start = to;
                }
                ("lnTo", &[to]) => path.line_to(to),
                ("quadBezTo", &[a, to]) => path.quad_to(a, to),
                ("cubicBezTo", &[a, b, to]) => path.curve_to(a, b, to),
                ("arcTo", _) => pen = self.arc(&mut path, pen, command),
                ("close", _) if open => {
                    path.close_path();
                    pen = start;
                }
                _ => continue,
            }
            open = name != "close";
            pen = points.last().copied().unwrap_or(pen);
        }
        let scale = |key, side: f64| {
            source.number(key).filter(|own| *own > 0.0).map_or(1.0, |own| side / own)
        };
        let (x, y) = (scale("w", self.size.width), scale("h", self.size.height));
        path.apply_affine(Affine::scale_non_uniform(x / EMU_PER_POINT, y / EMU_PER_POINT));
        let shade = match source.get("fill") {
            Some("none") => None,
            Some("darken") => Some(-0.4),
            Some("darkenLess") => Some(-0.2),
            Some("lighten") => Some(0.4),
            Some("lightenLess") => Some(0.2),
            _ => Some(0.0),
        };
        Layer { path, shade, stroked: source.flag("stroke") != Some(false) }
    }

    /// Continues from `pen`, and returns where the arc ends.
    fn arc(&self, path: &mut BezPath, pen: Point, arc: &Element) -> Point {
        let radii = Vec2::new(self.of(arc, "wR").abs(), self.of(arc, "hR").abs());
        let [from, sweep] = ["stAng", "swAng"].map(|key| self.of(arc, key) / FULL_TURN * TAU);
        // The angles are as seen on the ellipse, not those of its parameter.
        let parameter = |seen: f64| {
            let near = (radii.x * seen.sin()).atan2(radii.y * seen.cos());
            near + ((seen - near) / TAU).round() * TAU
        };
        let (from, to) = (parameter(from), parameter(from + sweep.clamp(-TAU, TAU)));
        let spoke = |angle: f64| Vec2::new(radii.x * angle.cos(), radii.y * angle.sin());
        let centre = pen - spoke(from);
        if radii.x.max(radii.y) > 0.0 {
            let tolerance = radii.x.max(radii.y) * 1e-4;
            path.extend(Arc::new(centre, radii, from, to - from, 0.0).append_iter(tolerance));
        }
        centre + spoke(to)
    }
}
