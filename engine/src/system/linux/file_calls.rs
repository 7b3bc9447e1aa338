//! Linux's calls on files and descriptors.

use std::ffi::OsStr;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use crate::guest::Memory;
use crate::system::descriptors::Open;
use crate::system::directory::{Entry, linux_entry_size};
use crate::system::files::{APPEND, CURRENT_FOLDER};
use crate::system::kernel::Kernel;
use crate::system::paths::Intent;
use crate::system::record::{self, element};
use crate::system::status::StatLayout;
use crate::system::transfer::vector;
use crate::system::{Answer, Failure, errno};

const O_DIRECTORY: u64 = 0o100_000;
const O_CLOEXEC: u64 = 0o10_000_000;
const O_TMPFILE: u64 = 0o100_000_000;
const AT_SYMLINK_NOFOLLOW: u64 = 0x100;
const AT_REMOVEDIR: u64 = 0x200;
const AT_EMPTY_PATH: u64 = 0x1000;
const F_UNLCK: u64 = 8;

impl Kernel {
    pub(super) fn linux_file_call(
        &mut self,
        memory: &mut Memory,
        number: u64,
        args: [u64; 6],
    ) -> Answer {
        let [a, b, c, d, ..] = args;
        match number {
            3 => self.read(memory, a, b, c),
            4 => self.write(memory, a, b, c),
            9 => {
                let (target, name) = (self.path(memory, a)?, self.path(memory, b)?);
                self.link(&target, &name, false)
            }
            57 => {
                let (target, name) = (record::string(memory, a)?, self.path(memory, b)?);
                self.link(Path::new(OsStr::from_bytes(&target)), &name, true)
            }
            6 => self.descriptors.close(a),
            19 => self.seek(a, b as i64, c),
            41 => self.descriptors.duplicate(a, 0),
            54 => self.check_open(a).and(Err(errno::NOT_A_TERMINAL)), // ioctl
            90 | 487 => self.descriptors.duplicate_onto(a, b),
            92 if b == 7 => self.check_open(a).and(record::store(memory, c, 2, &[(0, 2, F_UNLCK)])),
            92 if b == 8 || b == 9 => self.check_open(a), // setting a lock
            92 => self.control(a, b, c, APPEND),
            94 | 464 => self.poll(memory, a, b),
            95 | 131 | 447 => self.check_open(a), // fsync, flock, fdatasync
            120 => self.read_vector(memory, a, &vector(memory, b, c, 8)?),
            121 => self.write_vector(memory, a, &vector(memory, b, c, 8)?),
            124 => self.change_mode_of_open_file(a, b),
            130 => self.truncate(a, b),
            349 => self.at_offset(a, d, |kernel| kernel.read(memory, a, b, c)),
            350 => self.at_offset(a, d, |kernel| kernel.write(memory, a, b, c)),
            358 | 463 => {
                let ready = self.select(memory, a, [b, c, d])?;
                if ready == 0 && args[4] != 0 {
                    let [seconds, part] = [0, 1].map(|index| element(memory, args[4], index, 8));
                    self.sleep(seconds, part.saturating_mul(if number == 358 { 1000 } else { 1 }));
                }
                Ok(ready)
            }
            367 => {
                let name = self.paths.current_folder()?.into_os_string().into_vec();
                if name.len() as u64 >= b {
                    return Err(errno::OUT_OF_RANGE);
                }
                memory.write_bytes(a, &[&name[..], b"\0"].concat())?;
                Ok(name.len() as u64 + 1)
            }
            377 => self.linux_entries(memory, a, b, c),
            427 => StatLayout::LINUX_64.store(memory, b, self.status_of_descriptor(a)?),
            455 if d & AT_EMPTY_PATH != 0 && memory.read(b, 1) == 0 => {
                StatLayout::LINUX_64.store(memory, c, self.status_of_descriptor(a)?)
            }
            488 => {
                let (reader, writer) = self.descriptors.pipe()?;
                record::store(memory, a, 8, &[(0, 4, reader), (4, 4, writer)])
            }
            _ => {
                let (number, args) = as_call_from_folder(number, args);
                self.call_from_folder(memory, number, args)
            }
        }
    }

