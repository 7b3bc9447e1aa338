//! The shortcuts that the predictor and the caches offer, as machine code.

use super::assembler::{self, Assembler, BIAS, Jump, RAX, RBX, RCX, asm, field};
use super::requests::Emitted;
use super::runtime::Frame;
use crate::core::hardware::Hardware;
use crate::core::shortcut::{Change, Condition, Shortcut};

fn address<T>(place: &T) -> u64 {
    std::ptr::from_ref(place).expose_provenance() as u64
}

fn is_inside<T>(hardware: &Hardware, place: &T) -> bool {
    address(place).wrapping_sub(address(hardware)) < size_of::<Hardware>() as u64
}

/// From `rbx` to a field that, like the registers, lies inside the hardware itself.
pub fn field_offset<T>(hardware: &Hardware, field: &T) -> i32 {
    assert!(is_inside(hardware, field));
    address(field).wrapping_sub(address(&hardware.process.cpu.regs)) as i32 - BIAS
}

pub struct ShortcutWriter<'a> {
    asm: &'a mut Assembler,
    hardware: &'a Hardware,
    /// The request's cycle and lookup, counted from the start of the segment.
    cycle: i32,
    branch: u32,
    /// The address that `rax` holds, and how long after the request the cycle in `rcx` is.
    address_in_rax: Option<u64>,
    delay_in_rcx: Option<i32>,
}

impl<'a> ShortcutWriter<'a> {
    pub fn new(asm: &'a mut Assembler, hardware: &'a Hardware, cycle: u16, branch: u32) -> Self {
        let cycle = cycle.into();
        Self { asm, hardware, cycle, branch, address_in_rax: None, delay_in_rcx: None }
    }

    pub fn emit<const CONDITIONS: usize, const CHANGES: usize>(
        mut self,
        shortcut: Option<Shortcut<CONDITIONS, CHANGES>>,
        unusual: &mut Vec<Jump>,
    ) -> Emitted {
        let Some(Shortcut { conditions, changes }) = shortcut else {
            return Emitted::Nothing;
        };
        for condition in conditions.into_iter().flatten() {
            let fails = self.test(condition);
            unusual.push(self.asm.jump_if(fails));
        }
        changes.into_iter().flatten().for_each(|change| self.change(change));
        self.asm.in_rax = None;
        Emitted::Guarded
    }

    /// Sets the flags, and returns what they say if the condition fails.
    fn test(&mut self, condition: Condition) -> assembler::Condition {
        use assembler::Condition::*;
        match condition {
            Condition::Equal(word, value) | Condition::Unequal(word, value) => {
                let place = self.reach(word);
                self.compare(place, value);
                Equal.negated_if(matches!(condition, Condition::Equal(..)))
            }
            Condition::Unset(flag) => {
                let (base, offset) = self.reach(flag);
                asm!(self.asm; cmp BYTE [Rq(base) + offset], 0);
                NotEqual
            }
            Condition::Past(cycle) => {
                let (base, offset) = self.reach(cycle);
                self.cycle_to_rcx(0);
                asm!(self.asm; cmp [Rq(base) + offset], rcx);
                Greater
            }
            Condition::Reached { counter, level, has } => {
                let (base, offset) = self.reach(counter);
                asm!(self.asm; cmp BYTE [Rq(base) + offset], level as i8);
                GreaterOrEqual.negated_if(has)
            }
            Condition::OnTop { top, ring, value } => {
                self.top_to_rax(top, ring);
                self.compare((RAX, 0), value);
                NotEqual
            }
        }
    }

    fn change(&mut self, change: Change) {
        let hardware = self.hardware;
        match change {
            Change::Count(count) => asm!(self.asm; inc QWORD [rbx + field_offset(hardware, count)]),
            Change::Set(word, value) => {
                let place = self.reach(word);
                self.set(place, value);
            }
            Change::Schedule(cycle, delay) => {
                let (base, offset) = self.reach(cycle);
                self.cycle_to_rcx(delay.into());
                asm!(self.asm; mov [Rq(base) + offset], rcx);
            }
            Change::Stamp(word) => {
                let (base, offset) = self.reach(word);
                asm!(self.asm; inc r15; mov [Rq(base) + offset], r15);
            }
            Change::Save(value, ring) => {
                let (base, offset) = self.reach(&ring[0]);
                asm!(self.asm
                    ; mov ecx, [BYTE rsp + field!(branch)]
                    ; add ecx, self.branch as i32
                    ; and ecx, ring.len() as i32 - 1
                    ; lea rcx, [Rq(base) + rcx * 4 + offset]
                    ; mov eax, [rbx + field_offset(hardware, value)]
                    ; mov [rcx], eax
                );
                (self.address_in_rax, self.delay_in_rcx) = (None, None);
            }
            Change::Train { counter, up, top } => {
                // The carry says whether the counter is below the level compared.
                let (level, step) = if up { (top as i8, 0) } else { (1, -1) };
                let (base, offset) = self.reach(counter);
                asm!(self.asm; cmp BYTE [Rq(base) + offset], level; adc BYTE [Rq(base) + offset], step);
            }
            Change::Push { top, ring, value } => {
                asm!(self.asm; inc DWORD [rbx + field_offset(hardware, top)]);
                self.top_to_rax(top, ring);
                self.set((RAX, 0), value);
            }
            Change::Pop { top } => asm!(self.asm; dec DWORD [rbx + field_offset(hardware, top)]),
        }
    }

    /// A register and an offset that add up to the address of `place`.
    fn reach<T>(&mut self, place: &T) -> (u8, i32) {
        if is_inside(self.hardware, place) {
            return (RBX, field_offset(self.hardware, place));
        }
        let distance = |base| i32::try_from(address(place).wrapping_sub(base) as i64).ok();
        if let Some(offset) = self.address_in_rax.and_then(distance) {
            return (RAX, offset);
        }
        self.asm.constant(RAX, address(place));
        self.address_in_rax = Some(address(place));
        (RAX, 0)
    }

    fn compare(&mut self, (base, offset): (u8, i32), value: u64) {
        match self.literal_or_to_rcx(value) {
            Some(value) => asm!(self.asm; cmp QWORD [Rq(base) + offset], value),
            None => asm!(self.asm; cmp [Rq(base) + offset], rcx),
        }
    }

    fn set(&mut self, (base, offset): (u8, i32), value: u64) {
        match self.literal_or_to_rcx(value) {
            Some(value) => asm!(self.asm; mov QWORD [Rq(base) + offset], value),
            None => asm!(self.asm; mov [Rq(base) + offset], rcx),
        }
    }

    fn literal_or_to_rcx(&mut self, value: u64) -> Option<i32> {
        let literal = i32::try_from(value).ok();
        if literal.is_none() {
            self.asm.constant(RCX, value);
            self.delay_in_rcx = None;
        }
        literal
    }

    fn cycle_to_rcx(&mut self, delay: i32) {
        match self.delay_in_rcx.replace(delay) {
            Some(held) if held == delay => {}
            Some(held) => asm!(self.asm; add rcx, delay - held),
            None => {
                asm!(self.asm; mov rcx, [BYTE rsp + field!(cycle)]; add rcx, self.cycle + delay)
            }
        }
    }

    fn top_to_rax(&mut self, top: &u32, ring: &[u64]) {
        let (base, offset) = self.reach(&ring[0]);
        asm!(self.asm
            ; mov ecx, [rbx + field_offset(self.hardware, top)]
            ; and ecx, ring.len() as i32 - 1
            ; lea rax, [Rq(base) + rcx * 8 + offset]
        );
        (self.address_in_rax, self.delay_in_rcx) = (None, None);
    }
}
