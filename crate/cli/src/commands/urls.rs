//! Checks of the addresses that flags take.

/// Checks the address of a signaling server, and ends it with a slash.
pub fn signal_url(text: &str) -> Result<String, &'static str> {
    folder_url(text, ["ws://", "wss://"]).ok_or("give an address like wss://example.org/signal/")
}

/// Checks the address of the app, and ends it with a slash.
pub fn page_url(text: &str) -> Result<String, &'static str> {
    folder_url(text.trim_end_matches("index.html"), ["http://", "https://"])
        .ok_or("give the app's address, like https://example.org/ or http://localhost:3536/")
}

fn folder_url(text: &str, schemes: [&str; 2]) -> Option<String> {
    let rest = schemes.iter().find_map(|scheme| text.strip_prefix(scheme))?;
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-._~:/[]%".contains(c);
    (!rest.is_empty() && !rest.starts_with(['/', ':']) && rest.chars().all(is_allowed))
        .then(|| format!("{}/", text.trim_end_matches('/')))
}
