//! Listing the entries of a folder.

use std::ffi::OsStr;
use std::fs::File;
use std::io::SeekFrom;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use super::descriptors::Open;
use super::kernel::Kernel;
use super::{Answer, errno};

pub struct Directory {
    pub file: File,
    /// As the program would name it.
    pub path: PathBuf,
    /// Empty until listing begins.
    entries: Vec<Entry>,
    position: u64,
}

#[derive(Clone)]
pub struct Entry {
    pub name: Vec<u8>,
    pub inode: u64,
    /// The top four bits of its mode.
    pub kind: u64,
    /// The position after it.
    pub next: u64,
}

impl Directory {
    pub fn new(file: File, path: PathBuf) -> Self {
        Self { file, path, entries: Vec::new(), position: 0 }
    }

    pub fn seek(&mut self, to: SeekFrom) -> Answer {
        match to {
            SeekFrom::Start(position) => self.position = position,
            SeekFrom::Current(0) => {}
            _ => return Err(errno::INVALID),
        }
        Ok(self.position)
    }
}

impl Kernel {
    /// The next entries of an open folder: as many as Linux would fit in `room` bytes.
    pub(super) fn list(&mut self, number: u64, room: u64) -> Answer<Vec<Entry>> {
        let description = self.descriptors.get(number)?;
        let Open::Directory(directory) = &mut description.borrow_mut().open else {
            return Err(errno::NOT_A_DIRECTORY);
        };
        if directory.position == 0 || directory.entries.is_empty() {
            directory.entries = self.entries(directory)?;
        }
        let (rest, mut used) = (directory.entries.get(directory.position as usize..), 0);
        let fitting = rest.into_iter().flatten().take_while(|entry| {
            used += linux_entry_size(&entry.name);
            used <= room as u32 as usize
        });
        let listed: Vec<_> = fitting.cloned().collect();
        directory.position += listed.len() as u64;
        if listed.is_empty() && used > 0 { Err(errno::INVALID) } else { Ok(listed) }
    }

    /// In the host's order, as under SimpleScalar, except that a sandbox sorts them.
    fn entries(&mut self, directory: &Directory) -> Answer<Vec<Entry>> {
        let mut entries = Vec::new();
        for entry in rustix::fs::Dir::read_from(&directory.file)? {
            let entry = entry?;
            let (name, mode) =
                (entry.file_name().to_bytes().into(), entry.file_type().as_raw_mode());
            entries.push(Entry { name, inode: entry.ino(), kind: u64::from(mode) >> 12, next: 0 });
        }
        if self.paths.is_sandboxed() {
            entries.sort_by(|one, other| one.name.cmp(&other.name));
            for entry in &mut entries {
                // The sandbox is its own parent, and a link that leads nowhere stands for it too.
                let path = directory.path.join(OsStr::from_bytes(&entry.name));
                let status = self.status_of_path(&path, true);
                let status = status.or_else(|_| self.status_of_path(&directory.path, true))?;
                (entry.inode, entry.kind) = (status.inode, status.mode >> 12);
            }
        }
        entries.iter_mut().zip(1..).for_each(|(entry, next)| entry.next = next);
        Ok(entries)
    }
}

pub fn linux_entry_size(name: &[u8]) -> usize {
    (19 + name.len() + 1).next_multiple_of(8)
}
