//! One player alone, who types lines.

use std::collections::{BTreeMap, BTreeSet};

use cairn_room::commands::{Answer, Command, Executor, Stance};
use cairn_room::{Attention, EditError, Participant};
use cairn_sync::{Link, Now, Peer, PeerId, Player};
use cairn_world::{Bounds, Edit, Ground, GroundKind, Stamp, Voxel, World, WorldPos};

pub const NOW: Now = Now { ms: 0, unix_ms: 1_800_000_000_000 };

pub type Changes = BTreeMap<[i32; 3], Voxel>;
pub type Places = BTreeSet<[i32; 3]>;

pub struct Builder {
    pub me: Participant,
    pub executor: Executor,
    pub stance: Stance,
}

pub fn block(name: &str) -> Voxel {
    cairn_names::parse(name).unwrap()
}

/// Every place within 40 of the origin for which a rule holds.
pub fn places(rule: impl Fn(i32, i32, i32) -> bool) -> Places {
    let all = Bounds::point(WorldPos::default()).grow(40).voxels();
    all.filter(|at| rule(at.x, at.y, at.z)).map(|at| at.vector().into()).collect()
}

fn changes(before: &World, after: &World) -> Changes {
    let regions = after.regions().flat_map(|it| it.bounds().voxels());
    regions
        .filter(|&at| before.get(at) != after.get(at))
        .map(|at| (at.vector().into(), after.get(at)))
        .collect()
}

impl Builder {
    pub fn on(kind: GroundKind) -> Self {
        let link = Link::new([7; 16], Ground { kind, seed: 0 });
        let mut peer = Peer::new(PeerId(1), &link, &Player::new([1; 32]), [1; 32]);
        peer.declare_complete();
        let stance = Stance { held: Some(block("stone")), ..Stance::default() };
        Self {
            me: Participant::new(peer, Attention::Building),
            executor: Executor::default(),
            stance,
        }
    }

    /// In a void, having typed some lines.
    pub fn after(lines: &str) -> Self {
        let mut builder = Self::on(GroundKind::Void);
        builder.run(lines);
        builder
    }

    pub fn act(&mut self, command: Command) -> Result<Answer, EditError> {
        self.executor.begin(command, &mut self.me, self.stance, NOW)?;
        loop {
            self.me.work(NOW);
            if let Some(answer) = self.executor.work(&mut self.me, NOW)? {
                return Ok(answer);
            }
        }
    }

    pub fn attempt(&mut self, line: &str) -> Result<Answer, EditError> {
        self.act(Command::Run { line: line.into() })
    }

    /// Types lines that have ` | ` between them. Gives what the last says.
    pub fn run(&mut self, lines: &str) -> String {
        let answer = |line| self.attempt(line).unwrap_or_else(|error| panic!("{line}: {error}"));
        match lines.split(" | ").filter(|it| !it.is_empty()).map(answer).last() {
            Some(Answer::Text(text)) => text,
            _ => String::new(),
        }
    }

    pub fn get(&self, at: [i32; 3]) -> Voxel {
        self.me.world().get(glam::IVec3::from(at).into())
    }

    pub fn height(&self, x: i32, z: i32) -> i32 {
        self.me.height_at(x, z).unwrap().unwrap()
    }

    pub fn selection(&self) -> [[i32; 3]; 2] {
        cairn_room::views::corners(self.executor.workshop().kit().selection().unwrap())
    }

    /// Types a line, and gives what has changed. It checks that the preview was just that, and that
    /// it is one step of undo.
    pub fn build(&mut self, line: &str) -> Changes {
        let (before, mut previewed) = (self.me.world().clone(), self.me.world().clone());
        self.preview(line).iter().for_each(|edit| _ = previewed.apply(Stamp::LAST, edit));
        assert_eq!(changes(&before, self.me.world()), Changes::new(), "a preview of {line} builds");
        self.run(line);
        let built = changes(&before, self.me.world());
        assert_eq!(changes(&before, &previewed), built, "the preview of {line}");
        if !built.is_empty() {
            self.run("//undo");
            assert_eq!(changes(&before, self.me.world()), Changes::new(), "an undo of {line}");
            self.run("//redo");
        }
        built
    }

    /// Where a line changes something.
    pub fn places(&mut self, line: &str) -> Places {
        self.build(line).into_keys().collect()
    }

    fn preview(&mut self, line: &str) -> Vec<Edit> {
        let begun = self.executor.begin_sketch(line, &mut self.me, self.stance, NOW);
        let mut sketcher = begun.unwrap_or_else(|error| panic!("{line}: {error}"));
        while sketcher.work(&mut self.me, NOW).unwrap().is_none() {}
        std::mem::take(&mut sketcher.sketch_mut().unwrap().edits)
    }
}
