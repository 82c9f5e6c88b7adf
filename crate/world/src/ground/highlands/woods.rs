//! What grows where in the highlands.

use super::Site;
use super::cover::TREES_END_Y;
use crate::ground::prop::{SHRUB_LUCK, Shape, TREE_ODDS_MAX};

/// `luck` and `pick` are random bytes.
pub fn shape(site: Site, luck: i32, pick: i32) -> Option<Shape> {
    if site.is_shore() || !site.has_soil() {
        return None;
    }
    // Woods keep to the slopes, which leaves most of what is level to build on.
    let chill = site.chill();
    let odds = (site.woods / 9 + site.slope.min(90) * 2 - 50).clamp(3, TREE_ODDS_MAX);
    Some(match luck {
        253.. => Shape::Rock,
        250.. if chill < TREES_END_Y => Shape::Shrub,
        SHRUB_LUCK.. => return None,
        _ if luck >= odds.min((TREES_END_Y - chill) * 6) => return None,
        _ if pick < (chill - 8) * 7 && chill < TREES_END_Y - 20 && pick % 3 > 0 => Shape::Spruce,
        _ if pick < (chill - 8) * 7 => Shape::Pine,
        _ if pick % 16 == 0 && site.warmth > 0 => Shape::Cherry,
        _ if pick % 16 * 256 < site.warmth + 300 => Shape::Birch,
        _ => Shape::Oak,
    })
}
