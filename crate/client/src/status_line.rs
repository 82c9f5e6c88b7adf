//! The words of the status line and the warnings under it.

use cairn_net::{MeshStatus, ServerState};
use cairn_sync::{Exclusion, Notice, PeerStatus, Role, Via, Waiting};

use crate::messages::Report;

/// Shown while the world worker is being restarted.
pub const WORLD_DOWN: &str = "The world stopped running, and is being restarted. Your edits are \
    kept. If this stays, check that the server is up, and reload the page.";
/// Shown while the render worker is being restarted.
pub const VIEW_DOWN: &str = "Drawing stopped, and is being restarted. If this stays, check that \
    the server is up, and reload the page.";

/// How a phrase is coloured. Its words say the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// All is well.
    Good,
    /// Something is under way.
    Busy,
    /// The player should know.
    Bad,
}

/// Where the world stands with the others, with the server, and with storage.
pub fn phrases(report: &Report, mesh: MeshStatus) -> Vec<(Tone, &'static str)> {
    let sync = &report.sync;
    let world = match sync.waiting {
        _ if sync.role.is_err() => (Tone::Bad, "Not let in"),
        Some(Waiting::World) if mesh.connecting > 0 || mesh.server == ServerState::Connecting => {
            (Tone::Busy, "Joining")
        }
        Some(Waiting::World) => (Tone::Busy, "Waiting"),
        Some(Waiting::Editor) => (Tone::Busy, "Waiting for an editor"),
        None if sync.peers.iter().any(|it| it.is_quiet) => {
            (Tone::Busy, "A friend is not answering")
        }
        None if !sync.is_synced => (Tone::Busy, "Syncing"),
        None if sync.connections == 0 => (Tone::Good, "Only you here"),
        None if sync.peers.is_empty() => (Tone::Good, "In sync with a keeper"),
        None => (Tone::Good, "In sync"),
    };
    let has_remote_peers = sync.peers.iter().any(|peer| peer.via != Via::Tab);
    let network = match mesh.server {
        ServerState::Unreachable if has_remote_peers => {
            Some((Tone::Bad, "No server: nobody new can join"))
        }
        ServerState::Unreachable => Some((Tone::Bad, "Local only")),
        ServerState::Full => Some((Tone::Bad, "Room is full")),
        ServerState::Connecting => Some((Tone::Busy, "Connecting")),
        ServerState::Online if mesh.connecting > 0 => Some((Tone::Busy, "Connecting to a friend")),
        ServerState::Online => None,
    };
    let store = match report.health.store_error {
        Some(_) => (Tone::Bad, "Not saved"),
        None if sync.notices.contains(&Notice::StoreTooSmall) => (Tone::Bad, "Partly saved"),
        None if sync.is_saved => (Tone::Good, "Saved"),
        None => (Tone::Busy, "Saving"),
    };
    [Some(world), network, Some(store)].into_iter().flatten().collect()
}

/// What is wrong and what to do about it, for as long as it lasts.
pub fn warnings(report: &Report, mesh: MeshStatus) -> Vec<String> {
    let mut notices = report.sync.notices.clone();
    notices.extend(
        mesh.other_version.map(Notice::OtherVersion).filter(|other| !notices.contains(other)),
    );
    let mut warnings: Vec<String> = notices.iter().map(Notice::to_string).collect();
    warnings.extend(report.sync.role.err().map(exclusion));

    if let Some(cause) = &report.health.store_error {
        warnings.push(format!(
            "This browser cannot save the world: {cause}. Nothing that it has saved is given up. \
             Keep this tab open until a friend is in sync, or save a backup."
        ));
    }
    if report.health.was_wiped {
        warnings.push(
            "This browser's storage was cleared. The open world is saved again from this tab, but \
             any others are gone from here: open their links while a friend is in them."
                .into(),
        );
    }
    if report.sync.damaged_records > 0 {
        warnings.push(format!(
            "Damaged records in this browser's copy were set aside: {}. The rest has loaded, and \
             anything missing comes back from friends who have it.",
            report.sync.damaged_records
        ));
    }
    if mesh.server == ServerState::Full {
        warnings.push(
            "This room has as many players as the server allows, and each tab counts as \
             one. You will join as soon as someone leaves."
                .into(),
        );
    }
    if mesh.unreachable > 0 && !report.sync.peers.iter().any(|peer| peer.via == Via::Indirect) {
        let advice = mesh.route_advice.unwrap_or(
            "Someone is in the room but cannot be reached: a firewall blocks WebRTC, and the \
             server has no relay. Ask whoever runs it to turn the relay on, or to add TURN.",
        );
        warnings.push(advice.into());
    }
    let is_builder = report.sync.role.is_ok_and(|role| role > Role::Viewer);
    if mesh.shielded > 0 && report.sync.connections == 0 && !is_builder {
        warnings.push(cairn_net::SHIELDED.into());
    }
    warnings.extend(mesh.nostr_trouble.map(String::from));
    warnings
}

fn exclusion(why: Exclusion) -> String {
    let mut words = format!("{why}.");
    words[..1].make_ascii_uppercase();
    match why {
        Exclusion::Removed | Exclusion::SignedOut => {
            words + " What you see is the world as it was then."
        }
        _ => words,
    }
}

/// What marks a player's row in the list: that they only look, or else how they are reached.
pub fn transport(peer: &PeerStatus, is_crowd: bool) -> &'static str {
    match peer.via {
        _ if peer.is_quiet => "not answering",
        _ if peer.role == Role::Viewer => "viewer",
        Via::Tab => "tab",
        // There it keeps changing, and tells a player nothing.
        _ if is_crowd => "",
        Via::WebRtc => "WebRTC",
        Via::Relay => "relay",
        Via::Indirect | Via::Meeting => "through a friend",
    }
}
