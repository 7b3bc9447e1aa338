//! Completion, and recovery from a misprediction.

use super::{Operation, Pipeline};
use crate::core::machine::UpdateStage;
use crate::core::observer::Event;
use crate::core::request::{Request, World};
use crate::isa::Kind;

impl Pipeline {
    /// Operations due together complete in reverse order of issue.
    #[inline(always)]
    pub(super) fn complete(&mut self, world: &mut impl World) {
        let now = self.now();
        while let Some(operation) = self
            .due_next
            .pop()
            .or_else(|| self.due_later.pop_if(|due| due.0 == now).map(|due| due.1))
        {
            let position = operation.position();
            let entry = &mut self.window[position];
            entry.complete[operation.half()] = true;
            let kind = entry.timing.kind;
            let mut recovered = false;
            if kind.is_memory() && !operation.is_access() {
                entry.missing[1] -= 1;
                if kind == Kind::Load {
                    self.await_release(Operation::access(position));
                } else if entry.missing[1] == 0 {
                    self.make_ready(Operation::access(position));
                }
            } else {
                if let Some(position) =
                    self.mispredicted.filter(|other| other << 2 == position << 2)
                {
                    self.recover(position, world);
                    recovered = true;
                }
                if self.updates_at(UpdateStage::Completion) && kind.is_control() {
                    world.ask(self.window[position].update_request(), now);
                }
                self.wake_consumers(position);
            }
            world.observe(Event::Completed { operation, recovered }, self);
        }
    }

    #[inline(never)]
    fn recover(&mut self, position: u32, world: &mut impl World) {
        world.observe(Event::Recovering { position }, self);
        let culprit = self.window[position];
        // A system call has no lookup of its own, and takes the return stack of the one before it.
        let branch = culprit.branch.wrapping_sub(u32::from(!culprit.timing.kind.is_control()));
        world.ask(Request::Recover { branch }, self.now());
        self.redirect(culprit.next_pc, branch.wrapping_add(1));
        self.charge_redirect();
        self.mispredicted = None;

        let end = position.wrapping_add(1);
        self.vacate_window();
        while self.window.tail != end {
            self.reenter_window(self.window[self.window.tail]);
        }
        let survives = |operation| Operation(end << 2).is_younger_than(operation);
        self.due_next.retain(|&operation| survives(operation));
        self.due_later.retain(|&(_, operation)| survives(operation));
    }
}
