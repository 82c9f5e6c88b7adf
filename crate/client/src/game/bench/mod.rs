//! The tools of the [toolbox](crate::toolbox): the one in hand, its ghost, and the handles.
//!
//! All of this comes [later](super::Later), so the rest of the game knows it only as a [`Workbench`].

mod drag;
mod friends;
mod ghost;
mod grip;
mod handles;
mod pose;
mod preview;
mod shelf;
mod wishes;

use cairn_room::commands::{Executor, Stance};
use cairn_room::{Kit, Participant, Workshop};
use cairn_sync::Now;
use cairn_world::{Bounds, Voxel, WorldPos};
use glam::IVec3;

use self::friends::Friends;
use self::preview::{Plan, Preview};
use self::wishes::Wishes;
use super::Failure;
use super::hand::Wish;
use super::sight::Sight;
use super::walker::Walker;
use crate::messages::{BenchCall, Call, Held, Reply};
use crate::scene::{Outline, Scene, Style};

const MIRROR_COLOUR: u32 = 0xd0_90ff;
/// How much of the mirror is drawn around the player. It moves along in steps of a quarter of that.
const MIRROR_REACH: i32 = 32;

/// What the bench is lent for a moment.
pub(super) struct Lent<'a> {
    pub me: &'a mut Participant,
    pub executor: &'a mut Executor,
    pub walker: &'a mut Walker,
    pub held: Voxel,
    pub now: Now,
}

impl Lent<'_> {
    fn kit(&mut self) -> &mut Kit {
        self.executor.workshop_mut().kit_mut()
    }
}

/// What there is to see of it, besides the ghosts.
#[derive(Default)]
pub(super) struct Showing {
    pub held: Option<Held>,
    /// Around what the tool in hand, or the line that is being typed, would change.
    pub frame: Option<Bounds>,
    /// See [`View::ghost_shift`](crate::scene::View::ghost_shift).
    pub ghost_shift: IVec3,
    pub outlines: Vec<Outline>,
    /// Whether our ghost is yet to be made.
    pub is_pending: bool,
    /// See [`ToolState::clipboard`](crate::messages::ToolState::clipboard).
    pub clipboard: u64,
}

pub(super) trait Workbench {
    /// `None` for a click or a key that is none of its business.
    fn answer(&mut self, call: &Call, lent: Lent) -> Result<Option<Wish>, Failure>;
    /// The call has been done, or refused. After a refusal, the tool is there to try again with.
    fn handle_end(&mut self, is_done: bool, workshop: &mut Workshop);
    /// Holds up the clipboard.
    fn hold_paste(&mut self);
    /// Takes the clipboard of an earlier visit, unless there is a newer one.
    fn handle_kept(&mut self, bytes: &[u8], kit: &mut Kit);
    fn invalidate(&mut self, changed: &[Bounds]);
    /// The renderer has lost the ghosts.
    fn handle_remesh(&mut self);
    fn showing(&self, sight: &Sight, kit: &Kit, held: Voxel) -> Showing;
    /// Does a slice of the ghosts. Returns whether there was any to do.
    fn work(&mut self, lent: Lent, scenes: &mut Vec<Scene>) -> bool;
}

pub(super) type BenchCode = fn() -> Box<dyn Workbench>;

pub(super) fn start() -> Box<dyn Workbench> {
    Box::<Bench>::default()
}

#[derive(Default)]
struct Bench {
    wishes: Wishes,
    /// What is being typed in the chat, for a player who stood so.
    typed: Option<(String, Stance)>,
    preview: Preview,
    friends: Friends,
    /// The version of the clipboard, if it is the one that the store had.
    kept_version: u64,
}

impl Bench {
    fn plan(&self, sight: &Sight, kit: &Kit, held: Voxel) -> Option<Plan> {
        let typed = self.typed.clone().map(|(line, stance)| Plan {
            stem: line.clone(),
            kit_version: kit.version(),
            line,
            stance,
            corner: None,
        });
        typed.or_else(|| self.wishes.plan(sight, kit, held))
    }

