//! States, such as `facing=east`, and what they do to a block.

use cairn_world::{Block, Face, Shape};

const NUMBERS: &str = "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25";

/// Where a voxel keeps a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keeping {
    /// In its pose, so it turns with the block.
    Pose,
    /// In the low bits of its colour.
    Colour,
    /// Nowhere: it follows from the neighbours, or means nothing outside Minecraft.
    Dropped,
}

/// One of the states that a block has.
#[derive(Clone, Debug)]
pub struct State {
    /// Such as `facing`.
    pub name: &'static str,
    /// The first is the default.
    pub values: Vec<&'static str>,
    /// What becomes of it.
    pub keeping: Keeping,
}

impl State {
    /// Reads `name=a|b|0..7`, or a bare name for one that is false or true. `~` before it drops it.
    /// `axis` has three values, `facing` the level four, and `facing=up` all six.
    pub(crate) fn read(word: &'static str, shape: Shape) -> Self {
        let kept = word.trim_start_matches('~');
        let (name, listed) = kept.split_once('=').unwrap_or(match kept {
            "facing" => (kept, "north|east|south|west"),
            "axis" => (kept, "y|x|z"),
            _ => (kept, "false|true"),
        });
        let mut values = Vec::new();
        for value in listed.split('|') {
            match value.split_once('.') {
                Some((first, last)) => {
                    let numbers = NUMBERS.split(' ').take(usize::from(number(&last[1..])) + 1);
                    values.extend(numbers.skip(number(first).into()));
                }
                None => values.push(value),
            }
        }
        if let [first] = values[..] {
            values.extend(Face::ALL.map(Face::name).into_iter().filter(|&it| it != first));
        }
        let keeping = match is_posed(name, shape) {
            _ if kept != word => Keeping::Dropped,
            true if !listed.ends_with("sticky") => Keeping::Pose,
            _ => Keeping::Colour,
        };
        Self { name, values, keeping }
    }

    /// Poses a block as one of the values says.
    pub(crate) fn apply(&self, value: &str, block: &mut Block) {
        let pose = &mut block.pose;
        match (self.name, value) {
            ("facing", _) => pose.facing = face(value).unwrap_or(pose.facing),
            ("axis", "x") => pose.facing = Face::East,
            ("axis", "y") => pose.facing = Face::Up,
            ("axis", _) => pose.facing = Face::South,
            ("half" | "hanging", _) => pose.is_top = matches!(value, "top" | "upper" | "true"),
            ("open", _) => pose.is_open = value == "true",
            ("hinge", _) => pose.is_right = value == "right",
            ("type", "bottom") => pose.facing = Face::Up,
            ("type", "top") => pose.facing = Face::Down,
            ("type", "double") => block.shape = Shape::DoubleSlab,
            ("type", _) => {
                (pose.step, pose.is_right) = ((value != "single").into(), value == "right")
            }
            ("face", _) => {
                (pose.step, pose.is_top) = ((value != "wall").into(), value == "ceiling")
            }
            ("part", _) => pose.step = (value == "head").into(),
            ("layers", _) => pose.step = number(value) - 1,
            ("step", _) => pose.step = number(value),
            ("rotation", _) => {
                let turn = number(value);
                (pose.facing, pose.step) = (Face::LEVEL[usize::from(turn / 4 + 2) % 4], turn % 4);
            }
            (_, "true") => pose.facing = self.side().map_or(pose.facing, Face::opposite),
            _ => {}
        }
    }

    /// The side that it is named for, as a vine's `north` is.
    pub fn side(&self) -> Option<Face> {
        face(self.name)
    }
}

fn is_posed(name: &str, shape: Shape) -> bool {
    let freedom = shape.freedom();
    match name {
        "facing" => freedom.facings.len() >= 4,
        "axis" => freedom.facings.len().is_multiple_of(3),
        "half" | "hanging" => freedom.has_top,
        "open" => freedom.opens,
        "face" => shape == Shape::Button,
        "rotation" => shape == Shape::Sign,
        "hinge" | "type" | "part" | "layers" | "step" => true,
        _ => shape == Shape::Sheet && face(name).is_some(),
    }
}

pub(crate) fn face(name: &str) -> Option<Face> {
    Face::ALL.into_iter().find(|it| it.name() == name)
}

pub(crate) fn number(digits: &str) -> u8 {
    digits.bytes().fold(0, |number, digit| number * 10 + digit - b'0')
}

/// The states that Minecraft's blocks of a shape have as a rule.
pub(crate) fn usual(shape: Shape) -> Vec<State> {
    use Shape::*;
    let words = match shape {
        Cabinet => "facing=north",
        Slab => "type=bottom|top|double waterlogged",
        Stairs | Ramp => {
            "facing half=bottom|top \
             ~shape=straight|inner_left|inner_right|outer_left|outer_right waterlogged"
        }
        Post => "axis",
        Rod => "facing=up",
        Fence | Pane => "~east ~north ~south waterlogged ~west",
        Gate => "facing in_wall open powered",
        Wall => {
            "~east=none|low|tall ~north=none|low|tall ~south=none|low|tall ~up=true|false \
             waterlogged ~west=none|low|tall"
        }
        Door => "facing half=lower|upper hinge=left|right open powered",
        Trapdoor => "facing half=bottom|top open powered waterlogged",
        Ladder | WallSign => "facing waterlogged",
        Plate => "~powered",
        Layer => "layers=1..8",
        TallPlant => "half=lower|upper",
        Lantern => "hanging waterlogged",
        Sign => "rotation=0..15 waterlogged",
        Button => "face=wall|floor|ceiling facing powered",
        Bed => "facing ~occupied part=foot|head",
        Chest => "facing type=single|left|right waterlogged",
        _ => "",
    };
    words.split_ascii_whitespace().map(|word| State::read(word, shape)).collect()
}

/// States that reach every pose of a shape, also those that Minecraft lacks.
pub(crate) fn complete(shape: Shape) -> Vec<State> {
    let freedom = shape.freedom();
    let words = [
        (freedom.facings.len() == 3, "axis"),
        (freedom.facings.len() > 3, "facing"),
        (freedom.has_top, "half=bottom|top"),
        (freedom.opens, "open"),
        (freedom.has_hand, "hinge=left|right"),
        (freedom.steps > 1, "step=0..7"),
    ];
    let mut states = Vec::new();
    for (_, word) in words.into_iter().filter(|it| it.0) {
        let mut state = State::read(word, shape);
        match state.name {
            "facing" => state.values = freedom.facings.iter().map(|it| it.name()).collect(),
            "step" => state.values.truncate(freedom.steps.into()),
            _ => {}
        }
        states.push(state);
    }
    states
}
