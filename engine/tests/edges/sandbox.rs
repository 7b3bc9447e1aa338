use std::fs;
use std::os::unix::fs::symlink;

use hashscalar_sim::program::Launch;
use tempfile::TempDir;

use crate::guests::*;

const OPEN: u64 = 45;
const CREATE: [u64; 2] = [0x601, 0o644];
const NO_SUCH_FILE: Result<u64, u64> = Err(2);
const NO_ACCESS: Result<u64, u64> = Err(13);

/// A folder with `secret`, `data/table` and the sandbox `box`, into which the last two are linked.
pub fn surroundings() -> TempDir {
    let outer = tempfile::tempdir().unwrap();
    let at = |name| outer.path().join(name);
    fs::create_dir(at("box")).unwrap();
    fs::create_dir(at("data")).unwrap();
    fs::write(at("secret"), "secret").unwrap();
    fs::write(at("data/table"), "table").unwrap();
    symlink("../data/table", at("box/table")).unwrap();
    symlink(at("data"), at("box/data")).unwrap();
    outer
}

pub fn assert_untouched(outer: &TempDir) {
    let count = |name| fs::read_dir(outer.path().join(name)).unwrap().count();
    let text = |name| fs::read_to_string(outer.path().join(name)).unwrap();
    assert_eq!([count("."), count("data")], [3, 1]);
    assert_eq!([text("secret"), text("data/table")], ["secret", "table"]);
}

#[test]
fn no_spelling_of_a_path_leads_outside() {
    let outer = surroundings();
    let launch = Launch { sandbox: Some(outer.path().join("box")), ..Launch::default() };
    let mut guest = Guest::load(alpha_elf(), &launch).unwrap();
    let absolute = outer.path().join("secret");
    for path in [
        absolute.to_str().unwrap(),
        "../secret",
        "/../secret",
        "data/../secret",
        "data/../../secret",
    ] {
        assert_eq!(guest.call_on(OPEN, path, &[0]), NO_SUCH_FILE, "{path}");
    }
    assert_eq!(guest.call_on(12, "..", &[]), NO_SUCH_FILE);
    assert_eq!(guest.call_on(OPEN, "../new", &CREATE), NO_SUCH_FILE);
    assert!(launch.log.warnings()[0].contains("-sandbox kept the program from"));
    assert_untouched(&outer);
}

#[test]
fn linked_files_can_be_read_but_not_changed() {
    let outer = surroundings();
    let mut guest = Guest::in_sandbox(alpha_elf(), &outer.path().join("box"));
    for path in ["table", "data/table"] {
        let number = guest.call_on(OPEN, path, &[0]).unwrap();
        assert_eq!(guest.call(3, &[number, guest.buffer, 9]), Ok(5));
        assert_eq!(guest.call(124, &[number, 0]), Err(1), "fchmod");
        assert_eq!(guest.call_on(OPEN, path, &CREATE), NO_ACCESS);
        assert_eq!(guest.call_on(15, path, &[0]), NO_ACCESS, "chmod");
        assert_eq!(guest.call_on(129, path, &[0]), NO_ACCESS, "truncate");
    }
    assert_eq!(guest.call_on(OPEN, "data/new", &CREATE), NO_ACCESS);
    assert_eq!(guest.call_on(10, "data/table", &[]), NO_ACCESS, "unlink");
    assert_eq!(guest.call_on(137, "/", &[]), NO_ACCESS, "rmdir");
    assert_untouched(&outer);
}

#[test]
fn links_can_be_neither_made_nor_moved() {
    let outer = surroundings();
    let mut guest = Guest::in_sandbox(alpha_elf(), &outer.path().join("box"));
    guest.call_on(136, "sub", &[0o755]).unwrap();
    let name = guest.string("sub/link");
    assert_eq!([9, 57, 128].map(|call| guest.call_on(call, "table", &[name])), [Err(1); 3]);
}

#[test]
fn the_folder_is_the_root_and_lists_in_order() {
    let outer = surroundings();
    let mut guest = Guest::in_sandbox(alpha_elf(), &outer.path().join("box"));
    guest.call_on(OPEN, "/tmp/scratch", &CREATE).unwrap();
    assert_eq!(
        (guest.call(367, &[guest.buffer, 99]), guest.bytes(guest.buffer, 2)),
        (Ok(2), b"/\0".into())
    );

    let mut guest = Guest::in_sandbox(alpha_ecoff(""), &outer.path().join("box"));
    let number = guest.call_on(OPEN, ".", &[0]).unwrap();
    let (mut at, mut names) = (guest.buffer, Vec::new());
    let end = at + guest.call(159, &[number, at, 1000, 0]).unwrap();
    while at < end {
        names.push(String::from_utf8(guest.bytes(at + 8, guest.word(at + 6, 2))).unwrap());
        at += guest.word(at + 4, 2);
    }
    assert_eq!(names, [".", "..", "data", "scratch", "table"]);
    assert_eq!(guest.call(159, &[number, at, 1000, 0]), Ok(0));
}
