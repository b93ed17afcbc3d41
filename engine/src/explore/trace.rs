//! Follows the attempts that the interpreter recorded, and works out where their data came from.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::chart::Chart;
use super::data::{Move, Source};
use super::origin::Origin;
use super::plan::Behaviour;
use super::run::{Halt, Run};
use super::scene::{self, Scene};
use crate::definition::{Language, Map, PathField, StateId, StateKind};
use crate::execution::{Ending, Execution, MapRun, Route, Stage, TaskKind};
use crate::value::Value;

/// A scene for each attempt, flow by flow. A Parallel or Map comes before what is in it.
pub fn scenes<'a>(run: &'a Run, chart: &'a Chart) -> Vec<Scene<'a>> {
    let mut scenes = Vec::new();
    let (execution, input) = (run.execution(), Origin::outside(Source::Input, run.plan.world()));
    let mut pass = Pass::first(execution.machine().program.start, input.clone());
    if let Some(from) = &run.plan.from {
        (pass.input, pass.variables) = (from.input.clone(), from.variables.clone());
    }
    _ = Tracer::new(run, chart, execution, &input, &mut scenes).flow(pass);
    if let Halt::Rejoins(index) = run.halt {
        scenes.truncate(index);
    }
    scenes
}

/// The output of a flow or the result of a state; or else its error output, if it got as far as failing.
type Traced = Result<Origin, Option<Origin>>;

/// One pass through a flow.
struct Pass {
    start: StateId,
    iteration: Vec<u32>,
    input: Origin,
    variables: Origin,
    /// Attempts from this index on are of a later pass.
    end: usize,
}

impl Pass {
    /// Of a whole execution.
    fn first(start: StateId, input: Origin) -> Pass {
        Pass { start, iteration: Vec::new(), input, variables: Origin::default(), end: usize::MAX }
    }
}

struct Tracer<'a, 's> {
    run: &'a Run,
    chart: &'a Chart,
    execution: &'a Execution,
    context: Origin,
    /// The attempts that are still to be followed, by flow and iteration.
    attempts: FxHashMap<(StateId, Vec<u32>), VecDeque<usize>>,
    map_runs: Vec<&'a MapRun>,
    scenes: &'s mut Vec<Scene<'a>>,
}

impl<'a, 's> Tracer<'a, 's> {
    fn new(
        run: &'a Run,
        chart: &'a Chart,
        execution: &'a Execution,
        input: &Origin,
        scenes: &'s mut Vec<Scene<'a>>,
    ) -> Self {
        let mut attempts = FxHashMap::<_, VecDeque<_>>::default();
        for (index, attempt) in execution.attempts().iter().enumerate() {
            attempts
                .entry((chart.flow(attempt.visit.state), attempt.visit.iteration.indexes()))
                .or_default()
                .push_back(index);
        }
        let (context, map_runs) = (scene::context(input), execution.map_runs().iter().collect());
        Tracer { run, chart, execution, context, attempts, map_runs, scenes }
    }

    fn flow(&mut self, mut pass: Pass) -> Traced {
        let key = (pass.start, pass.iteration.clone());
        let (mut traced, mut rounds) = (Err(None), FxHashMap::<_, u32>::default());
        while let Some(queue) = self.attempts.get_mut(&key)
            && let Some(index) = queue.front().copied().filter(|index| *index < pass.end)
        {
            queue.pop_front();
            let end = queue.front().map_or(pass.end, |next| pass.end.min(*next));
            let visit = &self.execution.attempts()[index].visit;
            let entries = rounds.entry(visit.state).or_default();
            *entries += u32::from(visit.retry_count == 0);
            traced = self.attempt(index, entries.saturating_sub(1), &mut pass, end);
        }
        traced
    }

    fn attempt(&mut self, index: usize, round: u32, pass: &mut Pass, end: usize) -> Traced {
        let mut scene = Scene {
            execution: self.execution,
            attempt: &self.execution.attempts()[index],
            index,
            round,
            context: self.context.clone(),
            variables: pass.variables.clone(),
            input: pass.input.clone(),
            effective: Origin::default(),
            result: Origin::default(),
            error_output: Origin::default(),
            placed: Origin::default(),
            items: Origin::default(),
            item: None,
        };
        scene.effective = scene.select(&scene.state().input_path, &scene.input);
        if let StateKind::Map(map) = &scene.state().kind {
            scene.items = self.items(&scene, map);
        }
        let slot = self.scenes.len();
        self.scenes.push(scene.clone());
        match self.work(&scene, pass, end) {
            Ok(result) => scene.result = result,
            Err(error) => scene.error_output = error.unwrap_or_default(),
        }
        let has_failed = matches!(scene.attempt.ending, Some((_, Ending::Failed(_))));
        let traced = leave(&mut scene, pass).ok_or_else(|| has_failed.then(|| scene.error_output.clone()));
        self.scenes[slot] = scene;
        traced
    }

    fn work(&mut self, scene: &Scene<'a>, pass: &Pass, end: usize) -> Traced {
        let state = scene.state();
        let arguments = scene.fill_or_pass(&state.arguments, &scene.effective);
        let inner = |start, input| Pass {
            start,
            input,
            iteration: pass.iteration.clone(),
            variables: pass.variables.clone(),
            end,
        };
        match &state.kind {
            StateKind::Task(task) => self.task(scene, TaskKind::of(&task.resource), arguments),
            StateKind::Pass { result: Some(result) } => Ok(Origin::constant(result)),
            StateKind::Parallel { branches } => join(
                Origin::default(),
                branches.iter().map(|start| self.flow(inner(*start, arguments.clone()))).collect(),
            ),
            StateKind::Map(map) if map.distributed.is_some() => self.map_run(scene, map),
            StateKind::Map(map) => {
                let items = scene.items.clone();
                let length = scene.attempt.stage(Stage::Items).and_then(Value::as_array).map_or(0, |items| items.len());
                let iterations = (0..length).map(|index| {
                    let mut pass = inner(map.start, select_item(scene, map, &items, index));
                    pass.iteration.push(index as u32);
                    self.flow(pass)
                });
                let outputs = iterations.collect();
                join(items, outputs)
            }
            StateKind::Fail { error, cause } => {
                let filled =
                    |field: &Option<_>| field.as_ref().map(|it| scene.fill(it, &arguments)).unwrap_or_default();
                Err(Some(Origin::object([("Error", filled(error)), ("Cause", filled(cause))])))
            }
            _ => Ok(arguments),
        }
    }

