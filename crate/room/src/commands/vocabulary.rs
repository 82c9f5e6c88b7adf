//! Every command. To add a tool, write it in `cairn-tools` and declare it here.
//!
//! A declaration has the help, the name, the arguments, any `{ options }`, the answer's TypeScript
//! type, what must be here first, and what to do. That may use all of the [`Desk`].
//! `cargo test -p cairn-room --test declarations` then rewrites the files that come from this one.
//!
//! Only a command marked `basic` is in a page's first download. The rest are [`Advanced`](super::Advanced).

use cairn_sync::{Order, PlayerId, Role, Wanted};
use cairn_tools as tools;
use cairn_world::physics::Look;
use cairn_world::{Axis, Bounds, Edit, Voxel, WorldPos};

use super::arguments::{
    Coordinate, Count, Hour, InvitationId, Lines, Position, Radius, Step, Time, Writes, Xyz,
};
use super::desk::Desk;
use super::{Answer, Reads};
use crate::entries::Entry;
use crate::timeline::Changes;
use crate::{ClaimId, EditError, TimeOfDay, signs, views};

macro_rules! is_basic {
    (basic) => {
        true
    };
    () => {
        false
    };
}

macro_rules! commands {
    (|$desk:ident| $(
        $(#[doc = $help:literal])+
        $($basic:ident)? $name:literal $variant:ident($($argument:ident: $kind:ty),*)
        $({ $($option:ident: $option_kind:ty),* })? $(-> $answer:literal)?
        $(, check $check:expr)? $(, reads $reads:expr)? => $body:expr;
    )*) => {
        crate::declare! {
            /// Something that a player or a program asks of a room.
            #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
            pub enum Command {$(
                $(#[doc = $help])+
                $name $variant($($argument: $kind),*) $({ $($option: $option_kind),* })?
                $(-> $answer)? $(, check $check)?;
            )*}
        }

        impl Command {
            /// What must be here before it can be carried out.
            #[allow(unused_variables, reason = "few arguments say where")]
            pub fn reads(&self) -> Reads {
                match self {
                    $(Self::$variant { $($argument,)* $($($option,)*)? } => [$($reads,)? Reads::Nothing][0],)*
                }
            }

            pub(super) fn is_basic(&self) -> bool {
                match self {
                    $(Self::$variant { .. } => is_basic!($($basic)?),)*
                }
            }

            /// Each of its two copies has the code of one kind of command alone.
            pub(super) fn carry_out<const IS_BASIC: bool>(
                self,
                $desk: &mut Desk,
            ) -> Result<Answer, EditError> {
                Ok(match self {
                    $(Self::$variant { $($argument,)* $($($option,)*)? }
                        if const { IS_BASIC == is_basic!($($basic)?) } => $body.into(),)*
                    _ => unreachable!("the executor picks the copy by `is_basic`"),
                })
            }
        }
    };
}

commands! { |desk|
    // Reading

    /// What is at a place: the last voxel written there, or else the ground.
    basic "get" Get(at: Xyz) -> "Voxel", reads Reads::between(at, at)
        => desk.me.world().get(at.validate()?);

    /// The name of what is at a place, such as `oak_stairs[facing=east]`, which `set` takes.
    "describe" Describe(at: Xyz) -> "string", reads Reads::between(at, at)
        => Answer::Text(cairn_names::describe(desk.me.world().get(at.validate()?)));

    /// All of a box of at most 256³ voxels, from its lowest corner: x runs fastest, then z, then y.
    basic "getBox" GetBox(from: WorldPos, to: WorldPos) -> "Uint32Array", reads Reads::between(from, to)
        => desk.me.voxels_in(Bounds::new(from, to))?;

    /// The y of the highest solid voxel in a column, built or ground. Null if there is none.
    basic "heightAt" HeightAt(x: Coordinate, z: Coordinate) -> "number | null", reads Reads::column(x, z)
        => Answer::Height(desk.me.height_at(x, z)?);

    // Building

    /// Writes one voxel. `0xff000000` gives the place back to the ground.
    basic "set" Set(at: Xyz, voxel: Voxel)
        => desk.build(Edit::fill(Bounds::point(at), voxel)?)?;

    /// Writes a flat list of `x, y, z, voxel` as one action. Of two writes to one place, the later
    /// counts.
    basic "setMany" SetMany(writes: Writes)
        => desk.build(Edit::writes(writes)?)?;

    /// Fills a box of at most 256³ voxels. Corners are included, and may come in any order.
    basic "fill" Fill(from: WorldPos, to: WorldPos, voxel: Voxel)
        => desk.build(Edit::fill(Bounds::new(from, to), voxel)?)?;

    /// In a box, writes `voxel` wherever `was` shows, be that ground or air.
    "replace" Replace(from: WorldPos, to: WorldPos, was: Voxel, voxel: Voxel),
        reads Reads::between(from, to)
        => desk.rework(tools::replace(Bounds::new(from, to), was, voxel)?)?;

    /// Builds the four upright sides of a box.
    "walls" Walls(from: WorldPos, to: WorldPos, voxel: Voxel)
        => desk.build(tools::walls(Bounds::new(from, to), voxel)?)?;

    /// Builds a straight line.
    "line" Line(from: WorldPos, to: WorldPos, voxel: Voxel)
        => desk.build(tools::line(from, to, voxel)?)?;

    /// Builds a solid ball. The radius is at most 127.
    "sphere" Sphere(centre: WorldPos, radius: Radius, voxel: Voxel)
        => desk.build(tools::sphere(centre, radius, voxel)?)?;

    /// Builds upright, from the middle of the base. A negative height goes down.
    "cylinder" Cylinder(base: WorldPos, radius: Radius, height: Count, voxel: Voxel)
        => desk.build(tools::cylinder(base, Axis::Y, height, radius, voxel)?)?;

    /// Writes over all that is solid within a sphere.
    "paint" Paint(centre: WorldPos, radius: Radius, voxel: Voxel),
        reads Reads::around(centre, radius)
        => desk.rework(tools::paint(centre, radius, voxel)?)?;

    /// Repeats a box along an axis, or against it if the count is negative.
    "stack" Stack(from: WorldPos, to: WorldPos, axis: Axis, count: Count),
        reads Reads::between(from, to)
        => desk.workshop.begin_stack(Bounds::new(from, to), axis, count, desk.me)?;

    /// Puts what a box shows on the clipboard. Each tab and each bot has its own.
    "copy" Copy(from: WorldPos, to: WorldPos), reads Reads::between(from, to)
        => desk.workshop.begin_copy(Bounds::new(from, to))?;

    /// Copies a box, and then empties it.
    "cut" Cut(from: WorldPos, to: WorldPos), reads Reads::between(from, to)
        => desk.workshop.begin_cut(Bounds::new(from, to))?;

    /// Places the clipboard by its lowest corner. Its air writes nothing.
    "paste" Paste(at: WorldPos)
        => desk.workshop.begin_placing(&desk.workshop.clipboard()?.clone(), at, desk.me)?;

    /// Turns the clipboard a quarter about the vertical.
    "rotate" Rotate()
        => desk.workshop.clipboard_mut()?.rotate();

    /// Reverses the clipboard along an axis.
    "flip" Flip(axis: Axis)
        => desk.workshop.clipboard_mut()?.flip(axis);

    /// Mirrors later actions through the voxels at a coordinate. With no arguments, stops.
    "mirror" Mirror(axis: Option<Axis>, coordinate: Option<Count>),
        check (axis.is_some() == coordinate.is_some(), "both an axis and a coordinate, or neither")
        => desk.workshop.set_mirror(axis.zip(coordinate))?;

    /// Takes back our last action, sparing what others have built over or claimed since. False if
    /// there is none.
    basic "undo" Undo() -> "boolean"
        => desk.workshop.begin_undo(desk.me)?;

    /// Takes back the last undo. False if there is none.
    basic "redo" Redo() -> "boolean"
        => desk.workshop.begin_redo(desk.me)?;

    /// Opens or shuts a door, a gate or a trapdoor. It is not mirrored, and is no step of undo.
    /// False if there is none at that place.
    basic "toggle" Toggle(at: Xyz) -> "boolean", reads Reads::around(at, &1)
        => desk.toggle(at)?;

    /// What the sign at a place says. Null if there is none.
    basic "sign" Sign(at: Xyz) -> "string | null", reads Reads::between(at, at)
        => Answer::Sign(signs::text_at(desk.me.peer.document(), desk.me.world(), at.validate()?));

    /// Writes on a sign: up to 4 lines, and 120 characters in all. It is one step of undo.
    basic "setSign" SetSign(at: Xyz, text: String), reads Reads::between(at, at)
        => desk.workshop.begin_inscribing(at, &text, desk.me)?;

    /// The room's time of day, as an hour from 0 to under 24.
    basic "time" Time() -> "number"
        => TimeOfDay::of(desk.me.peer.document());

    /// Sets that for everyone. It stays until it is set again.
    basic "setTime" SetTime(hour: Hour)
        => desk.me.peer.set(hour.setting(), desk.now)?;

    // History

    /// Who placed a voxel and when, or who removed the one that was there.
    "blame" Blame(at: Xyz) -> "Blame", reads Reads::History
        => views::Blame::at(at.validate()?, desk.me.world(), desk.me);

    /// How many steps the history has, who made them, and how much of it is here.
    "history" History() -> "History"
        => desk.survey();

    /// Who has lately built or removed where: the last 40 spells of work, the latest first.
    "recentChanges" RecentChanges() { player: PlayerId } -> "Activity[]", reads Reads::History
        => views::Activity::recent(player, desk.me, desk.now);

    /// Begins to bring back the folded history. It is done once `history` has none folded.
    "fetchHistory" FetchHistory(), reads Reads::History
        => desk.me.peer.unfold();

    /// Shows the world after a number of actions, to us alone, and gives the last of them. With no
    /// step, shows the present again. Other commands still use the present, except `copy`.
    "showPast" ShowPast(step: Option<Step>) -> "Deed | null", reads Reads::History
        => desk.timeline.show(step, desk.me)?;

    /// Makes a box as it was after a number of actions, and shows the present again.
    "restore" Restore(from: WorldPos, to: WorldPos, step: Step), reads Reads::History
        => desk.timeline.begin_restore(Bounds::new(from, to), step, desk.me, desk.now)?;

    /// Shows what `revert` would leave, until `showPast`, and counts the voxels that would differ.
    "previewRevert" PreviewRevert(player: PlayerId) { since: Time, after: Step, restores: bool }
        -> "number", reads Reads::History
        => desk.preview(Changes::new(player, since, after, restores))?;

    /// Brings back what a player built over, sparing others' later work and, unless we are an
    /// admin, claims that are closed to us. Counts the voxels that look different. It takes back only
    /// what they did `since` a time by their clock or `after` a step, and with `restores` their undos
    /// and reverts too. While its preview is shown, it takes back no more than that.
    "revert" Revert(player: PlayerId) { since: Time, after: Step, restores: bool }
        -> "number", reads Reads::History
        => desk.revert(Changes::new(player, since, after, restores))?;

    /// What others have covered of our work without having seen it, player by player.
    "covered" Covered() -> "Covered[]", reads Reads::Findings
        => views::Covered::all(desk.me);

    /// Brings back what one player has covered, as one step of undo. Counts the voxels.
    "bringBack" BringBack(player: PlayerId) -> "number", reads Reads::Findings
        => desk.timeline.begin_recovery(player, desk.me)?;

    /// Leaves it covered, and stops listing it.
    basic "leaveCovered" LeaveCovered(player: PlayerId), reads Reads::Findings
        => desk.me.accept_covered(player, desk.now)?;

    // Players, chat and places

    /// Everyone else who is here or has written something, by name.
    basic "players" Players() -> "Player[]"
        => views::Player::others(desk.me);

    /// Adds one line of at most 400 characters to the chat.
    basic "say" Say(text: String)
        => desk.me.say(&text, desk.now)?;

    /// The last `count` lines, or else the last 200, oldest first.
    basic "chat" Chat() { count: Lines } -> "ChatLine[]", reads Reads::lines(count)
        => views::ChatLine::latest(count, desk.me, desk.now);

    /// Puts our feet at a place. A player lands clear above what is solid, flying if there is no
    /// floor.
    basic "goTo" GoTo(position: Position, look: Option<Look>)
        => desk.go_to(position, look)?;

    /// The named places, by name.
    basic "places" Places() -> "Place[]"
        => views::Place::all(desk.me);

    /// Names where we are, for everyone. A place that has the name already is moved.
    basic "savePlace" SavePlace(name: String)
        => desk.me.save_place(desk.stance.named(name), desk.now)?;

    /// Puts us at a named place.
    basic "goToPlace" GoToPlace(name: String)
        => desk.me.place(&name).and_then(|place| desk.go_to(place.feet, Some(place.look)))?;

    /// Deletes a place, whoever saved it.
    basic "deletePlace" DeletePlace(name: String)
        => desk.me.delete_place(&name, desk.now)?;

    // Claims

    /// Everyone's claims, ours first. Ours list who has built there uninvited.
    basic "claims" Claims() -> "Claim[]", reads Reads::Findings
        => views::Claim::all(desk.me, desk.now);

    /// Makes a box of at most 256³ voxels ours. Gives the claim's id.
    basic "claim" Claim(from: WorldPos, to: WorldPos) -> "string"
        => desk.me.claim(Bounds::new(from, to), desk.now)?;

    /// Lets a player build in a claim of ours. Both go by id.
    basic "addGuest" AddGuest(claim: ClaimId, player: PlayerId)
        => desk.me.set_guest(claim, player, true, desk.now)?;

    /// Ends that. What the guest has built stays.
    basic "removeGuest" RemoveGuest(claim: ClaimId, player: PlayerId)
        => desk.me.set_guest(claim, player, false, desk.now)?;

    /// Ends a claim of ours, or one whose owner is gone. The room's owner and admins can end any.
    basic "releaseClaim" ReleaseClaim(claim: ClaimId)
        => desk.me.release(claim, desk.now)?;

    /// Takes back what uninvited players wrote there, as one step of undo. Counts the voxels.
    "restoreClaim" RestoreClaim(claim: ClaimId) -> "number", reads Reads::Findings
        => desk.timeline.begin_claim_restore(claim, desk.me, desk.now)?;

    /// Keeps what they wrote, and stops listing them.
    basic "acceptTrespass" AcceptTrespass(claim: ClaimId), reads Reads::Findings
        => desk.me.accept_trespass(claim, desk.now)?;

    // Members

    /// The link that Share shows, or with `view` the one for viewers. A viewer gets theirs.
    basic "link" Link() { view: bool } -> "string"
        => desk.link(Wanted::Shared { is_view: view == Some(true) })?;

    /// All who belong to the room or are in it now, by role and then by name.
    "members" Members() -> "Member[]"
        => views::Member::all(desk.me);

    /// Makes a further link, for builders unless a `role` is given. It takes an admin.
    "invite" Invite() { role: Role, name: String, once: bool } -> "string"
        => desk.link(Wanted::Invitation {
            role: role.unwrap_or(Role::Builder),
            name: name.unwrap_or_default(),
            is_once: once == Some(true),
        })?;

    /// Every link that has been made, oldest first, with who has joined by it.
    "invitations" Invitations() -> "Invitation[]"
        => views::Invitation::all(desk.me);

    /// Gives the link of an open invitation again, on the device that made it.
    "invitationLink" InvitationLink(id: InvitationId) -> "string"
        => desk.me.peer.link_of(id).ok_or(EditError::NotHeld)?;

    /// Lets nobody else in by a link. Members who came by it stay, and mere viewers do not.
    "closeInvitation" CloseInvitation(id: InvitationId)
        => desk.govern(Order::Close(id))?;

    /// Changes a player's role, or lets one who was removed back in. An owner who makes another the
    /// owner becomes an admin.
    "setRole" SetRole(player: PlayerId, role: Role)
        => desk.me.assign(player, Some(role), desk.now)?;

    /// Takes a player out, and closes the links by which they could come back. Their work stays.
    "removeMember" RemoveMember(player: PlayerId)
        => desk.me.assign(player, None, desk.now)?;

    /// Those who have been taken out, by name.
    "removedMembers" RemovedMembers() -> "Removed[]"
        => views::Removed::all(desk.me);

    /// Takes back all that a player has done: to voxels, places, claims and the world's name. Counts
    /// the voxels. It takes an admin.
    "cleanUp" CleanUp(player: PlayerId) -> "number", reads Reads::History
        => desk.timeline.begin_clean_up(player, desk.me, desk.now)?;

    /// What viewers may do: `read` the chat and the board, `chat`, and connect `direct`, which shows
    /// IP addresses. The owner can change each.
    "viewerRules" ViewerRules() { read: bool, chat: bool, direct: bool } -> "ViewerRules"
        => desk.allow([read, chat, direct])?;

    /// A link that makes one more device our player. It works once.
    "deviceLink" DeviceLink() -> "string"
        => desk.link(Wanted::Device)?;

    /// The same, but it works any number of times. It is what a recovery file holds.
    basic "recoveryLink" RecoveryLink() -> "string"
        => desk.link(Wanted::Recovery)?;

    /// Signs out our player's other devices, and closes their device and recovery links.
    "signOutDevices" SignOutDevices()
        => desk.govern(Order::SignOutOthers)?;
}
