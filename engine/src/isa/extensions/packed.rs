//! Arithmetic on the two 32-bit halves of a register, after MMX. Like MMX, it has no rotate.

use super::{Extension, OWN_UNIT};
use crate::isa::alpha::format::{OPERATE, RA, RB, RC, operate};
use crate::isa::row::{computes, row};

#[rustfmt::skip]
pub const EXTENSION: Extension = Extension {
    name: "packed",
    summary: "add and shift both 32-bit halves of a register",
    latency: 1,
    units: 4,
    extra_registers: 0,
    alpha: &[
        row(operate(0x01, 0x08), "paddl", OWN_UNIT, &[RC, RA, RB], computes!(add)),
        row(operate(0x01, 0x09), "pslll", OWN_UNIT, OPERATE, computes!(|x, y| shift(x, y, u32::checked_shl))),
        row(operate(0x01, 0x0A), "psrll", OWN_UNIT, OPERATE, computes!(|x, y| shift(x, y, u32::checked_shr))),
    ],
    pisa: &[],
};

fn add(x: u64, y: u64) -> u64 {
    by_halves(|at| ((x >> at) as u32).wrapping_add((y >> at) as u32))
}

/// Both halves move by the one count. From 32 up, nothing is left.
fn shift(value: u64, count: u64, direction: fn(u32, u32) -> Option<u32>) -> u64 {
    by_halves(|at| direction((value >> at) as u32, count.min(32) as u32).unwrap_or(0))
}

fn by_halves(half_at: impl Fn(u32) -> u32) -> u64 {
    u64::from(half_at(0)) | u64::from(half_at(32)) << 32
}
