//! The fields of a PISA instruction. Its second word is the upper half of the encoding.

use crate::isa::Reg;
use crate::isa::operand::{Field, File, Operand};

pub const INTEGERS: File = File { prefix: 'r', first: 0, zero: Some(0), names_per_register: 1 };
/// An even and an odd name share a register, the even one in the low half.
pub const FLOATS: File = File { prefix: 'f', first: 32, zero: None, names_per_register: 2 };
pub const HI: Reg = 48;
pub const LO: Reg = 49;
/// The floating-point condition.
pub const FCC: Reg = 50;

pub const NONE: Operand = Operand::None;
pub const RS: Operand = Operand::Register(INTEGERS, 56);
pub const RT: Operand = Operand::Register(INTEGERS, 48);
pub const RD: Operand = Operand::Register(INTEGERS, 40);
/// An even register and the next. Only the even one carries dependences.
pub const RT_PAIR: Operand = Operand::EvenRegister(INTEGERS, 48);
pub const FS: Operand = Operand::EvenRegister(FLOATS, 56);
pub const FT: Operand = Operand::EvenRegister(FLOATS, 48);
pub const FD: Operand = Operand::EvenRegister(FLOATS, 40);
pub const FS_HALF: Operand = Operand::Register(FLOATS, 56);
pub const FT_HALF: Operand = Operand::Register(FLOATS, 48);
pub const SHIFT: Operand = Operand::Unsigned(Field::new(32, 8));
pub const SIGNED: Operand = Operand::Signed(Field::new(32, 16));
pub const UNSIGNED: Operand = Operand::Unsigned(Field::new(32, 16));
pub const UPPER: Operand = Operand::Upper(Field::new(32, 16));
pub const BRANCH_TARGET: Operand = Operand::Relative(Field::new(32, 16));
pub const JUMP_TARGET: Operand = Operand::Absolute(Field::new(32, 26));

/// The code of extension instruction `number`, from 1 to 255, as it lies in memory.
///
/// Loading replaces an unknown opcode by zero, but keeps the byte after it. In a file, the
/// opcode is therefore any unknown one; by convention, 0xFF.
pub const fn extension(number: u8) -> u64 {
    (number as u64) << 8
}
