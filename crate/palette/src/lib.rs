//! What the palette offers: blocks to find and to mix, each with a name and a picture.
//!
//! Every voxel that it gives is as one holds it, so each shape comes once. Placing turns it.
//!
//! ```
//! use cairn_palette::{Catalogue, PICTURE_SIDE, label, picture};
//!
//! let found = Catalogue::default().search("Stairs oak");
//! assert_eq!(label(found[0]), "oak stairs");
//! assert_eq!(picture(found[0]).len(), PICTURE_SIDE * PICTURE_SIDE);
//! ```

mod label;
mod mixing;
mod model_picture;
mod picture;
mod search;
mod staging;

pub use self::label::label;
pub use self::mixing::{in_each_material, in_each_shape, tinted};
pub use self::model_picture::model_picture;
pub use self::picture::{PICTURE_SIDE, picture};
pub use self::search::Catalogue;
