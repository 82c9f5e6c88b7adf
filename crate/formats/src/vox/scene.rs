//! Flattens a file's scene graph into the models that show, each with its place.

use std::collections::{BTreeMap, BTreeSet};

use cairn_world::{COORDINATE_MAX, Transform};
use dot_vox::{Dict, Frame, SceneNode};
use glam::IVec3;

use super::chunks::File;
use super::{Error, SIDE_MAX};

/// Groups may share children, so a few dozen nodes can stand for billions.
const VISITS_MAX: usize = 1 << 18;

/// Far deeper than anyone nests groups. A loop reaches it at once.
const DEPTH_MAX: usize = 1024;

/// The width of the world. It also keeps sums of moves from overflowing.
const SHIFT_MAX: u32 = 2 * COORDINATE_MAX as u32;

const TOO_FAR: Error =
    Error::SceneTooLarge("a part of it lies further away than the world is wide");

pub(super) struct Instance<'a> {
    pub voxels: &'a [dot_vox::Voxel],
    /// From the model's coordinates to ours.
    pub transform: Transform,
}

/// In the order of the scene, where the later covers the earlier.
pub(super) fn instances(file: &File) -> Result<Vec<Instance<'_>>, Error> {
    let data = &file.data;
    let y_up = Transform::turn([0, 2, 1], IVec3::new(1, 1, -1));
    let Some(&first_id) = file.node_ids.first() else {
        // Before there were scenes, further models were the frames of an animation.
        return data.models.iter().take(1).map(|model| instance(model, y_up)).collect();
    };
    let mut nodes = BTreeMap::new();
    nodes.extend(file.node_ids.iter().copied().zip(&data.scenes));
    let mut hidden_layers = BTreeSet::<u32>::new();
    let layers = file.layer_ids.iter().zip(&data.layers);
    hidden_layers.extend(layers.filter(|(_, layer)| layer.hidden()).map(|(id, _)| id));

    let root = if nodes.contains_key(&0) { 0 } else { first_id };
    let (mut instances, mut pending, mut visits) = (Vec::new(), vec![(root, y_up, 0)], 0);
    while let Some((id, outer, depth)) = pending.pop() {
        visits += 1;
        if depth > DEPTH_MAX {
            return Err(Error::Damaged("a group contains itself, or groups nest too deep"));
        }
        if visits + pending.len() > VISITS_MAX {
            return Err(Error::SceneTooLarge("it has too many parts"));
        }
        match nodes.get(&id).ok_or(Error::Damaged("its scene names a node that is missing"))? {
            SceneNode::Transform { attributes, frames, child, layer_id } => {
                if !is_hidden(attributes) && !hidden_layers.contains(layer_id) {
                    let inner = frames.first().map_or(Ok(Transform::IDENTITY), transform_of)?;
                    pending.push((*child, within_reach(inner.then(outer))?, depth + 1));
                }
            }
            SceneNode::Group { attributes, children } if !is_hidden(attributes) => {
                pending.extend(children.iter().rev().map(|&child| (child, outer, depth + 1)));
            }
            SceneNode::Shape { attributes, models } if !is_hidden(attributes) => {
                if let Some(first) = models.first() {
                    let model = data.models.get(first.model_id as usize);
                    let missing = Error::Damaged("its scene names a model that is missing");
                    instances.push(instance(model.ok_or(missing)?, outer)?);
                }
            }
            SceneNode::Group { .. } | SceneNode::Shape { .. } => {}
        }
    }
    Ok(instances)
}

fn instance(model: &dot_vox::Model, outer: Transform) -> Result<Instance<'_>, Error> {
    let size = [model.size.x, model.size.y, model.size.z];
    if size.iter().any(|&side| side > SIDE_MAX as u32) {
        return Err(Error::Damaged("a model is over 256 on a side"));
    }
    let pivot = IVec3::from_array(size.map(|side| side as i32 / 2));
    Ok(Instance { voxels: &model.voxels, transform: Transform::IDENTITY.moved(-pivot).then(outer) })
}

fn is_hidden(attributes: &Dict) -> bool {
    attributes.get("_hidden").is_some_and(|hidden| hidden == "1")
}

fn within_reach(transform: Transform) -> Result<Transform, Error> {
    let is_near = transform.shift.to_array().iter().all(|step| step.unsigned_abs() <= SHIFT_MAX);
    is_near.then_some(transform).ok_or(TOO_FAR)
}

/// `Frame::orientation` panics on a bad byte, and `Frame::position` takes a bad move for none.
fn transform_of(frame: &Frame) -> Result<Transform, Error> {
    let turn = match frame.attributes.get("_r") {
        Some(text) => numbers(text).and_then(|[byte]| turn_of(byte)),
        None => Some(Transform::IDENTITY),
    };
    let turn = turn.ok_or(Error::Damaged("a rotation is not valid"))?;
    let step = frame.attributes.get("_t").map_or(Some([0; 3]), |text| numbers(text));
    let step = step.ok_or(Error::Damaged("a position is not valid"))?;
    Ok(turn.then(within_reach(Transform::IDENTITY.moved(step.into()))?))
}

fn numbers<const N: usize>(text: &str) -> Option<[i32; N]> {
    // A node may be visited many times, so a long text must cost no more than a short one.
    const TEXT_BYTES_MAX: usize = 64;
    let words = (text.len() <= TEXT_BYTES_MAX).then(|| text.split_ascii_whitespace())?;
    words.map(|word| word.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// Two bits each for the axes that x and y come from, then one bit for each axis's sign.
fn turn_of(byte: i32) -> Option<Transform> {
    let byte = usize::from(u8::try_from(byte).ok()?);
    let (x, y) = (byte & 3, byte >> 2 & 3);
    let signs = [4, 5, 6].map(|bit| if byte >> bit & 1 == 1 { -1 } else { 1 });
    (x < 3 && y < 3 && x != y).then(|| Transform::turn([x, y, 3 - x - y], signs.into()))
}
