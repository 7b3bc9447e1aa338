//! Tables that recognise most hits with one comparison.
//!
//! A cache enters a block in its filter once further accesses of some kind are sure to hit at the
//! hit latency, and to change nothing but the time of last use. That time is kept here until the
//! cache needs it. Generated code reads and writes the same tables.

/// A block's entry is its number modulo this, so that a 16-bit move finds it.
pub const ENTRIES: usize = 1 << 16;
/// Tables are staggered so that they do not compete for the same sets of the host's cache.
const TABLE: usize = ENTRIES + 40;
/// For two caches and two TLBs.
const FILTERS: usize = 4;
/// Two of tags and one of stamps.
const TABLES: usize = 3;

/// What an entry allows. The value is the number of its table within a filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// A fetch from a cache, or a load that has yet to check that its address is valid.
    Read = 0,
    /// A store to a cache, or any use of a TLB.
    Touch = 1,
}

const STAMPS: usize = 2;

/// How to look an address up in one cache's filter.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    filter: u32,
    pub block_bits: u32,
    /// Whether the cache will ever ask for times of last use.
    pub needs_stamps: bool,
}

impl Probe {
    /// Where a table starts, in words.
    #[inline(always)]
    pub fn tags(self, usage: Use) -> usize {
        (self.filter as usize % FILTERS * TABLES + usage as usize) * TABLE
    }

    #[inline(always)]
    pub fn stamps(self) -> usize {
        (self.filter as usize % FILTERS * TABLES + STAMPS) * TABLE
    }
}

pub struct Filters {
    /// Mostly untouched, and so not backed by the host.
    pub words: Box<[u64; FILTERS * TABLES * TABLE]>,
    /// Orders all uses of all blocks.
    pub clock: u64,
    in_use: u32,
}

#[inline(always)]
pub fn entry(block: u64) -> usize {
    block as usize % ENTRIES
}

/// A tag that no block with this entry has. Except in entry 0 it is zero, as fresh memory is.
#[inline(always)]
fn vacant(entry: usize) -> u64 {
    u64::from(entry == 0)
}

impl Filters {
    pub(super) fn new() -> Self {
        Self { words: bytemuck::zeroed_box(), clock: 0, in_use: 0 }
    }

    pub(super) fn add(&mut self, block_bits: u8, needs_stamps: bool) -> Probe {
        let probe = Probe { filter: self.in_use, block_bits: block_bits.into(), needs_stamps };
        self.in_use += 1;
        self.vacate(probe, 0);
        probe
    }

    #[inline(always)]
    pub(super) fn tick(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }

    /// Performs the access if the filter can.
    #[inline(always)]
    pub(super) fn hit(&mut self, probe: Probe, usage: Use, address: u64) -> bool {
        let block = address >> probe.block_bits;
        if self.words[probe.tags(usage) + entry(block)] != block {
            return false;
        }
        if probe.needs_stamps {
            self.words[probe.stamps() + entry(block)] = self.tick();
        }
        true
    }

    /// The block that now has the entry which `block` would take.
    #[inline(always)]
    pub(super) fn occupant(&self, probe: Probe, block: u64) -> Option<u64> {
        let at = entry(block);
        [Use::Read, Use::Touch]
            .map(|usage| self.words[probe.tags(usage) + at])
            .into_iter()
            .find(|&tag| tag != vacant(at))
    }

    /// When an entry was last used. It may date from an earlier occupant.
    #[inline(always)]
    pub(super) fn stamp(&self, probe: Probe, block: u64) -> u64 {
        self.words[probe.stamps() + entry(block)]
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, probe: Probe, usage: Use, block: u64) {
        self.words[probe.tags(usage) + entry(block)] = block;
    }

    #[inline(always)]
    pub(super) fn vacate(&mut self, probe: Probe, block: u64) {
        for usage in [Use::Read, Use::Touch] {
            self.words[probe.tags(usage) + entry(block)] = vacant(entry(block));
        }
    }
}
