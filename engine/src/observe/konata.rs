//! A trace for the Konata pipeline viewer, in its log format "Kanata 0004".
//!
//! The stages are F (in the fetch queue), Ds (waiting in the window), X (executing, or computing
//! an address), Mw (an access waiting for stores, data or a port), M (a load's access) and Cm
//! (waiting to commit). Only instructions fetched within the range are shown.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::disassemble;
use super::latencies::Latencies;
use super::trace::{Flight, Format, Step};
use crate::core::observer::View;
use crate::isa::{Kind, Reg, SINK};

#[derive(Default)]
pub struct Konata {
    has_begun: bool,
    /// Konata numbers instructions without gaps. These are the numbers of those in flight, by id.
    numbers: FxHashMap<u64, u64>,
    shown: u64,
    retired: u64,
    /// The outputs of dispatched instructions that have yet to complete, oldest first.
    awaited: Vec<(Reg, u64)>,
}

impl Konata {
    fn end(&mut self, out: &mut dyn Write, id: u64, number: u64, flushed: bool) -> io::Result<()> {
        self.numbers.remove(&id);
        self.awaited.retain(|&(_, producer)| producer != number);
        writeln!(out, "R\t{number}\t{}\t{}", self.retired, u8::from(flushed))?;
        self.retired += u64::from(!flushed);
        Ok(())
    }

    /// Draws an arrow from each instruction that the youngest in the window must wait for.
    fn link_to_producers(
        &mut self,
        out: &mut dyn Write,
        number: u64,
        view: &View,
    ) -> io::Result<()> {
        let window = &view.pipeline.window;
        let timing = window[window.tail.wrapping_sub(1)].timing;
        for input in timing.reads {
            if let Some((_, producer)) = self.awaited.iter().rfind(|output| output.0 == input) {
                writeln!(out, "W\t{number}\t{producer}\t0")?;
            }
        }
        let outputs = timing.writes.into_iter().filter(|&output| output != SINK);
        self.awaited.extend(outputs.map(|output| (output, number)));
        Ok(())
    }
}

impl Format for Konata {
    fn cycle(&mut self, out: &mut dyn Write, cycle: u64) -> io::Result<()> {
        match std::mem::replace(&mut self.has_begun, true) {
            false => writeln!(out, "Kanata\t0004\nC=\t{cycle}"),
            true => writeln!(out, "C\t1"),
        }
    }

    fn step(
        &mut self,
        out: &mut dyn Write,
        step: Step,
        it: &Flight,
        view: &View,
    ) -> io::Result<()> {
        if step == Step::Fetched {
            self.numbers.insert(it.id, self.shown);
            self.shown += 1;
        }
        let Some(&number) = self.numbers.get(&it.id) else { return Ok(()) };
        let stage = match step {
            Step::Fetched => {
                writeln!(out, "I\t{number}\t{}\t0", it.id)?;
                let text = disassemble(it.pc, it.encoding, view);
                writeln!(out, "L\t{number}\t0\t{:x}: {text}", it.pc)?;
                "F"
            }
            Step::Dispatched { .. } if it.kind == Kind::Dropped => {
                return self.end(out, it.id, number, view.pipeline.mispredicted.is_some());
            }
            Step::Dispatched { .. } => {
                self.link_to_producers(out, number, view)?;
                "Ds"
            }
            Step::Issued { access: false } => "X",
            Step::Issued { access: true } => {
                let Latencies { cache, tlb, .. } = Latencies::of_data(view);
                writeln!(out, "L\t{number}\t1\tcache: {cache} cycles, TLB: {tlb} cycles")?;
                "M"
            }
            Step::Completed { access: false, .. } if it.kind.is_memory() => "Mw",
            Step::Completed { recovered, .. } => {
                if recovered {
                    writeln!(out, "L\t{number}\t1\tmispredicted")?;
                }
                self.awaited.retain(|&(_, producer)| producer != number);
                "Cm"
            }
            Step::Committed => return self.end(out, it.id, number, false),
            Step::Squashed | Step::Discarded => return self.end(out, it.id, number, true),
        };
        writeln!(out, "S\t{number}\t0\t{stage}")
    }
}
