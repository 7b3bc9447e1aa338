//! Single random instructions, with whatever must come first to keep them from faulting.

use fastrand::Rng;

use super::values::edge_number;
use super::{Architecture, Assembler, LITERAL, one_in, pick};
use crate::isa::alpha::format::{function_field, opcode};
use crate::isa::extensions::Extensions;
use crate::isa::operand::Operand;
use crate::isa::row::{Does, Row};
use crate::isa::{Kind, Op, alpha, pisa};

/// The integer registers that hold random values. They are few, so that dependences are many.
pub const VALUES: std::ops::Range<u64> = 8..16;
/// The same for floating point, on both targets.
pub const FLOAT_VALUES: std::ops::Range<u64> = 0..8;
/// Holds a value from one instruction to the next.
pub const TEMPORARY: u64 = 1;
/// The sum of results so far, so that a wrong one shows in the output.
pub const CHECKSUM: u64 = 3;

/// Instructions that fault or end the run whenever they are on the correct path.
const FATAL: [&str; 11] =
    ["callsys", "syscall", "break", "fltv", "ldf", "ldg", "stf", "stg", "sqrtf", "itoff", "sqrtg"];

/// Opcodes that neither target defines.
const UNKNOWN_OPCODES: [u64; 4] = [0x19, 0x1B, 0x1D, 0x1E];

pub struct Writer {
    pub code: Assembler,
    pub rng: Rng,
    pub architecture: Architecture,
    rows: Vec<&'static Row>,
}

impl Writer {
    pub fn new(architecture: Architecture, extensions: &Extensions, seed: u64) -> Self {
        let mut rows = architecture.rows();
        rows.extend(
            extensions.iter().flat_map(|added| architecture.either(added.alpha, added.pisa)),
        );
        Self { code: Assembler::new(architecture), rng: Rng::with_seed(seed), architecture, rows }
    }

    pub fn value(&mut self) -> u64 {
        self.rng.u64(VALUES)
    }

