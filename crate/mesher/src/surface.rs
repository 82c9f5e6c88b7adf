//! A mesh with its light, as the vertices that the GPU draws.
//!
//! Light is given at the corners, and blends between them. So a quad over which it changes is cut
//! until it is even over each part, or that is one face.

use std::ops::Range;

use cairn_world::{Face, Kind};
use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::pattern::Finish;
use crate::{Facet, Field, Light, Mesh, Quad, point};

/// Skylight from this level up is drawn as full, so the shade of a tree or an eave cuts no quads.
const SKY_FULL: u8 = 12;
/// One for each face, and one for the facets that look in no face's direction.
const GROUPS: usize = 7;
const QUAD_BYTES: usize = 4 * 12;

/// The lowest and the highest corner of a box, in voxels from the region's lowest.
pub type Span = [[u8; 3]; 2];

/// A region, ready to draw.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Surface {
    /// Four to a quad, each of three little-endian words. From the lowest bit:
    ///
    /// 1. x, y and z in sixteenths (10 bits each), and which of [`Quad::CORNERS`] it is (2)
    /// 2. blue, green and red (8 each), the tile's number plus one or 0 (7), and whether it glows (1)
    /// 3. four times each channel of light (6 each), occlusion (2), the normal in base 3 (5), and
    ///    whether the tile is turned (1)
    #[serde(with = "serde_bytes")]
    pub vertices: Vec<u8>,
    /// Where each group of quads ends: the opaque ones, and then the glass.
    ends: [u32; 2 * GROUPS],
    /// Around all of it, unless it is empty.
    pub span: Option<Span>,
    /// Around what glows.
    pub glow: Option<Span>,
}

impl Surface {
    /// Without a field, all of it is under the open sky.
    pub fn new(mesh: &Mesh, field: Option<&Field>) -> Self {
        let mut maker = Maker {
            field,
            groups: Default::default(),
            last_lights: [None; 6],
            surface: Self::default(),
        };
        mesh.opaque.iter().chain(&mesh.glass).for_each(|&quad| maker.add_quad(quad));
        mesh.facets.iter().for_each(|facet| maker.add_facet(facet));
        let Maker { groups, mut surface, .. } = maker;
        surface.vertices = groups.concat();
        let mut end = 0;
        surface.ends = groups.map(|group| {
            end += (group.len() / QUAD_BYTES) as u32;
            end
        });
        surface
    }

    /// How many quads are opaque. The rest are glass.
    pub fn opaque_quads(&self) -> u32 {
        self.ends[GROUPS - 1]
    }

    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.span.is_none()
    }

    /// The opaque quads or the glass ones, in runs that look one way. `None` is any way.
    pub fn runs(&self, is_glass: bool) -> impl Iterator<Item = (Option<Face>, Range<u32>)> {
        (0..GROUPS).map(move |way| {
            let group = usize::from(is_glass) * GROUPS + way;
            let start = group.checked_sub(1).map_or(0, |last| self.ends[last]);
            (Face::ALL.get(way).copied(), start..self.ends[group])
        })
    }
}

impl std::fmt::Debug for Surface {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Surface({:?})", self.ends)
    }
}

struct Maker<'a> {
    field: Option<&'a Field>,
    groups: [Vec<u8>; 2 * GROUPS],
    /// By face, those that a facet last had, with the voxel that it looked into. A block has many.
    last_lights: [Option<(IVec3, [Blend; 4])>; 6],
    surface: Surface,
}

/// Four times the levels, since it is the mean of up to four.
type Blend = [u8; 4];
const DAYLIGHT: Blend = [0, 0, 0, 4 * SKY_FULL];

#[derive(Clone, Copy)]
struct Corner {
    /// In sixteenths.
    place: IVec3,
    number: usize,
    light: Blend,
    occlusion: u8,
}

fn shown(field: &Field, at: IVec3) -> Light {
    let [red, green, blue, sky] = field.at(at);
    [red, green, blue, sky.min(SKY_FULL)]
}

/// The light at the corners of a face, from the voxel that it looks into and those beside that
/// which light can get to from there.
fn corner_lights(field: &Field, front: IVec3, face: Face) -> [Blend; 4] {
    let [across, up] = face.plane();
    Quad::CORNERS.map(|corner| {
        let [is_right, is_high] = corner.map(|step| step == 1);
        let step = |axis: usize, is_forward| IVec3::AXES[axis] * if is_forward { 1 } else { -1 };
        let (aside, above) = (front + step(across, is_right), front + step(up, is_high));
        let (to_aside, to_above) =
            (field.passes(front, across, is_right), field.passes(front, up, is_high));
        let to_far = to_aside && field.passes(aside, up, is_high)
            || to_above && field.passes(above, across, is_right);
        let (mut sum, mut count) = ([0_u16; 4], 0);
        for (at, counts) in
            [(front, true), (aside, to_aside), (above, to_above), (aside + above - front, to_far)]
        {
            if counts {
                sum.iter_mut()
                    .zip(shown(field, at))
                    .for_each(|(sum, level)| *sum += u16::from(level));
                count += 1;
            }
        }
        sum.map(|it| (it * 4 / count) as u8)
    })
}

