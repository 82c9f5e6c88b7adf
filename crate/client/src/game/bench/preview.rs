//! Keeps our own ghost up with a line that changes as the player aims or types.

use cairn_room::Participant;
use cairn_room::commands::{Executor, Stance};
use cairn_sync::Now;
use cairn_world::Bounds;
use glam::IVec3;

use super::friends::Parcel;
use super::ghost::Ghost;
use crate::scene::Scene;

/// A brush reads this far past what it writes.
const READ_MARGIN: u16 = 4;

/// All that a ghost depends on, besides the world.
#[derive(Clone, PartialEq)]
pub(super) struct Plan {
    /// Without the words that the aim gives.
    pub stem: String,
    pub kit_version: u64,
    pub line: String,
    pub stance: Stance,
    /// Where a paste goes, if its ghost may be slid along until the new one is ready.
    pub corner: Option<IVec3>,
}

impl Plan {
    fn is_akin(&self, other: &Self) -> bool {
        (&self.stem, self.kit_version, self.stance.held)
            == (&other.stem, other.kit_version, other.stance.held)
    }
}

/// What a plan has come to.
#[derive(Default)]
pub(super) struct Outcome {
    /// Around all that it writes, or else the selection that it would make.
    pub bounds: Option<Bounds>,
    pub problem: Option<String>,
}

struct Making {
    plan: Plan,
    /// Until it has given all its edits.
    sketcher: Option<Executor>,
    ghost: Ghost,
    parcel: Parcel,
    outcome: Outcome,
}

#[derive(Default)]
pub(super) struct Preview {
    making: Option<Box<Making>>,
    shown: Option<(Plan, Outcome)>,
    /// Whether the world has changed under it.
    is_stale: bool,
}

impl Preview {
    /// Of the latest plan that is like this one.
    pub fn outcome(&self, plan: &Plan) -> Option<&Outcome> {
        self.shown.as_ref().filter(|it| it.0.is_akin(plan)).map(|it| &it.1)
    }

    /// How far to slide the ghost that the renderer has.
    pub fn shift(&self, plan: &Plan) -> IVec3 {
        let from = self.shown.as_ref().filter(|it| it.0.is_akin(plan)).and_then(|it| it.0.corner);
        from.zip(plan.corner).map_or(IVec3::ZERO, |(from, to)| to - from)
    }

    pub fn is_showing(&self, plan: Option<&Plan>) -> bool {
        self.shown.as_ref().map(|it| &it.0) == plan && self.making.is_none() && !self.is_stale
    }

    pub fn invalidate(&mut self, changed: Bounds) {
        let is_near = |it: &Outcome| {
            it.bounds.is_none_or(|it| it.grow(READ_MARGIN).intersect(changed).is_some())
        };
        self.is_stale |=
            self.making.is_some() || self.shown.as_ref().is_some_and(|it| is_near(&it.1));
    }

    /// Does a slice. Returns whether there was any to do.
    pub fn work(
        &mut self,
        plan: Option<Plan>,
        executor: &Executor,
        me: &mut Participant,
        scenes: &mut Vec<Scene>,
        now: Now,
    ) -> bool {
        let Some(plan) = plan else {
            if std::mem::take(self).shown.is_some() {
                scenes.push(Scene::Ghost(None, Vec::new()));
                me.peer.set_sketch(Vec::new());
            }
            return false;
        };
        if self.is_showing(Some(&plan)) {
            return false;
        }
        // One that only the aim has outdated is finished, or none would be while that moves.
        let mut making =
            self.making.take().filter(|it| it.plan.is_akin(&plan)).unwrap_or_else(|| {
                self.is_stale = false;
                Box::new(Making::new(plan, executor, me, now))
            });
        if !making.sketch(executor, me, now)
            && let Some(surfaces) = making.ghost.work(me.world())
        {
            let Making { plan, ghost, parcel, mut outcome, .. } = *making;
            if ghost.is_too_large() {
                outcome.problem.get_or_insert("it is too large to show".into());
            }
            scenes.push(Scene::Ghost(None, surfaces));
            me.peer.set_sketch(parcel.finish());
            self.shown = Some((plan, outcome));
        } else {
            self.making = Some(making);
        }
        true
    }
}

impl Making {
    fn new(plan: Plan, executor: &Executor, me: &mut Participant, now: Now) -> Self {
        let begun = executor.begin_sketch(&plan.line, me, plan.stance, now);
        let outcome =
            Outcome { bounds: None, problem: begun.as_ref().err().map(ToString::to_string) };
        Self { plan, sketcher: begun.ok(), ghost: Ghost::new(), parcel: Parcel::default(), outcome }
    }

    /// Works out more of the edits. Returns whether there were any left.
    fn sketch(&mut self, executor: &Executor, me: &mut Participant, now: Now) -> bool {
        let Some(sketcher) = self.sketcher.as_mut().filter(|_| !self.ghost.is_too_large()) else {
            return false;
        };
        if self.ghost.take_in(me.world()) {
            return true;
        }
        let worked = sketcher.work(me, now);
        let sketch = std::mem::take(sketcher.sketch_mut().expect("it is a sketcher"));
        let Outcome { bounds, problem } = &mut self.outcome;
        for edit in sketch.edits {
            *bounds = bounds.iter().copied().chain(edit.bounds()).reduce(Bounds::union);
            self.parcel.add(&edit);
            self.ghost.add(edit);
        }
        *problem = problem.take().or(sketch
            .refusal
            .as_ref()
            .or(worked.as_ref().err())
            .map(ToString::to_string));
        if !matches!(worked, Ok(None)) {
            let [old, new] = [executor, &*sketcher].map(|it| it.workshop().kit().selection().ok());
            (*bounds, self.sketcher) = (bounds.or(new.filter(|_| new != old)), None);
        }
        true
    }
}