    /// The calls that take a folder's descriptor and a path.
    fn call_from_folder(&mut self, memory: &mut Memory, number: u64, args: [u64; 6]) -> Answer {
        let [folder, name, c, d, ..] = args;
        let path = self.path_from(memory, folder, name);
        match number {
            12 => self.paths.change_folder(&path?),
            129 => self.truncate_path(&path?, c),
            450 => self.linux_open(&path?, c, d),
            451 => self.make_folder(&path?, c),
            455 => {
                let status = self.status_of_path(&path?, d & AT_SYMLINK_NOFOLLOW == 0)?;
                StatLayout::LINUX_64.store(memory, c, status)
            }
            456 if c & AT_REMOVEDIR != 0 => self.remove_folder(&path?),
            456 => self.unlink(&path?),
            457 | 510 => {
                let to = self.path_from(memory, c, d)?;
                self.rename(&path?, &to)
            }
            460 => self.read_link(memory, &path?, c, d),
            461 => self.change_mode(&path?, c),
            462 | 549 => self.access(&path?, c),
            // Files keep their one fixed time, so `utimensat` has only to find the file.
            475 if name == 0 => self.check_open(folder),
            475 => self.access(&path?, 0),
            _ => Err(Failure::UnknownCall),
        }
    }

    fn linux_open(&mut self, path: &Path, flags: u64, mode: u64) -> Answer {
        // `tmpfile` falls back on a named file.
        if flags & O_TMPFILE != 0 {
            return Err(errno::INVALID);
        }
        let number = self.open(path, flags, mode)?;
        let entry = self.descriptors.entry(number)?;
        entry.closes_on_exec = flags & O_CLOEXEC != 0;
        if flags & O_DIRECTORY != 0
            && !matches!(entry.description.borrow().open, Open::Directory(_))
        {
            return self.descriptors.close(number).and(Err(errno::NOT_A_DIRECTORY));
        }
        Ok(number)
    }

    fn read_link(&mut self, memory: &mut Memory, path: &Path, address: u64, room: u64) -> Answer {
        // The C library asks for /proc/self/exe as it starts, and the answer is the host's.
        if path.starts_with("/proc") {
            return Err(errno::NO_SUCH_FILE);
        }
        if self.paths.is_sandboxed() {
            return self.access(path, 0).and(Err(errno::INVALID));
        }
        let target = self.paths.on_host(path, Intent::Read)?.read_link()?;
        let target = target.as_os_str().as_bytes();
        let target = &target[..target.len().min(room as usize)];
        memory.write_bytes(address, target)?;
        Ok(target.len() as u64)
    }

    fn linux_entries(
        &mut self,
        memory: &mut Memory,
        number: u64,
        address: u64,
        room: u64,
    ) -> Answer {
        let mut records = Vec::new();
        for Entry { name, inode, kind, next } in self.list(number, room)? {
            let size = linux_entry_size(&name);
            let fields = [(0, 8, inode), (8, 8, next), (16, 2, size as u64), (18, 1, kind)];
            let mut entry = record::pack(size, &fields);
            entry[19..][..name.len()].copy_from_slice(&name);
            records.extend(entry);
        }
        memory.write_bytes(address, &records)?;
        Ok(records.len() as u64)
    }
}

/// Rewrites an older call as the newer one that names a folder first.
fn as_call_from_folder(number: u64, args: [u64; 6]) -> (u64, [u64; 6]) {
    let [a, b, c, ..] = args;
    let (number, [third, fourth]) = match number {
        10 => (456, [0, 0]),                    // unlink
        12 | 129 => (number, [b, 0]),           // chdir, truncate
        15 => (461, [b, 0]),                    // chmod
        33 => (462, [b, 0]),                    // access
        45 => (450, [b, c]),                    // open
        58 => (460, [b, c]),                    // readlink
        128 => (457, [CURRENT_FOLDER, b]),      // rename
        136 => (451, [b, 0]),                   // mkdir
        137 => (456, [AT_REMOVEDIR, 0]),        // rmdir
        425 => (455, [b, 0]),                   // stat64
        426 => (455, [b, AT_SYMLINK_NOFOLLOW]), // lstat64
        _ => return (number, args),
    };
    (number, [CURRENT_FOLDER, a, third, fourth, 0, 0])
}
