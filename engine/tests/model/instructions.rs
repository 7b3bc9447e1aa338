//! Single instructions: how they are written, when they fault, and where the dialects differ.
//!
//! The recorded streams check values against SimpleScalar, and the Python tests against QEMU.

use hashscalar_sim::guest::{Cpu, Fault, Memory};
use hashscalar_sim::isa::alpha::{self, Alpha, Dialect};
use hashscalar_sim::isa::extensions::Extensions;
use hashscalar_sim::isa::pisa::{self, Pisa, dense_opcode};
use hashscalar_sim::isa::{Isa, Kind, execute};

const PC: u64 = 0x40_0000;

fn alpha(dialect: Dialect) -> Alpha {
    Alpha::new(dialect, &Extensions::default())
}

fn pisa() -> Pisa {
    Pisa::new(&Extensions::default())
}

/// A PISA instruction as it lies in memory. The second word holds rs, rt, rd and the shift.
fn in_memory(opcode: u8, fields: u32) -> u64 {
    u64::from(fields) << 32 | u64::from(dense_opcode(opcode))
}

/// Runs an instruction on registers 1 and 2 of a file, and gives register 3.
fn result(isa: &dyn Isa, encoding: u64, file: u8, x: u64, y: u64) -> Result<u64, Fault> {
    let mut cpu = Cpu::new(isa, Memory::new(1 << 20));
    (cpu.regs[file + 1], cpu.regs[file + 2]) = (x, y);
    execute(&mut cpu, &isa.decode(PC, encoding)).map(|_| cpu.regs[file + 3])
}

#[test]
fn alpha_is_written_as_its_handbook_writes_it() {
    for (encoding, text) in [
        (0x23DE_FFD0, "lda       r30,-48(r30)"),
        (0x27BB_2000, "ldah      r29,8192(r27)"),
        (0xB5BE_0028, "stq       r13,40(r30)"),
        (0x4821_F623, "zapnot    r1,15,r3"),
        (0x5822_1403, "addt      f1,f2,f3"),
        (0xF43F_FFFE, "bne       r1,0x3ffffc"),
        (0x6BFA_8001, "ret       r31,(r26)"),
        (0x0000_0083, "callsys"),
        (0x0000_0000, "unknown"),
    ] {
        assert_eq!(alpha(Dialect::SimpleScalar).disassemble(PC, encoding), text);
    }
}

#[test]
fn pisa_is_written_like_mips() {
    for (opcode, fields, text) in [
        (0x43, 0x1D1D_FFF0, "addiu     r29,r29,-16"),
        (0x34, 0x1D13_001C, "sw        r19,28(r29)"),
        (0xC5, 0x0403_0500, "l.s       f3,(r4+r5)"),
        (0x02, 0x0010_00D6, "jal       0x400358"),
        (0x05, 0x0200_0004, "beq       r2,r0,0x400018"),
    ] {
        assert_eq!(pisa().disassemble(PC, in_memory(opcode, fields)), text);
    }
}

#[test]
fn every_row_is_reached_by_its_own_code() {
    let mnemonic =
        |isa: &dyn Isa, code| isa.disassemble(PC, code).split(' ').next().map(String::from);
    for row in alpha::rows() {
        assert_eq!(mnemonic(&alpha(Dialect::SimpleScalar), row.code).unwrap(), row.mnemonic);
    }
    for row in pisa::rows() {
        assert_eq!(mnemonic(&pisa(), in_memory(row.code as u8, 0)).unwrap(), row.mnemonic);
    }
}

#[test]
fn pisa_opcodes_have_the_numbers_that_traces_hold() {
    let opcodes = [0x00, 0x0C, 0x20, 0x38, 0xCE, 0xCD, 0x5E, 0x97, 0xA7, 0xA6, 0x0D, 0xFF];
    assert_eq!(opcodes.map(dense_opcode), [1, 13, 14, 28, 38, 51, 82, 110, 115, 119, 0, 0]);
}

#[test]
fn pisa_overflow_is_tested_as_simplescalar_tests_it() {
    let run = |opcode, x: i32, y: i32| {
        let [x, y] = [x, y].map(|value| u64::from(value as u32));
        result(&pisa(), in_memory(opcode, 0x0102_0300), 0, x, y).map(|value| value as i32)
    };
    let (add, subtract, divide) = (0x40, 0x44, 0x48);
    assert_eq!(run(add, i32::MAX, 1), Err(Fault::Overflow));
    assert_eq!(run(add, i32::MIN + 1, -1), Err(Fault::Overflow));
    assert_eq!(run(add, i32::MIN, 0), Ok(i32::MIN));
    assert_eq!(run(subtract, -1, i32::MAX), Err(Fault::Overflow));
    assert_eq!(run(subtract, 0, i32::MIN), Ok(i32::MIN));
    assert_eq!(run(divide, 1, 0), Err(Fault::DivideByZero));
    assert!(run(divide, i32::MIN, -1).is_ok());
}

#[test]
fn an_odd_register_for_a_pair_faults() {
    let add_double = in_memory(0x71, 0x0102_0400);
    assert_eq!(result(&pisa(), add_double, 0, 0, 0), Err(Fault::Alignment));
}

#[test]
fn a_wrong_path_sees_the_stale_half_of_a_pisa_pair() {
    let isa = pisa();
    let mut cpu = Cpu::new(&isa, Memory::new(1 << 20));
    let (to_f0, to_f1) = (in_memory(0xA5, 0x0001_0000), in_memory(0xA5, 0x0101_0000));
    let mut write_on_wrong_path = |encoding, value| {
        cpu.enter_wrong_path();
        cpu.regs[1] = value;
        execute(&mut cpu, &isa.decode(PC, encoding)).unwrap();
        let seen = cpu.regs[32];
        cpu.leave_wrong_path();
        (seen, cpu.regs[32])
    };
    assert_eq!(write_on_wrong_path(to_f1, 7), (7 << 32, 0));
    assert_eq!(write_on_wrong_path(to_f0, 9), (7 << 32 | 9, 0));
}

#[test]
fn linux_programs_get_the_architecture_and_not_its_bugs() {
    let both = |encoding, file, x, y| {
        [Dialect::SimpleScalar, Dialect::Linux].map(|it| result(&alpha(it), encoding, file, x, y))
    };
    let inslh_by_7 = 0x4820_FCE3;
    assert_eq!(both(inslh_by_7, 0, 0x1122_3344, 0), [Ok(0), Ok(0x11_2233)]);

    let (divs, one, three) = (0x5822_1063, 1_f64.to_bits(), 3_f64.to_bits());
    let thirds = [1.0 / 3.0, f64::from(1.0_f32 / 3.0)].map(|third| Ok(third.to_bits()));
    assert_eq!(both(divs, 32, one, three), thirds);

    let addq_v = 0x4022_0C03;
    assert_eq!(both(addq_v, 0, i64::MAX as u64, 1), [Ok(1 << 63), Err(Fault::Overflow)]);
    let (gentrap, halt) = (0xAA, 0);
    assert_eq!(both(gentrap, 0, 0, 0), [Ok(0), Err(Fault::Break)]);
    assert_eq!(both(halt, 0, 0, 0), [Ok(0), Err(Fault::Illegal)]);
}

#[test]
fn the_dialects_share_their_timing() {
    let [bugs, linux] = [Dialect::SimpleScalar, Dialect::Linux].map(alpha);
    for row in alpha::rows().filter(|row| row.class.0 != Kind::Trap) {
        let encoding = row.code | 0x0022_0003;
        assert_eq!(bugs.decode(PC, encoding).timing, linux.decode(PC, encoding).timing);
    }
}
