//! Postcard, deflated: the form of pages and explicit writes that are not [modelled](crate::coder).

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::plane::LEN;
use crate::stamp::Mark;
use crate::{Error, QuadrantPos, WriterId};

/// Above the largest page, 64 quadrants in which every voxel has its own colour, writer and origin.
const INFLATED_BYTES_MAX: usize = 2 << 20;

/// Level 9 takes several times as long on noisy voxels, and an author waits for it.
const DEFLATE_LEVEL: u8 = 6;

/// Decodes postcard that must fill `bytes` to the end.
pub fn decode_exactly<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Error> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        Ok(_) => Err(Error::Malformed("bytes follow the end")),
        Err(postcard::Error::DeserializeUnexpectedEnd) => Err(Error::Malformed("it is cut off")),
        Err(_) => Err(Error::Malformed("a value is not valid")),
    }
}

pub(crate) fn deflate(value: &impl Serialize) -> Vec<u8> {
    let bytes = postcard::to_stdvec(value).expect("plain data serializes");
    miniz_oxide::deflate::compress_to_vec(&bytes, DEFLATE_LEVEL)
}

pub(crate) fn inflate<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    let bytes = miniz_oxide::inflate::decompress_to_vec_with_limit(bytes, INFLATED_BYTES_MAX)
        .map_err(|_| Error::Malformed("it does not inflate within the limit"))?;
    decode_exactly(&bytes)
}

/// Small numbers as two runs of bytes, which deflate better than one run of pairs.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Numbers {
    #[serde(with = "serde_bytes")]
    low: Vec<u8>,
    /// Stops after the last number above 255, so it is usually empty.
    #[serde(with = "serde_bytes")]
    high: Vec<u8>,
}

impl Numbers {
    pub fn push(&mut self, number: u16) {
        let [low, high] = number.to_le_bytes();
        if high > 0 {
            self.high.resize(self.low.len(), 0);
            self.high.push(high);
        }
        self.low.push(low);
    }

    pub fn extend(&mut self, numbers: &[u16]) {
        match numbers.iter().fold(0, |all, number| all | number) {
            0..256 => self.low.extend(numbers.iter().map(|&number| number as u8)),
            _ => numbers.iter().for_each(|&number| self.push(number)),
        }
    }

    /// Each run of `N`, up to the last that is whole.
    pub fn runs<const N: usize>(&self) -> impl Iterator<Item = [u16; N]> {
        self.low.as_chunks::<N>().0.iter().enumerate().map(|(index, low)| {
            let mut run = low.map(u16::from);
            let high = self.high.get(index * N..).unwrap_or_default();
            run.iter_mut().zip(high).for_each(|(number, &high)| *number |= u16::from(high) << 8);
            run
        })
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = u16> {
        let high = |index| self.high.get(index).copied().unwrap_or(0);
        self.low.iter().enumerate().map(move |(index, &low)| u16::from_le_bytes([low, high(index)]))
    }
}

/// The distinct values, sorted.
pub(crate) fn table<T: Ord>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut table: Vec<T> = values.collect();
    table.sort_unstable();
    table.dedup();
    table
}

/// The [`table`] of the marks' writers. They are few, so it needs no sort of its own in the app.
pub(crate) fn writers_of(marks: &mut dyn Iterator<Item = Mark>) -> Vec<WriterId> {
    let mut writers = Vec::new();
    for writer in marks.flat_map(|mark| [mark.stamp.writer, mark.origin.writer]) {
        if writers.last() != Some(&writer) {
            writers.push(writer);
        }
    }
    tiny_sort::stable::sort(&mut writers);
    writers.dedup();
    writers
}

/// Where `value` stands in a [`table`] that was made from it.
pub(crate) fn slot_in<T: Ord>(table: &[T], value: &T) -> u16 {
    table.binary_search(value).expect("the table holds every value in use") as u16
}

/// The outermost quadrants reach past the world's edge, so their voxels are checked one by one.
pub(crate) fn check_range(at: QuadrantPos, slots: &[u16; LEN]) -> Result<(), Error> {
    let mut written = (0..LEN).filter(|&index| slots[index] > 0).peekable();
    written.peek().ok_or(Error::Malformed("a page has an empty quadrant"))?;
    if at.validate()?.bounds().validate().is_ok() {
        return Ok(());
    }
    written.try_for_each(|index| at.voxel(index).validate().map(drop))
}
