//! From a world to another program's file, and from such a file to a world.

use cairn::node;
use cairn_formats::{Exported, Format};
use cairn_room::commands::Executor;
use cairn_room::{Attention, Excerpt, Participant};
use cairn_sync::{Document, Link, Peer};
use cairn_world::{Ground, Model, World, WorldPos};

use super::Figures;
use crate::commands::failure::{Code, Result};
use crate::commands::progress::Bar;
use crate::files::{Partial, Readers};

pub(super) fn of_world(
    world: &World,
    document: &Document,
    format: Format,
    has_ground: bool,
    out: &mut Partial,
) -> Result<Figures> {
    let mut excerpt =
        Excerpt::new(world, None, has_ground).map_err(|it| Code::Other.because(it))?;
    loop {
        if let Some((model, holds)) =
            excerpt.work(world, document).map_err(|it| Code::NoWorld.because(it))?
        {
            return Ok(Figures {
                holds: Some(holds),
                ..of_model(&model, Vec::new(), format, out)?
            });
        }
    }
}

pub(super) fn of_model(
    model: &Model,
    mut notes: Vec<String>,
    format: Format,
    out: &mut Partial,
) -> Result<Figures> {
    let (bar, stem) = (Bar::new("Writing"), out.path().file_stem().map(|it| it.to_string_lossy()));
    let Exported { bytes, companion, notes: more, colours_reduced_from } =
        cairn_formats::write(model, format, stem.as_deref(), &mut |part| bar.show(part))?;
    out.write(&bytes)?;
    notes.extend(more);
    let companion = companion.map(|(name, bytes)| {
        let mut file = Partial::beside(&out.path().with_file_name(name), Readers::Usual)?;
        file.write(&bytes).map(|()| file)
    });
    let companion = companion.transpose()?;
    Ok(Figures {
        voxels: model.len(),
        notes,
        companion,
        colours_reduced_from,
        ..Figures::default()
    })
}

/// A peer whose world is the model alone, with what its signs say.
pub(super) fn in_a_void(model: &Model) -> Result<Peer> {
    // The file keeps nothing of the link, so any will do.
    let mut peer = node::passing_peer(&Link::new([0; 16], Ground::VOID));
    peer.declare_complete();
    let (mut me, mut executor) = (Participant::new(peer, Attention::Nothing), Executor::default());
    executor.begin_placing(model, WorldPos::default(), &mut me).map_err(cairn::Error::refused)?;
    while executor.work(&mut me, node::now()).map_err(cairn::Error::refused)?.is_none() {}
    Ok(me.peer)
}
