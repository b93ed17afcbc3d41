//! Fills placeholders in a syntax tree. Spans stay as they are, and a value can never break out of its string.

use rustc_hash::FxHashSet;

use super::{Attempt, Budget, Substitutions};
use crate::definition::schema::{Kind, Part};
use crate::definition::syntax::{MAX_NESTING, Member, Node, NodeKind};
use crate::definition::{Diagnostic, Span, StateType, placeholder};
use crate::value::Value;

/// Fills a definition. True if that changed it.
pub(super) fn definition(root: &mut Node, values: &Substitutions) -> Attempt<bool> {
    let mut filler = Filler::new(values);
    if !values.is_empty() {
        filler.node(root, Some(Kind::Object(Part::Machine)), 0)?;
    }
    Ok(filler.has_changed)
}

/// `text` with its placeholders filled, if all of them can be.
pub(super) fn text(text: &str, values: &Substitutions) -> Option<String> {
    let filled = Filler::new(values).string(text, Span::default()).ok()?.unwrap_or_else(|| text.into());
    placeholder::first(&filled).is_none().then_some(filled)
}

/// Puts values that a file gives over those in `known`, from which their own placeholders are filled.
pub(super) fn overlay(known: &mut Substitutions, values: &Substitutions, span: Span) -> Attempt<()> {
    let mut filler = Filler::new(known);
    let mut filled = Vec::with_capacity(values.len());
    for (name, value) in values {
        let mut node = filler.spell(value, span)?;
        filler.node(&mut node, None, 0)?;
        // If it only names something unknown, its own name is the one to ask by.
        filled.push((name, node.to_value().ok().filter(|value| !value.as_str().is_some_and(placeholder::is_whole))));
    }
    for (name, value) in filled {
        match value {
            Some(value) => known.insert(name.clone(), value),
            None => known.remove(name),
        };
    }
    Ok(())
}

/// The names of the placeholders in a tree, each once.
pub(super) fn unfilled(root: &Node) -> Vec<String> {
    fn collect<'a>(node: &'a Node, texts: &mut Vec<&'a str>) {
        texts.extend(node.as_str().filter(|text| placeholder::may_hold_any(text)));
        node.items().iter().for_each(|item| collect(item, texts));
        for member in node.members() {
            texts.extend(placeholder::may_hold_any(&member.key).then_some(&*member.key));
            collect(&member.value, texts);
        }
    }
    let (mut texts, mut seen) = (Vec::new(), FxHashSet::default());
    collect(root, &mut texts);
    let names = texts.into_iter().flat_map(placeholder::find_all).map(|(_, name)| name);
    names.filter(|name| seen.insert(*name)).map(String::from).collect()
}

struct Filler<'a> {
    values: &'a Substitutions,
    budget: Budget,
    has_changed: bool,
}

impl Filler<'_> {
    fn new(values: &Substitutions) -> Filler<'_> {
        Filler { values, budget: Budget::new(), has_changed: false }
    }

    /// `kind` is what the schema expects here. It is `None` inside the user's own data.
    fn node(&mut self, node: &mut Node, kind: Option<Kind>, depth: usize) -> Attempt<()> {
        match &mut node.kind {
            NodeKind::Array(items) => {
                let item_kind = if let Some(Kind::List(part)) = kind { Some(Kind::Object(part)) } else { None };
                items.iter_mut().try_for_each(|item| self.node(item, item_kind, depth + 1))
            }
            NodeKind::Object(members) => members.iter_mut().try_for_each(|member| {
                if let Some(key) = self.string(&member.key, member.key_span)? {
                    member.key = key.into();
                }
                let member_kind = kind_of_member(kind, member);
                self.node(&mut member.value, member_kind, depth + 1)
            }),
            _ => self.scalar(node, kind, depth),
        }
    }

    fn scalar(&mut self, node: &mut Node, kind: Option<Kind>, depth: usize) -> Attempt<()> {
        let Some(written) = node.as_str() else { return Ok(()) };
        let Some(filled) = self.string(written, node.span)? else { return Ok(()) };
        let given = placeholder::first(written)
            .filter(|_| placeholder::is_whole(written))
            .and_then(|name| self.values.get(name));
        let is_json = matches!(node.kind, NodeKind::Bare(_))
            || kind.is_some_and(is_never_text)
            || given.is_some_and(|value| value.depth() > 0);
        let value = is_json.then(|| Value::parse(&filled).ok()).flatten().unwrap_or_else(|| filled.into());
        if depth + value.depth() > MAX_NESTING {
            return Err(Diagnostic::too_deep(node.span).into());
        }
        *node = self.spell(&value, node.span)?;
        Ok(())
    }

    /// `None` if there is nothing to fill in it.
    fn string(&mut self, text: &str, span: Span) -> Attempt<Option<String>> {
        let (mut filled, mut copied) = (String::new(), 0);
        for (range, name) in placeholder::find_all(text) {
            let Some(value) = self.values.get(name) else { continue };
            self.budget.spend(value.size(), span, "substitutions")?;
            filled.push_str(&text[copied..range.start]);
            match value.as_str() {
                Some(text) => filled.push_str(text),
                None => value.write_json(&mut filled),
            }
            copied = range.end;
        }
        self.has_changed |= copied > 0;
        Ok((copied > 0).then(|| filled + &text[copied..]))
    }

    /// A value as a tree, all of which is at `span`.
    fn spell(&mut self, value: &Value, span: Span) -> Attempt<Node> {
        self.budget.spend(Budget::NODE, span, "substitutions")?;
        let kind = match value {
            Value::Null => NodeKind::Null,
            Value::Bool(flag) => NodeKind::Bool(*flag),
            Value::Number(number) => NodeKind::Number(number.clone()),
            Value::String(text) => NodeKind::String(text.clone()),
            Value::Array(items) => {
                NodeKind::Array(items.iter().map(|item| self.spell(item, span)).collect::<Attempt<_>>()?)
            }
            Value::Object(members) => {
                let members = (members.iter()).map(|(key, value)| {
                    Ok(Member { key: key.clone(), key_span: span, value: self.spell(value, span)? })
                });
                NodeKind::Object(members.collect::<Attempt<_>>()?)
            }
        };
        Ok(Node { span, kind })
    }
}

fn kind_of_member(holder: Option<Kind>, member: &Member) -> Option<Kind> {
    match holder? {
        Kind::Object(part) => Some(part.field(&member.key)?.kind),
        Kind::States => {
            let state_type = member.value.get("Type").and_then(|name| StateType::from_name(name.as_str()?));
            Some(Kind::Object(Part::State(state_type.unwrap_or(StateType::Task))))
        }
        _ => None,
    }
}

/// Whether a string is wrong for a field, so that `"Seconds": "${Delay}"` must be meant to become a number.
fn is_never_text(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Boolean | Integer { .. } | Number { .. } | Names | ObjectTemplate | Object(_) | List(_) | States)
}
