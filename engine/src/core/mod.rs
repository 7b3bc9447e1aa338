//! When things happen: the pipeline, caches and predictors. Nothing here names an instruction set.
//!
//! The [`pipeline`] never sees a value or a data address. It sends [`request`]s, and the
//! [`hardware`] answers them.

pub mod cache;
pub mod hardware;
pub mod machine;
pub mod observer;
pub mod pipeline;
pub mod predictor;
pub mod request;
pub(crate) mod ring;
pub mod shortcut;
pub mod statistics;
