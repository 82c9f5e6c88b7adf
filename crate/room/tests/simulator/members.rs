//! An owned room whose members invite, promote, remove and hand over while they are apart.
//!
//! The world's own faults are the main run's business. Here the network splits and loses frames,
//! tabs sleep and crash, and afterwards all who are still in must agree on the world and the list.

use std::collections::BTreeSet;

use cairn_sync::{Exclusion, Keeping, Link, Order, PlayerId, Role, Rules, Wanted};
use cairn_world::{Edit, Voxel, WorldPos};

use crate::simulation::Tally;
use crate::support::{Access, BLUE, Conditions, DAY_MS, RED, Room};

const TABS_MAX: usize = 10;
pub const HAPPENINGS: [&str; 9] = [
    "Joined",
    "Removed",
    "Demoted",
    "Handed over",
    "Closed",
    "Signed out",
    "Duel",
    "Slept",
    "Refused",
];

pub struct Society {
    room: Room,
    links: Vec<Link>,
    /// Every player whose rights someone has tried to cut, in any way.
    touched: BTreeSet<PlayerId>,
    /// Whom the founder's own device has removed, while it was the only owner that there had been.
    banished: BTreeSet<PlayerId>,
    has_changed_hands: bool,
    /// The members of the start, whom every peer knows.
    founders: usize,
    tally: Tally,
}

impl Society {
    /// Panics if anything goes wrong.
    pub fn run(seed: u64) -> Tally {
        let room = Room::owned(seed);
        let (links, (touched, banished, tally)) = (vec![room.link.clone()], Default::default());
        let mut society =
            Self { room, links, touched, banished, has_changed_hands: false, founders: 0, tally };
        society.found();
        for _ in 0..society.room.random.within(10..60) {
            society.take_turn();
            let pause_ms = society.room.random.pick(&[0, 100, 600, 2000]);
            society.room.run(pause_ms);
        }
        society.heal();
        society.check();
        society.tally
    }

    /// An owner, two admins, a builder and a keeper.
    fn found(&mut self) {
        (0..3).for_each(|_| _ = self.room.add(Access::Edit));
        self.room.add_keeper(Access::Edit);
        self.founders = self.room.tabs.len();
        (0..self.founders).for_each(|tab| self.connect(tab));
        self.room.run(3000);
        for admin in [1, 2] {
            let player = self.room.peer(admin).player();
            self.room.govern(0, Order::Assign(player, Some(Role::Admin))).unwrap();
        }
        self.room.run(1000);
        let loss_percent = self.room.random.pick(&[0, 0, 10]);
        self.room.network.conditions = Conditions {
            jitter_ms: 60,
            loss_percent,
            duplicate_percent: loss_percent,
            ..Conditions::GOOD
        };
    }

    fn connect(&mut self, tab: usize) {
        (0..self.room.tabs.len()).filter(|&it| it != tab).for_each(|it| self.room.connect(tab, it));
    }

    fn note(&mut self, what: &str) {
        *self.tally.entry(what.into()).or_default() += 1;
    }

    fn take_turn(&mut self) {
        let count = self.room.tabs.len();
        let (tab, other) = (self.room.random.below(count), self.room.random.below(count));
        if !self.room.is_open(tab) {
            if self.room.random.percent(30) {
                self.room.open(tab);
            }
            return;
        }
        // Those with something to say act most often.
        let actor =
            Some(self.room.random.below(3)).filter(|&it| self.room.is_open(it)).unwrap_or(tab);
        match self.room.random.below(100) {
            0..25 => self.build(tab),
            25..37 => self.invite(if other % 2 == 0 { tab } else { actor }),
            37..52 if count < TABS_MAX => {
                let link = self.links[self.room.random.below(self.links.len())].clone();
                let newcomer = self.room.add_by(&link);
                self.connect(newcomer);
            }
            52..68 if self.room.is_open(other) => self.assign(actor, other),
            68..71 => self.duel(),
            // A newcomer who has met nobody knows of no invitation.
            71..75 if self.room.peer(actor).roll().version() > 0 => {
                let all = self.room.peer(actor).roll().invitations();
                let id = all[self.room.random.below(all.len())].id;
                self.room.govern(actor, Order::Close(id)).is_ok().then(|| self.note("Closed"));
            }
            71..75 => {}
            75..77 if self.room.govern(tab, Order::SignOutOthers).is_ok() => {
                self.touched.insert(self.room.peer(tab).player());
                self.note("Signed out");
            }
            77..80 => {
                let [read, chat, direct] = [(); 3].map(|()| self.room.random.percent(60));
                self.room.govern(actor, Order::Rules(Rules { read, chat, direct })).ok();
            }
            80..90 => {
                self.room.network.island =
                    (0..count).filter(|_| self.room.random.percent(40)).collect()
            }
            90..96 => {
                self.save(tab);
                self.room.close(tab);
                self.room.age(30 * DAY_MS);
                self.note("Slept");
            }
            _ => {
                self.save(tab);
                self.room.open(tab);
            }
        }
    }

    /// An act that no store has is lost with its tab, as an edit would be.
    fn save(&mut self, tab: usize) {
        self.room.run_until(|room| room.peer(tab).is_saved());
    }

