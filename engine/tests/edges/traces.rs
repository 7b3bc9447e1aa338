use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use hashscalar_sim::core::statistics::Counter;
use hashscalar_sim::guest::Ending;
use hashscalar_sim::options::Options;
use hashscalar_sim::program::Launch;
use hashscalar_sim::run::{Settings, simulate};

use crate::guests::*;

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// The ending, `sim_num_insn` and the output.
fn replay(file: impl Into<Vec<u8>>, launch: &Launch, skip: u64) -> (Ending, u64, Vec<u8>) {
    let guest = Guest::load(file, launch).unwrap();
    let (machine, settings) =
        (Options::default().machine().unwrap(), Settings { skip, ..Settings::default() });
    let outcome = simulate(&machine, guest.program.process, &settings, &mut []);
    (outcome.ending, outcome.statistics.pipeline[Counter::Instructions], guest.output.take())
}

fn from_checkpoint(text: &str) -> (tempfile::NamedTempFile, Launch) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let launch = Launch { checkpoint: Some(file.path().into()), ..Launch::default() };
    (file, launch)
}

#[test]
fn a_trace_replays_plain_packed_or_with_windows_line_ends() {
    let trace = alpha_trace();
    for file in [gzip(trace.as_bytes()), trace.replace('\n', "\r\n").into(), trace.into()] {
        assert_eq!(
            replay(file, &Launch::default(), 0),
            (Ending::Exit(STATUS), 10, GREETING.into())
        );
    }
}

#[test]
fn fast_forward_works_on_either_side_of_a_call() {
    for skip in [3, 8] {
        assert_eq!(
            replay(alpha_trace(), &Launch::default(), skip),
            (Ending::Exit(STATUS), 10 - skip, GREETING.into())
        );
    }
}

#[test]
fn a_checkpoint_skips_the_calls_before_it_and_keeps_their_count() {
    let (_file, after_the_write) = from_checkpoint(&alpha_state(7, 7, ALPHA_DATA));
    assert_eq!(replay(alpha_trace(), &after_the_write, 0), (Ending::Exit(STATUS), 10, Vec::new()));
    let (_file, before_any_call) = from_checkpoint(&alpha_state(u64::MAX, 3, ALPHA_DATA));
    assert_eq!(
        replay(alpha_trace(), &before_any_call, 0),
        (Ending::Exit(STATUS), 10, GREETING.into())
    );
}

#[test]
fn a_checkpoint_must_belong_to_the_trace() {
    let (_file, launch) = from_checkpoint(&alpha_state(5, 7, 0));
    assert!(refusal(alpha_trace(), &launch).contains("lacks the checkpoint's last system call"));
    assert!(refusal(pisa_ecoff(), &launch).contains("only with an EIO trace"));
}

#[test]
fn a_run_that_departs_from_its_trace_ends_in_an_error() {
    for (from, to, reason) in [
        ("(7, 0x", "(8, 0x", "instruction 8"),
        ("(0x4, ", "(0x3, ", "register 0 should hold 0x3"),
        ("{3}<68690a>", "{3}<68690b>", "the memory at 0x140000000 differs"),
        ("{3}<68690a>", "{3}<68690a0b>", "expected `>` on line 12"),
    ] {
        let (ending, ..) = replay(alpha_trace().replace(from, to), &Launch::default(), 0);
        assert!(error_text(ending).contains(reason), "{reason}");
    }
    let (ending, ..) = replay(alpha_state(u64::MAX, 0, 0), &Launch::default(), 0);
    assert!(error_text(ending).contains("the trace has ended"));
}

#[test]
fn traces_that_cannot_run_are_refused_with_the_reason() {
    for (from, to, reason) in [
        ("(2, 3, 0)", "(1, 3, 1)", "big-endian"),
        ("(2, 3, 0)", "(2, 2, 0)", "version 3"),
        ("{8192}", "{99999999999}", "at most 256 MB"),
        ("(2, 0x14", "(9, 0x14", "line 12"),
    ] {
        let message = refusal(alpha_trace().replace(from, to), &Launch::default());
        assert!(message.contains(reason), "{message}");
    }
    let launch = Launch { arguments: vec![b"trace".into(), b"input".into()], ..Launch::default() };
    assert!(refusal(alpha_trace(), &launch).contains("its own arguments"));
}
