//! Keeps a run to the part of the workflow in which it differs from those before it.
//!
//! A *junction* is where a run enters a [leg](Chart::leg). Nothing before it can run again, so its data and the time
//! are all that the rest depends on. A fork begins at the last junction before its change, and stops at the first after
//! it from which data of that shape has been followed to an end.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::chart::Chart;
use super::origin::{Origin, fingerprint};
use super::plan::Plan;
use super::run::{Run, has_timeout};
use super::scene::Scene;
use crate::definition::StateId;
use crate::execution::Visit;

/// No run leaves out fewer attempts than this. It would save little, and whole runs make for a smaller covering set.
pub const MIN_SKIP: usize = 12;

pub struct Junction {
    pub visit: Visit,
    pub input: Origin,
    pub variables: Origin,
    /// How many steps it took to get there.
    pub steps: usize,
}

/// The junctions that one run has passed.
pub struct Trail<'a> {
    pub run: &'a Run,
    pub chart: &'a Chart,
    pub scenes: &'a [Scene<'a>],
    /// The leg of each, and its index among the scenes.
    junctions: Vec<(u32, usize)>,
}

/// The fewest steps with which a run that went on to an end has passed a junction, by its state and shape.
#[derive(Default)]
pub struct Followed(FxHashMap<u64, usize>);

impl<'a> Trail<'a> {
    pub fn new(run: &'a Run, chart: &'a Chart, scenes: &'a [Scene<'a>]) -> Trail<'a> {
        let mut junctions: Vec<_> = scenes.iter().map(|scene| chart.leg(scene.id())).zip(0..).collect();
        junctions.dedup_by_key(|(leg, _)| *leg);
        Trail { run, chart, scenes, junctions }
    }

    /// Whether the run had begun before all that a plan has just changed.
    pub fn reaches(&self, plan: &Plan) -> bool {
        self.run.plan.from.is_none() || self.last_before(plan).is_some()
    }

    /// Has a plan that is to make a difference at this state begin as late as it can.
    pub fn fork(&self, state: StateId, plan: Plan) -> Plan {
        let is_worth = |scene: &&Scene| scene.index >= MIN_SKIP || self.run.plan.from.is_some();
        let from = self.last_before(&plan).filter(is_worth).map(|scene| self.junction(scene));
        Plan { focus: Some(state), from, ..plan }
    }

    /// Has a mended plan begin as late as it can. What it skips has yet to be forked, so it is run whole in the end.
    pub fn mend(&self, plan: Plan) -> Plan {
        let Some(scene) = self.last_before(&plan).filter(|scene| scene.index >= MIN_SKIP) else { return plan };
        Plan { from: Some(self.junction(scene)), is_wanted_whole: true, ..plan }
    }

    fn junction(&self, scene: &Scene) -> Rc<Junction> {
        let (visit, steps) = (scene.attempt.visit.clone(), self.run.steps_before(scene));
        Rc::new(Junction { visit, input: scene.input.clone(), variables: scene.variables.clone(), steps })
    }

    fn last_before(&self, plan: &Plan) -> Option<&Scene<'a>> {
        let first = plan.changed.iter().map(|state| state.map(|state| self.chart.leg(state))).min()??;
        let count = self.junctions.partition_point(|(leg, _)| *leg <= first);
        self.junctions[..count].last().map(|(_, index)| &self.scenes[*index])
    }

    /// The junctions after all that is particular to the plan: the index of the scene, its key and its steps.
    fn onward(&self) -> impl Iterator<Item = (usize, u64, usize)> {
        let (plan, last) = (&self.run.plan, self.run.plan.last_leg(self.chart));
        self.junctions.iter().filter(move |(leg, _)| Some(*leg) > last).map(|&(_, index)| {
            let scene = &self.scenes[index];
            let time = has_timeout(scene.execution).then_some(scene.attempt.started_at);
            let key = fingerprint((Rc::as_ptr(&plan.seed), scene.id(), scene.shape(), time));
            (index, key, self.run.steps_before(scene))
        })
    }
}

impl Followed {
    pub fn add(&mut self, trail: &Trail) {
        if trail.run.ends() {
            for (_, key, steps) in trail.onward() {
                let fewest = self.0.entry(key).or_insert(steps);
                *fewest = steps.min(*fewest);
            }
        }
    }

    /// The index of the scene from which on a run has nothing new to show, not even a shorter way.
    pub fn joined_by(&self, trail: &Trail) -> Option<usize> {
        let mut onward = trail.onward();
        onward.find(|(_, key, steps)| self.0.get(key).is_some_and(|fewest| fewest <= steps)).map(|(index, ..)| index)
    }
}
