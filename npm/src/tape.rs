//! The form in which payloads cross on the hot path. JavaScript writes it in half the time of JSON, and reads it in a
//! third. npm/ts/tape-writer.ts and tape-reader.ts are the other ends.
//!
//! A tape is text. A *count* is digits of six bits, lowest first; each is one ASCII character, with 64 added to all but
//! the last. A value begins with a letter:
//!
//! | Letter | Is | Then comes |
//! |---|---|---|
//! | `n`, `t`, `f` | `null`, `true`, `false` | |
//! | `+`, `-` | An integer of 32 bits | Its magnitude, as a count |
//! | `s` | A string | Its text: a count of bytes, and those |
//! | `[`, `{` | An array, an object | A count, and that many values, with their keys |
//! | `d` | Any other number, coming in | Its text |
//! | `j` | JSON, coming in | Its text |
//! | `p` | The next item of the pool, going out | |
//!
//! Coming in, an object's keys all stand before its values, as texts, and `j` stands only for a whole payload.
//!
//! Going out, each key stands before its value, as a count: 0 before a string, or else the place, from 1, of one of the
//! first [`KEPT_KEYS`] that were written so. Before the tape stands the pool, a JSON array on a line of its own.

use std::rc::Rc;

use steplab::value::{Number, Object, Text, Value};

const KEPT_KEYS: usize = 63;

/// From this length on, V8 makes a slice of a string a view, which would keep the whole tape in memory.
const SHORTEST_VIEW: usize = 13;

/// A payload that came in.
pub enum Packed<'a> {
    Value(Value),
    Json(&'a str),
}

/// Reads what tape-writer.ts wrote. Nothing else reaches it, so it panics on what is malformed.
pub struct TapeReader<'a> {
    tape: &'a str,
    at: usize,
}

impl<'a> TapeReader<'a> {
    pub fn new(tape: &'a str) -> TapeReader<'a> {
        TapeReader { tape, at: 0 }
    }

    pub fn is_done(&self) -> bool {
        self.at == self.tape.len()
    }

    pub fn payload(&mut self) -> Packed<'a> {
        if self.tape.as_bytes()[self.at] != b'j' {
            let mut value = Value::Null;
            self.read(&mut value);
            return Packed::Value(value);
        }
        self.at += 1;
        Packed::Json(self.text())
    }

    pub fn letter(&mut self) -> u8 {
        self.at += 1;
        self.tape.as_bytes()[self.at - 1]
    }

    #[inline]
    pub fn count(&mut self) -> u32 {
        let mut digit = self.letter();
        let (mut count, mut shift) = (u32::from(digit & 63), 0);
        while digit >= 64 {
            (digit, shift) = (self.letter(), shift + 6);
            count |= u32::from(digit & 63) << shift;
        }
        count
    }

    #[inline]
    fn text(&mut self) -> &'a str {
        let length = self.count() as usize;
        self.at += length;
        &self.tape[self.at - length..self.at]
    }

    /// Moving a value that has just been made stalls the processor, so each is made in its place, over a `null`.
    fn read(&mut self, place: &mut Value) {
        match self.letter() {
            b'+' => *place = self.count().into(),
            b's' => *place = Value::String(self.text().into()),
            b'{' => *place = Value::Object(Object::of_distinct(self.members())),
            b'[' => *place = Value::Array(self.items().into()),
            b'-' => *place = (-i64::from(self.count())).into(),
            b'd' => *place = Value::Number(Number::parse(self.text()).expect("JavaScript wrote a finite number")),
            b't' => *place = true.into(),
            b'f' => *place = false.into(),
            b'n' => {}
            _ => unreachable!("a value begins with one of these letters"),
        }
    }

    #[inline(never)]
    fn items(&mut self) -> Rc<[Value]> {
        let mut items: Rc<[_]> = (0..self.count()).map(|_| Value::Null).collect();
        Rc::get_mut(&mut items).into_iter().flatten().for_each(|item| self.read(item));
        items
    }

    #[inline(never)]
    fn members(&mut self) -> Rc<[(Text, Value)]> {
        let count = self.count();
        let mut members: Rc<[_]> = (0..count).map(|_| (Text::key(self.text()), Value::Null)).collect();
        Rc::get_mut(&mut members).into_iter().flatten().for_each(|(_, value)| self.read(value));
        members
    }
}

/// Writes what tape-reader.ts reads.
pub struct TapeWriter<'a> {
    /// The answer's letter, and the pool so far.
    pool: String,
    tape: Vec<u8>,
    keys: Vec<&'a Text>,
    /// Rows have their keys in one order, so this one is the likeliest.
    next_key: usize,
}

impl<'a> TapeWriter<'a> {
    /// `size` is about how much JSON the values would take.
    pub fn new(letter: char, size: usize) -> TapeWriter<'a> {
        let mut pool = String::with_capacity(2 * size + 16);
        // With a first item that is never read, each of the others follows a comma.
        pool.push(letter);
        pool.push_str("[0");
        TapeWriter { pool, tape: Vec::with_capacity(size), keys: Vec::with_capacity(16), next_key: 0 }
    }

    pub fn finish(mut self) -> String {
        self.pool.push_str("]\n");
        self.pool.push_str(str::from_utf8(&self.tape).expect("a tape that goes out is ASCII"));
        self.pool
    }

    #[inline]
    pub fn count(&mut self, mut count: u32) {
        while count >= 64 {
            self.tape.push(64 | (count & 63) as u8);
            count >>= 6;
        }
        self.tape.push(count as u8);
    }

    pub fn value(&mut self, value: &'a Value) {
        match value {
            Value::Null => self.tape.push(b'n'),
            Value::Bool(flag) => self.tape.push(if *flag { b't' } else { b'f' }),
            Value::Number(Number::Integer(integer)) if i32::try_from(*integer).is_ok_and(|small| small > i32::MIN) => {
                self.counted(if *integer < 0 { b'-' } else { b'+' }, integer.unsigned_abs() as usize);
            }
            Value::Number(_) => value.write_json(self.pooled()),
            Value::String(text) => self.string(text),
            Value::Array(items) => {
                self.counted(b'[', items.len());
                items.iter().for_each(|item| self.value(item));
            }
            Value::Object(members) => {
                self.counted(b'{', members.len());
                for (key, value) in members.iter() {
                    self.key(key);
                    self.value(value);
                }
            }
        }
    }

    pub fn string(&mut self, text: &Text) {
        if text.len() >= SHORTEST_VIEW || !text.is_ascii() {
            return text.write_json(self.pooled());
        }
        self.counted(b's', text.len());
        // A bare copy would be a call out of the wasm.
        self.tape.extend(text.bytes().map(|byte| byte & 0x7f));
    }

    /// Where the JSON of the next value is to be appended.
    pub fn pooled(&mut self) -> &mut String {
        self.tape.push(b'p');
        self.pool.push(',');
        &mut self.pool
    }

    #[inline]
    fn counted(&mut self, letter: u8, count: usize) {
        self.tape.push(letter);
        self.count(count as u32);
    }

    fn key(&mut self, key: &'a Text) {
        let likeliest = (self.keys.get(self.next_key) == Some(&key)).then_some(self.next_key);
        if let Some(index) = likeliest.or_else(|| self.keys.iter().position(|kept| *kept == key)) {
            self.next_key = index + 1;
            return self.count(self.next_key as u32);
        }
        if self.keys.len() < KEPT_KEYS {
            self.keys.push(key);
        }
        self.count(0);
        self.string(key);
    }
}
