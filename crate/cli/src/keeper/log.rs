//! What a keeper tells: a line for each change, as text or JSON. No line holds the link.

use std::time::{Duration, Instant};

use cairn::node::{self, NodeStatus};
use cairn_net::ServerState;
use cairn_sync::{Exclusion, Link, Notice, Status, Via, Waiting};
use serde_json::{Value, json};

use super::printer::Printer;
use crate::commands::terminal;

/// A busy room is saved many times a second.
const SAVED_PAUSE: Duration = Duration::from_secs(1);

pub struct Log {
    printer: Printer,
    /// Lines that the printer had no room for, and whose loss has yet to be told.
    lines_lost: u64,
    is_json: bool,
    server: Option<ServerState>,
    route_advice: Option<&'static str>,
    exclusion: Option<Exclusion>,
    is_link_closed: bool,
    players: usize,
    waiting: Option<Waiting>,
    notices: Vec<Notice>,
    /// The last `saved` that was told, and when.
    told: Option<(Value, Instant)>,
    untold: Option<Status>,
}

impl Log {
    pub fn start(is_json: bool, link: &Link, loaded: Status) -> Self {
        let mut log = Self {
            printer: Printer::start(),
            lines_lost: 0,
            is_json,
            server: None,
            route_advice: None,
            exclusion: None,
            is_link_closed: false,
            players: 0,
            waiting: None,
            notices: Vec::new(),
            told: None,
            untold: None,
        };
        let can_edit = link.can_edit();
        let text = match (can_edit, link.is_view()) {
            (true, _) => "keeping the room, with an edit link",
            (_, false) => "keeping the room, with a keeper's link",
            _ => "keeping a backup, with a view link: newcomers may have to wait for an editor",
        };
        log.tell("started", json!({ "canEdit": can_edit }), text);
        if loaded.damaged_records > 0 {
            log.notice(&format!(
                "records that did not load, and were set aside: {}",
                loaded.damaged_records
            ));
        }
        log.handle_saved(loaded);
        log
    }

    /// All that `status` counts is on disk.
    pub fn handle_saved(&mut self, status: Status) {
        // A part of a world is no reason to go home.
        self.untold = Some(status).filter(|status| status.is_complete);
        self.tell_saved(SAVED_PAUSE);
    }

    pub fn handle_status(&mut self, NodeStatus { sync, mesh, server_error }: NodeStatus) {
        if self.server.replace(mesh.server) != Some(mesh.server) {
            let cause = server_error.as_deref().unwrap_or("no answer");
            let text = match mesh.server {
                ServerState::Connecting => "calling the server".into(),
                ServerState::Online => "online".into(),
                ServerState::Full => "the room is full; trying again".into(),
                ServerState::Unreachable => format!("no server ({cause}); trying again"),
            };
            self.tell("server", json!({ "state": mesh.server }), &text);
        }
        let is_cut_off =
            mesh.unreachable > 0 && sync.peers.iter().all(|it| it.via != Via::Indirect);
        let advice = mesh.route_advice.filter(|_| is_cut_off);
        if std::mem::replace(&mut self.route_advice, advice) != advice {
            advice.inspect(|advice| self.notice(advice));
        }
        let exclusion = sync.role.err();
        if std::mem::replace(&mut self.exclusion, exclusion) != exclusion {
            exclusion.inspect(|why| self.notice(&format!("the keeper is not let in: {why}")));
        }
        if std::mem::replace(&mut self.players, sync.peers.len()) != self.players {
            let count = self.players;
            self.tell("players", json!({ "count": count }), &format!("players here: {count}"));
        }
        if std::mem::replace(&mut self.waiting, sync.waiting) != self.waiting {
            let (whom, text) = match self.waiting {
                Some(Waiting::World) => (Some("world"), "waiting for someone who has this world"),
                Some(Waiting::Editor) => (Some("editor"), "waiting for an editor"),
                None => (None, "no longer waiting"),
            };
            self.tell("waiting", json!({ "for": whom }), text);
        }
        let mut notices = sync.notices;
        notices.extend(mesh.other_version.map(Notice::OtherVersion));
        let known = std::mem::take(&mut self.notices);
        for notice in notices.iter().filter(|notice| !known.contains(notice)) {
            self.notice(&match notice {
                Notice::OtherVersion(theirs) => {
                    format!("someone here speaks protocol version {theirs}: update the older Cairn")
                }
                _ => notice.to_string(),
            });
        }
        self.notices = notices;
        self.tell_saved(SAVED_PAUSE);
    }

    pub fn handle_link(&mut self, is_closed: bool) {
        let was_closed = std::mem::replace(&mut self.is_link_closed, is_closed);
        if is_closed && !was_closed && self.exclusion.is_none() {
            self.notice(
                "the link in the keeper's folder has been closed. The keeper stays a member, and \
                 newcomers need the link from Share",
            );
        }
    }

    /// A keeper that has failed tells why in place of `stopped`.
    pub fn stop(mut self, has_failed: bool) {
        if !has_failed {
            self.tell_saved(Duration::ZERO);
            self.tell("stopped", json!({}), "stopped");
        }
        self.printer.finish();
    }

    fn tell_saved(&mut self, pause: Duration) {
        let is_due = self.told.as_ref().is_none_or(|(_, when)| when.elapsed() >= pause);
        let Some(Status { voxels, digest, history_missing, .. }) = self.untold.take_if(|_| is_due)
        else {
            return;
        };
        let digest = format!("{digest:032x}");
        let fields =
            json!({ "voxels": voxels, "digest": digest, "historyMissing": history_missing });
        if self.told.as_ref().is_none_or(|(told, _)| *told != fields) {
            let rest = match history_missing {
                0 => String::new(),
                _ => format!(
                    "; still to come: {} of history",
                    terminal::counted(history_missing, "operation")
                ),
            };
            self.tell(
                "saved",
                fields.clone(),
                &format!("saved {}, digest {digest}{rest}", terminal::counted(voxels, "voxel")),
            );
            self.told = Some((fields, Instant::now()));
        }
    }

    pub fn notice(&mut self, text: &str) {
        self.tell("notice", json!({ "text": text }), text);
    }

    fn tell(&mut self, event: &str, fields: Value, text: &str) {
        if self.lines_lost > 0 {
            let loss =
                format!("{} lines were left out while the log was not read", self.lines_lost);
            if self.print("notice", json!({ "text": loss }), &loss) {
                self.lines_lost = 0;
            }
        }
        self.lines_lost += u64::from(!self.print(event, fields, text));
    }

    fn print(&self, event: &str, mut fields: Value, text: &str) -> bool {
        (fields["event"], fields["unixMs"]) = (event.into(), node::now().unix_ms.into());
        self.printer.print(if self.is_json { fields.to_string() } else { terminal::plain(text) })
    }
}
