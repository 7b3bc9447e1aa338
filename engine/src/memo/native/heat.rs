//! Which parts of the graph are worth compiling.

use crate::memo::graph::{Graph, NONE, RunId, StateId};

/// A run is hot once it has been entered this often.
const HOT: u64 = 3;

pub struct Heat {
    /// For each run, how many segments have entered it: those that ended there or at its forks.
    pub entries: Vec<u64>,
    threshold: u64,
    /// The number of steps in hot runs.
    pub steps: usize,
}

impl Heat {
    pub fn measure(graph: &Graph, eager: bool) -> Self {
        let mut entries = graph.uses.clone();
        // A run is younger than the one it forks from, and its steps lie further on.
        for (id, run) in graph.runs.iter().enumerate().rev() {
            if run.parent != NONE {
                entries[run.parent as usize] += entries[id];
            }
        }
        // In a long run, a few uses are no sign of more to come.
        let total: u64 = graph.uses.iter().sum();
        let threshold = if eager { 1 } else { HOT.max((total >> 14).min(64)) };
        let hot = graph.runs.iter().zip(&entries).filter(|(_, entries)| **entries >= threshold);
        Self { steps: hot.map(|(run, _)| run.steps.len()).sum(), entries, threshold }
    }

    pub fn is_hot(&self, entries: u64) -> bool {
        entries >= self.threshold
    }

    pub fn hot_root(&self, graph: &Graph, state: StateId) -> Option<RunId> {
        Some(graph.roots[state as usize])
            .filter(|&run| run != NONE && self.is_hot(self.entries[run as usize]))
    }
}
