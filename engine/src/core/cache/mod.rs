//! Caches and TLBs, which share one model and hold tags only.

pub mod filter;
mod next_line;
mod random;
mod replacement;
mod shortcut;
mod statistics;
mod tags;
#[cfg(test)]
mod tests;

use std::ops::{Index, IndexMut, Range};

use filter::{Filters, Probe, Use};
use next_line::NextLine;
use random::Random;
use tags::{ANY, Cache};

use super::machine::{CacheConfig, InstructionLevel, MemoryConfig, PrefetcherKind};
use super::statistics::Level;
use crate::guest::{Cpu, Memory};

/// One access, as an observer sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub level: Level,
    pub address: u64,
    pub write: bool,
    pub hit: bool,
    pub latency: u64,
}

/// Chooses blocks to bring into a cache before they are asked for.
trait Prefetcher {
    /// Sees every demand access, and may name a block.
    fn after_access(&mut self, block: u64) -> Option<u64>;
}

/// A cache or TLB that the pipeline reaches directly.
#[derive(Clone, Copy)]
pub struct Port {
    level: Level,
    pub probe: Probe,
    pub hit_latency: u64,
}

/// A place for each level, so that finding one costs nothing. Absent ones are never reached.
struct Caches([Cache; Level::ALL.len()]);

impl Index<Level> for Caches {
    type Output = Cache;

    #[inline(always)]
    fn index(&self, level: Level) -> &Cache {
        &self.0[level as usize]
    }
}

impl IndexMut<Level> for Caches {
    #[inline(always)]
    fn index_mut(&mut self, level: Level) -> &mut Cache {
        &mut self.0[level as usize]
    }
}

pub struct Hierarchy {
    caches: Caches,
    present: Vec<Level>,
    pub fetch_cache: Option<Port>,
    pub fetch_tlb: Option<Port>,
    pub data_cache: Option<Port>,
    pub data_tlb: Option<Port>,
    pub filters: Filters,
    /// The one latency at which fetch delivers an instruction.
    pub fetch_latency: u64,
    prefetcher: Option<Box<dyn Prefetcher>>,
    prefetches: u64,
    /// Instruction misses that took the shortcut, which no cache has counted.
    refills: u64,
    random: Random,
    /// Loads that skipped the caches for an invalid address: unforwarded, and forwarded.
    invalid_loads: [u64; 2],
    invalid_addresses: u64,
    log: Option<Vec<Access>>,
}

impl Hierarchy {
    pub fn new(config: &MemoryConfig, logged: bool) -> Self {
        let mut caches = Caches(Level::ALL.map(Cache::absent));
        let mut present = Vec::new();
        let mut add = |level, cache: &CacheConfig, hit_latency: u32, next| {
            let transfers = u64::from(cache.block_bytes.div_ceil(config.bus_bytes));
            let fill_latency = match level {
                Level::Itlb | Level::Dtlb => config.tlb_miss_latency.into(),
                _ => {
                    u64::from(config.first_transfer_latency)
                        + u64::from(config.next_transfer_latency) * (transfers - 1)
                }
            };
            caches[level] = Cache::new(level, cache, hit_latency.into(), next, fill_latency);
            present.push(level);
            level
        };
        let dl2 = config.dl2.as_ref().map(|cache| add(Level::Dl2, cache, config.dl2_latency, None));
        let dl1 = config.dl1.as_ref().map(|cache| add(Level::Dl1, cache, config.dl1_latency, dl2));
        let mut instruction_level = |level, choice: &InstructionLevel, latency, next| match choice {
            InstructionLevel::None => None,
            InstructionLevel::Own(cache) => Some(add(level, cache, latency, next)),
            InstructionLevel::DataL1 => dl1,
            InstructionLevel::DataL2 => dl2,
        };
        let il2 = instruction_level(Level::Il2, &config.il2, config.il2_latency, None);
        let il1 = instruction_level(Level::Il1, &config.il1, config.il1_latency, il2);
        let itlb = config.itlb.as_ref().map(|tlb| add(Level::Itlb, tlb, 1, None));
        let dtlb = config.dtlb.as_ref().map(|tlb| add(Level::Dtlb, tlb, 1, None));

        present.sort_by_key(|&level| level as u8);
        let mut filters = Filters::new();
        let mut port = |level: Option<Level>, watched: bool| {
            let cache = &mut caches[level?];
            let probe = cache.attach_filter(&mut filters, watched);
            Some(Port { level: level?, probe, hit_latency: cache.hit_latency })
        };
        Self {
            fetch_cache: port(il1, logged || config.prefetcher.is_some()),
            fetch_tlb: port(itlb, logged),
            data_cache: port(dl1, logged),
            data_tlb: port(dtlb, logged),
            fetch_latency: config.il1_latency.into(),
            prefetcher: config.prefetcher.map(|kind| match kind {
                PrefetcherKind::NextLine => Box::new(NextLine::default()) as Box<dyn Prefetcher>,
            }),
            prefetches: 0,
            refills: 0,
            random: Random::new(config.seed),
            invalid_loads: [0; 2],
            invalid_addresses: 0,
            log: logged.then(Vec::new),
            caches,
            present,
            filters,
        }
    }

