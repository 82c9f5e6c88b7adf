//! The recovery file: a link that makes any browser our player, with a few words around it.

use cairn_room::commands::{Answer, Command};
use cairn_sync::Link;
use js_sys::Array;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File};

use super::files;
use crate::messages::{Call, Reply};
use crate::page::outlet::Outlet;

/// Several times what is written here.
const FILE_BYTES_MAX: f64 = 8192.0;

/// Downloads it, and gives what there is to say of that.
pub async fn save(outlet: &Outlet) -> String {
    let link = match outlet.call(Call::Run(Command::RecoveryLink {})).await {
        Ok(Reply::Answer(Answer::Link(link))) => outlet.url_of(link).await,
        reply => return reply.err().unwrap_or_default(),
    };
    let text = format!(
        "Cairn recovery file\n\nWhoever opens this link becomes you in your world, so keep it to yourself.\n\
         Open it, or open this file from Cairn's menu, while someone who has the world is there.\n\
         It does not hold the world: for that, export a backup.\n\n{link}\n"
    );
    let name = files::named_after_world("recovery.txt");
    let blob = Blob::new_with_str_sequence(&Array::of1(&text.into())).ok();
    match blob.and_then(|blob| files::download(&name, &blob)) {
        Some(()) => format!("Saved as “{name}”. Keep it somewhere safe"),
        None => "This browser could not make the file".into(),
    }
}

/// The link in a file, if it is a short text that has one.
pub async fn link_in(file: &File) -> Option<Link> {
    let text = Some(file).filter(|file| file.size() <= FILE_BYTES_MAX)?.text();
    let text = JsFuture::from(text).await.ok()?.as_string()?;
    let mut urls = text.split_whitespace().filter(|word| word.contains("?room#"));
    urls.find_map(|url| Link::from_url(url).ok()?)
}
