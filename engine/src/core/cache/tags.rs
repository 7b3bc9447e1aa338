//! One cache or TLB: its blocks, when each is ready, and its bus.

use rustc_hash::FxHashMap;

use super::filter::{Filters, Probe, Use};
use super::random::Random;
use super::replacement::{self, HitEffect, Replacement};
use crate::core::machine::CacheConfig;
use crate::core::statistics::Level;

/// Sets with more ways than this are searched through a hash table.
const MOST_WAYS_SCANNED: usize = 16;

const DIRTY: u8 = 1;
/// The block has an entry in the filter.
const FILTERED: u8 = 2;

pub struct Cache {
    pub level: Level,
    pub name: String,
    pub hit_latency: u64,
    /// The cache behind this one, or else the latency of whatever is there.
    pub next: Option<usize>,
    pub fill_latency: u64,
    pub accesses_from_above: u64,
    pub misses: u64,
    pub replacements: u64,
    pub writebacks: u64,
    block_bits: u8,
    set_mask: u64,
    ways: usize,
    /// By line, set after set: the block's number plus one, or 0 if the line is invalid.
    tags: Vec<u64>,
    ready_at: Vec<u64>,
    ranks: Vec<u64>,
    flags: Vec<u8>,
    lines_by_block: FxHashMap<u64, u32>,
    policy: Box<dyn Replacement>,
    hit_effect: HitEffect,
    bus_free_at: u64,
    probe: Option<Probe>,
    filtered: bool,
}

/// A line that has been freed for a new block.
pub struct Room {
    pub line: usize,
    /// When the transfer can begin.
    pub start: u64,
    /// The address of a dirty victim.
    pub write_back: Option<u64>,
}

impl Cache {
    pub fn new(
        level: Level,
        config: &CacheConfig,
        hit_latency: u64,
        next: Option<usize>,
        fill_latency: u64,
    ) -> Self {
        let lines = config.sets as usize * config.ways as usize;
        let policy = replacement::new(config.replacement);
        Self {
            level,
            name: config.name.clone(),
            hit_latency,
            next,
            fill_latency,
            accesses_from_above: 0,
            misses: 0,
            replacements: 0,
            writebacks: 0,
            block_bits: config.block_bytes.trailing_zeros() as u8,
            set_mask: u64::from(config.sets - 1),
            ways: config.ways as usize,
            tags: vec![0; lines],
            ready_at: vec![0; lines],
            ranks: vec![0; lines],
            flags: vec![0; lines],
            lines_by_block: FxHashMap::default(),
            hit_effect: if config.ways == 1 { HitEffect::None } else { policy.hit_effect() },
            policy,
            bus_free_at: 0,
            probe: None,
            filtered: false,
        }
    }

    /// The filter of a cache that is `watched`, or whose policy must see every hit, stays empty.
    pub fn attach_filter(&mut self, filters: &mut Filters, watched: bool) -> Probe {
        self.filtered = !watched && self.hit_effect != HitEffect::Other;
        *self.probe.get_or_insert_with(|| {
            filters.add(self.block_bits, self.hit_effect == HitEffect::Stamp)
        })
    }

    pub fn is_filtered(&self) -> bool {
        self.filtered
    }

    #[inline(always)]
    pub fn block_bytes(&self) -> u64 {
        1 << self.block_bits
    }

    #[inline(always)]
    pub fn block(&self, address: u64) -> u64 {
        address >> self.block_bits
    }

    #[inline(always)]
    fn set(&self, block: u64) -> usize {
        (block & self.set_mask) as usize
    }

    #[inline(always)]
    pub fn find(&self, block: u64) -> Option<usize> {
        if self.ways > MOST_WAYS_SCANNED {
            return self.lines_by_block.get(&block).map(|&line| line as usize);
        }
        let first = self.set(block) * self.ways;
        self.tags[first..first + self.ways]
            .iter()
            .position(|&tag| tag == block + 1)
            .map(|way| first + way)
    }

