//! The fields of Alpha's instruction formats.

use crate::isa::Reg;
use crate::isa::operand::{Field, File, Operand};

pub const INTEGERS: File = File { prefix: 'r', first: 0, zero: Some(31), names_per_register: 1 };
pub const FLOATS: File = File { prefix: 'f', first: 32, zero: Some(31), names_per_register: 1 };
pub const FPCR: Reg = 64;
/// The thread pointer.
pub const UNIQUE: Reg = 65;

pub const NONE: Operand = Operand::None;
pub const RA: Operand = Operand::Register(INTEGERS, 21);
pub const RB: Operand = Operand::Register(INTEGERS, 16);
pub const RB_OR_LITERAL: Operand = Operand::RegisterOrLiteral(INTEGERS, 16);
pub const RC: Operand = Operand::Register(INTEGERS, 0);
pub const FA: Operand = Operand::Register(FLOATS, 21);
pub const FB: Operand = Operand::Register(FLOATS, 16);
pub const FC: Operand = Operand::Register(FLOATS, 0);
pub const DISPLACEMENT: Operand = Operand::Signed(Field::new(0, 16));
pub const TARGET: Operand = Operand::Relative(Field::new(0, 21));

pub const MEMORY: &[Operand] = &[RA, RB, DISPLACEMENT];
pub const FP_MEMORY: &[Operand] = &[FA, RB, DISPLACEMENT];
pub const OPERATE: &[Operand] = &[RC, RA, RB_OR_LITERAL];
pub const FP_OPERATE: &[Operand] = &[FC, FA, FB];
pub const FP_UNARY: &[Operand] = &[FC, FB];

/// The code of an instruction that its opcode alone selects.
pub const fn opcode(opcode: u64) -> u64 {
    opcode << 26
}

/// The code of an instruction with a function number from bit 5 up.
pub const fn operate(major: u64, function: u64) -> u64 {
    opcode(major) | function << 5
}

/// Where SimpleScalar looks for the function number of an opcode.
pub const fn function_field(opcode: u64) -> Field {
    match opcode {
        0x00 => Field::new(0, 8),
        0x10..=0x12 | 0x17 | 0x1C => Field::new(5, 7),
        0x13 | 0x14 | 0x16 => Field::new(5, 6),
        0x18 => Field::new(8, 8),
        0x1A => Field::new(14, 2),
        _ => Field::new(0, 0),
    }
}
