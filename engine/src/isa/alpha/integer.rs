//! Alpha's integer operate instructions.

use super::format::*;
use crate::isa::Form::{self, Full, SignExtended32 as Long};
use crate::isa::operand::Operand;
use crate::isa::row::Does::{self, Common};
use crate::isa::row::{Class, Row, computes, row};
use crate::isa::{Inst, Kind, Op, Sign, Test, Unit, ZERO, byte_mask};

pub const ADDQ: Does = add(0, Full);
pub const MULTIPLY: Class = Class(Kind::Plain, Unit::MULTIPLY);
const UNARY: &[Operand] = &[RC, NONE, RB_OR_LITERAL];
const UNARY_REGISTER: &[Operand] = &[RC, NONE, RB];

#[rustfmt::skip]
pub const ARITHMETIC: &[Row] = &[
    alu(0x10, 0x00, "addl",   add(0, Long)),
    alu(0x10, 0x02, "s4addl", add(2, Long)),
    alu(0x10, 0x09, "subl",   sub(0, Long)),
    alu(0x10, 0x0B, "s4subl", sub(2, Long)),
    alu(0x10, 0x0F, "cmpbge", computes!(bytes_at_least)),
    alu(0x10, 0x12, "s8addl", add(3, Long)),
    alu(0x10, 0x1B, "s8subl", sub(3, Long)),
    alu(0x10, 0x1D, "cmpult", Common(Op::LessUnsigned)),
    alu(0x10, 0x20, "addq",   ADDQ),
    alu(0x10, 0x22, "s4addq", add(2, Full)),
    alu(0x10, 0x29, "subq",   sub(0, Full)),
    alu(0x10, 0x2B, "s4subq", sub(2, Full)),
    alu(0x10, 0x2D, "cmpeq",  Common(Op::Equal)),
    alu(0x10, 0x32, "s8addq", add(3, Full)),
    alu(0x10, 0x3B, "s8subq", sub(3, Full)),
    alu(0x10, 0x3D, "cmpule", Common(Op::LessOrEqualUnsigned)),
    alu(0x10, 0x4D, "cmplt",  Common(Op::Less)),
    alu(0x10, 0x6D, "cmple",  Common(Op::LessOrEqual)),
    // SimpleScalar never traps on overflow.
    alu(0x10, 0x40, "addl/v", add(0, Long)),
    alu(0x10, 0x49, "subl/v", sub(0, Long)),
    alu(0x10, 0x60, "addq/v", add(0, Full)),
    alu(0x10, 0x69, "subq/v", sub(0, Full)),

    row(operate(0x13, 0x00), "mull",  MULTIPLY, OPERATE, Common(Op::Mul(Long))),
    row(operate(0x13, 0x20), "mulq",  MULTIPLY, OPERATE, Common(Op::Mul(Full))),
    row(operate(0x13, 0x30), "umulh", MULTIPLY, OPERATE, computes!(high_product)),
];

#[rustfmt::skip]
pub const LOGIC: &[Row] = &[
    alu(0x11, 0x00, "and",     Common(Op::And)),
    alu(0x11, 0x08, "bic",     Common(Op::AndNot)),
    alu(0x11, 0x20, "bis",     Common(Op::Or)),
    alu(0x11, 0x28, "ornot",   Common(Op::OrNot)),
    alu(0x11, 0x40, "xor",     Common(Op::Xor)),
    alu(0x11, 0x48, "eqv",     Common(Op::XorNot)),
    alu(0x11, 0x14, "cmovlbs", move_if(1, Sign::NotZero)),
    alu(0x11, 0x16, "cmovlbc", move_if(1, Sign::Zero)),
    alu(0x11, 0x24, "cmoveq",  move_if(64, Sign::Zero)),
    alu(0x11, 0x26, "cmovne",  move_if(64, Sign::NotZero)),
    alu(0x11, 0x44, "cmovlt",  move_if(64, Sign::Negative)),
    alu(0x11, 0x46, "cmovge",  move_if(64, Sign::NotNegative)),
    alu(0x11, 0x64, "cmovle",  move_if(64, Sign::NotPositive)),
    alu(0x11, 0x66, "cmovgt",  move_if(64, Sign::Positive)),
    // A 21264 with the BWX, FIX, CIX and MVI extensions.
    row(operate(0x11, 0x61), "amask",   Class::NO_UNIT, UNARY, computes!(|_, y| y & !0x107)),
    row(operate(0x11, 0x6C), "implver", Class::NO_UNIT, &[RC], computes!(|_, _| 2)),
];

