//! Small helpers over the DOM. Text only ever goes in as text, never as markup.

use cairn_sync::Link;
use futures::channel::oneshot;
use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{body, document, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Event, EventTarget, HtmlElement, HtmlInputElement, MessageChannel};

const WELL_FORMED: &str = "the page's own names are well-formed";

/// An element of `index.html`.
pub fn by_id<T: JsCast>(id: &str) -> T {
    find(id).unwrap_or_else(|| panic!("index.html has no #{id}")).unchecked_into()
}

pub fn find(id: &str) -> Option<HtmlElement> {
    document().get_element_by_id(id).map(JsCast::unchecked_into)
}

pub fn exists(selector: &str) -> bool {
    document().query_selector(selector).is_ok_and(|found| found.is_some())
}

pub fn for_each(selector: &str, visit: &dyn Fn(&Element)) {
    let all = document().query_selector_all(selector).expect(WELL_FORMED);
    (0..all.length()).filter_map(|index| all.get(index)).for_each(|it| visit(it.unchecked_ref()));
}

/// Ends a message with a full stop. The style sheet gives it its capital.
pub fn sentence(text: &str) -> String {
    let is_ended = text.is_empty() || text.ends_with(['.', '?', '!']);
    format!("{text}{}", if is_ended { "" } else { "." })
}

/// Asks before something that cannot be taken back.
pub fn confirm(question: &str) -> bool {
    window().confirm_with_message(question).unwrap_or(false)
}

/// See [`set_mode`].
pub fn is_mode(class: &str) -> bool {
    body().class_list().contains(class)
}

/// Sets a class of the body, by which the style sheets know what state the page is in.
pub fn set_mode(class: &str, is_on: bool) {
    body().class_list().toggle_with_force(class, is_on).expect(WELL_FORMED);
}

pub fn element(id: &str) -> HtmlElement {
    by_id(id)
}

/// Adds a child.
pub fn append(parent: &Element, tag: &str, class: &str, text: &str) -> HtmlElement {
    let child: HtmlElement = document().create_element(tag).expect(WELL_FORMED).unchecked_into();
    child.set_class_name(class);
    child.set_text_content(Some(text));
    parent.append_child(&child).expect(WELL_FORMED);
    child
}

/// Leaves equal text alone, so that screen readers do not repeat it.
pub fn set_text(element: &Element, text: &str) {
    if element.text_content().as_deref() != Some(text) {
        element.set_text_content(Some(text));
    }
}

pub fn set_attribute(element: &Element, name: &str, value: &str) {
    element.set_attribute(name, value).expect(WELL_FORMED);
}

pub fn hex(rgb: u32) -> String {
    format!("#{rgb:06x}")
}

/// Sets `--colour`, which the style sheet uses.
pub fn set_colour(element: &HtmlElement, rgb: u32) {
    element.style().set_property("--colour", &hex(rgb)).expect(WELL_FORMED);
}

/// Listens for as long as the page lives.
pub fn on(target: &EventTarget, name: &'static str, listener: impl Fn(&Event) + 'static) {
    // Boxed, so that the download holds the rest once and not for each listener.
    let listener: Box<dyn Fn(&Event)> = Box::new(listener);
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(target, name, options, listener).forget();
}

/// Hears an event anywhere, before any other listener does.
pub fn on_first(name: &'static str, listener: impl Fn(&Event) + 'static) {
    let listener: Box<dyn Fn(&Event)> = Box::new(listener);
    let options = EventListenerOptions::run_in_capture_phase();
    EventListener::new_with_options(&document(), name, options, listener).forget();
}

/// As [`on`], for a listener that needs its `owner`.
pub fn listen<T: Clone + 'static>(
    owner: &T,
    target: &EventTarget,
    name: &'static str,
    listener: impl Fn(&T, &Event) + 'static,
) {
    let owner = owner.clone();
    on(target, name, move |event| listener(&owner, event));
}

/// An attribute of an event's target, or of the nearest element around it that has it.
pub fn clicked(event: &Event, attribute: &str) -> Option<String> {
    let target: Element = event.target()?.dyn_into().ok()?;
    target.closest(&format!("[{attribute}]")).ok()??.get_attribute(attribute)
}

/// The colour in a colour field, as `0xRRGGBB`.
pub fn colour_in(field: &HtmlInputElement) -> Option<u32> {
    u32::from_str_radix(field.value().trim_start_matches('#'), 16).ok()
}

/// Takes the focus away from whatever has it.
pub fn blur() {
    if let Some(focused) = document().active_element() {
        focused.unchecked_into::<HtmlElement>().blur().ok();
    }
}

pub fn is_focused(element: &Element) -> bool {
    document().active_element().as_ref() == Some(element)
}

pub fn url() -> String {
    window().location().href().unwrap_or_default()
}

/// The page's address without its query and fragment.
pub fn page_url() -> String {
    url().split(['?', '#']).next().unwrap_or_default().to_owned()
}

pub fn replace_url(url: &str) {
    window()
        .history()
        .and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(url)))
        .ok();
}

/// Goes to another room, or with `None` to the bare address.
pub fn go_to(link: Option<&Link>) {
    let url = link.map_or_else(page_url, |link| link.to_url(&page_url()));
    window().location().assign(&url).ok();
}

/// Goes to a room that this browser has, without showing its link on the way.
pub fn go_to_stored(link: &Link) {
    window().location().assign(&link.to_bookmark(&page_url())).ok();
}

pub fn reload() {
    window().location().reload().ok();
}

/// Lets the browser draw and take input. It is a message, since a hidden tab's timers crawl.
pub async fn next_task() {
    let channel = MessageChannel::new().expect("pages have message channels");
    let (wake, woken) = oneshot::channel();
    let _listener = EventListener::once(&channel.port1(), "message", |_| _ = wake.send(()));
    channel.port1().start();
    channel.port2().post_message(&JsValue::NULL).expect("null can be posted");
    woken.await.ok();
}
