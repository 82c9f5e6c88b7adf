//! For MCEdit's and Bedrock's files, in which a block's number does not tell all. The rest is in
//! its other half, or in the data beside it.

use std::collections::HashMap;

use cairn_world::Face;

use super::site::{Known, Site};
use crate::minecraft::Error;
use crate::minecraft::blocks::{DYES, Named, nth};
use crate::minecraft::nbt::Tag;

/// What is known of a block besides its number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Detail {
    /// Of a bed or a banner.
    pub dye: Option<u8>,
    /// Whose skull it is.
    pub skull: Option<u8>,
    /// How a skull is turned, in sixteenths.
    pub rotation: Option<u8>,
    /// Where a chest's other half is.
    pub partner: Option<Face>,
    pub is_wet: bool,
}

impl Detail {
    /// From a block's further data, if that has any.
    pub fn of(data: Tag) -> Option<Self> {
        let [color, base, skull, rotation, x, z, pair_x, pair_z] = data
            .pick(["color", "Base", "SkullType", "Rot", "x", "z", "pairx", "pairz"])
            .map(Tag::int);
        let nibble =
            |number: Option<i32>| number.and_then(|it| u8::try_from(it).ok()).filter(|&it| it < 16);
        let toward =
            |from: Option<i32>, to: Option<i32>, side: Face| match to?.checked_sub(from?)? {
                1 => Some(side),
                -1 => Some(side.opposite()),
                _ => None,
            };
        let detail = Self {
            // Banners count the dyes from the other end.
            dye: nibble(color).or(nibble(base).map(|it| 15 - it)),
            skull: nibble(skull),
            rotation: nibble(rotation),
            partner: toward(x, pair_x, Face::East).or(toward(z, pair_z, Face::South)),
            is_wet: false,
        };
        Some(detail).filter(|it| *it != Self::default())
    }

    fn apply(self, named: &mut Named) {
        let name = named.name.clone();
        if let Some(dye) = self.dye.filter(|_| name == "red_bed" || name.ends_with("_banner")) {
            named.name =
                format!("{}_{}", nth(DYES, dye), name.split_once('_').unwrap_or_default().1);
        }
        if let (Some(skull), Some(rest)) = (self.skull, name.strip_prefix("skeleton")) {
            let whose = nth("skeleton wither_skeleton zombie player creeper dragon piglin", skull);
            named.name = format!(
                "{whose}{}",
                if skull < 2 { rest.into() } else { rest.replace("skull", "head") }
            );
        }
        if let Some(rotation) = self.rotation {
            named.set("rotation", rotation);
        }
        if let Some(side) = self.partner {
            named.set("type", if named.facing() == Some(side.left()) { "left" } else { "right" });
        }
        if self.is_wet {
            named.set("waterlogged", true);
        }
    }
}

/// Remembers what each number came to.
pub struct Lookup<F> {
    name: F,
    /// For each number, the side on which its other half is, if it has one.
    other_halves: HashMap<u32, Option<Face>>,
    known: HashMap<(u32, Option<u32>, Detail), Known>,
    /// Runs of one block are the rule.
    last: Option<(u32, Detail, Known)>,
}

impl<F: Fn(u32) -> Result<Named, Error>> Lookup<F> {
    pub fn new(name: F) -> Self {
        Self { name, other_halves: HashMap::new(), known: HashMap::new(), last: None }
    }

    /// `beside` gives the number of a neighbour.
    pub fn get(
        &mut self,
        site: &mut Site,
        code: u32,
        detail: Detail,
        beside: impl Fn(Face) -> Option<u32>,
    ) -> Result<Known, Error> {
        if let Some((.., known)) = self.last.filter(|it| (it.0, it.1) == (code, detail)) {
            return Ok(known);
        }
        let side = self.other_half(code)?;
        let mut other = side.and_then(beside);
        if let Some(code) = other
            && self.other_half(code)? != side.map(Face::opposite)
        {
            other = None;
        }
        let known = match self.known.get(&(code, other, detail)) {
            Some(&known) => known,
            None => {
                let mut named = (self.name)(code)?;
                match other.map(&self.name).transpose()? {
                    Some(mut upper) if side == Some(Face::Up) => {
                        Named::join_halves(&mut named, &mut upper)
                    }
                    Some(mut lower) => Named::join_halves(&mut lower, &mut named),
                    None => {}
                }
                detail.apply(&mut named);
                let known = site.know(&named)?;
                *self.known.entry((code, other, detail)).or_insert(known)
            }
        };
        self.last = side.is_none().then_some((code, detail, known));
        Ok(known)
    }

    fn other_half(&mut self, code: u32) -> Result<Option<Face>, Error> {
        if let Some(&side) = self.other_halves.get(&code) {
            return Ok(side);
        }
        let named = (self.name)(code)?;
        let side = [("lower", Face::Up), ("upper", Face::Down)]
            .into_iter()
            .find(|it| named.is("half", it.0));
        Ok(*self.other_halves.entry(code).or_insert(side.map(|it| it.1)))
    }
}
