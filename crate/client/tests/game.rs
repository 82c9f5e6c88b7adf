//! Two games in one room, driven as the world worker drives them.

use cairn_client::actions::{Action, Control, Tool};
use cairn_client::game::{Game, Later};
use cairn_client::messages::{
    BenchCall, Call, Click, Health, Input, Output, Reply, Setup, Start, ToolState,
};
use cairn_client::profile::Profile;
use cairn_client::scene::Scene;
use cairn_room::commands::{Answer, Command};
use cairn_sync::{Link, Now, PeerId, Via};
use cairn_world::physics::Look;
use cairn_world::{Bounds, Ground, Kind, Voxel, WorldPos};

const BRICK: Voxel = Voxel::new(Kind::Matte, 0xaa_4422);
const DOWN: Look = Look { yaw: 0.0, pitch: -1.57 };
const US: usize = 0;
const FRIEND: usize = 1;

struct Room {
    games: [Game; 2],
    now: Now,
    /// What a fetch of the later code gives at once. With `None`, it stalls.
    served: Option<Option<Later>>,
}

fn floor(from_x: i32, to_x: i32) -> Bounds {
    Bounds::new(WorldPos::new(from_x, 0, 0), WorldPos::new(to_x, 0, 0))
}

impl Room {
    fn new() -> Self {
        let mut room = Self::apart();
        room.connect();
        room
    }

    fn connect(&mut self) {
        for (game, other) in self.games.iter_mut().zip([FRIEND, US]) {
            game.handle(Input::Route(PeerId(other as u64), Some(Via::Tab)), self.now);
        }
    }

    fn apart() -> Self {
        let (link, now) = (Link::new([7; 16], Ground::VOID), Now { ms: 0, unix_ms: 1 << 40 });
        let games = [US, FRIEND].map(|index| {
            let setup = Setup {
                peer: PeerId(index as u64),
                link: link.to_url(""),
                player_seed: [index as u8; 32],
                is_creator: index == US,
                was_wiped: false,
                since_unix_ms: now.unix_ms,
                profile: Profile { name: format!("Player {index}"), colour: 0 },
                start: Start::Newcomer,
                steps: Vec::new(),
            };
            let peer = Game::peer(&setup, &link, [index as u8 + 2; 32]);
            Game::new(setup, peer, now)
        });
        Self { games, now, served: Some(Some(Later::CODE)) }
    }

    /// Makes a call, and runs both games for long enough to answer it and to agree.
    fn call(&mut self, caller: usize, call: Call) -> Result<Reply, String> {
        self.games[caller].handle(Input::Call(0, call), self.now);
        let replies = [US, FRIEND].repeat(100).into_iter().filter_map(|index| self.turn(index));
        replies.collect::<Vec<_>>().pop().expect("the call was answered")
    }

    fn turn(&mut self, index: usize) -> Option<Result<Reply, String>> {
        self.now = Now { ms: self.now.ms + 10, unix_ms: self.now.unix_ms + 10 };
        let (game, mut reply) = (&mut self.games[index], None);
        game.answer(&Health::default(), self.now);
        if game.poll_fetch(self.now) {
            self.served.inspect(|&code| game.handle_fetched(code));
        }
        game.me.work(self.now);
        while game.sketch(self.now) {}
        game.publish(self.now);
        for output in std::mem::take(&mut game.outputs) {
            match output {
                Output::Reply(_, answer) => reply = Some(answer),
                Output::Transmit { frame, .. } => self.games[1 - index]
                    .handle(Input::Frame(PeerId(index as u64), frame), self.now),
                _ => {}
            }
        }
        reply
    }

    /// Uses a tool from above a voxel of the floor.
    fn tool(&mut self, tool: Tool, x: i32, look: Look) -> Result<Reply, String> {
        let position = [f64::from(x) + 0.5, 5.0, 0.5];
        self.call(US, Call::Run(Command::GoTo { position, look: Some(look) }))?;
        let take =
            BenchCall::Take { id: Control::of(Action::Tool(tool)).id.into(), is_pointing: true };
        self.call(
            US,
            if tool.is_taken() {
                Call::Bench(take, Some((BRICK, look)))
            } else {
                Call::Tool(tool, BRICK, look)
            },
        )
    }

    fn tools(&mut self) -> ToolState {
        self.games[US].report(&Health::default(), self.now).tools
    }

    fn fill(&mut self, caller: usize, bounds: Bounds, voxel: Voxel) {
        let fill = Command::Fill { from: bounds.min(), to: bounds.max(), voxel: voxel.into() };
        self.call(caller, Call::Run(fill)).unwrap();
    }

    fn bench(&mut self, call: BenchCall, look: Look) -> Reply {
        self.call(US, Call::Bench(call, Some((BRICK, look)))).unwrap()
    }

    fn run(&mut self, lines: &[&str]) {
        for &line in lines {
            self.call(US, Call::Run(Command::Run { line: line.into() })).unwrap();
        }
    }

