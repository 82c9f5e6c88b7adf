//! Builds what the chat asks for, in front of whoever asks: "a big red tower", "rainbow", "undo".
//!
//! `cargo run --release --no-default-features --example genie -- LINK`

use std::time::Duration;

use cairn::{Bot, ChatLine, Error, Kind, Options, Point, Voxel};

const OFFER: &str = "Ask me for a tower, tree, pyramid, dome or rainbow, big or small, in any \
                     colour. I also know undo and goodbye.";
const COLOURS: [(&str, u32); 8] = [
    ("red", 0xe5484d),
    ("orange", 0xf5902b),
    ("yellow", 0xf7d44c),
    ("green", 0x46b864),
    ("blue", 0x3d8bf0),
    ("purple", 0x8e5ce6),
    ("pink", 0xf78fc2),
    ("white", 0xf2efe8),
];

/// The voxel at a place counted from the middle of the base, given a size and a colour.
type Shape = fn([f64; 3], f64, u32) -> Option<Voxel>;

/// Each with its usual colour.
const SHAPES: [(&str, u32, Shape); 5] = [
    ("tower", 0xb9b4a8, |[x, y, z], size, rgb| {
        let (out, top) = (x.hypot(z) - size / 2.0, 2.0 * size);
        let is_battlement = y == top + 1.0 && (x + z) % 2.0 == 0.0;
        let is_wall = out.abs() < 0.6 && (y <= top || is_battlement);
        let is_window = y % 4.0 == 3.0 && x * z == 0.0;
        is_wall.then(|| if is_window { Voxel::new(Kind::Glowing, 0xffd166) } else { matte(rgb) })
    }),
    ("tree", 0x3f9b4f, |[x, y, z], size, rgb| match x.hypot(z) {
        out if out.hypot(y - 1.3 * size) < 0.7 * size => Some(matte(rgb)),
        out => (out < size / 7.0 && y < size).then_some(matte(0x7a5230)),
    }),
    ("pyramid", 0xe3c078, |[x, y, z], size, rgb| {
        (x.abs().max(z.abs()) + y <= size).then_some(matte(rgb))
    }),
    ("dome", 0x88ccff, |[x, y, z], size, rgb| {
        ((x.hypot(y).hypot(z) - size).abs() < 0.6).then_some(Voxel::new(Kind::Glass, rgb))
    }),
    ("rainbow", 0, |[x, y, z], size, _| {
        let band = 2.0 * size - x.hypot(y).round();
        (z == 0.0 && (0.0..6.0).contains(&band)).then(|| matte(COLOURS[band as usize].1))
    }),
];

const fn matte(rgb: u32) -> Voxel {
    Voxel::new(Kind::Matte, rgb)
}

#[tokio::main]
async fn main() -> Result<(), String> {
    let link = std::env::args().nth(1).ok_or("give a room's link")?;
    run(&link).await.map_err(|error| error.to_string())
}

/// Grants wishes until somebody says goodbye.
pub async fn run(link: &str) -> Result<(), Error> {
    let bot = Bot::join_with(link, Options::new("Genie").colour(0x8e5ce6)).await?;
    let mut chat = bot.chat();
    bot.say(OFFER)?;
    // For each wish, how many steps of undo it took.
    let mut granted = Vec::new();
    while let Some(line) = chat.next().await {
        let text = line.text.to_lowercase();
        let says = |word: &str| text.split(|c: char| !c.is_alphabetic()).any(|it| it == word);
        if line.mine || line.text == OFFER {
            continue;
        } else if says("goodbye") {
            break;
        } else if says("undo") {
            take_back(&bot, granted.pop().unwrap_or(0)).await?;
        } else if let Some(&(_, usual, shape)) = SHAPES.iter().find(|(name, ..)| says(name)) {
            let rgb = COLOURS.iter().find(|(name, _)| says(name)).map_or(usual, |&(_, rgb)| rgb);
            let size = [("big", 10), ("small", 4)].into_iter().find(|(name, _)| says(name));
            granted.extend(grant(&bot, &line, shape, size.map_or(6, |(_, size)| size), rgb).await?);
        }
    }
    bot.leave().await
}

/// Builds a layer at a time, and returns how many there were. A refusal takes them all back.
async fn grant(
    bot: &Bot,
    wish: &ChatLine,
    shape: Shape,
    size: i32,
    rgb: u32,
) -> Result<Option<usize>, Error> {
    let [x, y, z] = in_front_of(bot, wish, 2 * size + 6);
    let (reach, mut layers) = (2 * size, 0);
    for up in 0..=reach + 1 {
        let square = (-reach..=reach).flat_map(|i| (-reach..=reach).map(move |k| (i, k)));
        let voxel = |i, k| shape([i, up, k].map(f64::from), size.into(), rgb);
        let layer: Vec<_> =
            square.filter_map(|(i, k)| Some(([x + i, y + up, z + k], voxel(i, k)?))).collect();
        if layer.is_empty() {
            break;
        }
        if let Err(refusal) = bot.set_many(layer).await {
            take_back(bot, layers).await?;
            return bot.say(&format!("Sorry: {refusal}.")).map(|()| None);
        }
        layers += 1;
        bot.go_to([x, y + up + 1, z].map(f64::from)).ok();
        tokio::time::sleep(Duration::from_millis(80)).await;
    }
    bot.say(&format!("As you wish, {}.", wish.author.name))?;
    Ok(Some(layers))
}

fn in_front_of(bot: &Bot, wish: &ChatLine, distance: i32) -> Point {
    let asker = bot.status().peers.into_iter().find(|peer| peer.player == wish.author.id);
    let ([x, y, z], yaw) =
        asker.map_or((bot.position(), 0.0), |asker| (asker.position, asker.look.yaw));
    let (west, north) = f64::from(yaw).sin_cos();
    let distance = f64::from(distance);
    [x - west * distance, y, z - north * distance].map(|coordinate| coordinate.round() as i32)
}

async fn take_back(bot: &Bot, steps: usize) -> Result<(), Error> {
    for _ in 0..steps {
        bot.undo().await?;
    }
    Ok(())
}
