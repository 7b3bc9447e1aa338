//! Calls on open descriptors.

use std::io::SeekFrom;

use super::descriptors::{MAX_DESCRIPTORS, Open};
use super::kernel::Kernel;
use super::record::{PIECE, element};
use super::{Answer, errno};
use crate::guest::Memory;

/// Linux moves no more than this in one call either.
pub const MAX_TRANSFER: u64 = 0x7fff_f000;
const MAX_VECTOR: u64 = 1024;

/// The addresses and lengths in an array of `iovec`, whose two fields take `size` bytes each.
pub fn vector(memory: &Memory, array: u64, count: u64, size: u8) -> Answer<Vec<(u64, u64)>> {
    if count > MAX_VECTOR {
        return Err(errno::INVALID);
    }
    let field = |index| element(memory, array, index, size);
    // OSF/1 leaves the upper half of the length undefined.
    let entries: Vec<_> =
        (0..count).map(|i| (field(2 * i), field(2 * i + 1) & 0xffff_ffff)).collect();
    let total: u64 = entries.iter().map(|&(_, length)| length).sum();
    if total > MAX_TRANSFER { Err(errno::INVALID) } else { Ok(entries) }
}

impl Kernel {
    pub(super) fn read(
        &mut self,
        memory: &mut Memory,
        number: u64,
        at: u64,
        length: u64,
    ) -> Answer {
        let description = self.descriptors.get(number)?;
        let (length, mut done) = (length.min(MAX_TRANSFER), 0);
        while done < length {
            self.buffer.resize((length - done).min(PIECE) as usize, 0);
            let count = match description.borrow_mut().open.read(&mut self.buffer) {
                Err(_) if done > 0 => break,
                count => count?,
            };
            memory.write_bytes(at.wrapping_add(done), &self.buffer[..count])?;
            done += count as u64;
            if count < self.buffer.len() {
                break;
            }
        }
        Ok(done)
    }

    pub(super) fn write(&mut self, memory: &Memory, number: u64, at: u64, length: u64) -> Answer {
        let description = self.descriptors.get(number)?;
        if length > MAX_TRANSFER {
            return Err(errno::INVALID);
        }
        for done in (0..length).step_by(PIECE as usize) {
            self.buffer.resize((length - done).min(PIECE) as usize, 0);
            memory.read_bytes(at.wrapping_add(done), &mut self.buffer);
            description.borrow_mut().open.write(&self.buffer, &mut self.output)?;
        }
        Ok(length)
    }

    pub(super) fn read_vector(
        &mut self,
        memory: &mut Memory,
        number: u64,
        parts: &[(u64, u64)],
    ) -> Answer {
        let mut total = 0;
        for &(address, length) in parts {
            let count = self.read(memory, number, address, length)?;
            total += count;
            if count < length {
                break;
            }
        }
        Ok(total)
    }

    pub(super) fn write_vector(
        &mut self,
        memory: &Memory,
        number: u64,
        parts: &[(u64, u64)],
    ) -> Answer {
        parts.iter().map(|&(address, length)| self.write(memory, number, address, length)).sum()
    }

    pub(super) fn seek(&mut self, number: u64, offset: i64, whence: u64) -> Answer {
        let description = self.descriptors.get(number)?;
        let to = match whence as u32 {
            0 if offset >= 0 => SeekFrom::Start(offset as u64),
            1 => SeekFrom::Current(offset),
            2 => SeekFrom::End(offset),
            _ => return Err(errno::INVALID),
        };
        description.borrow_mut().open.seek(to)
    }

    /// Does `transfer` at `offset`, and leaves the file's position as it was.
    pub(super) fn at_offset(
        &mut self,
        number: u64,
        offset: u64,
        transfer: impl FnOnce(&mut Self) -> Answer,
    ) -> Answer {
        let position = self.seek(number, 0, 1)?;
        self.seek(number, offset as i64, 0)?;
        let answer = transfer(self);
        self.seek(number, position as i64, 0)?;
        answer
    }

    pub(super) fn truncate(&mut self, number: u64, length: u64) -> Answer {
        let description = self.descriptors.get(number)?;
        let Open::File(file) = &description.borrow().open else { return Err(errno::INVALID) };
        self.resize(file, length)
    }

    /// Succeeds if the descriptor is open: for locking and syncing, which one process cannot observe.
    pub(super) fn check_open(&mut self, number: u64) -> Answer {
        self.descriptors.get(number).map(|_| 0)
    }

    /// The first five commands of `fcntl`. Flags are reported with `append_flag` as `O_APPEND`.
    pub(super) fn control(
        &mut self,
        number: u64,
        command: u64,
        argument: u64,
        append_flag: u64,
    ) -> Answer {
        let entry = self.descriptors.entry(number)?;
        match command as u32 {
            0 => return self.descriptors.duplicate(number, u64::from(argument as u32)),
            1 => return Ok(entry.closes_on_exec.into()),
            2 => entry.closes_on_exec = argument & 1 != 0,
            3 => {
                let description = entry.description.borrow();
                return Ok(description.access | if description.appends { append_flag } else { 0 });
            }
            4 => {
                let mut description = entry.description.borrow_mut();
                description.appends = argument & append_flag != 0;
                if let Open::File(file) = &description.open {
                    let mut flags = rustix::fs::fcntl_getfl(file)?;
                    flags.set(rustix::fs::OFlags::APPEND, description.appends);
                    rustix::fs::fcntl_setfl(file, flags)?;
                }
            }
            _ => return Err(errno::INVALID),
        }
        Ok(0)
    }

    /// `select`, given the addresses of the sets to read, to write and of exceptions.
    pub(super) fn select(&mut self, memory: &mut Memory, count: u64, sets: [u64; 3]) -> Answer {
        let count = u64::from(count as u32).min(MAX_DESCRIPTORS);
        let mut ready = 0;
        for (set, wanted) in sets.into_iter().zip([READABLE, WRITABLE, 0]).filter(|s| s.0 != 0) {
            for number in 0..count {
                let (address, bit) = (set.wrapping_add(number / 8), 1 << (number % 8));
                let byte = memory.read(address, 1);
                if byte & bit == 0 {
                } else if self.readiness(number)? & wanted != 0 {
                    ready += 1;
                } else {
                    memory.write(address, 1, byte & !bit)?;
                }
            }
        }
        Ok(ready)
    }

    pub(super) fn poll(&mut self, memory: &mut Memory, array: u64, count: u64) -> Answer {
        if count > MAX_DESCRIPTORS {
            return Err(errno::INVALID);
        }
        let mut ready = 0;
        for entry in (0..count).map(|index| array.wrapping_add(8 * index)) {
            let (number, wanted) = (memory.read(entry, 4), element(memory, entry, 2, 2));
            let events = match self.readiness(number) {
                _ if (number as i32) < 0 => 0,
                Ok(events) => events & wanted,
                Err(_) => NOT_OPEN,
            };
            memory.write(entry.wrapping_add(6), 2, events)?;
            ready += u64::from(events != 0);
        }
        Ok(ready)
    }

    fn readiness(&mut self, number: u64) -> Answer {
        Ok(match &self.descriptors.get(number)?.borrow().open {
            Open::Output(_) | Open::PipeWriter(_) => WRITABLE,
            Open::PipeReader(queue) if queue.borrow().is_empty() => 0,
            Open::PipeReader(_) => READABLE,
            _ => READABLE | WRITABLE,
        })
    }
}

// The events of `poll`.
const READABLE: u64 = 0x1;
const WRITABLE: u64 = 0x4;
const NOT_OPEN: u64 = 0x20;
