//! When things happen: the pipeline, caches and predictors. Nothing here names an instruction set.

pub mod machine;
pub mod statistics;
