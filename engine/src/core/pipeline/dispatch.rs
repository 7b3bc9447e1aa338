//! Dispatch: from the IFQ into the window. Instructions execute here; the rest is timing.

use super::{Entry, Fetched, Halt, Operation, Pipeline};
use crate::core::machine::UpdateStage;
use crate::core::observer::Event;
use crate::core::request::{INTERRUPT, Request, World};
use crate::core::statistics::Counter;
use crate::guest::InstId;
use crate::isa::{Kind, Op};

impl Pipeline {
    #[inline(always)]
    pub(super) fn dispatch(&mut self, world: &mut impl World) -> Result<(), Halt> {
        let mut entered = 0;
        while entered < self.width && self.can_dispatch() {
            let fetched = self.ifq[self.ifq.head];
            let kind = world.code()[fetched.inst].timing.kind;
            if kind == Kind::Trap && !self.window.is_empty() {
                break;
            }
            self.ifq.drop_oldest();
            self.dispatch_one(fetched, world)?;
            entered += u32::from(kind != Kind::Dropped);
        }
        Ok(())
    }

    /// A full LSQ blocks every instruction, not just loads and stores.
    #[inline(always)]
    fn can_dispatch(&self) -> bool {
        let machine = &self.machine;
        !self.ifq.is_empty()
            && self.window.len() < machine.ruu_size
            && self.lsq_len < machine.lsq_size
            && (machine.dispatches_wrong_path || self.mispredicted.is_none())
            && !(machine.in_order && self.youngest_lacks_input())
    }

    fn youngest_lacks_input(&self) -> bool {
        !self.window.is_empty() && self.window[self.window.tail.wrapping_sub(1)].missing != [0; 2]
    }

    #[inline(always)]
    fn dispatch_one(&mut self, fetched: Fetched, world: &mut impl World) -> Result<(), Halt> {
        let Fetched { inst, branch, predicted_pc } = fetched;
        let decoded = &world.code()[inst];
        let (timing, kind) = (decoded.timing, decoded.timing.kind);
        let pc = if inst == InstId::FILLER {
            predicted_pc.wrapping_sub(self.inst_size)
        } else {
            decoded.pc
        };
        let fall_through = pc.wrapping_add(self.inst_size);
        let correct_path = self.mispredicted.is_none();
        if inst == InstId::FILLER && correct_path {
            return Err(Halt::LeftText { pc });
        }
        // A direct target is known now, so fetch is put right at once, even about the direction.
        let misfetch =
            predicted_pc != fall_through && kind.is_direct() && predicted_pc != decoded.imm;
        let matters = correct_path || misfetch || self.updates_at(UpdateStage::Completion);

        self.counters[Counter::Instructions] += u64::from(correct_path);
        let mut next_pc = if decoded.op == Op::Syscall {
            world.ask(
                Request::Syscall { inst, count: self.counters[Counter::Instructions] },
                self.now(),
            )
        } else {
            world.ask(
                Request::Execute { inst, slot: self.next_slot, wrong_path: !correct_path, matters },
                self.now(),
            )
        };
        if next_pc == INTERRUPT {
            next_pc = world.resume().ok_or(Halt::Ended)?;
        }
        self.count_dispatch(kind, correct_path);

        let position = self.window.tail;
        if kind != Kind::Dropped {
            let entry = Entry {
                inst,
                timing,
                branch,
                next_pc: if matters { next_pc } else { fall_through },
                dispatched_at: self.now(),
                complete: [false, !kind.is_memory()],
                ..Entry::default()
            };
            if self.enter_window(entry) {
                self.make_ready(Operation::first(position, kind));
            }
            if kind.is_control() && correct_path && self.updates_at(UpdateStage::Dispatch) {
                world.ask(entry.update_request(), self.now());
            }
        }
        world.observe(Event::Dispatched { pc, inst, predicted_pc, next_pc }, self);

        if misfetch {
            self.redirect(next_pc, branch.wrapping_add(1));
            self.charge_redirect();
            world.observe(Event::Redirected { misfetch }, self);
        } else if next_pc != predicted_pc && correct_path {
            if self.perfect_prediction {
                self.redirect(next_pc, branch);
                world.observe(Event::Redirected { misfetch }, self);
            } else {
                self.mispredicted = Some(position);
                world.ask(Request::Mispredict, self.now());
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn count_dispatch(&mut self, kind: Kind, correct_path: bool) {
        self.counters[Counter::TotalInstructions] += 1;
        for (applies, total, correct) in [
            (kind.is_memory(), Counter::TotalReferences, Counter::References),
            (kind == Kind::Load, Counter::TotalLoads, Counter::Loads),
            (kind.is_control(), Counter::TotalBranches, Counter::Branches),
        ] {
            self.counters[total] += u64::from(applies);
            self.counters[correct] += u64::from(applies && correct_path);
        }
    }
}