    /// For the instruction cache and the I-TLB: the size of the aligned span within which fetch's
    /// next access is sure to be a hit that changes nothing, and to take no longer than the
    /// instruction cache's hit latency. It is 0 if there is no such promise.
    pub fn fetch_spans(&self) -> [u64; 2] {
        [self.fetch_cache, self.fetch_tlb].map(|port| {
            match port.map(|port| &self.caches[port.level]) {
                None => 1 << 63,
                Some(cache)
                    if cache.is_filtered() && matches!(cache.level, Level::Il1 | Level::Itlb) =>
                {
                    cache.block_bytes()
                }
                Some(_) => 0,
            }
        })
    }

    /// Whether fetch can leave out its accesses to `address` from now on.
    #[inline]
    pub fn is_fetch_settled(
        &self,
        address: u64,
        cache: bool,
        tlb: bool,
        text: &Range<u64>,
    ) -> bool {
        let is_settled = |level: Level| self.caches[level].is_settled(address, text);
        (!cache || is_settled(Level::Il1)) && (!tlb || is_settled(Level::Itlb))
    }

    #[inline(always)]
    pub fn fetch(&mut self, address: u64, cache: bool, tlb: bool, cycle: u64) -> u64 {
        if tlb {
            return self.fetch_with_tlb(address, cache, cycle);
        }
        match &self.fetch_cache {
            Some(port) if cache && !self.filters.hit(port.probe, Use::Read, address) => {
                self.fetch_slowly(port.level, address, cycle)
            }
            _ => self.fetch_latency,
        }
    }

    #[inline(never)]
    fn fetch_with_tlb(&mut self, address: u64, cache: bool, cycle: u64) -> u64 {
        let latency = self.fetch(address, cache, false, cycle);
        self.fetch_tlb.map_or(latency, |tlb| latency.max(self.translate(tlb, address, cycle)))
    }

    #[inline(always)]
    pub fn load(&mut self, address: u64, forwarded: bool, cycle: u64, cpu: &Cpu) -> u64 {
        let (first, then) = match self.data_cache {
            Some(cache) if !forwarded => (Some(cache), self.data_tlb),
            _ => (self.data_tlb, None),
        };
        // A filter holds a block for reading only if all of its addresses are valid.
        let latency = match first {
            Some(port) if self.filters.hit(port.probe, Use::Read, address) => port.hit_latency,
            _ if !cpu.memory.is_valid(address) => {
                self.invalid_loads[usize::from(forwarded)] += 1;
                self.invalid_addresses += u64::from(!forwarded && !cpu.is_on_wrong_path());
                return 1;
            }
            Some(port) => self.load_slowly(port.level, address, cycle, &cpu.memory),
            None => 1,
        };
        then.map_or(latency, |tlb| latency.max(self.translate(tlb, address, cycle)))
    }

    #[inline(always)]
    pub fn store(&mut self, address: u64, cycle: u64) {
        if let Some(port) = self.data_cache
            && !self.filters.hit(port.probe, Use::Touch, address)
        {
            self.touch_slowly(port.level, address, true, cycle);
        }
        if let Some(port) = self.data_tlb {
            self.translate(port, address, cycle);
        }
    }

    #[inline(always)]
    fn translate(&mut self, tlb: Port, address: u64, cycle: u64) -> u64 {
        if self.filters.hit(tlb.probe, Use::Touch, address) {
            1
        } else {
            self.touch_slowly(tlb.level, address, false, cycle)
        }
    }

    /// Code that overflows its cache comes here every few instructions.
    #[inline(always)]
    fn fetch_slowly(&mut self, level: Level, address: u64, cycle: u64) -> u64 {
        let own = &self.caches[Level::Il1];
        match own.shape {
            _ if !own.is_filtered() => self.fetch_unfiltered(level, address, cycle),
            1 => self.fetch_from_own::<1>(address, cycle),
            2 => self.fetch_from_own::<2>(address, cycle),
            4 => self.fetch_from_own::<4>(address, cycle),
            _ => self.fetch_from_own::<ANY>(address, cycle),
        }
    }

    #[inline(never)]
    fn fetch_from_own<const SHAPE: usize>(&mut self, address: u64, cycle: u64) -> u64 {
        self.access::<SHAPE>(Level::Il1, address, false, cycle, Some(Use::Read))
    }

