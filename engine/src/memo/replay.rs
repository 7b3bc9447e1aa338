//! Replaying recorded segments with an interpreter.

use super::graph::{Fork, Graph, RunId, StateId, Step, StepId};
use crate::core::hardware::Hardware;
use crate::core::request::{Position, World};

/// Where replay stands.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// Between two segments.
    State(StateId),
    /// Inside a segment, just after a request has been answered.
    Fork(Fork),
}

/// Carries out a step of the segment that began at `start`, and returns the answer.
#[inline(always)]
pub fn perform(step: &Step, start: Position, hardware: &mut Hardware) -> u64 {
    hardware.ask(step.request.shifted(start), start.cycle + u64::from(step.cycle))
}

/// The run and the step that follow a place, if they have been recorded.
#[inline(always)]
pub fn run_at(graph: &Graph, place: Place) -> Option<(RunId, StepId)> {
    let run = match place {
        Place::State(state) => graph.roots[state as usize],
        Place::Fork(fork) if fork.answer == graph.steps[fork.step as usize].answer => {
            return Some((graph.run_with(fork.step), fork.step + 1));
        }
        Place::Fork(fork) => graph.continuation(fork)?,
    };
    graph.runs.get(run as usize).map(|found| (run, found.steps.start))
}

/// Replays from `place` for as long as there is a recording, or until a segment ends in a state
/// and at a position at which to `stop`. `start` is where the current segment began.
#[inline(never)]
pub fn replay(
    graph: &mut Graph,
    mut place: Place,
    start: &mut Position,
    hardware: &mut Hardware,
    stop: impl Fn(StateId, &Position) -> bool,
) -> Place {
    'runs: while let Some((id, first)) = run_at(graph, place) {
        let run = &graph.runs[id as usize];
        for (step, id) in graph.steps[first as usize..run.steps.end as usize].iter().zip(first..) {
            let answer = perform(step, *start, hardware);
            if answer != step.answer && step.has_answer() {
                place = Place::Fork(Fork { step: id, answer });
                continue 'runs;
            }
        }
        graph.uses[id as usize] += 1;
        *start = start.plus(run.advance);
        place = Place::State(run.to);
        if stop(run.to, start) {
            break;
        }
    }
    place
}