#[rustfmt::skip]
pub const SHIFTS: &[Row] = &[
    alu(0x12, 0x34, "srl",    Common(Op::Shr)),
    alu(0x12, 0x39, "sll",    Common(Op::Shl)),
    alu(0x12, 0x3C, "sra",    Common(Op::Sar)),
    alu(0x12, 0x30, "zap",    computes!(|x, y| x & !chosen_bytes(y))).except(constant_mask::<0xFF>),
    alu(0x12, 0x31, "zapnot", computes!(|x, y| x & chosen_bytes(y))).except(constant_mask::<0>),
    alu(0x12, 0x06, "extbl",  Common(Op::ExtractLow(1))),
    alu(0x12, 0x16, "extwl",  Common(Op::ExtractLow(2))),
    alu(0x12, 0x26, "extll",  Common(Op::ExtractLow(4))),
    alu(0x12, 0x36, "extql",  Common(Op::ExtractLow(8))),
    alu(0x12, 0x5A, "extwh",  Common(Op::ExtractHigh(2))),
    alu(0x12, 0x6A, "extlh",  Common(Op::ExtractHigh(4))),
    alu(0x12, 0x7A, "extqh",  Common(Op::ExtractHigh(8))),
    alu(0x12, 0x0B, "insbl",  Common(Op::InsertLow(1))),
    alu(0x12, 0x1B, "inswl",  Common(Op::InsertLow(2))),
    alu(0x12, 0x2B, "insll",  Common(Op::InsertLow(4))),
    alu(0x12, 0x3B, "insql",  Common(Op::InsertLow(8))),
    alu(0x12, 0x57, "inswh",  computes!(insert_high::<2>)),
    alu(0x12, 0x67, "inslh",  computes!(insert_high::<4>)).except(literal_gives_zero),
    alu(0x12, 0x77, "insqh",  computes!(insert_high::<8>)),
    alu(0x12, 0x02, "mskbl",  Common(Op::MaskLow(1))),
    alu(0x12, 0x12, "mskwl",  Common(Op::MaskLow(2))),
    alu(0x12, 0x22, "mskll",  Common(Op::MaskLow(4))),
    alu(0x12, 0x32, "mskql",  Common(Op::MaskLow(8))),
    alu(0x12, 0x52, "mskwh",  computes!(|x, y| x & !insert_high::<2>(u64::MAX, y))),
    alu(0x12, 0x62, "msklh",  computes!(|x, y| x & !insert_high::<4>(u64::MAX, y))),
    alu(0x12, 0x72, "mskqh",  computes!(|x, y| x & !insert_high::<8>(u64::MAX, y))),
];

#[rustfmt::skip]
pub const MULTIMEDIA: &[Row] = &[
    unary(0x00, "sextb",  UNARY,          computes!(|_, y| y as i8 as u64)),
    unary(0x01, "sextw",  UNARY,          computes!(|_, y| y as i16 as u64)),
    unary(0x30, "ctpop",  UNARY_REGISTER, computes!(|_, y| y.count_ones().into())),
    unary(0x32, "ctlz",   UNARY_REGISTER, computes!(|_, y| y.leading_zeros().into())),
    unary(0x33, "cttz",   UNARY_REGISTER, computes!(|_, y| y.trailing_zeros().into())),
    unary(0x34, "unpkbw", UNARY_REGISTER, computes!(|_, y| respace_bytes(y, 8, 16))),
    unary(0x35, "unpkbl", UNARY_REGISTER, computes!(|_, y| respace_bytes(y, 8, 32))),
    unary(0x36, "pkwb",   UNARY_REGISTER, computes!(|_, y| respace_bytes(y, 16, 8))),
    unary(0x37, "pklb",   UNARY_REGISTER, computes!(|_, y| respace_bytes(y, 32, 8))),
    row(operate(0x1C, 0x31), "perr", Class::ALU, &[RC, RA, RB], computes!(pixel_error)),
    alu(0x1C, 0x38, "minsb8", computes!(|x, y| choose_lanes(x, y, 8, 1 << 7, u64::min))),
    alu(0x1C, 0x39, "minsw4", computes!(|x, y| choose_lanes(x, y, 16, 1 << 15, u64::min))),
    alu(0x1C, 0x3A, "minub8", computes!(|x, y| choose_lanes(x, y, 8, 0, u64::min))),
    alu(0x1C, 0x3B, "minuw4", computes!(|x, y| choose_lanes(x, y, 16, 0, u64::min))),
    alu(0x1C, 0x3C, "maxub8", computes!(|x, y| choose_lanes(x, y, 8, 0, u64::max))),
    alu(0x1C, 0x3D, "maxuw4", computes!(|x, y| choose_lanes(x, y, 16, 0, u64::max))),
    alu(0x1C, 0x3E, "maxsb8", computes!(|x, y| choose_lanes(x, y, 8, 1 << 7, u64::max))),
    alu(0x1C, 0x3F, "maxsw4", computes!(|x, y| choose_lanes(x, y, 16, 1 << 15, u64::max))),
];

