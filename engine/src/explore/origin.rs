//! Where each part of a value came from.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use xxhash_rust::xxh3::Xxh3Default;

use super::data::{Move, Source, Spot, World};
use crate::definition::placeholder;
use crate::value::{Text, Value};

/// How many of the operands of a computed value are followed.
const MAX_OPERANDS: usize = 4;

#[derive(Clone, Default)]
pub struct Origin {
    kind: Option<Rc<Kind>>,
    /// A document that exploration made up, if any part of the value depends on one.
    pub made_up: Option<Source>,
    /// Equal for values that are put together alike from the same sources and constants.
    pub shape: u64,
}

/// An origin of no kind is the definition's own work.
enum Kind {
    Outside(Spot),
    /// Members that the definition set, over what was there before.
    Object(Origin, Vec<(Text, Origin)>),
    /// With the origin of whatever decided its length.
    Array(Origin, Vec<Origin>),
    /// By an expression that is not followed. Parts of it may well be the same parts of its operands.
    Computed(Vec<Origin>),
}

/// Only ever compared for equality, so results do not depend on the platform that it is computed on.
pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Origin {
    fn new(kind: Kind, made_up: Option<Source>, shape: u64) -> Origin {
        Origin { kind: Some(Rc::new(kind)), made_up, shape }
    }

    pub fn outside(source: Source, world: World) -> Origin {
        let shape = fingerprint((std::mem::discriminant(&source), source.state()));
        let made_up = world.is_made_up(source).then_some(source);
        Origin::new(Kind::Outside(Spot { source, moves: Vec::new() }), made_up, shape)
    }

    /// A value of which nothing is known but that a real run may have another.
    pub fn unknown(source: Source) -> Origin {
        Origin::new(Kind::Computed(Vec::new()), Some(source), 0)
    }

    pub fn constant(value: &Value) -> Origin {
        match value {
            Value::String(text) if placeholder::first(text).is_some() => Origin::unknown(Source::Surroundings),
            Value::Object(members) => Origin::object(members.iter().map(|(key, it)| (key.clone(), Self::constant(it)))),
            Value::Array(items) => Origin::array(Origin::default(), items.iter().map(Origin::constant).collect()),
            _ => Origin { shape: fingerprint(value), ..Origin::default() },
        }
    }

    pub fn object<K: Into<Text>>(members: impl IntoIterator<Item = (K, Origin)>) -> Origin {
        let members: Vec<_> = members.into_iter().map(|(key, member)| (key.into(), member)).collect();
        let shape = members.iter().map(member_shape).fold(0, u64::wrapping_add);
        Origin::over(Origin::default(), members, shape)
    }

    /// `shape` is the sum of the base's and the members'.
    fn over(base: Origin, members: Vec<(Text, Origin)>, shape: u64) -> Origin {
        let made_up = members.iter().find_map(|(_, member)| member.made_up).or(base.made_up);
        Origin::new(Kind::Object(base, members), made_up, shape)
    }

    pub fn array(length: Origin, items: Vec<Origin>) -> Origin {
        let made_up = items.iter().find_map(|item| item.made_up).or(length.made_up);
        let mut shapes: Vec<_> = items.iter().map(|item| item.shape).collect();
        shapes.dedup();
        Origin::new(Kind::Array(length, items), made_up, fingerprint(shapes))
    }

    pub fn computed(expression: &str, operands: Vec<Origin>) -> Origin {
        let made_up = operands.iter().find_map(|operand| operand.made_up);
        let followed = operands.iter().flat_map(Origin::operands).filter(|it| it.kind.is_some()).take(MAX_OPERANDS);
        Origin::new(Kind::Computed(followed.cloned().collect()), made_up, fingerprint(expression))
    }

    /// What it was computed from, or else itself.
    fn operands(&self) -> &[Origin] {
        if let Some(Kind::Computed(operands)) = self.kind.as_deref() { operands } else { std::slice::from_ref(self) }
    }

    /// The spot of which the value is a plain copy.
    pub fn spot(&self) -> Option<&Spot> {
        if let Some(Kind::Outside(spot)) = self.kind.as_deref() { Some(spot) } else { None }
    }

    /// The spots whose change is likely to change the value.
    pub fn levers(&self) -> impl Iterator<Item = &Spot> {
        self.operands().iter().filter_map(|operand| match operand.kind.as_deref()? {
            Kind::Array(length, _) => length.spot(),
            _ => operand.spot(),
        })
    }

    pub fn at(&self, moves: &[Move]) -> Origin {
        moves.iter().fold(self.clone(), |origin, step| origin.child(step))
    }

    pub fn child(&self, step: &Move) -> Origin {
        // Items count as alike, or each would be explored on its own.
        let shape = fingerprint((self.shape, Some(step).filter(|step| !matches!(step, Move::Index(_)))));
        let Some(kind) = self.kind.as_deref() else { return Origin { shape, ..Origin::default() } };
        match (kind, step) {
            (Kind::Outside(spot), _) if is_text(spot) && *step != Move::Decode => Origin::default(),
            (Kind::Outside(Spot { source, moves }), _) => {
                let moves = moves.iter().chain([step]).cloned().collect();
                Origin::new(Kind::Outside(Spot { source: *source, moves }), self.made_up, shape)
            }
            (Kind::Object(base, members), _) => {
                let member = members.iter().find(|(key, _)| matches!(step, Move::Name(name) if name == key));
                member.map_or_else(|| base.child(step), |(_, member)| member.clone())
            }
            (Kind::Array(length, items), Move::Index(index)) => {
                let position = if *index < 0 { items.len() as i64 + i64::from(*index) } else { i64::from(*index) };
                let item = usize::try_from(position).ok().and_then(|position| items.get(position));
                item.cloned().unwrap_or_else(|| Origin::computed("", vec![length.child(step)]))
            }
            (Kind::Array(length, _), Move::Length) => length.child(step),
            (Kind::Array(..), _) => Origin::default(),
            (Kind::Computed(operands), _) => {
                let parts = Origin::computed("", operands.iter().map(|operand| operand.child(step)).collect());
                Origin { made_up: self.made_up, shape, ..parts }
            }
        }
    }

    /// With `value` put at `moves`, as by `ResultPath`.
    pub fn with(&self, moves: &[Move], value: Origin) -> Origin {
        let Some((first, rest)) = moves.split_first() else { return value };
        let member = self.child(first).with(rest, value);
        let Move::Name(name) = first else { return Origin::computed("", vec![self.clone(), member]) };
        let (base, members) = match self.kind.as_deref() {
            Some(Kind::Object(base, members)) => (base, &members[..]),
            _ => (self, &[][..]),
        };
        let (new, old) = ((name.clone(), member), members.iter().find(|(key, _)| key == name));
        let shape = self.shape.wrapping_add(member_shape(&new)).wrapping_sub(old.map_or(0, member_shape));
        let others = members.iter().filter(|(key, _)| key != name).cloned();
        Origin::over(base.clone(), others.chain([new]).collect(), shape)
    }

    /// What it was before the definition set members in it.
    pub fn base(&self) -> &Origin {
        if let Some(Kind::Object(base, _)) = self.kind.as_deref() { base } else { self }
    }
}

fn member_shape((key, member): &(Text, Origin)) -> u64 {
    fingerprint((key, member.shape))
}

/// An error's name and its cause are strings, whoever sends them.
fn is_text(spot: &Spot) -> bool {
    matches!(spot.source, Source::Failure(_)) && spot.moves.len() == 1
}