    pub fn row_where(&mut self, wanted: impl Fn(&Row) -> bool) -> &'static Row {
        let rows: Vec<_> = self.rows.iter().copied().filter(|row| wanted(row)).collect();
        pick(&mut self.rng, &rows)
    }

    /// A harmless value for each operand that the row spells out, targets aside.
    pub fn operands(&mut self, row: &Row) -> Vec<u64> {
        let is_chosen = |operand: &&Operand| {
            operand.mask() != 0 && !matches!(operand, Operand::Relative(_) | Operand::Absolute(_))
        };
        row.operands.iter().filter(is_chosen).map(|&operand| self.operand(operand)).collect()
    }

    fn operand(&mut self, operand: Operand) -> u64 {
        let rng = &mut self.rng;
        let Some(file) = operand.file() else { return edge_number(rng, operand.field().bits) };
        let name = match file.zero {
            Some(zero) if one_in(rng, 12) => zero.into(),
            _ => rng.u64(if file.first == 0 { VALUES } else { FLOAT_VALUES }),
        };
        match operand {
            Operand::RegisterOrLiteral(..) if one_in(rng, 3) => LITERAL | edge_number(rng, 8),
            Operand::EvenRegister(..) => name & !1,
            _ => name,
        }
    }

    pub fn put(&mut self, row: &Row, values: &[u64]) {
        let is_extension = self.architecture == Architecture::Pisa && row.code > 0xFF;
        self.code.raw(self.code.encode(row, values) | if is_extension { 0xFF } else { 0 });
    }

    /// Any instruction that neither touches memory nor jumps. Its sources are first loaded through
    /// the `pointers`, as far as there are any.
    pub fn computation(&mut self, pointers: &[u64]) {
        let row = self.row_where(|row| {
            !row.class.0.is_memory() && !row.class.0.is_control() && !FATAL.contains(&row.mnemonic)
        });
        let mut values = self.operands(row);
        let spelt = row.operands.iter().enumerate().filter(|(_, operand)| operand.mask() != 0);
        let sources = spelt.zip(&values).filter(|((place, _), name)| *place > 0 && **name < 32);
        for (((_, operand), &name), &pointer) in sources.zip(pointers) {
            match operand.file() {
                Some(file) if file.first == 0 => self.code.load(name, pointer, 0),
                Some(_) => {
                    let pair = self.architecture.either(name, name & !1);
                    self.code.either("ldt", "l.d", &[pair, pointer, 0]);
                }
                None => {}
            }
        }
        self.prevent_fault(row.mnemonic, &mut values);
        if self.architecture == Architecture::Alpha && matches!(row.code >> 26, 0x14 | 0x16) {
            let qualifiers = self.rng.u64(..32) << 11;
            self.code.raw(self.code.encode(row, &values) | qualifiers);
        } else {
            self.put(row, &values);
        }
        if !pointers.is_empty() || self.rng.bool() {
            self.add_to_checksum(row, &values);
        }
    }

    /// One that takes a single cycle on an integer ALU, whatever its operands. On PISA all have
    /// the same format, so that they stay harmless when half overwritten.
    pub fn simple_computation(&mut self) {
        let mnemonic =
            pick(&mut self.rng, &["and", "xor", self.architecture.either("addq", "addu")]);
        let values = [self.value(), self.value(), self.value()];
        self.code.op(mnemonic, &values);
    }

    fn prevent_fault(&mut self, mnemonic: &str, values: &mut [u64]) {
        let code = &mut self.code;
        match (mnemonic, values) {
            ("sqrts" | "sqrtt", &mut [_, x]) => code.op("cpys", &[x, 31, x]),
            ("add" | "addi" | "sub", [_, x, y]) => {
                code.op("sra", &[TEMPORARY, *x, 2]);
                *x = TEMPORARY;
                if mnemonic != "addi" {
                    code.op("sra", &[*y, *y, 2]);
                }
            }
            // Optimised builds of SimpleScalar give zero for a first factor of −2³¹.
            ("mult", [x, _]) => {
                code.op("ori", &[TEMPORARY, *x, 1]);
                *x = TEMPORARY;
            }
            // A multiple of four plus two is neither 0 nor −1.
            ("div" | "divu", [_, y]) => {
                code.shift_left(TEMPORARY, *y, 2);
                code.add_number(TEMPORARY, TEMPORARY, 2);
                *y = TEMPORARY;
            }
            _ => {}
        }
    }

    fn add_to_checksum(&mut self, row: &Row, values: &[u64]) {
        match row.operands.first().map(|result| (result, result.file())) {
            Some((_, Some(file))) if file.first == 0 => {
                self.code.add(CHECKSUM, CHECKSUM, values[0])
            }
            Some((_, Some(_))) => {
                let move_out = self.architecture.either("ftoit", "mfc1");
                self.copy_to_checksum(move_out, &[TEMPORARY, values[0]]);
                self.copy_to_checksum(move_out, &[TEMPORARY, values[0] ^ 1]);
            }
            Some((Operand::ImpliedPair(..), _)) => {
                self.copy_to_checksum("mfhi", &[TEMPORARY]);
                self.copy_to_checksum("mflo", &[TEMPORARY]);
            }
            Some((Operand::Implied(pisa::FCC), _)) => {
                let unless_set = self.code.forward("bc1f", &[]);
                self.code.add_number(CHECKSUM, CHECKSUM, 1);
                self.code.land(unless_set);
            }
            _ => {}
        }
    }

    fn copy_to_checksum(&mut self, mnemonic: &str, values: &[u64]) {
        self.code.op(mnemonic, values);
        self.code.add(CHECKSUM, CHECKSUM, TEMPORARY);
    }

    /// A load or store of any width and addressing mode, at most `span` bytes past a register
    /// that is a multiple of 16. It may reach 16 bytes further.
    pub fn access(&mut self, kinds: &[Kind], base: u64, span: u64) {
        let row = self.row_where(|row| kinds.contains(&row.class.0));
        let offset = self.rng.u64(..span) & !(alignment(row) - 1);
        let mut values = self.operands(row);
        let is_indexed = row.operands.last().is_some_and(|last| last.file().is_some());
        if is_indexed {
            self.code.set(TEMPORARY, offset as i16);
        }
        if let [.., first, second] = values.as_mut_slice() {
            (*first, *second) = (base, if is_indexed { TEMPORARY } else { offset });
        }
        self.put(row, &values);
        if row.class.0 == Kind::Load && self.rng.bool() {
            self.add_to_checksum(row, &values);
        }
    }

    /// An encoding that SimpleScalar drops.
    pub fn unknown(&mut self) {
        let number = pick(&mut self.rng, &UNKNOWN_OPCODES);
        let alpha = opcode(number) | self.rng.u64(..1 << 26);
        self.code.raw(self.architecture.either(alpha, number));
    }

    /// A reserved operate encoding of Alpha's that runs as another instruction.
    pub fn alias(&mut self) {
        let (major, first, names) = pick(&mut self.rng, alpha::ALIASES);
        let function = first + self.rng.u64(..names.len() as u64);
        let (ra, rb, rc) = (self.value(), self.value(), self.value());
        let operands = ra << 21 | rb << 16 | self.rng.u64(..16) << 12 | rc;
        // Those of opcode 18 jump. A PAL call's function takes their place.
        let code = match major {
            0x18 => 0xA0 + (self.rng.u64(..3) << 5),
            _ => opcode(major) | function_field(major).place(function),
        };
        self.code.raw(code | operands);
        self.code.add(CHECKSUM, CHECKSUM, rc);
    }

    /// Anything at all, for where only a wrong path can go.
    pub fn junk(&mut self) {
        let row = self.row_where(|_| true);
        let values: Vec<u64> = (row.operands.iter().filter(|operand| operand.mask() != 0))
            .map(|&operand| match operand {
                Operand::Relative(_) | Operand::Absolute(_) => {
                    self.code.here().wrapping_add_signed(4 * self.rng.i64(-40..40))
                }
                _ if operand.file().is_some() && self.rng.bool() => self.rng.u64(..32),
                _ => self.operand(operand),
            })
            .collect();
        let word = self.rng.u64(..1 << 32);
        match self.rng.u32(..self.architecture.either(6, 1)) {
            1 => self.code.raw(word),
            2 => self.code.raw(word % 256),
            3 => {
                let (major, first, _) = pick(&mut self.rng, alpha::ALIASES);
                let field = function_field(major);
                let function = field.place(first + word % 8);
                self.code.raw(opcode(major) | function | word >> 6 & !field.mask());
            }
            _ => self.put(row, &values),
        }
    }
}

fn alignment(row: &Row) -> u64 {
    match (row.does, row.mnemonic) {
        (Does::Common(Op::Load { size } | Op::LoadSigned { size, .. } | Op::Store { size }), _) => {
            size.into()
        }
        (Does::Common(_), _) | (_, "lwl" | "lwr" | "swl" | "swr") => 1,
        (_, "lds" | "sts" | "l.s" | "l.s.r2" | "l.d" | "s.d" | "dlw" | "dsw" | "dsz") => 4,
        _ => 16,
    }
}
