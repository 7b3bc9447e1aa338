//! Static re-reference interval prediction (Jaleel and others, ISCA 2010), with two bits a line.
//!
//! A block that is never used again leaves before one that was, so a scan cannot flush the cache.

use super::{Random, Replacement};

/// Ranks count down to eviction. They are 4 minus the paper's re-reference prediction values.
const NEAR: u64 = 4;
const LONG: u64 = 2;
const DISTANT: u64 = 1;

pub struct Srrip;

impl Replacement for Srrip {
    fn hit(&mut self, rank: &mut u64) {
        *rank = NEAR;
    }

    fn first_rank(&mut self, _stamp: u64) -> u64 {
        LONG
    }

    fn victim(&mut self, _set: usize, ranks: &mut [u64], _random: &mut Random) -> usize {
        let (way, &lowest) =
            ranks.iter().enumerate().min_by_key(|&(_, &rank)| rank).expect("a set has ways");
        let ageing = lowest.saturating_sub(DISTANT);
        ranks.iter_mut().for_each(|rank| *rank -= ageing);
        way
    }
}
