//! The patterns of `StringMatches`.

use std::borrow::Cow;

use super::cursor::unescape;
use super::{Evaluated, Fault};

/// Whether all of `text` fits `pattern`, where `*` is any run of characters, `\*` a star and `\\` a backslash.
///
/// Taking the first place where each piece fits leaves the most for the rest, so nothing is tried twice.
pub(super) fn matches(pattern: &str, text: &str) -> Evaluated<bool> {
    if (pattern.len() - pattern.trim_end_matches('\\').len()) % 2 == 1 {
        return Err(Fault::runtime(format!("The StringMatches pattern '{pattern}' ends in an open escape.")));
    }
    let mut pieces = pieces(pattern).peekable();
    let Some(mut rest) = pieces.next().and_then(|first| text.strip_prefix(&*first)) else { return Ok(false) };
    while let Some(piece) = pieces.next() {
        if pieces.peek().is_none() {
            return Ok(rest.ends_with(&*piece));
        }
        let Some((_, after)) = rest.split_once(&*piece) else { return Ok(false) };
        rest = after;
    }
    Ok(rest.is_empty())
}

/// The plain text before, between and after the stars.
fn pieces(pattern: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let mut is_escaped = false;
    let is_star = move |character| {
        let is_star = character == '*' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        is_star
    };
    pattern.split(is_star).map(|piece| match piece.contains('\\') {
        true => unescape(piece, |escaped| matches!(escaped, '*' | '\\').then_some(escaped)),
        false => piece.into(),
    })
}
