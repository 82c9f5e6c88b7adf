//! Writes a small, rich world to a folder, in each format that needs no browser or keeper.
//! `tests/fixtures/make.js` runs this, and adds the others.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::io::Write;
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;
use cairn_room::commands::{Command, Executor, Stance};
use cairn_room::{Attention, NamedPlace, Participant, TimeOfDay};
use cairn_sync::{
    Budgets, Entropy, Event, Export, Keeping, Key, Link, Now, Order, Peer, PeerId, Player,
    Pointing, Presence, Role, Rules, Sealer, Via, Wanted,
};
use cairn_world::physics::Look;
use cairn_world::{Bounds, Edit, Ground, GroundKind, Kind, Original, Voxel, WorldPos};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const UNIX_MS: u64 = 1_790_000_000_000;
const MONTH_MS: u64 = 30 * 24 * 60 * 60 * 1000;
const PAGE: &str = "https://cairn.example/";
const BRICK: Voxel = Voxel::new(Kind::Matte, 0xc8553d);
const GLASS: Voxel = Voxel::new(Kind::Glass, 0xa8dcf5);
const LAMP: Voxel = Voxel::new(Kind::Glowing, 0xffc866);
const BLOCKS: [&str; 5] = [
    "oak_sign",
    "oak_stairs[facing=east,half=top]",
    "oak_door[open=true]",
    "water",
    "marble_ramp[color=#ff0000]",
];
const LOOK: Look = Look { yaw: 0.5, pitch: -0.25 };
const FEET: [f64; 3] = [4.5, 43.0, 0.5];

fn at(x: i32, y: i32, z: i32) -> WorldPos {
    WorldPos::new(x, y, z)
}

fn peer(link: &Link, number: u8) -> Participant {
    let peer = Peer::new(PeerId(number.into()), link, &Player::new([number; 32]), [number; 32]);
    Participant::new(peer, Attention::Chat)
}

fn carry_out(me: &mut Participant, command: Command, now: Now) -> Result {
    let mut executor = Executor::default();
    executor.begin(command, me, Stance::default(), now)?;
    while executor.work(me, now)?.is_none() {}
    Ok(())
}

/// Ada, who owns it, and one other.
struct Room {
    ada: Participant,
    other: Participant,
    now: Now,
    /// Ada's.
    store: BTreeMap<Key, Vec<u8>>,
    /// What Ada has sent to this other, each frame after its time.
    frames: String,
}

impl Room {
    fn connect(&mut self) {
        self.frames.clear();
        self.ada.peer.handle_connected(self.other.peer.id(), Via::Relay, self.now);
        self.other.peer.handle_connected(self.ada.peer.id(), Via::Relay, self.now);
    }

    /// Lets three seconds pass.
    fn run(&mut self) {
        let Self { ada, other, now, store, frames } = self;
        for _ in 0..60 {
            for frame in turn(ada, *now) {
                *frames += &format!("{} {}\n", now.ms, BASE64.encode(&frame));
                other.peer.handle_frame(ada.peer.id(), frame);
            }
            turn(other, *now)
                .into_iter()
                .for_each(|frame| ada.peer.handle_frame(other.peer.id(), frame));
            if let Some(batch) = ada.peer.poll_batch(*now) {
                store.extend(batch.put);
                store.retain(|key, _| !batch.delete.contains(key));
                ada.peer.handle_saved();
            }
            now.ms += 50;
        }
    }

    /// A month ago. All of this is folded.
    fn build_the_past(&mut self) -> Result {
        self.ada.peer.declare_complete();
        self.ada.set_player_name("Ada", 0xe07a5f, self.now);
        self.other.set_player_name("Bø", 0x3d6fb4, self.now);
        self.ada.rename("Old Harbour ⚓", self.now)?;
        self.ada.edit(Edit::fill(Bounds::new(at(0, 40, 0), at(9, 42, 0)), BRICK)?, self.now)?;
        self.run();
        // Over 255 colours, so that slots need their high bytes.
        let colour = |n: i32| (at(n % 20, 50, n / 20), Voxel::new(Kind::Matte, n as u32));
        let holes = [0, 1].map(|x| (at(x, -5, 0), Voxel::AIR));
        let writes = (0..300).map(colour).chain(holes).chain([(at(-70, 60, -33), GLASS)]);
        self.other.edit(Edit::writes(writes.collect())?, self.now)?;
        self.run();

        self.now.unix_ms = UNIX_MS;
        self.ada.peer.set_budgets(Budgets { history: Keeping::Latest(0), ..Budgets::default() });
        self.run();
        self.ada.peer.set_budgets(Budgets::default());
        Ok(())
    }

