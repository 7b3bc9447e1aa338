//! Rotation in one instruction, where Alpha and PISA need three or more.

use super::{Extension, OWN_UNIT};
use crate::isa::alpha::format::{OPERATE, operate};
use crate::isa::pisa::format::{RD, RS, RT, SHIFT, extension};
use crate::isa::row::{computes, row};

#[rustfmt::skip]
pub const EXTENSION: Extension = Extension {
    name: "rotate",
    summary: "rotate left, by a register or a constant",
    latency: 1,
    units: 4,
    extra_registers: 0,
    alpha: &[
        row(operate(0x01, 0x00), "roll", OWN_UNIT, OPERATE, computes!(|x, y| rotate32(x, y) as i32 as u64)),
        row(operate(0x01, 0x01), "rolq", OWN_UNIT, OPERATE, computes!(|x, y| x.rotate_left(y as u32))),
    ],
    pisa: &[
        row(extension(1), "rol",  OWN_UNIT, &[RD, RT, SHIFT], computes!(|x, y| rotate32(x, y).into())),
        row(extension(2), "rolv", OWN_UNIT, &[RD, RT, RS],    computes!(|x, y| rotate32(x, y).into())),
    ],
};

fn rotate32(value: u64, count: u64) -> u32 {
    (value as u32).rotate_left(count as u32)
}
