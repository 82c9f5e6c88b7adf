//! A field for each argument and option of the tool in hand, of the kind that its declaration says.

use cairn_room::commands::Parameter;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement};

use crate::page::dom;
use crate::toolbox::{Entry, setting, value_in};

pub struct Fields(HtmlElement);

fn id_of(parameter: &Parameter) -> String {
    format!("field-{}", parameter.name)
}

/// A flag that is on unless it is turned off.
fn is_usual(entry: &Entry, parameter: &Parameter) -> bool {
    (entry.id, parameter.name) == ("stack", "air")
}

impl Fields {
    pub fn new() -> Self {
        Self(dom::element("tool-fields"))
    }

    pub fn element(&self) -> &HtmlElement {
        &self.0
    }

    /// With the values that a line has.
    pub fn show(&self, entry: &Entry, line: &str) {
        self.0.set_text_content(None);
        for parameter in entry.fields() {
            let (label, value) =
                (dom::append(&self.0, "label", "", parameter.name), value_in(line, parameter.name));
            let choices = match parameter.type_name {
                "Axis | Direction" => "me up down north east south west",
                "Heading" => " north east south west",
                "Strewn" => "trees plants clipboard",
                _ => "",
            };
            let field =
                dom::append(&label, if choices.is_empty() { "input" } else { "select" }, "", "");
            field.set_id(&id_of(parameter));
            for choice in choices.split(' ').filter(|_| !choices.is_empty()) {
                let text = [("", "usual"), ("me", "as you face")]
                    .iter()
                    .find(|it| it.0 == choice)
                    .map_or(choice, |it| it.1);
                dom::set_attribute(&dom::append(&field, "option", "", text), "value", choice);
            }
            // A `select` has the same `value`.
            let field: HtmlInputElement = field.unchecked_into();
            match parameter.type_name {
                kind if kind.starts_with("boolean") => {
                    field.set_type("checkbox");
                    field.set_checked(value.map_or(is_usual(entry, parameter), |it| it == "true"));
                    continue;
                }
                "number" => field.set_type("number"),
                _ => dom::set_attribute(&field, "dir", "auto"),
            }
            dom::set_attribute(
                &field,
                "placeholder",
                if parameter.is_optional { "usual" } else { "" },
            );
            field.set_value(value.unwrap_or_default());
        }
    }

    /// The line that they make now.
    pub fn line(&self, entry: &Entry) -> String {
        let mut line = entry.line.split(' ').next().unwrap_or_default().to_owned();
        for parameter in entry.fields() {
            let field: HtmlInputElement = dom::by_id(&id_of(parameter));
            let value = if field.type_() == "checkbox" {
                field.checked().to_string()
            } else {
                field.value()
            };
            if !value.trim().is_empty() {
                line += &setting(parameter.name, &value);
            }
        }
        line
    }
}
