//! Built-in functions whose arguments are all there and of the usual types. The library has the rules for the rest.

use jsonata_core::functions::{encoding, numeric, string};
use jsonata_core::value::JValue;
use rustc_hash::FxHashSet;

use super::evaluate::{Attempt, Declined, Run};
use super::values::{MAX_SIZE, array_of, built, exported, has_doubles, number, object_of};
use crate::expression::jsonata::library::{keys_differ, round};
use crate::expression::jsonata::numbers::{self, is_wide};
use crate::value::time::{self, Timestamp};
use crate::value::{Number, Object, Text, Value};

/// Those that [`Run::builtin`] knows.
pub(super) const NAMES: &str = "abs append base64decode base64encode boolean ceil contains distinct floor fromMillis join \
    keys length lookup lowercase merge millis now number parse replace reverse round split substring substringAfter \
    substringBefore toMillis trim type uppercase uuid";

impl Run<'_> {
    pub(super) fn builtin(&mut self, name: &str, arguments: &[Value]) -> Attempt {
        self.spend(arguments.iter().map(breadth).sum())?;
        match (name, arguments) {
            ("millis", []) => Ok(Some(self.environment.now().into())),
            ("now", []) => Ok(Some(time::format_with_millis(self.environment.now()).into())),
            ("uuid", []) => Ok(Some(self.random.uuid().into())),
            ("type", [value]) => Ok(Some(value.type_name().into())),
            ("boolean", [value]) => Ok(Some(self.is_truthy(&Some(value.clone()))?.into())),
            ("append", [first, second]) => {
                let (first, second) = (Some(first.clone()), Some(second.clone()));
                array_of([self.items(&first)?, self.items(&second)?].concat())
            }
            (_, [Value::String(text), rest @ ..]) => {
                let made = of_text(name, text, rest).ok_or(Declined)?;
                self.spend(made.size() / 4).and_then(|()| built(made))
            }
            (_, [Value::Number(given), rest @ ..]) if !is_wide(given) => of_number(name, given, rest),
            (_, [Value::Array(items), rest @ ..]) => self.of_items(name, items, rest),
            ("keys", [Value::Object(object)]) => {
                self.sequence(object.iter().map(|(key, _)| key.clone().into()).collect())
            }
            ("lookup", [Value::Object(object), Value::String(key)]) => Ok(object.get(key).cloned()),
            _ => Err(Declined),
        }
    }

    fn of_items(&mut self, name: &str, items: &[Value], rest: &[Value]) -> Attempt {
        self.spend(items.iter().map(breadth).sum())?;
        match (name, rest) {
            ("reverse", []) if items.len() > 1 => array_of(items.iter().rev().cloned().collect()),
            ("merge", []) => {
                let objects = items.iter().map(Value::as_object).collect::<Option<Vec<_>>>().ok_or(Declined)?;
                object_of(objects.into_iter().flat_map(|object| object.iter().cloned()).collect::<Object>().to_vec())
            }
            ("join", [] | [Value::String(_)]) => {
                let separator = rest.first().and_then(Value::as_str).unwrap_or_default();
                let parts = items.iter().map(Value::as_str).collect::<Option<Vec<_>>>().ok_or(Declined)?;
                let size = parts.len().saturating_mul(separator.len());
                self.spend(size / 4).and_then(|()| built(parts.join(separator).into()))
            }
            ("distinct", []) if items.iter().all(is_simple) => {
                let mut seen = FxHashSet::default();
                let distinct: Vec<_> = items.iter().filter(|item| seen.insert(*item)).cloned().collect();
                // Whether one item stays an array depends on where they came from.
                if distinct.len() < 2 { Err(Declined) } else { array_of(distinct) }
            }
            _ => Err(Declined),
        }
    }
}

/// The steps that it takes to go through the outermost part of a value.
fn breadth(value: &Value) -> usize {
    1 + match value {
        Value::String(text) => text.len() / 4,
        Value::Array(items) => items.len(),
        Value::Object(members) => members.iter().map(|(key, _)| 1 + key.len() / 16).sum(),
        _ => 0,
    }
}

fn is_simple(value: &Value) -> bool {
    if let Value::Number(number) = value { !is_wide(number) } else { value.depth() == 0 }
}

fn of_text(name: &str, text: &Text, rest: &[Value]) -> Option<Value> {
    let place = |value: &Value| value.as_i64().filter(|place| i32::try_from(*place).is_ok());
    match (name, rest) {
        ("contains", [Value::String(part)]) => Some(text.contains(&**part).into()),
        ("split", [Value::String(mark)]) if !mark.is_empty() => Some(text.split(&**mark).map(Value::from).collect()),
        ("replace", [Value::String(old), Value::String(new)]) if !old.is_empty() => {
            ((text.len() / old.len()).saturating_mul(new.len()) < MAX_SIZE).then(|| text.replace(&**old, new).into())
        }
        ("parse", []) => Value::parse(text).ok().filter(|value| !has_doubles(value) && keys_differ(text)),
        ("toMillis", []) => Timestamp::parse(text).filter(|time| time.seconds >= 0).map(|time| time.millis().into()),
        ("length", []) => exported(string::length(text)),
        ("uppercase", []) => exported(string::uppercase(text)),
        ("lowercase", []) => exported(string::lowercase(text)),
        ("trim", []) => exported(string::trim(text)),
        ("substring", [start]) => exported(string::substring(text, place(start)?, None)),
        ("substring", [start, length]) => exported(string::substring(text, place(start)?, Some(place(length)?))),
        ("substringBefore", [Value::String(mark)]) => exported(string::substring_before(text, mark)),
        ("substringAfter", [Value::String(mark)]) => exported(string::substring_after(text, mark)),
        ("base64encode", []) => exported(encoding::base64encode(text)),
        ("base64decode", []) => exported(encoding::base64decode(text)),
        ("number", []) => exported(numeric::number(&JValue::string(&**text))),
        _ => None,
    }
}

fn of_number(name: &str, given: &Number, rest: &[Value]) -> Attempt {
    let double = given.to_f64();
    let made = match (name, given, rest) {
        ("fromMillis", Number::Integer(millis @ 0..=time::LATEST), []) => {
            return Ok(Some(time::format_with_millis(*millis).into()));
        }
        ("number", _, []) => double,
        ("abs", _, []) => double.abs(),
        ("floor", _, []) => double.floor(),
        ("ceil", _, []) => double.ceil(),
        ("round", _, []) => round(double, 0),
        ("round", _, [Value::Number(Number::Integer(places @ 0..16))]) => round(double, *places as i16),
        _ => return Err(Declined),
    };
    number(numbers::from_double(made)).map(Some)
}
