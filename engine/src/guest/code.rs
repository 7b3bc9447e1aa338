//! The text segment, decoded on first use.

use std::collections::VecDeque;
use std::ops::{Index, Range};

use super::{Memory, Region};
use crate::isa::{Inst, Isa};

/// Names one decoding of one address. It outlives a store there, as a fetched instruction does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InstId(pub u32);

impl InstId {
    /// What fetch delivers from outside the text.
    pub const FILLER: InstId = InstId(0);
}

/// More instructions than any valid machine can hold between fetch and commit.
const IN_FLIGHT_BOUND: u64 = 1 << 18;

pub struct Code {
    isa: Box<dyn Isa>,
    base: u64,
    size_bits: u32,
    /// For each address, its number in `insts`, or 0 if it is not decoded.
    ids: Vec<u32>,
    insts: Vec<Inst>,
    /// Overwritten instructions, each with the value of `rewrites` at the time.
    retired: VecDeque<(u32, u64)>,
    rewrites: u64,
}

impl Code {
    pub fn new(isa: Box<dyn Isa>, memory: &Memory) -> Self {
        let text = memory.region(Region::Text);
        let size = isa.inst_size();
        let base = text.start.next_multiple_of(size);
        Self {
            base,
            size_bits: size.trailing_zeros(),
            ids: vec![0; text.end.saturating_sub(base).div_ceil(size) as usize],
            insts: vec![isa.filler()],
            retired: VecDeque::new(),
            rewrites: 0,
            isa,
        }
    }

    pub fn isa(&self) -> &dyn Isa {
        self.isa.as_ref()
    }

    /// The instruction at `pc`, or the filler if `pc` is misaligned or outside the text.
    #[inline(always)]
    pub fn at(&mut self, pc: u64, memory: &Memory) -> InstId {
        // Rotation turns a misaligned address into an index that is out of range.
        let index = pc.wrapping_sub(self.base).rotate_right(self.size_bits) as usize;
        match self.ids.get(index) {
            None => InstId::FILLER,
            Some(0) => self.decode_into(index, pc, memory),
            Some(&id) => InstId(id),
        }
    }

    /// Decodes whatever is at `pc`, inside the text or not.
    pub fn decode(&self, pc: u64, memory: &Memory) -> Inst {
        self.isa.decode(pc, memory.read(pc, 1 << self.size_bits))
    }

    #[cold]
    fn decode_into(&mut self, index: usize, pc: u64, memory: &Memory) -> InstId {
        let inst = self.decode(pc, memory);
        let id = match self.retired.front() {
            // Every rewrite is an instruction, so this one has long left the pipeline.
            Some(&(id, when)) if self.rewrites - when > IN_FLIGHT_BOUND => {
                self.retired.pop_front();
                self.insts[id as usize] = inst;
                id
            }
            _ => {
                self.insts.push(inst);
                self.insts.len() as u32 - 1
            }
        };
        self.ids[index] = id;
        InstId(id)
    }

    /// How often the text has been written since loading.
    pub fn rewrites(&self) -> u64 {
        self.rewrites
    }

    /// Makes later fetches see what has been stored in a span of the text.
    pub fn forget(&mut self, written: Range<u64>) {
        self.rewrites += 1;
        let first = written.start.saturating_sub(self.base) >> self.size_bits;
        let end = written.end.saturating_sub(self.base).div_ceil(1 << self.size_bits);
        for id in self.ids[first as usize..end as usize].iter_mut().filter(|id| **id != 0) {
            self.retired.push_back((std::mem::take(id), self.rewrites));
        }
    }
}

impl Index<InstId> for Code {
    type Output = Inst;

    #[inline(always)]
    fn index(&self, id: InstId) -> &Inst {
        &self.insts[id.0 as usize]
    }
}
