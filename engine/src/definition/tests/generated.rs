//! Definitions made at random from the schema, with values that are often of the wrong kind.

use fastrand::Rng;

use super::*;
use crate::definition::schema::{Kind, Part};
use crate::definition::syntax::parse_json;
use crate::definition::{Language, StateType};
use crate::value::Value;

const STRAY: &[&str] =
    &["null", "1.5", "-1", "[]", "{}", "''", "'é'", "'${x}'", "${x}", "'{% $a %}'", "'$.a'", "[${x}]"];

struct Generator {
    random: Rng,
    /// One value in this many is a stray one.
    tidiness: u32,
    language: Language,
    flows: usize,
}

impl Generator {
    fn object(&mut self, part: Part, flow: usize, depth: usize) -> String {
        let is_flow = matches!(part, Part::Branch | Part::Processor);
        self.flows += usize::from(is_flow);
        let flow = if is_flow { self.flows } else { flow };
        let needed = part.alternatives().iter().filter(|group| group.is_required);
        let chosen: Vec<_> = needed.map(|group| *self.random.choice(group.names).unwrap()).collect();
        let mut members = Vec::new();
        for field in part.fields(self.language) {
            let value = match (part, field.name) {
                (Part::State(state_type), "Type") => format!("'{}'", state_type.name()),
                (Part::Machine, "QueryLanguage") => format!("'{}'", self.language.name()),
                (_, name) if field.is_required || chosen.contains(&name) || self.random.u8(..10) == 0 => {
                    self.value(field.kind, flow, depth + 1)
                }
                _ => continue,
            };
            members.push(format!("'{}':{value}", field.name));
        }
        format!("{{{}}}", members.join(","))
    }

    fn value(&mut self, kind: Kind, flow: usize, depth: usize) -> String {
        if depth > 6 || self.random.u32(..self.tidiness) == 0 {
            return (*self.random.choice(STRAY).unwrap()).into();
        }
        match kind {
            Kind::Object(part) => self.object(part, flow, depth),
            Kind::List(part) => format!("[{}]", self.object(part, flow, depth)),
            Kind::States => {
                let states = (0..self.random.usize(1..3)).map(|index| {
                    let part = Part::State(self.random.choice(StateType::ALL).unwrap());
                    format!("'S{flow}.{index}':{}", self.value(Kind::Object(part), flow, depth))
                });
                format!("{{{}}}", states.collect::<Vec<_>>().join(","))
            }
            Kind::Target => format!("'S{flow}.{}'", self.random.usize(..4) / 3),
            Kind::OneOf(names) => format!("'{}'", self.random.choice(names).unwrap()),
            Kind::Integer { .. } | Kind::Number { .. } => "1".into(),
            Kind::Boolean => "true".into(),
            Kind::Names => "['E']".into(),
            Kind::Resource => "'arn:aws:states:::sns:publish'".into(),
            Kind::Literal | Kind::Template | Kind::ObjectTemplate => "{'v':1}".into(),
            _ => "'$.a'".into(),
        }
    }
}

#[test]
fn any_definition_gives_a_program_or_an_error_and_fixes_that_keep_it_json() {
    let mut valid = 0;
    for seed in 0..3000 {
        let language = if seed % 2 == 0 { Language::JsonPath } else { Language::Jsonata };
        let mut generator =
            Generator { random: Rng::with_seed(seed), tidiness: 4 + seed as u32 % 40, language, flows: 0 };
        let text = json(&generator.object(Part::Machine, 0, 0));
        let definition = Definition::read(&text, MachineType::Standard);
        assert_eq!(definition.program.is_some(), definition.errors().next().is_none(), "{text}");
        if let (Some(program), Some(outline)) = (&definition.program, &definition.outline) {
            valid += 1;
            assert!(program.states.iter().map(|state| &state.name).eq(outline.states.iter().map(|state| &state.name)));
        }
        for edit in definition.diagnostics.into_iter().filter_map(|found| found.fix).flat_map(|fix| fix.edits) {
            let fixed = [&text[..edit.span.start], &edit.text, &text[edit.span.end..]].concat();
            assert!(parse_json(&fixed).is_ok(), "{fixed}");
        }
    }
    assert!(valid > 200, "only {valid} were valid");
}

#[test]
fn a_value_is_read_as_its_json_is() {
    let mut generator = Generator { random: Rng::with_seed(1), tidiness: 5, language: Language::JsonPath, flows: 0 };
    let texts = std::iter::repeat_with(|| json(&generator.object(Part::Machine, 0, 0)).replace("é", "é\\n"));
    for value in texts.filter_map(|text| Value::parse(&text).ok()).take(300) {
        let text = value.to_json();
        let expected = (Definition::read(&text, MachineType::Standard), parse_json(&text).unwrap());
        let read = Definition::read_value(&value, MachineType::Standard).unwrap();
        assert_eq!(format!("{read:?}"), format!("{expected:?}"));
    }
}
