//! The text of a path.

use super::query::Selector;
use super::{Path, Root, Route, Step, filter_syntax};
use crate::expression::cursor::{Cursor, Parsed, error_at, unescape};
use crate::value::{MAX_DEPTH, Text};

/// How deep filters, and the brackets and negations in them, may nest.
const MAX_NESTING: usize = 32;

/// Where a path stands, which decides what it may hold and what ends it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// The whole of a field such as `InputPath`.
    Field,
    /// The whole of a field that names one place to read.
    Reference,
    /// The whole of `ResultPath`.
    Target,
    Argument,
    Filter,
}

impl Place {
    fn is_reference(self) -> bool {
        matches!(self, Place::Reference | Place::Target)
    }

    fn ends_name(self, character: char) -> bool {
        match character {
            '.' | '[' => true,
            ' ' | '\t' | '\n' | '\r' => self != Place::Target,
            ',' | ')' => matches!(self, Place::Argument | Place::Filter),
            '=' | '!' | '<' | '>' | '&' | '|' | ']' => self == Place::Filter,
            _ => false,
        }
    }
}

/// What a part of a path inherits from the filters around it.
#[derive(Clone, Copy, Default)]
pub(super) struct Nesting {
    depth: usize,
    /// AWS applies a `$$` path to the context object, so that is what `$` means in its filters.
    in_context: bool,
}

impl Nesting {
    pub(super) fn deeper(self, cursor: &Cursor) -> Parsed<Nesting> {
        if self.depth == MAX_NESTING {
            return cursor.fail(format!("The filter is nested more than {MAX_NESTING} levels deep"));
        }
        Ok(Nesting { depth: self.depth + 1, ..self })
    }
}

/// A path that is all of `text`.
pub(super) fn whole(text: &str, place: Place) -> Parsed<Path> {
    let cursor = &mut Cursor::new(text);
    let path = path(cursor, place, Nesting::default())?;
    if cursor.rest().starts_with(' ') && !cursor.rest().trim().is_empty() {
        return cursor.fail("A name with a space in it needs brackets, as in $['first name']");
    }
    cursor.finish()?;
    Ok(path)
}

pub(super) fn path(cursor: &mut Cursor, place: Place, nesting: Nesting) -> Parsed<Path> {
    let start = cursor.offset();
    let root = match root(cursor, place)? {
        Root::Input if nesting.in_context => Root::Context,
        root => root,
    };
    let selectors = selectors(cursor, place, Nesting { in_context: root == Root::Context, ..nesting })?;
    let route = match selectors.iter().all(|selector| selector.as_step().is_some()) {
        true => Route::Steps(selectors.into_iter().filter_map(Selector::into_step).collect()),
        false => Route::Query(selectors),
    };
    Ok(Path { text: Text::key(cursor.since(start)), root, route })
}

fn root(cursor: &mut Cursor, place: Place) -> Parsed<Root> {
    if !cursor.eat("$") {
        let kind = if place.is_reference() { "Reference path" } else { "Path" };
        return cursor.fail(format!("{kind} didn't start with '$'"));
    }
    let root = match cursor.peek() {
        _ if place == Place::Target => Root::Input,
        Some('$') if cursor.eat("$") => Root::Context,
        Some(first) if first.is_alphabetic() => Root::Variable(cursor.take_while(continues_variable).into()),
        _ => Root::Input,
    };
    if cursor.peek().is_some_and(|next| !place.ends_name(next)) {
        return cursor.fail("Initial '$' must be followed by '.' or '['");
    }
    Ok(root)
}

/// Beyond ASCII this takes more than a variable's name may hold; such a name is then refused as undefined.
fn continues_variable(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || !character.is_ascii()
}

/// All that follows a root or `@`.
pub(super) fn selectors(cursor: &mut Cursor, place: Place, nesting: Nesting) -> Parsed<Vec<Selector>> {
    let mut selectors = Vec::new();
    while matches!(cursor.peek(), Some('.' | '[')) {
        let start = cursor.offset();
        if selectors.len() >= MAX_DEPTH {
            return cursor.fail(format!("The path has more than {MAX_DEPTH} steps"));
        }
        if cursor.eat(".") && cursor.eat(".") {
            selectors.push(Selector::Descendants);
        }
        let selector = if cursor.eat("[") { bracketed(cursor, place, nesting)? } else { dotted(cursor, place)? };
        if place.is_reference() && (selector.as_step().is_none() || cursor.since(start).starts_with("..")) {
            return Err(error_at(start, format!("'{}' can select more than one place", cursor.since(start))));
        }
        selectors.push(selector);
    }
    Ok(selectors)
}