    /// A cache shared with data leaves it to loads, which know about validity, to fill its filter.
    #[inline(never)]
    fn fetch_unfiltered(&mut self, level: Level, address: u64, cycle: u64) -> u64 {
        let latency = self.access::<ANY>(
            level,
            address,
            false,
            cycle,
            (level == Level::Dl2).then_some(Use::Read),
        );
        if let Some(prefetcher) = &mut self.prefetcher {
            let cache = &self.caches[level];
            if let Some(block) = prefetcher.after_access(cache.block(address))
                && cache.find::<ANY>(block).is_none()
            {
                self.prefetches += 1;
                self.fill::<ANY>(level, block, false, cycle);
            }
        }
        latency
    }

    #[inline(never)]
    fn load_slowly(&mut self, level: Level, address: u64, cycle: u64, memory: &Memory) -> u64 {
        let offsets = self.caches[level].block_bytes() - 1;
        let usage = memory.is_all_valid(address & !offsets, address | offsets).then_some(Use::Read);
        self.access::<ANY>(level, address, false, cycle, usage)
    }

    #[inline(never)]
    fn touch_slowly(&mut self, level: Level, address: u64, write: bool, cycle: u64) -> u64 {
        self.access::<ANY>(level, address, write, cycle, Some(Use::Touch))
    }

    /// Returns the latency. After a prompt hit, the filter takes over such `usage` of the block.
    #[inline(always)]
    fn access<const SHAPE: usize>(
        &mut self,
        level: Level,
        address: u64,
        write: bool,
        time: u64,
        usage: Option<Use>,
    ) -> u64 {
        let cache = &mut self.caches[level];
        let block = cache.block(address);
        let line = cache.find::<SHAPE>(block);
        let latency = match line {
            Some(line) => cache.hit(line, write, time, usage, &mut self.filters),
            None => {
                cache.misses += 1;
                self.fill::<SHAPE>(level, block, write, time)
            }
        };
        self.note::<SHAPE>(Access { level, address, write, hit: line.is_some(), latency });
        latency
    }

    /// Only filtered caches are reached by their shape, and nothing is filtered while it is logged.
    #[inline(always)]
    fn note<const SHAPE: usize>(&mut self, access: Access) {
        if SHAPE == ANY
            && let Some(log) = &mut self.log
        {
            log.push(access);
        }
    }

    /// Brings a block in, and returns how long that takes. The hit latency is not part of it.
    #[inline(always)]
    fn fill<const SHAPE: usize>(
        &mut self,
        level: Level,
        block: u64,
        write: bool,
        time: u64,
    ) -> u64 {
        let cache = &mut self.caches[level];
        let room = cache.evict::<SHAPE>(block, time, &mut self.filters, &mut self.random);
        let (address, mut latency) = (block * cache.block_bytes(), cache.fill_latency);
        if let Some(next) = cache.next {
            if let Some(victim) = room.write_back {
                self.access_from_above(next, victim, true, room.start);
            }
            latency = match next {
                Level::Dl2 => self.read_from_above::<SHAPE>(Level::Dl2, address, room.start),
                _ => self.access_from_above(next, address, false, room.start),
            };
        }
        self.caches[level].install::<SHAPE>(
            room.line,
            block,
            write,
            room.start + latency,
            &mut self.filters,
        );
        room.start + latency - time
    }

    /// Does in line what [`Self::access_from_above`] does for a hit.
    #[inline(always)]
    fn read_from_above<const SHAPE: usize>(
        &mut self,
        level: Level,
        address: u64,
        time: u64,
    ) -> u64 {
        let cache = &mut self.caches[level];
        let block = cache.block(address);
        let found =
            if cache.shape == 4 { cache.find::<4>(block) } else { cache.find::<ANY>(block) };
        let Some(line) = found else {
            return self.access_from_above(level, address, false, time);
        };
        cache.accesses_from_above += 1;
        let latency = cache.hit(line, false, time, None, &mut self.filters);
        self.note::<SHAPE>(Access { level, address, write: false, hit: true, latency });
        latency
    }

    #[inline(never)]
    fn access_from_above(&mut self, level: Level, address: u64, write: bool, time: u64) -> u64 {
        self.caches[level].accesses_from_above += 1;
        self.access::<ANY>(level, address, write, time, None)
    }

    /// To be called when an address has stopped being valid.
    pub fn forget_validity(&mut self) {
        for port in [self.data_cache, self.data_tlb].into_iter().flatten() {
            self.caches[port.level].empty_filter(&mut self.filters);
        }
    }

    pub fn log(&self) -> &[Access] {
        self.log.as_deref().unwrap_or_default()
    }

    pub fn clear_log(&mut self) {
        self.log.iter_mut().for_each(Vec::clear);
    }
}
