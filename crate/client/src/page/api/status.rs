//! The object that `cairn.status()` gives.

use cairn_sync::{PeerStatus, Waiting};
use cairn_world::Voxel;
use serde_json::{Value, json};

use crate::browser::memory_bytes;
use crate::messages::Report;
use crate::page::workers::Vitals;
use crate::status_line;

fn hex(digest: u128) -> String {
    format!("{digest:032x}")
}

fn describe_peer(peer: &PeerStatus) -> Value {
    json!({
        "player": cairn_sync::id_text(peer.player.0),
        "name": peer.name,
        "role": peer.role,
        "bot": peer.is_bot,
        "via": peer.via,
        "position": peer.feet,
        "look": peer.look,
        "digest": peer.digest.map(hex),
        "roundTripMs": peer.round_trip_ms,
        "bytesSent": peer.bytes_sent,
        "bytesReceived": peer.bytes_received,
    })
}

pub fn describe_status(report: &Report, vitals: &Vitals, held: Voxel) -> Value {
    let (sync, mesh, ring) = (&report.sync, vitals.mesh, vitals.ring);
    json!({
        "digest": hex(sync.digest),
        "voxels": sync.voxels,
        "name": sync.name,
        "complete": sync.is_complete,
        "synced": sync.is_synced,
        "saved": sync.is_saved && report.health.store_error.is_none(),
        "waiting": sync.waiting.map(|waiting| if waiting == Waiting::World { "world" } else { "editor" }),
        "progress": sync.progress,
        "historyMissing": sync.history_missing,
        "canEdit": report.rights.can_edit,
        "role": sync.role.ok(),
        "excluded": sync.role.err(),
        "server": mesh.server,
        "peers": sync.peers.iter().map(describe_peer).collect::<Value>(),
        "warnings": status_line::warnings(report, mesh),
        "player": {
            "name": report.label,
            "position": report.place.feet,
            "look": report.place.look,
            "flying": report.place.is_flying,
            "target": report.target.map(|target| target.vector()),
            "selection": report.tools.selection.map(cairn_room::views::corners),
            "held": held,
        },
        "ringLag": ring.lag,
        "ringOverflows": ring.overflows,
        "ringShared": ring.is_shared,
        "diagnostics": {
            "world": report.health.timings,
            "worldMemoryBytes": report.health.memory_bytes,
            "pageMemoryBytes": memory_bytes(),
            "meshesPending": report.meshes_pending,
            "render": vitals.render,
            "renderHeartbeats": vitals.render_heartbeats,
            "worldRestarts": vitals.restarts[0],
            "renderRestarts": vitals.restarts[1],
        },
    })
}
