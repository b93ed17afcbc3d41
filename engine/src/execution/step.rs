//! One transition: entering a state, attempting it, and the flow of data on the way in and out.

use std::rc::Rc;

use super::failure::{Catchable, Raised};
use super::scope::{Extras, Scope};
use super::thread::{Phase, ThreadId};
use super::{Ending, EventKind, Execution, Failure, MAX_PAYLOAD, Objects, Recording, Route, Stage, Status, Usage};
use crate::definition::{Exit, Language, PathField, Rule, State, StateKind};
use crate::expression::{Evaluated, Fault, FaultKind, Template};
use crate::value::{MAX_DEPTH, Object, Text, Value};

/// `Err` is the state's failure, which the caller hands to its retriers and catchers.
pub(super) type Step<T = ()> = Result<T, Box<Raised>>;

/// The output of a state, and the variables that it assigns.
pub(super) type Produced = (Value, Option<Object>);

const MAX_VARIABLE_BYTES: usize = 10 * 1024 * 1024;

/// What each variable in scope costs whenever any is assigned.
const VARIABLE_WORK: u64 = 50;
const VARIABLE_BYTES: u64 = 32;

impl Execution {
    /// Makes one transition of the branch or iteration whose turn it is.
    pub fn step(&mut self, objects: &mut Objects) {
        let Some(id) = self.ready.pop_front() else { return };
        let machine = self.start.machine.clone();
        let thread = &mut self.threads[id];
        let state = &machine.program.states[thread.visit.state as usize];
        let stepped = match std::mem::replace(&mut thread.phase, Phase::Busy) {
            Phase::Entering => self.enter(id, state),
            Phase::Starting => self.attempt(id, state, objects),
            Phase::Resolved(result) => result.and_then(|result| self.leave(id, state, Route::Next, result)),
            Phase::Collecting => self.collect(id, state, objects),
            Phase::Waiting(_) | Phase::BackingOff | Phase::Task(_) | Phase::Busy | Phase::Halted { .. } => {
                unreachable!("only a thread that can move is queued")
            }
        };
        if let Err(raised) = stepped {
            self.recover(id, state, raised);
        }
        if self.history.overflowed && self.is_running() {
            self.end(Status::Failed, Err(Failure::default()), self.event_count());
        }
    }

    /// Entering is a transition of its own, so that branches interleave as they do on AWS.
    fn enter(&mut self, id: ThreadId, state: &State) -> Step {
        if self.is_machine_deleted {
            let cause = format!("State machine {} has been deleted", self.machine().name);
            return Err(Raised::reported(Failure::new("States.Runtime", cause)));
        }
        let input = self.keeps_events().then(|| self.threads[id].visit.input.clone());
        self.record(id, || EventKind::StateEntered(input.unwrap_or_default()));
        let thread = &mut self.threads[id];
        (thread.visit.entered_at, thread.visit.entered_event) = (self.now, thread.last_event);
        self.begin_visit(id, state);
        self.wake(id, Phase::Starting);
        Ok(())
    }

    pub(super) fn begin_visit(&mut self, id: ThreadId, state: &State) {
        self.threads[id].visit.retry_count = 0;
        self.threads[id].retrier_counts.clear();
        if matches!(state.kind, StateKind::Task(_) | StateKind::Map(_)) {
            self.count_visit(id);
        }
        self.note_attempt(id);
    }

    fn attempt(&mut self, id: ThreadId, state: &State, objects: &Objects) -> Step {
        self.note_attempt(id);
        self.spend_step(&state.name)?;
        let input = self.effective_input(id, state)?;
        match &state.kind {
            StateKind::Task(task) => self.schedule_task(id, state, task, input),
            StateKind::Pass { result } => self.leave(id, state, Route::Next, result.clone().unwrap_or(input)),
            StateKind::Choice { rules } => {
                let route = self.choose(id, state, rules, &input)?;
                let route = if self.pinning.is_some() { self.pinned_route(id, state, route) } else { route };
                self.leave(id, state, route, input)
            }
            StateKind::Wait(wait) => {
                let deadline = self.wait_deadline(id, wait, &input)?;
                let deadline = self.pinned_deadline(id, state, wait, deadline);
                self.threads[id].phase = Phase::Waiting(input);
                self.set_timer(id, Some(deadline));
                Ok(())
            }
            StateKind::Parallel { branches } => self.start_parallel(id, state, branches.len(), input),
            StateKind::Map(map) => self.start_map(id, state, map, input, objects),
            StateKind::Succeed => self.leave(id, state, Route::Next, input),
            StateKind::Fail { .. } => {
                let failure = self.stated_failure(id, state, &input)?;
                Err(Raised::reported(self.pinned_failure(id, state, failure)))
            }
        }
    }

    /// The input after `InputPath`.
    #[inline(always)]
    pub(super) fn effective_input(&mut self, id: ThreadId, state: &State) -> Step<Value> {
        let input = self.threads[id].visit.input.clone();
        let selected = self.select(id, "InputPath", &state.input_path, input)?;
        if state.language == Language::JsonPath {
            self.note_stage(id, Stage::InputPath, &selected);
        }
        // A task's settings are read from its input before `Parameters`, so it applies them itself.
        if matches!(state.kind, StateKind::Task(_)) { Ok(selected) } else { self.arguments(id, state, selected) }
    }

