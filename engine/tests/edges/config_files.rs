use std::fs;

use hashscalar_sim::options::{Opt, OptionError, Options};

const CLEAN: &str =
    "# A wide machine\n-ruu:size 64 -lsq:size 32\n\n-mem:lat 40 4\n-issue:inorder\n";

/// Reads the first of `files`, all of which are written to a new folder.
pub fn read(files: &[(&str, &[u8])]) -> Result<Options, OptionError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    Options::parse(&["-config", folder.path().join(files[0].0).to_str().unwrap()])
}

#[test]
fn files_as_people_save_them_read_as_the_clean_one() {
    let expected = ["-ruu:size", "64", "-lsq:size", "32", "-mem:lat", "40", "4", "-issue:inorder"];
    let marked = format!("\u{feff}{CLEAN}");
    let variants: [Vec<u8>; 11] = [
        CLEAN.into(),
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace(' ', "\t\u{a0}").into(),
        CLEAN.replace('\n', " # -ruu:size 2\n").into(),
        CLEAN.replace('-', "\u{2013}").into(),
        CLEAN.bytes().map(|byte| if byte == b'-' { 0x96 } else { byte }).collect(),
        CLEAN.trim_end().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ];
    for variant in variants {
        assert_eq!(read(&[("m.cfg", &variant)]), Options::parse(&expected), "{variant:?}");
    }
}

#[test]
fn a_nested_file_is_found_beside_its_parent() {
    let outer = b"-ruu:size 4 -config sub/a.cfg -lsq:size 4";
    let files =
        [("m.cfg", &outer[..]), ("sub/a.cfg", b"-config b.cfg"), ("sub/b.cfg", CLEAN.as_bytes())];
    let options = read(&files).unwrap();
    assert_eq!([options.int(Opt::RuuSize), options.int(Opt::LsqSize)], [64, 4]);
}

#[test]
fn a_mistake_is_located_by_file_and_line() {
    for (text, what, place) in [
        ("\n-ruu:size\n16", "needs a value", "b.cfg, line 2)"),
        ("-ruu:size 16 entries", "`entries` is not a value", "b.cfg, line 1)"),
        ("\r\n\r\nruu:size 16", "write -ruu:size", "b.cfg, line 3)"),
        ("-config b.cfg", "does it include itself?", "b.cfg, line 1)"),
        ("-config c.cfg", "c.cfg: cannot be read", "b.cfg, line 1)"),
    ] {
        let message =
            read(&[("a.cfg", b"-config b.cfg"), ("b.cfg", text.as_bytes())]).unwrap_err().message;
        assert!(message.contains(what) && message.ends_with(place), "{message}");
    }
}

#[test]
fn nesting_cannot_multiply_the_work() {
    let [a, b] = ["b", "c"].map(|next| format!("-config {next}\n").repeat(100));
    let error = read(&[("a", a.as_bytes()), ("b", b.as_bytes()), ("c", b"")]).unwrap_err();
    assert!(error.message.contains("over 1000 files"), "{error}");
}

#[test]
fn a_dump_reads_back_as_the_same_machine() {
    let line = "-dumpconfig out -bpred comb -bpred:spec_update ID -mem:lat 9 1 -ext rotate -ext:rotate:lat 2 -v";
    let options = Options::parse(&line.split(' ').collect::<Vec<_>>()).unwrap();
    let again = read(&[("m.cfg", options.dump().unwrap().1.as_bytes())]).unwrap();
    assert_eq!(again.machine().unwrap(), options.machine().unwrap());
    assert!(!again.flag(Opt::Verbose));
}

#[test]
fn a_dump_inside_a_file_holds_the_settings_after_its_line() {
    let options = read(&[("m.cfg", b"-dumpconfig out -ruu:size 32\n-ruu:size 64")]).unwrap();
    let (path, text) = options.dump().unwrap();
    assert!(path.is_absolute() && text.contains("\n-ruu:size                        32 \n"));
}
