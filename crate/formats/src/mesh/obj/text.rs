//! What is done to a file's lines before they are parsed.

use crate::Error;
use crate::error::Limit;
use crate::mesh::{SIMPLIFY, TRIANGLES, VERTICES, without_bom};

/// The parser takes some hundred bytes for each, however short its line.
pub const GROUPS: Limit = Limit { what: "groups and materials", most: 200_000, advice: SIMPLIFY };
const LIBRARIES: Limit = Limit { what: ".mtl files", most: 64, advice: "" };

/// The same lines, less what the parser does not expect: indents, tabs, comments after a statement,
/// materials with no name, and lines that go on in the next.
pub fn tidied(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(without_bom(bytes));
    let (mut tidy, mut joined) = (String::with_capacity(text.len() + 1), 0);
    for line in text.lines().flat_map(|line| line.split('\r')) {
        let line = line.split(" #").next().unwrap_or_default().trim();
        let line = if line == "usemtl" { "usemtl none" } else { line };
        let start = line.strip_suffix('\\').filter(|_| !line.starts_with('#'));
        tidy.extend(start.unwrap_or(line).chars().map(|it| if it == '\t' { ' ' } else { it }));
        joined += 1;
        match start {
            Some(_) => tidy.push(' '),
            None => tidy.extend(std::iter::repeat_n('\n', std::mem::take(&mut joined))),
        }
    }
    tidy
}

/// Checks the limits and the faces before anything is parsed, and gives the names of the `.mtl` files.
pub fn survey(text: &str) -> Result<Vec<&str>, Error> {
    let (mut triangles, mut vertices, mut groups, mut libraries) = (0, [0; 3], 0, Vec::new());
    for (number, line) in (1..).zip(text.lines()) {
        let mut words = line.split_whitespace();
        match words.next().unwrap_or_default() {
            "f" | "l" => {
                if words.clone().any(|corner| is_astray(corner, vertices)) {
                    let cause = format!("line {number} names a vertex that is not there");
                    return Err(Error::Damaged(cause));
                }
                triangles += words.count().max(3) as u64 - 2;
            }
            "v" => vertices[0] += 1,
            "vt" => vertices[1] += 1,
            "vn" => vertices[2] += 1,
            "o" | "g" | "usemtl" => groups += 1,
            // A name may have spaces, and a line may have several names.
            "mtllib" => {
                let names = line["mtllib".len()..].split_inclusive(".mtl ").map(str::trim);
                for name in names {
                    if !libraries.contains(&name) {
                        libraries.push(name);
                        LIBRARIES.check(libraries.len() as u64)?;
                    }
                }
            }
            _ => {}
        }
        TRIANGLES.check(triangles)?;
        GROUPS.check(groups)?;
        vertices.into_iter().try_for_each(|count| VERTICES.check(count))?;
    }
    Ok(libraries)
}

/// Whether one of a corner's numbers is past the `counts` so far. The parser may overflow on that.
fn is_astray(corner: &str, counts: [u64; 3]) -> bool {
    let is_past = |index: i64, count| index == 0 || index.unsigned_abs() > count;
    let mut indices = corner.split('/').zip(counts).enumerate();
    // Texture coordinates and normals that a file has none of are ignored.
    indices.any(|(kind, (index, count))| {
        (kind == 0 || count > 0) && index.parse().is_ok_and(|index| is_past(index, count))
    })
}

/// For the last line that a parser has read.
pub fn bad_line(text: &str, unread: usize, file: &str) -> Error {
    let lines = text[..text.len() - unread].lines();
    let (number, line) = (lines.clone().count(), lines.last().unwrap_or_default());
    let line: String = line.chars().take(60).collect();
    Error::damaged(format!("line {number}{file} cannot be read: {line:?}"))
}
