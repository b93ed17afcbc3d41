//! Values as JSON text.

use std::fmt::{self, Write};

use super::{Number, Text, Value};

impl Value {
    /// Compact JSON.
    pub fn to_json(&self) -> String {
        let mut json = String::with_capacity(self.size());
        self.write_json(&mut json);
        json
    }

    /// A string without its quotes, and anything else as JSON.
    pub fn to_bare_text(&self) -> String {
        self.as_str().map_or_else(|| self.to_json(), str::to_owned)
    }

    /// Appends compact JSON.
    pub fn write_json(&self, out: &mut String) {
        match self {
            Value::Null => out.push_str("null"),
            Value::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
            Value::Number(Number::Integer(integer)) => out.push_str(itoa::Buffer::new().format(*integer)),
            Value::Number(number) => append(out, format_args!("{number}")),
            Value::String(text) => text.write_json(out),
            Value::Array(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        out.push(',');
                    }
                    item.write_json(out);
                }
                out.push(']');
            }
            Value::Object(members) => {
                out.push('{');
                for (index, (key, value)) in members.iter().enumerate() {
                    if index > 0 {
                        out.push(',');
                    }
                    key.write_json(out);
                    out.push(':');
                    value.write_json(out);
                }
                out.push('}');
            }
        }
    }

    /// JSON with one member a line, indented by two spaces.
    pub fn to_pretty_json(&self) -> String {
        let mut json = String::new();
        self.write_pretty(0, &mut json);
        json
    }

    fn write_pretty(&self, depth: usize, out: &mut String) {
        let (brackets, children): (_, Vec<_>) = match self {
            Value::Array(items) if !items.is_empty() => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
            Value::Object(members) if !members.is_empty() => {
                (['{', '}'], members.iter().map(|(key, value)| (Some(key), value)).collect())
            }
            _ => return self.write_json(out),
        };
        let new_line = |out: &mut String, depth: usize| append(out, format_args!("\n{:1$}", "", 2 * depth));
        for (index, (key, child)) in children.into_iter().enumerate() {
            out.push(if index == 0 { brackets[0] } else { ',' });
            new_line(out, depth + 1);
            if let Some(key) = key {
                key.write_json(out);
                out.push_str(": ");
            }
            child.write_pretty(depth + 1, out);
        }
        new_line(out, depth);
        out.push(brackets[1]);
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.to_json())
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

fn append(out: &mut String, text: fmt::Arguments) {
    out.write_fmt(text).expect("a String takes all that is written to it");
}

impl Text {
    /// Appends it as a JSON string.
    pub fn write_json(&self, out: &mut String) {
        if self.needs_escapes() {
            return write_string(self, out);
        }
        out.push('"');
        out.push_str(self);
        out.push('"');
    }
}

/// Appends `text` as a JSON string, with its quotes.
pub fn write_string(text: &str, out: &mut String) {
    out.push_str(&serde_json::to_string(text).expect("every string has a JSON form"));
}

/// The length of what [`write_string`] writes between the quotes.
#[inline(never)]
pub(super) fn escaped_length(text: &str) -> usize {
    text.bytes().map(|byte| usize::from(WIDTHS[usize::from(byte)])).sum()
}

/// How many bytes stand for each in a JSON string.
static WIDTHS: [u8; 256] = {
    let (mut widths, mut byte) = ([0; 256], 0);
    while byte < widths.len() {
        widths[byte] = match byte as u8 {
            b'"' | b'\\' | b'\n' | b'\r' | b'\t' | 0x08 | 0x0c => 2,
            0..0x20 => 6,
            _ => 1,
        };
        byte += 1;
    }
    widths
};
