//! Functional units, in pools of identical ones.

use crate::core::machine::Machine;
use crate::isa::Unit;

/// The most classes of operation, those of extensions included. There are fewer pools.
const CLASSES: usize = 32;

const ALU_LATENCY: u32 = 1;

const NO_POOL: u8 = 0;
const ALUS: u8 = 1;
const MULTIPLIERS: u8 = 2;
const FP_ALUS: u8 = 3;
const FP_MULTIPLIERS: u8 = 4;
const FIRST_EXTENSION_POOL: u8 = 5;

#[derive(Clone, Copy)]
struct Class {
    pool: u8,
    /// Cycles until the unit can be taken again, or 0 if no unit is taken.
    interval: u8,
    latency: u32,
}

pub struct Units {
    classes: [Class; CLASSES],
    sizes: [u8; CLASSES],
    /// Units not yet taken in this cycle, by pool.
    free: [u8; CLASSES],
    /// Units taken for more than a cycle: when each is free again, and its pool.
    pub held: Vec<(u64, u8)>,
    /// Memory ports taken by loads. Issue resets it, after commit has seen the last cycle's.
    pub ports_loading: u32,
}

impl Units {
    pub fn new(machine: &Machine) -> Self {
        let mut classes = [Class { pool: NO_POOL, interval: 0, latency: 1 }; CLASSES];
        let mut sizes = [1; CLASSES];
        let standard = [
            (Unit::ALU, ALUS, machine.int_alus, ALU_LATENCY, 1),
            (Unit::MULTIPLY, MULTIPLIERS, machine.int_multipliers, 3, 1),
            (Unit::DIVIDE, MULTIPLIERS, machine.int_multipliers, 20, 19),
            (Unit::FP_ADD, FP_ALUS, machine.fp_alus, 2, 1),
            (Unit::FP_MULTIPLY, FP_MULTIPLIERS, machine.fp_multipliers, 4, 1),
            (Unit::FP_DIVIDE, FP_MULTIPLIERS, machine.fp_multipliers, 12, 12),
            (Unit::FP_SQRT, FP_MULTIPLIERS, machine.fp_multipliers, 24, 24),
        ];
        let added = (0..).zip(&machine.extension_units).map(|(index, unit)| {
            let (pool, count) = match unit.count {
                0 => (ALUS, machine.int_alus),
                own => (FIRST_EXTENSION_POOL + index, own),
            };
            (Unit::extension(index), pool, count, unit.latency, 1)
        });
        for (unit, pool, count, latency, interval) in standard.into_iter().chain(added) {
            classes[usize::from(unit.0)] = Class { pool, interval, latency };
            sizes[usize::from(pool)] = count as u8;
        }
        Self { classes, sizes, free: sizes, held: Vec::new(), ports_loading: 0 }
    }

    #[inline(always)]
    pub fn begin_issue(&mut self, now: u64) {
        self.free = self.sizes;
        if !self.held.is_empty() {
            self.held.retain(|&(free_at, _)| free_at > now);
            for &(_, pool) in &self.held {
                self.free[usize::from(pool)] -= 1;
            }
        }
    }

    /// A short way to [`Self::take`] the commonest unit.
    #[inline(always)]
    pub fn take_alu(&mut self) -> Option<u64> {
        let free = &mut self.free[usize::from(ALUS)];
        *free = free.checked_sub(1)?;
        Some(ALU_LATENCY.into())
    }

    /// Takes a unit if one is free, and returns the operation's latency. A squash does not free it.
    #[inline(always)]
    pub fn take(&mut self, unit: Unit, now: u64) -> Option<u64> {
        let class = self.classes[usize::from(unit.0) % CLASSES];
        let free = &mut self.free[usize::from(class.pool) % CLASSES];
        *free = free.checked_sub(u8::from(class.interval > 0))?;
        if class.interval > 1 {
            self.held.push((now + u64::from(class.interval), class.pool));
        }
        Some(class.latency.into())
    }
}
