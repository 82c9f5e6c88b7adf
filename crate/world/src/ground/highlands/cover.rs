//! What the highlands are made of: sand, grass, rock or snow, over beds of stone.

use super::{Site, VOXEL};
use crate::ground::land::{PLAIN_Y, WATER_Y};
use crate::{Kind, Material, Voxel};

const WATER: Voxel = Voxel::cube(Material::Water, Material::Water.usual_rgb());
const DIRT: Voxel = Voxel::cube(Material::Dirt, Material::Dirt.usual_rgb());
const SAND: Voxel = Voxel::cube(Material::Sand, Material::Sand.usual_rgb());
const SILT: Voxel = Voxel::cube(Material::Sand, 0x8c_a898);
const SCREE: Voxel = Voxel::cube(Material::Gravel, 0x9c_968c);
const SNOW: Voxel = Voxel::cube(Material::Snow, Material::Snow.usual_rgb());
/// They go by height alone, so a row of rock is all one voxel, which is the quickest to read.
const BEDS: [u32; 8] =
    [0x88_8c94, 0x8c_8c94, 0x84_8890, 0x88_8c94, 0x90_9094, 0x8c_8c90, 0x84_8890, 0x80_848c];
/// From cool to warm. Plain colours, since a block of grass has brown sides, and so a hill would.
const GRASSES: [u32; 8] =
    [0x55_9c55, 0x5b_a253, 0x62_a851, 0x6a_ad4f, 0x72_b14e, 0x7d_b44f, 0x89_b652, 0x96_b658];

/// Where the warmth is 0.
const SNOW_Y: i32 = 138;
pub(super) const TREES_END_Y: i32 = 92;

pub fn voxels() -> impl Iterator<Item = (&'static str, Voxel)> {
    let grasses = GRASSES.map(|rgb| ("grass_block", Voxel::new(Kind::Matte, rgb)));
    let beds = BEDS.map(|rgb| ("stone", Voxel::cube(Material::Stone, rgb)));
    let rest = [
        ("water", WATER),
        ("dirt", DIRT),
        ("sand", SAND),
        ("sand", SILT),
        ("gravel", SCREE),
        ("snow_block", SNOW),
    ];
    grasses.into_iter().chain(beds).chain(rest)
}

/// One column of the highlands.
#[derive(Clone, Copy)]
pub struct Cover {
    /// The height of the highest opaque voxel.
    pub surface_y: i32,
    /// From there down. Air stands for rock.
    layers: [Voxel; 2],
}

impl Site {
    /// How high it seems, by what grows there.
    pub(super) fn chill(self) -> i32 {
        self.y - self.warmth / 160 + self.grain / 400
    }

    pub(super) fn is_shore(self) -> bool {
        self.y < PLAIN_Y
    }

    /// Whether soil holds. It needs gentler slopes the higher it lies.
    pub(super) fn has_soil(self) -> bool {
        self.slope + self.grain / 48 < VOXEL * 3 / 2 - self.chill().max(0) * 5 / 2
            && self.chill() < SNOW_Y - 16
    }
}

impl Cover {
    pub(super) fn of(site: Site) -> Self {
        let slope = site.slope + site.grain / 48;
        let layers = match site.chill() {
            _ if site.y < WATER_Y - 2 => [SILT, SAND],
            _ if site.is_shore() => [SAND; 2],
            chill @ SNOW_Y.. if slope < VOXEL * 3 / 4 + (chill - SNOW_Y) * 5 => [SNOW; 2],
            _ if site.has_soil() => {
                let shade =
                    (site.warmth - site.woods / 3 + site.grain / 12 + site.y * 20 + 2100) / 600;
                [Voxel::new(Kind::Matte, GRASSES[shade.clamp(0, 7) as usize]), DIRT]
            }
            _ if slope < VOXEL / 2 => [SCREE; 2],
            _ => [Voxel::AIR; 2],
        };
        Self { surface_y: site.y, layers }
    }

    #[inline]
    pub fn get(self, y: i32) -> Voxel {
        match self.surface_y - y {
            ..0 if y <= WATER_Y => WATER,
            ..0 => Voxel::AIR,
            depth @ 0..4 if self.layers[0].is_solid() => self.layers[usize::from(depth > 0)],
            _ => Voxel::cube(Material::Stone, BEDS[(y.max(0) / 6) as usize % BEDS.len()]),
        }
    }
}
