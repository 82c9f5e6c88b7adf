//! The page's ends of the two workers. Each notices when its worker has died.

mod calls;
mod inlet;
mod render;
mod thread;
mod world;

use cairn_net::MeshStatus;
use web_sys::MessageChannel;

pub use self::inlet::RingStatus;
pub use self::render::RenderLink;
pub use self::thread::Launcher;
pub use self::world::WorldLink;
use crate::render::RenderStats;

/// What the page knows of how things stand, besides the world worker's report.
pub struct Vitals {
    pub mesh: MeshStatus,
    pub ring: RingStatus,
    /// The render worker's last heartbeat.
    pub render: Option<RenderStats>,
    pub render_heartbeats: u32,
    /// Of the world and the render worker: whether each has been heard from lately.
    pub are_lively: [bool; 2],
    pub restarts: [u32; 2],
    /// Whether the renderer has died, and no successor has spoken yet.
    pub is_view_down: bool,
}

impl Vitals {
    pub fn of(world: &WorldLink, renderer: &RenderLink, mesh: MeshStatus) -> Self {
        Self {
            mesh,
            ring: world.ring_status(),
            render: renderer.stats(),
            render_heartbeats: renderer.heartbeats(),
            are_lively: [world.is_lively(), renderer.is_lively()],
            restarts: [world.restarts(), renderer.restarts()],
            is_view_down: renderer.is_down(),
        }
    }
}

/// Gives the workers a channel to each other, if both are there.
pub fn join(world: &WorldLink, renderer: &RenderLink) {
    if world.is_started() && renderer.is_started() {
        let channel = MessageChannel::new().expect("pages have message channels");
        world.hand_over(&channel.port1());
        renderer.hand_over(&channel.port2());
    }
}
