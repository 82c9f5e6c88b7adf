//! The self-hosting guide shows what is really there.

use crate::support::{TestServer, command, get};

const GUIDE: &str = include_str!("../../../docs/hosts/self-hosting.md");

#[test]
fn it_shows_the_nginx_configuration_that_is_tested() {
    assert!(GUIDE.contains(include_str!("../../../deploy/nginx.conf")));
}

#[tokio::test]
async fn it_names_every_flag_variable_and_metric() {
    let help = String::from_utf8(command().arg("--help").output().await.unwrap().stdout).unwrap();
    let report = get(TestServer::start().await.connect().await, "/metrics").await;
    let text = help + &report;
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c));
    let is_name = |word: &&str| ["--", "CAIRN_", "cairn_"].iter().any(|p| word.starts_with(p));
    let names: Vec<_> = words.filter(is_name).collect();
    assert!(names.len() > 40, "{names:?}");
    for name in names.into_iter().filter(|name| !["--help", "--version"].contains(name)) {
        assert!(GUIDE.contains(&format!("`{name}")), "the guide does not name {name}");
    }
}