    fn try_line(&mut self, line: &str, Lent { me, executor, walker, held, now }: Lent) -> Reply {
        let stance = Sight::new(walker, executor.shown(me)).stance(held);
        let tried =
            (!line.is_empty()).then(|| executor.begin_sketch(line, me, stance, now).map(drop));
        self.typed = matches!(tried, Some(Ok(()))).then(|| (line.into(), stance));
        Reply::Tried(tried.and_then(Result::err).map(|error| error.into_slip()))
    }
}

impl Workbench for Bench {
    fn answer(&mut self, call: &Call, lent: Lent) -> Result<Option<Wish>, Failure> {
        let kit = lent.executor.workshop_mut().kit_mut();
        Ok(Some(match call {
            Call::Bench(BenchCall::Try(line), _) => Wish::Reply(self.try_line(line, lent)),
            Call::Bench(BenchCall::Pack(is_blueprint), _) => {
                Wish::Reply(shelf::pack(kit, *is_blueprint)?)
            }
            Call::Bench(BenchCall::Unpack(bytes), _) => {
                shelf::unpack(bytes, kit)?;
                self.hold_paste();
                Wish::Nothing
            }
            _ => {
                self.typed.take_if(|_| matches!(call, Call::Bench(BenchCall::Type(_), _)));
                return self.wishes.answer(call, lent);
            }
        }))
    }

    fn handle_end(&mut self, is_done: bool, workshop: &mut Workshop) {
        self.wishes.handle_end(is_done, workshop);
    }

    fn hold_paste(&mut self) {
        self.wishes.hold_paste();
    }

    fn handle_kept(&mut self, bytes: &[u8], kit: &mut Kit) {
        if kit.clipboard().is_err() && shelf::unpack(bytes, kit).is_ok() {
            self.kept_version = kit.clipboard_version();
        }
    }

    fn invalidate(&mut self, changed: &[Bounds]) {
        changed.iter().for_each(|&bounds| self.preview.invalidate(bounds));
    }

    fn handle_remesh(&mut self) {
        (self.preview, self.friends) = Default::default();
    }

    fn showing(&self, sight: &Sight, kit: &Kit, held: Voxel) -> Showing {
        let plan = self.plan(sight, kit, held);
        let outcome = plan.as_ref().and_then(|it| self.preview.outcome(it));
        let mut showing = Showing {
            frame: outcome.and_then(|it| it.bounds),
            ghost_shift: plan.as_ref().map_or(IVec3::ZERO, |it| self.preview.shift(it)),
            is_pending: !self.preview.is_showing(plan.as_ref()),
            clipboard: Some(kit.clipboard_version())
                .filter(|&it| it != self.kept_version)
                .unwrap_or(0),
            ..Showing::default()
        };
        if self.typed.is_none() {
            self.wishes.show(&mut showing, outcome.and_then(|it| it.problem.clone()), sight, kit);
        }
        if let Some((axis, at)) = kit.mirror() {
            let middle = WorldPos::containing(sight.centre()).vector() & !(MIRROR_REACH / 4 - 1);
            let (on, reach) = (IVec3::ONE - axis.unit(), IVec3::splat(MIRROR_REACH));
            let [from, to] =
                [middle - reach, middle + reach].map(|it| (it * on + axis.unit() * at).into());
            showing.outlines.push(Outline {
                bounds: Bounds::new(from, to),
                colour: MIRROR_COLOUR,
                style: Style::Selection,
            });
        }
        showing
    }

    fn work(
        &mut self,
        Lent { me, executor, walker, held, now }: Lent,
        scenes: &mut Vec<Scene>,
    ) -> bool {
        let plan =
            self.plan(&Sight::new(walker, executor.shown(me)), executor.workshop().kit(), held);
        // An action that is under way would outdate it with every slice.
        let is_ours_busy =
            executor.progress().is_none() && self.preview.work(plan, executor, me, scenes, now);
        self.friends.work(&me.peer, scenes) || is_ours_busy
    }
}
