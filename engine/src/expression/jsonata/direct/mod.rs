//! A short cut for the forms that workflows mostly use: they are evaluated on our own values, with no conversion.
//!
//! It defines nothing. It has no errors and no rules for nested arrays: wherever those or much work would be needed it
//! declines, and the library starts afresh. The tests hold the two to the same results.

mod evaluate;
mod functions;
mod lambdas;
mod pattern;
mod values;

use jsonata_core::ast::{AstNode, BinaryOp, PathStep, Stage, UnaryOp};

use super::numbers::WIDE;
use super::reads::{STATES, binds_context};
use super::syntax::{Tree, literal_index, number_literal};
use super::{JsonataFunction, MAX_LEVELS, PlainRoot};
use crate::value::{Number, Text, Value};
use pattern::Pattern;

/// The longest range of literals that is built ahead of time.
const MAX_CONSTANT_RANGE: i64 = 1000;

pub(super) enum Form {
    Literal(Value),
    Root(PlainRoot),
    /// `$states.context.NAME`, which spares building the other members.
    ContextMember(Text),
    /// `$`
    Item,
    /// A member of `$`.
    Name(Text),
    /// A parameter of an enclosing function, or a variable of an enclosing block, counted from the outermost.
    Parameter(usize),
    Path(Vec<Step>),
    Binary(BinaryOp, Box<Form>, Box<Form>),
    Conditional(Box<Form>, Box<Form>, Option<Box<Form>>),
    Object(Vec<(Text, Form)>),
    /// `{key: value}`, where the key is computed.
    Entry(Box<[Form; 2]>),
    /// With each item, whether an array that it gives is spread out.
    Array(Vec<(Form, bool)>),
    Call(Function, Box<Form>),
    /// A function that needs only the values of its arguments, which must all be there.
    Builtin(&'static str, Vec<Form>),
    /// The same, with a regular expression as its second argument.
    Search(&'static str, Box<Pattern>, Vec<Form>),
    /// `($a := first; $b := second; last)`
    Block(Vec<Form>, Box<Form>),
    /// `input{key: value}`
    Group(Box<[Form; 3]>),
    /// `input^(key)`, and whether it ascends.
    Sort(Box<[Form; 2]>, bool),
    /// `$reduce(input, function($sofar, $item) { body }, initial)`
    Reduce(Box<[Form; 3]>),
    /// `$map(input, function($item, $index) { body })`
    Map(Box<[Form; 2]>),
    /// `$filter(input, function($item, $index) { body })`
    Filter(Box<[Form; 2]>),
    /// `$each(input, function($value, $key) { body })`
    Each(Box<[Form; 2]>),
    /// `$sift(input, function($value, $key) { body })`
    Sift(Box<[Form; 2]>),
}

pub(super) struct Step {
    pub form: Form,
    pub filters: Vec<Filter>,
}

pub(super) enum Filter {
    Index(i64),
    Predicate(Form),
}

#[derive(Clone, Copy)]
pub(super) enum Function {
    Count,
    Exists,
    Max,
    Min,
    Not,
    String,
    Sum,
}

impl Function {
    const ALL: [(&str, Function); 7] = [
        ("count", Function::Count),
        ("exists", Function::Exists),
        ("max", Function::Max),
        ("min", Function::Min),
        ("not", Function::Not),
        ("string", Function::String),
        ("sum", Function::Sum),
    ];

    fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

impl Form {
    /// `None` if any part of the expression has no form here.
    pub(super) fn of(tree: &Tree) -> Option<Form> {
        Builder { tree, parameters: Vec::new(), level: 0, patterns: 0 }.form(&tree.root)
    }
}

struct Builder<'a> {
    tree: &'a Tree,
    parameters: Vec<&'a str>,
    level: usize,
    /// How many regular expressions have been met.
    patterns: usize,
}

impl<'a> Builder<'a> {
    fn form(&mut self, node: &'a AstNode) -> Option<Form> {
        self.level += 1;
        // Whatever comes near the limit is left to the code that counts levels as AWS does.
        let form = if self.level < MAX_LEVELS / 2 { self.build(node) } else { None };
        self.level -= 1;
        form
    }

    fn boxed(&mut self, node: &'a AstNode) -> Option<Box<Form>> {
        self.form(node).map(Box::new)
    }

    fn build(&mut self, node: &'a AstNode) -> Option<Form> {
        Some(match node {
            AstNode::Null => Form::Literal(Value::Null),
            AstNode::Boolean(flag) => Form::Literal((*flag).into()),
            AstNode::String(text) => Form::Literal(text.as_str().into()),
            AstNode::Number(_) | AstNode::Unary { op: UnaryOp::Negate, .. } => {
                match self.tree.literals.reveal(number_literal(node)?) {
                    Number::Float(double) if double.abs() >= WIDE => return None,
                    number => Form::Literal(Value::Number(number)),
                }
            }
            AstNode::Name(name) => Form::Name(name.as_str().into()),
            AstNode::Variable(name) => self.variable(name)?,
            AstNode::Path { steps } => self.path(steps)?,
            AstNode::Block(statements) => self.block(statements)?,
            AstNode::FunctionApplication(inner) => self.form(inner)?,
            AstNode::Binary { op: BinaryOp::ChainPipe, lhs, rhs } => {
                let AstNode::Function { name, args, is_builtin: true } = &**rhs else { return None };
                self.call(name, &[&**lhs].into_iter().chain(args).collect::<Vec<_>>())?
            }
            AstNode::Binary { op: BinaryOp::ColonEqual | BinaryOp::Range, .. } => return None,
            AstNode::Binary { op, lhs, rhs } => Form::Binary(*op, self.boxed(lhs)?, self.boxed(rhs)?),
            AstNode::Conditional { condition, then_branch, else_branch } => {
                let otherwise = if let Some(branch) = else_branch { Some(self.boxed(branch)?) } else { None };
                Form::Conditional(self.boxed(condition)?, self.boxed(then_branch)?, otherwise)
            }
            AstNode::Object(pairs) => self.object(pairs)?,
            AstNode::Array(items) => self.array(items)?,
            AstNode::Function { name, args, is_builtin: true } => self.call(name, &Vec::from_iter(args))?,
            AstNode::ObjectTransform { input, pattern } => {
                let [(key, value)] = &pattern[..] else { return None };
                Form::Group(Box::new([self.rooted(input)?, self.form(key)?, self.form(value)?]))
            }
            AstNode::Sort { input, terms } => {
                let [(key, ascends)] = &terms[..] else { return None };
                Form::Sort(Box::new([self.rooted(input)?, self.form(key)?]), *ascends)
            }
            _ => return None,
        })
    }

    /// A variable, or a path from one. What else may be sorted or grouped has rules of its own.
    fn rooted(&mut self, node: &'a AstNode) -> Option<Form> {
        let first = if let AstNode::Path { steps } = node { &steps.first()?.node } else { node };
        matches!(first, AstNode::Variable(_)).then(|| self.form(node))?
    }

    fn variable(&self, name: &str) -> Option<Form> {
        match self.parameters.iter().rposition(|parameter| *parameter == name) {
            Some(at) => Some(Form::Parameter(at)),
            None if name.is_empty() => Some(Form::Item),
            None if name == STATES => None,
            None => Some(Form::Root(PlainRoot::Variable(name.into()))),
        }
    }

    fn path(&mut self, steps: &'a [PathStep]) -> Option<Form> {
        // An array constructor at the head of a path has rules of its own, even inside brackets.
        if steps.iter().any(|step| binds_context(step) || starts_with_array(&step.node)) {
            return None;
        }
        let (mut built, rest) = match self.states_member(steps) {
            Some((form, last)) => (vec![self.step(form, &steps[last])?], &steps[last + 1..]),
            None => (Vec::new(), steps),
        };
        for step in rest {
            let form = self.form(&step.node)?;
            built.push(self.step(form, step)?);
        }
        Some(Form::Path(built))
    }

    /// What the first steps name in `$states`, and the place of the last of them.
    fn states_member(&self, steps: &[PathStep]) -> Option<(Form, usize)> {
        let name_at = |at: usize| match &steps.get(at)?.node {
            AstNode::Name(name) if steps[at - 1].stages.is_empty() => Some(name.as_str()),
            _ => None,
        };
        if !matches!(&steps.first()?.node, AstNode::Variable(name) if self.variable(name).is_none()) {
            return None;
        }
        Some(match (PlainRoot::in_states(name_at(1)?)?, name_at(2)) {
            (PlainRoot::Context, Some(member)) => (Form::ContextMember(member.into()), 2),
            (root, _) => (Form::Root(root), 1),
        })
    }

    fn step(&mut self, form: Form, step: &'a PathStep) -> Option<Step> {
        let filters = step.stages.iter().map(|stage| match (literal_index(stage), stage) {
            (Some(index), _) => Some(Filter::Index(index)),
            (None, Stage::Filter(predicate)) => self.form(predicate).map(Filter::Predicate),
            _ => None,
        });
        Some(Step { form, filters: filters.collect::<Option<_>>()? })
    }

    fn object(&mut self, pairs: &'a [(AstNode, AstNode)]) -> Option<Form> {
        if let [(key, value)] = pairs
            && !matches!(key, AstNode::String(_))
        {
            return Some(Form::Entry(Box::new([self.form(key)?, self.form(value)?])));
        }
        let mut members: Vec<(Text, Form)> = Vec::new();
        for (key, value) in pairs {
            let AstNode::String(key) = key else { return None };
            if members.iter().any(|(earlier, _)| **earlier == **key) {
                return None;
            }
            members.push((key.as_str().into(), self.form(value)?));
        }
        Some(Form::Object(members))
    }

    fn array(&mut self, items: &'a [AstNode]) -> Option<Form> {
        if let [AstNode::Binary { op: BinaryOp::Range, lhs, rhs }] = items {
            let bound = |node| number_literal(node).filter(|bound| bound.fract() == 0.0 && bound.abs() < WIDE);
            let (first, last) = (bound(lhs)? as i64, bound(rhs)? as i64);
            return (last - first < MAX_CONSTANT_RANGE)
                .then(|| Form::Literal((first..=last).map(Value::from).collect()));
        }
        let forms = items.iter().map(|item| Some((self.form(item)?, !matches!(item, AstNode::Array(_)))));
        let forms: Vec<_> = forms.collect::<Option<_>>()?;
        let literals = forms.iter().map(|(form, _)| match form {
            Form::Literal(value) if value.depth() == 0 => Some(value.clone()),
            _ => None,
        });
        Some(literals.collect::<Option<Value>>().map_or(Form::Array(forms), Form::Literal))
    }

    fn block(&mut self, statements: &'a [AstNode]) -> Option<Form> {
        let (last, bindings) = statements.split_last()?;
        let (outer, mut values) = (self.parameters.len(), Vec::new());
        for binding in bindings {
            let AstNode::Binary { op: BinaryOp::ColonEqual, lhs, rhs } = binding else { return None };
            let AstNode::Variable(name) = &**lhs else { return None };
            values.push(self.form(rhs).filter(|_| !name.is_empty())?);
            self.parameters.push(name);
        }
        let last = self.form(last)?;
        self.parameters.truncate(outer);
        Some(if values.is_empty() { last } else { Form::Block(values, Box::new(last)) })
    }

    fn call(&mut self, name: &str, arguments: &[&'a AstNode]) -> Option<Form> {
        let name = JsonataFunction::named(name).filter(|_| !self.parameters.contains(&name))?.name;
        let simple = Function::ALL.into_iter().find(|(known, _)| *known == name);
        Some(match (name, arguments) {
            (_, [argument]) if simple.is_some() => Form::Call(simple?.1, self.boxed(argument)?),
            ("map", [input, function]) => Form::Map(self.input_and_body(input, function)?),
            ("filter", [input, function]) => Form::Filter(self.input_and_body(input, function)?),
            ("each", [input, function]) => Form::Each(self.input_and_body(input, function)?),
            ("sift", [input, function]) => Form::Sift(self.input_and_body(input, function)?),
            ("reduce", [input, function, initial]) => {
                Form::Reduce(Box::new([self.form(input)?, self.body(function, 2)?, self.form(initial)?]))
            }
            ("contains" | "match" | "split" | "replace", [text, AstNode::Regex { pattern, flags }, rest @ ..]) => {
                let pattern = Box::new(Pattern::new(pattern, flags, self.patterns)?);
                self.patterns += 1;
                Form::Search(name, pattern, self.forms(&[&[*text], rest].concat())?)
            }
            _ if functions::NAMES.split(' ').any(|known| known == name) => Form::Builtin(name, self.forms(arguments)?),
            _ => return None,
        })
    }

    fn forms(&mut self, nodes: &[&'a AstNode]) -> Option<Vec<Form>> {
        nodes.iter().map(|node| self.form(node)).collect()
    }

    fn input_and_body(&mut self, input: &'a AstNode, function: &'a AstNode) -> Option<Box<[Form; 2]>> {
        Some(Box::new([self.form(input)?, self.body(function, 1)?]))
    }

    /// The body of a function that is written in place. It is given two arguments, and must name the `least` of them.
    fn body(&mut self, function: &'a AstNode, least: usize) -> Option<Form> {
        let AstNode::Lambda { params, body, signature: None, .. } = function else { return None };
        let outer = self.parameters.len();
        self.parameters.extend(params.iter().map(String::as_str));
        // No variable has a space for its name.
        self.parameters.resize(outer + 2, " ");
        let body = self.form(body);
        self.parameters.truncate(outer);
        body.filter(|_| (least..=2).contains(&params.len()))
    }
}

fn starts_with_array(node: &AstNode) -> bool {
    match node {
        AstNode::Block(statements) => statements.iter().any(starts_with_array),
        node => matches!(node, AstNode::Array(_)),
    }
}
