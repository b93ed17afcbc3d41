//! JSONata as AWS runs it, on the `jsonata-core` library, which nothing outside this module sees.
//!
//! An expression is parsed once. Common forms are then evaluated straight on our values by [`direct`], which declines
//! whatever is unusual, errors included. The rest goes to [`library`], which meters it and keeps its integers exact.

mod catalog;
mod direct;
mod library;
mod logic;
mod numbers;
mod reads;
mod syntax;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

pub use catalog::{JSONATA_FUNCTIONS, JsonataFunction};
pub use logic::{Logic, Term};
pub use reads::{PlainKey, PlainPath, PlainRoot};

use super::{Environment, Evaluated, Fault, SyntaxError};
use crate::value::{Text, Value};
use direct::Form;
use library::{Failure, Program};
use reads::Reads;
use syntax::Tree;

/// AWS's limit on nested evaluation: each operator, bracket, path and call is a level.
const MAX_LEVELS: usize = 100;

/// Which members of `$states` exist in a field, besides `input` and `context`.
#[derive(Clone, Copy, Debug, Default)]
pub struct StatesFields {
    pub result: bool,
    pub error_output: bool,
}

/// A compiled JSONata expression.
#[derive(Clone)]
pub struct Jsonata(Rc<Compiled>);

struct Compiled {
    text: Text,
    field: Text,
    tree: Tree,
    reads: Reads,
    // Validation needs neither of these, so each is built on first use.
    form: OnceCell<Option<Form>>,
    program: OnceCell<Program>,
}

impl Jsonata {
    /// `text` is what stands between `{%` and `%}`. `field` is its place in the state, such as `Output/result`.
    pub fn parse(text: &str, field: Text) -> Result<Jsonata, SyntaxError> {
        let tree = Tree::parse(text).map_err(|message| SyntaxError { message, offset: None })?;
        let reads = Reads::of(&tree.root);
        let text = text.trim().into();
        Ok(Jsonata(Rc::new(Compiled { text, field, tree, reads, form: OnceCell::new(), program: OnceCell::new() })))
    }

    /// The expression as causes quote it.
    pub fn text(&self) -> &Text {
        &self.0.text
    }

    pub fn field(&self) -> &Text {
        &self.0.field
    }

    /// AWS's message for each thing here that it refuses as `UNSUPPORTED_JSONATA_EXPRESSION`.
    pub fn unsupported(&self, available: StatesFields) -> Vec<String> {
        self.0.reads.unsupported(available)
    }

    /// Each place in `$states` or a variable that it reads, as far as names and literal indexes lead.
    pub fn plain_paths(&self) -> Vec<PlainPath> {
        self.0.reads.plain_paths()
    }

    /// The path, if the whole expression is one plain path.
    pub fn as_plain_path(&self) -> Option<PlainPath> {
        logic::plain_path(self.form()?)
    }

    /// The expression as a condition, if it is made only of comparisons, `and`, `or`, `$not` and `$exists`.
    pub fn as_logic(&self) -> Option<Logic> {
        Logic::of(self.form()?)
    }

    /// A throw, a limit, a function and no result at all are each a fault.
    pub fn evaluate(&self, environment: &mut dyn Environment) -> Evaluated {
        let mut work = 0;
        let outcome = match self.form().and_then(|form| form.evaluate(environment, &mut work).ok()) {
            Some(found) => found.ok_or(Failure::Nothing),
            None => self.evaluate_in_library(environment, &mut work),
        };
        environment.spend(work)?;
        outcome.map_err(|failure| self.fault(failure))
    }

    /// The fault for a result that is not of the `expected` type, such as `number`.
    pub fn wrong_type(&self, expected: &str, found: &Value) -> Box<Fault> {
        let actual = found.type_name();
        self.fault(format_args!(
            "returned an unexpected result type. Expected '{expected}', but was '{actual}' for value: {found}"
        ))
    }

    /// A fault whose cause names this expression and its field, and goes on with `ending`.
    pub fn fault(&self, ending: impl fmt::Display) -> Box<Fault> {
        let Compiled { text, field, .. } = &*self.0;
        Fault::query(format!("The JSONata expression '{text}' specified for the field '{field}' {ending}"), field)
    }

    fn form(&self) -> Option<&Form> {
        self.0.form.get_or_init(|| Form::of(&self.0.tree)).as_ref()
    }

    fn evaluate_in_library(&self, environment: &mut dyn Environment, work: &mut u64) -> Result<Value, Failure> {
        self.0.program.get_or_init(|| Program::new(&self.0.tree, &self.0.reads)).evaluate(environment, work)
    }
}

impl fmt::Debug for Jsonata {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{{% {} %}}", self.0.text)
    }
}
