//! One cache or TLB: its blocks, when each is ready, and its bus.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::filter::{ENTRIES, Filters, Probe, Use};
use super::random::Random;
use super::replacement::{self, HitEffect, Replacement};
use crate::core::machine::{CacheConfig, ReplacementKind};
use crate::core::statistics::Level;

/// Some methods take [`Cache::shape`] as a constant, so that the compiler can make a short copy of
/// them for it. This value is right for every cache.
pub const ANY: usize = 0;

/// Sets with more ways than this are searched through a hash table.
const MOST_WAYS_SCANNED: usize = 16;

#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct Line {
    /// The block's number plus one, or 0 if the line is invalid.
    pub(super) tag: u64,
    pub(super) ready_at: u64,
    /// For the replacement policy's use. It is 0 until the line is filled.
    pub rank: u64,
    dirty: bool,
    /// The block has an entry in the filter.
    pub(super) filtered: bool,
}

pub struct Cache {
    pub level: Level,
    pub name: String,
    pub hit_latency: u64,
    /// The cache behind this one, or else the latency of whatever is there.
    pub next: Option<Level>,
    pub fill_latency: u64,
    pub accesses_from_above: u64,
    pub misses: u64,
    pub replacements: u64,
    pub writebacks: u64,
    block_bits: u8,
    set_mask: u64,
    ways: usize,
    /// Set after set.
    pub lines: Vec<Line>,
    lines_by_block: FxHashMap<u64, u32>,
    policy: Box<dyn Replacement>,
    pub hit_effect: HitEffect,
    /// The number of ways, if they are few and the victim is just the one of lowest rank.
    pub shape: usize,
    fills_empty_ways_first: bool,
    first_rank: Option<u64>,
    pub bus_free_at: u64,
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
        next: Option<Level>,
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
            lines: bytemuck::zeroed_vec(lines),
            lines_by_block: FxHashMap::default(),
            hit_effect: if config.ways == 1 { HitEffect::None } else { policy.hit_effect() },
            shape: Some(config.ways as usize)
                .filter(|&ways| ways <= MOST_WAYS_SCANNED && policy.takes_lowest_rank())
                .unwrap_or(ANY),
            fills_empty_ways_first: policy.takes_lowest_rank(),
            first_rank: policy.first_rank(),
            policy,
            bus_free_at: 0,
            probe: None,
            filtered: false,
        }
    }

    /// Fills the place of a level that the machine lacks.
    pub fn absent(level: Level) -> Self {
        let config = CacheConfig {
            name: String::new(),
            sets: 1,
            block_bytes: 8,
            ways: 1,
            replacement: ReplacementKind::Fifo,
        };
        Self::new(level, &config, 1, None, 1)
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
    fn ways<const SHAPE: usize>(&self) -> usize {
        if SHAPE == ANY { self.ways } else { SHAPE }
    }

    #[inline(always)]
    pub fn find<const SHAPE: usize>(&self, block: u64) -> Option<usize> {
        let ways = self.ways::<SHAPE>();
        if ways > MOST_WAYS_SCANNED {
            return self.find_in_large_set(block);
        }
        let first = self.set(block) * ways;
        self.lines[first..][..ways]
            .iter()
            .position(|line| line.tag == block + 1)
            .map(|way| first + way)
    }

    /// The line that `block` must take, if there is no choice and it is valid, as it then stays.
    pub fn only_line_for(&self, block: u64) -> Option<&Line> {
        (self.shape == 1).then(|| &self.lines[self.set(block)]).filter(|line| line.tag != 0)
    }

    #[inline(never)]
    fn find_in_large_set(&self, block: u64) -> Option<usize> {
        self.lines_by_block.get(&block).map(|&line| line as usize)
    }

    /// Returns the latency: a block that is still on its way counts as a hit, but a slow one.
    #[inline(always)]
    pub fn hit(
        &mut self,
        index: usize,
        write: bool,
        time: u64,
        usage: Option<Use>,
        filters: &mut Filters,
    ) -> u64 {
        let line = &mut self.lines[index];
        line.dirty |= write;
        if self.hit_effect == HitEffect::Stamp {
            line.rank = filters.tick();
        } else if self.hit_effect == HitEffect::Other {
            self.policy.hit(line);
        }
        let latency = self.hit_latency.max(line.ready_at.saturating_sub(time));
        if let Some(usage) = usage.filter(|_| self.filtered && latency == self.hit_latency) {
            self.enter_filter(index, usage, filters);
        }
        latency
    }

    #[inline(always)]
    pub fn evict<const SHAPE: usize>(
        &mut self,
        block: u64,
        time: u64,
        filters: &mut Filters,
        random: &mut Random,
    ) -> Room {
        let set = self.set(block);
        let index =
            if SHAPE == 1 { set } else { self.choose_victim::<SHAPE>(set, filters, random) };
        let line = &mut self.lines[index];
        let Some(victim) = line.tag.checked_sub(1) else {
            return Room { line: index, start: time, write_back: None };
        };
        line.leave_filter(self.probe, filters);
        let start = time.max(line.ready_at).max(self.bus_free_at);
        self.bus_free_at = start + 1;
        self.replacements += 1;
        if line.dirty {
            self.writebacks += 1;
        }
        Room { line: index, start, write_back: line.dirty.then_some(victim << self.block_bits) }
    }

    #[inline(always)]
    fn choose_victim<const SHAPE: usize>(
        &mut self,
        set: usize,
        filters: &Filters,
        random: &mut Random,
    ) -> usize {
        let ways = self.ways::<SHAPE>();
        let lines = &mut self.lines[set * ways..][..ways];
        loop {
            let way = if SHAPE != ANY || self.shape != ANY {
                replacement::lowest_rank(lines)
            } else {
                self.policy.victim(set, lines, random)
            };
            // If the filter knows of a later use, the policy has chosen by an old rank.
            if !lines[way].catch_up(self.probe, filters) {
                return set * ways + way;
            }
        }
    }

    #[inline(always)]
    pub fn install<const SHAPE: usize>(
        &mut self,
        index: usize,
        block: u64,
        dirty: bool,
        ready_at: u64,
        filters: &mut Filters,
    ) {
        let rank = self.first_rank.unwrap_or_else(|| filters.tick());
        let old = std::mem::replace(
            &mut self.lines[index],
            Line { tag: block + 1, ready_at, rank, dirty, filtered: false },
        );
        if self.ways::<SHAPE>() > MOST_WAYS_SCANNED {
            self.reindex(index, old.tag.wrapping_sub(1), block);
        }
    }

    #[inline(never)]
    fn reindex(&mut self, index: usize, old_block: u64, block: u64) {
        self.lines_by_block.remove(&old_block);
        self.lines_by_block.insert(block, index as u32);
    }

    /// Whether reading `address` will be a prompt hit of no consequence for ever, given that the cache
    /// sees no address outside `range`: it is one now, and no block can take its place in the
    /// set or in the filter.
    #[inline]
    pub fn is_settled(&self, address: u64, range: &Range<u64>) -> bool {
        let (block, sets) = (self.block(address), self.set_mask + 1);
        let (before, after) = (block - self.block(range.start), self.block(range.end - 1) - block);
        let rivals = (before >> sets.trailing_zeros()) + (after >> sets.trailing_zeros());
        rivals < self.ways as u64
            && before + after < ENTRIES as u64
            && self.fills_empty_ways_first
            && self.find::<ANY>(block).is_some_and(|line| self.lines[line].filtered)
    }

    pub fn empty_filter(&mut self, filters: &mut Filters) {
        self.lines.iter_mut().for_each(|line| line.leave_filter(self.probe, filters));
    }

    #[inline(never)]
    fn enter_filter(&mut self, index: usize, usage: Use, filters: &mut Filters) {
        let (Some(probe), Line { tag, filtered, .. }) = (self.probe, self.lines[index]) else {
            return;
        };
        if !filtered
            && let Some(rival) =
                filters.occupant(probe, tag - 1).and_then(|rival| self.find::<ANY>(rival))
        {
            self.lines[rival].leave_filter(self.probe, filters);
        }
        self.lines[index].filtered = true;
        filters.enter(probe, usage, tag - 1);
    }
}

impl Line {
    #[inline(always)]
    fn leave_filter(&mut self, probe: Option<Probe>, filters: &mut Filters) {
        if self.filtered
            && let Some(own) = probe
        {
            self.catch_up(probe, filters);
            filters.vacate(own, self.tag - 1);
            self.filtered = false;
        }
    }

    /// Takes over the filter's time of last use, and says whether that was news.
    #[inline(always)]
    fn catch_up(&mut self, probe: Option<Probe>, filters: &Filters) -> bool {
        let Some(probe) = probe.filter(|probe| self.filtered && probe.needs_stamps) else {
            return false;
        };
        let (stamp, rank) = (filters.stamp(probe, self.tag - 1), self.rank);
        self.rank = rank.max(stamp);
        stamp > rank
    }
}
