//! JSON text as values.

use std::str::FromStr;

use jiter::{Jiter, JiterError, Peek};

use super::keys::{KEYS, Keys};
use super::{JsonError, MAX_DEPTH, Number, Object, Text, Value};

impl Value {
    /// Reads JSON text. A leading byte-order mark is skipped, and the last of two equal keys wins, as on AWS.
    pub fn parse(whole: &str) -> Result<Value, JsonError> {
        let text = whole.strip_prefix('\u{feff}').unwrap_or(whole);
        KEYS.with_borrow_mut(|keys| {
            let tokens = Jiter::new(text.as_bytes());
            let mut reader = Reader { text, tokens, keys, items: Vec::new(), members: Vec::with_capacity(16) };
            reader.document().map_err(|stop| {
                let error = stop.into_error(text);
                JsonError { offset: error.offset + whole.len() - text.len(), ..error }
            })
        })
    }
}

impl FromStr for Value {
    type Err = JsonError;

    fn from_str(text: &str) -> Result<Value, JsonError> {
        Value::parse(text)
    }
}

/// Why reading stopped. It is boxed to keep results small.
enum Stop {
    Syntax(JiterError),
    Limit(usize, String),
}

impl From<JiterError> for Box<Stop> {
    fn from(error: JiterError) -> Box<Stop> {
        Box::new(Stop::Syntax(error))
    }
}

impl Stop {
    fn into_error(self, text: &str) -> JsonError {
        match self {
            Stop::Syntax(error) => JsonError::syntax(text, error.index, &error.error_type.to_string()),
            Stop::Limit(offset, message) => JsonError::at(text, offset, message),
        }
    }
}

struct Reader<'a> {
    text: &'a str,
    tokens: Jiter<'a>,
    keys: &'a mut Keys,
    /// The children of every container that is open, so that each is allocated once, at its final size.
    items: Vec<Value>,
    members: Vec<(Text, Value)>,
}

impl Reader<'_> {
    fn document(&mut self) -> Result<Value, Box<Stop>> {
        let first = self.tokens.peek()?;
        let value = self.value(first, 0)?;
        self.tokens.finish()?;
        Ok(value)
    }

    fn value(&mut self, first: Peek, depth: usize) -> Result<Value, Box<Stop>> {
        let start = self.tokens.current_index();
        Ok(match first {
            Peek::String => {
                let string = self.tokens.known_str()?;
                // A string with no escapes is a slice of the text.
                let is_slice = std::ptr::eq(string.as_ptr(), self.text.as_ptr().wrapping_add(start + 1));
                Value::String(if is_slice { Text::plain(string) } else { string.into() })
            }
            Peek::Array | Peek::Object if depth == MAX_DEPTH => {
                return Err(Box::new(Stop::Limit(start, format!("JSON is nested more than {MAX_DEPTH} levels deep"))));
            }
            Peek::Array => self.array(depth + 1)?,
            Peek::Object => self.object(depth + 1)?,
            Peek::True | Peek::False => Value::Bool(self.tokens.known_bool(first)?),
            Peek::Null => self.tokens.known_null().map(|()| Value::Null)?,
            _ => {
                self.tokens.known_number_bytes(first)?;
                let number = Number::parse(&self.text[start..self.tokens.current_index()]);
                Value::Number(number.ok_or_else(|| Box::new(Stop::Limit(start, "The number is too large".into())))?)
            }
        })
    }

    fn array(&mut self, depth: usize) -> Result<Value, Box<Stop>> {
        let start = self.items.len();
        let mut next = self.tokens.known_array()?;
        while let Some(first) = next {
            let item = self.value(first, depth)?;
            self.items.push(item);
            next = self.tokens.array_step()?;
        }
        Ok(self.items.drain(start..).collect())
    }

    fn object(&mut self, depth: usize) -> Result<Value, Box<Stop>> {
        let start = self.members.len();
        let mut next = self.tokens.known_object()?.map(|key| self.keys.share(key).clone());
        while let Some(key) = next {
            let first = self.tokens.peek()?;
            let value = self.value(first, depth)?;
            self.members.push((key, value));
            next = self.tokens.next_key()?.map(|key| self.keys.share(key).clone());
        }
        Ok(Value::Object(Object::from_tail(&mut self.members, start)))
    }
}
