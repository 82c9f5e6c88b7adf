//! Takes out of scripts, sheets and modules the words that only their authors read.

use std::collections::HashMap;
use std::convert::Infallible;

use regex::{Captures, Regex};
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{ImportSection, Module};
use wasmparser::{ImportSectionReader, Parser};

use crate::Result;

/// Drops indentation, and comments that begin a line. Every line keeps its number.
pub fn without_comments(name: &str, text: &str) -> Result<String> {
    let needless = Regex::new(r"(?m)^[ \t]*(//.*|/\*(?s:.*?)\*/)?")?;
    let newlines = |found: &Captures| "\n".repeat(found[0].matches('\n').count());
    let trimmed = needless.replace_all(text, newlines);
    match trimmed.lines().position(|line| line.matches('`').count() % 2 == 1) {
        None => Ok(trimmed.into()),
        Some(index) => Err(format!(
            "{name}:{}: the build trims each line, so a template string must keep to one",
            index + 1
        )
        .into()),
    }
}

/// For a page, which has other comments.
pub fn without_indents(text: &str) -> String {
    text.lines().flat_map(|line| [line.trim_start(), "\n"]).collect()
}

/// Each import that wasm-bindgen makes has a long name and a hash, in the module and again in its
/// script. Gives both, with numbers for those.
pub fn number_imports(script: &str, wasm: &[u8]) -> Result<(String, Vec<u8>)> {
    let (mut numbers, mut module) = (Numbers::default(), Module::new());
    let script =
        Regex::new(r"__wbg_\w+?_[0-9a-f]{16}\b")?.replace_all(script, |found: &Captures| {
            let next = format!("_{}", numbers.0.len());
            numbers.0.entry(found[0].into()).or_insert(next).clone()
        });
    numbers.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok((script.into(), module.finish()))
}

#[derive(Default)]
struct Numbers(HashMap<String, String>);

impl Reencode for Numbers {
    type Error = Infallible;

    fn parse_import_section(
        &mut self,
        imports: &mut ImportSection,
        section: ImportSectionReader<'_>,
    ) -> std::result::Result<(), Error> {
        for import in section.into_imports() {
            let import = import?;
            let kind = self.entity_type(import.ty)?;
            imports.import(
                import.module,
                self.0.get(import.name).map_or(import.name, |it| it),
                kind,
            );
        }
        Ok(())
    }
}
