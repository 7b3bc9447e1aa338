//! An exact simulator of SimpleScalar's `sim-outorder` timing model.

pub mod command;
pub mod core;
pub mod guest;
pub mod isa;
pub mod log;
pub mod options;
pub mod program;
pub mod report;
mod memo;
pub mod run;
pub mod system;
