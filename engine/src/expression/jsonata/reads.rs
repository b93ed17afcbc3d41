//! What an expression reads from outside itself, found without running it.

use jsonata_core::ast::{AstNode, BinaryOp, PathStep, Stage};
use rustc_hash::FxHashSet;

use super::syntax::literal_index;
use super::{JsonataFunction, StatesFields};
use crate::expression::Environment;
use crate::value::{Text, Value};

pub(super) const STATES: &str = "states";

/// A place named by keys alone, such as `$states.result.Items[0].id`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PlainPath {
    pub root: PlainRoot,
    pub keys: Vec<PlainKey>,
}

/// Where a [`PlainPath`] starts: at a member of `$states`, or at a workflow variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PlainRoot {
    Input,
    Result,
    ErrorOutput,
    Context,
    Variable(Text),
}

/// One step of a [`PlainPath`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PlainKey {
    Name(Text),
    /// A negative one counts from the end.
    Index(i64),
}

impl PlainRoot {
    /// Each member of `$states`, by name.
    pub(super) const STATES: [(&str, PlainRoot); 4] = [
        ("input", PlainRoot::Input),
        ("result", PlainRoot::Result),
        ("errorOutput", PlainRoot::ErrorOutput),
        ("context", PlainRoot::Context),
    ];

    pub(super) fn in_states(member: &str) -> Option<PlainRoot> {
        Self::STATES.into_iter().find(|(name, _)| *name == member).map(|(_, root)| root)
    }

    pub(super) fn value(&self, environment: &dyn Environment) -> Option<Value> {
        match self {
            PlainRoot::Input => Some(environment.state_input().clone()),
            PlainRoot::Result => environment.result().cloned(),
            PlainRoot::ErrorOutput => environment.error_output().cloned(),
            PlainRoot::Context => Some(environment.context()),
            PlainRoot::Variable(name) => environment.variable(name).cloned(),
        }
    }
}

/// A use of a variable that the expression does not bind itself. Nothing outside `keys` is touched.
pub(super) struct Read {
    pub variable: Text,
    pub keys: Vec<PlainKey>,
    pub is_call: bool,
}

#[derive(Default)]
pub(super) struct Reads {
    pub list: Vec<Read>,
    /// The pattern of each regular expression.
    pub patterns: Vec<String>,
    /// Messages for the references to an input document, which AWS does not have.
    refusals: Vec<String>,
}

impl Reads {
    pub(super) fn of(root: &AstNode) -> Reads {
        let mut finder = Finder { reads: Reads::default(), bound: Vec::new() };
        finder.node(root, true);
        finder.reads
    }

    pub(super) fn unsupported(&self, available: StatesFields) -> Vec<String> {
        let is_available = |member: &str| match PlainRoot::in_states(member) {
            Some(PlainRoot::Result) => available.result,
            Some(PlainRoot::ErrorOutput) => available.error_output,
            root => root.is_some(),
        };
        let missing = self.list.iter().filter_map(|read| match read.keys.first() {
            Some(PlainKey::Name(member)) if read.variable == STATES && !is_available(member) => {
                Some(format!("Field '$states.{member}' does not exist."))
            }
            _ => None,
        });
        distinct(self.refusals.iter().cloned().chain(missing))
    }

    pub(super) fn plain_paths(&self) -> Vec<PlainPath> {
        distinct(self.of_data().filter_map(|read| match &read.keys[..] {
            keys if read.variable != STATES => {
                Some(PlainPath { root: PlainRoot::Variable(read.variable.clone()), keys: keys.to_vec() })
            }
            [PlainKey::Name(member), keys @ ..] => {
                Some(PlainPath { root: PlainRoot::in_states(member)?, keys: keys.to_vec() })
            }
            _ => None,
        }))
    }

    fn of_data(&self) -> impl Iterator<Item = &Read> {
        self.list.iter().filter(|read| !(read.is_call && JsonataFunction::named(&read.variable).is_some()))
    }
}

fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = FxHashSet::default();
    items.filter(|item| seen.insert(item.clone())).collect()
}

/// Whether the step takes part in `@`, `#` or `%`, which let later steps see more than its own result.
pub(super) fn binds_context(step: &PathStep) -> bool {
    step.is_tuple || step.focus.is_some() || step.index_var.is_some() || step.ancestor_label.is_some()
}

struct Finder<'a> {
    reads: Reads,
    /// The names that the expression has surely bound at this point.
    bound: Vec<&'a str>,
}

