//! What the caches have counted, and what follows from the pipeline's counts.

use super::Hierarchy;
use crate::core::statistics::{CacheStatistics, Counter, Counters, Level};

impl Hierarchy {
    pub fn invalid_addresses(&self) -> u64 {
        self.invalid_addresses
    }

    /// Hits are not counted one by one: they are the pipeline's accesses less the misses.
    pub fn statistics(&self, pipeline: &Counters) -> Vec<CacheStatistics> {
        let [invalid, invalid_forwarded] = self.invalid_loads;
        let forwarded = pipeline[Counter::ForwardedLoads];
        let data = pipeline[Counter::IssuedLoads] - forwarded - invalid
            + pipeline[Counter::CommittedStores];
        let direct = [
            (self.fetch_cache, pipeline[Counter::Fetches]),
            (self.fetch_tlb, pipeline[Counter::Fetches]),
            (self.data_cache, data),
            (self.data_tlb, data + forwarded - invalid_forwarded),
        ];
        let describe = |&level: &Level| {
            let cache = &self.caches[level];
            let from_pipeline =
                direct.iter().filter(|(port, _)| port.is_some_and(|port| port.level == level));
            let refills_if = |counts: bool| if counts { self.refills } else { 0 };
            let own_refills = refills_if(level == Level::Il1);
            let misses = cache.misses + own_refills;
            let accesses = cache.accesses_from_above
                + refills_if(self.caches[Level::Il1].next == Some(level))
                + from_pipeline.map(|(_, count)| count).sum::<u64>();
            CacheStatistics {
                level: cache.level,
                name: cache.name.clone(),
                hits: accesses - misses,
                misses,
                replacements: cache.replacements + own_refills,
                writebacks: cache.writebacks,
                prefetches: (cache.level == Level::Il1 && self.prefetcher.is_some())
                    .then_some(self.prefetches),
            }
        };
        self.present.iter().map(describe).collect()
    }
}
