//! Instructions between dispatch and commit.

use super::dependences::Link;
use crate::core::request::Request;
use crate::guest::InstId;
use crate::isa::{Kind, Timing, Unit};

/// Something that issues and completes. A load or store is two: its address, then its access.
///
/// It packs a window position, whether it is an access, and whether it has priority.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Operation(pub(super) u32);

impl Operation {
    const PRIORITY: u32 = 1;
    const ACCESS: u32 = 2;

    /// The only operation of an instruction, or the address operation of a load or store.
    #[inline(always)]
    pub(super) fn first(position: u32, kind: Kind) -> Self {
        Self(position << 2 | u32::from(kind.is_control() || kind == Kind::Long))
    }

    #[inline(always)]
    pub(super) fn access(position: u32) -> Self {
        Self(position << 2 | Self::ACCESS | Self::PRIORITY)
    }

    /// Its instruction's position in the window, less the top two bits, which indexing ignores.
    #[inline(always)]
    pub fn position(self) -> u32 {
        self.0 >> 2
    }

    #[inline(always)]
    pub fn is_access(self) -> bool {
        self.0 & Self::ACCESS != 0
    }

    /// Which of an [`Entry`]'s pairs of fields describe it.
    #[inline(always)]
    pub fn half(self) -> usize {
        usize::from(self.is_access())
    }

    #[inline(always)]
    pub(super) fn has_priority(self) -> bool {
        self.0 & Self::PRIORITY != 0
    }

    #[inline(always)]
    pub(super) fn is_younger_than(self, other: Operation) -> bool {
        self.0.wrapping_sub(other.0) as i32 > 0
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Entry {
    pub inst: InstId,
    pub timing: Timing,
    /// For the first operation and for the access: inputs still missing, and completion.
    /// An instruction without an access has that complete from the start.
    pub missing: [u8; 2],
    pub complete: [bool; 2],
    pub(super) load: LoadState,
    /// How many instructions back lies the store from which a load may take its value, or 0.
    pub(super) store_distance: u16,
    /// The numbers that the instruction has if it is a load or store, or a control instruction.
    /// Otherwise they are those of the next such instruction.
    pub(super) slot: u32,
    pub(super) branch: u32,
    /// Where a control instruction went, if that will matter.
    pub(super) next_pc: u64,
    pub dispatched_at: u64,
    /// For each output, the youngest input that waits for it.
    pub(super) consumers: [Link; 2],
    /// For each input, the next older one that waits for the same output.
    pub(super) siblings: [Link; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LoadState {
    /// Not yet compared with older stores.
    Unmatched,
    Matched,
    Released,
}

impl Default for Entry {
    #[inline(always)]
    fn default() -> Self {
        Self {
            inst: InstId::FILLER,
            timing: Timing::new(Kind::Plain, Unit::NONE),
            missing: [0; 2],
            complete: [false; 2],
            load: LoadState::Unmatched,
            store_distance: 0,
            slot: 0,
            branch: 0,
            next_pc: 0,
            dispatched_at: 0,
            consumers: [Link::NONE; 2],
            siblings: [Link::NONE; 3],
        }
    }
}

impl Entry {
    #[inline(always)]
    pub(super) fn update_request(&self) -> Request {
        Request::Update { inst: self.inst, branch: self.branch, next_pc: self.next_pc }
    }
}
