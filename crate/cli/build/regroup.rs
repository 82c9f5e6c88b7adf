//! Merges and reorders a WASM module's functions, so that it compresses well.
//!
//! Rust copies a generic function for each type, and the copies differ in a few bytes or none. Gzip
//! looks back only 32 KiB for a match, so those that are alike must be neighbours.

use std::collections::HashMap;
use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode, utils};
use wasm_encoder::{CodeSection, Encode, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionBody, FunctionSectionReader, KnownCustom,
    Parser, Payload, TypeRef,
};

use crate::Result;
use crate::likeness::chain;

/// Drops the functions' names too.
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
    /// For each new place, the function that goes there.
    kept: Vec<usize>,
}

impl Order {
    fn of(wasm: &[u8]) -> Result<Self> {
        let (mut imported, mut signatures, mut bodies) = (0, Vec::new(), Vec::new());
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                    }
                }
                Payload::FunctionSection(section) => {
                    signatures = section.into_iter().collect::<std::result::Result<_, _>>()?
                }
                Payload::CodeSectionEntry(body) => bodies.push(body),
                _ => {}
            }
        }
        let (places, kept) = (0..bodies.len()).map(|old| (old as u32, old)).unzip();
        let mut order = Self { imported, places, kept };
        // Merging two functions can make their callers equal too.
        while order.merge_equals(&signatures, &bodies)? {}
        let coded = order.coded(&bodies)?;
        let chain = chain(&coded);
        let mut moves = vec![0; chain.len()];
        (0..).zip(&chain).for_each(|(new, &place)| moves[place] = new);
        order.rearrange(&moves, &chain);
        Ok(order)
    }

    /// The bodies that are kept, as they would be written now.
    fn coded(&mut self, bodies: &[FunctionBody<'_>]) -> Result<Vec<Vec<u8>>> {
        let mut all = Vec::new();
        for old in self.kept.clone() {
            let mut function = self.new_function_with_parsed_locals(&bodies[old])?;
            let (mut reader, mut bytes) = (bodies[old].get_operators_reader()?, Vec::new());
            while !reader.eof() {
                function.instruction(&self.parse_instruction(&mut reader)?);
            }
            function.encode(&mut bytes);
            all.push(bytes);
        }
        Ok(all)
    }

    /// Returns whether there were any.
    fn merge_equals(&mut self, signatures: &[u32], bodies: &[FunctionBody<'_>]) -> Result<bool> {
        let (mut known, mut firsts, mut moves) = (HashMap::new(), Vec::new(), Vec::new());
        for (place, body) in self.coded(bodies)?.into_iter().enumerate() {
            moves.push(*known.entry((signatures[self.kept[place]], body)).or_insert_with(|| {
                firsts.push(place);
                firsts.len() as u32 - 1
            }));
        }
        self.rearrange(&moves, &firsts);
        Ok(firsts.len() < moves.len())
    }

    /// `moves` says where each place goes, and `sources` where each new one comes from.
    fn rearrange(&mut self, moves: &[u32], sources: &[usize]) {
        self.places.iter_mut().for_each(|place| *place = moves[*place as usize]);
        self.kept = sources.iter().map(|&place| self.kept[place]).collect();
    }

    fn pick<T: Clone>(&self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let items: Vec<T> = items.into_iter().collect();
        self.kept.iter().map(|&old| items[old].clone()).collect()
    }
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
        for signature in self.pick(section) {
            functions.function(signature?);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> std::result::Result<(), Error> {
        self.pick(section).into_iter().try_for_each(|body| self.parse_function_body(code, body?))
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
