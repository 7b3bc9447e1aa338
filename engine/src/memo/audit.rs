//! Checking the budget's estimates against the clock.
//!
//! Once a graph outgrows the host's caches, what replay costs depends on the host and on the
//! program. So spells of the plain loop and of memoising are then timed, and compared.

use rustix::time::{ClockId, clock_gettime};

/// Nanoseconds for which this thread has run. Other processes do not add to it.
pub fn cpu_time() -> i64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec * 1_000_000_000 + time.tv_nsec
}

/// The plain loop's recent speed. Work is in the budget's units.
#[derive(Default)]
pub struct Audit {
    time: f64,
    work: f64,
}

impl Audit {
    pub fn ran_plainly(&mut self, work: i64, time: i64) {
        const MEMORY: f64 = 0.75;
        self.time = self.time * MEMORY + time as f64;
        self.work = self.work * MEMORY + work as f64;
    }

    /// How much work the plain loop does in this time.
    pub fn plain_work_in(&self, time: i64) -> i64 {
        // A short spell starts with the host's caches cold, and so looks slower than it is.
        const WARM: f64 = 1.1;
        (time as f64 * WARM * self.work / self.time.max(1.0)) as i64
    }
}
