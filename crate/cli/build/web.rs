//! Gathers the files of `web/` that are served.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Result, embed};

pub fn gather(web: &Path, out: &Path) -> Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={}", web.display());
    let mut files = Vec::new();
    for entry in fs::read_dir(web).map_err(|error| format!("{}: {error}", web.display()))? {
        let path = entry?.path();
        if path.is_file() && embed::media_type(&path).is_some() {
            files.push(path);
        }
    }
    files.sort();

    let (list, joined) = (web.join("app.css"), out.join("app.css"));
    let lines = fs::read_to_string(&list)?;
    let lines = lines.lines().filter(|line| !line.is_empty() && !line.starts_with("/*"));
    let sheets = lines.map(|line| Ok(web.join(imported(line)?))).collect::<Result<Vec<_>>>()?;
    let mut text = String::new();
    for sheet in &sheets {
        text +=
            &fs::read_to_string(sheet).map_err(|error| format!("{}: {error}", sheet.display()))?;
    }
    fs::write(&joined, text)?;
    files.retain(|file| *file != list && !sheets.contains(file));
    files.push(joined);
    Ok(files)
}

fn imported(line: &str) -> Result<&str> {
    let name = line.strip_prefix("@import \"").and_then(|rest| rest.strip_suffix("\";"));
    Ok(name.ok_or(format!("web/app.css may only import other sheets, and has: {line}"))?)
}
