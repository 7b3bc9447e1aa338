//! Programs and machines made up for testing: by hand, or at random from a seed.

mod assembler;
mod ecoff;
mod instructions;
mod machine;
mod stream;
mod values;

pub use assembler::{Architecture, Assembler, LITERAL};
pub use machine::{random_additions, random_machine};
pub use stream::{Stream, random_stream};

use fastrand::Rng;

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.u32(..choices.len() as u32) as usize]
}

/// True once in so many calls.
fn one_in(rng: &mut Rng, calls: u32) -> bool {
    rng.u32(..calls) == 0
}
