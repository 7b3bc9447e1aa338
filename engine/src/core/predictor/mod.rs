//! Branch prediction: a direction predictor, a branch target buffer and a return stack.

mod always_taken;
mod btb;
mod counters;
mod perceptron;
#[cfg(test)]
mod tests;

use btb::Btb;

use super::machine::{PredictorConfig, PredictorKind};
use super::request::{NO_TARGET, UNKNOWN_TARGET};
use super::ring::Ring;
use super::statistics::PredictorStatistics;
use crate::isa::{Inst, Kind};

/// Guesses whether conditional branches are taken.
trait Direction {
    /// `number` is the PC divided by the size of an instruction.
    fn guess(&mut self, pc: u64, number: u64) -> Guess;

    /// Learns the outcome of an earlier guess. Other guesses may have been made in between.
    fn train(
        &mut self,
        number: u64,
        guess: &Guess,
        taken: bool,
        statistics: &mut PredictorStatistics,
    );
}

#[derive(Clone, Copy, Default)]
struct Guess {
    taken: bool,
    /// Whatever training will need.
    notes: [u32; 4],
}

/// What an instruction in flight remembers of its lookup.
#[derive(Clone, Copy, Default)]
struct Lookup {
    predicted_pc: u64,
    guess: Guess,
    stack_top: u32,
}

pub struct Predictor {
    kind: PredictorKind,
    /// Absent for the static predictors, which have no BTB and no return stack either.
    direction: Option<Box<dyn Direction>>,
    btb: Btb,
    stack: Ring<u64>,
    has_stack: bool,
    stack_top: u32,
    lookups: Ring<Lookup>,
    inst_size: u64,
    statistics: PredictorStatistics,
}

impl Predictor {
    pub fn new(config: &PredictorConfig, inst_size: u64, in_flight: u32) -> Self {
        let direction: Option<Box<dyn Direction>> = match config.kind {
            PredictorKind::NotTaken | PredictorKind::Taken | PredictorKind::Perfect => None,
            PredictorKind::Bimodal => {
                Some(Box::new(counters::Bimodal::new(config.bimodal_counters)))
            }
            PredictorKind::TwoLevel => Some(Box::new(counters::TwoLevel::new(config))),
            PredictorKind::Combining => Some(Box::new(counters::Combining::new(config))),
            PredictorKind::AlwaysTaken => Some(Box::new(always_taken::AlwaysTaken)),
            PredictorKind::Perceptron => Some(Box::new(perceptron::Perceptrons::new(config))),
        };
        // The sizes of parts that a predictor lacks are not checked, and must not be used.
        let (sets, ways, stack) = if direction.is_some() {
            (config.btb_sets, config.btb_ways, config.return_stack)
        } else {
            (1, 1, 0)
        };
        Self {
            kind: config.kind,
            direction,
            btb: Btb::new(sets, ways),
            stack: Ring::new(stack),
            has_stack: stack > 0,
            stack_top: u32::MAX,
            lookups: Ring::new(in_flight + 1),
            inst_size,
            statistics: PredictorStatistics::default(),
        }
    }

    #[inline(never)]
    pub fn predict(&mut self, inst: &Inst, branch: u32) -> u64 {
        self.statistics.lookups += 1;
        let (kind, number) = (inst.timing.kind, inst.pc >> self.inst_size.trailing_zeros());
        let fall_through = inst.pc.wrapping_add(self.inst_size);
        let lookup = &mut self.lookups[branch];
        lookup.stack_top = self.stack_top;
        let answer = match &mut self.direction {
            None if kind == Kind::Branch && self.kind == PredictorKind::NotTaken => fall_through,
            None => NO_TARGET,
            Some(direction) if kind == Kind::Branch => {
                lookup.guess = direction.guess(inst.pc, number);
                if lookup.guess.taken {
                    self.btb.target(inst.pc, number).unwrap_or(UNKNOWN_TARGET)
                } else {
                    NO_TARGET
                }
            }
            Some(_) if kind == Kind::Return && self.has_stack => {
                self.statistics.pops += 1;
                self.stack_top = self.stack_top.wrapping_sub(1);
                self.stack[lookup.stack_top]
            }
            Some(_) => {
                if self.has_stack
                    && matches!(kind, Kind::Call | Kind::IndirectCall | Kind::UncountedCall)
                {
                    self.statistics.pushes += 1;
                    self.stack_top = self.stack_top.wrapping_add(1);
                    self.stack[self.stack_top] = fall_through;
                }
                self.btb.target(inst.pc, number).unwrap_or(UNKNOWN_TARGET)
            }
        };
        lookup.predicted_pc = if answer == NO_TARGET { fall_through } else { answer };
        answer
    }

    /// Undoes the pushes and pops from this lookup on, its own included, but not what they wrote.
    #[inline(always)]
    pub fn recover(&mut self, branch: u32) {
        self.stack_top = self.lookups[branch].stack_top;
    }

    #[inline(never)]
    pub fn update(&mut self, inst: &Inst, branch: u32, next_pc: u64) {
        let (kind, number) = (inst.timing.kind, inst.pc >> self.inst_size.trailing_zeros());
        let fall_through = inst.pc.wrapping_add(self.inst_size);
        let (lookup, counts) = (&self.lookups[branch], &mut self.statistics);
        let (taken, correct) = (next_pc != fall_through, next_pc == lookup.predicted_pc);
        let right_direction = taken == (lookup.predicted_pc != fall_through);
        counts.address_hits += u64::from(correct);
        counts.direction_hits += u64::from(right_direction);
        counts.direction_misses += u64::from(!right_direction);
        if matches!(kind, Kind::IndirectJump | Kind::IndirectCall | Kind::Return) {
            counts.register_jumps += 1;
            counts.register_jump_hits += u64::from(correct);
            if kind == Kind::Return && self.has_stack {
                counts.stack_returns += 1;
                counts.stack_return_hits += u64::from(correct);
                return;
            }
            counts.other_register_jumps += 1;
            counts.other_register_jump_hits += u64::from(correct);
        }
        let Some(direction) = &mut self.direction else { return };
        if kind == Kind::Branch {
            direction.train(number, &lookup.guess, taken, counts);
        }
        if taken {
            self.btb.note_taken(inst.pc, number, next_pc, correct);
        }
    }

    pub fn statistics(&self) -> Option<PredictorStatistics> {
        (self.kind != PredictorKind::Perfect).then(|| self.statistics.clone())
    }
}
