//! The scanner under the parsers of paths, filters and intrinsic calls.

use std::borrow::Cow;

use super::SyntaxError;

pub(super) type Parsed<T> = Result<T, SyntaxError>;

/// A place in the text of an expression.
pub(super) struct Cursor<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Cursor<'a> {
        Cursor { text, offset: 0 }
    }

    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    /// What has been read from `start` on.
    pub(super) fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.offset]
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    #[inline]
    pub(super) fn peek(&self) -> Option<char> {
        let byte = *self.text.as_bytes().get(self.offset)?;
        if byte.is_ascii() { Some(byte.into()) } else { self.rest().chars().next() }
    }

    pub(super) fn next(&mut self) -> Option<char> {
        self.peek().inspect(|character| self.offset += character.len_utf8())
    }

    pub(super) fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> &'a str {
        let start = self.offset;
        self.offset = self.text.len() - self.rest().trim_start_matches(accepts).len();
        self.since(start)
    }

    /// `accepts` must take only ASCII.
    pub(super) fn skip_bytes(&mut self, accepts: impl Fn(&u8) -> bool) {
        self.offset += self.text.as_bytes()[self.offset..].iter().take_while(|byte| accepts(byte)).count();
    }

    pub(super) fn skip_spaces(&mut self) {
        self.skip_bytes(u8::is_ascii_whitespace);
    }

    /// Reads `symbol` if it comes next.
    #[inline]
    pub(super) fn eat(&mut self, symbol: &str) -> bool {
        let is_next = self.text.as_bytes()[self.offset..].starts_with(symbol.as_bytes());
        self.offset += if is_next { symbol.len() } else { 0 };
        is_next
    }

    /// Skips spaces, then reads `symbol` and the spaces after it if it comes next.
    pub(super) fn eat_spaced(&mut self, symbol: &str) -> bool {
        self.skip_spaces();
        let is_next = self.eat(symbol);
        self.skip_spaces();
        is_next
    }

    /// Skips spaces, then reads `symbol` or fails.
    pub(super) fn expect(&mut self, symbol: &str) -> Parsed<()> {
        self.skip_spaces();
        if self.eat(symbol) { Ok(()) } else { self.expected(&format!("'{symbol}'")) }
    }

    /// Fails unless only spaces are left.
    pub(super) fn finish(&mut self) -> Parsed<()> {
        self.skip_spaces();
        if self.rest().is_empty() { Ok(()) } else { self.expected("nothing more") }
    }

    /// Items between commas, up to and including `close`. There may be none.
    pub(super) fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        self.skip_spaces();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat_spaced(",") {
                return self.expected(&format!("',' or '{close}'"));
            }
            items.push(item(self)?);
            self.skip_spaces();
        }
        Ok(items)
    }

    /// The text between the quote that comes next and its partner, with its escapes as written.
    pub(super) fn quoted(&mut self) -> Parsed<&'a str> {
        let opening = self.offset;
        let quote = self.next();
        let start = self.offset;
        loop {
            let inside = self.since(start);
            match self.next() {
                None => return Err(error_at(opening, format!("This {} is never closed", quote.unwrap_or('\'')))),
                Some('\\') => _ = self.next(),
                character if character == quote => return Ok(inside),
                Some(_) => {}
            }
        }
    }

    pub(super) fn fail<T>(&self, message: impl Into<String>) -> Parsed<T> {
        Err(error_at(self.offset, message))
    }

    pub(super) fn expected<T>(&self, what: &str) -> Parsed<T> {
        self.fail(match self.peek() {
            Some(found) => format!("Expected {what}, but found '{found}'"),
            None => format!("Expected {what}, but the text ends"),
        })
    }
}

pub(super) fn error_at(offset: usize, message: impl Into<String>) -> SyntaxError {
    SyntaxError { message: message.into(), offset: Some(offset) }
}

/// Resolves each backslash and the character after it. Where `meaning` gives nothing, both stay.
pub(super) fn unescape<T>(text: &str, meaning: impl Fn(char) -> Option<T>) -> Cow<'_, str>
where
    String: Extend<T> + Extend<char>,
{
    if !text.bytes().any(|byte| byte == b'\\') {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        let escaped = if character == '\\' { characters.next() } else { None };
        match escaped.and_then(&meaning) {
            Some(meant) => plain.extend([meant]),
            None => plain.extend([character].into_iter().chain(escaped)),
        }
    }
    plain.into()
}
