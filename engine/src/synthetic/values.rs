//! Numbers at which arithmetic tends to go wrong.

use fastrand::Rng;

use super::{one_in, pick};

const DOUBLES: [f64; 12] = [
    0.0,
    1.0,
    0.1,
    2.5,
    2147483648.0,
    9223372036854775808.0,
    1e-40,
    5e-324,
    f64::MIN_POSITIVE,
    f64::MAX,
    f64::INFINITY,
    f64::from_bits(0x7FF4_0000_2000_0001),
];

/// Eight bytes that are interesting as an integer, a double or two singles.
pub fn edge_value(rng: &mut Rng) -> u64 {
    match rng.u32(..6) {
        0 => rng.u64(..),
        1 => edge_number(rng, 64),
        2 => edge_number(rng, 32) << 32 | edge_number(rng, 32),
        3 => pick(rng, &DOUBLES).to_bits() | u64::from(rng.bool()) << 63,
        4 => edge_single(rng) << 32 | edge_single(rng),
        _ => (f64::from(rng.i32(..)) / f64::from(rng.u16(1..))).to_bits(),
    }
}

/// A number of `bits` bits, most often next to a power of two or its negative.
pub fn edge_number(rng: &mut Rng, bits: u8) -> u64 {
    let power = match rng.u32(..4) {
        0 => 0,
        1 => 1 << (bits - 1),
        2 => 1 << rng.u8(..bits),
        _ => rng.u64(..),
    };
    let near = power.wrapping_add(rng.i64(-2..=2) as u64);
    (if one_in(rng, 4) { near.wrapping_neg() } else { near }) & u64::MAX >> (64 - bits)
}

fn edge_single(rng: &mut Rng) -> u64 {
    let value = pick(rng, &DOUBLES);
    let bits = if value.is_nan() { 0x7FA0_0001 } else { (value as f32).to_bits() };
    u64::from(bits) | u64::from(rng.bool()) << 31
}
