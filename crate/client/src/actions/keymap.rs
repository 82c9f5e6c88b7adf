//! Which key does what, once a player has chosen some of their own.

use serde::{Deserialize, Serialize};

use super::{CONTROLS, Control};

/// The browser or the page needs these, whatever the player would like.
const RESERVED: [&str; 8] = ["Escape", "Tab", "Control", "Alt", "Meta", "OS", "F11", "F12"];

/// A player's own keys, each as a control's id and a key's `code`. Web Storage holds this list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keymap(Vec<(String, String)>);

impl Keymap {
    /// The player's own key for a control, or else those of its usual keys that are still free.
    pub fn keys<'a>(&'a self, control: &Control) -> Vec<&'a str> {
        let is_free = |code: &&str| self.0.iter().all(|(_, taken)| taken != code);
        match self.0.iter().find(|(id, _)| id == control.id) {
            Some((_, code)) => vec![code],
            None => control.keys.split_whitespace().filter(is_free).collect(),
        }
    }

    /// What a key does.
    pub fn control(&self, code: &str) -> Option<&'static Control> {
        CONTROLS.iter().find(|control| self.keys(control).contains(&code))
    }

    /// Whether a key can be given to a control.
    pub fn allows(code: &str) -> bool {
        !code.is_empty() && !RESERVED.iter().any(|name| code.starts_with(name))
    }

    /// Gives a control a key, which any other control loses.
    pub fn bind(&mut self, control: &Control, code: &str) {
        self.0.retain(|(id, taken)| id != control.id && taken != code);
        self.0.push((control.id.into(), code.into()));
    }
}

/// What is printed on a key of a US keyboard.
pub fn cap(code: &str) -> &str {
    const CAPS: &str = "Backspace ⌫ Delete Del BracketLeft [ BracketRight ] Period . Comma , Slash / \
        Backslash \\ Semicolon ; Quote ' Backquote ` Minus - Equal = ShiftLeft Shift ShiftRight Shift \
        ArrowUp ↑ ArrowDown ↓ ArrowLeft ← ArrowRight →";
    let named = CAPS.split(' ').skip_while(|word| *word != code).nth(1);
    named.or(code.strip_prefix("Key")).or(code.strip_prefix("Digit")).unwrap_or(code)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::actions::{Action, Way};

    #[test]
    fn a_key_does_one_thing_however_it_is_moved_about() {
        let [fly, ahead] = [Action::Fly, Action::Move(Way::Ahead)].map(Control::of);
        let mut keymap = Keymap::default();
        keymap.bind(fly, "KeyW");
        assert_eq!((keymap.keys(fly), keymap.keys(ahead)), (vec!["KeyW"], vec!["ArrowUp"]));
        assert!(keymap.control("KeyF").is_none());
        keymap.bind(ahead, "KeyW");
        assert_eq!((keymap.keys(fly), keymap.keys(ahead)), (vec!["KeyF"], vec!["KeyW"]));
        assert!(!Keymap::allows("ControlLeft") && Keymap::allows("F1"));
    }

    #[test]
    fn a_cap_is_what_the_key_shows() {
        assert_eq!(["KeyW", "Digit3", "Backslash", "F4"].map(cap), ["W", "3", "\\", "F4"]);
    }
}
