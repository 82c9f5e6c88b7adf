//! The model of a quadrant's places: most repeat a neighbour that has been coded.
//!
//! A layer may repeat the one below, and a row may be what the rows around it suggest. In any other
//! row, each place is asked in turn whether it is one of its neighbours, or else a recent slot.

use std::array::from_fn;

use super::odds::{HALVING, Number, weighed};
use super::range::Range;
use super::{Filling, Slots};

/// Where the weights start, in halves of a [`HALVING`] from `m`. They were fitted to nine scenes
/// and schematics, and are part of the format.
pub(super) const PRIORS: &[u8; HASHED] = b"\
    kmmomommmmmommmkmlmkmomooooomqkomnlklkonmompmmpnmkkjmoonmmmnmnmo\
    kklnikjmkihkqmmolhsmhmkkmkmnoomskqjmikkmkmkmmkmqkkmkjmmokiimmmop\
    lijlklmkklknmoookkmmkmkokilnlmmokklnkkmnmmkmmmmokmmmkomrmnmnmomu\
    mlkkkkiaoqmqqonnmmmmmmmmmmmmkmkilkllqoimkljmmoigmmkkmoejkmikkmji\
    jklkqoikhmjlmqigmmkioogkmmikmmmmmnnosqmmmmmmpqmmmnomoqmmmmomoomm\
    oosovwmmnoqorwolmmrmoqnmmmsnoofegmkjls";

// Where each group of weights begins.
const AHEAD: usize = 128;
const TURN: usize = 192;
const ROW: usize = 222;
const LAYER: usize = 350;
/// These start at zero, and learn what is special to one page's slots.
const HASHED: usize = 358;
const HASH_BITS: u32 = 12;

const NEAR: usize = 7;
const RECENT: usize = 16;

// A quadrant with a margin below, behind, in front and on both sides.
const Z: usize = 10;
const Y: usize = 10 * Z;
type Padded = [u16; 9 * Y];
type Row = [u16; 8];

pub(super) struct Places {
    weights: Box<[i32; HASHED + (1 << HASH_BITS)]>,
    recent: [u16; RECENT],
    /// Any other slot, by the latest. Voxels that were placed one by one have slots in that order.
    step: Number,
}

impl Places {
    #[inline(never)]
    pub fn new(slot_max: u16) -> Self {
        let mut weights = vec![0; HASHED + (1 << HASH_BITS)];
        for (weight, &letter) in weights.iter_mut().zip(PRIORS) {
            *weight = (i32::from(letter) - i32::from(b'm')) * HALVING / 2;
        }
        Self {
            weights: weights.try_into().expect("it has that length"),
            recent: from_fn(|slot| slot_max.min(slot as u16)),
            step: Number::default(),
        }
    }

    /// `around` has the quadrants before it: entry `n - 1` lies one back in x if bit 0 of `n` is
    /// set, in z for bit 1, and in y for bit 2.
    pub fn code(&mut self, range: &mut Range, around: [&Filling; 7], slots: &mut Slots) {
        let mut padded = margins(around);
        let (mut repeats, mut misses) = (false, 0_u32);
        for (y, layer) in slots.as_chunks_mut::<8>().0.chunks_exact_mut(8).enumerate() {
            let (below, here) = (y * Y, (y + 1) * Y);
            padded.copy_within(below + 8 * Z..below + 9 * Z, below + 9 * Z);
            let is_as_below = |at: usize| padded[here + at] == padded[below + at];
            let context =
                bits([(0..9).all(|z| is_as_below(z * Z)), (0..9).all(is_as_below), repeats]);
            let given = (0..8).all(|z| layer[z] == row(&padded, below + (z + 1) * Z + 1));
            let hashed = [hash([context as u16, y as u16, 0, 0], 0)];
            repeats = self.decide(range, [LAYER + context], hashed, given);
            for (z, slots) in layer.iter_mut().enumerate() {
                let at = here + (z + 1) * Z + 1;
                let mut is_miss = false;
                if repeats {
                    *slots = row(&padded, at - Y);
                } else {
                    is_miss = self.row(range, &padded, at, misses, slots);
                }
                misses = misses << 1 | u32::from(is_miss);
                padded[at..at + 8].copy_from_slice(slots);
                padded[at + 8] = slots[7];
            }
        }
    }

