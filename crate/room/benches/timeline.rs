//! Drags on a timeline of a million single voxels. `./dev bench` runs this, and
//! docs/contributors/performance.md has the method.
//!
//!     cargo bench -p cairn-room --bench timeline -- [OPERATIONS]

#[path = "../../sync/benches/replica/measure.rs"]
mod measure;
#[path = "../tests/support/mod.rs"]
mod support;

use cairn_room::commands::Command;
use cairn_sync::{Link, Now, Peer, PeerId, Player};
use cairn_world::{Edit, Ground, Kind, Voxel, WorldPos};

use crate::measure::{median, milliseconds, report};
use crate::support::{Builder, Driven, Random};

const DRAGS: usize = 100;
const NOW: Now = Now { ms: 0, unix_ms: 1_790_000_000_000 };

/// Eight sites at a time, in a town of 512×512. Each takes this many voxels, and then moves.
fn build(operations: usize, voxels_a_site: usize) -> Builder {
    let link = Link::new([7; 16], Ground::VOID);
    let mut me = Builder::around(Peer::new(PeerId(1), &link, &Player::new([1; 32]), [1; 32]));
    me.peer.declare_complete();
    let (mut random, mut sites) = (Random(3), [[0; 2]; 8]);
    for number in 0..operations {
        if (number / 8).is_multiple_of(voxels_a_site) {
            sites[number % 8] = [(); 2].map(|()| random.below(496) as i32);
        }
        let ([x, z], [dx, y, dz]) = (sites[number % 8], [(); 3].map(|()| random.below(16) as i32));
        let voxel = Voxel::new(Kind::Matte, random.below(16) as u32);
        let now = Now { unix_ms: NOW.unix_ms + 300 * number as u64, ..NOW };
        me.edit(vec![Edit::set(WorldPos::new(x + dx, y, z + dz), voxel)], now).unwrap();
        while me.peer.poll_event().is_some() {}
    }
    while me.work(NOW) {}
    me
}

fn main() {
    let given = std::env::args().find_map(|argument| argument.parse().ok());
    let operations = given.unwrap_or(1_000_000);
    for (name, voxels_a_site) in [("town", 1000), ("scattered", 1)] {
        let (mut me, mut random) = (build(operations, voxels_a_site), Random(4));
        let report = |key, ms| report(&format!("timeline.{name}.{key}"), ms);
        let (survey_ms, _) = milliseconds(|| {
            me.act(Command::History {}, NOW).unwrap();
            me.act(Command::RecentChanges { player: None }, NOW).unwrap();
        });
        report("surveyMs", survey_ms);
        report("markingMs", milliseconds(|| me.rest(NOW)).0);

        let mut drag = |step: usize| {
            let (ms, _) = milliseconds(|| me.show(Some(step as u32), NOW));
            me.rest(NOW);
            ms
        };
        let times: Vec<f64> = (0..DRAGS).map(|_| drag(random.below(operations))).collect();
        report("worstMs", times.iter().copied().fold(0.0, f64::max));
        report("medianMs", median(times));
    }
}