    /// How many quads the latest ghost has that a game has been told of.
    fn ghost(&mut self, index: usize) -> Option<u32> {
        let quads = |scene| {
            if let Scene::Ghost(_, all) = scene {
                Some(all.iter().map(|it| it.1.opaque_quads()).sum())
            } else {
                None
            }
        };
        self.games[index].take_scenes().into_iter().filter_map(quads).next_back()
    }

    fn count(&mut self, command: Command) -> u64 {
        match self.call(US, Call::Run(command)) {
            Ok(Reply::Answer(Answer::Reverted(outcome))) => outcome.voxels,
            other => panic!("no count: {other:?}"),
        }
    }
}

#[test]
fn a_refused_tool_leaves_the_selection_and_the_ghost() {
    let mut room = Room::new();
    room.fill(US, floor(0, 20), BRICK);
    let plot = Command::Claim { from: WorldPos::new(2, 0, 0), to: WorldPos::new(9, 9, 0) };
    room.call(FRIEND, Call::Run(plot)).unwrap();
    for (tool, x) in [(Tool::Corner, 0), (Tool::Corner, 1), (Tool::Copy, 1)] {
        room.tool(tool, x, DOWN).unwrap();
    }

    let east = Look { yaw: -1.57, pitch: 0.0 };
    room.tool(Tool::Stack, 0, east).unwrap();
    let problem = room.tools().held.unwrap().problem.unwrap();
    assert!(problem.contains("a claim of Player 1"), "{problem}");
    let refusal = room.tool(Tool::Stack, 0, east).unwrap_err();
    assert!(refusal.contains("a claim of Player 1"), "{refusal}");
    assert_eq!(room.tools().selection, Some(floor(0, 1)));

    room.tool(Tool::Paste, 5, DOWN).unwrap();
    room.tool(Tool::Paste, 5, DOWN).unwrap_err();
    assert!(room.tools().frame.is_some());
    room.tool(Tool::Paste, 15, DOWN).unwrap();
    assert_eq!(room.tools().frame, None);
    assert_eq!(room.games[FRIEND].me.peer.world().get(WorldPos::new(15, 1, 0)), BRICK);
}

#[test]
fn a_tool_is_shown_to_both_with_its_mirror_image_before_it_builds() {
    let mut room = Room::new();
    room.games[US].handle(Input::Hold(BRICK), room.now);
    room.games[FRIEND].handle(Input::Prefetch, room.now);
    room.run(&["/select from=3,0,0 to=5,2,2", "/mirror x 0"]);
    room.tool(Tool::Fill, 0, DOWN).unwrap();
    assert_eq!([US, FRIEND].map(|it| room.ghost(it)), [Some(12); 2]);
    assert_eq!(room.games[US].me.peer.status(room.now).voxels, 0);
    room.call(US, Call::Click(Click::Place(BRICK), DOWN)).unwrap();
    assert_eq!([US, FRIEND].map(|it| room.ghost(it)), [Some(0); 2]);
    assert_eq!(room.games[FRIEND].me.peer.status(room.now).voxels, 54);
}

#[test]
fn a_handle_is_pulled_along_its_axis() {
    let mut room = Room::new();
    room.run(&["/select from=0,0,-11 to=3,1,-10", "/tp 0.01 -0.62 0.01"]);
    room.bench(BenchCall::Tune { stems: Vec::new(), has_handles: true }, DOWN);
    let toward = |x: f32| Look { yaw: -(x / 10.0).atan(), pitch: 0.0 };
    assert!(matches!(room.call(US, Call::Click(Click::Break, toward(4.0))), Ok(Reply::Grabbed)));
    for (x, end) in [(9.0, 8), (-5.0, 0), (6.0, 5)] {
        room.bench(BenchCall::Drag, toward(x));
        assert_eq!(
            room.tools().selection,
            Some(Bounds::new(WorldPos::new(0, 0, -11), WorldPos::new(end, 1, -10)))
        );
    }
}

#[test]
fn a_large_paste_is_held_where_it_is_seen_whole() {
    let mut room = Room::new();
    room.run(&["/select from=200,0,0 to=259,39,59", "//walls stone", "//copy", "/tp 0 5 0"]);
    room.fill(US, floor(0, 0), BRICK);
    room.tool(Tool::Paste, 0, DOWN).unwrap();
    let frame = room.tools().frame.unwrap();
    assert!(frame.size().x == 60 && frame.max().z < -40, "{frame:?}");
}

#[test]
fn a_revert_takes_back_no_more_than_its_preview_showed() {
    let mut room = Room::new();
    room.fill(US, floor(0, 9), BRICK);
    room.fill(FRIEND, floor(0, 2), Voxel::AIR);
    let player = room.games[FRIEND].me.peer.player();
    let (since, after, restores) = (None, None, None);

    assert_eq!(room.count(Command::PreviewRevert { player, since, after, restores }), 3);
    assert_eq!(room.games[US].me.peer.status(room.now).voxels, 7);
    room.fill(FRIEND, floor(9, 9), Voxel::AIR);
    assert_eq!(room.count(Command::Revert { player, since, after, restores }), 3);
    assert_eq!(room.games[FRIEND].me.peer.status(room.now).voxels, 9);
}

