//! An exact simulator of SimpleScalar's `sim-outorder` timing model.

pub mod core;
pub mod guest;
pub mod isa;
pub mod run;