fn dotted(cursor: &mut Cursor, place: Place) -> Parsed<Selector> {
    let start = cursor.offset();
    cursor.skip_bytes(u8::is_ascii_alphanumeric);
    while let Some(character) = cursor.peek().filter(|character| !place.ends_name(*character)) {
        if place.is_reference() && matches!(character, '@' | ',' | ':' | '?') {
            return cursor.fail(format!("A name with '{character}' in it needs brackets, as in $['a{character}b']"));
        }
        if !cursor.eat("()") && cursor.next() == Some('\\') && cursor.next().is_none() {
            return cursor.expected("a character after the backslash");
        }
    }
    match cursor.since(start) {
        "" => cursor.expected("a name after '.'"),
        "*" => Ok(Selector::Wildcard),
        name => Ok(Selector::Step(Step::Name(Text::key(&unescape(name, Some))))),
    }
}

/// What follows `[`, with its `]`.
fn bracketed(cursor: &mut Cursor, place: Place, nesting: Nesting) -> Parsed<Selector> {
    if place.is_reference() && !matches!(cursor.peek(), Some('\'' | '0'..='9')) {
        return cursor.fail("'[' must be followed by ' or '['");
    }
    cursor.skip_spaces();
    let selector = if cursor.eat("*") {
        Selector::Wildcard
    } else if cursor.eat("?") {
        Selector::Filter(Box::new(filter_syntax::parenthesized(cursor, nesting)?))
    } else if cursor.eat_spaced("(") {
        from_end(cursor)?
    } else if matches!(cursor.peek(), Some('\'' | '"')) {
        names(cursor)?
    } else {
        indexes(cursor)?
    };
    cursor.expect("]")?;
    Ok(selector)
}

fn names(cursor: &mut Cursor) -> Parsed<Selector> {
    let mut names = vec![quoted_name(cursor)?];
    while cursor.eat_spaced(",") {
        names.push(quoted_name(cursor)?);
    }
    Ok(if names.len() == 1 { Selector::Step(Step::Name(names.remove(0))) } else { Selector::Names(names) })
}

/// A backslash escapes only the quote. Before anything else AWS keeps it as part of the name.
fn quoted_name(cursor: &mut Cursor) -> Parsed<Text> {
    let Some(quote @ ('\'' | '"')) = cursor.peek() else { return cursor.expected("a name in quotes") };
    Ok(Text::key(&unescape(cursor.quoted()?, |escaped| (escaped == quote).then_some(quote))))
}

/// `1`, `1,2` or a slice.
fn indexes(cursor: &mut Cursor) -> Parsed<Selector> {
    let first = optional_index(cursor)?;
    if cursor.eat_spaced(":") {
        let end = optional_index(cursor)?;
        // Jayway reads a step, and ignores it.
        if cursor.eat_spaced(":") {
            optional_index(cursor)?;
        }
        return Ok(Selector::Slice { start: first, end });
    }
    let Some(first) = first else { return cursor.expected("an index, a name in quotes, '*' or a filter") };
    let mut indexes = vec![first];
    while cursor.eat_spaced(",") {
        indexes.push(index(cursor)?);
    }
    Ok(if indexes.len() == 1 { Selector::Step(Step::Index(first)) } else { Selector::Indexes(indexes) })
}

/// The rest of `(@.length - 1)`, the one script that the dialect has.
fn from_end(cursor: &mut Cursor) -> Parsed<Selector> {
    cursor.expect("@.length")?;
    cursor.expect("-")?;
    cursor.skip_spaces();
    let start = cursor.offset();
    let distance = index(cursor)?;
    if distance < 1 {
        return Err(error_at(start, "Expected a distance from the end of 1 or more"));
    }
    cursor.expect(")")?;
    Ok(Selector::Step(Step::Index(-distance)))
}

fn optional_index(cursor: &mut Cursor) -> Parsed<Option<i32>> {
    matches!(cursor.peek(), Some('-' | '0'..='9')).then(|| index(cursor)).transpose()
}

fn index(cursor: &mut Cursor) -> Parsed<i32> {
    let start = cursor.offset();
    cursor.eat("-");
    cursor.take_while(|character| character.is_ascii_digit());
    cursor.since(start).parse().map_err(|_| error_at(start, "Expected an index that fits 32 bits"))
}
