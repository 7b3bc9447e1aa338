//! A static predictor that really predicts taken. Targets come from the BTB and the return stack.

use super::{Direction, Guess};
use crate::core::statistics::PredictorStatistics;

pub struct AlwaysTaken;

impl Direction for AlwaysTaken {
    fn guess(&mut self, _pc: u64, _number: u64) -> Guess {
        Guess { taken: true, ..Guess::default() }
    }

    fn train(
        &mut self,
        _pc: u64,
        _number: u64,
        _guess: &Guess,
        _taken: bool,
        _statistics: &mut PredictorStatistics,
    ) {
    }
}
