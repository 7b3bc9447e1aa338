//! A small assembler over the instruction tables, with a few operations that suit both targets.

use crate::isa::operand::{self, Operand};
use crate::isa::row::Row;
use crate::isa::{alpha, pisa};

/// Marks a value as the literal of Alpha's operate format: `LITERAL | 5`.
pub const LITERAL: u64 = 1 << 62;

/// Alpha's loader points this register at the data.
const GLOBAL_POINTER: u64 = 29;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    Alpha,
    Pisa,
}

impl Architecture {
    pub const ALL: [Architecture; 2] = [Self::Alpha, Self::Pisa];

    /// The first on Alpha, the second on PISA.
    pub fn either<T>(self, alpha: T, pisa: T) -> T {
        if self == Self::Alpha { alpha } else { pisa }
    }

    pub fn name(self) -> &'static str {
        self.either("alpha", "pisa")
    }

    pub fn inst_size(self) -> u64 {
        self.either(4, 8)
    }

    /// Bytes in an integer register.
    pub fn word_size(self) -> u64 {
        self.either(8, 4)
    }

    pub fn zero(self) -> u64 {
        self.either(31, 0)
    }

    pub fn text_base(self) -> u64 {
        self.either(0x1_2000_0000, 0x40_0000)
    }

    pub fn data_base(self) -> u64 {
        self.either(0x1_4000_0000, 0x1000_0000)
    }

    pub(super) fn rows(self) -> Vec<&'static Row> {
        self.either(alpha::rows().collect(), pisa::rows().collect())
    }
}

pub struct Assembler {
    pub architecture: Architecture,
    rows: Vec<&'static Row>,
    text: Vec<u64>,
}

/// A branch whose target is yet to come.
#[must_use]
pub struct Pending {
    index: usize,
    operand: Operand,
}

impl Assembler {
    pub fn new(architecture: Architecture) -> Self {
        Self { architecture, rows: architecture.rows(), text: Vec::new() }
    }

    /// The address of the next instruction.
    pub fn here(&self) -> u64 {
        self.ahead(0)
    }

    /// The address that is reached after `count` more instructions.
    pub fn ahead(&self, count: u64) -> u64 {
        let architecture = self.architecture;
        architecture.text_base() + (self.text.len() as u64 + count) * architecture.inst_size()
    }

    pub fn raw(&mut self, encoding: u64) {
        self.text.push(encoding);
    }

    /// Adds an instruction. Values are the operands that it spells out, result first; a target
    /// is an address. Panics if the mnemonic is unknown.
    pub fn op(&mut self, mnemonic: &str, values: &[u64]) {
        self.raw(self.encode(self.row(mnemonic), values));
    }

