//! Where a tool may write.

use cairn_world::{Bounds, Face, Material, Shape, Voxel, WorldPos};
use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::dice;
use crate::site::{Grid, Site};
use crate::words::{self, slip};

const TESTS_MAX: usize = 64;

/// A condition on what is at a place, and beside it. The default lets everything.
///
/// | Spelling | Lets |
/// | --- | --- |
/// | `stone,dirt`, `air` | Any of these. States that are left out may have any value. |
/// | `^oak_planks` | Its material and colour, in any shape |
/// | `##stairs`, `##planks` | A shape, or a material |
/// | `#existing`, `#solid` | All but air; what stops a player |
/// | `#surface` | What has air beside it |
/// | `#built`, `#ground` | What players have placed; what they have not |
/// | `%30` | So many in a hundred |
/// | `!…`, `>…`, `<…` | The opposite; what is on top of that; what is under it |
/// | `stone #surface`, `stone&#surface` | Both |
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mask(Vec<Term>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Term {
    is_negated: bool,
    /// It is about the place that is this much higher.
    rise: i8,
    /// Any one is enough.
    tests: Vec<Test>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Test {
    /// Sorted.
    Among(Vec<Voxel>),
    MadeOf(Voxel),
    /// By their numbers.
    Shape(u8),
    Material(u8),
    Existing,
    Solid,
    Surface,
    Built,
    Ground,
    /// In thousandths of a percent.
    Chance(u32),
}

/// The words that a mask can be, besides blocks.
pub const MASK_WORDS: [&str; 5] = ["#existing", "#solid", "#surface", "#built", "#ground"];

impl From<Voxel> for Mask {
    fn from(voxel: Voxel) -> Self {
        Self::of(Test::Among(vec![voxel]))
    }
}

impl Mask {
    /// All but air.
    pub fn existing() -> Self {
        Self::of(Test::Existing)
    }

    fn of(test: Test) -> Self {
        Self(vec![Term { is_negated: false, rise: 0, tests: vec![test] }])
    }

    /// Reads one, in any case. An error begins with the word at fault, in quotes.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}').trim().to_ascii_lowercase();
        if let Some(extra) = words::split(&text, |it| " ,&".contains(it)).nth(TESTS_MAX) {
            return Err(slip(extra, "is one too many: a mask can have 64 parts"));
        }
        // The name of a block may have spaces, and so may a list after its commas.
        if let Ok(term) = Term::parse(&text) {
            return Ok(Self(vec![term]));
        }
        let terms = words::split(&text, |it| it == '&' || it.is_whitespace());
        let terms = terms.map(Term::parse).collect::<Result<Vec<_>, _>>()?;
        if terms.is_empty() { Err(slip(&text, "names no block")) } else { Ok(Self(terms)) }
    }

    /// Whether it lets everything.
    pub fn is_all(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn and(mut self, other: &Self) -> Self {
        self.0.extend_from_slice(&other.0);
        self
    }

    /// Whether a place's neighbours count.
    pub(crate) fn looks_around(&self) -> bool {
        self.0.iter().any(|term| term.rise != 0 || term.tests.contains(&Test::Surface))
    }

    /// Reads what it takes to judge the places of a box.
    pub(crate) fn view(&self, site: Site, bounds: Bounds) -> View<'_> {
        let bounds = bounds.grow(if self.looks_around() { 2 } else { 0 });
        let mut tests = self.0.iter().flat_map(|term| &term.tests);
        let needs_written = tests.any(|test| matches!(test, Test::Built | Test::Ground));
        let written = needs_written.then(|| site.written(bounds));
        View { mask: self, shown: site.read(bounds), written }
    }
}

impl Term {
    fn parse(text: &str) -> Result<Self, String> {
        let list = text.trim_start_matches(['!', '<', '>']);
        let marks = &text[..text.len() - list.len()];
        let tests = words::split(list, |it| it == ',').map(Test::parse);
        let tests = tests.collect::<Result<Vec<_>, _>>()?;
        let rise = match (marks.matches('<').count(), marks.matches('>').count()) {
            _ if tests.is_empty() => return Err(slip(text, "names no block")),
            (under @ ..=1, over @ ..=1) => under as i8 - over as i8,
            _ => return Err(slip(text, "can look only one voxel up or down")),
        };
        Ok(Self { is_negated: marks.matches('!').count() % 2 == 1, rise, tests })
    }
}

impl Test {
    fn parse(word: &str) -> Result<Self, String> {
        let word = if word == "#exposed" { "#surface" } else { word };
        let named = [Self::Existing, Self::Solid, Self::Surface, Self::Built, Self::Ground];
        if let Some((_, test)) = MASK_WORDS.into_iter().zip(named).find(|it| it.0 == word) {
            return Ok(test);
        }
        if let Some(kind) = word.strip_prefix("##") {
            let is_it = |name: &str| kind == name || kind.strip_suffix('s') == Some(name);
            let shape = Shape::ALL.into_iter().find(|it| is_it(it.name()));
            let material = Material::ALL.into_iter().find(|it| is_it(it.name()));
            let test = shape.map(|it| Self::Shape(it as u8));
            let test = test.or(material.map(|it| Self::Material(it as u8)));
            return test.ok_or_else(|| slip(word, "names no shape or material: try ##stairs"));
        }
        match word.as_bytes()[0] {
            b'%' => (words::share(&word[1..]).filter(|&it| it <= 100_000).map(Self::Chance))
                .ok_or_else(|| slip(word, "needs a share from 0 to 100, as in %30")),
            b'^' => cairn_names::parse(&word[1..]).map(Self::MadeOf).map_err(|it| it.to_string()),
            b'#' if cairn_names::parse(word).is_err() => Err(slip(
                word,
                "is not #existing, #solid, #surface, #built, #ground or a colour as #rrggbb",
            )),
            _ => match cairn_names::matching(word).map_err(|it| it.to_string())? {
                ground if ground == [Voxel::GROUND] => Ok(Self::Ground),
                voxels => Ok(Self::Among(with_landscape(voxels))),
            },
        }
    }
}

/// Adds the voxels of the grounds that stand for any of these blocks.
fn with_landscape(mut voxels: Vec<Voxel>) -> Vec<Voxel> {
    let is_meant =
        |name| cairn_names::parse(name).is_ok_and(|it| voxels.binary_search(&it).is_ok());
    let more: Vec<_> =
        cairn_world::landscape().filter(|it| is_meant(it.0)).map(|it| it.1).collect();
    voxels.extend(more);
    tiny_sort::stable::sort(&mut voxels);
    voxels
}

/// A mask, over a part of a world.
pub(crate) struct View<'a> {
    mask: &'a Mask,
    shown: Grid,
    written: Option<Grid>,
}

