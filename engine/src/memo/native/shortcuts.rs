//! The predictor's shortcuts as machine code.

use super::assembler::{self, Assembler, BIAS, Jump, RAX, RCX, asm, field};
use super::requests::{Emitted, Inliner};
use super::runtime::Frame;
use crate::core::hardware::Hardware;
use crate::core::predictor::{Change, Condition, STRONGLY_TAKEN, Shortcut};

fn address<T>(place: &T) -> u64 {
    std::ptr::from_ref(place).expose_provenance() as u64
}

impl Inliner<'_> {
    pub(super) fn shortcut(
        &self,
        asm: &mut Assembler,
        shortcut: Option<Shortcut>,
        branch: u32,
        unusual: &mut Vec<Jump>,
    ) -> Emitted {
        let Some(Shortcut { conditions, changes }) = shortcut else {
            return Emitted::Nothing;
        };
        conditions.into_iter().flatten().for_each(|it| self.require(asm, it, unusual));
        changes.into_iter().flatten().for_each(|it| self.change(asm, it, branch));
        asm.in_rax = None;
        Emitted::Guarded
    }

    fn require(&self, asm: &mut Assembler, condition: Condition, unusual: &mut Vec<Jump>) {
        let mut require_word = |asm: &mut Assembler, offset: i8, value: u64| {
            match i32::try_from(value) {
                Ok(value) => asm!(asm; cmp QWORD [BYTE rax + offset], value),
                Err(_) => asm!(asm; mov rcx, QWORD value as i64; cmp [BYTE rax + offset], rcx),
            }
            unusual.push(asm.jump_if(assembler::Condition::NotEqual));
        };
        match condition {
            Condition::Reached { counter, level, has } => {
                asm.constant(RAX, address(counter));
                asm!(asm; cmp BYTE [rax], level as i8);
                unusual.push(asm.jump_if(assembler::Condition::GreaterOrEqual.negated_if(has)));
            }
            Condition::Words(words, first, second) => {
                asm.constant(RAX, address(words));
                require_word(asm, 0, first);
                second.into_iter().for_each(|second| require_word(asm, 8, second));
            }
            Condition::OnTop { top, ring, value } => {
                self.top_to_rax(asm, top, ring);
                require_word(asm, 0, value);
            }
        }
    }

    fn change(&self, asm: &mut Assembler, change: Change, branch: u32) {
        match change {
            Change::Count(count) => asm!(asm; inc QWORD [rbx + self.field_offset(count)]),
            Change::Save(value, ring) => {
                asm!(asm; mov ecx, [BYTE rsp + field!(branch)]; add ecx, branch as i32; and ecx, ring.len() as i32 - 1);
                asm.constant(RAX, address(&ring[0]));
                asm!(asm; lea rcx, [rax + rcx * 4]; mov eax, [rbx + self.field_offset(value)]; mov [rcx], eax);
            }
            Change::Train { counter, up } => {
                // The carry says whether the counter is below the level compared.
                let (level, step) = if up { (STRONGLY_TAKEN as i8, 0) } else { (1, -1) };
                asm.constant(RAX, address(counter));
                asm!(asm; cmp BYTE [rax], level; adc BYTE [rax], step);
            }
            Change::Push { top, ring, value } => {
                asm!(asm; inc DWORD [rbx + self.field_offset(top)]);
                self.top_to_rax(asm, top, ring);
                asm.constant(RCX, value);
                asm!(asm; mov [rax], rcx);
            }
            Change::Pop { top } => asm!(asm; dec DWORD [rbx + self.field_offset(top)]),
        }
    }

    fn top_to_rax(&self, asm: &mut Assembler, top: &u32, ring: &[u64]) {
        asm!(asm; mov ecx, [rbx + self.field_offset(top)]; and ecx, ring.len() as i32 - 1);
        asm.constant(RAX, address(&ring[0]));
        asm!(asm; lea rax, [rax + rcx * 8]);
    }

    /// From `rbx` to a field that, like the registers, lies inside the hardware itself.
    pub(super) fn field_offset<T>(&self, field: &T) -> i32 {
        assert!(address(field).wrapping_sub(address(self.hardware)) < size_of::<Hardware>() as u64);
        address(field).wrapping_sub(address(&self.hardware.process.cpu.regs)) as i32 - BIAS
    }
}