    fn build(&mut self, tab: usize) {
        let at = WorldPos::new(self.room.random.below(6) as i32, 40, 0);
        let (voxel, is_talk) =
            (self.room.random.pick(&[RED, BLUE, Voxel::AIR]), self.room.random.percent(30));
        if self.room.tabs[tab].keeping != Some(Keeping::Stored) {
            self.room.write(tab, |me, now| match is_talk {
                true => me.say("Hello", now).ok(),
                false => me.edit(vec![Edit::set(at, voxel)], now).ok(),
            });
        }
    }

    fn invite(&mut self, tab: usize) {
        let (role, is_once) =
            (self.room.random.pick(&Role::ALL[..4]), self.room.random.percent(50));
        let kinds = [
            Wanted::Shared { is_view: false },
            Wanted::Shared { is_view: true },
            Wanted::Invitation { role, name: String::new(), is_once },
            Wanted::Device,
            Wanted::Recovery,
        ];
        let wanted = kinds[self.room.random.below(kinds.len())].clone();
        self.links.extend(self.room.link_from(tab, wanted));
    }

    fn assign(&mut self, by: usize, of: usize) {
        let roles = [None, None, None].into_iter().chain(Role::ALL.map(Some)).collect::<Vec<_>>();
        let (role, player) = (self.room.random.pick(&roles), self.room.peer(of).player());
        if self.room.govern(by, Order::Assign(player, role)).is_ok() {
            self.touched.insert(player);
            self.has_changed_hands |= role == Some(Role::Owner);
            match role {
                None if by == 0 && !self.touched.contains(&self.room.peer(0).player()) => {
                    self.banished.insert(player);
                }
                None => {}
                // Only one who knew of the removal can have meant to end it.
                Some(_) => _ = self.banished.remove(&player),
            }
            self.note(match role {
                None => "Removed",
                Some(Role::Owner) => "Handed over",
                Some(_) => "Demoted",
            });
        }
    }

    fn duel(&mut self) {
        let mut tabs = [1, 2];
        if tabs
            .iter()
            .all(|&tab| self.room.is_open(tab) && self.room.peer(tab).role() == Ok(Role::Admin))
        {
            for _ in 0..2 {
                let player = self.room.peer(tabs[1]).player();
                self.room.govern(tabs[0], Order::Assign(player, None)).ok();
                self.touched.insert(player);
                tabs.reverse();
            }
            self.note("Duel");
        }
    }

    fn heal(&mut self) {
        (self.room.network.conditions, self.room.network.island) =
            (Conditions::GOOD, BTreeSet::new());
        for tab in 0..self.room.tabs.len() {
            (!self.room.is_open(tab)).then(|| self.room.open(tab));
        }
        self.room.run(40_000);
    }

    fn check(&mut self) {
        let room = &mut self.room;
        let tabs: Vec<usize> = (0..room.tabs.len()).collect();
        let (members, outsiders): (Vec<usize>, Vec<usize>) =
            tabs.iter().partition(|&&tab| room.peer(tab).role().is_ok());
        let is_editor = |tab: &usize| room.peer(*tab).role() != Ok(Role::Viewer);
        let editors: Vec<usize> = members.iter().copied().filter(is_editor).collect();
        let first = *editors.first().expect("one of the owner's devices is always left");

        let list = |peer: &cairn_sync::Peer| {
            let mut invitations = peer.roll().invitations();
            invitations.sort_by_key(|it| it.id);
            (peer.roll().members().collect::<Vec<_>>(), invitations, peer.roll().rules())
        };
        let expected = list(room.peer(first));
        let standings: Vec<_> = tabs
            .iter()
            .map(|&it| {
                (room.peer(it).role(), room.peer(it).roll().version(), room.status(it).connections)
            })
            .collect();
        for &tab in &members {
            assert_eq!(list(room.peer(tab)), expected, "tab {tab} has another list");
            assert_eq!(list(&room.load(tab).peer), expected, "tab {tab} has stored another list");
            assert_eq!(
                room.status(tab).connections,
                members.len() - 1,
                "tab {tab} is not with all. Roles, acts and connections: {standings:?}"
            );
        }
        let owners = expected.0.iter().filter(|it| it.role == Some(Role::Owner)).count();
        assert!(owners == 1 || (owners > 1 && self.has_changed_hands), "there are {owners} owners");
        for tab in 0..self.founders {
            let player = room.peer(tab).player();
            assert!(
                members.contains(&tab) || self.touched.contains(&player),
                "tab {tab} was never cut"
            );
        }
        if !self.has_changed_hands && !self.touched.contains(&room.peer(0).player()) {
            let roll = room.peer(first).roll();
            assert!(self.banished.iter().all(|&it| roll.has_removed(it)), "a removal did not hold");
        }

        // What is built now reaches all members, and nobody else.
        let secret = WorldPos::new(0, 99, 0);
        let Some(&builder) = editors.iter().find(|&&tab| room.peer(tab).can_edit()) else { return };
        room.set(builder, secret, RED);
        room.run(5000);
        let digest = room.status(builder).digest;
        for &tab in &editors {
            assert_eq!(room.status(tab).digest, digest, "tab {tab} has another world");
        }
        for tab in tabs {
            assert_eq!(room.get(tab, secret) == RED, members.contains(&tab), "tab {tab}");
        }
        for tab in outsiders.clone() {
            assert_ne!(
                room.peer(tab).role(),
                Err(Exclusion::Unknown),
                "tab {tab} has not been told why"
            );
        }
        (members.len() > self.founders).then(|| self.note("Joined"));
        (!outsiders.is_empty()).then(|| self.note("Refused"));
    }
}
