//! A value as a syntax tree, for a definition that was never text.

use super::{Member, Node, NodeKind};
use crate::definition::Span;
use crate::value::{Text, Value};

impl Node {
    /// The tree that [`parse_json`](super::parse_json) makes of the value's compact JSON, which begins at `start`.
    /// The value must be within the limits of a file.
    pub(crate) fn of_value(value: &Value, start: usize) -> Node {
        let kind = match value {
            Value::Null => NodeKind::Null,
            Value::Bool(flag) => NodeKind::Bool(*flag),
            Value::Number(number) => NodeKind::Number(number.clone()),
            Value::String(text) => NodeKind::String(text.clone()),
            Value::Array(items) => NodeKind::Array(item_nodes(items, start)),
            Value::Object(members) => NodeKind::Object(member_nodes(members, start)),
        };
        Node { span: Span { start, end: start + value.size() }, kind }
    }
}

fn item_nodes(items: &[Value], mut end: usize) -> Vec<Node> {
    items.iter().map(|item| Node::of_value(item, next_span(&mut end, item.size()).start)).collect()
}

fn member_nodes(members: &[(Text, Value)], mut end: usize) -> Vec<Member> {
    let member = |(key, value): &(Text, Value)| Member {
        key: key.clone(),
        key_span: next_span(&mut end, key.encoded_size()),
        value: Node::of_value(value, next_span(&mut end, value.size()).start),
    };
    members.iter().map(member).collect()
}

/// Each key or value follows one bracket, comma or colon.
fn next_span(end: &mut usize, size: usize) -> Span {
    *end += 1 + size;
    Span { start: *end - size, end: *end }
}