impl<'a> Finder<'a> {
    /// `top` is whether `$` would be the input document here.
    fn node(&mut self, node: &'a AstNode, top: bool) {
        match node {
            AstNode::Name(name) => self.document(name, top),
            AstNode::Variable(name) if name.is_empty() => self.document("$", top),
            AstNode::Variable(name) => self.read(name, Vec::new(), false),
            AstNode::ParentVariable(_) => self.reads.refusals.push("Reference to '$$' is not supported.".into()),
            AstNode::Regex { pattern, .. } => self.reads.patterns.push(pattern.clone()),
            AstNode::Path { steps } => self.path(steps, top),
            AstNode::Binary { op: BinaryOp::ColonEqual, rhs: inner, .. }
            | AstNode::Unary { operand: inner, .. }
            | AstNode::FunctionApplication(inner) => self.node(inner, top),
            AstNode::Binary { lhs, rhs, .. } => self.nodes([&**lhs, rhs], top),
            AstNode::Function { name, args, is_builtin } => {
                if *is_builtin {
                    self.read(name, Vec::new(), true)
                } else {
                    self.document(name, top)
                }
                self.nodes(args, top);
            }
            AstNode::Call { procedure, args } => self.nodes([&**procedure].into_iter().chain(args), top),
            AstNode::Lambda { params, body, .. } => self.scope(|finder| {
                finder.bound.extend(params.iter().map(String::as_str));
                finder.node(body, top);
            }),
            AstNode::Block(statements) => self.scope(|finder| finder.block(statements, top)),
            AstNode::Array(items) | AstNode::ArrayGroup(items) => self.nodes(items, top),
            AstNode::Object(pairs) => self.nodes(pairs.iter().flat_map(|(key, value)| [key, value]), top),
            AstNode::Conditional { condition, then_branch, else_branch } => {
                self.nodes([&**condition, then_branch].into_iter().chain(else_branch.as_deref()), top);
            }
            AstNode::ObjectTransform { input, pattern } => {
                self.node(input, top);
                self.nodes(pattern.iter().flat_map(|(key, value)| [key, value]), false);
            }
            AstNode::Sort { input, terms } => {
                self.node(input, top);
                self.nodes(terms.iter().map(|(term, _)| term), false);
            }
            AstNode::Transform { location, update, delete } => {
                self.nodes([&**location, update].into_iter().chain(delete.as_deref()), false);
            }
            _ => {}
        }
    }

    fn nodes(&mut self, nodes: impl IntoIterator<Item = &'a AstNode>, top: bool) {
        nodes.into_iter().for_each(|node| self.node(node, top));
    }

    fn scope(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.bound.len();
        visit(self);
        self.bound.truncate(outer);
    }

    fn block(&mut self, statements: &'a [AstNode], top: bool) {
        for statement in statements {
            let AstNode::Binary { op: BinaryOp::ColonEqual, lhs, rhs } = statement else {
                self.node(statement, top);
                continue;
            };
            let name = if let AstNode::Variable(name) = &**lhs { Some(name.as_str()) } else { None };
            // A function sees its own name; any other value is computed first.
            self.bound.extend(name.filter(|_| matches!(**rhs, AstNode::Lambda { .. })));
            self.node(rhs, top);
            self.bound.extend(name);
        }
    }

    fn path(&mut self, steps: &'a [PathStep], top: bool) {
        self.scope(|finder| {
            for (at, step) in steps.iter().enumerate() {
                match &step.node {
                    AstNode::Variable(name) if !name.is_empty() => finder.read(name, plain_keys(&steps[at..]), false),
                    node => finder.node(node, top && at == 0),
                }
                finder.bound.extend(step.focus.iter().chain(&step.index_var).map(String::as_str));
                for stage in &step.stages {
                    if let Stage::Filter(predicate) = stage {
                        finder.node(predicate, false);
                    }
                }
            }
        });
    }

    fn read(&mut self, name: &str, keys: Vec<PlainKey>, is_call: bool) {
        if !self.bound.contains(&name) {
            self.reads.list.push(Read { variable: name.into(), keys, is_call });
        }
    }

    fn document(&mut self, name: &str, top: bool) {
        if top {
            self.reads.refusals.push(format!("Reference to '{name}' at the top level is not supported."));
        }
    }
}

/// The keys that follow the variable in the first step.
fn plain_keys(steps: &[PathStep]) -> Vec<PlainKey> {
    let mut keys = Vec::new();
    for (at, step) in steps.iter().enumerate().take_while(|(_, step)| !binds_context(step)) {
        match &step.node {
            _ if at == 0 => {}
            AstNode::Name(name) => keys.push(PlainKey::Name(name.as_str().into())),
            _ => break,
        }
        for stage in step.stages.iter().filter(|stage| **stage != Stage::KeepArray) {
            let Some(index) = literal_index(stage) else { return keys };
            keys.push(PlainKey::Index(index));
        }
    }
    keys
}
