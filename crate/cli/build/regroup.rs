//! Reorders a WASM module's functions, so that it compresses well.
//!
//! Rust copies a generic function for each type, and the copies differ in a few bytes. Gzip looks
//! back only 32 KiB for a match, so they must be neighbours. wasm-bindgen sorts them by size.

use std::collections::HashMap;
use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode, utils};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser,
    Payload, TypeRef,
};

use crate::Result;

/// Sorts the functions by name, and drops the names.
pub fn regroup(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut module = Module::new();
    Order::of(wasm)?.parse_core_module(&mut module, Parser::new(0), wasm)?;
    let regrouped = module.finish();
    wasmparser::validate(&regrouped)?;
    Ok(regrouped)
}

struct Order {
    /// Imported functions have the first indices, and keep them.
    imported: u32,
    /// The new place of each function that has a body.
    places: Vec<u32>,
}

impl Order {
    fn of(wasm: &[u8]) -> Result<Self> {
        let (mut imported, mut bodies, mut names) = (0, Vec::new(), HashMap::new());
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                    }
                }
                Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
                Payload::CustomSection(section) => names.extend(function_names(&section)?),
                _ => {}
            }
        }
        let mut sorted: Vec<(u32, &[u8])> = (0..).zip(bodies).collect();
        sorted.sort_by_cached_key(|&(old, body)| {
            (names.get(&(imported + old)).map(|name| without_hash(name)), body.len(), body)
        });
        let mut places = vec![0; sorted.len()];
        for (new, (old, _)) in (0..).zip(sorted) {
            places[old as usize] = new;
        }
        Ok(Self { imported, places })
    }

    fn sort<T>(&self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut placed: Vec<_> = self.places.iter().copied().zip(items).collect();
        placed.sort_by_key(|&(place, _)| place);
        placed.into_iter().map(|(_, item)| item).collect()
    }
}

fn function_names<'a>(section: &CustomSectionReader<'a>) -> Result<Vec<(u32, &'a str)>> {
    let KnownCustom::Name(lists) = section.as_known() else { return Ok(Vec::new()) };
    for list in lists {
        if let Name::Function(names) = list? {
            return names.into_iter().map(|named| Ok(named.map(|n| (n.index, n.name))?)).collect();
        }
    }
    Ok(Vec::new())
}

/// The hash is all that tells the copies' names apart, and their lengths make a better order.
fn without_hash(name: &str) -> &str {
    name.rsplit_once("::h").map_or(name, |(path, _)| path)
}

impl Reencode for Order {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> std::result::Result<u32, Error> {
        let own = old.checked_sub(self.imported);
        Ok(own.map_or(old, |own| self.imported + self.places[own as usize]))
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> std::result::Result<(), Error> {
        for signature in self.sort(section) {
            functions.function(signature?);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> std::result::Result<(), Error> {
        self.sort(section).into_iter().try_for_each(|body| self.parse_function_body(code, body?))
    }

    fn parse_custom_section(
        &mut self,
        module: &mut Module,
        section: CustomSectionReader<'_>,
    ) -> std::result::Result<(), Error> {
        match section.as_known() {
            KnownCustom::Name(_) => Ok(()),
            _ => utils::parse_custom_section(self, module, section),
        }
    }
}