    /// Returns the latency: a block that is still on its way counts as a hit, but a slow one.
    #[inline(always)]
    pub fn hit(
        &mut self,
        line: usize,
        write: bool,
        time: u64,
        usage: Option<Use>,
        filters: &mut Filters,
    ) -> u64 {
        if write {
            self.flags[line] |= DIRTY;
        }
        match self.hit_effect {
            HitEffect::None => {}
            HitEffect::Stamp => self.ranks[line] = filters.tick(),
            HitEffect::Other => self.policy.hit(&mut self.ranks[line]),
        }
        let latency = self.hit_latency.max(self.ready_at[line].saturating_sub(time));
        if let (Some(usage), Some(probe)) = (usage, self.probe)
            && self.filtered
            && latency == self.hit_latency
        {
            let block = self.tags[line] - 1;
            if self.flags[line] & FILTERED == 0
                && let Some(rival) =
                    filters.occupant(probe, block).and_then(|rival| self.find(rival))
            {
                self.leave_filter(rival, filters);
            }
            self.flags[line] |= FILTERED;
            filters.enter(probe, usage, block);
        }
        latency
    }

    #[inline(always)]
    pub fn evict(
        &mut self,
        block: u64,
        time: u64,
        filters: &mut Filters,
        random: &mut Random,
    ) -> Room {
        let set = self.set(block);
        let lines = set * self.ways..(set + 1) * self.ways;
        let line = loop {
            let line =
                lines.start + self.policy.victim(set, &mut self.ranks[lines.clone()], random);
            // If the filter knows of a later use, the policy has chosen by an old rank.
            if !self.catch_up_rank(line, filters) {
                break line;
            }
        };
        let Some(victim) = self.tags[line].checked_sub(1) else {
            return Room { line, start: time, write_back: None };
        };
        self.leave_filter(line, filters);
        if self.ways > MOST_WAYS_SCANNED {
            self.lines_by_block.remove(&victim);
        }
        let start = time.max(self.ready_at[line]).max(self.bus_free_at);
        self.bus_free_at = start + 1;
        let dirty = self.flags[line] & DIRTY != 0;
        self.replacements += 1;
        self.writebacks += u64::from(dirty);
        Room { line, start, write_back: dirty.then_some(victim << self.block_bits) }
    }

    #[inline(always)]
    pub fn install(
        &mut self,
        line: usize,
        block: u64,
        dirty: bool,
        ready_at: u64,
        filters: &mut Filters,
    ) {
        self.tags[line] = block + 1;
        self.ready_at[line] = ready_at;
        self.flags[line] = if dirty { DIRTY } else { 0 };
        self.ranks[line] = self.policy.first_rank(filters.tick());
        if self.ways > MOST_WAYS_SCANNED {
            self.lines_by_block.insert(block, line as u32);
        }
    }

    pub fn empty_filter(&mut self, filters: &mut Filters) {
        for line in 0..self.tags.len() {
            self.leave_filter(line, filters);
        }
    }

    #[inline(always)]
    fn leave_filter(&mut self, line: usize, filters: &mut Filters) {
        if let Some(probe) = self.probe.filter(|_| self.flags[line] & FILTERED != 0) {
            self.catch_up_rank(line, filters);
            filters.vacate(probe, self.tags[line] - 1);
            self.flags[line] &= !FILTERED;
        }
    }

    /// Takes over the filter's time of last use, and says whether that was news.
    #[inline(always)]
    fn catch_up_rank(&mut self, line: usize, filters: &Filters) -> bool {
        let Some(probe) =
            self.probe.filter(|probe| probe.needs_stamps && self.flags[line] & FILTERED != 0)
        else {
            return false;
        };
        let (stamp, rank) = (filters.stamp(probe, self.tags[line] - 1), self.ranks[line]);
        self.ranks[line] = rank.max(stamp);
        stamp > rank
    }
}
