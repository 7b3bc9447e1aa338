//! `-explain`: where the cycles went, why accesses missed, and what no machine could improve.

mod code;
mod critical_path;
mod dataflow;
mod misses;
mod stack;

use serde::Serialize;

use crate::core::machine::Machine;
use crate::core::observer::{Event, Observer, View};
use crate::core::statistics::{Counter, Statistics};
use crate::program::Symbol;
use code::CodeProfile;
pub use code::{Function, HotCode};
use critical_path::CriticalPath;
use dataflow::Dataflow;
use misses::MissClassifier;
pub use misses::Misses;
pub use stack::{BusyUnits, CpiStack, Stacks, WindowFull};

#[derive(Debug, Serialize)]
pub struct Explanation {
    #[serde(flatten)]
    pub stacks: Stacks,
    /// By the cache's role: `il1`, `dl2` and so on.
    pub misses: std::collections::BTreeMap<&'static str, Misses>,
    /// Most cycles first.
    pub functions: Vec<Function>,
    pub hot_code: HotCode,
    /// The fewest cycles that any machine could take.
    pub dataflow_cycles: u64,
}

pub struct Explainer {
    critical_path: CriticalPath,
    misses: MissClassifier,
    code: CodeProfile,
    dataflow: Dataflow,
}

impl Explainer {
    pub fn new(machine: &Machine) -> Self {
        Self {
            critical_path: CriticalPath::new(machine),
            misses: MissClassifier::new(&machine.memory),
            code: CodeProfile::default(),
            dataflow: Dataflow::new(machine),
        }
    }

    pub fn finish(self, statistics: &Statistics, symbols: &[Symbol]) -> Explanation {
        let cycles = statistics.pipeline[Counter::Cycles];
        Explanation {
            stacks: self.critical_path.finish(cycles),
            misses: self.misses.finish(),
            hot_code: self.code.hot_code(),
            functions: self.code.functions(symbols, cycles),
            dataflow_cycles: self.dataflow.longest_chain,
        }
    }
}

impl Observer for Explainer {
    fn observe(&mut self, event: Event, view: &View) {
        self.critical_path.observe(event, view);
        self.misses.observe(event, view);
        self.code.observe(event, view);
        self.dataflow.observe(event, view);
    }
}