pub const fn alu(major: u64, function: u64, mnemonic: &'static str, does: Does) -> Row {
    row(operate(major, function), mnemonic, Class::ALU, OPERATE, does)
}

const fn unary(function: u64, name: &'static str, operands: &'static [Operand], does: Does) -> Row {
    row(operate(0x1C, function), name, Class::ALU, operands, does)
}

const fn add(scale: u8, form: Form) -> Does {
    Common(Op::Add { scale, form })
}

const fn sub(scale: u8, form: Form) -> Does {
    Common(Op::Sub { scale, form })
}

const fn move_if(bits: u8, sign: Sign) -> Does {
    Common(Op::MoveIf(Test { bits, sign }))
}

/// Compilers zero-extend with `zapnot` all the time, so it is worth running in line.
fn constant_mask<const INVERT: u64>(inst: &mut Inst, _: u64) {
    if inst.b == ZERO {
        (inst.op, inst.imm) = (Op::And, chosen_bytes(inst.imm ^ INVERT));
    }
}

/// A bug of SimpleScalar's, which breaks gcc's byte swaps.
fn literal_gives_zero(inst: &mut Inst, _: u64) {
    if inst.b == ZERO {
        (inst.op, inst.imm) = (Op::And, 0);
    }
}

/// A mask of the bytes whose bits are set in the low byte of `choice`.
fn chosen_bytes(choice: u64) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|byte| if choice >> byte & 1 == 1 { 0xFF } else { 0 }))
}

fn bytes_at_least(x: u64, y: u64) -> u64 {
    let (x, y) = (x.to_le_bytes(), y.to_le_bytes());
    (0..8).map(|byte| u64::from(x[byte] >= y[byte]) << byte).sum()
}

fn high_product(x: u64, y: u64) -> u64 {
    ((u128::from(x) * u128::from(y)) >> 64) as u64
}

/// The part of a `BYTES`-wide value that spills into the next quadword at byte `offset`.
pub fn insert_high<const BYTES: u8>(value: u64, offset: u64) -> u64 {
    (u128::from(value & byte_mask(BYTES)) << (8 * (offset % 8)) >> 64) as u64
}

/// Moves bytes that lie `from` bits apart so that they lie `to` bits apart.
fn respace_bytes(value: u64, from: u32, to: u32) -> u64 {
    (0..64 / from.max(to)).map(|lane| (value >> (lane * from) & 0xFF) << (lane * to)).sum()
}

fn pixel_error(x: u64, y: u64) -> u64 {
    x.to_le_bytes().into_iter().zip(y.to_le_bytes()).map(|(x, y)| u64::from(x.abs_diff(y))).sum()
}

/// Chooses lane by lane. Flipping `sign` makes signed lanes compare as unsigned ones.
fn choose_lanes(x: u64, y: u64, bits: usize, sign: u64, choose: fn(u64, u64) -> u64) -> u64 {
    let lane = |value: u64, at: usize| (value >> at & ((1 << bits) - 1)) ^ sign;
    (0..64).step_by(bits).map(|at| (choose(lane(x, at), lane(y, at)) ^ sign) << at).sum()
}
