use hashscalar_sim::program::Launch;

use crate::guests::*;

const MMAP: u64 = 71;
const MUNMAP: u64 = 73;
const MREMAP: u64 = 341;
const PAGE: u64 = 8192;
const SIGUSR1: u64 = 30;

fn linux() -> Guest {
    Guest::load(alpha_elf(), &Launch::default()).unwrap()
}

fn map(guest: &mut Guest, length: u64) -> Result<u64, u64> {
    guest.call(MMAP, &[0, length, 3, 0x12, u64::MAX, 0])
}

#[test]
fn freed_mappings_come_back_as_zeros() {
    let mut guest = linux();
    let (first, second) = (map(&mut guest, 3 * PAGE).unwrap(), map(&mut guest, 1).unwrap());
    assert_eq!(second, first + 3 * PAGE);
    guest.put(first + PAGE, &[1]);
    guest.put(first + 2 * PAGE, &[2]);
    assert_eq!(guest.call(MUNMAP, &[first + PAGE, PAGE]), Ok(0));
    assert_eq!(map(&mut guest, 2 * PAGE), Ok(second + PAGE), "the gap is too small");
    assert_eq!(map(&mut guest, PAGE), Ok(first + PAGE));
    assert_eq!([1, 2].map(|page| guest.word(first + page * PAGE, 8)), [0, 2]);
    assert_eq!(map(&mut guest, 1 << 40), Err(12));
}

#[test]
fn a_mapping_grows_only_into_free_space() {
    let mut guest = linux();
    let (first, second) = (map(&mut guest, PAGE).unwrap(), map(&mut guest, PAGE).unwrap());
    assert_eq!(guest.call(MREMAP, &[first, PAGE, 2 * PAGE]), Err(12));
    assert_eq!(guest.call(MREMAP, &[second, PAGE, 2 * PAGE]), Ok(second));
    assert_eq!(map(&mut guest, PAGE), Ok(second + 2 * PAGE));
}

#[test]
fn a_mapped_file_shows_its_bytes_and_keeps_its_position() {
    let mut guest = linux();
    let address = guest.call(MMAP, &[0, 100, 1, 2, 0, 0]).unwrap();
    assert_eq!(guest.bytes(address, 6), b"input\0");
    assert_eq!(guest.call(19, &[0, 0, 1]), Ok(0));
}

#[test]
fn heap_that_is_given_back_returns_as_zeros() {
    let mut guest = linux();
    let start = guest.call(17, &[0]).unwrap();
    assert_eq!(guest.call(17, &[start + 64]), Ok(start + 64));
    guest.put(start, &[1, 2]);
    assert_eq!(guest.call(17, &[start + 8]), Ok(start + 8));
    assert_eq!([guest.word(start, 8), guest.word(start + 8, 8)], [1, 0]);
}

#[test]
fn errors_have_alphas_numbers() {
    let folder = tempfile::tempdir().unwrap();
    let mut guest = Guest::in_sandbox(alpha_elf(), folder.path());
    assert_eq!(guest.try_call(9999, &[]), Ok((78, 1)));
    assert_eq!(guest.call_on(136, "d", &[0o755]), Ok(0));
    assert_eq!(guest.call_on(45, "d/f", &[0x201, 0o644]), Ok(3));
    assert_eq!(guest.call_on(137, "d", &[]), Err(66));
}

#[test]
fn a_pipe_returns_what_was_written_and_then_its_end() {
    let mut guest = linux();
    assert_eq!((guest.call(42, &[]), guest.register(20)), (Ok(3), 4));
    assert_eq!(guest.call(4, &[4, ALPHA_DATA, 3]), Ok(3));
    assert_eq!(guest.call(3, &[3, guest.buffer, 9]), Ok(3));
    assert_eq!(guest.bytes(guest.buffer, 3), GREETING);
    assert_eq!(guest.call(3, &[3, guest.buffer, 9]), Err(35));
    guest.call(6, &[4]).unwrap();
    assert_eq!(guest.call(3, &[3, guest.buffer, 9]), Ok(0));
}

#[test]
fn a_blocked_signal_reaches_its_handler_once_unblocked() {
    let mut guest = linux();
    let (handler, restorer, sp, buffer) = (0x1000, 0x2000, guest.register(30), guest.buffer);
    guest.put(buffer, &[handler, 0, 0, 1 << (SIGUSR1 - 1)]);
    guest.call(352, &[SIGUSR1, buffer, 0, 8, restorer]).unwrap();
    guest.call(353, &[1, buffer + 24, 0]).unwrap();
    guest.call(37, &[0, SIGUSR1]).unwrap();
    let next = guest.program.process.cpu.next_pc;
    assert_ne!(next, handler);

    guest.call(353, &[2, buffer + 24, 0]).unwrap();
    assert_eq!(
        [guest.program.process.cpu.next_pc, guest.register(16), guest.register(26)],
        [handler, SIGUSR1, restorer]
    );
    assert_eq!(guest.call(103, &[]), Ok(0));
    assert_eq!([guest.program.process.cpu.next_pc, guest.register(30)], [next, sp]);
}

#[test]
fn abort_ends_the_run_in_an_error() {
    assert_eq!(
        error_text(linux().try_call(424, &[1000, 1000, 6]).unwrap_err()),
        "the program aborted"
    );
}

#[test]
fn raised_float_exceptions_show_in_the_fpcr() {
    let mut guest = linux();
    let (overflow, buffer) = (1 << 19, guest.buffer);
    guest.put(buffer, &[overflow]);
    guest.call(257, &[1001, buffer]).unwrap();
    guest.call(256, &[45, buffer + 8]).unwrap();
    assert_eq!((guest.word(buffer + 8, 8), guest.register(64) >> 52 & 0x3f), (overflow, 0b100));
}
