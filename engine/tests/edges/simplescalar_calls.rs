//! The expected answers are those that SimpleScalar 3.0 gives.

use hashscalar_sim::guest::Ending;
use hashscalar_sim::program::Launch;

use crate::guests::*;

const READ: u64 = 3;
const WRITE: u64 = 4;
const CLOSE: u64 = 6;
const BREAK: u64 = 17;
const SEEK: u64 = 19;
const CREATE_TO_UPDATE: u64 = 0x602;
const FILLED: u64 = 0x5555_5555_5555_5555;

fn alpha() -> Guest {
    Guest::load(alpha_ecoff(""), &Launch::default()).unwrap()
}

fn pisa() -> Guest {
    Guest::load(pisa_ecoff(), &Launch::default()).unwrap()
}

#[test]
fn failure_is_flagged_with_minus_one_on_alpha_and_one_on_pisa() {
    assert_eq!(alpha().try_call(CLOSE, &[9]), Ok((9, u64::MAX)));
    assert_eq!(pisa().try_call(CLOSE, &[9]), Ok((9, 1)));
}

#[test]
fn files_start_at_descriptor_four_and_keep_what_is_written() {
    for (file, open) in [(alpha_ecoff(""), 45), (pisa_ecoff(), 5)] {
        let folder = tempfile::tempdir().unwrap();
        let mut guest = Guest::in_sandbox(file, folder.path());
        assert_eq!(guest.call_on(open, "f", &[0]), Err(2));
        assert_eq!(guest.call_on(open, "f", &[CREATE_TO_UPDATE, 0o644]), Ok(4));
        let text = guest.string("hello");
        assert_eq!(guest.call(WRITE, &[4, text, 5]), Ok(5));
        assert_eq!(guest.call(SEEK, &[4, -2i64 as u64, 2]), Ok(3));
        assert_eq!(guest.call(41, &[4]), Ok(5), "a duplicate shares the position");
        assert_eq!(guest.call(READ, &[5, guest.buffer, 10]), Ok(2));
        assert_eq!(guest.bytes(guest.buffer, 2), b"lo");
        assert_eq!(guest.call_on(open, "f", &[0xa01, 0o644]), Err(17));
        assert_eq!(std::fs::read(folder.path().join("f")).unwrap(), b"hello");
        let unknown_flag = guest.try_call(open, &[text, 0x10]).unwrap_err();
        assert!(error_text(unknown_flag).contains("unknown flags 0x10"));
    }
}

#[test]
fn the_simulators_own_files_take_descriptors() {
    let mut guest =
        Guest::load(pisa_ecoff(), &Launch { simulator_files: 2, ..Launch::default() }).unwrap();
    assert_eq!(guest.call(41, &[0]), Ok(6));
}

#[test]
fn the_standard_streams_cannot_be_closed() {
    let mut guest = alpha();
    assert_eq!(guest.call(CLOSE, &[1]), Ok(CLOSE));
    assert_eq!(guest.call(WRITE, &[1, ALPHA_DATA, 2]), Ok(2));
}

#[test]
fn a_short_read_zeroes_the_rest_of_the_buffer_on_alpha_only() {
    for (mut guest, expected) in [(alpha(), b"input\0\0U"), (pisa(), b"inputUUU")] {
        guest.put(guest.buffer, &[FILLED]);
        assert_eq!(guest.call(READ, &[0, guest.buffer, 7]), Ok(5));
        assert_eq!(guest.bytes(guest.buffer, 8), expected);
    }
}

#[test]
fn input_is_a_file_and_output_a_pipe() {
    for (mut guest, fstat, [size, block_size]) in [(alpha(), 91, [32, 64]), (pisa(), 62, [20, 48])]
    {
        let buffer = guest.buffer;
        let mut status = |number| {
            guest.call(fstat, &[number, buffer]).unwrap();
            [
                guest.word(buffer + 8, 2),
                guest.word(buffer + size, 4),
                guest.word(buffer + block_size, 4),
            ]
        };
        assert_eq!([status(0), status(1)], [[0o100_644, 5, 4096], [0o010_600, 0, 4096]]);
        assert_eq!([0, 1].map(|number| guest.call(SEEK, &[number, 0, 2])), [Ok(5), Err(29)]);
        assert_eq!(guest.call(54, &[1, 0x4006_7408, buffer]), Err(25));
    }
}

