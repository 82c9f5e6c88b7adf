//! Walks about, and raises a maze around itself as it goes.
//!
//! `cargo run --release --no-default-features --example maze -- LINK [CELLS_A_SIDE]`

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use cairn::{Bot, Error, Kind, Point, Voxel};

const HEDGE: Voxel = Voxel::new(Kind::Matte, 0x2f7d46);
const PATH: Voxel = Voxel::new(Kind::Matte, 0xe8d9b5);
const PRIZE: Voxel = Voxel::new(Kind::Glowing, 0xffc94d);
/// A path two voxels wide, and a hedge.
const PITCH: i32 = 3;

type Cell = [i32; 2];

#[tokio::main]
async fn main() -> Result<(), String> {
    let link = std::env::args().nth(1).ok_or("give a room's link")?;
    let side = std::env::args().nth(2).map_or(Ok(8), |text| text.parse());
    let side = side.ok().filter(|side| (2..=64).contains(side)).ok_or("give 2 to 64 cells")?;
    run(&link, side).await.map_err(|error| error.to_string())
}

/// Builds a maze of `side` by `side` cells, to the north of where the bot arrives.
pub async fn run(link: &str, side: i32) -> Result<(), Error> {
    let bot = Bot::join(link, "Daedalus").await?;
    let [x, y, z] = bot.position().map(|feet| feet.floor() as i32);
    let maze = Maze { bot: &bot, corner: [x, y, z - 8] };
    bot.say("Stand back: I am growing a maze.")?;

    let (dice, start) = (RandomState::new(), [0, 0]);
    let (mut trail, mut seen) = (vec![start], HashSet::from([start]));
    let mut deepest = (0, start);
    maze.enter([0, -1], start).await?;
    // Depth first: on to any new cell, and back only from a dead end.
    while seen.len() < (side * side) as usize {
        let here @ [i, j] = trail[trail.len() - 1];
        let is_new =
            |cell: &Cell| cell.iter().all(|at| (0..side).contains(at)) && !seen.contains(cell);
        let ways = [[i + 1, j], [i - 1, j], [i, j + 1], [i, j - 1]].into_iter().filter(is_new);
        if let Some(next) = ways.min_by_key(|way| dice.hash_one((here, way))) {
            maze.enter(here, next).await?;
            seen.insert(next);
            trail.push(next);
            deepest = deepest.max((trail.len(), next));
        } else {
            trail.pop();
            maze.walk(trail[trail.len() - 1]).await?;
        }
    }
    bot.fill(maze.at(deepest.1, [0, -1, 0]), maze.at(deepest.1, [1, -1, 1]), PRIZE).await?;
    bot.say(&format!("Done! The golden floor is {} rooms from the gate.", deepest.0))?;
    bot.leave().await
}

struct Maze<'a> {
    bot: &'a Bot,
    corner: Point,
}

impl Maze<'_> {
    /// A place counted from the lowest corner of a cell's air.
    fn at(&self, [i, j]: Cell, [right, up, back]: Point) -> Point {
        let [x, y, z] = self.corner;
        [x + PITCH * i + right, y + up, z - PITCH * j + back]
    }

    /// Builds a cell with a hedge all round, cuts a door to it, and goes in.
    async fn enter(&self, from: Cell, cell: Cell) -> Result<(), Error> {
        let (bot, at) = (self.bot, |offset| self.at(cell, offset));
        bot.fill(at([-1, -1, -1]), at([2, -1, 2]), PATH).await?;
        bot.walls(at([-1, 0, -1]), at([2, 1, 2]), HEDGE).await?;
        let (low, high) = (
            [from[0].min(cell[0]), from[1].max(cell[1])],
            [from[0].max(cell[0]), from[1].min(cell[1])],
        );
        bot.fill(self.at(low, [0, 0, 0]), self.at(high, [1, 3, 1]), Voxel::AIR).await?;
        self.walk(cell).await
    }

    async fn walk(&self, cell: Cell) -> Result<(), Error> {
        self.bot.walk_to(self.at(cell, [1, 0, 1]).map(f64::from)).await
    }
}
