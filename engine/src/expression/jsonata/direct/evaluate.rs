//! The evaluation of a [`Form`].

use std::cmp::Ordering;
use std::slice;

use jsonata_core::ast::BinaryOp;
use rustc_hash::FxHashMap;

use super::pattern::MAX_PATTERNS;
use super::values::{array_of, built, calculate, compare, extreme, normalize, object_of, text};
use super::{Filter, Form, Function, Step};
use crate::expression::jsonata::numbers::WIDE;
use crate::expression::jsonata::{JsonataFunction, PlainRoot};
use crate::expression::{Environment, Random};
use crate::value::{Text, Value};

/// Roughly how many forms may be evaluated before the library's meter must take over.
const MAX_STEPS: usize = 2_000_000;

/// What a step costs, in the units of the meter.
pub(super) const STEP_WORK: u64 = 20;

/// The case is left to the library.
pub(in super::super) struct Declined;

pub(super) type Attempt<T = Option<Value>> = Result<T, Declined>;

impl Form {
    /// `Ok(None)` is JSONata's "undefined". It adds what it did to `work`, even if it declines.
    pub(in super::super) fn evaluate(&self, environment: &mut dyn Environment, work: &mut u64) -> Attempt {
        let random = environment.random().clone();
        let mut run = Run {
            environment,
            random,
            parameters: Vec::new(),
            paid_patterns: Default::default(),
            steps_left: MAX_STEPS,
        };
        let found = run.form(self, &[]);
        *work += STEP_WORK * (MAX_STEPS - run.steps_left) as u64;
        let (mut found, random) = (found?, run.random);
        found.iter_mut().for_each(normalize);
        *environment.random() = random;
        Ok(found)
    }
}

pub(super) struct Run<'a> {
    pub environment: &'a dyn Environment,
    /// A copy, so that an attempt that declines has drawn nothing.
    pub random: Random,
    pub parameters: Vec<Option<Value>>,
    pub paid_patterns: [bool; MAX_PATTERNS],
    steps_left: usize,
}

