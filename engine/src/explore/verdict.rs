//! What one run has shown.

use rustc_hash::FxHashSet;

use super::blame::{Blame, Evidence, Signature, Trouble, failure_of};
use super::data::Source;
use super::ledger::{Kind, Note};
use super::plan::Plan;
use super::run::{Halt, Run, has_timeout};
use super::scene::Scene;
use super::shelf::Shelf;
use crate::definition::{StateId, StateKind};
use crate::execution::{Objects, Route};

pub enum Verdict {
    /// The run stands, with these findings. With none, it shows only where to fork.
    Stands(Vec<Note>),
    /// It failed on made-up data, and this plan has better.
    Mend(Box<Plan>),
    /// It failed on made-up data, and one of these plans may get past the trouble with this signature.
    Guess(Signature, Vec<Plan>),
}

pub struct Judge<'a> {
    pub run: &'a Run,
    pub evidence: Evidence<'a>,
    /// What the project and the scenario give.
    pub objects: [&'a Objects; 2],
    /// The signatures of troubles that no guess has got past.
    pub hopeless: &'a FxHashSet<Signature>,
    /// The states that hold a stand-in for a placeholder.
    pub stood_in: &'a [StateId],
}

impl Judge<'_> {
    pub fn verdict(&self, troubles: &[Trouble]) -> Verdict {
        let plan = &self.run.plan;
        if let Some(shelf) = self.evidence.scenes.iter().find_map(|scene| self.empty_shelf(scene)) {
            return Verdict::Mend(plan.with_shelf(shelf).into());
        }
        let mut notes = Vec::new();
        for trouble in troubles {
            let culprit = match trouble.blame(self.evidence) {
                Blame::Mend(edits) => return Verdict::Mend(plan.with_edits(edits).into()),
                Blame::Guess(options, _) if !options.is_empty() && !self.hopeless.contains(&trouble.signature()) => {
                    let plans = options.into_iter().rev().map(|edits| plan.with_edits(edits));
                    return Verdict::Guess(trouble.signature(), plans.collect());
                }
                Blame::Unmatched => return Verdict::Stands(self.unmatched(trouble).into_iter().collect()),
                Blame::Guess(_, culprit) => culprit,
                Blame::Definition => None,
            };
            match culprit.or(self.stood_in.contains(&trouble.scene.id()).then_some(Source::Surroundings)) {
                // Whatever follows may be due to the same data.
                Some(source) => return Verdict::Stands([notes, vec![self.need(trouble, source)]].concat()),
                None => notes.extend((!self.is_expected(trouble)).then(|| fault(trouble))),
            }
        }
        let failure = self.run.execution().failure();
        if !notes.iter().any(|note| Some(&note.failure) == failure) {
            notes.extend(self.outcome());
        }
        Verdict::Stands(notes)
    }

    /// The place of an object that a reader missed, and that nobody has given or meant to be missing.
    fn empty_shelf(&self, scene: &Scene) -> Option<Shelf> {
        let StateKind::Map(map) = &scene.state().kind else { return None };
        let (reader, plan) = (map.reader.as_ref()?, &self.run.plan);
        failure_of(scene).filter(|failure| failure.is("States.ItemReaderFailed"))?;
        let is_known =
            |shelf: &Shelf| plan.shelves.contains(shelf) || self.objects.iter().any(|it| shelf.is_stocked(reader, it));
        Shelf::of(scene).filter(|shelf| !is_known(shelf))
    }

    /// Whether a catcher is there for just this error.
    fn is_expected(&self, trouble: &Trouble) -> bool {
        let Evidence { chart, scenes, .. } = self.evidence;
        let is_around = |scene: &&Scene| chart.lineage(trouble.scene.id()).any(|id| id == scene.id());
        scenes.iter().filter(is_around).any(|scene| match scene.route() {
            Some(Route::Catcher(index)) => scene.state().catchers[index].errors.iter().any(|it| trouble.failure.is(it)),
            _ => false,
        })
    }

    /// It is an ending only if the data was derived to match no rule, and so is of the types that the rules compare.
    fn unmatched(&self, trouble: &Trouble) -> Option<Note> {
        let (id, name) = (trouble.scene.id(), &trouble.scene.state().name);
        self.run
            .plan
            .aim
            .as_ref()
            .filter(|aim| (aim.0, aim.1) == (id, Route::Default) && self.run.halt == Halt::Ended)?;
        Some(note(Kind::Ending, trouble, format!("Fails at \"{name}\" if no rule matches, for it has no Default")))
    }

    fn need(&self, trouble: &Trouble, source: Source) -> Note {
        let name = |id| &self.run.execution().state(id).name;
        let wanted = match source {
            Source::Input => "a real input".into(),
            Source::Result(id, _) => format!("a mock of \"{}\"", name(id)),
            Source::Failure(id) => format!("a mock of the failure of \"{}\"", name(id)),
            Source::Items(id) => format!("the object that \"{}\" reads", name(id)),
            Source::Surroundings => "real substitutions or names".into(),
        };
        note(Kind::Need, trouble, format!("\"{}\" needs {wanted}", name(trouble.scene.id())))
    }

    fn outcome(&self) -> Option<Note> {
        let (execution, Evidence { chart, scenes, .. }) = (self.run.execution(), self.evidence);
        let name = |id| &execution.state(id).name;
        match self.run.halt {
            Halt::Ended => {
                let ending = Note::of_ending(self.run, scenes, chart)?;
                let Some(refusal) = execution.refusal() else { return Some(ending) };
                let title = format!("\"{}\" cannot be run: {}", name(ending.state), refusal.message);
                Some(Note { kind: Kind::Need, title, ..ending })
            }
            Halt::Waits(id) => {
                Some(Note::new(Kind::Unbounded, id, format!("\"{}\" waits with no timeout or heartbeat", name(id))))
            }
            Halt::Repeats(id) if !has_timeout(execution) => {
                let title =
                    format!("The loop through \"{}\" goes on for as long as its answers stay the same", name(id));
                Some(Note::new(Kind::Unbounded, id, title))
            }
            Halt::Repeats(_) | Halt::TooLong => Some(Note::new(Kind::Unfinished, 0, "Goes on running".into())),
            Halt::Rejoins(_) | Halt::Spins(_) | Halt::Spent => None,
        }
    }
}

fn note(kind: Kind, trouble: &Trouble, title: String) -> Note {
    Note {
        kind,
        state: trouble.scene.id(),
        field: Some(trouble.field.clone()),
        failure: trouble.failure.clone(),
        title,
    }
}

fn fault(trouble: &Trouble) -> Note {
    let (error, name) = (trouble.failure.error.as_deref().unwrap_or_default(), &trouble.scene.state().name);
    note(Kind::Fault, trouble, format!("{error} in {} of \"{name}\"", trouble.field))
}