impl View<'_> {
    pub fn get(&self, at: WorldPos) -> Voxel {
        self.shown.get(at)
    }

    pub fn lets(&self, at: WorldPos) -> bool {
        self.mask.0.iter().all(|term| {
            let at = at.offset(IVec3::Y * i32::from(term.rise));
            term.tests.iter().any(|test| self.passes(test, at)) != term.is_negated
        })
    }

    fn passes(&self, test: &Test, at: WorldPos) -> bool {
        let found = self.get(at);
        let is_built = || self.written.as_ref().is_some_and(|it| it.get(at).is_solid());
        let stuff = |it: Voxel| (it.kind(), it.material(), it.rgb());
        match *test {
            Test::Among(ref voxels) => voxels.binary_search(&found).is_ok(),
            Test::MadeOf(other) => stuff(found) == stuff(other),
            Test::Shape(shape) => found.shape().is_some_and(|it| it as u8 == shape),
            Test::Material(material) => found.material().is_some_and(|it| it as u8 == material),
            Test::Existing => found.is_solid(),
            Test::Solid => {
                let is_soft =
                    |it: cairn_world::Block| it.shape.is_passable() || it.material.is_liquid();
                found.is_solid() && !found.block().is_some_and(is_soft)
            }
            Test::Surface => {
                let is_open = |face: &Face| !self.get(at.offset(face.normal())).is_whole();
                found.is_solid() && Face::ALL.iter().any(is_open)
            }
            Test::Built => is_built(),
            Test::Ground => found.is_solid() && !is_built(),
            Test::Chance(share) => dice::roll(at, 1) * 100_000.0 < f64::from(share),
        }
    }
}
