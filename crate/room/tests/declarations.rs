//! Writes what comes from the vocabulary of commands: the page's methods, their types, and the
//! table in the bots' guide. A test that has had to rewrite its file fails, so that CI notices.

use cairn_room::commands::{Command, Parameter, Signature};

type Declared = Signature<Command>;

/// Of the files, as their formatter has it.
const WIDTH: usize = 100;

/// Puts `text` between the two lines of a file that hold the marks.
fn keep_current(path: &str, text: impl Iterator<Item = String>) {
    let file = format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"));
    let old = std::fs::read_to_string(&file).unwrap();
    let lines: Vec<_> = old.split_inclusive('\n').collect();
    let line_of = |mark| lines.iter().position(|line| line.contains(mark)).expect(mark);
    let (before, after) =
        (line_of("Written from vocabulary.rs"), line_of("End of what is written"));
    let new = lines[..=before].concat() + &text.collect::<String>() + &lines[after..].concat();
    if new != old {
        std::fs::write(file, new).unwrap();
        panic!("{path} was out of date, and has been rewritten: commit it");
    }
}

fn help(command: &Declared) -> String {
    command.help.concat().trim().to_owned()
}

fn comment(command: &Declared) -> String {
    let short = format!("  /** {} */\n", help(command));
    let lines: String = command.help.iter().map(|line| format!("   *{line}\n")).collect();
    if short.chars().count() <= WIDTH { short } else { format!("  /**\n{lines}   */\n") }
}

fn typed(parameter: &Parameter) -> Vec<String> {
    let names = if parameter.is_spread { &["x", "y", "z"][..] } else { &[parameter.name] };
    let mark = if parameter.is_optional { "?" } else { "" };
    names.iter().map(|name| format!("{name}{mark}: {}", parameter.type_name)).collect()
}

fn method(command: &Declared) -> String {
    let mut list: Vec<_> = command.arguments.iter().flat_map(typed).collect();
    let options: Vec<_> = command.options.iter().flat_map(typed).collect();
    let in_a_line = format!("options?: {{ {} }}", options.join("; "));
    let in_lines = format!("options?: {{\n      {};\n    }}", options.join(";\n      "));
    let fits = in_a_line.len() + "    ,".len() <= WIDTH;
    list.extend((!options.is_empty()).then_some(if fits { in_a_line } else { in_lines }));
    let with = |list: String| format!("  {}({list}): Promise<{}>;\n", command.name, command.answer);
    let short = with(list.join(", "));
    let long = with(format!("\n    {},\n  ", list.join(",\n    ")));
    if short.len() <= WIDTH + 1 { short } else { long }
}

#[test]
fn the_page_has_every_command_as_a_method() {
    let entry = |Declared { name, .. }: &Declared| format!("  {name}: method(\"{name}\"),\n");
    keep_current("web/main.js", Command::SIGNATURES.iter().map(entry));
}

#[test]
fn every_method_has_its_type() {
    keep_current("web/cairn.d.ts", Command::SIGNATURES.iter().map(|it| comment(it) + &method(it)));
}

#[test]
fn the_guide_for_bots_has_every_command() {
    let row = |command: &Declared| {
        let fields: Vec<_> = command.fields().iter().map(|field| format!("`{field}`")).collect();
        format!("| `{}` | {} | {} |\n", command.name, fields.join(", "), help(command))
    };
    let head = "\n| Op | Fields | Does |\n| --- | --- | --- |\n".to_owned();
    let rows = Command::SIGNATURES.iter().map(row);
    keep_current("docs/players/bots.md", [head].into_iter().chain(rows).chain(["\n".into()]));
}
