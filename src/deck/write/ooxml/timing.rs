//! Click animations, written as PowerPoint writes its own "Fade" entrance, so that they show in the
//! animation pane and can be edited there.

use super::asset;
use super::xml::fill;
use crate::deck::write::scene::{Content, Shape};

/// The `p:timing` for shapes with their ids; empty if nothing waits for a click.
pub fn timing(shapes: &[(usize, &Shape)]) -> String {
    let Some(last) = shapes.iter().filter_map(|(_, shape)| shape.click).max() else {
        return String::new();
    };
    // The root and the main sequence have the first two ids.
    let mut ids = (3..).map(|id: u32| id.to_string());
    let mut next = || ids.next().unwrap_or_default();
    let (mut clicks, mut builds) = (String::new(), String::new());
    for click in 0..=last {
        let (outer, inner, mut effects) = (next(), next(), String::new());
        for (id, shape) in shapes.iter().filter(|(_, shape)| shape.click == Some(click)) {
            let start = if effects.is_empty() { "clickEffect" } else { "withEffect" };
            let (target, effect, set, fade) = (id.to_string(), next(), next(), next());
            let values = [
                ("start", start),
                ("shape", &target),
                ("id", &effect),
                ("set", &set),
                ("fade", &fade),
            ];
            effects += &fill(asset("effect.xml"), &values);
            let painted = shape.fill.is_some() || !matches!(shape.content, Content::Text(_));
            let background = if painted { r#" animBg="1""# } else { "" };
            builds += &format!(r#"<p:bldP spid="{id}" grpId="0"{background}/>"#);
        }
        clicks += &fill(
            asset("click.xml"),
            &[("outer", &outer), ("inner", &inner), ("effects", &effects)],
        );
    }
    fill(asset("timing.xml"), &[("clicks", &clicks), ("builds", &builds)])
}
