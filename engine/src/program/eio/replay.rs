//! System calls answered from a trace, and checked against it.

use std::ops::Range;

use super::set_break;
use super::syntax::Terms;
use crate::guest::{CallSite, Cpu, Ending, RunError, System};
use crate::isa::Reg;
use crate::log::Sink;
use crate::program::{LoadError, Target, refused};
use crate::system::register::*;
use crate::system::{Console, OutputBudget, SIGRETURN, Ultrix, restore_context};

const EXIT: u64 = 1;
const WRITE: u64 = 4;
/// The position of a checkpoint from before the first system call.
const BEFORE_ANY_CALL: u64 = u64::MAX;

pub struct Replay {
    terms: Terms,
    target: Target,
    /// The registers that a call can see and change. The first holds its number.
    registers: Range<Reg>,
    first_argument: Reg,
    /// For descriptors 1 and 2.
    streams: [Sink; 2],
    output: OutputBudget,
}

/// Ends the run.
struct Stop(Ending);

impl From<LoadError> for Stop {
    fn from(error: LoadError) -> Self {
        stop(format!("the EIO trace {error}"))
    }
}

fn stop(message: String) -> Stop {
    Stop(Ending::Error(RunError::System(message)))
}

impl System for Replay {
    fn call(&mut self, cpu: &mut Cpu, site: CallSite) -> Result<(), Ending> {
        let (number, argument) = (cpu.regs[self.registers.start], cpu.regs[self.first_argument]);
        if number == EXIT {
            let is_pisa = self.target == Target::Pisa;
            return Err(Ending::Exit(if is_pisa {
                Ultrix::exit_status(argument)
            } else {
                argument as u8
            }));
        }
        let stream =
            self.streams.get(argument.wrapping_sub(1) as usize).filter(|_| number == WRITE);
        let stream = stream.cloned();
        self.check_inputs(cpu, site, stream)
            .and_then(|()| self.apply_outputs(cpu))
            .map_err(|stop| stop.0)?;
        if self.target == Target::Alpha && number == SIGRETURN {
            restore_context(cpu);
        }
        Ok(())
    }
}

impl Replay {
    pub fn new(terms: Terms, target: Target, console: Console, output: OutputBudget) -> Self {
        let (registers, first_argument) = match target {
            Target::Pisa => (PISA_RESULT..PISA_FAILED + 1, PISA_FIRST_ARGUMENT),
            _ => (ALPHA_RESULT..ALPHA_FIRST_ARGUMENT + 6, ALPHA_FIRST_ARGUMENT),
        };
        let streams = [console.output, console.errors];
        Self { terms, target, registers, first_argument, streams, output }
    }

    /// Passes over the calls up to and including the one made as instruction `last`.
    pub fn skip_through(&mut self, last: u64) -> Result<(), LoadError> {
        let mut executed = BEFORE_ANY_CALL;
        while executed != last {
            if self.terms.is_at_end()? {
                return Err(refused(
                    "lacks the checkpoint's last system call; are they of one run?",
                ));
            }
            self.terms.open_list()?;
            executed = self.terms.number()?;
            self.terms.number()?;
            for count in [self.registers.len(), 1 + self.registers.len()] {
                self.terms.numbers(count)?;
                self.terms.open_list()?;
                while self.terms.next_block()?.is_some() {}
            }
            self.terms.close_list()?;
        }
        Ok(())
    }

    /// Compares the call with the recorded one, and sends what it reads on to `stream`.
    fn check_inputs(
        &mut self,
        cpu: &Cpu,
        site: CallSite,
        stream: Option<Sink>,
    ) -> Result<(), Stop> {
        let CallSite { pc, executed } = site;
        let differs = |what: &str| {
            stop(format!(
                "the system call at {pc:#x}, instruction {executed}, is not the EIO trace's: {what}"
            ))
        };
        if self.terms.is_at_end()? {
            return Err(differs("the trace has ended"));
        }
        self.terms.open_list()?;
        let recorded = (self.terms.number()?, self.terms.number()? & cpu.address_mask);
        if recorded != (executed, pc) {
            return Err(differs(&format!(
                "that is at {:#x}, instruction {}",
                recorded.1, recorded.0
            )));
        }
        for (register, value) in
            self.registers.clone().zip(self.terms.numbers(self.registers.len())?)
        {
            if cpu.regs[register] != value & cpu.address_mask {
                return Err(differs(&format!("register {register} should hold {value:#x}")));
            }
        }
        self.terms.open_list()?;
        while let Some((address, bytes)) = self.terms.next_block()? {
            let mut actual = vec![0; bytes.len()];
            cpu.memory.read_bytes(address & cpu.address_mask, &mut actual);
            if actual != bytes {
                return Err(differs(&format!("the memory at {address:#x} differs")));
            }
            if let Some(stream) = &stream {
                self.output.send(stream, bytes).map_err(Stop)?;
            }
        }
        Ok(())
    }

    fn apply_outputs(&mut self, cpu: &mut Cpu) -> Result<(), Stop> {
        let values = self.terms.numbers(1 + self.registers.len())?;
        set_break(self.target, cpu, values[0]);
        for (register, value) in self.registers.clone().zip(&values[1..]) {
            cpu.regs[register] = value & cpu.address_mask;
        }
        self.terms.open_list()?;
        while let Some((address, bytes)) = self.terms.next_block()? {
            cpu.memory.write_bytes(address & cpu.address_mask, bytes).map_err(LoadError::from)?;
        }
        Ok(self.terms.close_list()?)
    }
}
