//! Any tool of the vocabulary as a line, read by its signature.
//!
//! `from`, `to` and `points` are the selection's corners. `at` and `centre` are what is aimed at, `side`
//! is its face, and `base` and `start` are in front of that. The rest follow in order, or as `name=value`.
//! An option alone is true, and `voxel` is what is held unless it is given.

use std::cell::Cell;

use cairn_world::{Face, WorldPos};
use glam::IVec3;

use super::reader::{Reader, number};
use super::words::Word;
use super::{Order, order_of};
use crate::EditError;
use crate::commands::{Command, Given, Parameter, Signature};

type Tool = Signature<Command>;

const IMPLIED: [&str; 8] = ["from", "to", "points", "at", "centre", "side", "base", "start"];

/// Whether an argument of this name comes from the selection or the aim, unless it is given.
pub fn is_implied(name: &str) -> bool {
    IMPLIED.contains(&name)
}

pub(super) fn all() -> impl Iterator<Item = &'static Tool> {
    Command::SIGNATURES.iter().filter(|it| Command::is_tool(it.name))
}

pub(super) fn named(name: &str) -> Option<&'static Tool> {
    all().find(|it| it.name.eq_ignore_ascii_case(name))
}

/// Those that are typed in order.
pub(super) fn positional(tool: &Tool) -> impl Iterator<Item = &Parameter> {
    tool.arguments.iter().filter(|it| !is_implied(it.name))
}

pub(super) fn usage(tool: &Tool) -> String {
    let is_optional = |it: &Parameter| it.is_optional || it.name == "voxel";
    let arguments = positional(tool).map(|it| {
        if is_optional(it) { format!(" [{}]", it.name) } else { format!(" <{}>", it.name) }
    });
    let options = tool.options.iter().map(|it| {
        format!(" [{}{}]", it.name, if it.type_name.starts_with("boolean") { "" } else { "=…" })
    });
    format!("/{}{}", tool.name, arguments.chain(options).collect::<String>())
}

pub(super) fn read(tool: &'static Tool, reader: &mut Reader) -> Result<Order, EditError> {
    reader.set_usage(usage(tool));
    let parameters = [tool.arguments, tool.options].concat();
    let mut words: Vec<Option<Word>> = parameters
        .iter()
        .enumerate()
        .map(|(index, it)| take_named(it, index >= tool.arguments.len(), reader))
        .collect();
    for (parameter, word) in tool.arguments.iter().zip(&mut words) {
        if word.is_none() && !is_implied(parameter.name) {
            *word = reader.next();
        }
    }
    let mut values = Vec::new();
    for (parameter, word) in parameters.iter().zip(&words) {
        values.push(match word {
            Some(word) => value(parameter, word, reader)?,
            None => implied(parameter, reader)?,
        });
    }
    // The one that was asked for last is the one at fault.
    let (mut values, asked) = (values.into_iter(), Cell::new(0_usize));
    let command = (tool.read)(&mut || {
        asked.update(|count| count + 1);
        values.next().unwrap_or_default()
    });
    command.map(order_of).map_err(|cause| match words.get(asked.get().wrapping_sub(1)) {
        Some(Some(word)) => word.blamed(cause),
        _ => EditError::Unfit(cause),
    })
}

/// The value of a `name=value`, or `true` for an option's name alone.
fn take_named(parameter: &Parameter, is_option: bool, reader: &mut Reader) -> Option<Word> {
    let is_it = |word: &Word| match word.text.split_once('=') {
        _ if word.is_literal => false,
        Some((name, _)) => name.eq_ignore_ascii_case(parameter.name),
        None => is_option && word.text.eq_ignore_ascii_case(parameter.name),
    };
    let word = reader.take_where(is_it)?;
    Some(match word.text.split_once('=') {
        Some((name, value)) => {
            Word { text: value.into(), at: word.at.start + name.len() + 1..word.at.end, ..word }
        }
        None => Word { text: "true".into(), ..word },
    })
}

fn given(at: WorldPos) -> Given {
    Given::Numbers(at.vector().as_dvec3().to_array().into())
}

fn value(parameter: &Parameter, word: &Word, reader: &Reader) -> Result<Given, EditError> {
    let point = |text: &str| match text {
        "aim" => Ok(given(reader.aim()?.at)),
        _ => (reader.position_of(text).map(|it| given(WorldPos::containing(it))))
            .ok_or_else(|| word.slip("is not a place, such as 10,64,-3 or ~,~5,~")),
    };
    let text = &word.text.to_ascii_lowercase();
    Ok(match parameter.type_name {
        "string" => Given::Text(word.text.clone()),
        "Point" => point(text)?,
        "Point[]" => Given::List(text.split(';').map(point).collect::<Result<_, _>>()?),
        kind @ ("Pattern" | "Mask") => Given::Text(reader.spelled_out(word, kind == "Mask")?),
        kind @ ("Direction" | "Axis | Direction" | "Heading")
            if let Some(face) = reader.direction_of(text, kind == "Heading") =>
        {
            Given::Text(face.name().into())
        }
        _ => match &**text {
            "true" | "yes" | "on" => Given::Flag(true),
            "false" | "no" | "off" => Given::Flag(false),
            _ => number(text).map_or_else(|| Given::Text(word.text.clone()), Given::Number),
        },
    })
}

fn implied(parameter: &Parameter, reader: &Reader) -> Result<Given, EditError> {
    let corners = || reader.kit.both_corners();
    Ok(match parameter.name {
        "heading" => Given::Text(Face::toward(reader.stance.look.ahead()).name().into()),
        _ if parameter.is_optional => Given::Nothing,
        "from" => given(corners()?.0),
        "to" => given(corners()?.1),
        "points" => Given::List(<[_; 2]>::from(corners()?).map(given).into()),
        "at" | "centre" => given(reader.aim()?.at),
        "base" | "start" => reader.aim().map(|hit| given(hit.at.offset(hit.normal)))?,
        "side" => {
            let normal = Some(reader.aim()?.normal).filter(|&it| it != IVec3::ZERO);
            Given::Text(Face::toward(normal.unwrap_or(IVec3::Y).as_dvec3()).name().into())
        }
        "voxel" if let Some(held) = reader.stance.held => Given::Number(held.bits().into()),
        name => return Err(reader.missing(&format!("its {name}"))),
    })
}
