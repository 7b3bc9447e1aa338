//! LRU and FIFO: both replace the line with the oldest stamp, and only LRU stamps hits.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{HitEffect, Line, Random, Replacement};

pub struct Oldest {
    hit_effect: HitEffect,
    /// For large sets: each way with a rank that it once had. Ranks only grow.
    heaps: Vec<BinaryHeap<Reverse<(u64, u32)>>>,
}

impl Oldest {
    pub fn new(hit_effect: HitEffect) -> Self {
        Self { hit_effect, heaps: Vec::new() }
    }
}

impl Replacement for Oldest {
    fn hit_effect(&self) -> HitEffect {
        self.hit_effect
    }

    fn takes_lowest_rank(&self) -> bool {
        true
    }

    /// Called only for sets that are too large to scan.
    fn victim(&mut self, set: usize, lines: &mut [Line], _random: &mut Random) -> usize {
        if self.heaps.len() <= set {
            self.heaps.resize_with(set + 1, BinaryHeap::new);
        }
        let heap = &mut self.heaps[set];
        if heap.len() < lines.len() {
            heap.push(Reverse((0, heap.len() as u32)));
            return heap.len() - 1;
        }
        loop {
            let mut top = heap.peek_mut().expect("a set has ways");
            let Reverse((rank, way)) = *top;
            if lines[way as usize].rank == rank {
                return way as usize;
            }
            *top = Reverse((lines[way as usize].rank, way));
        }
    }
}
