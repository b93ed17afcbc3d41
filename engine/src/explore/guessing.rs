//! Tries one kind of value after another, where nothing says what an expression needs.

use super::blame::{Signature, Trouble};
use super::plan::Plan;
use super::run::Run;
use super::scene::Scene;
use crate::definition::StateId;
use crate::execution::Route;

pub struct Guessing {
    /// Of the trouble to get past.
    pub signature: Signature,
    /// Last first.
    pub plans: Vec<Plan>,
    /// To be run again, and to stand, if none of them helps.
    pub original: Plan,
    /// The routes that were taken before the trouble.
    way: Vec<(StateId, Route)>,
}

impl Guessing {
    pub fn new(signature: Signature, plans: Vec<Plan>, run: &Run, scenes: &[Scene]) -> Guessing {
        let before = scenes.iter().take_while(|scene| scene.id() != signature.0);
        let turns =
            before.filter_map(Scene::turn).filter(|(_, route)| matches!(route, Route::Rule(_) | Route::Default));
        let plans = plans.iter().map(Plan::whole).collect();
        Guessing { signature, plans, original: run.plan.whole(), way: turns.collect() }
    }

    /// Whether a run with one of the guesses has the same trouble, or avoids it only by going another way.
    pub fn has_failed(&self, scenes: &[Scene], troubles: &[Trouble]) -> bool {
        troubles.iter().any(|trouble| trouble.signature() == self.signature)
            || !scenes.iter().any(|scene| scene.id() == self.signature.0)
            || !self.way.iter().all(|turn| scenes.iter().any(|scene| scene.turn() == Some(*turn)))
    }
}
