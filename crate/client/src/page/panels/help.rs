//! Help, and the hint about gestures. Each row has the classes of what it needs, so the style sheet
//! shows only those that work now.

use web_sys::HtmlElement;

use crate::actions::{Action, CONTROLS, Control, GESTURES, Home, SHORTCUTS, Tool, Way, When};
use crate::page::{buttons, dom};

/// Gives the cell that says how.
fn row(needs: When, does: &str) -> HtmlElement {
    let row = dom::append(&dom::element("help-list"), "div", &needs.classes(), "");
    let how = dom::append(&row, "dt", "", "");
    dom::append(&row, "dd", "", does);
    how
}

fn key_row(does: &str, actions: &[Action]) -> HtmlElement {
    let how = row(Control::of(actions[0]).needs | When::KEYS, does);
    actions.iter().for_each(|&action| _ = buttons::append_key(&how, Control::of(action)));
    how
}

pub fn fill() {
    let ways = [Way::Ahead, Way::Left, Way::Back, Way::Right].map(Action::Move);
    key_row("Move", &ways);
    for gesture in GESTURES {
        dom::set_text(&row(gesture.needs, gesture.does), gesture.how);
        let hint = dom::append(&dom::element("gesture-hint"), "span", &gesture.needs.classes(), "");
        dom::append(&hint, "b", "", &format!("{}: ", gesture.how));
        hint.append_with_str_1(&gesture.does.to_ascii_lowercase()).ok();
    }
    for (needs, how) in [(When::KEYS, "Right click"), (When::FINGERS, "Place")] {
        dom::set_text(&row(needs | When::EDITOR, "Open a door, or write on a sign"), how);
        let against = row(needs | When::EDITOR | When::EYES, "Build against those");
        let sink = Control::of(Action::Move(Way::Down));
        match needs {
            When::KEYS => drop(buttons::append_key(&against, sink)),
            _ => dom::set_text(&against, sink.label),
        }
        against.append_with_str_1(&[" + ", how].concat()).ok();
    }
    for control in CONTROLS {
        let does = control.description();
        match control.action {
            Action::Slot(0) => {
                _ = key_row("Hold a slot", &std::array::from_fn::<_, 9, _>(Action::Slot))
            }
            Action::Tool(Tool::Corner) => _ = key_row("Mark a corner", &[control.action]),
            Action::Slot(_) | Action::Tool(_) => {}
            action if ways.contains(&action) || control.keys.is_empty() => {}
            action => _ = key_row(does, &[action]),
        }
        // A finger cannot hover to learn what a picture means.
        if matches!(control.home, Home::Bar | Home::WideBar) {
            buttons::append_icon(&row(control.needs | When::FINGERS, does), control.icon);
        }
    }
    for shortcut in SHORTCUTS {
        let how = row(When::KEYS | When::EDITOR, Control::of(Action::Tool(shortcut.tool)).label);
        dom::append(&how, "kbd", "", "Ctrl");
        dom::append(&how, "kbd", "", &shortcut.letter.to_string());
    }
}