impl Run<'_> {
    pub(super) fn spend(&mut self, steps: usize) -> Attempt<()> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(Declined)?;
        Ok(())
    }

    /// `context` is `$`: nothing at the top level, one item, or a group of them. None of them is an array.
    pub(super) fn form(&mut self, form: &Form, context: &[Value]) -> Attempt {
        self.spend(1)?;
        match form {
            Form::Literal(value) => Ok(Some(value.clone())),
            Form::Root(root) => match (root.value(self.environment), root) {
                (None, PlainRoot::Variable(name)) if JsonataFunction::named(name).is_some() => Err(Declined),
                (found, _) => Ok(found),
            },
            Form::ContextMember(name) => Ok(self.environment.context_member(name)),
            Form::Item => self.sequence(context.to_vec()),
            Form::Name(name) => self.member(context.first().ok_or(Declined)?, name),
            Form::Parameter(at) => Ok(self.parameters[*at].clone()),
            Form::Path(steps) => self.path(steps, context),
            Form::Binary(operator, left, right) => self.binary(*operator, left, right, context),
            Form::Conditional(condition, then, otherwise) => {
                let branch = if self.test(condition, context)? { Some(then) } else { otherwise.as_ref() };
                branch.map_or(Ok(None), |branch| self.form(branch, context))
            }
            Form::Object(members) => self.object(members, context),
            Form::Entry(parts) => self.entry(parts, context),
            Form::Array(items) => self.array(items, context),
            Form::Call(function, argument) => self.call(*function, argument, context),
            Form::Builtin(name, arguments) => {
                self.arguments(name, arguments, context).and_then(|it| self.builtin(name, &it))
            }
            Form::Search(name, pattern, arguments) => {
                self.arguments(name, arguments, context).and_then(|it| self.search(name, pattern, &it))
            }
            Form::Block(values, last) => self.block(values, last, context),
            Form::Each(parts) => self.each(parts, context),
            Form::Sift(parts) => self.sift(parts, context),
            Form::Group(parts) => self.group(parts, context),
            Form::Sort(parts, ascends) => self.sort(parts, *ascends, context),
            Form::Reduce(parts) => self.reduce(parts, context),
            Form::Map(parts) => self.map(parts, context),
            Form::Filter(parts) => self.filter(parts, context),
        }
    }

    fn member(&mut self, item: &Value, name: &Text) -> Attempt {
        let Value::Object(object) = item else { return Ok(None) };
        self.spend(object.len() / 8)?;
        Ok(object.iter().find(|(key, _)| key == name).map(|(_, value)| value.clone()))
    }

    /// The items of a value, which counts as one item unless it is an array.
    pub(super) fn items<'v>(&mut self, found: &'v Option<Value>) -> Attempt<&'v [Value]> {
        let Some(Value::Array(array)) = found else { return Ok(found.as_slice()) };
        self.spend(array.len() / 4)?;
        if array.iter().any(|item| matches!(item, Value::Array(_))) { Err(Declined) } else { Ok(array) }
    }

    /// A sequence of one item is that item, and an empty one is nothing.
    pub(super) fn sequence(&mut self, mut items: Vec<Value>) -> Attempt {
        self.spend(items.len() / 4)?;
        if items.len() < 2 { Ok(items.pop()) } else { array_of(items) }
    }

    fn path(&mut self, steps: &[Step], context: &[Value]) -> Attempt {
        let (first, rest) = steps.split_first().ok_or(Declined)?;
        let mut found = match first.form {
            Form::Name(_) => self.step_over(first, context)?,
            _ if context.len() < 2 => self.step(first, context)?,
            Form::Root(_) | Form::ContextMember(_) | Form::Parameter(_) | Form::Item => self.step(first, context)?,
            _ => return Err(Declined),
        };
        for step in rest {
            let items = self.items(&found)?;
            found = self.step_over(step, items)?;
        }
        Ok(found)
    }

    fn step_over(&mut self, step: &Step, items: &[Value]) -> Attempt {
        if items.len() == 1 {
            return self.step(step, items);
        }
        let mut results = Vec::with_capacity(items.len());
        let mut sole_array = None;
        let mut count = 0;
        for item in items {
            let found = self.step(step, slice::from_ref(item))?;
            count += usize::from(found.is_some());
            if let Some(Value::Array(_)) = found {
                results.extend_from_slice(self.items(&found)?);
                sole_array = found;
            } else {
                results.extend(found);
            }
        }
        if count == 1 && sole_array.is_some() { Ok(sole_array) } else { self.sequence(results) }
    }

    fn step(&mut self, step: &Step, context: &[Value]) -> Attempt {
        let mut found = self.form(&step.form, context)?;
        for filter in &step.filters {
            let items = self.items(&found)?;
            found = match filter {
                Filter::Index(index) => place(*index, items.len()).map(|at| items[at].clone()),
                // A predicate runs even on nothing, and may throw.
                Filter::Predicate(_) if found.is_none() => return Err(Declined),
                Filter::Predicate(predicate) => self.select(items, predicate)?,
            };
        }
        Ok(found)
    }

    fn select(&mut self, items: &[Value], predicate: &Form) -> Attempt {
        let mut selected = Vec::new();
        for (at, item) in items.iter().enumerate() {
            let verdict = self.form(predicate, slice::from_ref(item))?;
            let times = match verdict {
                Some(Value::Number(_) | Value::Array(_)) => {
                    let mut indexes = self.items(&verdict)?.iter().map(|index| index.as_i64().ok_or(Declined));
                    indexes
                        .try_fold(0, |times, index| Ok(times + usize::from(place(index?, items.len()) == Some(at))))?
                }
                _ => self.is_truthy(&verdict)?.into(),
            };
            selected.extend(std::iter::repeat_n(item, times).cloned());
        }
        self.sequence(selected)
    }

    fn test(&mut self, form: &Form, context: &[Value]) -> Attempt<bool> {
        let found = self.form(form, context)?;
        self.is_truthy(&found)
    }

    pub(super) fn is_truthy(&mut self, found: &Option<Value>) -> Attempt<bool> {
        Ok(self.items(found)?.iter().any(|item| match item {
            Value::Bool(flag) => *flag,
            Value::Number(number) => number.to_f64() != 0.0,
            Value::String(text) => !text.is_empty(),
            Value::Object(object) => !object.is_empty(),
            Value::Null | Value::Array(_) => false,
        }))
    }

    fn binary(&mut self, operator: BinaryOp, left: &Form, right: &Form, context: &[Value]) -> Attempt {
        match operator {
            BinaryOp::And => return Ok(Some((self.test(left, context)? && self.test(right, context)?).into())),
            BinaryOp::Or => return Ok(Some((self.test(left, context)? || self.test(right, context)?).into())),
            _ => {}
        }
        let (left, right) = (self.form(left, context)?, self.form(right, context)?);
        let bulk = |found: &Option<Value>| match found {
            None | Some(Value::Number(_)) => 0,
            Some(value) => value.size() / 16,
        };
        self.spend(bulk(&left) + bulk(&right))?;
        let value = match (operator, &left, &right) {
            (BinaryOp::Concatenate, ..) => return built((text(&left)? + &text(&right)?).into()),
            (BinaryOp::Equal | BinaryOp::NotEqual | BinaryOp::In, None, _)
            | (BinaryOp::Equal | BinaryOp::NotEqual | BinaryOp::In, _, None) => false.into(),
            (BinaryOp::Equal, Some(left), Some(right)) => (left == right).into(),
            (BinaryOp::NotEqual, Some(left), Some(right)) => (left != right).into(),
            (BinaryOp::In, Some(left), _) if left.depth() == 0 => self.items(&right)?.contains(left).into(),
            (BinaryOp::LessThan, Some(left), Some(right)) => compare(left, right)?.is_lt().into(),
            (BinaryOp::LessThanOrEqual, Some(left), Some(right)) => compare(left, right)?.is_le().into(),
            (BinaryOp::GreaterThan, Some(left), Some(right)) => compare(left, right)?.is_gt().into(),
            (BinaryOp::GreaterThanOrEqual, Some(left), Some(right)) => compare(left, right)?.is_ge().into(),
            (_, Some(left), Some(right)) => calculate(operator, left, right)?,
            _ => return Err(Declined),
        };
        Ok(Some(value))
    }

    fn object(&mut self, members: &[(Text, Form)], context: &[Value]) -> Attempt {
        let mut found = Vec::with_capacity(members.len());
        for (key, form) in members {
            found.extend(self.form(form, context)?.map(|value| (key.clone(), value)));
        }
        object_of(found)
    }

    fn entry(&mut self, [key, value]: &[Form; 2], context: &[Value]) -> Attempt {
        // Several items would be grouped by their keys.
        let (Some(Value::String(key)), 0..2) = (self.form(key, context)?, context.len()) else { return Err(Declined) };
        object_of(Vec::from_iter(self.form(value, context)?.map(|value| (key, value))))
    }

    fn array(&mut self, items: &[(Form, bool)], context: &[Value]) -> Attempt {
        let mut values = Vec::with_capacity(items.len());
        for (form, is_spread) in items {
            let found = self.form(form, context)?;
            values.extend_from_slice(if *is_spread { self.items(&found)? } else { found.as_slice() });
        }
        array_of(values)
    }

    /// A workflow variable hides the function of its name.
    pub(super) fn require_builtin(&self, name: &str) -> Attempt<()> {
        if self.environment.variable(name).is_some() { Err(Declined) } else { Ok(()) }
    }

    fn call(&mut self, function: Function, argument: &Form, context: &[Value]) -> Attempt {
        self.require_builtin(function.name())?;
        let found = self.form(argument, context)?;
        let value = match (function, &found) {
            (Function::Exists, _) => found.is_some().into(),
            (Function::Count, Some(Value::Array(array))) => array.len().into(),
            (_, None | Some(Value::Null)) => return Err(Declined),
            (Function::Count, _) => 1.into(),
            (Function::Not, _) => (!self.is_truthy(&found)?).into(),
            (Function::String, Some(Value::String(_))) => return Ok(found),
            (Function::String, Some(value)) => self.spend(value.size() / 4).and_then(|()| text(&found))?.into(),
            (Function::Sum, _) => {
                self.items(&found)?.iter().try_fold(0.into(), |sum, item| calculate(BinaryOp::Add, &sum, item))?
            }
            (Function::Max, _) => extreme(self.items(&found)?, Ordering::Greater)?,
            (Function::Min, _) => extreme(self.items(&found)?, Ordering::Less)?,
        };
        Ok(Some(value))
    }

    fn arguments(&mut self, name: &str, arguments: &[Form], context: &[Value]) -> Attempt<Vec<Value>> {
        self.require_builtin(name)?;
        arguments.iter().map(|argument| self.form(argument, context)?.ok_or(Declined)).collect()
    }

    fn block(&mut self, values: &[Form], last: &Form, context: &[Value]) -> Attempt {
        let outer = self.parameters.len();
        for value in values {
            let found = self.form(value, context)?;
            self.parameters.push(found);
        }
        let found = self.form(last, context);
        self.parameters.truncate(outer);
        found
    }

    fn group(&mut self, [input, key, value]: &[Form; 3], context: &[Value]) -> Attempt {
        let input = self.form(input, context)?;
        let mut places = FxHashMap::default();
        let mut groups: Vec<(Text, Vec<Value>)> = Vec::new();
        for item in self.items(&input)? {
            let Some(Value::String(key)) = self.form(key, slice::from_ref(item))? else { return Err(Declined) };
            self.spend(key.len() / 16)?;
            let at = *places.entry(key.clone()).or_insert(groups.len());
            if at == groups.len() {
                groups.push((key, Vec::new()));
            }
            groups[at].1.push(item.clone());
        }
        if groups.is_empty() {
            return Err(Declined);
        }
        let mut members = Vec::with_capacity(groups.len());
        for (key, items) in groups {
            members.extend(self.form(value, &items)?.map(|value| (key, value)));
        }
        object_of(members)
    }

    fn sort(&mut self, [input, key]: &[Form; 2], ascends: bool, context: &[Value]) -> Attempt {
        let input = self.form(input, context)?;
        let mut keyed: Vec<(Value, &Value)> = Vec::new();
        for item in self.items(&input)? {
            let key = self.form(key, slice::from_ref(item))?.ok_or(Declined)?;
            compare(&key, keyed.first().map_or(&key, |(first, _)| first))?;
            // Wide integers are compared exactly with each other but not with doubles, which is no total order.
            if key.as_f64().is_some_and(|key| key.abs() >= WIDE) {
                return Err(Declined);
            }
            self.spend(4 + key.as_str().map_or(0, str::len))?;
            keyed.push((key, item));
        }
        if keyed.len() < 2 {
            return Err(Declined);
        }
        keyed.sort_by(|(a, _), (b, _)| if ascends { compare(a, b) } else { compare(b, a) }.unwrap_or(Ordering::Equal));
        array_of(keyed.into_iter().map(|(_, item)| item.clone()).collect())
    }
}

/// Where an index, which may count from the end, falls among `count` items.
fn place(index: i64, count: usize) -> Option<usize> {
    usize::try_from(if index < 0 { index + count as i64 } else { index }).ok().filter(|&at| at < count)
}
