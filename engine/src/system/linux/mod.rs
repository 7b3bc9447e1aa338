//! System calls of static Linux programs for Alpha: one thread, whose only signals are its own.

mod file_calls;
mod float_control;
mod signals;

use std::ops::Range;

use float_control::FloatControl;
use signals::Signals;

use super::kernel::{HOST_NAME, Kernel, NANOSECONDS, PARENT_ID, PROCESS_ID, USER_ID, refused_call};
use super::mappings::{Mappings, PAGE_SIZE};
use super::record::{self, element};
use super::register::*;
use super::transfer::MAX_TRANSFER;
use super::{Answer, Failure, errno};
use crate::guest::{CallSite, Cpu, Ending, Memory, Region, System};

pub const TICKS_PER_SECOND: u64 = 1024;
/// What the program is told that the machine has, and how far its break may move.
const MEMORY_SIZE: u64 = 16 << 30;
const MAP_ANONYMOUS: u64 = 0x10;
const MAP_FIXED: u64 = 0x100;
const MAP_SHARED: u64 = 0x1;
const PROT_WRITE: u64 = 0x2;

pub struct Linux {
    kernel: Kernel,
    mappings: Mappings,
    initial_break: u64,
    float_control: FloatControl,
    signals: Signals,
    umask: u64,
    random_state: u64,
}

impl System for Linux {
    fn call(&mut self, cpu: &mut Cpu, site: CallSite) -> Result<(), Ending> {
        self.kernel.enter(site);
        let args = std::array::from_fn(|index| cpu.regs[ALPHA_FIRST_ARGUMENT + index as u8]);
        let number = cpu.regs[ALPHA_RESULT];
        if signals::RETURN_CALLS.contains(&number) {
            self.signals.resume(cpu);
            return Ok(());
        }
        let answer = match self.answer(cpu, number, args) {
            Err(Failure::UnknownCall) => Err(self.unknown_call(number)),
            answer => answer,
        };
        (cpu.regs[ALPHA_RESULT], cpu.regs[ALPHA_FAILED]) = match answer {
            Ok(result) => (result, 0),
            Err(failure) => (alpha_errno(failure.into_errno(site.pc)?), 1),
        };
        self.signals.deliver(cpu).or_else(|failure| failure.into_errno(site.pc).map(drop))
    }
}

impl Linux {
    /// `mmap` gets its addresses from `arena`.
    pub fn new(kernel: Kernel, initial_break: u64, arena: Range<u64>) -> Self {
        Self {
            kernel,
            mappings: Mappings::new(arena),
            initial_break,
            float_control: FloatControl::default(),
            signals: Signals::default(),
            umask: 0o022,
            random_state: 1,
        }
    }

    fn answer(&mut self, cpu: &mut Cpu, number: u64, args: [u64; 6]) -> Answer {
        let ([a, b, c, d, ..], kernel, memory) = (args, &mut self.kernel, &mut cpu.memory);
        let mut pair = |first, second| {
            cpu.regs[ALPHA_SECOND_RESULT] = second;
            Ok(first)
        };
        match number {
            1 | 405 => Err(Ending::Exit(a as u8).into()), // exit, exit_group
            20 => pair(PROCESS_ID, PARENT_ID),            // getxpid
            24 | 47 => pair(USER_ID, USER_ID),            // getxuid, getxgid
            63 | 378 | 411 => Ok(PROCESS_ID),             // getpgrp, gettid, set_tid_address
            530 | 531 => Ok(USER_ID),                     // getegid, geteuid
            532 => Ok(PARENT_ID),                         // getppid
            42 => kernel.descriptors.pipe().and_then(|(reader, writer)| pair(reader, writer)),
            60 => Ok(std::mem::replace(&mut self.umask, a & 0o777)),
            64 => Ok(PAGE_SIZE),
            100 => Ok(20), // getpriority, for a niceness of 0

            17 => self.move_break(memory, a),
            71 => self.map(memory, args),
            73 => self.mappings.unmap(a, b),
            341 => self.mappings.resize(memory, a, b, c),
            // mprotect, madvise, msync, sigaltstack, sched_yield, futex, fadvise64, set_robust_list
            74 | 75 | 217 | 235 | 334 | 394 | 413 | 466 => Ok(0),

            37 | 381 => self.signals.raise(a, b), // kill, tkill
            424 => self.signals.raise(a, c),      // tgkill
            352 => self.signals.set_action(memory, args),
            353 => self.signals.set_mask(memory, a, b, c),
            362 => {
                kernel.warn_ignored("setitimer");
                record::store_if_wanted(memory, c, 32, &[])
            }

            323 => {
                let ticks = |time| time / (NANOSECONDS / TICKS_PER_SECOND);
                let fields = [(0, 8, ticks(kernel.user_time)), (8, 8, ticks(kernel.system_time))];
                record::store_if_wanted(memory, a, 32, &fields)?;
                Ok(ticks(kernel.elapsed()))
            }
            340 => Ok(kernel.sleep(memory.read(a, 8), element(memory, a, 1, 8))),
            359 => kernel.time_of_day(memory, a, b, 8),
            364 => kernel.usage(memory, a, b, 8),
            420 => store_timespec(memory, b, clock(kernel, a)),
            421 => store_timespec(memory, b, 1),
            422 => {
                let asked = memory.read(c, 8).saturating_mul(NANOSECONDS);
                let asked = asked.saturating_add(element(memory, c, 1, 8));
                let is_deadline = b & 1 != 0;
                Ok(kernel
                    .sleep(0, asked.saturating_sub(if is_deadline { clock(kernel, a) } else { 0 })))
            }

            144 => kernel.get_limit(memory, x86_resource(a), b, 8),
            145 => kernel.set_limit(memory, x86_resource(a), b, 8),
            496 => {
                kernel.get_limit(memory, x86_resource(b), d, 8)?;
                if c == 0 { Ok(0) } else { kernel.set_limit(memory, x86_resource(b), c, 8) }
            }
            256 => self.float_control.get(cpu, a, b),
            257 => self.float_control.set(cpu, a, b),
            // sysinfo: uptime, total and free memory, processes, the unit of memory
            318 => {
                let uptime = (0, 8, kernel.elapsed() / NANOSECONDS);
                let fields =
                    [uptime, (32, 8, MEMORY_SIZE), (40, 8, MEMORY_SIZE), (80, 2, 1), (104, 4, 1)];
                record::store(memory, a, 112, &fields)
            }
            339 => uname(memory, a),
            396 => record::store(memory, c, 8, &[(0, 8, 1)]).and(Ok(8)), // sched_getaffinity
            511 => self.random_bytes(memory, a, b.min(MAX_TRANSFER)),
            // C libraries try `rseq` and `statx`, and do without them.
            522 | 527 => Err(errno::NOT_IMPLEMENTED),
            _ => kernel.linux_file_call(memory, number, args),
        }
    }

