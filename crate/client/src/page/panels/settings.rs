//! The menu's settings, which take effect as they are moved.

use std::cell::Cell;
use std::rc::Rc;

use web_sys::{HtmlElement, HtmlInputElement};

use crate::page::dom;
use crate::page::outlet::{Intent, Outlet};
use crate::page::visitor::ProfileChange;
use crate::settings::Settings;

/// A slider's id, its unit, and what it sets. Its range is in `index.html`.
type Slider = (&'static str, &'static str, fn(&mut Settings, u16));

const SLIDERS: [Slider; 3] = [
    ("sensitivity", "%", |settings, value| settings.sensitivity_percent = value),
    ("field-of-view", "°", |settings, value| settings.field_of_view_degrees = value),
    ("view-distance", "", |settings, value| settings.view_distance = Some(value)),
];

pub struct SettingsPanel {
    outlet: Outlet,
    /// Each with what shows its value.
    sliders: [(HtmlInputElement, HtmlElement); SLIDERS.len()],
    colour: HtmlInputElement,
    settings: Cell<Settings>,
}

impl SettingsPanel {
    pub fn new(outlet: &Outlet) -> Rc<Self> {
        let panel = Rc::new(Self {
            outlet: outlet.clone(),
            sliders: SLIDERS.map(|(id, ..)| (dom::by_id(id), dom::element(&format!("{id}-value")))),
            colour: dom::by_id("player-colour"),
            settings: Cell::default(),
        });
        for (index, (slider, _)) in panel.sliders.iter().enumerate() {
            dom::listen(&panel, slider, "input", move |it, _| it.slide(index));
        }
        dom::listen(&panel, &panel.colour, "input", |it, _| {
            let change = dom::colour_in(&it.colour).map(ProfileChange::Colour);
            change.into_iter().for_each(|change| it.outlet.emit(Intent::Profile(change)));
        });
        panel
    }

    pub fn show(&self, settings: Settings, is_software: bool, colour: u32) {
        self.settings.set(settings);
        let lens = settings.lens(is_software);
        let values = [settings.sensitivity_percent, lens.field_of_view_degrees, lens.distance];
        values.into_iter().enumerate().for_each(|(index, value)| self.show_value(index, value));
        self.colour.set_value(&dom::hex(colour));
    }

    fn slide(&self, index: usize) {
        let (mut settings, (.., set)) = (self.settings.get(), SLIDERS[index]);
        let value = self.sliders[index].0.value_as_number() as u16;
        set(&mut settings, value);
        self.settings.set(settings);
        self.show_value(index, value);
        self.outlet.emit(Intent::Settings(settings));
    }

    fn show_value(&self, index: usize, value: u16) {
        let ((slider, text), (_, unit, _)) = (&self.sliders[index], SLIDERS[index]);
        slider.set_value_as_number(value.into());
        dom::set_text(text, &format!("{value}{unit}"));
    }
}
