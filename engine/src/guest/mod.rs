//! The state that a program can see: registers, memory and the operating system.

mod code;
mod cpu;
mod memory;
mod process;

pub use code::{Code, Decoded, InstId};
pub use cpu::{Cpu, Fault, Registers};
pub use memory::{CHUNK_BITS, DEFAULT_MEMORY_LIMIT, Memory, Region};
pub use process::{CallSite, Ending, Process, RunError, System};
