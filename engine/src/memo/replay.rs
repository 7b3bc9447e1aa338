//! Replaying recorded segments with an interpreter.

use super::graph::{Fork, Graph, RunId, StateId, StepId};
use super::step::Step;
use crate::core::hardware::Hardware;
use crate::core::request::Position;

/// Where replay stands.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// Between two segments.
    State(StateId),
    /// Inside a segment, just after a request has been answered.
    Fork(Fork),
}

/// The run and the step that follow a place, if they have been recorded.
#[inline(always)]
pub fn run_at(graph: &Graph, place: Place) -> Option<(RunId, StepId)> {
    let run = match place {
        Place::State(state) => graph.roots[state as usize],
        Place::Fork(fork) if fork.answer == graph.steps[fork.step as usize].answer() => {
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
    while let Some((id, first)) = run_at(graph, place) {
        let run = &graph.runs[id as usize];
        let steps = &graph.steps[first as usize..run.steps.end as usize];
        if let Some((left, answer)) = perform_all(steps, start, hardware) {
            place = Place::Fork(Fork { step: run.steps.end - 1 - left as StepId, answer });
            continue;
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

/// Stops at the first unexpected answer, and returns it with the number of steps left.
#[inline(never)]
fn perform_all(steps: &[Step], start: &Position, hardware: &mut Hardware) -> Option<(usize, u64)> {
    let mut steps = steps.iter();
    let answer = steps.find_map(|step| step.perform(start, hardware))?;
    Some((steps.len(), answer))
}
