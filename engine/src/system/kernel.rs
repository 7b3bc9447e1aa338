//! The state of the one process: its identity, clock, limits and open files.

use std::io;
use std::path::Path;

use super::console::{Console, OutputBudget};
use super::descriptors::{Descriptors, MAX_DESCRIPTORS};
use super::paths::Paths;
use super::record::{self, element};
use super::status::Inodes;
use super::{Answer, Failure, errno};
use crate::guest::{CallSite, Memory};
use crate::log::Log;

pub const PROCESS_ID: u64 = 1000;
pub const PARENT_ID: u64 = 999;
/// Also the id of the group.
pub const USER_ID: u64 = 0;
pub const HOST_NAME: &str = "hashscalar";
/// When every run starts and every file was written, in seconds since 1970.
pub const START_TIME: u64 = 1_000_000_000;
pub const NANOSECONDS: u64 = 1_000_000_000;
/// What a system call adds to the clock: enough that waiting for it by asking ends soon.
const CALL_TIME: u64 = 100_000;
const UNLIMITED: u64 = u64::MAX;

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
    pub(super) user_time: u64,
    pub(super) system_time: u64,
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
            user_time: 0,
            system_time: 0,
            slept: 0,
            limits,
        })
    }

    /// Brings the clock up to the call that is being made.
    pub(super) fn enter(&mut self, site: CallSite) {
        self.user_time = site.executed;
        self.system_time += CALL_TIME;
    }

    /// Nanoseconds since the program started.
    pub(super) fn elapsed(&self) -> u64 {
        (self.user_time + self.system_time).saturating_add(self.slept)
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
        record::store_if_wanted(memory, time, 2 * size, &timeval(self.now(), 0, size))?;
        record::store_if_wanted(memory, zone, 8, &[])
    }

    /// Stores `rusage`, for fields of `size` bytes.
    pub(super) fn usage(&self, memory: &mut Memory, who: u64, address: u64, size: usize) -> Answer {
        let times = match who as i32 {
            0 | 1 => [self.user_time, self.system_time],
            -1 => [0, 0],
            _ => return Err(errno::INVALID),
        };
        let [user, system] = [0, 1].map(|index| timeval(times[index], 2 * index * size, size));
        record::store(memory, address, 18 * size, &[user, system].concat())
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

fn timeval(nanoseconds: u64, at: usize, size: usize) -> [record::Field; 2] {
    [(at, size, nanoseconds / NANOSECONDS), (at + size, size, nanoseconds % NANOSECONDS / 1000)]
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