    /// Returns whether the guess missed. `misses` has that of the rows before, the latest lowest.
    fn row(
        &mut self,
        range: &mut Range,
        padded: &Padded,
        at: usize,
        misses: u32,
        slots: &mut Row,
    ) -> bool {
        // Each with the margin on both sides, so that place x is at x + 1.
        let wide =
            |at: usize| -> &[u16; 10] { padded[at - 1..].first_chunk().expect("it is inside") };
        let (behind, below, both, ahead) =
            (wide(at - Z), wide(at - Y), wide(at - Y - Z), wide(at - Y + Z));
        let inner = |wide: &[u16; 10]| -> Row { from_fn(|x| wide[x + 1]) };
        let guess_at = |x: usize| if behind[x] == both[x] { below[x] } else { behind[x] };
        let guess: Row = from_fn(|x| guess_at(x + 1));
        let mut left = padded[at - 1];
        let mut is_on_track = left == guess_at(0);
        let context = bits([
            inner(behind) == inner(both),
            inner(below) == inner(both),
            is_on_track,
            misses & 1 > 0,
            misses & 128 > 0,
            inner(below) == inner(ahead),
            guess == [left; 8],
        ]);
        let hashed = [hash([guess[0], guess[3], guess[7], context as u16 % 8], 1)];
        if self.decide(range, [ROW + context], hashed, *slots == guess) {
            *slots = guess;
            return false;
        }
        let mut has_missed = false;
        for x in 0..8 {
            let near = [
                left,
                behind[x + 1],
                below[x + 1],
                behind[x],
                below[x],
                both[x + 1],
                both[x],
                behind[x + 2],
                below[x + 2],
                ahead[x + 1],
            ];
            let first = if is_on_track { guess[x] } else { left };
            let turn = if has_missed {
                8
            } else if first == guess[x] {
                x
            } else {
                9
            };
            left = match self.ask(range, &near, first, first, turn, slots[x]) {
                true => first,
                false => self.other(range, &near, first, slots[x]),
            };
            slots[x] = left;
            is_on_track = left == guess[x];
            has_missed |= !is_on_track;
        }
        true
    }

    /// A place that is not the `first` candidate.
    #[inline(never)]
    fn other(&mut self, range: &mut Range, near: &[u16; 10], first: u16, given: u16) -> u16 {
        let neighbours: [u16; NEAR] = [first, near[0], near[1], near[2], near[7], near[8], near[9]];
        let (mut asked, mut found) = (1, None);
        for number in 1..NEAR + RECENT {
            let (slot, turn) = match number.checked_sub(NEAR) {
                None => (neighbours[number], 10 + asked.min(3)),
                Some(age) => (self.recent[age], 14 + age),
            };
            if neighbours[..number.min(NEAR)].contains(&slot) {
                continue;
            }
            asked += 1;
            if self.ask(range, near, first, slot, turn, given) {
                if number < NEAR {
                    return slot;
                }
                found = Some((slot, number - NEAR));
                break;
            }
        }
        let (slot, age) = found.unwrap_or_else(|| {
            (self.step.near(range, self.recent[0].into(), given.into()) as u16, RECENT - 1)
        });
        self.recent.copy_within(..age, 1);
        self.recent[0] = slot;
        slot
    }

    /// Whether a place holds `slot`.
    #[inline(always)]
    fn ask(
        &mut self,
        range: &mut Range,
        near: &[u16; 10],
        first: u16,
        slot: u16,
        turn: usize,
        given: u16,
    ) -> bool {
        let equal = bits::<10>(from_fn(|at| near[at] == slot));
        let fitted = [equal % 128, AHEAD + equal % 8 + equal / 128 * 8, TURN + turn];
        let hashed = [hash([slot, near[0], near[1], near[2]], 2), hash([slot, first, 0, 0], 3)];
        self.decide(range, fitted, hashed, given == slot)
    }

    #[inline(always)]
    fn decide<const A: usize, const B: usize>(
        &mut self,
        range: &mut Range,
        fitted: [usize; A],
        hashed: [usize; B],
        bit: bool,
    ) -> bool {
        let weights = &mut *self.weights;
        let add = |sum: i32, &at: &usize| sum.wrapping_add(weights[at]);
        let sum = hashed.iter().fold(fitted.iter().fold(0, add), add);
        let (bit, error) = weighed(range, sum, bit);
        fitted.iter().for_each(|&at| weights[at] = weights[at].wrapping_add(error >> 7));
        hashed.iter().for_each(|&at| weights[at] = weights[at].wrapping_add(error >> 5));
        bit
    }
}

#[inline(never)]
fn margins(around: [&Filling; 7]) -> Padded {
    let mut padded = [0; 9 * Y];
    for number in 0..81 {
        let (y, z) = (number / 9, number % 9);
        let (at, side) = (y * Y + z * Z, 4 * usize::from(y == 0) + 2 * usize::from(z == 0));
        let source = (y + 7) % 8 * 8 + (z + 7) % 8;
        padded[at] = around[side].row(source)[7];
        if side > 0 {
            padded[at + 1..at + 9].copy_from_slice(&around[side - 1].row(source));
            padded[at + 9] = padded[at + 8];
        }
    }
    padded
}

fn row(padded: &Padded, at: usize) -> Row {
    *padded[at..].first_chunk().expect("it is inside")
}

/// The first is the lowest.
#[inline(always)]
fn bits<const N: usize>(flags: [bool; N]) -> usize {
    (0..N).fold(0, |all, at| all | usize::from(flags[at]) << at)
}

#[inline(always)]
fn hash(slots: [u16; 4], salt: u32) -> usize {
    let mix = |all: u32, slot: u16| all.wrapping_add(slot.into()).wrapping_mul(0x2f0b_4c47);
    HASHED + (slots.into_iter().fold(salt << 16, mix) >> (32 - HASH_BITS)) as usize
}
