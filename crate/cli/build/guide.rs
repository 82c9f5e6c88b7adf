//! Turns the self-hosting guide into a page of the app, for the Share dialog to link to.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeStream, html};

use crate::Result;

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Self-hosting Cairn</title>
<link rel="icon" href="icon.svg">
<link rel="stylesheet" href="guide.css">
"#;

pub fn build(workspace: &Path, out: &Path) -> Result<PathBuf> {
    let source = workspace.join("docs/hosts/self-hosting.md");
    println!("cargo::rerun-if-changed={}", source.display());
    let markdown = fs::read_to_string(&source)?;
    let mut events =
        TextMergeStream::new(Parser::new_ext(&markdown, Options::ENABLE_TABLES)).peekable();

    let (mut kept, mut is_in_repository_link) = (Vec::new(), false);
    while let Some(mut event) = events.next() {
        match (&mut event, events.peek()) {
            (Event::Start(Tag::Heading { id, .. }), Some(Event::Text(title))) => {
                *id = Some(title.to_lowercase().replace(' ', "-").into());
            }
            // The repository's other files are not served, so links to them become plain text.
            (Event::Start(Tag::Link { dest_url, .. }), _) if !dest_url.starts_with('#') => {
                is_in_repository_link = true;
                continue;
            }
            (Event::End(TagEnd::Link), _) if std::mem::take(&mut is_in_repository_link) => continue,
            _ => {}
        }
        kept.push(event);
    }

    let (mut page, path) = (String::from(HEAD), out.join("self-hosting.html"));
    html::push_html(&mut page, kept.into_iter());
    fs::write(&path, page)?;
    Ok(path)
}