#[test]
fn a_read_waits_for_a_box_that_is_on_its_way_and_not_for_one_that_nobody_brings() {
    let (mut room, at) = (Room::apart(), WorldPos::new(5000, 0, 0));
    (0..=10).for_each(|x| room.fill(US, floor(500 * x, 500 * x), BRICK));
    let read = |room: &mut Room| match room.call(FRIEND, Call::Run(Command::Get { at })) {
        Ok(Reply::Answer(Answer::Voxel(voxel))) => voxel,
        other => panic!("no voxel: {other:?}"),
    };
    assert_eq!(read(&mut room), Voxel::AIR);
    room.connect();
    let has_begun = |index| {
        room.turn(index);
        room.games[FRIEND].me.peer.status(room.now).progress.is_some()
    };
    assert!([US, FRIEND].repeat(100).into_iter().any(has_begun));
    assert_eq!(room.games[FRIEND].me.world().get(at), Voxel::AIR);
    assert_eq!(read(&mut room), BRICK);
}

#[test]
fn where_a_transfer_has_stopped_short_nobody_falls_and_nothing_is_read() {
    let (mut room, at) = (Room::apart(), WorldPos::new(5000, 0, 0));
    (0..=10).for_each(|x| room.fill(US, floor(500 * x, 500 * x + 500), BRICK));
    room.connect();
    let has_begun = |index| {
        room.turn(index);
        room.games[FRIEND].me.peer.status(room.now).progress.is_some()
    };
    assert!([US, FRIEND].repeat(100).into_iter().any(has_begun));
    room.games[FRIEND].handle(Input::Route(PeerId(US as u64), None), room.now);
    let refusal = room.call(FRIEND, Call::Run(Command::Get { at })).unwrap_err();
    assert!(refusal.contains("has not arrived"), "{refusal}");

    let position = [5000.5, 9.0, 0.5];
    room.call(FRIEND, Call::Run(Command::GoTo { position, look: None })).unwrap();
    room.games[FRIEND].handle(Input::ToggleFlight, room.now);
    let height_after_a_while = |room: &mut Room| {
        for index in [US, FRIEND].repeat(1000) {
            room.turn(index);
            room.games[index].step(room.now);
        }
        room.games[FRIEND].report(&Health::default(), room.now).place.feet.y.round()
    };
    assert_eq!(height_after_a_while(&mut room), 9.0);
    room.connect();
    assert_eq!(height_after_a_while(&mut room), 1.0);
}

#[test]
fn two_who_follow_each_other_stay_where_they_are() {
    let mut room = Room::new();
    let position = [0.5, 50.0, 0.5];
    for index in [US, FRIEND] {
        room.call(index, Call::Run(Command::GoTo { position, look: Some(DOWN) })).unwrap();
    }
    for (game, other) in room.games.iter_mut().zip([FRIEND, US]) {
        game.handle(Input::Follow(Some(PeerId(other as u64))), room.now);
    }
    (0..5).for_each(|_| room.fill(US, floor(0, 1), BRICK));
    let reports = room.games.each_mut().map(|game| game.report(&Health::default(), room.now));
    assert!(reports.iter().any(|it| it.following.is_none()));
    assert!(reports.iter().all(|it| it.place.feet.distance(position.into()) < 10.0));
}

#[test]
fn a_new_name_is_reported_before_the_turn_is_over() {
    let mut room = Room::new();
    room.fill(US, floor(0, 1), BRICK);
    room.games[US].handle(Input::Profile(Profile { name: "Ada".into(), colour: 0 }), room.now);
    assert_eq!(room.games[US].report(&Health::default(), room.now).label, "Ada");
}

#[test]
fn a_call_whose_code_does_not_come_fails_alone_and_the_next_tries_again() {
    let mut room = Room { served: Some(None), ..Room::new() };
    let refusal = room.call(US, Call::Run(Command::History {})).unwrap_err();
    assert!(refusal.contains("did not load"), "{refusal}");
    room.fill(US, floor(0, 3), BRICK);

    // Nor is a fetch that nobody waited for held against a later call.
    room.games[US].handle(Input::Prefetch, room.now);
    room.turn(US);
    room.served = Some(Some(Later::CODE));
    room.call(US, Call::Run(Command::History {})).unwrap();
}

#[test]
fn a_stalled_fetch_holds_up_calls_only_for_a_while() {
    let mut room = Room { served: None, ..Room::new() };
    let at = WorldPos::new(0, 0, 0);
    for command in [Command::History {}, Command::Members {}, Command::Set { at, voxel: BRICK }] {
        room.games[US].handle(Input::Call(0, Call::Run(command)), room.now);
    }
    assert!((0..100).all(|_| room.turn(US).is_none()), "calls keep their order");

    room.now.ms += 15_000;
    let replies: Vec<_> = (0..10).filter_map(|_| room.turn(US)).map(|it| it.is_ok()).collect();
    assert_eq!(replies, [false, false, true]);
    assert_eq!(room.games[US].me.world().get(at), BRICK);

    room.games[US].handle_fetched(Some(Later::CODE));
    room.call(US, Call::Run(Command::History {})).unwrap();
}
