//! The menu's settings, which take effect as they are moved.

use web_sys::HtmlInputElement;

use super::say;
use crate::page::{App, dom, memory};
use crate::settings::Settings;

/// A slider's id, its unit, and what it sets. Its range is in `index.html`.
type Slider = (&'static str, &'static str, fn(&mut Settings, u16));

const SLIDERS: [Slider; 3] = [
    ("sensitivity", "%", |settings, value| settings.sensitivity_percent = value),
    ("field-of-view", "°", |settings, value| settings.field_of_view_degrees = value),
    ("view-distance", "", |settings, value| settings.view_distance = Some(value)),
];

impl App {
    pub(super) fn start_settings_panel(&'static self) {
        for (id, _, set) in SLIDERS {
            dom::on(&dom::element(id), "input", move |_| {
                let mut settings = self.workers.settings();
                set(&mut settings, dom::by_id::<HtmlInputElement>(id).value_as_number() as u16);
                memory::set_settings(&settings);
                self.workers.set_settings(settings);
                self.show_settings();
            });
        }
        dom::on(&dom::element("player-colour"), "input", |_| {
            dom::colour_in("player-colour")
                .inspect(|&rgb| self.change_profile(|profile| profile.colour = rgb));
        });
    }

    pub(super) fn show_settings(&self) {
        let settings = self.workers.settings();
        let lens = self.workers.lens().unwrap_or(settings.lens(false));
        let values = [settings.sensitivity_percent, lens.field_of_view_degrees, lens.distance];
        for ((id, unit, _), value) in SLIDERS.into_iter().zip(values) {
            dom::by_id::<HtmlInputElement>(id).set_value_as_number(value.into());
            say(&format!("{id}-value"), &format!("{value}{unit}"));
        }
        dom::by_id::<HtmlInputElement>("player-colour")
            .set_value(&dom::hex(self.profile.borrow().colour));
    }
}
