//! The text of an intrinsic call.

use super::format::Pattern;
use super::{Argument, Call, INTRINSICS, IntrinsicFunction};
use crate::expression::Path;
use crate::expression::cursor::{Cursor, Parsed, error_at, unescape};
use crate::value::Value;

/// How deep AWS lets calls nest.
const MAX_NESTING: usize = 10;

/// The largest result, in bytes, that is kept in place of its call. It keeps a program in proportion to its text.
const MAX_FOLDED_SIZE: usize = 256;

/// What a backslash may come before in a string.
const ESCAPABLE: &str = r"'{}\";

pub(super) fn whole(text: &str) -> Parsed<Argument> {
    let cursor = &mut Cursor::new(text);
    cursor.skip_spaces();
    let call = call(cursor, 1)?;
    cursor.finish()?;
    Ok(call)
}

fn call(cursor: &mut Cursor, depth: usize) -> Parsed<Argument> {
    if depth > MAX_NESTING {
        return cursor.fail(format!("Intrinsic functions may be nested {MAX_NESTING} deep at most"));
    }
    let function = function(cursor)?;
    cursor.expect("(")?;
    cursor.skip_spaces();
    let pattern = match cursor.peek() {
        Some('\'') if function.name == "States.Format" => {
            Cursor::new(cursor.rest()).quoted().ok().map(|written| Pattern::parse(written, ESCAPABLE))
        }
        _ => None,
    };
    let arguments = cursor.list(")", |cursor| argument(cursor, depth))?;
    let call = Call { function, arguments, pattern };
    Ok(fold(&call).map_or(Argument::Call(call), Argument::Constant))
}

fn function(cursor: &mut Cursor) -> Parsed<&'static IntrinsicFunction> {
    let start = cursor.offset();
    let name = cursor.take_while(is_word);
    if name.is_empty() {
        return cursor.expected("the name of an intrinsic function");
    }
    INTRINSICS.iter().find(|function| function.name == name).ok_or_else(|| {
        let distance = |function: &&IntrinsicFunction| {
            strsim::levenshtein(&function.name.to_ascii_lowercase(), &name.to_ascii_lowercase())
        };
        let plausible = INTRINSICS.iter().filter(|function| name.len().abs_diff(function.name.len()) <= 3);
        let nearest = plausible.min_by_key(distance).filter(|function| distance(function) <= 3);
        let hint = nearest.map(|function| format!("; did you mean {}?", function.name)).unwrap_or_default();
        error_at(start, format!("There is no intrinsic function '{name}'{hint}"))
    })
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '.' | '_' | '-' | '+')
}

fn argument(cursor: &mut Cursor, depth: usize) -> Parsed<Argument> {
    let start = cursor.offset();
    match cursor.peek() {
        Some('\'') => string(cursor).map(Argument::Constant),
        Some('$') => Path::parse_argument(cursor).map(Argument::Path),
        _ if cursor.rest().starts_with("States.") => call(cursor, depth + 1),
        _ => Value::parse(cursor.take_while(is_word)).map(Argument::Constant).map_err(|_| {
            error_at(start, "Expected a string in single quotes, a number, true, false, null, a path or a call")
        }),
    }
}

fn string(cursor: &mut Cursor) -> Parsed<Value> {
    let start = cursor.offset() + 1;
    let written = cursor.quoted()?;
    let mut characters = written.char_indices();
    while let Some((at, _)) = characters.find(|(_, character)| *character == '\\') {
        if !characters.next().is_some_and(|(_, escaped)| ESCAPABLE.contains(escaped)) {
            return Err(error_at(start + at, r"A backslash may only come before ', {, } or \"));
        }
    }
    Ok(unescape(written, Some)[..].into())
}

/// The result of a call that gives the same small value every time.
fn fold(call: &Call) -> Option<Value> {
    let constant =
        |argument: &Argument| if let Argument::Constant(value) = argument { Some(value.clone()) } else { None };
    let arguments: Vec<Value> = call.arguments.iter().map(constant).collect::<Option<_>>()?;
    call.apply(&arguments, None).ok().filter(|result| result.size() <= MAX_FOLDED_SIZE)
}
