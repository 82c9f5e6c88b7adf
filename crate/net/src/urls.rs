//! The parts of URLs that lead to a server.

/// The signaling server that belongs to the app at `page`.
pub fn signal_url_of(page: &str) -> String {
    let folder = match page.rsplit_once('/') {
        Some((folder, _)) if folder.contains("//") => folder,
        _ => page,
    };
    format!("{}/signal/", folder.replacen("http", "ws", 1))
}

/// The host of a URL, without its port.
pub fn host_of(url: &str) -> &str {
    let authority = url.split('/').nth(2).unwrap_or_default();
    match authority.rsplit_once(':') {
        Some((host, port)) if !port.ends_with(']') => host,
        _ => authority,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_server_is_in_the_folder_of_the_page() {
        assert_eq!(signal_url_of("http://a:1"), "ws://a:1/signal/");
        assert_eq!(signal_url_of("http://a:1/"), "ws://a:1/signal/");
        assert_eq!(signal_url_of("https://a/http/index.html"), "wss://a/http/signal/");
    }
}
