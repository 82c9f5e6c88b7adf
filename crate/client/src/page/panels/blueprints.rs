//! Blueprints: copies that have a name and a picture, for every world of this browser. It also
//! stores the latest copy, so that a reload keeps it.

use std::cell::Cell;
use std::rc::Rc;

use cairn_palette::PICTURE_SIDE;
use cairn_room::commands::{Answer, Command};
use cairn_room::typed::Shelving;
use cairn_sync::clean_name;
use glam::IVec3;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;

use super::dialog::Dialog;
use super::list::List;
use super::pictures::put_pixels;
use super::rows::append_button;
use crate::actions::Drawer;
use crate::browser::database::StoreError;
use crate::browser::shelf;
use crate::messages::{BenchCall, Call, Packed, Reply, encode};
use crate::page::outlet::Outlet;
use crate::page::{buttons, dom};

const COVERS: &str = "blueprint/";
const VOXELS: &str = "blueprint voxels/";
const ICON: &str = "M4 4h16v16H4zM4 10h7V4M11 10v4M15 20v-6h5";

/// What the list shows of one. The store has it as postcard.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Cover {
    name: String,
    size: IVec3,
    picture: ByteBuf,
}

pub struct BlueprintsPanel {
    outlet: Outlet,
    dialog: Dialog,
    list: List<Cover>,
    field: HtmlInputElement,
    /// See [`ToolState::clipboard`](crate::messages::ToolState::clipboard).
    stored_clipboard: Cell<u64>,
}

fn failure(StoreError(cause): StoreError) -> String {
    format!("this browser cannot keep blueprints: {cause}")
}

/// Letter case does not tell two apart.
fn keys_of(name: &str) -> [String; 2] {
    [COVERS, VOXELS].map(|prefix| [prefix, &clean_name(name).to_lowercase()].concat())
}

async fn covers() -> Result<Vec<Cover>, String> {
    let all = shelf::all_under(COVERS).await.map_err(failure)?;
    Ok(all.iter().filter_map(|it| postcard::from_bytes(it).ok()).collect())
}

impl BlueprintsPanel {
    pub fn new(outlet: &Outlet) -> Rc<Self> {
        let panel = Rc::new(Self {
            outlet: outlet.clone(),
            dialog: Dialog::new("blueprints", outlet),
            list: List::new("blueprints-list"),
            field: dom::by_id("blueprints-text"),
            stored_clipboard: 0.into(),
        });
        let hint = "Keep the selection under a name, for all your worlds";
        let button = buttons::append_tile(
            &dom::element(Drawer::Copies.id()),
            "blueprints",
            "Blueprints",
            ICON,
            hint,
        );
        dom::listen(&panel, &button, "click", |it, _| {
            it.dialog.open();
            it.attempt(Shelving::List);
        });
        dom::listen(&panel, &dom::element("blueprints-form"), "submit", |it, event| {
            event.prevent_default();
            it.attempt(Shelving::Save(it.field.value()));
        });
        dom::listen(&panel, panel.list.element(), "click", |it, event| {
            let is_sure = |name: &String| dom::confirm(&format!("Delete the blueprint {name}?"));
            let deletion = dom::clicked(event, "data-delete").filter(is_sure).map(Shelving::Delete);
            if let Some(wish) = deletion.or(dom::clicked(event, "data-use").map(Shelving::Load)) {
                it.attempt(wish);
            }
        });
        panel
    }

    /// Stores the clipboard if it has changed. Where that fails, it only does not outlast the page.
    pub fn keep_clipboard(&self, version: u64) {
        if version != self.stored_clipboard.replace(version) && version != 0 {
            let packed = self.pack(false);
            spawn_local(async move {
                if let Ok(Packed { voxels, .. }) = packed.await {
                    shelf::put(&[(shelf::CLIPBOARD, &voxels)]).await.ok();
                }
            });
        }
    }

