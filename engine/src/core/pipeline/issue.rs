//! The ready list, and issue from it to the functional units and memory ports.

use super::{Operation, Pipeline};
use crate::core::observer::Event;
use crate::core::request::{Request, World};
use crate::core::statistics::Counter;
use crate::isa::{Kind, Unit};

impl Pipeline {
    /// Priority operations go to the front. Others go before the first younger entry, whatever it
    /// is, so the order of the list depends on its history.
    #[inline(always)]
    pub(super) fn make_ready(&mut self, operation: Operation) {
        self.ready.push(operation);
        if operation.has_priority() {
            return;
        }
        let ready = self.ready.as_mut_slice();
        let mut place = ready.len() - 1;
        while place > 0 && !ready[place - 1].is_younger_than(operation) {
            ready[place] = ready[place - 1];
            place -= 1;
        }
        ready[place] = operation;
    }

    /// Leftovers are inserted afresh, which reverses the waiting priority operations every cycle.
    #[inline(always)]
    pub(super) fn issue(&mut self, world: &mut impl World) {
        self.units.ports_loading = 0;
        if self.ready.is_empty() {
            return;
        }
        self.units.begin_issue(self.now());
        std::mem::swap(&mut self.ready, &mut self.spare_ready);
        let end = Operation(self.window.tail << 2);
        let mut slots = self.machine.issue_width;
        while let Some(operation) = self.spare_ready.pop() {
            if !end.is_younger_than(operation) {
                continue; // Squashed in this cycle; until now it has steered insertions.
            }
            if slots > 0 && self.try_issue(operation, world) {
                slots -= 1;
            } else {
                self.make_ready(operation);
            }
        }
    }

    #[inline(always)]
    fn try_issue(&mut self, operation: Operation, world: &mut impl World) -> bool {
        let now = self.now();
        let entry = &mut self.window[operation.position()];
        let latency = if !operation.is_access() {
            let unit = if entry.timing.kind.is_memory() { Unit::ALU } else { entry.timing.unit };
            let Some(latency) = self.units.take(unit, now) else { return false };
            latency
        } else if entry.timing.kind == Kind::Store {
            entry.complete[1] = true;
            world.observe(Event::Completed { operation, recovered: false }, self);
            return true;
        } else if self.units.ports_loading < self.machine.memory_ports {
            self.units.ports_loading += 1;
            let slot = entry.slot;
            let forwarded = self.matching_store(operation.position()).is_some();
            self.counters[Counter::IssuedLoads] += 1;
            self.counters[Counter::ForwardedLoads] += u64::from(forwarded);
            world.ask(Request::Load { slot, forwarded }, now)
        } else {
            return false;
        };
        if latency == 1 {
            self.due_next.push(operation);
        } else {
            let place = self
                .due_later
                .iter()
                .rposition(|&(due, _)| due >= now + latency)
                .map_or(0, |index| index + 1);
            self.due_later.insert(place, (now + latency, operation));
        }
        world.observe(Event::Issued { operation, latency }, self);
        true
    }
}
