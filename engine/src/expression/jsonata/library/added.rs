//! The functions that we answer ourselves: those that AWS adds, those that would read a clock or draw entropy, and
//! those that the library gets wrong.

use jiter::{Jiter, Peek};
use jsonata_core::ast::AstNode;
use jsonata_core::evaluator::Evaluator;
use jsonata_core::value::JValue;
use rustc_hash::FxHashSet;

use super::convert::import;
use super::hooks::{argument, items};
use super::meter::{out_of_memory, price};
use super::operators::inexact;
use super::{Outcome, Run, dates, desugar, pictures, thrown, urls, wording};
use crate::expression::hash::digest;
use crate::expression::jsonata::numbers::to_integer;
use crate::expression::random::JavaRandom;
use crate::value::{Number, Value};

/// The longest `$range` that AWS was seen to build.
const MAX_RANGE: i128 = 360_145;

impl Run {
    /// The result of a call whose arguments fit its signature, or `None` if it is for the library to give.
    pub(super) fn answer_call(&mut self, name: &str, arguments: &[JValue]) -> Outcome<Option<JValue>> {
        let [first, second, third] = [0, 1, 2].map(|at| argument(arguments, at));
        let text = first.as_str().unwrap_or_default();
        Ok(Some(match name {
            "millis" => JValue::Number(self.now as f64),
            "now" => self.timestamp(arguments)?,
            "uuid" => JValue::string(self.random.uuid()),
            "random" => JValue::Number(match self.integer(first)? {
                Some(seed) => JavaRandom::new(seed as i64).next_double(),
                None => self.random.fraction(),
            }),
            "clone" | "decodeUrl" | "decodeUrlComponent" | "encodeUrl" | "encodeUrlComponent" | "hash" | "parse"
            | "partition" | "shuffle" | "toMillis"
                if first.is_undefined() =>
            {
                JValue::Undefined
            }
            "encodeUrl" | "encodeUrlComponent" => urls::encode(text, name.ends_with("Component")),
            "decodeUrl" | "decodeUrlComponent" => {
                urls::decode(text, name.ends_with("Component")).ok_or_else(|| wording::reword("D3140:", self))?
            }
            "clone" => first.clone(),
            "contains" if first.is_string() && second.is_regex() => JValue::Bool(self.regex(second)?.is_match(text)),
            "hash" => self.hash(first, second)?,
            "parse" => self.parse(text)?,
            "partition" => self.partition(items(first), second)?,
            "range" => self.range(first, second, third)?,
            "shuffle" => self.shuffle(items(first).to_vec()),
            "string" => self.stringify(first, second.as_bool() == Some(true))?,
            "toMillis" if second.is_string() => {
                pictures::check(name, arguments)?;
                let picture = second.as_str().unwrap_or_default();
                self.meter.burn(picture.len() as u64, price::MEMBER)?;
                dates::read(text, picture, self.now)?.map_or(JValue::Undefined, |time| JValue::Number(time as f64))
            }
            _ => return self.answer_arithmetic(name, first, second),
        }))
    }

    /// AWS's functions cut a fraction off, towards zero.
    fn integer(&mut self, value: &JValue) -> Outcome<Option<i128>> {
        let JValue::Number(double) = value else { return Ok(None) };
        match self.reveal(*double)? {
            Number::Float(double) => Ok(Some((double as i64).into())),
            number => to_integer(&number).map(Some).ok_or_else(|| inexact(number)),
        }
    }

    /// `$now` is `$fromMillis` of the virtual time.
    fn timestamp(&mut self, arguments: &[JValue]) -> Outcome {
        let arguments = [&[JValue::Number(self.now as f64)], arguments].concat();
        pictures::check("fromMillis", &arguments)?;
        self.meter.burn(argument(&arguments, 1).as_str().map_or(0, str::len) as u64 + 20, price::MEMBER * 2)?;
        let literals = arguments.iter().map(|argument| match argument {
            JValue::Number(time) => AstNode::Number(*time),
            text => text.as_str().map_or(AstNode::Undefined, AstNode::string),
        });
        let call = desugar::call("fromMillis", literals.collect());
        Evaluator::new().evaluate(&call, &JValue::Undefined).map_err(|error| wording::reword(error.message(), self))
    }

    fn hash(&mut self, text: &JValue, algorithm: &JValue) -> Outcome {
        let (Some(text), Some(algorithm)) = (text.as_str(), algorithm.as_str()) else { return Ok(JValue::Undefined) };
        self.meter.burn(text.len() as u64 + 128, price::BYTE * 3)?;
        match digest(algorithm, text) {
            Some(digest) => Ok(JValue::string(digest)),
            None => thrown(format!(
                "D3137: Hash algorithm '{algorithm}' must be one of SHA-1, SHA-384, SHA-256, SHA-512, MD5"
            )),
        }
    }

    fn parse(&mut self, text: &str) -> Outcome {
        self.meter.burn(text.len() as u64, price::ITEM * 2)?;
        match Value::parse(text) {
            Ok(value) if keys_differ(text) => Ok(import(&value, &mut self.numbers, &mut |_, _| {})),
            _ => thrown("D3137: Invalid JSON"),
        }
    }

    fn partition(&mut self, items: &[JValue], size: &JValue) -> Outcome {
        let size = self.integer(size)?.unwrap_or(items.len() as i128);
        if size < 0 {
            return thrown("D3137: Second argument must be zero or greater");
        }
        if size == 0 || items.is_empty() {
            return Ok(JValue::Undefined);
        }
        let parts = items.chunks(size.min(items.len() as i128) as usize);
        Ok(JValue::array(parts.map(|part| JValue::array(part.to_vec())).collect()))
    }

    fn range(&mut self, first: &JValue, last: &JValue, step: &JValue) -> Outcome {
        let (Some(first), Some(last), Some(step)) = (self.integer(first)?, self.integer(last)?, self.integer(step)?)
        else {
            return Ok(JValue::Undefined);
        };
        let distance = last.checked_sub(first).ok_or_else(out_of_memory)?;
        match distance.checked_div(step).filter(|_| distance.signum() != -step.signum()) {
            None => Ok(JValue::Undefined),
            Some(steps) if steps >= MAX_RANGE => Err(out_of_memory()),
            Some(steps) => self.integers(first, steps + 1, step),
        }
    }

    fn shuffle(&mut self, mut items: Vec<JValue>) -> JValue {
        for last in (1..items.len()).rev() {
            items.swap(last, self.random.below(last as u64 + 1) as usize);
        }
        JValue::array(items)
    }
}

/// Whether no object in the text, which is JSON of a safe depth, repeats a key.
pub(in super::super) fn keys_differ(text: &str) -> bool {
    fn check(tokens: &mut Jiter, first: Peek) -> Option<()> {
        match first {
            Peek::Array => {
                let mut next = tokens.known_array().ok()?;
                while let Some(first) = next {
                    check(tokens, first)?;
                    next = tokens.array_step().ok()?;
                }
            }
            Peek::Object => {
                let mut seen = FxHashSet::default();
                let mut next = tokens.known_object().ok()?.map(str::to_owned);
                while let Some(key) = next {
                    let first = tokens.peek().ok().filter(|_| seen.insert(key))?;
                    check(tokens, first)?;
                    next = tokens.next_key().ok()?.map(str::to_owned);
                }
            }
            _ => tokens.known_skip(first).ok()?,
        }
        Some(())
    }
    let mut tokens = Jiter::new(text.as_bytes());
    tokens.peek().ok().and_then(|first| check(&mut tokens, first)).is_some()
}
