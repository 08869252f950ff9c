//! Simple LaTeX as plain symbols: `S=\pi r^2` becomes `S=πr²`, which a subtitle can show and
//! which is then read like any formula that was typed so.

use super::text::{is_han, leading, look_up};

const COMMANDS: &str = "alpha:α beta:β gamma:γ delta:δ epsilon:ε varepsilon:ε zeta:ζ eta:η theta:θ \
    kappa:κ lambda:λ mu:μ nu:ν xi:ξ pi:π rho:ρ sigma:σ tau:τ phi:φ varphi:φ chi:χ psi:ψ omega:ω \
    Gamma:Γ Delta:Δ Theta:Θ Lambda:Λ Pi:Π Sigma:Σ Phi:Φ Psi:Ψ Omega:Ω times:× cdot:· div:÷ pm:± \
    mp:∓ le:≤ leq:≤ leqslant:≤ ge:≥ geq:≥ geqslant:≥ ne:≠ neq:≠ lt:< gt:> approx:≈ equiv:≡ sim:~ \
    propto:∝ infty:∞ sum:∑ prod:∏ int:∫ partial:∂ to:→ rightarrow:→ Rightarrow:⇒ in:∈ notin:∉ \
    subset:⊂ subseteq:⊆ cup:∪ cap:∩ angle:∠ triangle:△ perp:⊥ parallel:∥ circ:° degree:° \
    ldots:… cdots:… dots:… because:∵ therefore:∴ prime:′ emptyset:∅ \
    left: right: big: Big: displaystyle: limits: quad: qquad: text: mathrm: mathbf: mathit: \
    textbf: boldsymbol: operatorname: vec: hat: dot: rm: ce:";
pub const SUPERSCRIPTS: [&str; 2] = ["0123456789+-n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ"];
pub const SUBSCRIPTS: [&str; 2] = ["0123456789", "₀₁₂₃₄₅₆₇₈₉"];
const DEPTH_LIMIT: usize = 16;

/// Whether the text between two dollar signs is a formula, rather than what lies between two
/// prices or inside the cell address `$A$1`.
pub fn is_formula(inner: &str, after: &str) -> bool {
    let prose = inner.contains(is_han) || inner.starts_with(' ') != inner.ends_with(' ');
    let operand_follows = after.starts_with(|c: char| c.is_ascii_alphanumeric());
    inner.contains(['\\', '^']) || !prose && !operand_follows
}

/// `text` with each character of `from` replaced by its like in `to`, if it has no others.
pub fn transliterate(text: &str, from: &str, to: &str) -> Option<String> {
    text.chars().map(|c| to.chars().nth(from.chars().position(|known| known == c)?)).collect()
}

pub fn to_symbols(mut source: &str) -> String {
    let mut symbols = String::new();
    while !source.is_empty() {
        symbols += &item(&mut source, 0);
    }
    symbols
}

/// Takes one character, group or command, with its arguments.
fn item(source: &mut &str, depth: usize) -> String {
    *source = source.trim_start();
    let Some(first) = source.chars().next() else { return String::new() };
    *source = &source[first.len_utf8()..];
    match first {
        '{' | '}' | '^' | '_' | '\\' if depth > DEPTH_LIMIT => String::new(),
        '{' => {
            let mut group = String::new();
            while !source.is_empty() && !source.trim_start().starts_with('}') {
                group += &item(source, depth + 1);
            }
            *source = source.trim_start().strip_prefix('}').unwrap_or("");
            group
        }
        '^' | '_' => {
            let script = item(source, depth + 1);
            let [plain, raised] = if first == '^' { SUPERSCRIPTS } else { SUBSCRIPTS };
            match transliterate(&script, plain, raised) {
                _ if script == "°" => script,
                Some(script) => script,
                None => format!("{first}{}", grouped(script)),
            }
        }
        '\\' => command(source, depth + 1),
        '}' | '&' => String::new(),
        _ => first.to_string(),
    }
}

fn command(source: &mut &str, depth: usize) -> String {
    let name = leading(source, |c| c.is_ascii_alphabetic());
    *source = &source[name.len()..];
    match name {
        "" => {
            let escaped = source.chars().next().unwrap_or(' ');
            *source = source.get(escaped.len_utf8()..).unwrap_or("");
            if "%{}|#&$".contains(escaped) { escaped.to_string() } else { String::new() }
        }
        "frac" | "dfrac" | "tfrac" => {
            let (above, below) = (item(source, depth), item(source, depth));
            let fraction = format!("{}/{}", grouped(above), grouped(below));
            // `\frac{1}{2}ab` must not turn into a division by `2ab`.
            let factor = source.trim_start().starts_with(|c: char| c.is_alphanumeric() || c == '(');
            if factor || source.trim_start().starts_with("\\pi") {
                fraction + "·"
            } else {
                fraction
            }
        }
        "sqrt" => {
            let index = source.strip_prefix('[').and_then(|rest| rest.split_once(']'));
            *source = index.map_or(*source, |(_, rest)| rest);
            let [plain, raised] = SUPERSCRIPTS;
            let (index, term) = (index.map_or("", |(index, _)| index), item(source, depth));
            match transliterate(index, plain, raised) {
                Some(index) => format!("{index}√{}", grouped(term)),
                // No raised letter can show this index, and without it the root would be square.
                None => {
                    let index = item(&mut format!("{{{index}}}").as_str(), depth);
                    format!("{}^(1/{})", grouped(term), grouped(index))
                }
            }
        }
        "bar" | "overline" => item(source, depth) + "\u{304}",
        _ => {
            let known = look_up(COMMANDS, name);
            let spaced = source.starts_with(' ');
            known.map_or_else(|| name.to_owned() + if spaced { " " } else { "" }, str::to_owned)
        }
    }
}

fn grouped(term: String) -> String {
    let compound = term.contains(['+', '-', '×', '·', '/', '±', '=', '→']);
    if compound { format!("({term})") } else { term }
}