/// The light of a quad, if that is the same all over it and around it.
fn even_light(field: &Field, quad: Quad) -> Option<Blend> {
    let (front, [across, up]) = (point(quad.at) + quad.face.normal(), quad.face.plane());
    let light = shown(field, front);
    for rise in -1..i32::from(quad.size[1]) + 1 {
        for run in -1..i32::from(quad.size[0]) + 1 {
            let at = front + IVec3::AXES[across] * run + IVec3::AXES[up] * rise;
            if u32::from_le_bytes(shown(field, at)) != u32::from_le_bytes(light)
                && field.is_clear(at)
            {
                return None;
            }
        }
    }
    Some(light.map(|level| 4 * level))
}

impl Maker<'_> {
    fn add_quad(&mut self, quad: Quad) {
        let field = self.field.filter(|_| quad.voxel.kind() != Some(Kind::Glowing));
        let lights = match field.map(|field| (field, even_light(field, quad))) {
            None => [DAYLIGHT; 4],
            Some((_, Some(light))) => [light; 4],
            Some((field, None)) if quad.size == [1, 1] => {
                corner_lights(field, point(quad.at) + quad.face.normal(), quad.face)
            }
            _ => return quad.halves().into_iter().for_each(|half| self.add_quad(half)),
        };
        let corners = quad.face.winding().map(|number| Corner {
            place: quad.corner(number) * 16,
            number,
            light: lights[number],
            occlusion: quad.occlusion[number],
        });
        self.add(
            corners,
            quad.face.normal(),
            quad.face as usize,
            Finish::of(quad.voxel, quad.face),
        );
    }

    fn add_facet(&mut self, facet: &Facet) {
        let (at, face) = (point(facet.at), facet.face);
        let front = if facet.is_on_side() || facet.is_outer { at + face.normal() } else { at };
        let last = &mut self.last_lights[face as usize];
        last.take_if(|(place, _)| *place != front);
        let (_, lights) = *last.get_or_insert_with(|| {
            (front, self.field.map_or([DAYLIGHT; 4], |field| corner_lights(field, front, face)))
        });
        let corners = [0, 1, 2, 3].map(|index| {
            let place = facet.corners[index];
            let [run, rise] = face.plane().map(|axis| u32::from(place[axis]));
            let weights =
                [(16 - run) * (16 - rise), run * (16 - rise), (16 - run) * rise, run * rise];
            let channel =
                |n: usize| (0..4).map(|it| u32::from(lights[it][n]) * weights[it]).sum::<u32>();
            let light = [0, 1, 2, 3].map(|n| ((channel(n) + 128) / 256) as u8);
            Corner {
                place: at * 16 + point(place),
                number: face.winding()[index],
                light,
                occlusion: 0,
            }
        });
        let way = if facet.is_square { face as usize } else { GROUPS - 1 };
        self.add(corners, facet.normal.map(i32::from).into(), way, facet.finish);
    }

    fn add(&mut self, mut corners: [Corner; 4], normal: IVec3, way: usize, finish: Finish) {
        // Cut along the lighter diagonal, or a corner's shade would streak across the face.
        let shade = corners.map(|it| it.occlusion);
        if shade[0] + shade[2] > shade[1] + shade[3] {
            corners.rotate_left(1);
        }
        let is_glowing = finish.kind == Kind::Glowing;
        let tile = finish.tile.map_or(0, |tile| u32::from(tile.number()) + 1);
        let colour = finish.rgb | tile << 24 | u32::from(is_glowing) << 31;
        let normal = (normal + 1).dot(IVec3::new(1, 3, 9)) as u32;
        let group = &mut self.groups[usize::from(finish.kind == Kind::Glass) * GROUPS + way];
        for Corner { place, number, light, occlusion } in corners {
            let place = place.dot(IVec3::new(1, 1 << 10, 1 << 20)) as u32 | (number as u32) << 30;
            let light = light.into_iter().rfold(0, |bits, channel| bits << 6 | u32::from(channel));
            let form = u32::from(occlusion) | normal << 2 | u32::from(finish.is_turned) << 7;
            group.extend([place, colour, light | form << 24].map(u32::to_le_bytes).as_flattened());
        }

        let places = corners.map(|it| it.place);
        let low = places.into_iter().fold(IVec3::MAX, IVec3::min) / 16;
        let high = (places.into_iter().fold(IVec3::MIN, IVec3::max) + 15) / 16;
        let widen = |span: &mut Option<Span>| {
            let [min, max] = span.map_or([low, high], |it| it.map(point));
            *span = Some([min.min(low), max.max(high)].map(|it| it.to_array().map(|it| it as u8)));
        };
        widen(&mut self.surface.span);
        if is_glowing {
            widen(&mut self.surface.glow);
        }
    }
}
