//! Finds every way in which a workflow can end, and the faults of its definition. `docs/explore.md` has the method.
//!
//! A *plan* says what the outside does. Each is run on the interpreter as a scenario, and the run is then *traced*, to
//! learn which of its data came from where. A run that failed on made-up data is *mended* and run again; any other
//! is entered in the report, and *forked* into the plans in which one task or one Choice goes another way.
//! A fork is first run only between the *junctions* around its change, and whole only if that adds to the report.
//!
//! ```
//! use std::rc::Rc;
//! use steplab::definition::MachineType;
//! use steplab::execution::Machine;
//! use steplab::explore::Explorer;
//! use steplab::scenario::Suite;
//!
//! let asl = r#"{"StartAt": "Charge", "States": {
//!     "Charge": {"Type": "Task", "Resource": "arn:aws:lambda:us-east-1:123456789012:function:charge", "End": true,
//!         "Catch": [{"ErrorEquals": ["States.ALL"], "Next": "Apologize"}]},
//!     "Apologize": {"Type": "Pass", "Parameters": {"to.$": "$.customer"}, "End": true}}}"#;
//! let suite = Suite::new(Rc::new(Machine::new("order", asl, MachineType::Standard)?));
//! let mut explorer = Explorer::new(suite.clone(), &[], Explorer::DEFAULT_MAX_RUNS)?;
//! while !explorer.work() {}
//!
//! let fault = &explorer.report().faults[0];
//! assert_eq!(fault.state, "Apologize");
//! assert!(suite.play(&fault.scenario)?.passed());
//! # Ok::<(), steplab::execution::Error>(())
//! ```

mod blame;
mod chart;
mod data;
mod edits;
mod forks;
mod formula;
mod frontier;
mod guessing;
mod junction;
mod ledger;
mod origin;
mod plan;
mod reads;
mod report;
mod run;
mod samples;
mod scene;
mod shelf;
mod solve;
mod stand_in;
mod trace;
mod verdict;
mod watch;

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde::Serialize;

pub use report::{Finding, Report};

use crate::definition::StateId;
use crate::execution::Error;
use crate::scenario::{Scenario, Suite};
use crate::value::Value;
use blame::{Evidence, Signature, Trouble};
use chart::Chart;
use frontier::Frontier;
use guessing::Guessing;
use junction::{Followed, Trail};
use ledger::{Kind, Ledger};
use plan::{Plan, Seed};
use run::{Halt, Run};
use verdict::{Judge, Verdict};

/// A search of long runs stops sooner: each run that it is allowed buys this many moments.
const MOMENTS_PER_RUN: u64 = 400;

/// A search, which its host works at run by run. To stop it, stop calling [`work`](Self::work).
pub struct Explorer {
    suite: Suite,
    chart: Chart,
    seeds: Vec<Rc<Seed>>,
    frontier: Frontier,
    followed: Followed,
    ledger: Ledger,
    /// The plan to run next, ahead of the frontier.
    mended: Option<Plan>,
    guessing: Option<Guessing>,
    hopeless: FxHashSet<Signature>,
    substitutions: BTreeMap<String, Value>,
    stood_in: Vec<StateId>,
    max_runs: usize,
    runs: usize,
    moments: u64,
    /// How many runs were cut short or could not start.
    cut_runs: usize,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "ExploreProgress"))]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub runs: usize,
    /// Runs that are planned. Each may lead to more.
    pub queued: usize,
    pub states_reached: usize,
    pub states: usize,
    pub faults: usize,
}

impl Explorer {
    pub const DEFAULT_MAX_RUNS: usize = 5_000;

    /// It starts from the suite's input and mocks, and from the input, mocks and task results of each scenario.
    /// The suite's input counts as not given if it is `{}`. An error means that one of these cannot start.
    pub fn new(suite: Suite, scenarios: &[Scenario], max_runs: usize) -> Result<Explorer, Error> {
        let seed = |scenario| suite.begin(scenario).and_then(|_| Seed::new(&suite, scenario).map(Rc::new));
        let seeds = [&Scenario::default()].into_iter().chain(scenarios).map(seed).collect::<Result<_, _>>()?;
        Ok(Explorer::of_seeds(suite, seeds, max_runs))
    }

    /// Starts from this input alone, which counts as given whatever it is, with the suite's mocks.
    pub fn of_input(suite: Suite, input: Value, max_runs: usize) -> Result<Explorer, Error> {
        let scenario = Scenario { input: Some(input), ..Scenario::default() };
        suite.begin(&scenario)?;
        let seeds = vec![Rc::new(Seed::new(&suite, &scenario)?)];
        Ok(Explorer::of_seeds(suite, seeds, max_runs))
    }

    fn of_seeds(suite: Suite, seeds: Vec<Rc<Seed>>, max_runs: usize) -> Explorer {
        let mut frontier = Frontier::default();
        seeds.iter().for_each(|seed| frontier.start(Plan::new(seed.clone())));
        Explorer {
            chart: Chart::new(&suite.machine.program),
            ledger: Ledger::new(&suite.machine),
            suite,
            seeds,
            frontier,
            followed: Followed::default(),
            mended: None,
            guessing: None,
            hopeless: FxHashSet::default(),
            substitutions: BTreeMap::new(),
            stood_in: Vec::new(),
            max_runs,
            runs: 0,
            moments: 0,
            cut_runs: 0,
        }
    }

    /// Makes one run. `true` once the search is over.
    pub fn work(&mut self) -> bool {
        let Some(plan) = (!self.is_spent()).then(|| self.next_plan()).flatten() else { return true };
        self.runs += 1;
        if let Some(whole) = self.carry_out(plan) {
            self.carry_out(whole);
        }
        false
    }

