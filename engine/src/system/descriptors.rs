//! The program's table of open files.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::rc::Rc;

use super::console::{Console, Input, OutputBudget, fill};
use super::directory::Directory;
use super::{Answer, errno};
use crate::log::Sink;

pub const MAX_DESCRIPTORS: u64 = 1024;
const PIPE_CAPACITY: usize = 1 << 16;

pub enum Open {
    Input(Input),
    Output(Sink),
    File(File),
    Directory(Directory),
    /// The ends of a pipe that the program made, which only it can use.
    PipeReader(Rc<RefCell<VecDeque<u8>>>),
    PipeWriter(Rc<RefCell<VecDeque<u8>>>),
    /// A number that SimpleScalar would be using for a file of its own.
    Reserved,
}

pub struct Description {
    pub open: Open,
    /// 0 to read, 1 to write, 2 to do both.
    pub access: u64,
    pub appends: bool,
}

#[derive(Clone)]
pub struct Descriptor {
    /// Shared with duplicates.
    pub description: Rc<RefCell<Description>>,
    pub closes_on_exec: bool,
}

pub struct Descriptors(Vec<Option<Descriptor>>);

impl Descriptor {
    pub fn new(open: Open, access: u64) -> Self {
        let description = Description { open, access, appends: false };
        Self { description: Rc::new(RefCell::new(description)), closes_on_exec: false }
    }
}

impl Descriptors {
    pub fn new(console: Console, reserved: usize) -> Self {
        let standard = [
            Descriptor::new(Open::Input(console.input), 0),
            Descriptor::new(Open::Output(console.output), 1),
            Descriptor::new(Open::Output(console.errors), 1),
        ];
        let reserved = (0..reserved).map(|_| Descriptor::new(Open::Reserved, 0));
        Self(standard.into_iter().chain(reserved).map(Some).collect())
    }

    /// Descriptors are C `int`s, so the upper half of a register does not count.
    pub fn entry(&mut self, number: u64) -> Answer<&mut Descriptor> {
        self.0.get_mut(number as u32 as usize).and_then(Option::as_mut).ok_or(errno::BAD_DESCRIPTOR)
    }

    pub fn get(&mut self, number: u64) -> Answer<Rc<RefCell<Description>>> {
        Ok(self.entry(number)?.description.clone())
    }

    /// Takes the first free number from `lowest` on.
    pub fn add(&mut self, descriptor: Descriptor, lowest: u64) -> Answer {
        let free = (lowest..MAX_DESCRIPTORS).find(|&number| self.entry(number).is_err());
        self.put(descriptor, free.ok_or(errno::TOO_MANY_FILES)?)
    }

    pub fn duplicate(&mut self, number: u64, lowest: u64) -> Answer {
        let description = self.get(number)?;
        self.add(Descriptor { description, closes_on_exec: false }, lowest)
    }

    pub fn duplicate_onto(&mut self, number: u64, target: u64) -> Answer {
        let description = self.get(number)?;
        self.put(Descriptor { description, closes_on_exec: false }, u64::from(target as u32))
    }

    pub fn close(&mut self, number: u64) -> Answer {
        self.entry(number)?;
        self.0[number as u32 as usize] = None;
        Ok(0)
    }

    /// The reading and writing ends of a new pipe.
    pub fn pipe(&mut self) -> Answer<(u64, u64)> {
        let queue = Rc::new(RefCell::new(VecDeque::new()));
        let reader = self.add(Descriptor::new(Open::PipeReader(queue.clone()), 0), 0)?;
        Ok((reader, self.add(Descriptor::new(Open::PipeWriter(queue), 1), 0)?))
    }

    fn put(&mut self, descriptor: Descriptor, number: u64) -> Answer {
        if number >= MAX_DESCRIPTORS {
            return Err(errno::BAD_DESCRIPTOR);
        }
        self.0.resize(self.0.len().max(number as usize + 1), None);
        self.0[number as usize] = Some(descriptor);
        Ok(number)
    }
}

impl Open {
    pub fn read(&mut self, buffer: &mut [u8]) -> Answer<usize> {
        match self {
            Open::Input(input) => Ok(input.read(buffer)?),
            Open::File(file) | Open::Directory(Directory { file, .. }) => Ok(fill(file, buffer)?),
            // Nobody else could fill the pipe, so waiting would never end.
            Open::PipeReader(queue) if queue.borrow().is_empty() && Rc::strong_count(queue) > 1 => {
                Err(errno::WOULD_BLOCK)
            }
            Open::PipeReader(queue) => {
                let mut queue = queue.borrow_mut();
                let count = buffer.len().min(queue.len());
                buffer.iter_mut().zip(queue.drain(..count)).for_each(|(slot, byte)| *slot = byte);
                Ok(count)
            }
            Open::Reserved => Ok(0),
            Open::Output(_) | Open::PipeWriter(_) => Err(errno::BAD_DESCRIPTOR),
        }
    }

    pub fn write(&mut self, bytes: &[u8], budget: &mut OutputBudget) -> Answer<()> {
        match self {
            Open::Output(stream) => Ok(budget.send(stream, bytes)?),
            Open::File(file) => {
                budget.spend(bytes.len() as u64)?;
                Ok(file.write_all(bytes)?)
            }
            Open::PipeWriter(queue) if queue.borrow().len() + bytes.len() > PIPE_CAPACITY => {
                Err(errno::WOULD_BLOCK)
            }
            Open::PipeWriter(queue) => Ok(queue.borrow_mut().write_all(bytes)?),
            _ => Err(errno::BAD_DESCRIPTOR),
        }
    }

    pub fn seek(&mut self, to: SeekFrom) -> Answer {
        match self {
            Open::Input(input) => input.seek(to)?.ok_or(errno::NOT_SEEKABLE),
            Open::File(file) => Ok(file.seek(to)?),
            Open::Directory(directory) => directory.seek(to),
            Open::Reserved => Ok(0),
            Open::Output(_) | Open::PipeReader(_) | Open::PipeWriter(_) => Err(errno::NOT_SEEKABLE),
        }
    }

    /// Bytes that can be read without waiting.
    pub fn available(&mut self) -> Answer {
        let size = match self {
            Open::Input(input) => input.size()?,
            Open::File(file) => file.metadata()?.len(),
            Open::PipeReader(queue) => return Ok(queue.borrow().len() as u64),
            _ => return Ok(0),
        };
        Ok(size.saturating_sub(self.seek(SeekFrom::Current(0))?))
    }
}
