//! `cairn new`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use cairn::node::{self, Address, Node, Settings};
use cairn_net::ServerState;
use cairn_sync::{Founding, Keeping, Link, Peer, Player, Wanted};
use cairn_world::{Ground, GroundKind};
use serde_json::json;

use super::failure::{Code, Result};
use super::room::Patience;
use super::{terminal, urls};
use crate::keeper::{self, Folder, Store};
use crate::reading::Reading;

const HELP: &str = "\
The folder holds the link, so `cairn keep --data DIR` needs nothing else.

Examples:
  cairn new --server https://example.org/ --data island --name 'Our island'
  cairn new --server http://192.168.1.5:3536/ --data restored --from backup.cairn";

#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// The app's address, as friends reach it
    #[arg(long, value_name = "URL", value_parser = urls::page_url)]
    server: String,
    /// The keeper's folder, new or empty
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    #[command(flatten)]
    plan: Plan,
    /// Do not check that the server answers
    #[arg(long)]
    offline: bool,
    #[command(flatten)]
    patience: Patience,
    /// Print one JSON object, with the view link too
    #[arg(long)]
    pub json: bool,
}

/// What a new room is like.
#[derive(clap::Args, Default)]
pub struct Plan {
    #[command(flatten)]
    places: urls::PlaceArgs,
    /// The world's name
    #[arg(long)]
    name: Option<String>,
    /// The land
    #[arg(long, value_enum, default_value_t = Land::Meadow, conflicts_with = "from")]
    ground: Land,
    /// Start from a .cairn file, with its land and history
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Land {
    #[default]
    Meadow,
    Highlands,
    Flat,
    Void,
}

pub async fn run(args: Args) -> Result<()> {
    let check = (!args.offline).then_some(args.patience);
    let Links { address, view } = make_room(&args.data, args.server, &args.plan, check).await?;
    if args.json {
        let view_link = view.to_url(&address.page);
        return terminal::print(json!({ "link": address.to_url(), "viewLink": view_link }));
    }
    terminal::print(address.to_url())?;
    terminal::note(format!("The room opens when you run: cairn keep --data {:?}", args.data));
    terminal::note(owner_note(&args.data));
    Ok(())
}

/// That link is never printed, since output ends up in logs.
pub fn owner_note(folder: &Path) -> String {
    let file = Folder::owner_file(folder);
    format!("To be its owner, open the link in {file:?} in your browser. Keep that link secret.")
}

/// What a new room's host can hand out.
pub struct Links {
    address: Address,
    view: Link,
}

/// Makes a room in a folder, with a link to the app at `page`. With `check`, the server must answer.
pub async fn make_room(
    folder: &Path,
    page: String,
    plan: &Plan,
    check: Option<Patience>,
) -> Result<Links> {
    let places = Some(plan.places.to_places()?.to_string()).filter(|text| !text.is_empty());
    // Its key is not kept: the owner's link makes each who opens it this player.
    let founder = Player::new(node::random());
    let (link, reading) = new_link(plan, founder.clone())?;
    let address = Address { link: link.with_signal(places), page };
    if let Some(patience) = check {
        check_server(&address, patience).await?;
    }
    let mut peer = keeper::peer_keeping(&address.link, &founder, Keeping::Stored);
    let mut link_for = |wanted| peer.link(wanted, node::now()).map_err(cairn::Error::refused);
    let (view, owner) = (link_for(Wanted::Shared { is_view: true })?, link_for(Wanted::Recovery)?);
    Folder::create(folder, &address, owner, |store| fill(store, peer, reading, plan))?;
    Ok(Links { address, view })
}

/// With the file that the room is made from, as far as it has been read.
fn new_link(plan: &Plan, founder: Player) -> Result<(Link, Option<Reading>)> {
    let secret = node::random();
    let Some(path) = &plan.from else {
        return Ok((Link::found(&founder, secret, ground(plan.ground)), None));
    };
    let mut reading = Reading::open(path, Some(Founding { founder, secret }), Default::default())?;
    if let Some(link) = reading.link()? {
        return Ok((link, Some(reading)));
    }
    reading.finish(|_, _| Ok(()))?;
    let advice = "this is a model: make the room without it, then use `cairn import`";
    Err(Code::Other.because(advice).about(path))
}

fn fill(store: &Store, mut peer: Peer, reading: Option<Reading>, plan: &Plan) -> Result<()> {
    if let Some(reading) = reading {
        reading.finish(|_, records| store.write(&records))?;
        // A new name must be stamped after the old one.
        plan.name.as_ref().map(|_| store.records()?.load(&mut peer)).transpose()?;
    }
    peer.declare_complete();
    if let Some(name) = &plan.name {
        peer.rename(name, node::now()).map_err(|error| Code::Usage.because(error))?;
    }
    store.write(&peer.poll_batch(node::now()).unwrap_or_default())
}

fn ground(land: Land) -> Ground {
    let kind = match land {
        Land::Meadow => GroundKind::Meadow,
        Land::Highlands => GroundKind::Highlands,
        Land::Flat => GroundKind::Flat,
        Land::Void => GroundKind::Void,
    };
    Ground { kind, seed: u32::from_le_bytes(node::random()) }
}

/// A mistyped address would otherwise go out in every link.
async fn check_server(address: &Address, patience: Patience) -> Result<()> {
    let node = Node::start(address, node::passing_peer(&address.link), Settings::default());
    let start = Instant::now();
    while node.status().mesh.server == ServerState::Connecting
        && start.elapsed() < patience.duration()
    {
        node.turn().await;
    }
    let status = node.status();
    node.close().await;
    if status.mesh.server == ServerState::Online {
        return Ok(());
    }
    if address.signal_url().starts_with("nostr:") {
        let advice =
            "no relay that --nostr names answers: check their addresses, or give --offline";
        return Err(Code::Unreachable.because(advice));
    }
    let cause = status.server_error.unwrap_or_else(|| "it does not answer".into());
    Err(Code::Unreachable.because(format!(
        "cannot reach the server at {} ({cause}): check the address, or give --offline",
        address.signal_url()
    )))
}
