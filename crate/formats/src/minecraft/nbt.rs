//! Reads NBT where it lies, in either byte order.
//!
//! The libraries build a tree, in which one byte of a file can become dozens, recurse as deep as a
//! file asks, and mostly know only Java's byte order. This allocates nothing. [`Tag::root`] checks
//! every length once, so later a tag that is missing or of another type simply reads as nothing.

use std::borrow::Cow;

use super::Error;

const END: u8 = 0;
const BYTES: u8 = 7;
const STRING: u8 = 8;
const LIST: u8 = 9;
pub const COMPOUND: u8 = 10;
const INTS: u8 = 11;
const LONGS: u8 = 12;

/// Minecraft's own limit.
const DEPTH_MAX: usize = 512;

/// Which end of a number comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// The high one.
    #[default]
    Java,
    /// The low one.
    Bedrock,
}

/// One value. The default is a missing one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tag<'a> {
    kind: u8,
    payload: &'a [u8],
    order: Order,
}

impl<'a> Tag<'a> {
    /// The compound that a file is.
    pub fn root(bytes: &'a [u8], order: Order) -> Result<Self, Error> {
        if bytes.first() != Some(&COMPOUND) {
            return Err(Error::NotSchematic);
        }
        Ok(Cursor { rest: bytes, order }.field(0)?.ok_or(Error::NotSchematic)?.1)
    }

    pub fn exists(self) -> bool {
        self.kind != END
    }

    /// A compound's names and values.
    pub fn fields(self) -> impl Iterator<Item = (Self, Self)> {
        let mut cursor = self.cursor(self.kind == COMPOUND);
        std::iter::from_fn(move || cursor.field(0).ok().flatten())
    }

    /// Some fields of a compound, in one pass over it.
    pub fn pick<const N: usize>(self, names: [&str; N]) -> [Self; N] {
        let mut picked = [Self::default(); N];
        for (name, value) in self.fields() {
            if let Some(at) = names.iter().position(|it| it.as_bytes() == &name.payload[2..]) {
                picked[at] = value;
            }
        }
        picked
    }

    pub fn get(self, name: &str) -> Self {
        self.pick([name])[0]
    }

    /// This, or if it is missing the other.
    pub fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    /// The elements of a list or an array.
    pub fn items(self) -> impl ExactSizeIterator<Item = Self> {
        let mut cursor = self.cursor(true);
        let (kind, count) = cursor.elements(self.kind).unwrap_or_default();
        (0..count).map(move |_| cursor.tag(kind, 0).unwrap_or_default())
    }

    /// The elements of an array, or of a list of numbers, as they lie, if each has this many bytes.
    pub fn packed<const WIDTH: usize>(self) -> Option<&'a [[u8; WIDTH]]> {
        let mut cursor = self.cursor(true);
        let (kind, _) = cursor.elements(self.kind).ok()?;
        (width(kind) == Some(WIDTH)).then_some(cursor.rest.as_chunks().0)
    }

    /// A whole number of any width that fits.
    pub fn int(self) -> Option<i32> {
        let spare = 64 - 8 * width(self.kind).filter(|_| self.kind <= 4)?;
        i32::try_from((unsigned(self.payload, self.order) as i64) << spare >> spare).ok()
    }

    /// Three whole numbers, as a list, an array, or the fields `x`, `y` and `z`.
    pub fn triple(self) -> Option<[i32; 3]> {
        let mut items = self.items();
        let [x, y, z] = match items.len() {
            3 => std::array::from_fn(|_| items.next().unwrap_or_default()),
            _ => self.pick(["x", "y", "z"]),
        };
        Some([x.int()?, y.int()?, z.int()?])
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        let bytes = self.payload.get(2..).filter(|_| self.kind == STRING)?;
        Some(cesu8::from_java_cesu8(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes)))
    }

    fn cursor(self, is_wanted: bool) -> Cursor<'a> {
        Cursor { rest: if is_wanted { self.payload } else { &[] }, order: self.order }
    }
}

struct Cursor<'a> {
    rest: &'a [u8],
    order: Order,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], Error> {
        self.rest.split_off(..count).ok_or(Error::CutOff)
    }

    fn number(&mut self, width: usize) -> Result<usize, Error> {
        Ok(unsigned(self.take(width)?, self.order) as usize)
    }

    /// The next name and value of a compound, unless it ends here.
    fn field(&mut self, depth: usize) -> Result<Option<(Tag<'a>, Tag<'a>)>, Error> {
        match self.number(1)? as u8 {
            END => Ok(None),
            kind => Ok(Some((self.tag(STRING, depth)?, self.tag(kind, depth)?))),
        }
    }

    /// The type and count of the elements of a list or an array.
    fn elements(&mut self, kind: u8) -> Result<(u8, usize), Error> {
        let element = match kind {
            BYTES => 1,
            INTS => 3,
            LONGS => 4,
            LIST => self.number(1)? as u8,
            _ => return Err(Error::Damaged("it has a tag of an unknown type")),
        };
        let count = self.number(4)?;
        Ok((element, if element == END { 0 } else { count }))
    }

    fn tag(&mut self, kind: u8, depth: usize) -> Result<Tag<'a>, Error> {
        let start = self.rest;
        if depth > DEPTH_MAX {
            return Err(Error::Damaged("its tags are nested too deeply"));
        } else if let Some(width) = width(kind) {
            self.take(width)?;
        } else if kind == STRING {
            let length = self.number(2)?;
            self.take(length)?;
        } else if kind == COMPOUND {
            while self.field(depth + 1)?.is_some() {}
        } else {
            let (element, count) = self.elements(kind)?;
            match width(element) {
                Some(width) => self.take(count.saturating_mul(width)).map(drop)?,
                None => (0..count).try_for_each(|_| self.tag(element, depth + 1).map(drop))?,
            }
        }
        Ok(Tag { kind, payload: &start[..start.len() - self.rest.len()], order: self.order })
    }
}

/// The bytes that a number of a type takes.
fn width(kind: u8) -> Option<usize> {
    [1, 2, 4, 8, 4, 8].get(usize::from(kind).checked_sub(1)?).copied()
}

fn unsigned(bytes: &[u8], order: Order) -> u64 {
    let push = |number: u64, byte: &u8| number << 8 | u64::from(*byte);
    if order == Order::Java { bytes.iter().fold(0, push) } else { bytes.iter().rfold(0, push) }
}
