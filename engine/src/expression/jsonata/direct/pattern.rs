//! `$contains`, `$match`, `$split` and `$replace` with a regular expression, which the library would compile for each use.

use std::borrow::Cow;
use std::cell::RefCell;

use jsonata_core::functions::FunctionError;
use jsonata_core::functions::string::{
    RegexMatches, build_regex, match_regex, replace_regex, substitute_capture_groups,
};
use regex::Regex;
use rustc_hash::FxHashMap;

use super::evaluate::{Attempt, Declined, Run, STEP_WORK};
use super::values::{built, exported};
use crate::expression::jsonata::library::{PatternCost, translate};
use crate::value::{Text, Value};

/// Finding every match can take the square of a text's length, so longer ones are left to the meter.
const MAX_TEXT: usize = 256;

/// The most that a byte of a search may cost, which keeps a compiled pattern small.
const MAX_BYTE_COST: u64 = 1000;

/// With so few in one expression, and room for many more, an evaluation compiles each at most twice.
pub(super) const MAX_PATTERNS: usize = 8;
const MOST_KEPT: usize = 64;

thread_local! {
    static COMPILED: RefCell<FxHashMap<(Text, Text), Option<Regex>>> = RefCell::default();
}

pub(in super::super) struct Pattern {
    source_and_flags: (Text, Text),
    cost: PatternCost,
    /// Its place among those of its expression.
    place: usize,
}

impl Pattern {
    pub(super) fn new(source: &String, flags: &str, place: usize) -> Option<Pattern> {
        let cost = PatternCost::of(std::slice::from_ref(source));
        let is_cheap = cost.byte <= MAX_BYTE_COST && place < MAX_PATTERNS;
        is_cheap.then(|| Pattern { source_and_flags: (translate(source).into(), flags.into()), cost, place })
    }
}

impl Run<'_> {
    /// `arguments` are those besides the pattern.
    pub(super) fn search(&mut self, name: &str, pattern: &Pattern, arguments: &[Value]) -> Attempt {
        let [Value::String(text), rest @ ..] = arguments else { return Err(Declined) };
        // The work is counted alike whether or not it was compiled before.
        let is_paid = std::mem::replace(&mut self.paid_patterns[pattern.place], true);
        let work = text.len() as u64 * pattern.cost.byte + if is_paid { 0 } else { pattern.cost.compile };
        self.spend(usize::try_from(work / STEP_WORK).map_err(|_| Declined)?)?;
        COMPILED.with_borrow_mut(|compiled| {
            if compiled.len() >= MOST_KEPT {
                compiled.clear();
            }
            let entry = compiled.entry(pattern.source_and_flags.clone());
            let regex = entry.or_insert_with_key(|(source, flags)| build_regex(source, flags).ok());
            self.search_with(name, regex.as_ref().ok_or(Declined)?, text, rest)
        })
    }

    fn search_with(&mut self, name: &str, regex: &Regex, text: &str, rest: &[Value]) -> Attempt {
        match (name, rest) {
            ("contains", []) => Ok(Some(regex.is_match(text).into())),
            // The library has rules of its own for a match of nothing.
            _ if text.len() > MAX_TEXT || regex.find_iter(text).any(|found| found.is_empty()) => Err(Declined),
            ("match", []) => {
                let Some(Value::Array(matches)) = exported(match_regex(regex, text, None)) else {
                    return Err(Declined);
                };
                self.spend(16 * matches.len()).and_then(|()| self.sequence(matches.to_vec()))
            }
            ("split", []) => built(regex.split(text).map(Value::from).collect()),
            ("replace", [Value::String(new)]) if new.len() <= MAX_TEXT => {
                let replaced = replace_regex::<FunctionError>(RegexMatches::new(regex, text), None, |found, out| {
                    let group = |index: usize| Ok(found.groups[index].map(Cow::Borrowed));
                    substitute_capture_groups(out, new, found.text, found.groups.len(), group)
                });
                let replaced = replaced.map_err(|_| Declined)?;
                self.spend(replaced.len() / 4).and_then(|()| built(replaced.into()))
            }
            _ => Err(Declined),
        }
    }
}