    /// How many [moments](crate::simulator::Simulator::moment) its runs have had: a measure of the work so far.
    pub fn moments(&self) -> u64 {
        self.moments
    }

    pub fn progress(&self) -> Progress {
        let states = self.ledger.coverage.summary().states;
        Progress {
            runs: self.runs,
            queued: self.queued(),
            states_reached: states.covered,
            states: states.total,
            faults: self.ledger.findings(Kind::Fault).count(),
        }
    }

    /// What has been found so far.
    pub fn report(&self) -> Report {
        let findings = |kind| self.ledger.findings(kind).cloned().collect();
        Report {
            faults: findings(Kind::Fault),
            endings: findings(Kind::Ending),
            unbounded: findings(Kind::Unbounded),
            needs: findings(Kind::Need),
            coverage: self.ledger.coverage.clone(),
            scenarios: self.ledger.cover(),
            substitutions: self.substitutions.clone(),
            runs: self.runs,
            shortfalls: self.shortfalls(),
        }
    }

    fn is_spent(&self) -> bool {
        self.runs >= self.max_runs || self.moments >= MOMENTS_PER_RUN.saturating_mul(self.max_runs as u64)
    }

    fn queued(&self) -> usize {
        self.frontier.len() + usize::from(self.mended.is_some() || self.guessing.is_some())
    }

    fn next_plan(&mut self) -> Option<Plan> {
        let Some(guessing) = &mut self.guessing else { return self.mended.take().or_else(|| self.frontier.pop()) };
        guessing.plans.pop().or_else(|| {
            let Guessing { signature, original, .. } = self.guessing.take()?;
            self.hopeless.insert(signature);
            Some(original)
        })
    }

    /// Gives the plan back, to be run whole, if a part of its run was not enough.
    fn carry_out(&mut self, plan: Plan) -> Option<Plan> {
        let chart = &self.chart;
        let joined = |run: &Run| self.followed.joined_by(&Trail::new(run, chart, &trace::scenes(run, chart)));
        let Ok(run) = Run::new(&self.suite, chart, plan, &joined) else {
            self.cut_runs += 1;
            return None;
        };
        self.moments += run.simulator().moment();
        (!self.restart_with_stand_in(&run) && !self.consider(&run)).then(|| run.plan.whole())
    }

    /// `false` if that takes the whole run.
    fn consider(&mut self, run: &Run) -> bool {
        let scenes = trace::scenes(run, &self.chart);
        let troubles: Vec<_> = scenes.iter().filter_map(|scene| Trouble::of(scene, &run.plan)).collect();
        if self.guessing.as_ref().is_some_and(|guessing| guessing.has_failed(&scenes, &troubles)) {
            return true;
        }
        self.guessing = None;
        let judge = Judge {
            run,
            evidence: Evidence { plan: &run.plan, chart: &self.chart, scenes: &scenes },
            objects: [&self.suite.objects, &run.plan.seed.scenario.objects],
            hopeless: &self.hopeless,
            stood_in: &self.stood_in,
        };
        let trail = Trail::new(run, &self.chart, &scenes);
        match judge.verdict(&troubles) {
            Verdict::Mend(plan) if trail.reaches(&plan) => self.mended = Some(trail.mend(*plan)),
            Verdict::Guess(signature, plans) if run.is_whole() => {
                self.guessing = Some(Guessing::new(signature, plans, run, &scenes))
            }
            Verdict::Stands(notes) => {
                let is_wanted = || run.plan.is_wanted_whole || self.ledger.would_gain(run, &scenes, &notes);
                if (!run.is_whole() && is_wanted()) || !self.frontier.fork(&trail) {
                    return false;
                }
                self.followed.add(&trail);
                self.cut_runs += usize::from(matches!(run.halt, Halt::TooLong | Halt::Spent));
                if run.is_whole() && run.halt != Halt::Spent {
                    self.ledger.enter(run, &scenes, &notes);
                }
            }
            Verdict::Mend(_) | Verdict::Guess(..) => return false,
        }
        true
    }

    /// `true` if the run stopped at a placeholder, and the search has begun again with a value for it.
    fn restart_with_stand_in(&mut self, run: &Run) -> bool {
        let filled = run.execution().refusal().and_then(|refusal| stand_in::fill(&self.suite.machine, refusal));
        let Some((name, value, machine)) = filled else { return false };
        let attempts = run.simulator().executions().flat_map(|(_, execution)| execution.attempts());
        let stopped = attempts.filter(|attempt| attempt.fault.is_some()).map(|attempt| attempt.visit.state);
        let fresh = Explorer::of_seeds(Suite { machine, ..self.suite.clone() }, self.seeds.clone(), self.max_runs);
        let Explorer { substitutions, stood_in, runs, moments, .. } = std::mem::replace(self, fresh);
        (self.substitutions, self.stood_in, self.runs, self.moments) = (substitutions, stood_in, runs, moments);
        self.substitutions.insert(name, value);
        self.stood_in.extend(stopped);
        true
    }

    fn shortfalls(&self) -> Vec<String> {
        let (queued, cut, needs) = (self.queued(), self.cut_runs, self.ledger.findings(Kind::Need).count());
        let why = if self.is_spent() { "reached its limit" } else { "was stopped" };
        let undecided = self.frontier.undecided().into_iter().map(|id| {
            let name = &self.suite.machine.program.states[id as usize].name;
            format!("No data could be derived for some route out of \"{name}\".")
        });
        let general = [
            (queued > 0).then(|| format!("The search {why} with runs still to make: {queued}.")),
            (cut > 0).then(|| format!("Runs that were too long to follow to their end: {cut}.")),
            (needs > 0).then(|| format!("Places where it could not go on: {needs}.")),
        ];
        general.into_iter().flatten().chain(undecided).collect()
    }
}
