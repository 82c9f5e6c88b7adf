//! `cairn serve`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use cairn::app;
use cairn_signaling::{Options, Server, Stop};
use cairn_sync::Keeping;
use tokio::sync::oneshot;

use super::failure::Result;
use super::new::{self, Plan};
use super::{keep, process, terminal};
use crate::keeper::{self, Folder};

pub const HELP: &str = "\
Examples:
  cairn serve                                     for this machine and its network
  cairn serve --keep island                       with a room that stays open
  cairn serve --keep island --acme example.org    the same for everybody, over HTTPS
  cairn serve --listen 127.0.0.1:8080             for this machine only
  cairn serve --public-url https://example.org/   behind a tunnel or a proxy";

#[derive(clap::Args)]
pub struct Args {
    /// Keep a room in this folder, and print its link. The first run makes the room
    #[arg(long, env = "CAIRN_KEEP", value_name = "DIR")]
    keep: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub fn run(Args { keep, options }: Args) -> ExitCode {
    let Some(folder) = keep else {
        return cairn_signaling::run(options, app::router(app::FILES), greeting);
    };
    cairn_signaling::run_with(options, async |server, stop| {
        let outcome = serve_and_keep(server, &folder, stop).await;
        outcome.map_or_else(|failure| keep::report(failure, false), |()| ExitCode::SUCCESS)
    })
}

async fn serve_and_keep(mut server: Server, path: &Path, stop: Stop) -> Result<()> {
    process::survive_file_limit()?;
    let folder = open_room(path, &server).await?;
    let own_server = server.open_loopback().await?;
    let (link, greeting) = (folder.address.to_url(), greeting(&server));
    let announce = |is_link_closed| {
        let room = match is_link_closed {
            false => format!("The room's link:\n{link}"),
            true => format!(
                "The room's first link has been closed to newcomers. Share gives the new one, and \
                 so does this:\necho '{{\"op\":\"link\"}}' | cairn bot --link-file {:?}",
                Folder::owner_file(path)
            ),
        };
        // Nobody may be reading, which is no reason to stop.
        let _ = terminal::print(format!("{greeting}{room}"));
    };

    // On other threads, since the keeper makes this one wait for the disk.
    let (end_serving, kept) = oneshot::channel::<()>();
    let serving = tokio::spawn(server.serve(app::router(app::FILES), async { _ = kept.await }));
    let outcome =
        keeper::run(folder, Keeping::Stored, false, Some(own_server), announce, stop).await;
    // Only now, so that the keeper's goodbye has got through.
    drop(end_serving);
    serving.await.map_err(std::io::Error::from)?;
    outcome
}

/// Makes the room if need be, and sees that its link leads to this server.
async fn open_room(path: &Path, server: &Server) -> Result<Folder> {
    let page = server.public_url().map(String::from).or_else(|| server.lan_url());
    let page = page.unwrap_or_else(|| server.local_url());
    if !Folder::has_link(path) {
        new::make_room(path, page.clone(), &Plan::default(), None).await?;
        terminal::note(new::owner_note(path));
    }
    let mut folder = Folder::open(path, None)?;
    if folder.address.link.signal().is_some() {
        // Its app is on a static host, which has not moved.
        let named = folder.address.signal_url();
        if named != cairn_net::signal_url_of(&page) {
            terminal::note(format!(
                "note: the room's players meet at {named}, which must lead here"
            ));
        }
    } else if folder.address.page != page {
        let old = &folder.address.page;
        terminal::note(format!(
            "note: the room's link began with {old}, and now begins with {page}. If the old \
             address still leads here, give it as --public-url"
        ));
        folder.move_to(page)?;
    }
    Ok(folder)
}

fn greeting(server: &Server) -> String {
    let certified = server.public_url().filter(|_| server.has_one_name());
    let local = certified.map_or_else(|| server.local_url(), String::from);
    let friends = match (server.public_url(), server.lan_url()) {
        (Some(public), _) => format!("Friends can open {public}"),
        (None, Some(lan)) if lan == local => "Friends who can reach that address can too.".into(),
        (None, Some(lan)) => format!("Friends on this network can open {lan}"),
        (None, None) => "Only this machine can reach it.".into(),
    };
    let warning = if app::FILES.is_empty() { app::NO_APP } else { "" };
    format!("Open {local}\n{friends}\n{warning}")
}
