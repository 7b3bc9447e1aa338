//! The software word behind `<fenv.h>`, which Linux keeps in step with the FPCR.

use crate::guest::Cpu;
use crate::isa::alpha::FPCR;
use crate::system::{Answer, errno, record};

const GET_CONTROL: u64 = 45;
const SET_CONTROL: u64 = 14;
const RAISE_EXCEPTION: u64 = 1001;

/// The exception flags in the software word, and how much higher the FPCR has them.
const STATUS: u64 = 0x3f << 17;
const STATUS_SHIFT: u32 = 35;
const SUMMARY: u64 = 1 << 63;

/// Which traps the program has enabled. They are remembered, but never taken.
#[derive(Default)]
pub struct FloatControl(u64);

impl FloatControl {
    pub fn get(&self, cpu: &mut Cpu, request: u64, address: u64) -> Answer {
        if request != GET_CONTROL {
            return Err(errno::INVALID);
        }
        let word = self.0 | cpu.regs[FPCR] >> STATUS_SHIFT & STATUS;
        record::store(&mut cpu.memory, address, 8, &[(0, 8, word)])
    }

    pub fn set(&mut self, cpu: &mut Cpu, request: u64, address: u64) -> Answer {
        let (word, fpcr) = (cpu.memory.read(address, 8), &mut cpu.regs[FPCR]);
        match request {
            SET_CONTROL => {
                self.0 = word & !STATUS;
                *fpcr &= !(STATUS << STATUS_SHIFT | SUMMARY);
            }
            RAISE_EXCEPTION => {}
            _ => return Err(errno::INVALID),
        }
        if word & STATUS != 0 {
            *fpcr |= (word & STATUS) << STATUS_SHIFT | SUMMARY;
        }
        Ok(0)
    }
}
