//! Fills a typed value from parsed JSON. Letter case, `null` and quoted or unquoted numbers make
//! no difference, and a value that does not fit is reported with its place.

use std::fmt;

use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use serde::de::value::SeqDeserializer;
use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};

#[derive(Debug)]
pub struct Misfit {
    pub code: &'static str,
    pub message: String,
    pub hint: String,
    pub offset: Option<usize>,
}

impl Misfit {
    fn new(code: &'static str, message: String, hint: impl Into<String>) -> Self {
        Self { code, message, hint: hint.into(), offset: None }
    }

    fn unknown(code: &'static str, found: &str, known: &[&str]) -> Self {
        let nearest = known.iter().min_by_key(|name| strsim::damerau_levenshtein(found, name));
        let hint = match nearest.filter(|name| strsim::damerau_levenshtein(found, name) <= 2) {
            Some(name) => format!("是不是 {name}？"),
            None => format!("可以写的有：{}", known.join("、")),
        };
        Self::new(code, format!("不认识“{found}”"), hint)
    }

    /// The innermost place wins.
    fn at(self, offset: usize) -> Self {
        Self { offset: self.offset.or(Some(offset)), ..self }
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Misfit {}

impl de::Error for Misfit {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new("bad_value", format!("这个值不能用：{message}"), "请对照示例修改")
    }

    fn invalid_type(_: de::Unexpected, expected: &dyn de::Expected) -> Self {
        let wanted = match expected.to_string().as_str() {
            "a string" => "一段加引号的文字",
            "a sequence" => "一个用 [ ] 括起来的列表",
            "a boolean" => " true 或 false",
            "f32" | "f64" => "一个数",
            "u32" | "u64" | "usize" => "一个整数",
            _ => "一组用 { } 括起来的内容",
        };
        Self::new("bad_value", "这个值的类型不对".into(), format!("这里应当是{wanted}"))
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        Self::unknown("unknown_value", variant, expected)
    }

    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        Self::unknown("unknown_key", field, expected)
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new("missing_key", format!("缺少 {field}"), format!("请加上 \"{field}\": …"))
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::new("duplicate_key", format!("{field} 写了两次"), "请只留一个")
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a>(pub &'a Value<'a>);

impl<'a> Node<'a> {
    fn text(self) -> Option<&'a str> {
        match self.0 {
            Value::StringLit(string) => Some(&string.value),
            Value::NumberLit(number) => Some(number.value),
            _ => None,
        }
    }

    fn placed<T>(self, result: Result<T, Misfit>) -> Result<T, Misfit> {
        result.map_err(|misfit| misfit.at(self.0.start()))
    }

    fn number<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        let text = self.text().unwrap_or_default().trim();
        self.placed(match (text.parse(), text.parse(), text.parse::<f64>()) {
            (Ok(whole), _, _) => visitor.visit_u64(whole),
            (_, Ok(negative), _) => visitor.visit_i64(negative),
            (_, _, Ok(real)) if real.is_finite() => visitor.visit_f64(real),
            _ => Err(de::Error::invalid_type(de::Unexpected::Str(text), &visitor)),
        })
    }
}

/// The spelling that the type uses for a name typed in any case.
fn spelling<'a>(typed: &'a str, names: &[&'static str]) -> &'a str {
    names.iter().find(|name| name.eq_ignore_ascii_case(typed.trim())).copied().unwrap_or(typed)
}

macro_rules! numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
            self.number(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Node<'_> {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        self.placed(match self.0 {
            Value::StringLit(string) => visitor.visit_str(&string.value),
            Value::NumberLit(_) => self.number(visitor),
            Value::BooleanLit(boolean) => visitor.visit_bool(boolean.value),
            Value::NullKeyword(_) => visitor.visit_unit(),
            Value::Array(array) => {
                visitor.visit_seq(SeqDeserializer::new(array.elements.iter().map(Node)))
            }
            Value::Object(object) => visitor.visit_map(Fields::new(&object.properties, &[])),
        })
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self.text() {
            Some(text) => self.placed(visitor.visit_str(text)),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self.0 {
            Value::NullKeyword(_) => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        self.placed(match self.0 {
            Value::Object(object) => visitor.visit_map(Fields::new(&object.properties, names)),
            _ => Err(de::Error::invalid_type(de::Unexpected::Seq, &visitor)),
        })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        let name = spelling(self.text().unwrap_or_default(), names);
        self.placed(visitor.visit_enum(name.into_deserializer()))
    }

    numbers!(deserialize_u8 deserialize_u32 deserialize_u64 deserialize_f32 deserialize_f64);

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u16 char str bytes byte_buf unit unit_struct seq tuple tuple_struct map
        identifier ignored_any
    }
}

impl IntoDeserializer<'_, Misfit> for Node<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

struct Fields<'a> {
    rest: std::slice::Iter<'a, ObjectProp<'a>>,
    current: Option<&'a ObjectProp<'a>>,
    names: &'static [&'static str],
}

impl<'a> Fields<'a> {
    fn new(properties: &'a [ObjectProp<'a>], names: &'static [&'static str]) -> Self {
        Self { rest: properties.iter(), current: None, names }
    }
}

impl<'de> de::MapAccess<'de> for Fields<'_> {
    type Error = Misfit;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Misfit> {
        self.current = self.rest.find(|field| !matches!(field.value, Value::NullKeyword(_)));
        let Some(field) = self.current else { return Ok(None) };
        let key = seed.deserialize(spelling(field.name.as_str(), self.names).into_deserializer());
        key.map(Some).map_err(|misfit: Misfit| misfit.at(field.name.start()))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Misfit> {
        seed.deserialize(Node(&self.current.expect("serde asks for the key first").value))
    }
}
