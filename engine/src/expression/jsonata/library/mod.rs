//! Evaluation by the library, which has no step limit, knows only doubles and would read the real clock.
//!
//! Its syntax tree is rewritten once, so that it calls a [`Hook`] wherever work can repeat or a value can grow, for
//! each operator, and around each built-in function. The hooks share a [`Run`].

mod added;
mod arithmetic;
mod calls;
mod convert;
mod dates;
mod desugar;
mod hooks;
mod meter;
mod operators;
mod patterns;
mod pictures;
mod rewrite;
mod transform;
mod urls;
mod wording;

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use jsonata_core::ast::AstNode;
use jsonata_core::evaluator::{Context, Evaluator, EvaluatorError, EvaluatorOptions};
use jsonata_core::value::JValue;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::numbers::StandIns;
use super::reads::Reads;
use super::syntax::Tree;
use crate::expression::{Environment, Random};
use crate::value::Value;
use crate::value::time::Millis;
pub(super) use added::keys_differ;
pub(super) use arithmetic::round;
use calls::Call;
pub(super) use convert::export_number;
use convert::{Converter, Need};
use hooks::Hook;
use meter::{Meter, price};
pub(super) use patterns::{PatternCost, translate};

/// The library's own count of nesting, in which hooks count too. AWS's limit comes first; this one guards the stack.
const MAX_LIBRARY_DEPTH: usize = 450;

/// Why there is no value. It is displayed as the end of AWS's cause.
#[derive(Debug, PartialEq)]
pub(super) enum Failure {
    /// With jsonata-js's code and sentence.
    Thrown(String),
    Limit(String),
    Nothing,
    Function,
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failure::Thrown(message) => write!(formatter, "threw an error during evaluation. {message}"),
            Failure::Limit(message) => write!(formatter, "threw an error during evaluation: {message}"),
            Failure::Nothing => formatter.write_str("returned nothing (undefined)."),
            Failure::Function => formatter.write_str("returned an unsupported result type."),
        }
    }
}

type Outcome<T = JValue> = Result<T, Failure>;

fn thrown<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Failure::Thrown(message.into()))
}

/// An expression made ready for the library.
pub(super) struct Program {
    root: AstNode,
    /// What it needs of each variable. The tree starts by binding them, in this order.
    needs: Vec<Need>,
    literals: StandIns,
    pattern_cost: PatternCost,
}

impl Program {
    pub(super) fn new(tree: &Tree, reads: &Reads) -> Program {
        let needs = Need::of(reads);
        let pattern_cost = PatternCost::of(&reads.patterns);
        Program {
            root: rewrite::meter(&tree.root, &needs, pattern_cost),
            needs,
            literals: tree.literals.clone(),
            pattern_cost,
        }
    }

    /// It adds what it did to `work`.
    pub(super) fn evaluate(&self, environment: &mut dyn Environment, work: &mut u64) -> Outcome<Value> {
        HOST.with_borrow_mut(|host| host.evaluate(self, environment, work))
    }
}

/// The state of one evaluation.
struct Run {
    inputs: Vec<JValue>,
    meter: Meter,
    numbers: StandIns,
    pattern_cost: PatternCost,
    now: Millis,
    random: Random,
    /// Those that we have compiled ourselves, by pattern and flags.
    regexes: FxHashMap<(Rc<str>, Rc<str>), Regex>,
    /// The calls that are under way, innermost last.
    calls: Vec<Call>,
    /// What the last sort key lost by being a double.
    residue: f64,
    /// Why a hook stopped the evaluation.
    failure: Option<Failure>,
}

impl Run {
    fn new(now: Millis, random: Random) -> Run {
        Run {
            inputs: Vec::new(),
            meter: Meter::new(),
            numbers: StandIns::default(),
            pattern_cost: PatternCost::default(),
            now,
            random,
            regexes: FxHashMap::default(),
            calls: Vec::new(),
            residue: 0.0,
            failure: None,
        }
    }
}

/// An evaluator with the hooks registered, which is dear enough to keep. No result depends on what it ran before.
struct Host {
    evaluator: Evaluator,
    run: Rc<RefCell<Run>>,
    converter: Converter,
}

thread_local! {
    static HOST: RefCell<Host> = RefCell::new(Host::new());
}

impl Host {
    fn new() -> Host {
        let options = EvaluatorOptions { max_stack_depth: Some(MAX_LIBRARY_DEPTH), ..EvaluatorOptions::default() };
        let mut evaluator = Evaluator::with_options(Context::new(), options);
        let run = Rc::new(RefCell::new(Run::new(0, Random::new(0))));
        for &hook in Hook::ALL {
            let run = run.clone();
            let function = move |arguments: &[JValue]| {
                let run = &mut *run.borrow_mut();
                hook.run(run, arguments).map_err(|failure| {
                    run.failure = Some(failure);
                    EvaluatorError::EvaluationError(String::new())
                })
            };
            evaluator.register_fn(hook.name(), function).expect("no built-in has a hook's name");
        }
        Host { evaluator, run, converter: Converter::default() }
    }

    fn evaluate(&mut self, program: &Program, environment: &mut dyn Environment, work: &mut u64) -> Outcome<Value> {
        let mut run = Run::new(environment.now(), environment.random().clone());
        run.numbers = program.literals.clone();
        run.pattern_cost = program.pattern_cost;
        run.inputs =
            program.needs.iter().map(|need| self.converter.input(need, environment, &mut run.numbers)).collect();
        let read = self.converter.take_read().inspect_err(|_| self.converter.finish(&run.numbers))?;
        let idle = self.run.replace(run);
        let result = self.evaluator.evaluate(&program.root, &JValue::Undefined);
        let mut run = self.run.replace(idle);
        let outcome = match result {
            Ok(JValue::Undefined) => Err(Failure::Nothing),
            Ok(value) => self.converter.output(&value, &run.numbers),
            Err(error) => Err(run.failure.take().unwrap_or_else(|| wording::reword(error.message(), &run))),
        };
        self.converter.finish(&run.numbers);
        *environment.random() = run.random;
        *work += price::EVALUATION + read * price::BYTE + run.meter.burnt();
        outcome
    }
}