#[test]
fn the_clock_follows_instructions_calls_and_sleep() {
    let mut guest = alpha();
    guest.executed = 2_000_005_000;
    guest.call(251, &[10]).unwrap();
    guest.call(116, &[guest.buffer, 0]).unwrap();
    guest.call(117, &[0, guest.buffer + 8]).unwrap();
    assert_eq!(
        [0, 4, 8, 12, 20].map(|at| guest.word(guest.buffer + at, 4)),
        [1_000_000_002, 215, 2, 5, 300]
    );
}

#[test]
fn the_alpha_break_bounds_valid_addresses() {
    let mut guest = alpha();
    assert_eq!(guest.call(69, &[24]), Ok(ALPHA_DATA + 8192 + 24));
    assert_eq!(guest.call(BREAK, &[ALPHA_DATA + 5]), Ok(ALPHA_DATA + 5));
    assert_eq!(
        [4, 5].map(|at| guest.program.process.cpu.memory.is_valid(ALPHA_DATA + at)),
        [true, false]
    );
}

#[test]
fn the_pisa_break_neither_shrinks_nor_meets_the_stack() {
    let mut guest = pisa();
    let answers =
        [0x1010_0001, 0x1010_0500, 0x1010_0000, 0x7fff_f000].map(|at| guest.call(BREAK, &[at]));
    assert_eq!(answers, [Ok(0), Ok(0), Err(12), Err(12)]);
}

#[test]
fn signal_calls_on_alpha_keep_their_oddities() {
    let mut guest = alpha();
    assert_eq!(
        [[1, 0xf0], [2, 0x30], [3, 1]].map(|args| guest.call(48, &args)),
        [Ok(0), Ok(0xf0), Ok(0xc0)]
    );
    assert_eq!(guest.try_call(48, &[9, 1]), Ok((22, 1)));
    assert_eq!(guest.call(156, &[2, 1234, 5]), Ok(0));
    assert_eq!(guest.register(18), 1234);
    assert_eq!(guest.try_call(257, &[0, 0, 0, 77]), Ok((0, 77)));
}

#[test]
fn sigreturn_restores_a_context() {
    let mut guest = alpha();
    guest.put(guest.buffer, &(100..171).collect::<Vec<_>>());
    guest.try_call(103, &[guest.buffer]).unwrap();
    assert_eq!(guest.program.process.cpu.next_pc, 102);
    assert_eq!([0, 30, 32, 62, 64].map(|number| guest.register(number)), [104, 134, 137, 167, 169]);
}

#[test]
fn an_unknown_call_fails_on_alpha_and_ends_the_run_on_pisa() {
    assert_eq!(alpha().try_call(71, &[]), Ok((0, u64::MAX)));
    assert!(error_text(pisa().try_call(71, &[]).unwrap_err()).contains("system call 71"));
}

#[test]
fn the_exit_status_is_one_byte_except_minus_one_on_pisa() {
    assert_eq!(alpha().try_call(1, &[u64::MAX]), Err(Ending::Exit(255)));
    assert_eq!(pisa().try_call(1, &[0x102]), Err(Ending::Exit(2)));
    assert_eq!(pisa().try_call(1, &[u64::MAX]), Err(Ending::Exit(0)));
}

#[test]
fn network_and_privilege_calls_fail_with_one_warning_each() {
    for file in [alpha_ecoff(""), pisa_ecoff(), alpha_elf()] {
        let launch = Launch::default();
        let mut guest = Guest::load(file, &launch).unwrap();
        assert_eq!([97, 97, 23].map(|number| guest.call(number, &[2, 1, 0])), [Err(1); 3]);
        let warnings = launch.log.warnings();
        assert!(
            matches!(&warnings[..], [a, b] if a.contains("socket") && b.contains("setuid")),
            "{warnings:?}"
        );
    }
}

#[test]
fn output_beyond_the_limit_ends_the_run() {
    let mut guest =
        Guest::load(pisa_ecoff(), &Launch { output_limit: 5, ..Launch::default() }).unwrap();
    assert_eq!(guest.call(WRITE, &[1, PISA_DATA, 3]), Ok(3));
    assert!(
        error_text(guest.try_call(WRITE, &[2, PISA_DATA, 3]).unwrap_err()).contains("-max:output")
    );
}
