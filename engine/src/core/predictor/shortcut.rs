//! The common lookups and updates, spelt out in steps so small that generated code can take them.

use super::counters::WEAKLY_TAKEN;
use super::{CALLS, Directions, Predictor};
use crate::core::request::{NO_TARGET, UNKNOWN_TARGET, Verdict};
use crate::isa::{Inst, Kind};

/// If the conditions hold, a request has the answer foreseen and makes only these changes.
/// What is referred to stays where it is for the life of the predictor.
pub struct Shortcut<'a> {
    pub conditions: [Option<Condition<'a>>; 2],
    pub changes: [Option<Change<'a>>; 3],
}

/// Rings have a power of two of entries, and a position in one wraps around.
pub enum Condition<'a> {
    /// Whether a counter has reached a level.
    Reached {
        counter: &'a u8,
        level: u8,
        has: bool,
    },
    /// The first word, or both, have these values.
    Words(&'a [u64; 2], u64, Option<u64>),
    OnTop {
        top: &'a u32,
        ring: &'a [u64],
        value: u64,
    },
}

pub enum Change<'a> {
    Count(&'a u64),
    /// Copies a value into a ring, at the lookup's number.
    Save(&'a u32, &'a [u32]),
    /// Moves a counter by one, but not below 0 or above [`super::STRONGLY_TAKEN`].
    Train {
        counter: &'a u8,
        up: bool,
    },
    Push {
        top: &'a u32,
        ring: &'a [u64],
        value: u64,
    },
    Pop {
        top: &'a u32,
    },
}

impl Predictor {
    pub fn lookup_shortcut(&self, inst: &Inst, answer: u64) -> Option<Shortcut<'_>> {
        let (kind, number, taken) =
            (inst.timing.kind, inst.pc >> self.size_bits, answer != NO_TARGET);
        let (top, ring) = (&self.stack_top, self.stack.as_slice());
        let target = Condition::Words(self.btb.latest(number), inst.pc, Some(answer));
        let (conditions, change) = match (&self.directions, kind) {
            (Directions::Static, _) => ([None, None], None),
            (_, Kind::Return) if self.has_stack => (
                [Some(Condition::OnTop { top, ring, value: answer }), None],
                Some(Change::Pop { top }),
            ),
            _ if answer == UNKNOWN_TARGET => return None,
            (Directions::Bimodal(bimodal), Kind::Branch) => {
                let counter = bimodal.counter(inst.pc, number);
                let direction = Condition::Reached { counter, level: WEAKLY_TAKEN, has: taken };
                ([Some(direction), taken.then_some(target)], None)
            }
            (Directions::Other(..), Kind::Branch) => return None,
            _ => {
                let push = Change::Push { top, ring, value: self.fall_through(inst) };
                ([Some(target), None], (self.has_stack && CALLS.contains(&kind)).then_some(push))
            }
        };
        let save = self.has_stack.then(|| Change::Save(top, self.saved_tops.as_slice()));
        let count = Change::Count(&self.lookups[kind as usize]);
        Some(Shortcut { conditions, changes: [Some(count), save, change] })
    }

    pub fn update_shortcut(
        &self,
        inst: &Inst,
        next_pc: u64,
        verdict: Verdict,
    ) -> Option<Shortcut<'_>> {
        let (kind, number) = (inst.timing.kind, inst.pc >> self.size_bits);
        let taken = next_pc != self.fall_through(inst);
        let (notes_target, training) = match (&self.directions, kind) {
            (Directions::Static, _) => (false, None),
            (_, Kind::Return) if self.has_stack => (false, None),
            (Directions::Bimodal(bimodal), Kind::Branch) => (
                taken,
                Some(Change::Train { counter: bimodal.counter(inst.pc, number), up: taken }),
            ),
            (Directions::Other(..), Kind::Branch) => return None,
            _ => (taken, None),
        };
        let target = (verdict != Verdict::Correct).then_some(next_pc);
        let is_noted =
            notes_target.then(|| Condition::Words(self.btb.latest(number), inst.pc, target));
        let count = Change::Count(&self.updates[kind as usize][verdict as usize]);
        Some(Shortcut { conditions: [is_noted, None], changes: [Some(count), training, None] })
    }
}
