//! When a lookup or an update changes nothing but a count, and what to check to know that.

use std::ops::RangeInclusive;

use super::counters::{STRONGLY_TAKEN, WEAKLY_TAKEN};
use super::{Directions, Predictor};
use crate::core::request::{NO_TARGET, UNKNOWN_TARGET, Verdict};
use crate::isa::{Inst, Kind};

/// If the conditions hold, a request has the answer foreseen and only the effects listed.
/// What is referred to stays where it is for the life of the predictor.
pub struct Shortcut<'a> {
    /// A counter, and where it must lie.
    pub counter: Option<(&'a u8, RangeInclusive<u8>)>,
    /// Two words, and the values that the first one or two must have.
    pub words: Option<(&'a [u64; 2], u64, Option<u64>)>,
    /// Goes up by one.
    pub count: &'a u64,
    /// A value to copy into a ring, at the lookup's number.
    pub save: Option<(&'a u32, &'a [u32])>,
}

impl Predictor {
    pub fn lookup_shortcut(&self, inst: &Inst, answer: u64) -> Option<Shortcut<'_>> {
        let taken = answer != NO_TARGET;
        let range = if taken { WEAKLY_TAKEN..=STRONGLY_TAKEN } else { 0..=WEAKLY_TAKEN - 1 };
        let counter = self.deciding_counter(inst, taken).filter(|_| answer != UNKNOWN_TARGET)?;
        Some(Shortcut {
            counter: counter.map(|counter| (counter, range)),
            words: taken
                .then(|| (self.btb.latest(inst.pc >> self.size_bits), inst.pc, Some(answer))),
            count: &self.statistics.lookups,
            save: Some((&self.stack_top, self.saved_tops.as_slice())),
        })
    }

    pub fn update_shortcut(
        &self,
        inst: &Inst,
        next_pc: u64,
        verdict: Verdict,
    ) -> Option<Shortcut<'_>> {
        let taken = next_pc != self.fall_through(inst);
        let saturated = if taken { STRONGLY_TAKEN } else { 0 };
        let counter = self.deciding_counter(inst, taken).filter(|_| verdict == Verdict::Correct)?;
        Some(Shortcut {
            counter: counter.map(|counter| (counter, saturated..=saturated)),
            words: taken.then(|| (self.btb.latest(inst.pc >> self.size_bits), inst.pc, None)),
            count: &self.verdicts[verdict as usize],
            save: None,
        })
    }

    /// Gives nothing unless the direction depends on one fixed counter, or on nothing.
    fn deciding_counter(&self, inst: &Inst, taken: bool) -> Option<Option<&u8>> {
        match (&self.directions, inst.timing.kind) {
            (Directions::Bimodal(bimodal), Kind::Branch) => {
                Some(Some(bimodal.counter(inst.pc, inst.pc >> self.size_bits)))
            }
            (Directions::Bimodal(_) | Directions::Other(..), Kind::Jump) if taken => Some(None),
            _ => None,
        }
    }
}