    pub(super) fn row(&self, mnemonic: &str) -> &'static Row {
        let row = self.rows.iter().find(|row| row.mnemonic == mnemonic);
        row.unwrap_or_else(|| panic!("{} has no {mnemonic}", self.architecture.name()))
    }

    pub(super) fn encode(&self, row: &Row, values: &[u64]) -> u64 {
        let fields = row.operands.iter().filter(|operand| operand.mask() != 0).zip(values);
        fields
            .fold(row.code, |code, (&operand, &value)| code | place(operand, value, self.ahead(1)))
    }

    /// Adds a branch or jump, given all its operands but the target.
    pub fn forward(&mut self, mnemonic: &str, values: &[u64]) -> Pending {
        let operand = *self.row(mnemonic).operands.last().expect("a branch has a target");
        self.op(mnemonic, values);
        Pending { index: self.text.len() - 1, operand }
    }

    /// Makes the next instruction the target of a branch.
    pub fn land(&mut self, Pending { index, operand }: Pending) {
        let next =
            self.architecture.text_base() + (index as u64 + 1) * self.architecture.inst_size();
        self.text[index] |= place(operand, self.here(), next);
    }

    /// Adds whichever of two instructions with the same operands this target has.
    pub fn either(&mut self, alpha: &str, pisa: &str, values: &[u64]) {
        self.op(self.architecture.either(alpha, pisa), values);
    }

    pub fn add(&mut self, result: u64, x: u64, y: u64) {
        self.either("addq", "addu", &[result, x, y]);
    }

    pub fn add_number(&mut self, result: u64, x: u64, number: i16) {
        self.either("lda", "addiu", &[result, x, number as u64]);
    }

    pub fn set(&mut self, result: u64, number: i16) {
        self.add_number(result, self.architecture.zero(), number);
    }

    pub fn and_number(&mut self, result: u64, x: u64, mask: u8) {
        self.either("and", "andi", &[result, x, self.literal(mask)]);
    }

    pub fn shift_left(&mut self, result: u64, x: u64, bits: u8) {
        self.op("sll", &[result, x, self.literal(bits)]);
    }

    pub fn shift_right(&mut self, result: u64, x: u64, bits: u8) {
        self.op("srl", &[result, x, self.literal(bits)]);
    }

    pub(super) fn literal(&self, number: u8) -> u64 {
        self.architecture.either(LITERAL, 0) | u64::from(number)
    }

    pub fn load(&mut self, result: u64, base: u64, offset: u64) {
        self.either("ldq", "lw", &[result, base, offset]);
    }

    pub fn store(&mut self, value: u64, base: u64, offset: u64) {
        self.either("stq", "sw", &[value, base, offset]);
    }

    /// Always two instructions.
    pub fn set_address(&mut self, result: u64, address: u64) {
        let offset =
            address.wrapping_sub(self.architecture.either(self.architecture.data_base(), 0));
        let upper = offset.wrapping_add(0x8000) >> 16;
        match self.architecture {
            Architecture::Alpha => self.op("ldah", &[result, GLOBAL_POINTER, upper]),
            Architecture::Pisa => self.op("lui", &[result, upper]),
        }
        self.add_number(result, result, offset as i16);
    }

    pub fn skip_if_not_zero(&mut self, x: u64) -> Pending {
        self.forward("bne", self.architecture.either(&[x][..], &[x, 0]))
    }

    pub fn skip(&mut self) -> Pending {
        self.forward(self.architecture.either("br", "j"), self.architecture.either(&[31][..], &[]))
    }

    pub fn jump_to(&mut self, register: u64) {
        match self.architecture {
            Architecture::Alpha => self.op("jmp", &[31, register]),
            Architecture::Pisa => self.op("jr", &[register]),
        }
    }

    /// Begins a loop of `count` iterations, and returns its first address.
    pub fn begin_loop(&mut self, counter: u64, count: i16) -> u64 {
        self.set(counter, count);
        self.here()
    }

    pub fn end_loop(&mut self, counter: u64, start: u64) {
        self.add_number(counter, counter, -1);
        self.either("bgt", "bgtz", &[counter, start]);
    }

    /// The register that holds a system call's argument, counting from 0.
    pub fn argument(&self, number: u64) -> u64 {
        self.architecture.either(16, 4) + number
    }

    pub fn system_call(&mut self, number: i16) {
        self.set(self.architecture.either(0, 2), number);
        self.either("callsys", "syscall", &[]);
    }

    /// Ends the program with status 0, and returns its ECOFF file. Zeros follow `data`.
    pub fn finish(mut self, data: &[u8], zeros: u64) -> Vec<u8> {
        self.set(self.argument(0), 0);
        self.system_call(1);
        let size = self.architecture.inst_size() as usize;
        let bytes = self.text.iter().flat_map(|word| word.to_le_bytes().into_iter().take(size));
        super::ecoff::write(self.architecture, &bytes.collect::<Vec<_>>(), data, zeros)
    }
}

/// An operand's bits, in an instruction that is followed by the one at `next`.
fn place(operand: Operand, value: u64, next: u64) -> u64 {
    match operand {
        Operand::RegisterOrLiteral(..) if value & LITERAL != 0 => {
            operand::LITERAL.place(value) | operand::LITERAL_FLAG
        }
        Operand::Relative(field) => field.place(value.wrapping_sub(next) >> 2),
        Operand::Absolute(field) => field.place(value >> 2),
        _ => operand.field().place(value),
    }
}
