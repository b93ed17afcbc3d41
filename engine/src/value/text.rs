use std::borrow::Borrow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use super::write::escaped_length;

/// A shared string that knows the length of its JSON form.
#[derive(Clone, Eq, PartialOrd, Ord)]
pub struct Text {
    characters: Rc<str>,
    encoded_size: u32,
}

impl Text {
    /// For a string known to need no escapes.
    pub(super) fn plain(text: &str) -> Text {
        Text { characters: text.into(), encoded_size: text.len() as u32 + 2 }
    }

    /// The length in bytes as a JSON string, quotes included.
    pub fn encoded_size(&self) -> usize {
        self.encoded_size as usize
    }

    pub(super) fn is_shared(&self) -> bool {
        Rc::strong_count(&self.characters) > 1
    }

    pub(super) fn needs_escapes(&self) -> bool {
        self.encoded_size() != self.len() + 2
    }
}

impl From<&str> for Text {
    #[inline]
    fn from(text: &str) -> Text {
        Text { characters: copy(text), encoded_size: u32::try_from(escaped_length(text) + 2).unwrap_or(u32::MAX) }
    }
}

/// Kept apart so that the rest of a `Text` is small enough to be built in its place.
#[inline(never)]
fn copy(text: &str) -> Rc<str> {
    text.into()
}

impl From<String> for Text {
    fn from(text: String) -> Text {
        text.as_str().into()
    }
}

impl Default for Text {
    fn default() -> Text {
        Text::plain("")
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.characters
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Text) -> bool {
        let is_shared = Rc::ptr_eq(&self.characters, &other.characters);
        is_shared || (self.encoded_size == other.encoded_size && *self == **other)
    }
}

impl PartialEq<str> for Text {
    #[inline]
    fn eq(&self, other: &str) -> bool {
        same_text(self, other)
    }
}

/// `a == b`. Most texts here are short keys, for which two overlapping words beat wasm's call to `memcmp`.
#[inline]
pub(crate) fn same_text(a: &str, b: &str) -> bool {
    a.len() == b.len() && same_bytes(a.as_bytes(), b.as_bytes())
}

#[inline]
fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    match a.len() {
        4..8 => same_ends::<4>(a, b),
        8..=16 => same_ends::<8>(a, b),
        2..4 => same_ends::<2>(a, b),
        _ => a == b,
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        *self == **other
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.characters.hash(state);
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&**self, formatter)
    }
}
