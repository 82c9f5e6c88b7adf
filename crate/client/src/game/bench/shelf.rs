//! The clipboard on its way to and from the browser's store.

use cairn_room::{Clipboard, EditError, Kit};

use crate::messages::{Packed, Reply};

/// Packing a larger one unasked would stall the player.
const KEPT_VOXELS_MAX: u64 = 1_000_000;

/// For a blueprint it gets a picture. Without one, a copy that is too large to keep is empty.
pub(super) fn pack(kit: &Kit, is_blueprint: bool) -> Result<Reply, EditError> {
    let (clipboard, mut packed) = (kit.clipboard()?, Packed::default());
    let model = clipboard.model();
    if is_blueprint || model.len() <= KEPT_VOXELS_MAX {
        packed.voxels = clipboard.to_bytes()?.into();
    }
    if is_blueprint {
        (packed.size, packed.picture) =
            (model.size(), cairn_palette::model_picture(model).concat().into());
    }
    Ok(Reply::Packed(packed))
}

pub(super) fn unpack(bytes: &[u8], kit: &mut Kit) -> Result<(), EditError> {
    Clipboard::from_bytes(bytes).map(|it| kit.set_clipboard(it))
}
