//! Floating point as SimpleScalar gets it from an x86-64 host, whatever our own host is.
//!
//! Values are bit patterns. IEEE 754 leaves open which NaN an operation gives, and programs
//! can see the bits.

/// A 64-bit operation. A NaN result is the first NaN operand, or else the default NaN.
#[inline(always)]
pub fn double(x: u64, y: u64, operation: impl Fn(f64, f64) -> f64) -> u64 {
    let result = operation(f64::from_bits(x), f64::from_bits(y));
    if !result.is_nan() {
        return result.to_bits();
    }
    let nan = [x, y].into_iter().find(|&bits| f64::from_bits(bits).is_nan());
    nan.unwrap_or(0xFFF << 52) | 1 << 51
}

/// The same for 32 bits.
#[inline(always)]
pub fn single(x: u32, y: u32, operation: impl Fn(f32, f32) -> f32) -> u32 {
    let result = operation(f32::from_bits(x), f32::from_bits(y));
    if !result.is_nan() {
        return result.to_bits();
    }
    let nan = [x, y].into_iter().find(|&bits| f32::from_bits(bits).is_nan());
    nan.unwrap_or(0x1FF << 23) | 1 << 22
}

/// Rounds a double to a single. A NaN is quieted and keeps the top of its payload.
pub fn narrow(bits: u64) -> u32 {
    match f64::from_bits(bits) {
        nan if nan.is_nan() => {
            (bits >> 32) as u32 & 1 << 31 | 0x1FF << 22 | (bits >> 29) as u32 & 0x3F_FFFF
        }
        value => (value as f32).to_bits(),
    }
}

pub fn widen(bits: u32) -> u64 {
    match f32::from_bits(bits) {
        nan if nan.is_nan() => {
            u64::from(bits >> 31) << 63 | 0xFFF << 51 | u64::from(bits & 0x3F_FFFF) << 29
        }
        value => f64::from(value).to_bits(),
    }
}

/// Truncates to a signed integer of `bits` bits. What does not fit gives the most negative one.
pub fn truncate(value: f64, bits: u32) -> u64 {
    let limit = 1_u64 << (bits - 1);
    if value.abs() < limit as f64 { value as i64 as u64 } else { limit.wrapping_neg() }
}