    /// Saving takes the clipboard. Gives what to tell.
    pub async fn run(&self, wish: &Shelving) -> Result<String, String> {
        let find = async |name: &str| {
            let voxels = shelf::get(&keys_of(name)[1]).await.map_err(failure)?;
            voxels.ok_or_else(|| format!("there is no blueprint named \"{}\"", clean_name(name)))
        };
        Ok(match wish {
            Shelving::Save(name) if clean_name(name).is_empty() => {
                return Err("a blueprint needs a name".into());
            }
            Shelving::Save(name) if find(name).await.is_ok() => {
                return Err(format!(
                    "there is a blueprint named \"{}\" already: delete it first",
                    clean_name(name)
                ));
            }
            Shelving::Save(name) => {
                let (Packed { voxels, size, picture }, [cover_key, voxels_key]) =
                    (self.pack(true).await?, keys_of(name));
                let cover = encode(&Cover { name: clean_name(name), size, picture });
                shelf::put(&[(&cover_key, &cover), (&voxels_key, &voxels)])
                    .await
                    .map_err(failure)?;
                "Saved".into()
            }
            Shelving::Load(name) => {
                self.outlet
                    .call(Call::Bench(BenchCall::Unpack(find(name).await?.into()), None))
                    .await?;
                "Loaded".into()
            }
            Shelving::Delete(name) => {
                let ([cover_key, voxels_key], _) = (keys_of(name), find(name).await?);
                shelf::put(&[(&cover_key, &[]), (&voxels_key, &[])]).await.map_err(failure)?;
                "Deleted".into()
            }
            Shelving::List => {
                let names = covers()
                    .await?
                    .into_iter()
                    .map(|it| it.name)
                    .reduce(|all, name| all + "\n" + &name);
                names.unwrap_or("There are no blueprints yet".into())
            }
        })
    }

    fn pack(&self, is_blueprint: bool) -> impl Future<Output = Result<Packed, String>> + use<> {
        let reply = self.outlet.call(Call::Bench(BenchCall::Pack(is_blueprint), None));
        async {
            if let Reply::Packed(it) = reply.await? {
                Ok(it)
            } else {
                unreachable!("that is its reply")
            }
        }
    }

    fn attempt(self: &Rc<Self>, wish: Shelving) {
        let this = self.clone();
        spawn_local(async move {
            this.dialog.tell(&this.do_in_dialog(wish).await.err().unwrap_or_default())
        });
    }

    async fn do_in_dialog(&self, wish: Shelving) -> Result<(), String> {
        if let Shelving::Save(_) = wish {
            self.copy_selection().await?;
        }
        self.run(&wish).await?;
        match wish {
            Shelving::Save(_) => self.field.set_value(""),
            Shelving::Load(_) => self.dialog.close(),
            _ => {}
        }
        self.list.show(covers().await?, |list, Cover { name, size, picture }| {
            let row = dom::append(list, "li", "", "");
            put_pixels(
                dom::append(&row, "canvas", "", "").unchecked_ref(),
                picture.as_chunks().0,
                PICTURE_SIDE,
            );
            let what = dom::append(&row, "div", "what", "");
            dom::append(&what, "bdi", "", name);
            dom::append(&what, "small", "", &format!("{} × {} × {}", size.x, size.y, size.z));
            for verb in ["Use", "Delete"] {
                append_button(&row, verb, name, name);
            }
        });
        Ok(())
    }

    /// Without the ground, which another world has its own of.
    async fn copy_selection(&self) -> Result<(), String> {
        let Answer::Selection(Some(bounds)) = self.dialog.answer(Command::Selection {}).await?
        else {
            return Err(cairn_room::EditError::NoSelection.to_string());
        };
        let copy = Command::Copy { from: bounds.min(), to: bounds.max(), ground: Some(false) };
        let is_copied = self.dialog.answer(copy).await? != Answer::Flag(false);
        if is_copied { Ok(()) } else { Err("nothing is built in the selection".into()) }
    }
}