    fn task(&self, scene: &Scene, kind: TaskKind, arguments: Origin) -> Traced {
        let (id, plan) = (scene.id(), &self.run.plan);
        let source = Source::Result(id, scene.attempt.visit.number);
        let is_nested = kind != TaskKind::Event && !self.run.asked.contains(&id) && !plan.seed.is_mocked(id);
        match scene.attempt.stage(Stage::Result) {
            Some(_) if is_nested => Ok(Origin::unknown(source)),
            Some(_) if plan.seed.echoes(id) => Ok(arguments),
            Some(_) => Ok(Origin::outside(source, plan.world())),
            None if is_nested => Err(Some(Origin::object([("Cause", Origin::unknown(source))]))),
            None if matches!(plan.behaviour(id), Some(Behaviour::Fails { .. })) => {
                let failure = Origin::outside(Source::Failure(id), plan.world());
                Err(Some(Origin::object(["Error", "Cause"].map(|key| (key, failure.child(&Move::name(key)))))))
            }
            None => Err(Some(Origin::default())),
        }
    }

    fn items(&self, scene: &Scene, map: &Map) -> Origin {
        match (&map.reader, &map.items) {
            (Some(_), _) if self.run.plan.has_shelf(scene.id()) => {
                Origin::outside(Source::Items(scene.id()), self.run.plan.world())
            }
            (Some(_), _) => Origin::default(),
            (None, Some(template)) => scene.fill(template, &scene.effective),
            (None, None) => scene.select(&map.items_path, &scene.effective),
        }
    }

    fn map_run(&mut self, scene: &Scene<'a>, map: &Map) -> Traced {
        let is_own = |run: &&MapRun| run.state == scene.id() && run.started_at == scene.attempt.started_at;
        let run = self.map_runs.remove(self.map_runs.iter().position(is_own).ok_or(None)?);
        let (items, simulator) = (scene.items.clone(), self.run.simulator());
        let (mut next_item, mut outputs) = (0, Vec::new());
        for child in &run.children {
            let indexes = next_item..next_item + child.item_count;
            next_item = indexes.end;
            let mut selected: Vec<_> = indexes.map(|index| select_item(scene, map, &items, index)).collect();
            let input = match &map.batcher {
                Some(batcher) => {
                    let shared =
                        batcher.batch_input.as_ref().map(|it| ("BatchInput", scene.fill(it, &scene.effective)));
                    Origin::object(shared.into_iter().chain([("Items", Origin::array(items.clone(), selected))]))
                }
                None => selected.pop().unwrap_or_default(),
            };
            let execution = simulator.execution(simulator.find_by_key(child.key).ok_or(None)?);
            let mut tracer = Tracer::new(self.run, self.chart, execution, &input, self.scenes);
            let traced = tracer.flow(Pass::first(map.start, input));
            // A failure that is tolerated stands where the child's output would.
            outputs.push(traced.unwrap_or_default());
        }
        Ok(match &map.writer {
            None => Origin::array(items, outputs),
            Some(writer) if writer.arguments.is_none() => Origin::computed("", vec![Origin::array(items, outputs)]),
            Some(_) => Origin::default(),
        })
    }
}

fn select_item(scene: &Scene, map: &Map, items: &Origin, index: usize) -> Origin {
    let item = items.child(&Move::Index(index as i32));
    let Some(selector) = &map.item_selector else { return item };
    scene.with_item(item, None).fill(selector, &scene.effective)
}

fn join(length: Origin, outputs: Vec<Traced>) -> Traced {
    let failure = outputs.iter().find_map(|output| output.as_ref().err()?.clone());
    outputs.into_iter().collect::<Result<_, _>>().map(|items| Origin::array(length, items)).map_err(|_| failure)
}

/// The state's output, which the pass goes on with, if the attempt got that far.
fn leave(scene: &mut Scene, pass: &mut Pass) -> Option<Origin> {
    let (state, route) = (scene.state(), scene.route().unwrap_or(Route::Next));
    let (exit, is_caught, outcome) = (route.exit(state), scene.is_caught(), scene.outcome().clone());
    let result = if is_caught { outcome.clone() } else { scene.fill_or_pass(&state.result_selector, &outcome) };
    scene.placed = match &exit.result_path {
        PathField::Whole => result,
        PathField::Path(path) => {
            scene.input.with(&path.leading_steps().iter().map(Move::from).collect::<Vec<_>>(), result)
        }
        PathField::Null | PathField::Unfilled(_) => scene.input.clone(),
    };
    scene.route()?;
    for (name, template) in &exit.assign {
        pass.variables = pass.variables.with(&[Move::Name(name.clone())], scene.fill(template, &outcome));
    }
    pass.input = match state.language {
        Language::Jsonata => scene.fill_or_pass(&exit.output, &outcome),
        Language::JsonPath if is_caught => scene.placed.clone(),
        Language::JsonPath => scene.select(&state.output_path, &scene.placed),
    };
    Some(pass.input.clone())
}
