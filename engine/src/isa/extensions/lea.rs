//! Addition of three registers, after x86's `lea`, which adds two and a constant.

use super::{Extension, OWN_UNIT};
use crate::guest::Cpu;
use crate::isa::operand::Operand;
use crate::isa::row::{Does, row};
use crate::isa::{Form, Inst, alpha, pisa};

/// The third source lies where the literal, its flag and the top bit of the function would.
const ALPHA: &[Operand] = {
    use alpha::format::{INTEGERS, RA, RB, RC};
    &[RC, RA, RB, Operand::Register(INTEGERS, 11)]
};

/// The third source takes the place of the shift amount.
const PISA: &[Operand] = {
    use pisa::format::{INTEGERS, RD, RS, RT};
    &[RD, RS, RT, Operand::Register(INTEGERS, 32)]
};

macro_rules! sum_as {
    ($form:ident) => {
        Does::Call(|cpu, inst| {
            cpu.regs[inst.dst] = Form::$form.apply(sum(cpu, inst));
            Ok(())
        })
    };
}

pub const EXTENSION: Extension = Extension {
    name: "lea",
    summary: "add three registers",
    latency: 1,
    units: 4,
    extra_registers: 0,
    alpha: &[
        row(alpha::format::operate(0x02, 0), "add3l", OWN_UNIT, ALPHA, sum_as!(SignExtended32)),
        row(alpha::format::operate(0x02, 1), "add3q", OWN_UNIT, ALPHA, sum_as!(Full)),
    ],
    pisa: &[row(pisa::format::extension(3), "add3", OWN_UNIT, PISA, sum_as!(ZeroExtended32))],
};

fn sum(cpu: &Cpu, inst: &Inst) -> u64 {
    inst.timing.reads.iter().fold(0, |sum, &reg| sum.wrapping_add(cpu.regs[reg]))
}
