//! JSON text as a syntax tree. Beyond JSON it takes a byte-order mark and bare placeholders.

use jiter::{Jiter, JiterError, Peek};

use super::{Limits, Member, Node, NodeKind};
use crate::definition::{Diagnostic, Span, code, placeholder};
use crate::value::{Number, Text, explain_syntax_error, line_and_column};

type Parsed<T> = Result<T, Box<Diagnostic>>;

/// Reads JSON, keeping spans and repeated keys. The diagnostic has its span, but no line or column yet.
pub fn parse_json(text: &str) -> Parsed<Node> {
    parse_json_within(text, super::MAX_NESTING)
}

/// The same for a file that may be nested to another depth than a definition.
pub fn parse_json_within(text: &str, max_nesting: usize) -> Parsed<Node> {
    let limits = Limits { max_nesting, values: 0 };
    let mut parser = Parser { text, base: 0, tokens: Jiter::new(&[]), limits, members: Vec::with_capacity(32) };
    parser.restart_at(text.len() - text.trim_start_matches('\u{feff}').len());
    let first = parser.step(Jiter::peek)?;
    let root = parser.value(first, 0)?;
    parser.step(Jiter::finish)?;
    Ok(root)
}

struct Parser<'a> {
    text: &'a str,
    /// Where in `text` the input of `tokens` begins.
    base: usize,
    tokens: Jiter<'a>,
    limits: Limits,
    /// The members of every object that is open, so that each is allocated once, at its final size.
    members: Vec<Member>,
}

impl<'a> Parser<'a> {
    fn restart_at(&mut self, offset: usize) {
        self.base = offset;
        self.tokens = Jiter::new(&self.text.as_bytes()[offset..]);
    }

    fn offset(&self) -> usize {
        self.base + self.tokens.current_index()
    }

    fn step<T>(&mut self, read: impl FnOnce(&mut Jiter<'a>) -> Result<T, JiterError>) -> Parsed<T> {
        read(&mut self.tokens).map_err(|error| refuse(self.text, self.base + error.index, &error))
    }

    #[inline(always)]
    fn value(&mut self, first: Peek, depth: usize) -> Parsed<Node> {
        let start = self.offset();
        let nesting = depth + usize::from(matches!(first, Peek::Array | Peek::Object));
        self.limits.admit(nesting, Span { start, end: start })?;
        let kind = match first {
            Peek::Array => NodeKind::Array(self.array(nesting)?),
            Peek::Object => NodeKind::Object(self.object(nesting)?),
            Peek::String => match self.tokens.known_str() {
                Ok(string) => NodeKind::String(Text::key(string)),
                Err(error) => return Err(refuse(self.text, self.base + error.index, &error)),
            },
            _ => self.unquoted(first, start)?,
        };
        Ok(Node { span: Span { start, end: self.offset() }, kind })
    }

    #[inline(never)]
    fn unquoted(&mut self, first: Peek, start: usize) -> Parsed<NodeKind> {
        let text = self.text;
        if let Some(length) = placeholder::length_at_start(&text[start..]) {
            self.restart_at(start + length);
            return Ok(NodeKind::Bare(text[start..start + length].into()));
        }
        let read = match first {
            Peek::True | Peek::False => self.tokens.known_bool(first).map(|flag| Some(NodeKind::Bool(flag))),
            Peek::Null => self.tokens.known_null().map(|()| Some(NodeKind::Null)),
            _ => (self.tokens.known_number_bytes(first))
                .map(|digits| Number::parse(&text[start..start + digits.len()]).map(NodeKind::Number)),
        };
        let kind = read.map_err(|error| refuse_token(text, start).unwrap_or_else(|| refuse(text, start, &error)))?;
        kind.ok_or_else(|| invalid(Span { start, end: self.offset() }, "The number is too large".into()))
    }

    #[inline(never)]
    fn array(&mut self, depth: usize) -> Parsed<Vec<Node>> {
        let mut items = Vec::new();
        let mut next = self.step(Jiter::known_array)?;
        while let Some(first) = next {
            items.push(self.value(first, depth)?);
            next = self.step(Jiter::array_step)?;
        }
        Ok(items)
    }

    #[inline(never)]
    fn object(&mut self, depth: usize) -> Parsed<Vec<Member>> {
        let (text, first_member) = (self.text, self.members.len());
        loop {
            let (before, is_first) = (self.offset(), self.members.len() == first_member);
            let key = match if is_first { self.tokens.known_object() } else { self.tokens.next_key() } {
                Ok(Some(key)) => Text::key(key),
                Ok(None) => return Ok(self.members.split_off(first_member)),
                Err(error) => return Err(refuse(text, self.base + error.index, &error)),
            };
            // What was just read is the key, with only punctuation and white space around it.
            let read = &text.as_bytes()[before..self.offset()];
            let start = before + read.iter().position(|&byte| byte == b'"').unwrap_or_default();
            let end = before + read.iter().rposition(|&byte| byte == b'"').unwrap_or_default() + 1;
            let first = self.step(Jiter::peek)?;
            let value = self.value(first, depth)?;
            self.members.push(Member { key, key_span: Span { start, end }, value });
        }
    }
}

fn invalid(span: Span, message: String) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(code::INVALID_JSON, span, message))
}

fn refuse(text: &str, offset: usize, error: &JiterError) -> Box<Diagnostic> {
    let Some((offset, message)) = explain_syntax_error(text, offset) else {
        return invalid(Span::character_at(text, offset), format!("Not JSON: {}", error.error_type));
    };
    let span = Span::character_at(text, offset);
    let mut diagnostic = invalid(span, message.into());
    if text[offset..].starts_with(',') {
        diagnostic.fix("Remove the comma", span, "");
    }
    diagnostic
}

/// A word where a value belongs, in the words of AWS's JSON parser, unless it is a slip with a better explanation.
fn refuse_token(text: &str, start: usize) -> Option<Box<Diagnostic>> {
    const QUOTED: usize = 500;
    let token = text[start..].split(|next: char| !next.is_alphanumeric() && next != '_').next()?;
    if !token.starts_with(char::is_alphabetic) || explain_syntax_error(text, start).is_some() {
        return None;
    }
    let span = Span { start, end: start + token.len() };
    let (line, column) = line_and_column(text, span.end);
    let (shown, hidden) = text.split_at(text.floor_char_boundary(QUOTED));
    let cut = if hidden.is_empty() { String::new() } else { format!("[truncated {} chars]", hidden.chars().count()) };
    let source = format!("[Source: (String)\"{shown}\"{cut}; line: {line}, column: {column}]");
    let expected = "(JSON String, Number, Array, Object or token 'null', 'true' or 'false')";
    let mut diagnostic = invalid(span, format!("Unrecognized token '{token}': was expecting {expected}\n at {source}"));
    diagnostic.hint("A definition is a JSON object, and text in it stands in double quotes.");
    Some(diagnostic)
}
