//! Replacement policies. Each line has a *rank* for its policy's use, which is 0 until it is filled.

mod oldest;
mod srrip;

use super::random::Random;
use crate::core::machine::ReplacementKind;

/// What a hit does to the line's rank. Hits with the first two effects can be filtered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HitEffect {
    None,
    /// The rank becomes the time of use.
    Stamp,
    /// [`Replacement::hit`] is called.
    Other,
}

pub trait Replacement {
    fn hit_effect(&self) -> HitEffect {
        HitEffect::Other
    }

    fn hit(&mut self, _rank: &mut u64) {}

    /// The rank of a new block. `stamp` is greater than any before it.
    fn first_rank(&mut self, stamp: u64) -> u64 {
        stamp
    }

    /// The way to replace in the set that has these ranks.
    fn victim(&mut self, set: usize, ranks: &mut [u64], random: &mut Random) -> usize;
}

pub fn new(kind: ReplacementKind) -> Box<dyn Replacement> {
    match kind {
        ReplacementKind::Lru => Box::new(oldest::Oldest::new(HitEffect::Stamp)),
        ReplacementKind::Fifo => Box::new(oldest::Oldest::new(HitEffect::None)),
        ReplacementKind::Random => Box::new(AnyWay),
        ReplacementKind::Srrip => Box::new(srrip::Srrip),
    }
}

/// Draws on every miss, even while ways are empty or when there is only one.
struct AnyWay;

impl Replacement for AnyWay {
    fn hit_effect(&self) -> HitEffect {
        HitEffect::None
    }

    fn victim(&mut self, _set: usize, ranks: &mut [u64], random: &mut Random) -> usize {
        random.draw() as usize % ranks.len()
    }
}
