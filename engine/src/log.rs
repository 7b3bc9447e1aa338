//! Where the simulator's own messages go.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

/// A program can ask for endless unsupported calls, each with a warning of its own.
const MAX_WARNINGS: usize = 100;

/// A destination with several writers, as standard error is for the simulator and the program.
#[derive(Clone)]
pub struct Sink(Rc<RefCell<dyn Write>>);

impl Sink {
    pub fn new(writer: impl Write + 'static) -> Self {
        Self(Rc::new(RefCell::new(writer)))
    }

    /// A sink, and the bytes that it has been given.
    pub fn in_memory() -> (Self, Rc<RefCell<Vec<u8>>>) {
        let bytes = Rc::new(RefCell::new(Vec::new()));
        (Self(bytes.clone()), bytes)
    }

    /// Writes all of `bytes` now, so that writers stay in order.
    pub fn send(&self, bytes: &[u8]) -> io::Result<()> {
        let mut writer = self.0.borrow_mut();
        writer.write_all(bytes).and_then(|()| writer.flush())
    }
}

/// Prints each warning once, and keeps them for the JSON results.
#[derive(Clone)]
pub struct Log {
    sink: Sink,
    warnings: Rc<RefCell<Vec<String>>>,
}

impl Log {
    pub fn new(sink: Sink) -> Self {
        Self { sink, warnings: Rc::default() }
    }

    pub fn silent() -> Self {
        Self::new(Sink::new(io::sink()))
    }

    pub fn warn(&self, message: impl Into<String>) {
        let (message, mut warnings) = (message.into(), self.warnings.borrow_mut());
        if warnings.len() < MAX_WARNINGS && !warnings.contains(&message) {
            // A log that cannot be written is reported with the statistics.
            _ = self.sink.send(format!("warning: {message}\n").as_bytes());
            warnings.push(message);
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        self.warnings.borrow().clone()
    }
}
