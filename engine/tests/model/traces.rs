//! `-konata`, `-v` and `-pcstat`, on a program short enough to follow by hand.

use std::collections::BTreeSet;
use std::process::{Command, Output};

use hashscalar_sim::observe::{Konata, Verbose};
use hashscalar_sim::synthetic::{Architecture, Assembler};

use crate::run::{Job, NO_MISSES};
use crate::tiers::random_job;

/// Five instructions, of which the second waits three cycles for the first.
fn program() -> Vec<u8> {
    let mut code = Assembler::new(Architecture::Pisa);
    code.op("mult", &[8, 9]);
    code.op("mflo", &[10]);
    code.finish(&[], 0)
}

fn command(options: &str) -> (Output, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("program"), program()).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_hashscalar-sim"));
    command.current_dir(&folder).args(options.split_whitespace()).arg("program");
    let output = command.output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr).into();
    (output, log)
}

#[test]
fn konata_shows_each_stage_in_its_cycle() {
    let trace = Job::new(program(), NO_MISSES).trace(Konata::default(), ":");
    assert!(trace.starts_with("Kanata\t0004\nC=\t0\n"));
    assert!(trace.contains("L\t1\t0\t400008: mflo      r10\n") && trace.contains("W\t1\t0\t0\n"));
    let cycle_of = |record: &str| trace.split("C\t1\n").position(|cycle| cycle.contains(record));
    let records =
        ["S\t1\t0\tF\n", "S\t1\t0\tDs\n", "S\t1\t0\tX\n", "S\t1\t0\tCm\n", "R\t1\t1\t0\n"];
    assert_eq!(records.map(cycle_of), [0, 1, 5, 6, 7].map(Some));
}

#[test]
fn konata_numbers_a_window_from_zero_and_mentions_only_what_is_in_flight() {
    let mut flushed = 0;
    for seed in 0..12 {
        let (mut shown, mut in_flight) = (0, BTreeSet::new());
        for record in random_job(seed).trace(Konata::default(), "#300:+500").lines().skip(2) {
            let fields: Vec<&str> = record.split('\t').collect();
            let number: u64 = fields[1].parse().unwrap();
            match fields[0] {
                "C" => {}
                "I" => {
                    assert!(number == shown && in_flight.insert(number), "{record}");
                    shown += 1;
                }
                "R" => {
                    assert!(in_flight.remove(&number), "{record}");
                    flushed += u32::from(fields[3] == "1");
                }
                _ => assert!(in_flight.contains(&number), "{record}"),
            }
        }
    }
    assert!(flushed > 0);
}

#[test]
fn verbose_lists_dispatches_and_commits() {
    let trace = Job::new(program(), NO_MISSES).trace(Verbose::default(), ":");
    let lines: Vec<&str> = trace.lines().collect();
    // The stack pointer, 0x7fff8000, with the instruction's address and the next.
    assert_eq!(lines[0], "++          1 [xor: 0x7fff8008] {1} @ 0x00400000: mult      r8,r9");
    assert_eq!(lines[5], "         2 @ 0x00400008: mflo      r10");
    assert_eq!(lines.len(), 8);
}

#[test]
fn pcstat_credits_growth_to_the_next_dispatch() {
    // The first block arrives in cycle 32 and holds four instructions. The exit is never credited.
    let (_, log) = command("-pcstat sim_cycle -pcstat sim_num_insn");
    assert!(
        log.contains("sim_cycle_by_pc.start_dist\n0x400000 33 100.00\nsim_cycle_by_pc.end_dist")
    );
    assert!(log.contains("sim_num_insn_by_pc.count = 4\n") && log.contains("0x400018 1 25.00\n"));
}

#[test]
fn mistaken_options_are_refused_with_their_name() {
    for (options, complaint) in [
        ("-pcstat sim_IPC", "-pcstat: `sim_IPC` is not a counter"),
        ("-bpred perfect -pcstat bpred_bimod.misses", "is not a counter"),
        ("-ptrace trace 100", "-ptrace: `100` is not a range"),
        ("-ptrace trace @nowhere:", "`nowhere` is neither"),
        ("-konata missing/trace :", "-konata: cannot write missing/trace"),
        ("-konata trace -seed 1", "takes a file and a range"),
        ("-explain true", "add -json FILE"),
    ] {
        let (output, log) = command(options);
        assert!(output.status.code() == Some(1) && log.contains(complaint), "{options}: {log}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_trace_that_cannot_be_written_fails_the_run() {
    let (output, log) = command("-ptrace /dev/full :");
    assert!(output.status.code() == Some(1) && log.contains("cannot write the trace"), "{log}");
}
