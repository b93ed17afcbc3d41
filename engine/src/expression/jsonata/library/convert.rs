//! Our values to the library's and back, converting as little as can be.

use std::rc::Rc;

use jsonata_core::value::{JArray, JMap, JValue, flattens_in_step};
use rustc_hash::FxHashMap;

use super::meter::{out_of_memory, too_deep};
use super::{Failure, Outcome};
use crate::expression::jsonata::numbers::StandIns;
use crate::expression::jsonata::reads::{Reads, STATES};
use crate::expression::jsonata::{JsonataFunction, PlainKey, PlainRoot};
use crate::expression::{Environment, size};
use crate::value::{MAX_DEPTH, Number, Object, Text, Value};

/// How many bytes of JSON stay converted between evaluations.
const KEPT_SIZE: usize = 1 << 20;

/// How many bytes of JSON an evaluation may read. Only the results of a Map can come to more, and if they share their
/// parts, to far more than could be converted.
const MAX_READ: u64 = 64 << 20;

/// What is read of a variable, or of one of its members.
pub(super) struct Need {
    pub name: Text,
    /// `None` for all of it.
    members: Option<Vec<Need>>,
}

impl Need {
    /// Keys past this many are not worth following.
    const MAX_KEYS: usize = 8;

    /// One for each variable that is read.
    pub(super) fn of(reads: &Reads) -> Vec<Need> {
        let mut needs = Vec::new();
        for read in &reads.list {
            Need::add(&mut needs, &read.variable, &read.keys[..read.keys.len().min(Self::MAX_KEYS)]);
        }
        needs
    }

    fn add(needs: &mut Vec<Need>, name: &Text, keys: &[PlainKey]) {
        let at = needs.iter().position(|need| need.name == *name).unwrap_or_else(|| {
            needs.push(Need { name: name.clone(), members: Some(Vec::new()) });
            needs.len() - 1
        });
        match (&mut needs[at].members, keys) {
            (Some(members), [PlainKey::Name(member), rest @ ..]) => Need::add(members, member, rest),
            (members, _) => *members = None,
        }
    }
}

/// Remembers both sides of each conversion, by address. It holds both, so no address is used again.
#[derive(Default)]
pub(super) struct Converter {
    imported: FxHashMap<usize, JValue>,
    /// For each array and object within `imported`, the value that it came from.
    origins: FxHashMap<usize, Value>,
    size: usize,
    /// The bytes of JSON that this evaluation reads, whether or not they were converted before.
    read: u64,
}

impl Converter {
    /// The variable, without the members that are not needed.
    pub(super) fn input(&mut self, need: &Need, environment: &dyn Environment, numbers: &mut StandIns) -> JValue {
        if need.name == STATES {
            return self.import_needed(Some(&states(need, environment)), need, numbers);
        }
        match environment.variable(&need.name) {
            None if JsonataFunction::named(&need.name).is_some() => JValue::builtin(&*need.name),
            found => self.import_needed(found, need, numbers),
        }
    }

    fn import_needed(&mut self, found: Option<&Value>, need: &Need, numbers: &mut StandIns) -> JValue {
        match (found, &need.members) {
            (None, _) => JValue::Undefined,
            (Some(Value::Object(object)), Some(members)) => object_of(members.iter().map(|member| {
                (String::from(&*member.name), self.import_needed(object.get(&member.name), member, numbers))
            })),
            (Some(value), _) => self.import_once(value, numbers),
        }
    }

    fn import_once(&mut self, value: &Value, numbers: &mut StandIns) -> JValue {
        self.read += true_size(value);
        if self.read > MAX_READ {
            return JValue::Undefined;
        }
        let address = match value {
            Value::Array(array) => array.as_ptr().addr(),
            Value::Object(object) => object.as_ptr().addr(),
            _ => return import(value, numbers, &mut |_, _| {}),
        };
        let imported = self.imported.entry(address).or_insert_with(|| {
            self.size += value.size() + size_of::<JMap>();
            import(value, numbers, &mut |imported, origin| {
                self.origins.extend(address_of(imported).map(|address| (address, origin.clone())));
            })
        });
        imported.clone()
    }

    /// How many bytes the inputs since the last call had, unless they were too many to convert.
    pub(super) fn take_read(&mut self) -> Outcome<u64> {
        Some(std::mem::take(&mut self.read)).filter(|read| *read <= MAX_READ).ok_or_else(out_of_memory)
    }