    fn unknown_call(&self, number: u64) -> Failure {
        let call = match number {
            2 | 66 => Some("fork"),
            312 => Some("fork or pthread_create"),
            59 => Some("execve"),
            99 | 502 => Some("accept"),
            106 => Some("listen"),
            135 => Some("socketpair"),
            123 | 208 | 453 => Some("chown"),
            343 | 371 => Some("setresuid or setresgid"),
            _ => refused_call(number),
        };
        call.map(|call| self.kernel.refuse(call)).unwrap_or_else(|| {
            self.kernel
                .log
                .warn(format!("the program made system call {number}, which is unknown"));
            errno::NOT_IMPLEMENTED
        })
    }

    fn move_break(&self, memory: &mut Memory, address: u64) -> Answer {
        let data = memory.region(Region::Data);
        if address == 0 {
            return Ok(data.end);
        }
        if !(self.initial_break..self.initial_break + MEMORY_SIZE).contains(&address) {
            return Err(errno::NO_MEMORY);
        }
        // `calloc` counts on fresh heap being zero.
        record::clear(memory, address, data.end.saturating_sub(address))?;
        memory.set_region(Region::Data, data.start..address);
        Ok(address)
    }

    fn map(&mut self, memory: &mut Memory, args: [u64; 6]) -> Answer {
        let [address, length, protection, flags, number, offset] = args;
        let is_file = flags & MAP_ANONYMOUS == 0;
        if is_file && flags & MAP_SHARED != 0 && protection & PROT_WRITE != 0 {
            self.kernel
                .log
                .warn("the program tried to write a file through mmap, which is unsupported");
            return Err(errno::NO_ACCESS);
        }
        let start =
            self.mappings.map(memory, (flags & MAP_FIXED != 0).then_some(address), length)?;
        if is_file {
            let read = |kernel: &mut Kernel| kernel.read(memory, number, start, length);
            if let Err(failure) = self.kernel.at_offset(number, offset, read) {
                self.mappings.unmap(start, length)?;
                return Err(failure);
            }
        }
        Ok(start)
    }

    /// The same bytes in every run, from a linear congruential generator.
    fn random_bytes(&mut self, memory: &mut Memory, address: u64, length: u64) -> Answer {
        for offset in 0..length {
            self.random_state =
                self.random_state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            memory.write(address.wrapping_add(offset), 1, self.random_state >> 56)?;
        }
        Ok(length)
    }
}

fn clock(kernel: &Kernel, id: u64) -> u64 {
    match id as i32 {
        0 | 5 => kernel.now(),
        ..0 | 2 | 3 => kernel.user_time + kernel.system_time,
        _ => kernel.elapsed(),
    }
}

fn store_timespec(memory: &mut Memory, address: u64, time: u64) -> Answer {
    let fields = [(0, 8, time / NANOSECONDS), (8, 8, time % NANOSECONDS)];
    record::store_if_wanted(memory, address, 16, &fields)
}

fn uname(memory: &mut Memory, address: u64) -> Answer {
    let mut names = [0; 6 * 65];
    for (slot, name) in names.chunks_mut(65).zip(["Linux", HOST_NAME, "6.1.0", "#1", "alpha"]) {
        slot[..name.len()].copy_from_slice(name.as_bytes());
    }
    memory.write_bytes(address, &names)?;
    Ok(0)
}

/// Alpha and x86 disagree on the number of the limit on open files.
fn x86_resource(resource: u64) -> u64 {
    match resource {
        6 => 7,
        7 => 6,
        _ => resource,
    }
}

/// Above 34, Alpha numbers its errors as OSF/1 does.
fn alpha_errno(x86: u64) -> u64 {
    match x86 {
        11 => 35,  // EAGAIN
        36 => 63,  // ENAMETOOLONG
        38 => 78,  // ENOSYS
        39 => 66,  // ENOTEMPTY
        40 => 62,  // ELOOP
        75 => 112, // EOVERFLOW
        95 => 45,  // EOPNOTSUPP
        116 => 70, // ESTALE
        122 => 69, // EDQUOT
        _ => x86,
    }
}
