//! Every command. To add a tool, write it in `cairn-tools` and declare it here.
//!
//! A declaration has the help, the name, the arguments, any `{ options }`, the answer's TypeScript
//! type, what must be here first, and what to do. That may use all of the [`Desk`].
//! `cargo test -p cairn-room --test declarations` then rewrites the files that come from this one.
//!
//! One marked `tool` can be [typed](crate::typed), and so be shown first and have a button.
//! Only a command marked `basic` is in a page's first download. The rest are [`Advanced`](super::Advanced).

use cairn_sync::{Order, PlayerId, Role, Wanted};
use cairn_tools::{self as tools, Brush, Carry, Form, Lettering, Mask, Pattern};
use cairn_world::physics::Look;
use cairn_world::{Axis, Bounds, Edit, Face, Voxel, WorldPos};
use glam::DVec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::arguments::{
    Along, Coordinate, Count, Factor, Heading, Hour, InvitationId, Lines, Percent, Points,
    Position, Radius, Shell, Side, SpelledMask, Step, Strewn, Time, UpTo, Writes, Xyz,
};
use super::desk::Desk;
use super::packing::{put, take};
use super::{Answer, Reads, building};
use crate::entries::Entry;
use crate::timeline::Changes;
use crate::{ClaimId, EditError, TimeOfDay, Workshop, signs, typed, views};

/// Whether the first mark is among the rest.
macro_rules! is_marked {
    (basic: basic $($rest:ident)*) => {
        true
    };
    (tool: $(basic)? tool) => {
        true
    };
    ($wanted:ident: $($marks:ident)*) => {
        false
    };
}

