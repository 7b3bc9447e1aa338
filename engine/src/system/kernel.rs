//! The state of the one process: its identity, clock, limits and open files.

use std::io;
use std::path::Path;

use super::console::{Console, OutputBudget};
use super::descriptors::{Descriptors, MAX_DESCRIPTORS};
use super::paths::Paths;
use super::record::{self, element};
use super::status::Inodes;
use super::{Answer, Failure, errno};
use crate::guest::Memory;
use crate::log::Log;

pub const PROCESS_ID: u64 = 1000;
pub const PARENT_ID: u64 = 999;
/// Also the id of the group.
pub const USER_ID: u64 = 0;
pub const HOST_NAME: &str = "hashscalar";
/// When every run starts and every file was written, in seconds since 1970.
pub const START_TIME: u64 = 1_000_000_000;
pub const NANOSECONDS: u64 = 1_000_000_000;
pub const UNLIMITED: u64 = u64::MAX;

/// What a program is given besides its arguments and environment.
pub struct Surroundings<'a> {
    pub console: Console,
    pub log: Log,
    pub sandbox: Option<&'a Path>,
    pub output_limit: u64,
    /// Descriptors after 2 that are already taken.
    pub reserved_descriptors: usize,
}

pub struct Kernel {
    pub(super) descriptors: Descriptors,
    pub(super) paths: Paths,
    pub(super) inodes: Inodes,
    pub(super) output: OutputBudget,
    pub(super) log: Log,
    pub(super) buffer: Vec<u8>,
    /// Processor time in nanoseconds, at one for each instruction.
    pub(super) busy: u64,
    slept: u64,
    /// Soft and hard limits, which are reported but not enforced.
    limits: [[u64; 2]; 16],
}

impl Kernel {
    pub fn new(surroundings: Surroundings) -> io::Result<Self> {
        let Surroundings { console, log, sandbox, output_limit, reserved_descriptors } =
            surroundings;
        let (stack, core_file, open_files) = (3, 4, 7);
        let mut limits = [[UNLIMITED; 2]; 16];
        limits[stack][0] = 8 << 20;
        limits[core_file][0] = 0;
        limits[open_files] = [MAX_DESCRIPTORS; 2];
        Ok(Self {
            descriptors: Descriptors::new(console, reserved_descriptors),
            paths: Paths::new(sandbox, log.clone())?,
            inodes: sandbox.map_or(Inodes::OfHost, |_| Inodes::Counted(Default::default())),
            output: OutputBudget::new(output_limit),
            log,
            buffer: Vec::new(),
            busy: 0,
            slept: 0,
            limits,
        })
    }

    /// Nanoseconds since the program started.
    pub(super) fn elapsed(&self) -> u64 {
        self.busy.saturating_add(self.slept)
    }

    /// Nanoseconds since 1970.
    pub(super) fn now(&self) -> u64 {
        self.elapsed().saturating_add(START_TIME * NANOSECONDS)
    }

    /// Moves the clock on without waiting.
    pub(super) fn sleep(&mut self, seconds: u64, nanoseconds: u64) -> u64 {
        let span = seconds.saturating_mul(NANOSECONDS).saturating_add(nanoseconds);
        self.slept = self.slept.saturating_add(span);
        0
    }

    /// Stores `timeval` and `timezone`, for fields of `size` bytes.
    pub(super) fn time_of_day(
        &self,
        memory: &mut Memory,
        time: u64,
        zone: u64,
        size: usize,
    ) -> Answer {
        record::store_if_wanted(memory, time, 2 * size, &timeval(self.now(), size))?;
        record::store_if_wanted(memory, zone, 8, &[])
    }

    /// Stores `rusage`, for fields of `size` bytes. All the time is the user's, and no child has any.
    pub(super) fn usage(&self, memory: &mut Memory, who: u64, address: u64, size: usize) -> Answer {
        let time = match who as i32 {
            0 | 1 => self.busy,
            -1 => 0,
            _ => return Err(errno::INVALID),
        };
        record::store(memory, address, 18 * size, &timeval(time, size))
    }

    /// Stores the limits of a resource, numbered as on x86 Linux.
    pub(super) fn get_limit(
        &self,
        memory: &mut Memory,
        resource: u64,
        at: u64,
        size: usize,
    ) -> Answer {
        let [soft, hard] = *self.limits.get(resource as u32 as usize).ok_or(errno::INVALID)?;
        record::store_if_wanted(memory, at, 2 * size, &[(0, size, soft), (size, size, hard)])
    }

    pub(super) fn set_limit(
        &mut self,
        memory: &Memory,
        resource: u64,
        at: u64,
        size: usize,
    ) -> Answer {
        let limit = self.limits.get_mut(resource as u32 as usize).ok_or(errno::INVALID)?;
        *limit = [0, 1].map(|index| element(memory, at, index, size as u8));
        Ok(0)
    }

    /// Fails a call that would use the network or the host's privileges.
    pub(super) fn refuse(&self, call: &str) -> Failure {
        self.log
            .warn(format!("the program's call of {call} failed, because it would reach the host"));
        errno::NOT_PERMITTED
    }

    pub(super) fn warn_ignored(&self, call: &str) {
        self.log.warn(format!("the program's call of {call} has no effect"));
    }
}

fn timeval(nanoseconds: u64, size: usize) -> [record::Field; 2] {
    [(0, size, nanoseconds / NANOSECONDS), (size, size, nanoseconds % NANOSECONDS / 1000)]
}

/// Network and privilege calls, which all three systems number as BSD does.
pub fn refused_call(number: u64) -> Option<&'static str> {
    Some(match number {
        16 => "chown",
        23 => "setuid",
        29 | 125 => "recvfrom",
        96 => "setpriority",
        97 => "socket",
        98 => "connect",
        104 => "bind",
        105 => "setsockopt",
        126 => "setreuid",
        127 => "setregid",
        132 => "setgid",
        133 => "sendto",
        134 => "shutdown",
        141 => "getpeername",
        150 => "getsockname",
        _ => return None,
    })
}
