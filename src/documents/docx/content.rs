//! What one paragraph of a DOCX holds: its text as it is shown, and what is anchored in it.

use roxmltree::Node;

use super::{attribute, child, children, is_on, value};

#[derive(Default)]
pub struct Content<'a, 'x> {
    pub text: String,
    pub has_light_text: bool,
    /// Relationship ids.
    pub pictures: Vec<&'a str>,
    /// The relationship ids of charts and SmartArt.
    pub graphics: Vec<&'a str>,
    pub text_boxes: Vec<Node<'a, 'x>>,
}

impl<'a, 'x> Content<'a, 'x> {
    pub fn collect(&mut self, parent: Node<'a, 'x>) {
        for node in parent.children() {
            let format = |name| child(node, "rPr").is_some_and(|format| is_on(format, name));
            match node.tag_name().name() {
                // A fallback repeats its choice, and ruby text is the pinyin above a word.
                "pPr" | "rPr" | "del" | "moveFrom" | "Fallback" | "rt" => {}
                "r" if format("vanish") || format("strike") || format("dstrike") => {}
                "r" => {
                    let start = self.text.len();
                    self.collect(node);
                    self.has_light_text |= !format("b") && !self.text[start..].trim().is_empty();
                    if child(node, "rPr").and_then(|f| value(f, "vertAlign")) == Some("superscript")
                    {
                        self.raise(start);
                    }
                }
                "t" => self.text.push_str(node.text().unwrap_or_default()),
                "tab" => self.text.push(' '),
                "br" | "cr" => self.text.push('\n'),
                "noBreakHyphen" => self.text.push('-'),
                "blip" => {
                    self.pictures.extend(attribute(node, "embed").or(attribute(node, "link")))
                }
                "imagedata" => self.pictures.extend(attribute(node, "id")),
                "chart" => self.graphics.extend(attribute(node, "id")),
                "relIds" => self.graphics.extend(attribute(node, "dm")),
                "txbxContent" => self.text_boxes.push(node),
                // In an equation, a flattened fraction, power or root would be another number.
                "num" => self.operand("", node),
                "den" => self.operand("/", node),
                "sup" => self.operand("^", node),
                "rad" => self.root(node),
                "d" => self.brackets(node),
                _ => self.collect(node),
            }
        }
    }

    /// `sign` and what it applies to, in brackets if that is more than one term.
    fn operand(&mut self, sign: &str, node: Node<'a, 'x>) {
        let start = self.text.len();
        self.collect(node);
        let operand = self.text.split_off(start);
        let enclosed = operand.rfind('(') == Some(0) && operand.ends_with(')');
        let compound = operand.chars().skip(1).any(|c| "+-−±×÷*·/".contains(c));
        // 1/2a could be half of a.
        let product = sign == "/"
            && operand.starts_with(|c: char| c.is_ascii_digit())
            && operand.ends_with(char::is_alphabetic);
        if (compound || product) && !enclosed {
            self.text += &format!("{sign}({operand})");
        } else if !operand.is_empty() {
            self.text += &format!("{sign}{operand}");
        }
    }

    fn root(&mut self, node: Node<'a, 'x>) {
        let start = self.text.len();
        children(node, "deg").for_each(|degree| self.collect(degree));
        self.raise(start);
        children(node, "e").for_each(|radicand| self.operand("√", radicand));
    }

    fn brackets(&mut self, node: Node<'a, 'x>) {
        let mark =
            |name, usual| child(node, "dPr").and_then(|marks| value(marks, name)).unwrap_or(usual);
        self.text += mark("begChr", "(");
        for (index, inner) in children(node, "e").enumerate() {
            self.text += if index > 0 { mark("sepChr", "|") } else { "" };
            self.collect(inner);
        }
        self.text += mark("endChr", ")");
    }

    /// 10 with a raised 3 is not 103.
    fn raise(&mut self, start: usize) {
        let raised = |c: char| {
            let index = "0123456789+-".find(c);
            index.and_then(|index| "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻".chars().nth(index)).unwrap_or(c)
        };
        let run = self.text.split_off(start);
        // A raised [1] cites a reference.
        if !run.starts_with('[') {
            self.text.extend(run.chars().map(raised));
        }
    }
}
