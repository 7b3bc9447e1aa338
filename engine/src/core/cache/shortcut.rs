//! The common miss of a direct-mapped instruction cache, as a shortcut.
//!
//! Code that overflows the cache misses every few instructions, nearly always with the bus idle
//! and the block in the next level.

use super::Hierarchy;
use super::replacement::HitEffect;
use super::tags::ANY;
use crate::core::shortcut::{Change, Condition, Shortcut};
use crate::core::statistics::Level;

impl Hierarchy {
    /// What a fetch from `address` does to the caches, if it is such a miss and takes `latency`.
    pub fn refill_shortcut(&self, address: u64, latency: u64) -> Option<Shortcut<'_, 6, 5>> {
        let cache = &self.caches[Level::Il1];
        let block = cache.block(address);
        let line = cache.only_line_for(block).filter(|_| cache.is_filtered())?;
        let (source, is_stamped) = match cache.next.map(|level| &self.caches[level]) {
            None if latency == cache.fill_latency => (None, false),
            Some(next) if latency == next.hit_latency && next.hit_effect != HitEffect::Other => {
                let block = next.block(block * cache.block_bytes());
                (Some(&next.lines[next.find::<ANY>(block)?]), next.hit_effect == HitEffect::Stamp)
            }
            _ => return None,
        };
        Some(Shortcut {
            conditions: [
                Some(Condition::Past(&cache.bus_free_at)),
                source.map(|source| Condition::Equal(&source.tag, source.tag)),
                source.map(|source| Condition::Past(&source.ready_at)),
                Some(Condition::Unequal(&line.tag, block + 1)),
                Some(Condition::Past(&line.ready_at)),
                Some(Condition::Unset(&line.filtered)),
            ],
            changes: [
                Some(Change::Count(&self.refills)),
                Some(Change::Schedule(&cache.bus_free_at, 1)),
                Some(Change::Schedule(&line.ready_at, latency.try_into().ok()?)),
                Some(Change::Set(&line.tag, block + 1)),
                source.filter(|_| is_stamped).map(|source| Change::Stamp(&source.rank)),
            ],
        })
    }
}