    /// Each kind of edit, and then a checkpoint of the state.
    fn build_the_pages(&mut self) -> Result {
        let origin = self.ada.world().cell(at(0, 40, 0)).ok_or("the wall is missing")?.origin;
        let column = |x| Bounds::new(at(x, 40, 0), at(x, 42, 0));
        let restore = |x| Edit::RestoreFill(column(x), Original { origin, voxel: BRICK });
        self.other.edit(Edit::fill(column(0).union(column(2)), Voxel::AIR)?, self.now)?;
        let writes = vec![(at(1, -5, 0), Voxel::GROUND), (at(9, 43, 0), LAMP)];
        self.other.edit(Edit::writes(writes)?, self.now)?;
        self.other.edit(vec![restore(0)], self.now)?;
        self.other.edit(restore(1).only(|at| at.y != 41), self.now)?;
        let block = |(x, name)| Ok((at(x, 44, 3), cairn_names::parse(name)?));
        let blocks = (0..).zip(BLOCKS).map(block).collect::<Result<_>>()?;
        self.ada.edit(Edit::writes(blocks)?, self.now)?;
        // Nobody stands near it, so a load leaves it coded.
        let far = Bounds::new(at(100_000, 70, -100_000), at(100_009, 72, -99_999));
        // With a quadrant of one voxel and a row of many, its page takes each branch of the coder.
        let cube = Bounds::new(at(100_016, 72, -100_000), at(100_023, 79, -99_993));
        let row =
            (0..16).map(|x| (at(100_000 + x, 80, -99_990), Voxel::new(Kind::Matte, x as u32)));
        let parts =
            [Edit::fill(far, BRICK)?, Edit::fill(cube, GLASS)?, Edit::writes(row.collect())?];
        self.ada.edit(parts.concat(), self.now)?;
        self.other.say("Sorry about the wall.", self.now)?;
        self.run();
        self.store.clear();
        self.ada.peer.handle_store_wiped();
        self.run();
        Ok(())
    }

    /// What the state holds as operations alone.
    fn build_the_tail(&mut self) -> Result {
        let Self { ada, other, now, .. } = self;
        ada.say("Leave it: it’s a door.", *now)?;
        for name in ["Quay", "Deleted"] {
            ada.save_place(NamedPlace { name: name.into(), feet: FEET, look: LOOK }, *now)?;
        }
        ada.delete_place("Deleted", *now)?;
        let claim = ada.claim(Bounds::new(at(0, 40, -2), at(9, 45, 2)), *now)?;
        ada.set_guest(claim, other.peer.player(), true, *now)?;
        ada.edit(vec![Edit::set(at(8, 43, 0), GLASS)], *now)?;
        carry_out(
            ada,
            Command::SetSign { at: at(0, 44, 3), text: "To the\nquay ⚓".into() },
            *now,
        )?;
        carry_out(ada, Command::SetTime { hour: TimeOfDay(1110) }, *now)?;
        let draft = ada.board().write("No lava.", *now)?.ok_or("the board has not changed")?;
        ada.post(draft, *now)?;
        self.run();
        Ok(())
    }

    /// Each kind of act. Returns the link of an invitation that is still open.
    fn govern(&mut self, link: &Link) -> Result<Link> {
        self.ada.assign(self.other.peer.player(), Some(Role::Admin), self.now)?;
        self.meet(link, 4);
        let (ada, now) = (&mut self.ada.peer, self.now);
        ada.govern(Order::Assign(self.other.peer.player(), None), now)?;
        ada.govern(Order::Rules(Rules { read: true, chat: false, direct: true }), now)?;
        let invitation =
            |name: &str| Wanted::Invitation { role: Role::Admin, name: name.into(), is_once: true };
        ada.link(invitation("Withdrawn"), now)?;
        let withdrawn = ada.roll().invitations().into_iter().find(|it| it.name == "Withdrawn");
        ada.govern(Order::Close(withdrawn.ok_or("it was not made")?.id), now)?;
        ada.link(Wanted::Device, now)?;
        ada.govern(Order::SignOutOthers, now)?;
        Ok(ada.link(invitation("For Eve"), now)?)
    }

