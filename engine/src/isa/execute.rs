//! The meaning of the common operations.

use super::{Inst, Op, byte_mask};
use crate::guest::{Cpu, Fault};

/// Executes anything but a system call, and returns the next PC.
#[inline(always)]
pub fn execute(cpu: &mut Cpu, inst: &Inst) -> Result<u64, Fault> {
    let x = cpu.regs[inst.a];
    let y = cpu.regs[inst.b].wrapping_add(inst.imm);
    let byte_shift = 8 * (y % 8);
    let address = x.wrapping_add(y) & cpu.address_mask;
    let fall_through = inst.pc.wrapping_add(cpu.inst_size);
    let jump = |cpu: &mut Cpu, target| {
        cpu.regs[inst.dst] = fall_through;
        Ok(target)
    };
    cpu.regs[inst.dst] = match inst.op {
        Op::Nop | Op::Unknown | Op::Syscall => return Ok(fall_through),
        Op::Call => {
            cpu.next_pc = fall_through;
            cpu.last_address = 0;
            return (inst.meaning)(cpu, inst).map(|()| cpu.next_pc);
        }

        Op::Add { scale, form } => form.apply((x << scale).wrapping_add(y)),
        Op::Sub { scale, form } => form.apply((x << scale).wrapping_sub(y)),
        Op::Mul(form) => form.apply(x.wrapping_mul(y)),
        Op::And => x & y,
        Op::Or => x | y,
        Op::Xor => x ^ y,
        Op::AndNot => x & !y,
        Op::OrNot => x | !y,
        Op::XorNot => x ^ !y,
        Op::Nor32 => u64::from(!(x | y) as u32),
        Op::Shl => x.wrapping_shl(y as u32),
        Op::Shr => x.wrapping_shr(y as u32),
        Op::Sar => (x as i64).wrapping_shr(y as u32) as u64,
        Op::Shl32 => u64::from((x as u32).wrapping_shl(y as u32)),
        Op::Shr32 => u64::from((x as u32).wrapping_shr(y as u32)),
        Op::Sar32 => u64::from((x as i32).wrapping_shr(y as u32) as u32),
        Op::Equal => u64::from(x == y),
        Op::Less => u64::from((x as i64) < y as i64),
        Op::LessOrEqual => u64::from(x as i64 <= y as i64),
        Op::LessUnsigned => u64::from(x < y),
        Op::LessOrEqualUnsigned => u64::from(x <= y),
        Op::Less32 => u64::from((x as i32) < y as i32),
        Op::ExtractLow(bytes) => (x >> byte_shift) & byte_mask(bytes),
        Op::ExtractHigh(bytes) => (x << ((64 - byte_shift) % 64)) & byte_mask(bytes),
        Op::InsertLow(bytes) => (x & byte_mask(bytes)) << byte_shift,
        Op::MaskLow(bytes) => x & !(byte_mask(bytes) << byte_shift),
        Op::MoveIf(test) => [cpu.regs[inst.dst], y][usize::from(test.passes(x))],

        Op::Load { size } => cpu.load(address, size)?,
        Op::LoadSigned { size, form } => {
            let unused = 64 - 8 * size;
            form.apply((((cpu.load(address, size)? << unused) as i64) >> unused) as u64)
        }
        Op::LoadRounded => cpu.load(address & !7, 8)?,
        Op::Store { size } => {
            return cpu.store(address, size, cpu.regs[inst.dst]).map(|()| fall_through);
        }
        Op::StoreRounded => {
            return cpu.store(address & !7, 8, cpu.regs[inst.dst]).map(|()| fall_through);
        }

        Op::BranchIf(test) => {
            return Ok(if test.passes(x ^ cpu.regs[inst.b]) { inst.imm } else { fall_through });
        }
        Op::Jump => return jump(cpu, inst.imm),
        Op::JumpAligned if x & (cpu.inst_size - 1) != 0 => return Err(Fault::Alignment),
        Op::JumpAligned | Op::JumpRounded => return jump(cpu, x & !(cpu.inst_size - 1)),
    };
    Ok(fall_through)
}