    pub(super) fn output(&self, value: &JValue, numbers: &StandIns) -> Outcome<Value> {
        let value = self.export(value, numbers)?;
        if value.depth() > MAX_DEPTH { Err(too_deep()) } else { Ok(value) }
    }

    fn export(&self, value: &JValue, numbers: &StandIns) -> Outcome<Value> {
        if let Some(origin) = address_of(value).and_then(|address| self.origins.get(&address)) {
            return Ok(origin.clone());
        }
        Ok(match value {
            JValue::Null | JValue::Undefined => Value::Null,
            JValue::Bool(flag) => (*flag).into(),
            JValue::Number(double) => export_number(numbers.reveal(*double)),
            JValue::String(text) => (**text).into(),
            JValue::Array(items) => items.iter().map(|item| self.export(item, numbers)).collect::<Outcome<_>>()?,
            JValue::Object(members) => {
                let members =
                    members.iter().map(|(key, value)| Ok((key.as_str().into(), self.export(value, numbers)?)));
                Object::from_distinct(members.collect::<Outcome<Vec<_>>>()?).into()
            }
            _ => return Err(Failure::Function),
        })
    }

    /// Ends an evaluation. Its stand-ins mean nothing to the next.
    pub(super) fn finish(&mut self, numbers: &StandIns) {
        if self.size > KEPT_SIZE || !numbers.is_empty() {
            *self = Converter::default();
        }
    }
}

/// [`Value::size`], past where that stops counting.
fn true_size(value: &Value) -> u64 {
    match value {
        Value::Array(items) if value.size() > size::MAX_SIZE => items.iter().map(true_size).sum(),
        Value::Object(members) if value.size() > size::MAX_SIZE => {
            members.iter().map(|(_, part)| true_size(part)).sum()
        }
        _ => value.size() as u64,
    }
}

/// `$states`, with the context object built only as far as it is needed.
fn states(need: &Need, environment: &dyn Environment) -> Value {
    Value::object(PlainRoot::STATES.into_iter().filter_map(|(name, root)| {
        let parts = match &need.members {
            Some(members) => members.iter().find(|member| member.name == name)?.members.as_ref(),
            None => None,
        };
        let value = match (root, parts) {
            (PlainRoot::Context, Some(parts)) => Value::object(
                parts.iter().filter_map(|part| Some((part.name.clone(), environment.context_member(&part.name)?))),
            ),
            (root, _) => root.value(environment)?,
        };
        Some((name, value))
    }))
}

/// `note` is told of each array and object, and of its origin.
pub(super) fn import(value: &Value, numbers: &mut StandIns, note: &mut dyn FnMut(&JValue, &Value)) -> JValue {
    let imported = match value {
        Value::Null => return JValue::Null,
        Value::Bool(flag) => return JValue::Bool(*flag),
        Value::Number(number) => return JValue::Number(numbers.hide(number)),
        Value::String(text) => return JValue::string(&**text),
        Value::Array(items) => {
            let items: Vec<JValue> = items.iter().map(|item| import(item, numbers, note)).collect();
            let is_flat = !items.iter().any(flattens_in_step);
            JValue::Array(JArray::new_flat(items, is_flat))
        }
        Value::Object(members) => {
            let members = members.iter().map(|(key, value)| (String::from(&**key), import(value, numbers, note)));
            JValue::Object(Rc::new(members.collect()))
        }
    };
    note(&imported, value);
    imported
}

fn object_of(members: impl Iterator<Item = (String, JValue)>) -> JValue {
    JValue::Object(Rc::new(members.filter(|(_, value)| !value.is_undefined()).collect()))
}

fn address_of(value: &JValue) -> Option<usize> {
    match value {
        JValue::Array(items) => Some(std::ptr::from_ref::<Vec<JValue>>(items).addr()),
        JValue::Object(members) => Some(Rc::as_ptr(members).addr()),
        _ => None,
    }
}

/// As on AWS, what is whole and fits 64 bits is an integer, and what is not finite is a string.
pub(in super::super) fn export_number(number: Number) -> Value {
    match number {
        Number::Float(double) if double.is_nan() => "NaN".into(),
        Number::Float(f64::INFINITY) => "Infinity".into(),
        Number::Float(f64::NEG_INFINITY) => "-Infinity".into(),
        Number::Float(double) if double.fract() == 0.0 && double.abs() < i64::MAX as f64 => (double as i64).into(),
        number => Value::Number(number),
    }
}
