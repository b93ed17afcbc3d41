//! Building, comparing and spelling values as the library does.

use std::cmp::Ordering;

use jsonata_core::ast::BinaryOp;
use jsonata_core::functions::FunctionError;
use jsonata_core::functions::string::string;
use jsonata_core::value::JValue;

use super::evaluate::{Attempt, Declined};
use crate::expression::jsonata::library::export_number;
use crate::expression::jsonata::numbers::{self, WIDE};
use crate::value::{MAX_DEPTH, Number, Object, Text, Value};

/// How large a value may be built before the library's meter must take over.
pub(super) const MAX_SIZE: usize = 1 << 20;

/// What one of the library's functions on text has made.
pub(super) fn exported(made: Result<JValue, FunctionError>) -> Option<Value> {
    fn export(value: &JValue) -> Option<Value> {
        match value {
            JValue::String(text) => Some((**text).into()),
            JValue::Number(double) => number(numbers::from_double(*double)).ok(),
            JValue::Array(items) => items.iter().map(export).collect::<Option<Vec<_>>>().map(Value::from),
            JValue::Object(members) => {
                let members = members.iter().map(|(key, value)| Some((Text::key(key), export(value)?)));
                members.collect::<Option<Vec<_>>>().map(|members| Object::from_distinct(members).into())
            }
            _ => None,
        }
    }
    export(&made.ok()?)
}

/// JSONata has one kind of number, so `2.0` comes out as `2`, except inside what is passed on whole.
pub(super) fn normalize(value: &mut Value) {
    if let Value::Number(double @ Number::Float(_)) = value {
        *value = export_number(double.clone());
    }
}

pub(super) fn array_of(mut items: Vec<Value>) -> Attempt {
    items.iter_mut().for_each(normalize);
    built(items.into())
}

/// The keys must differ.
pub(super) fn object_of(mut members: Vec<(Text, Value)>) -> Attempt {
    members.iter_mut().for_each(|(_, value)| normalize(value));
    built(Object::from_distinct(members).into())
}

pub(super) fn has_doubles(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_doubles),
        Value::Object(members) => members.iter().any(|(_, value)| has_doubles(value)),
        _ => matches!(value, Value::Number(Number::Float(_))),
    }
}

pub(super) fn built(value: Value) -> Attempt {
    if value.size() > MAX_SIZE || value.depth() > MAX_DEPTH { Err(Declined) } else { Ok(Some(value)) }
}

pub(super) fn number(number: Number) -> Attempt<Value> {
    match number {
        Number::Float(double) if double.is_nan() || double.abs() >= WIDE => Err(Declined),
        number => Ok(Value::Number(number)),
    }
}

pub(super) fn calculate(operator: BinaryOp, left: &Value, right: &Value) -> Attempt<Value> {
    let (Value::Number(left), Value::Number(right)) = (left, right) else { return Err(Declined) };
    number(numbers::calculate(operator, left, right).ok_or(Declined)?)
}

pub(super) fn compare(left: &Value, right: &Value) -> Attempt<Ordering> {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => left.partial_cmp(right).ok_or(Declined),
        (Value::String(left), Value::String(right)) => Ok(left.cmp(right)),
        _ => Err(Declined),
    }
}

pub(super) fn extreme(items: &[Value], wanted: Ordering) -> Attempt<Value> {
    let first = items.first().filter(|first| matches!(first, Value::Number(_))).ok_or(Declined)?;
    items.iter().try_fold(first, |best, item| Ok(if compare(item, best)? == wanted { item } else { best })).cloned()
}

/// What `&` and `$string` make of a value.
pub(super) fn text(found: &Option<Value>) -> Attempt<String> {
    match found {
        None => Ok(String::new()),
        Some(Value::String(text)) => Ok(String::from(&**text)),
        Some(Value::Number(Number::Float(double))) => {
            string(&JValue::Number(*double), None).ok().and_then(|text| text.as_str().map(String::from)).ok_or(Declined)
        }
        Some(value) if value.size() > MAX_SIZE || has_doubles(value) => Err(Declined),
        Some(value) => Ok(value.to_json()),
    }
}