    /// The input after `Parameters` or `Arguments`.
    #[inline]
    pub(super) fn arguments(&mut self, id: ThreadId, state: &State, input: Value) -> Step<Value> {
        match &state.arguments {
            Some(template) => self.fill_arguments(id, state, template, &input),
            None => Ok(input),
        }
    }

    #[inline(never)]
    fn fill_arguments(&mut self, id: ThreadId, state: &State, template: &Template, input: &Value) -> Step<Value> {
        let stage = if state.language == Language::Jsonata { Stage::Arguments } else { Stage::Parameters };
        let arguments = self.fill(id, stage.name(), template, input, Extras::default())?;
        self.note_stage(id, stage, &arguments);
        check_limits(&state.name, &arguments, Catchable::for_oversized(state))?;
        Ok(arguments)
    }

    pub(super) fn choose(&mut self, id: ThreadId, state: &State, rules: &[Rule], input: &Value) -> Step<Route> {
        self.evaluate(id, "Choices", input, Extras::default(), |input, scope| {
            for (index, rule) in rules.iter().enumerate() {
                if rule.condition.holds(input, scope)? {
                    return Ok(Route::Rule(index));
                }
            }
            let stuck = "Failed to transition out of the state. The state does not point to a next state.";
            state.exit.next.map(|_| Route::Default).ok_or_else(|| Fault::runtime(stuck))
        })
    }

    /// The error and cause of a Fail state.
    pub(super) fn stated_failure(&mut self, id: ThreadId, state: &State, input: &Value) -> Step<Failure> {
        let StateKind::Fail { error, cause } = &state.kind else { return Ok(Failure::default()) };
        let error = self.fail_text(id, "Error", error.as_ref(), input)?;
        Ok(Failure { error, cause: self.fail_text(id, "Cause", cause.as_ref(), input)? })
    }

    fn fail_text(
        &mut self,
        id: ThreadId,
        field: &str,
        template: Option<&Template>,
        input: &Value,
    ) -> Step<Option<Text>> {
        let Some(template) = template else { return Ok(None) };
        self.evaluate(id, field, input, Extras::default(), |input, scope| {
            match (template.evaluate(input, scope)?, template) {
                (Value::String(text), _) => Ok(Some(text)),
                (other, Template::Jsonata(expression)) => Err(expression.wrong_type("string", &other)),
                (other, _) => Err(Fault::runtime(format!(
                    "The {field}Path field refers to a value that is not a string: {other}"
                ))),
            }
        })
    }

    /// Turns the result of the state's work, or its error output, into its output.
    pub(super) fn produce(&mut self, id: ThreadId, state: &State, route: Route, result: Value) -> Step<Produced> {
        let exit = route.exit(state);
        let (extras, stage) = match route {
            Route::Catcher(_) => (Extras { error_output: Some(&result), ..Extras::default() }, Stage::ErrorOutput),
            _ => (Extras { result: Some(&result), ..Extras::default() }, Stage::Result),
        };
        self.note_stage(id, stage, &result);
        let assigned = self.assigned(id, state, exit, &result, extras)?;
        let output = match (&exit.output, state.language) {
            (Some(template), _) => self.fill(id, "Output", template, &result, extras)?,
            (None, Language::Jsonata) => result,
            (None, Language::JsonPath) => self.path_output(id, state, route, result)?,
        };
        Ok((output, assigned))
    }

    /// Ends the state with that result, and moves on by `route`.
    pub(super) fn leave(&mut self, id: ThreadId, state: &State, route: Route, result: Value) -> Step {
        let (output, assigned) = match self.pinning {
            None if self.start.recording < Recording::Inspection && state.hands_on_result(route.exit(state)) => {
                (result, None)
            }
            None => self.produce(id, state, route, result)?,
            Some(_) => self.produce_pinned(id, state, route, result)?,
        };
        check_limits(&state.name, &output, Catchable::for_oversized(state))?;
        if let Some(assigned) = &assigned {
            self.store(id, state, assigned)?;
        }
        self.note_stage(id, Stage::Output, &output);
        self.note_ending(id, || Ending::Left(route));
        self.record(id, || EventKind::StateExited { output: output.clone(), assigned: assigned.map(Rc::new) });
        let Some(next) = route.exit(state).next else {
            self.finish_thread(id, output);
            return Ok(());
        };
        let visit = &mut self.threads[id].visit;
        (visit.state, visit.input) = (next, output);
        self.wake(id, Phase::Entering);
        Ok(())
    }

