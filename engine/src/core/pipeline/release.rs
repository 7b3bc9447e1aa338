//! Memory dependences: when a load may pass the stores before it. Only equal addresses conflict.

use super::window::LoadState;
use super::{Operation, Pipeline};
use crate::core::request::{Request, World};

impl Pipeline {
    /// Notes that a load has its address.
    #[inline(always)]
    pub(super) fn await_release(&mut self, load: Operation) {
        self.unreleased.push(load);
        let mut place = self.unreleased.len() - 1;
        while place > 0 && self.unreleased[place - 1].is_younger_than(load) {
            self.unreleased.swap(place - 1, place);
            place -= 1;
        }
    }

    #[inline(always)]
    pub(super) fn release_loads(&mut self, world: &mut impl World) {
        if !self.unreleased.is_empty() {
            self.release_unblocked(world);
        }
    }

    #[inline(never)]
    fn release_unblocked(&mut self, world: &mut impl World) {
        let mut kept = 0;
        // The oldest stores, as far as they are older than the load in hand and have addresses.
        let (mut known, mut lacks_data, mut blocked) = (0, false, false);
        for index in 0..self.unreleased.len() {
            let load = self.unreleased[index];
            while !blocked && known < self.stores.len() {
                let store = self.store(known);
                if Operation::start_of(store).is_younger_than(load) {
                    break;
                }
                blocked = !self.has_address(store);
                lacks_data |= !self.has_data(store);
                known += 1;
            }
            if !blocked && self.may_pass(load.position(), known, lacks_data, world) {
                self.window[load.position()].load = LoadState::Released;
                self.ready.insert(load);
            } else {
                self.unreleased[kept] = load;
                kept += 1;
            }
        }
        self.unreleased.truncate(kept);
    }

    /// Whether a load may pass the `older` stores, all of which have their addresses.
    #[inline(always)]
    fn may_pass(
        &mut self,
        load: u32,
        older: u32,
        any_lacks_data: bool,
        world: &mut impl World,
    ) -> bool {
        if self.window[load].load == LoadState::Unmatched {
            let matching = (0..older)
                .rev()
                .map(|index| self.store(index))
                .find(|&store| self.same_address(load, store, world));
            let entry = &mut self.window[load];
            entry.load = LoadState::Matched;
            entry.store_distance = matching.map_or(0, |store| load.wrapping_sub(store) as u16);
        }
        !any_lacks_data
            || self.matching_store(load).is_none_or(|store| self.has_data(store))
                && !self.is_held_as_null(load, older, world)
    }

    /// A load from address 0 also waits while any store that lacks its data is overwritten by a
    /// younger one that has it. SimpleScalar marks such a store by setting its address to 0.
    #[inline(never)]
    fn is_held_as_null(&self, load: u32, older: u32, world: &mut impl World) -> bool {
        let lacking = (0..older).filter(|&index| !self.has_data(self.store(index)));
        let mut pairs = lacking
            .flat_map(|index| {
                (index + 1..older).map(move |younger| (self.store(index), self.store(younger)))
            })
            .filter(|&(_, younger)| self.has_data(younger))
            .peekable();
        pairs.peek().is_some()
            && world.ask(Request::IsNull { slot: self.window[load].slot }, self.now()) == 1
            && pairs.any(|(store, younger)| self.same_address(younger, store, world))
    }

    /// The youngest older store with a load's address, if it is still in the LSQ.
    #[inline(always)]
    pub(super) fn matching_store(&self, load: u32) -> Option<u32> {
        let distance = self.window[load].store_distance;
        let older_instructions = load.wrapping_sub(self.window.head) as u16;
        (distance != 0 && distance <= older_instructions)
            .then(|| load.wrapping_sub(distance.into()))
    }

    /// The window position of a store, counting from the oldest.
    #[inline(always)]
    fn store(&self, index: u32) -> u32 {
        self.stores[self.stores.head.wrapping_add(index)]
    }

    /// For a store that has its address.
    #[inline(always)]
    fn has_data(&self, store: u32) -> bool {
        self.last_progress(store).missing == 0
    }

    #[inline(always)]
    fn same_address(&self, one: u32, other: u32, world: &mut impl World) -> bool {
        let request =
            Request::SameAddress { slot: self.window[one].slot, other: self.window[other].slot };
        world.ask(request, self.now()) == 1
    }
}
