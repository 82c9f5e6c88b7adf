//! `cairn info` and `cairn export`, on the same code that the app reads and writes files with.

use std::io::Write;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};
use std::{fs, io};

use cairn_sync::{File, Link, Now, Peer, PeerId, Player};
use cairn_world::{Ground, Model, WorldPos, vox};
use serde_json::json;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn now() -> Now {
    let since_epoch = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    Now { ms: 0, unix_ms: since_epoch.as_millis() as u64 }
}

/// Quoted, so that whatever is in a name cannot pass for the terminal's commands.
fn about<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work().map_err(|error| format!("{path:?}: {error}").into())
}

fn read(path: &Path) -> Result<(File, Vec<u8>)> {
    about(path, || {
        File::check_size(fs::metadata(path)?.len())?;
        let bytes = fs::read(path)?;
        Ok((File::read(&bytes, now())?, bytes))
    })
}

pub fn info(path: &Path, is_json: bool) -> Result<()> {
    let (file, _) = read(path)?;
    let (kind, name, operations) = match &file {
        File::World(archive) => ("cairn", archive.name(), Some(archive.operations())),
        File::Model(_) => ("vox", None, None),
    };
    let model = file.into_model();
    let (voxels, size, colours) = (model.len(), model.size().to_array(), model.colours());
    let text = if is_json {
        json!({
            "kind": kind, "name": name, "voxels": voxels, "size": size, "colours": colours,
            "operations": operations,
        })
        .to_string()
    } else {
        let [x, y, z] = size;
        let name = name.map(|name| format!("\nName     {name}")).unwrap_or_default();
        let history =
            operations.map(|count| format!("\nHistory  {count} operations")).unwrap_or_default();
        format!(
            "Kind     .{kind}{name}\nVoxels   {voxels}\nSize     {x} × {y} × {z}, y up\nColours  {colours}{history}"
        )
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

pub fn export(path: &Path, out: &Path) -> Result<()> {
    let extension = out.extension().unwrap_or_default().to_ascii_lowercase();
    let bytes = match (extension.to_str(), read(path)?) {
        (Some("cairn"), (File::World(_), bytes)) => bytes,
        (Some("cairn"), (File::Model(model), _)) => world_of(&model)?,
        (Some("vox"), (file, _)) => {
            let export = vox::write(&file.into_model())?;
            if let Some(colours) = export.colours_reduced_from {
                eprintln!("note: {colours} colours were reduced to the 255 that a .vox file holds");
            }
            export.bytes
        }
        _ => return Err(format!("{out:?}: the name must end in .cairn or .vox").into()),
    };
    about(out, || write_atomically(out, &bytes))
}

/// A void world with the model's lowest corner at the origin.
fn world_of(model: &Model) -> Result<Vec<u8>> {
    let mut seeds = [[0; 32]; 2];
    getrandom::fill(seeds.as_flattened_mut()).map_err(|error| error.to_string())?;
    // The file keeps nothing of the link, so any will do.
    let link = Link::new([0; 16], Ground::VOID);
    let mut peer = Peer::new(PeerId(0), &link, &Player::new(seeds[0]), seeds[1]);
    peer.edit(model.place(WorldPos::default())?, now())?;
    Ok(peer.export())
}

fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut partial = path.as_os_str().to_owned();
    partial.push(format!(".{}.part", std::process::id()));
    let mut file = fs::File::create_new(&partial)?;
    let written = file
        .write_all(bytes)
        .and_then(|()| file.sync_all())
        .and_then(|()| fs::rename(&partial, path));
    Ok(written.inspect_err(|_| drop(fs::remove_file(&partial)))?)
}