    /// `ResultSelector`, `ResultPath` and `OutputPath`. A catcher has only the second.
    fn path_output(&mut self, id: ThreadId, state: &State, route: Route, mut result: Value) -> Step<Value> {
        let is_caught = matches!(route, Route::Catcher(_));
        if let Some(selector) = state.result_selector.as_ref().filter(|_| !is_caught) {
            result = self.fill(id, "ResultSelector", selector, &result, Extras::default())?;
            self.note_stage(id, Stage::ResultSelector, &result);
        }
        let placed = match &route.exit(state).result_path {
            PathField::Whole => result,
            field => {
                // The result has been paid for, and stays shared so that it is not weighed again.
                let input = self.threads[id].visit.input.clone();
                self.make(id, "ResultPath", &input, Extras::default(), |input, _| match field {
                    PathField::Path(path) => path.insert(input, result.clone()),
                    PathField::Unfilled(placeholder) => Err(Fault::unfilled(placeholder)),
                    PathField::Whole | PathField::Null => Ok(input.clone()),
                })?
            }
        };
        self.note_stage(id, Stage::ResultPath, &placed);
        if is_caught { Ok(placed) } else { self.select(id, "OutputPath", &state.output_path, placed) }
    }

    /// The right-hand sides of an `Assign`, all read before any is stored.
    fn assigned(
        &mut self,
        id: ThreadId,
        state: &State,
        exit: &Exit,
        data: &Value,
        extras: Extras,
    ) -> Step<Option<Object>> {
        if exit.assign.is_empty() {
            return Ok(None);
        }
        let whole = self.make(id, "Assign", data, extras, |data, scope: &mut Scope| {
            let mut size = 0;
            let members = exit.assign.iter().map(|(name, template)| {
                if size > MAX_VARIABLE_BYTES {
                    return Err(Fault::new(FaultKind::DataLimit, "The assigned values are too large."));
                }
                let value = template.evaluate(data, scope)?;
                size += value.size();
                Ok((name.clone(), value))
            });
            members.collect::<Evaluated<Vec<_>>>().map(Value::object)
        })?;
        self.note_stage(id, Stage::Assign, &whole);
        check_limits(&state.name, &whole, Catchable::for_oversized(state))?;
        Ok(whole.as_object().cloned())
    }

    fn store(&mut self, id: ThreadId, state: &State, assigned: &Object) -> Step {
        let variables = &mut self.threads[id].visit.variables;
        let merged: Object = match variables {
            Some(earlier) => earlier.iter().chain(assigned.iter()).cloned().collect(),
            None => assigned.clone(),
        };
        if merged.iter().map(|(_, value)| value.size()).sum::<usize>() > MAX_VARIABLE_BYTES {
            let cause = format!("The variables after the state '{}' exceed the maximum of 10 MiB in all.", state.name);
            return Err(Raised::data_limit(cause, Catchable::for_oversized(state)));
        }
        let work = VARIABLE_WORK * merged.len() as u64;
        *variables = Some(merged.clone());
        // Each attempt that is recorded for inspection keeps the variables that it saw.
        let is_kept = self.start.recording == Recording::Inspection;
        self.spend(Usage { work, memory: if is_kept { VARIABLE_BYTES * merged.len() as u64 } else { 0 } })
    }

    /// Applies `InputPath` or `OutputPath`.
    #[inline]
    fn select(&mut self, id: ThreadId, name: &str, field: &PathField, value: Value) -> Step<Value> {
        if matches!(field, PathField::Whole) { Ok(value) } else { self.select_part(id, name, field, &value) }
    }

    #[inline(never)]
    fn select_part(&mut self, id: ThreadId, name: &str, field: &PathField, value: &Value) -> Step<Value> {
        self.make(id, name, value, Extras::default(), |value, scope| match field {
            PathField::Path(path) => path.select(value, scope),
            PathField::Unfilled(placeholder) => Err(Fault::unfilled(placeholder)),
            PathField::Whole | PathField::Null => Ok(Value::empty_object()),
        })
    }

    pub(super) fn fill(
        &mut self,
        id: ThreadId,
        field: &str,
        template: &Template,
        data: &Value,
        extras: Extras,
    ) -> Step<Value> {
        self.make(id, field, data, extras, |data, scope| template.evaluate(data, scope))
    }
}

/// Refuses a value that the named state or task may not pass on.
#[inline]
pub(super) fn check_limits(name: &str, value: &Value, catchable: Catchable) -> Step {
    if value.size() > MAX_PAYLOAD {
        return Err(Raised::oversized(name, catchable));
    }
    if value.depth() > MAX_DEPTH { Err(too_deep(name, catchable)) } else { Ok(()) }
}

#[cold]
fn too_deep(name: &str, catchable: Catchable) -> Box<Raised> {
    let cause = format!("The state/task '{name}' returned a result that is nested more than {MAX_DEPTH} levels deep.");
    Raised::data_limit(cause, catchable)
}

impl State {
    /// Whether, leaving by `exit`, its result is its output and it assigns nothing.
    fn hands_on_result(&self, exit: &Exit) -> bool {
        matches!((&exit.result_path, &self.output_path), (PathField::Whole, PathField::Whole))
            && self.result_selector.is_none()
            && exit.output.is_none()
            && exit.assign.is_empty()
    }
}
