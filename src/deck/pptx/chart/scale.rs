//! An axis: its range, chosen as a spreadsheet chooses it, and its ticks.

use super::data::{Group, Kind, amount, setting};
use super::numbers;
use crate::deck::pptx::xml::Element;

const MOST_TICKS: f64 = 200.0;

pub struct Axis<'a> {
    pub element: &'a Element,
    pub low: f64,
    pub high: f64,
    /// Each tick's value and label.
    pub ticks: Vec<(f64, String)>,
    pub has_categories: bool,
    logarithmic: bool,
}

impl<'a> Axis<'a> {
    pub fn of_categories(element: &'a Element, groups: &[&Group], between: bool) -> Self {
        let names =
            groups.iter().rev().map(|group| group.categories()).max_by_key(|names| names.len());
        let names = names.unwrap_or_default();
        let margin = if between || names.len() < 2 { 0.5 } else { 0.0 };
        let ticks =
            names.iter().enumerate().map(|(index, name)| (index as f64, name.clone())).collect();
        let high = names.len().max(1) as f64 - 1.0 + margin;
        Self { element, low: -margin, high, ticks, has_categories: true, logarithmic: false }
    }

    /// `room` is how many labels the axis has room for.
    pub fn of_values(element: &'a Element, groups: &[&Group], across: bool, room: f64) -> Self {
        let base = amount(element, "scaling/logBase").filter(|base| *base >= 2.0);
        let points = || groups.iter().flat_map(|group| group.points());
        let values = || {
            points().map(|p| if across { p.x } else { p.to }).filter(|v| base.is_none() || *v > 0.0)
        };
        let (least, most) =
            (values().reduce(f64::min).unwrap_or(1.0), values().reduce(f64::max).unwrap_or(1.0));
        let given = ["scaling/min", "scaling/max"]
            .map(|end| amount(element, end).filter(|v| base.is_none() || *v > 0.0));
        let in_percent = !across && groups.iter().any(|group| group.is_in_percent());
        let (low, high, step) = match base {
            Some(base) => (
                given[0].unwrap_or(least).log(base).floor(),
                given[1].unwrap_or(most).log(base).ceil(),
                1.0,
            ),
            None => {
                let headroom = match groups.iter().any(|group| group.kind == Kind::Bubble) {
                    _ if in_percent => 0.0,
                    true => 0.2,
                    false => 0.05,
                };
                let stacked = !across && groups.iter().any(|group| group.is_stacked());
                range(
                    (if stacked { least.min(0.0) } else { least }, most),
                    given,
                    amount(element, "majorUnit"),
                    headroom,
                    room,
                )
            }
        };
        let high = if high > low { high } else { low + step };
        let own = element.find("numFmt").filter(|format| format.flag("sourceLinked") != Some(true));
        let linked = match groups.first() {
            _ if in_percent => "0%",
            Some(group) if !across => group.series[0].format,
            _ => "General",
        };
        let code = own.and_then(|format| format.get("formatCode")).unwrap_or(linked);
        let value = |at: f64| {
            base.map_or(if at.abs() < step * 1e-9 { 0.0 } else { at }, |base| base.powf(at))
        };
        let ticks = (0..=((high - low) / step + 1e-6).min(MOST_TICKS) as usize)
            .map(|tick| value(low + tick as f64 * step));
        let ticks = ticks.map(|value| (value, numbers::format(value, code))).collect();
        Self {
            element,
            low: value(low),
            high: value(high),
            ticks,
            has_categories: false,
            logarithmic: base.is_some(),
        }
    }

    /// How far along the axis a value is, from 0 at its left or bottom end to 1.
    pub fn share(&self, value: f64) -> f64 {
        let at = |value: f64| if self.logarithmic { value.max(self.low / 1e3).ln() } else { value };
        let share =
            ((at(value) - at(self.low)) / (at(self.high) - at(self.low))).clamp(-100.0, 100.0);
        if setting(self.element, "scaling/orientation") == Some("maxMin") {
            1.0 - share
        } else {
            share
        }
    }

    /// The value on this axis at which `other` crosses it.
    pub fn crossing(&self, other: &Self) -> f64 {
        let value = match (amount(other.element, "crossesAt"), setting(other.element, "crosses")) {
            (_, Some("max")) => self.high,
            (_, Some("min")) => self.low,
            _ if self.has_categories => self.low,
            (at, _) => at.unwrap_or(0.0),
        };
        value.max(self.low).min(self.high)
    }
}

/// The ends of a linear axis, and its step.
fn range(
    (least, most): (f64, f64),
    given: [Option<f64>; 2],
    step: Option<f64>,
    headroom: f64,
    room: f64,
) -> (f64, f64, f64) {
    // The axis reaches to zero unless the values differ by less than a sixth.
    let from_zero = least >= 0.0 && (least < most * 5.0 / 6.0 || least == most);
    let to_zero = most <= 0.0 && !from_zero && (most > least * 5.0 / 6.0 || least == most);
    let spread = (if to_zero { 0.0 } else { most }) - if from_zero { 0.0 } else { least };
    let margin = if spread > 0.0 { spread * headroom } else { 1.0 };
    let low = given[0].unwrap_or(if from_zero || least == 0.0 { 0.0 } else { least - margin });
    let high = given[1].unwrap_or(if to_zero { 0.0 } else { most + margin });
    let span = if high > low { high - low } else { 1.0 };
    let step = step.filter(|step| *step > span / MOST_TICKS).unwrap_or_else(|| {
        let rough = span / room.clamp(2.0, 10.0);
        let power = 10f64.powf(rough.log10().floor());
        [1.0, 2.0, 5.0].into_iter().find(|nice| nice * power >= rough * 0.999).unwrap_or(10.0)
            * power
    });
    let low = given[0].unwrap_or((low / step + 1e-9).floor() * step);
    (low, given[1].unwrap_or(low + ((high - low) / step - 1e-9).ceil() * step), step)
}

#[cfg(test)]
mod tests {
    use super::range;

    #[test]
    fn ranges_are_those_of_a_spreadsheet() {
        let automatic = |values| range(values, [None, None], None, 0.05, 10.0);
        assert_eq!(automatic((1.2, 8.2)), (0.0, 9.0, 1.0));
        assert_eq!(automatic((290.0, 480.0)), (0.0, 600.0, 100.0));
        assert_eq!(automatic((-3.0, 12.0)), (-4.0, 14.0, 2.0));
        assert_eq!(automatic((92.0, 99.0)), (91.0, 100.0, 1.0));
    }
}