macro_rules! commands {
    (|$desk:ident| $(
        $(#[doc = $help:literal])+
        $($mark:ident)* $name:literal $variant:ident($($argument:ident: $kind:ty),*)
        $({ $($option:ident: $option_kind:ty),* })? $(-> $answer:literal)?
        $(, check $check:expr)? $(, reads $reads:expr)? => $body:expr;
    )*) => {
        crate::declare! {
            /// Something that a player or a program asks of a room.
            #[derive(Clone, Debug)]
            pub enum Command {$(
                $(#[doc = $help])+
                $name $variant($($argument: $kind),*) $({ $($option: $option_kind),* })?
                $(-> $answer)? $(, check $check)?;
            )*}
        }

        #[derive(Clone, Copy)]
        enum Number { $($variant),* }

        impl Serialize for Command {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                let mut bytes = Vec::new();
                match self {
                    $(Self::$variant { $($argument,)* $($($option,)*)? } => {
                        put(&mut bytes, &(Number::$variant as u8));
                        $(put(&mut bytes, $argument);)* $($(put(&mut bytes, $option);)*)?
                    })*
                }
                to.serialize_bytes(&bytes)
            }
        }

        /// Only for bytes that this very build has made: it panics on others.
        impl<'de> Deserialize<'de> for Command {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let bytes = &mut <&[u8]>::deserialize(from)?;
                Ok(match [$(Number::$variant),*][usize::from(take::<u8>(bytes))] {
                    $(Number::$variant => Self::$variant { $($argument: take(bytes),)* $($($option: take(bytes),)*)? },)*
                })
            }
        }

        impl Command {
            /// What must be here before it can be carried out.
            #[allow(unused_variables, reason = "few arguments say where")]
            pub fn reads(&self) -> Reads {
                match self {
                    $(Self::$variant { $($argument,)* $($($option,)*)? } => [$($reads,)? Reads::Nothing][0],)*
                }
            }

            /// Whether its code is in the first download. A fill with a pattern or a mask takes more, and
            /// so does an undo from before a reload.
            pub(super) fn is_basic_for(&self, workshop: &Workshop) -> bool {
                match self {
                    Self::Fill { voxel, .. } if voxel.plain().is_none() || workshop.kit().mask().is_some() => false,
                    Self::Undo {} if workshop.is_next_step_earlier() => false,
                    $(Self::$variant { .. } => is_marked!(basic: $($mark)*),)*
                }
            }

            /// Whether the one of this name is marked `tool`.
            pub fn is_tool(name: &str) -> bool {
                [$(($name, is_marked!(tool: $($mark)*))),*].contains(&(name, true))
            }

            /// Each of its two copies has the code of one kind of command alone.
            pub(super) fn carry_out<const IS_BASIC: bool>(
                self,
                $desk: &mut Desk,
            ) -> Result<Answer, EditError> {
                Ok(match self {
                    $(Self::$variant { $($argument,)* $($($option,)*)? }
                        if const { IS_BASIC == is_marked!(basic: $($mark)*) } => $body.into(),)*
                    _ => unreachable!("the executor picks the copy by `is_basic_for`"),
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
    basic tool "fill" Fill(from: WorldPos, to: WorldPos, voxel: Pattern)
        => desk.build(Edit::fill(Bounds::new(from, to), voxel.plain().unwrap_or_default())?)?;

    /// In a box, writes `voxel` wherever `was` shows, be that ground or air.
    tool "replace" Replace(from: WorldPos, to: WorldPos, was: Mask, voxel: Pattern)
        => building::apply(desk, tools::replace(Bounds::new(from, to), &was, &voxel)?)?;

    /// Builds the four upright sides of a box.
    tool "walls" Walls(from: WorldPos, to: WorldPos, voxel: Pattern)
        => building::spread(desk, &voxel, &|it| tools::walls(Bounds::new(from, to), it))?;

    /// Builds on the highest voxel of each column of a box, if there is air above that.
    tool "overlay" Overlay(from: WorldPos, to: WorldPos, voxel: Pattern)
        => building::apply(desk, tools::overlay(Bounds::new(from, to), &voxel)?)?;

    // Shapes

    /// Builds a straight line, which reaches `radius` around its middle.
    tool "line" Line(from: WorldPos, to: WorldPos, voxel: Pattern) { radius: UpTo<16>, hollow: Shell }
        => building::line(desk, [from, to], radius.unwrap_or(0), hollow.unwrap_or(0), &voxel)?;

    /// Builds a smooth curve through some points.
    tool "curve" Curve(points: Points, voxel: Pattern) { radius: UpTo<16>, hollow: Shell }
        => building::apply(desk, tools::curve(&points, radius.unwrap_or(0), hollow.unwrap_or(0), &voxel)?)?;

    /// Paves the land along such a curve, 1 voxel to each side unless told.
    tool "path" Path(points: Points, voxel: Pattern) { radius: UpTo<16> }
        => building::apply(desk, tools::path(&points, radius.unwrap_or(1), &voxel)?)?;

    /// Builds a ball. The radius is at most 127.
    tool "sphere" Sphere(centre: WorldPos, radius: Radius, voxel: Pattern) { hollow: Shell }
        => building::sphere(desk, centre, DVec3::splat(radius.into()), hollow.unwrap_or(0), &voxel)?;

    /// Builds upright, from the middle of the base. A negative height goes down.
    tool "cylinder" Cylinder(base: WorldPos, radius: Radius, height: Count, voxel: Pattern) { hollow: Shell }
        => building::upright(desk, (Form::Cylinder, base), (DVec3::splat(radius.into()), height), hollow.unwrap_or(0), &voxel)?;

    /// Builds a box. Hollow, it has all six faces.
    tool "box" Box(from: WorldPos, to: WorldPos, voxel: Pattern) { hollow: Shell }
        => building::figure(desk, Form::Box, Bounds::new(from, to), hollow, &voxel)?;

    /// Builds the ball that fills a box.
    tool "ellipsoid" Ellipsoid(from: WorldPos, to: WorldPos, voxel: Pattern) { hollow: Shell }
        => building::figure(desk, Form::Ellipsoid, Bounds::new(from, to), hollow, &voxel)?;

    /// Builds the upright cylinder that fills a box. Hollow, it is open at both ends.
    tool "tower" Tower(from: WorldPos, to: WorldPos, voxel: Pattern) { hollow: Shell }
        => building::figure(desk, Form::Cylinder, Bounds::new(from, to), hollow, &voxel)?;

    /// Builds the cone that fills a box. Hollow, it has no floor.
    tool "cone" Cone(from: WorldPos, to: WorldPos, voxel: Pattern) { hollow: Shell }
        => building::figure(desk, Form::Cone, Bounds::new(from, to), hollow, &voxel)?;

    /// Builds the pyramid that fills a box. Hollow, it has no floor.
    tool "pyramid" Pyramid(from: WorldPos, to: WorldPos, voxel: Pattern) { hollow: Shell }
        => building::figure(desk, Form::Pyramid, Bounds::new(from, to), hollow, &voxel)?;

    /// Builds the round-topped doorway that fills a box, which air cuts into a wall. Hollow, it is the
    /// frame. One walks `through` its shorter side unless told.
    tool "arch" Arch(from: WorldPos, to: WorldPos, voxel: Pattern) { hollow: Shell, through: Heading }
        => building::arch(desk, Bounds::new(from, to), through, hollow, &voxel)?;

    /// Puts a roof of stairs with two slopes on top of a box. Its `ridge` runs lengthwise, and it
    /// reaches 1 past the walls, unless told.
    tool "gableRoof" GableRoof(from: WorldPos, to: WorldPos, voxel: Pattern)
        { hollow: bool, overhang: UpTo<16>, ridge: Heading }
        => building::roof(desk, Bounds::new(from, to), Some(building::lengthwise(Bounds::new(from, to), ridge)?), (overhang, hollow), &voxel)?;

    /// The same with four slopes.
    tool "hipRoof" HipRoof(from: WorldPos, to: WorldPos, voxel: Pattern) { hollow: bool, overhang: UpTo<16> }
        => building::roof(desk, Bounds::new(from, to), None, (overhang, hollow), &voxel)?;

    /// Puts a cone on top of a box.
    tool "spire" Spire(from: WorldPos, to: WorldPos, voxel: Pattern)
        { hollow: Shell, overhang: UpTo<16>, height: UpTo<256> }
        => building::spire(desk, Bounds::new(from, to), (overhang, height), hollow, &voxel)?;

    /// Builds a line of text on `base`, for a reader with a `heading`. It is about `size` high, or
    /// else 12. A page draws any script that its browser can, and a bot Latin, Greek and Hiragana.
    tool "text" Text(base: WorldPos, text: String, voxel: Pattern)
        { size: UpTo<128>, heading: Heading, flat: bool, depth: UpTo<64>, hollow: bool }
        => building::text(desk, Lettering {
            base,
            heading: heading.unwrap_or(Face::North),
            is_flat: flat == Some(true),
            depth: depth.unwrap_or(1),
            is_hollow: hollow == Some(true),
        }, &text, size, &voxel)?;

    /// Pulls out the flat face that looks toward `side` at a place, as far as it is within `radius`,
    /// or else 32. A negative count cuts into it.
    tool "extrude" Extrude(at: WorldPos, side: Face, count: Count) { radius: UpTo<127> }
        => building::apply(desk, tools::extrude(at, side, count, radius.unwrap_or(32))?)?;

    /// Empties what is in a box, but for a shell that is 1 thick unless told.
    tool "hollow" Hollow(from: WorldPos, to: WorldPos) { thickness: UpTo<16>, voxel: Pattern }
        => building::apply(desk, tools::hollow(Bounds::new(from, to), thickness.unwrap_or(1).max(1), &voxel.unwrap_or(Voxel::AIR.into()))?)?;

    /// Writes over what is at `start` and all the like that is joined to it within `radius`, or else
    /// 16. Air is filled no higher than the start.
    tool "flood" Flood(start: WorldPos, voxel: Pattern) { radius: UpTo<80> }
        => building::apply(desk, tools::flood(start, radius.unwrap_or(16), &voxel)?)?;

    // Brushes

    /// Writes over all that is solid within a sphere. What has a shape keeps it.
    tool "paint" Paint(centre: WorldPos, radius: Radius, voxel: Pattern)
        => building::apply(desk, tools::paint(centre, radius, &voxel)?)?;

    /// Heaps up the land around a place, by `strength` in the middle, or else 2.
    tool "raise" Raise(at: WorldPos, radius: UpTo<64>) { strength: UpTo<16> }
        => building::apply(desk, tools::sculpt(Brush::Raise(strength.unwrap_or(2)), at, radius)?)?;

    /// The opposite.
    tool "lower" Lower(at: WorldPos, radius: UpTo<64>) { strength: UpTo<16> }
        => building::apply(desk, tools::sculpt(Brush::Lower(strength.unwrap_or(2)), at, radius)?)?;

    /// Evens out the land around a place.
    tool "smooth" Smooth(at: WorldPos, radius: UpTo<64>)
        => building::apply(desk, tools::sculpt(Brush::Smooth, at, radius)?)?;

    /// Brings the land around a place to its height.
    tool "flatten" Flatten(at: WorldPos, radius: UpTo<64>)
        => building::apply(desk, tools::sculpt(Brush::Flatten, at, radius)?)?;

    /// Adds bumps and dents of up to `strength`, or else 2.
    tool "roughen" Roughen(at: WorldPos, radius: UpTo<64>) { strength: UpTo<16> }
        => building::apply(desk, tools::sculpt(Brush::Roughen(strength.unwrap_or(2)), at, radius)?)?;

    /// Strews trees, plants or copies of the clipboard over the land, on `density` in a hundred plots.
    tool "scatter" Scatter(at: WorldPos, radius: UpTo<64>, what: Strewn) { density: Percent }
        => building::scatter(desk, at, radius, what, density)?;

    // Copies

    /// Repeats a box along an axis or a direction, or against it if the count is negative. With `air` false, its air
    /// clears nothing.
    tool "stack" Stack(from: WorldPos, to: WorldPos, axis: Along, count: Count) { air: bool }
        => building::stack(desk, Bounds::new(from, to), axis, count, air == Some(false))?;

    /// Moves what is built in a box, and leaves the land as it was before. With `ground`, that goes
    /// too. False if there is nothing to move.
    tool "move" Move(from: WorldPos, to: WorldPos, by: WorldPos) { ground: bool } -> "boolean",
        reads Reads::between(from, to)
        => building::carry(desk, Bounds::new(from, to), by.vector(), Carry { takes_ground: ground == Some(true), ..Carry::default() })?;

    /// Puts what a box shows on the clipboard, or with `ground` false what is built there. Each tab and
    /// each bot has its own. If there is nothing, it is kept, and the answer is false.
    tool "copy" Copy(from: WorldPos, to: WorldPos) { ground: bool } -> "false | undefined", reads Reads::between(from, to)
        => building::copy(desk, Bounds::new(from, to), ground != Some(false))?;

    /// Copies what is built in a box, and takes it away as `move` does.
    tool "cut" Cut(from: WorldPos, to: WorldPos) { ground: bool } -> "false | undefined", reads Reads::between(from, to)
        => building::cut(desk, Bounds::new(from, to), Carry { takes_ground: ground == Some(true), ..Carry::default() })?;

    /// Places the clipboard by its lowest corner. Its air writes nothing, unless told.
    tool "paste" Paste(at: WorldPos) { air: bool }
        => building::paste(desk, at, air == Some(true))?;

    /// Turns the clipboard clockwise, as seen from above or from the positive end of another `axis`,
    /// by one quarter or so many.
    tool "rotate" Rotate() { axis: Axis, quarters: Count }
        => building::rotate(desk, axis.unwrap_or(Axis::Y), quarters.unwrap_or(1))?;

    /// Reverses the clipboard along an axis.
    tool "flip" Flip(axis: Axis)
        => desk.workshop.kit_mut().clipboard_mut()?.turn(|it| it.flip(axis));

    /// Makes the clipboard so many times as large. Halving it and doubling it again loses nothing.
    tool "scale" Scale(factor: Factor)
        => desk.workshop.kit_mut().clipboard_mut()?.scale(factor)?;

    // What tools go by

    /// Selects a box, for typed commands and the page's tools.
    tool "select" Select(from: WorldPos, to: WorldPos)
        => desk.workshop.kit_mut().set_corners([Some(from), Some(to)])?;

    /// Drops the selection.
    tool "deselect" Deselect()
        => desk.workshop.kit_mut().set_corners([None; 2])?;

    /// Its lowest and its highest corner.
    "selection" Selection() -> "[Point, Point] | null"
        => Answer::Selection(desk.workshop.kit().selection().ok());

    /// Gives the selection a size, from its lowest corner. What is left out stays.
    tool "resize" Resize(width: Option<Side>, height: Option<Side>, depth: Option<Side>)
        => building::resize(desk, [width, height, depth])?;

    /// Selects just what is built in a box. False if nothing is.
    tool "fit" Fit(from: WorldPos, to: WorldPos) -> "boolean", reads Reads::between(from, to)
        => building::select(desk, tools::fit(desk.me.world(), Bounds::new(from, to))?)?;

    /// Selects the build at a place: all that players have placed that hangs together with it. False
    /// if they have placed nothing there.
    tool "selectBuild" SelectBuild(at: WorldPos) -> "boolean", reads Reads::around(at, &64)
        => building::select(desk, tools::connected(desk.me.world(), at)?)?;

    /// How many voxels of a box a mask lets.
    "count" Count(from: WorldPos, to: WorldPos, mask: Mask) -> "number", reads Reads::between(from, to)
        => Answer::Count(building::count(desk, Bounds::new(from, to), &mask)?.iter().map(|it| it.1).sum());

    /// Uses later tools on both sides of the voxels at a coordinate, except `move` and `cut`. With no
    /// arguments, stops.
    tool "mirror" Mirror(axis: Option<Axis>, coordinate: Option<Count>),
        check (axis.is_some() == coordinate.is_some(), "both an axis and a coordinate, or neither")
        => desk.workshop.kit_mut().set_mirror(axis.zip(coordinate))?;

    /// Has later tools write only where a mask lets them, except `set`, `setMany`, `move` and `cut`.
    /// With none, stops.
    tool "mask" Mask(mask: Option<SpelledMask>)
        => desk.workshop.kit_mut().set_mask(mask);

    /// Carries out a line as it is typed in the chat, such as `//set 75%stone,25%oak_planks`, and says
    /// in words what came of it.
    "run" Run(line: String) -> "string"
        => typed::run(&line, desk)?;

    /// While `on`, joins our actions into one step of undo, as the dabs of a stroke are.
    basic "group" Group(on: bool)
        => desk.workshop.set_grouping(on);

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
        => desk.check(Bounds::point(at.validate()?)).map(|()| views::Blame::at(at, desk.me.world(), desk.me))?;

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
