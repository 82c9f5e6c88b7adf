//! Two games in one room, driven as the world worker drives them.

use cairn_client::commands::{Action, Command};
use cairn_client::game::Game;
use cairn_client::history::{Changes, Finding, Inquiry, Reverted};
use cairn_client::messages::{Answer, Call, Health, Input, Output, Setup, Start, ToolState};
use cairn_client::profile::Profile;
use cairn_client::room::RoomCall;
use cairn_sync::{Link, Now, PeerId, Via};
use cairn_world::physics::Look;
use cairn_world::{Bounds, Ground, Kind, Stamp, Voxel, WorldPos};
use glam::DVec3;

const BRICK: Voxel = Voxel::new(Kind::Matte, 0xaa_4422);
const DOWN: Look = Look { yaw: 0.0, pitch: -1.57 };
const US: usize = 0;
const FRIEND: usize = 1;

struct Room {
    games: [Game; 2],
    now: Now,
}

fn floor(from_x: i32, to_x: i32) -> Bounds {
    Bounds::new(WorldPos::new(from_x, 0, 0), WorldPos::new(to_x, 0, 0))
}

impl Room {
    fn new() -> Self {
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
            };
            let peer = Game::peer(&setup, &link, [index as u8 + 2; 32]);
            let mut game = Game::new(setup, peer, now);
            game.handle(Input::Route(PeerId(1 - index as u64), Some(Via::Tab)), now);
            game
        });
        Self { games, now }
    }

    /// Makes a call, and runs both games for long enough to answer it and to agree.
    fn call(&mut self, caller: usize, call: Call) -> Result<Answer, String> {
        self.games[caller].handle(Input::Call(0, call), self.now);
        let mut reply = None;
        for index in [US, FRIEND].repeat(100) {
            self.now = Now { ms: self.now.ms + 10, unix_ms: self.now.unix_ms + 10 };
            let game = &mut self.games[index];
            game.answer(&Health::default(), self.now);
            game.me.work(self.now);
            game.publish(self.now);
            for output in std::mem::take(&mut game.outputs) {
                match output {
                    Output::Reply(_, answer) => reply = Some(answer),
                    Output::Transmit { frame, .. } => self.games[1 - index]
                        .handle(Input::Frame(PeerId(index as u64), frame), self.now),
                    _ => {}
                }
            }
        }
        reply.expect("the call was answered")
    }

    /// Uses a tool from above a voxel of the floor.
    fn command(&mut self, command: Command, x: i32, look: Look) -> Result<Answer, String> {
        self.call(US, Call::GoTo(DVec3::new(f64::from(x) + 0.5, 5.0, 0.5), Some(look)))?;
        self.call(US, Call::Command(command, BRICK, look))
    }

    fn tools(&mut self) -> ToolState {
        self.games[US].report(&Health::default(), self.now).tools
    }

    fn ask(&mut self, inquiry: Inquiry) -> Finding {
        match self.call(US, Call::History(inquiry)) {
            Ok(Answer::History(finding)) => finding,
            other => panic!("no finding: {other:?}"),
        }
    }
}

#[test]
fn a_refused_tool_leaves_the_selection_and_the_ghost() {
    let mut room = Room::new();
    room.call(US, Call::Act(Action::Fill(floor(0, 20), BRICK))).unwrap();
    let plot = Bounds::new(WorldPos::new(2, 0, 0), WorldPos::new(9, 9, 0));
    room.call(FRIEND, Call::Room(RoomCall::Claim(Some(plot)))).unwrap();
    for (command, x) in [(Command::Corner, 0), (Command::Corner, 1), (Command::Copy, 1)] {
        room.command(command, x, DOWN).unwrap();
    }

    let east = Look { yaw: -1.57, pitch: 0.0 };
    let refusal = room.command(Command::Stack, 0, east).unwrap_err();
    assert!(refusal.contains("a claim of Player 1"), "{refusal}");
    assert_eq!(room.tools().selection, Some(floor(0, 1)));

    room.command(Command::Paste, 5, DOWN).unwrap();
    room.command(Command::Paste, 5, DOWN).unwrap_err();
    assert!(room.tools().paste.is_some());
    room.command(Command::Paste, 15, DOWN).unwrap();
    assert_eq!(room.tools().paste, None);
    assert_eq!(room.games[FRIEND].me.peer.world().get(WorldPos::new(15, 1, 0)), BRICK);
}

#[test]
fn a_revert_takes_back_no_more_than_its_preview_showed() {
    let mut room = Room::new();
    room.call(US, Call::Act(Action::Fill(floor(0, 9), BRICK))).unwrap();
    room.call(FRIEND, Call::Act(Action::Fill(floor(0, 2), Voxel::AIR))).unwrap();
    let player = room.games[FRIEND].me.peer.player();
    let changes = Changes { player, since_unix_ms: 0, after: Stamp::NEVER, with_restores: false };

    assert!(matches!(
        room.ask(Inquiry::Preview(changes)),
        Finding::Reverted(Reverted { voxels: 3, .. })
    ));
    assert_eq!(room.games[US].me.peer.status(room.now).voxels, 7);
    room.call(FRIEND, Call::Act(Action::Fill(floor(9, 9), Voxel::AIR))).unwrap();
    assert!(matches!(
        room.ask(Inquiry::Revert(changes)),
        Finding::Reverted(Reverted { voxels: 3, .. })
    ));
    assert_eq!(room.games[FRIEND].me.peer.status(room.now).voxels, 9);
}
