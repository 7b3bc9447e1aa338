//! Register dependences, as lists that run from each output through the inputs waiting for it.

use super::window::LoadState;
use super::{Entry, Operation, Pipeline};
use crate::isa::{Kind, Reg, SINK};

/// One of the inputs or outputs of an instruction in the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link(u32);

impl Link {
    /// No instruction has a fourth input or output.
    pub const NONE: Link = Link(u32::MAX);

    #[inline(always)]
    fn new(position: u32, number: usize) -> Self {
        Self(position << 2 | number as u32)
    }

    #[inline(always)]
    fn position(self) -> u32 {
        self.0 >> 2
    }

    #[inline(always)]
    fn number(self) -> usize {
        self.0 as usize & 3
    }
}

/// For each register, the output that will write it last, until that completes.
pub struct Producers([Link; 256]);

impl Default for Producers {
    fn default() -> Self {
        Self([Link::NONE; 256])
    }
}

impl Producers {
    #[inline(always)]
    fn of(&mut self, reg: Reg) -> &mut Link {
        &mut self.0[usize::from(reg)]
    }
}

impl Pipeline {
    /// Adds an instruction to the window, and to the lists of the outputs that it must wait for.
    /// Returns whether its first operation has all its inputs.
    #[inline(always)]
    pub(super) fn enter_window(&mut self, mut entry: Entry) -> bool {
        let (position, timing) = (self.window.tail, entry.timing);
        let is_memory = timing.kind.is_memory();
        let mut missing = [0, u8::from(is_memory && !entry.complete[0])];
        for input in 0..3 {
            let producer = *self.producers.of(timing.reads[input]);
            if producer != Link::NONE {
                let youngest =
                    &mut self.window[producer.position()].consumers[producer.number() & 1];
                entry.siblings[input] = std::mem::replace(youngest, Link::new(position, input));
                let for_access = is_memory && input == 0;
                missing = [missing[0] + u8::from(!for_access), missing[1] + u8::from(for_access)];
            }
        }
        let is_pending = entry.complete != [true; 2];
        for output in 0..2 {
            *self.producers.of(timing.writes[output]) =
                if is_pending { Link::new(position, output) } else { Link::NONE };
        }
        (entry.missing, entry.consumers, entry.slot) = (missing, [Link::NONE; 2], self.next_slot);
        self.window.push(entry);
        self.lsq_len += u32::from(is_memory);
        self.next_slot = self.next_slot.wrapping_add(is_memory.into());
        if timing.kind == Kind::Store {
            self.stores.push(position);
        }
        missing[0] == 0
    }

    /// Hands a completed instruction's results to its consumers, youngest first.
    #[inline(always)]
    pub(super) fn wake_consumers(&mut self, position: u32) {
        for output in 0..2 {
            let entry = &self.window[position];
            let (reg, mut link) = (entry.timing.writes[output], entry.consumers[output]);
            if output == 1 && reg == SINK {
                break;
            }
            let producer = self.producers.of(reg);
            *producer =
                if *producer == Link::new(position, output) { Link::NONE } else { *producer };
            while link != Link::NONE {
                let (position, input) = (link.position(), link.number());
                let consumer = &mut self.window[position];
                link = consumer.siblings[input];
                let kind = consumer.timing.kind;
                let for_access = kind.is_memory() && input == 0;
                let missing = &mut consumer.missing[usize::from(for_access)];
                *missing -= 1;
                if *missing == 0 {
                    self.make_ready(if for_access {
                        Operation::access(position)
                    } else {
                        Operation::first(position, kind)
                    });
                }
            }
        }
    }

    /// Empties the window and the LSQ, but leaves their entries where they are.
    pub(super) fn vacate_window(&mut self) {
        for position in self.window.positions() {
            for reg in self.window[position].timing.writes {
                *self.producers.of(reg) = Link::NONE;
            }
        }
        self.next_slot = self.next_slot.wrapping_sub(self.lsq_len);
        self.lsq_len = 0;
        self.window.clear();
        self.stores.clear();
        self.unreleased.clear();
    }

    /// Adds an instruction that is already under way. Its dependences follow from those before it.
    pub(super) fn reenter_window(&mut self, entry: Entry) {
        if entry.timing.kind == Kind::Load && entry.complete[0] && entry.load != LoadState::Released
        {
            self.unreleased.push(Operation::access(self.window.tail));
        }
        self.enter_window(entry);
    }
}