    /// Another takes the other's place.
    fn meet(&mut self, link: &Link, number: u8) {
        self.ada.peer.handle_disconnected(self.other.peer.id());
        self.other = peer(link, number);
        self.connect();
        self.run();
    }

    /// A newcomer joins, and sees one more edit. Returns the receipt of that.
    fn welcome(&mut self, link: &Link) -> Result<Vec<u8>> {
        let presence = Presence {
            player: self.ada.peer.player(),
            since_unix_ms: UNIX_MS,
            name: "Ada".into(),
            colour: 0xe07a5f,
            feet: FEET,
            look: LOOK,
            is_arriving: false,
            is_following: false,
            pointing: Pointing {
                target: Some(at(5, 42, 0)),
                selection: Some(Bounds::new(at(0, 40, 0), at(9, 42, 0))),
            },
        };
        self.ada.peer.set_presence(presence);
        self.meet(link, 3);
        self.ada.edit(vec![Edit::set(at(5, 43, 0), LAMP)], self.now)?;
        self.run();
        let receipt = |event| if let Event::Authored(it) = event { Some(it) } else { None };
        let receipts = std::iter::from_fn(|| self.ada.peer.poll_event()).filter_map(receipt);
        Ok(receipts.last().ok_or("there is no receipt")?)
    }
}

fn turn(Participant { peer, .. }: &mut Participant, now: Now) -> Vec<Vec<u8>> {
    while peer.work(now) {}
    peer.handle_tick(now);
    std::iter::from_fn(|| peer.poll_transmit(now)).map(|transmit| transmit.frame).collect()
}

fn main() -> Result {
    let folder = PathBuf::from(std::env::args().nth(1).ok_or("name a folder to write to")?);
    let write = |name: &str, bytes: &[u8]| fs::write(folder.join(name), bytes);
    let ground = Ground { kind: GroundKind::Meadow, seed: 2026 };
    let first = Link::found(&Player::new([1; 32]), *b"a fixture's room", ground);

    // The note `Hello` of peer 1, from the server's address 1 to its address 2.
    let route = [1_u128, 2].map(u128::to_be_bytes).concat();
    let mut sealer = Sealer::new(&first, &mut Entropy::new([9; 32]));
    write("signal.bin", &sealer.seal(&route, &[0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]))?;

    let mut room = Room {
        ada: peer(&first, 1),
        other: peer(&first, 2),
        now: Now { ms: 0, unix_ms: UNIX_MS - MONTH_MS },
        store: BTreeMap::new(),
        frames: String::new(),
    };
    room.connect();
    room.build_the_past()?;
    room.build_the_pages()?;
    room.build_the_tail()?;
    let invitation = room.govern(&first)?;
    // The removal has closed the first link.
    let link = room.ada.peer.link(Wanted::Shared { is_view: false }, room.now)?;
    let view = room.ada.peer.link(Wanted::Shared { is_view: true }, room.now)?;
    let named = link.clone().with_signal(Some("wss://signal.example/signal/".into()));
    let links = [link.clone(), view, named, invitation, first];
    write("links.txt", links.map(|link| link.to_url(PAGE) + "\n").concat().as_bytes())?;
    room.run();
    let line = |(key, bytes): (&Key, &Vec<u8>)| {
        format!("{} {}\n", BASE64.encode(key.in_room(link.room())), BASE64.encode(bytes))
    };
    write("records.txt", room.store.iter().map(line).collect::<String>().as_bytes())?;
    write("receipt.bin", &room.welcome(&link)?)?;
    write("frames.txt", room.frames.as_bytes())?;
    let mut file = fs::File::create(folder.join("world.cairn"))?;
    Export::write_all(&mut room.ada.peer, |_| Ok(Vec::new()), |block, _| file.write_all(&block))?;
    Ok(())
}
