//! Reserved encodings that SimpleScalar runs as other instructions.
//!
//! Compilers never emit them, but the text holds read-only data, and wrong paths run into it.

use super::format::{function_field, operate};
use super::{find, rows};
use crate::isa::operand::LITERAL_FLAG;
use crate::isa::row::Row;

/// An opcode, a function, and what that function and the following ones stand for.
/// `#` marks the literal form.
#[rustfmt::skip]
pub const ALIASES: &[(u64, u64, &[&str])] = &[
    (0x10, 0x6E, &["addl", "addl#", "s4addl", "s4addl#", "subl", "subl#", "s4subl", "s4subl#",
                   "cmpbge", "cmpbge#", "s8addl", "s8addl#", "s8subl", "s8subl#",
                   "cmpult", "cmpult#", "addq", "addq#"]),
    (0x11, 0x6D, &["and", "and#", "bic", "bic#", "cmovlbs", "cmovlbs#", "cmovlbc", "cmovlbc#",
                   "bis", "bis#", "cmoveq", "cmoveq#", "cmovne", "cmovne#", "ornot", "ornot#",
                   "xor", "xor#", "cmovlt"]),
    (0x12, 0x7B, &["mskbl", "mskbl#", "extbl", "extbl#", "insbl"]),
    (0x13, 0x31, &["mull", "mull#", "mulq", "mulq#", "umulh", "umulh#"]),
    (0x13, 0x3B, &["itofs"]),
    (0x14, 0x2C, &["adds", "subs", "muls", "divs"]),
    (0x17, 0x31, &["trapb"]),
    (0x17, 0x35, &["excb"]),
    (0x17, 0x71, &["mb"]),
    (0x17, 0x75, &["wmb"]),
    (0x18, 0xF9, &["jmp", "jsr", "ret", "jsr_coroutine", "sextb#", "sextw#"]),
    (0x1C, 0x79, &["minsb8", "minsb8#", "minsw4", "minsw4#", "minub8", "minub8#", "minuw4"]),
];

/// PAL functions from here up run as the functions of opcode 10.
const FIRST_ARITHMETIC_PAL_CALL: u64 = 0xA0;

/// The row that a reserved encoding stands for, and an encoding to take its operands from.
pub fn resolve(encoding: u64) -> Option<(&'static Row, u64)> {
    let opcode = encoding >> 26;
    let function = function_field(opcode).get(encoding);
    if opcode == 0 {
        let function = function.checked_sub(FIRST_ARITHMETIC_PAL_CALL)?;
        return Some((find(operate(0x10, function))?, encoding));
    }
    let name = ALIASES
        .iter()
        .filter(|alias| alias.0 == opcode)
        .find_map(|(_, first, names)| names.get(function.checked_sub(*first)? as usize))?;
    let (mnemonic, encoding) = match name.strip_suffix('#') {
        Some(mnemonic) => (mnemonic, encoding | LITERAL_FLAG),
        None => (*name, encoding & !LITERAL_FLAG),
    };
    Some((rows().find(|row| row.mnemonic == mnemonic)?, encoding))
}
