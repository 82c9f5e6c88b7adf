//! The menu's settings, which take effect as they are moved.

use cairn_world::Voxel;
use web_sys::HtmlInputElement;

use crate::page::outlet::{Intent, Outlet};
use crate::page::visitor::ProfileChange;
use crate::page::{dom, speaker};
use crate::settings::{Device, Settings};
use crate::sound::{Deed, Sound};

/// A slider's id, its unit, and what it sets. Its range is in `index.html`.
type Slider = (&'static str, &'static str, fn(&mut Settings, u16));

type Handler = Box<dyn Fn(&HtmlInputElement) -> Option<Intent>>;

const SLIDERS: [Slider; 7] = [
    ("sensitivity", "%", |settings, value| settings.sensitivity_percent = value),
    ("field-of-view", "°", |settings, value| settings.field_of_view_degrees = value),
    ("view-distance", "", |settings, value| settings.view_distance = Some(value)),
    ("horizon", "", |settings, value| settings.horizon = Some(value)),
    ("flight", "%", |settings, value| settings.flight_percent = value),
    ("brightness", "%", |settings, value| settings.brightness_percent = value),
    ("volume", "%", |settings, value| settings.volume_percent = value),
];

pub struct SettingsPanel {
    inverted: HtmlInputElement,
    colour: HtmlInputElement,
}

fn show_value((id, unit, _): Slider, value: u16) {
    dom::by_id::<HtmlInputElement>(id).set_value_as_number(value.into());
    dom::set_text(&dom::element(&format!("{id}-value")), &format!("{value}{unit}"));
}

impl SettingsPanel {
    pub fn new(outlet: &Outlet) -> Self {
        let on_input = |id, handle: Handler| {
            let (field, outlet): (HtmlInputElement, _) = (dom::by_id(id), outlet.clone());
            dom::listen(&field, &field, "input", move |it, _| {
                _ = handle(it).map(|it| outlet.emit(it))
            });
            field
        };
        for slider @ (id, _, set) in SLIDERS {
            on_input(
                id,
                Box::new(move |field| {
                    let value = field.value_as_number() as u16;
                    show_value(slider, value);
                    Some(Intent::Settings(Box::new(move |settings| set(settings, value))))
                }),
            );
        }
        let volume: HtmlInputElement = dom::by_id("volume");
        dom::listen(&volume, &volume, "change", |it, _| {
            speaker::play(Sound(Deed::Place, Voxel::AIR), it.value_as_number() as u16);
        });
        let inverted = on_input(
            "invert-look",
            Box::new(|field| {
                let is_on = field.checked();
                Some(Intent::Settings(Box::new(move |settings| settings.is_look_inverted = is_on)))
            }),
        );
        let recolour =
            |field: &_| dom::colour_in(field).map(ProfileChange::Colour).map(Intent::Profile);
        Self { inverted, colour: on_input("player-colour", Box::new(recolour)) }
    }

    pub fn show(&self, settings: Settings, device: Device, colour: u32) {
        let lens = settings.lens(device);
        let values = [
            settings.sensitivity_percent,
            lens.field_of_view_degrees,
            lens.distance,
            lens.horizon,
            settings.flight_percent,
            settings.brightness_percent,
            settings.volume_percent,
        ];
        SLIDERS.into_iter().zip(values).for_each(|(slider, value)| show_value(slider, value));
        self.inverted.set_checked(settings.is_look_inverted);
        self.colour.set_value(&dom::hex(colour));
    }
}
