//! Regular expressions: JavaScript's spelling in that of the `regex` crate, and what they may cost.

use jsonata_core::evaluator::EvaluatorError;
use jsonata_core::functions::string::build_regex;
use jsonata_core::value::JValue;
use regex::Regex;

use super::meter::price;
use super::{Outcome, Run, thrown, wording};

/// Below this many bytes, assuming a match at each costs less than counting them.
const SHORT_TEXT: usize = 256;

impl Run {
    /// Pays for a search of the value by any of the program's regular expressions.
    pub(super) fn search(&mut self, value: &JValue) -> Outcome<()> {
        if self.pattern_cost.compile == 0 {
            return Ok(());
        }
        let bytes = self.meter.weigh(value)?.text_bytes;
        self.meter.burn(bytes, self.pattern_cost.byte)
    }

    pub(super) fn regex(&mut self, value: &JValue) -> Outcome<&Regex> {
        let JValue::Regex { pattern, flags } = value else { return thrown("T0410: Expected a regular expression") };
        let key = (pattern.clone(), flags.clone());
        if !self.regexes.contains_key(&key) {
            self.meter.burn(1, self.pattern_cost.compile)?;
            let regex = build_regex(pattern, flags);
            let regex = regex.map_err(|error| wording::reword(EvaluatorError::from(error).message(), self))?;
            self.regexes.insert(key.clone(), regex);
        }
        Ok(&self.regexes[&key])
    }

    /// At least as many as the pattern finds.
    pub(super) fn count_matches(&mut self, text: &str, pattern: &JValue) -> Outcome<u64> {
        match pattern {
            JValue::String(marker) => Ok(text.matches(&**marker).count() as u64),
            JValue::Regex { pattern: source, .. } if text.len() > SHORT_TEXT => {
                let rescan = if may_overshoot(source) { price::BYTE } else { 0 };
                self.regex(pattern)?.clone().find_iter(text).try_fold(0, |count, found| {
                    self.meter.burn((text.len() - found.end()) as u64, rescan)?;
                    self.meter.burn(1, price::MEMBER).map(|()| count + 1)
                })
            }
            _ => Ok(text.len().min(SHORT_TEXT) as u64),
        }
    }
}

/// Whether a search may read to the end of the text before it settles for a short match, as `a*b|a` does.
fn may_overshoot(pattern: &str) -> bool {
    let has = |marks: &[&str]| marks.iter().any(|mark| pattern.contains(mark));
    has(&["*", "+", ",}"]) && has(&["|", ")?", ")*", ")+", "){"])
}

/// The fuel for the dearest regular expression of a program. Zero if it has none.
#[derive(Clone, Copy, Default)]
pub(in super::super) struct PatternCost {
    /// For each use, since the library compiles it each time.
    pub compile: u64,
    /// For each byte that is searched.
    pub byte: u64,
}

impl PatternCost {
    pub(in super::super) fn of(patterns: &[String]) -> PatternCost {
        let Some(states) = patterns.iter().map(|pattern| states(pattern)).max() else { return PatternCost::default() };
        PatternCost { compile: 30_000 + states * 3000, byte: 10 + states * 4 }
    }
}

/// About how large its automaton is: a count such as `{20}` multiplies the atom or group before it.
fn states(pattern: &str) -> u64 {
    /// The `regex` crate refuses what is larger.
    const MOST: u64 = 1 << 20;
    let mut outer = Vec::new();
    let (mut total, mut last) = (0, 1);
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        let times = if character == '{' { repetitions(characters.as_str()) } else { None };
        match (character, times) {
            (_, Some(times)) => {
                total += last * times.min(MOST);
                last *= times.clamp(1, MOST);
                characters.find(|&character| character == '}');
            }
            ('(', _) => outer.push(std::mem::take(&mut total)),
            (')', _) => {
                last = total;
                total += outer.pop().unwrap_or(0);
            }
            _ => {
                if character == '\\' {
                    characters.next();
                }
                // Any character, as UTF-8, takes several states.
                last = if character == '.' { 3 } else { 1 };
                total += last;
            }
        }
        (total, last) = (total.min(MOST), last.min(MOST));
    }
    total + outer.iter().sum::<u64>()
}

/// The greater count of `n}`, `n,}` or `n,m}` at the start of the text.
fn repetitions(text: &str) -> Option<u64> {
    let end = text.find(|character: char| !character.is_ascii_digit() && character != ',')?;
    let (least, most) = text[..end].split_once(',').unwrap_or((&text[..end], ""));
    let least = least.parse().ok().filter(|_| text[end..].starts_with('}'))?;
    if most.is_empty() { Some(least) } else { most.parse().ok() }
}

/// In JavaScript `\d`, `\w` and `\b` know only ASCII, and a few more characters stand for themselves.
pub(in super::super) fn translate(pattern: &str) -> String {
    let mut translated = String::with_capacity(pattern.len());
    let mut in_class = false;
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        match character {
            '\\' => escape(characters.next().unwrap_or('\\'), in_class, &mut translated),
            '[' if !in_class && rest.starts_with("^]") => {
                translated += "(?s:.)";
                characters.nth(1);
            }
            '[' | '&' | '~' if in_class => translated.extend(['\\', character]),
            '{' if !in_class && repetitions(rest).is_none() => translated += r"\{",
            _ => {
                in_class = character == '[' || in_class && character != ']';
                translated.push(character);
            }
        }
        // Beside a class such as `\w`, a dash makes no range.
        let is_class = character == '\\' && rest.starts_with(['d', 'D', 'w', 'W', 's', 'S']);
        if in_class && is_class && characters.as_str().starts_with('-') {
            translated += r"\-";
            characters.next();
        }
    }
    translated
}

fn escape(letter: char, in_class: bool, translated: &mut String) {
    match letter {
        'd' => *translated += "[0-9]",
        'D' => *translated += "[^0-9]",
        'w' => *translated += "[0-9A-Za-z_]",
        'W' => *translated += "[^0-9A-Za-z_]",
        'b' if in_class => *translated += r"\x08",
        'b' => *translated += r"(?-u:\b)",
        '0' => *translated += r"\x00",
        'B' | 's' | 'S' | 'f' | 'n' | 'r' | 't' | 'v' | 'x' | 'u' | 'k' => translated.extend(['\\', letter]),
        _ if letter.is_ascii_alphabetic() || !letter.is_ascii() || matches!(letter, '<' | '>') => {
            translated.push(letter)
        }
        _ => translated.extend(['\\', letter]),
    }
}
