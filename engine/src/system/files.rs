//! Calls that name files and folders.

use std::fs::{self, File};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, Mode, OFlags};

use super::descriptors::{Descriptor, Directory, Open};
use super::kernel::Kernel;
use super::paths::Intent;
use super::record;
use super::status::Status;
use super::{Answer, errno};
use crate::guest::Memory;

/// As a descriptor of a folder, stands for the current one.
pub const CURRENT_FOLDER: u64 = -100i64 as u64;

// The flags of `open` that all three systems share.
pub const ACCESS_MODE: u64 = 0x3;
pub const APPEND: u64 = 0x8;
pub const CREATE: u64 = 0x200;
pub const TRUNCATE: u64 = 0x400;
pub const EXCLUSIVE: u64 = 0x800;

/// Leaves out set-user-id and its like.
const PERMISSIONS: u64 = 0o777;

impl Kernel {
    /// The path at `address`, which if relative starts at the open `folder`.
    pub(super) fn path_from(
        &mut self,
        memory: &Memory,
        folder: u64,
        address: u64,
    ) -> Answer<PathBuf> {
        let name = record::string(memory, address)?;
        if folder as u32 == CURRENT_FOLDER as u32 || name.starts_with(b"/") {
            return self.paths.join(None, &name);
        }
        match &self.descriptors.get(folder)?.borrow().open {
            Open::Directory(directory) => self.paths.join(Some(&directory.path), &name),
            _ => Err(errno::NOT_A_DIRECTORY),
        }
    }

    pub(super) fn path(&mut self, memory: &Memory, address: u64) -> Answer<PathBuf> {
        self.path_from(memory, CURRENT_FOLDER, address)
    }

    pub(super) fn open(&mut self, path: &Path, flags: u64, mode: u64) -> Answer {
        let streams = ["/dev/stdin", "/dev/stdout", "/dev/stderr"];
        if let Some(number) = streams.iter().position(|name| path == Path::new(name)) {
            return self.descriptors.duplicate(number as u64, 0);
        }
        let access = flags & ACCESS_MODE;
        let modes = [OFlags::RDONLY, OFlags::WRONLY, OFlags::RDWR];
        let mut host_flags = *modes.get(access as usize).ok_or(errno::INVALID)? | OFlags::NOCTTY;
        host_flags.set(OFlags::APPEND, flags & APPEND != 0);
        host_flags.set(OFlags::CREATE, flags & CREATE != 0);
        host_flags.set(OFlags::TRUNC, flags & TRUNCATE != 0);
        host_flags.set(OFlags::EXCL, flags & EXCLUSIVE != 0);
        let changes = flags & (ACCESS_MODE | CREATE | TRUNCATE) != 0;
        let host = self.paths.on_host(path, if changes { Intent::Write } else { Intent::Read })?;
        let file = File::from(rustix::fs::open(&host, host_flags, permissions(mode))?);
        let open = if file.metadata()?.is_dir() {
            Open::Directory(Directory { file, path: path.into(), entries: None, position: 0 })
        } else {
            Open::File(file)
        };
        let descriptor = Descriptor::new(open, access);
        descriptor.description.borrow_mut().appends = flags & APPEND != 0;
        self.descriptors.add(descriptor, 0)
    }

    pub(super) fn access(&self, path: &Path, mode: u64) -> Answer {
        let access = Access::from_bits(mode as _).filter(|_| mode as u32 <= 7);
        rustix::fs::access(self.paths.on_host(path, Intent::Read)?, access.ok_or(errno::INVALID)?)?;
        Ok(0)
    }

    pub(super) fn unlink(&self, path: &Path) -> Answer {
        fs::remove_file(self.paths.on_host(path, Intent::Name)?)?;
        Ok(0)
    }

    pub(super) fn make_folder(&self, path: &Path, mode: u64) -> Answer {
        rustix::fs::mkdir(self.paths.on_host(path, Intent::Name)?, permissions(mode))?;
        Ok(0)
    }

    pub(super) fn remove_folder(&self, path: &Path) -> Answer {
        fs::remove_dir(self.paths.on_host(path, Intent::Name)?)?;
        Ok(0)
    }

    pub(super) fn rename(&self, from: &Path, to: &Path) -> Answer {
        let (from, to) =
            (self.paths.on_host(from, Intent::Name)?, self.paths.on_host(to, Intent::Name)?);
        // A relative link, or a folder with one in it, would lead elsewhere from another depth.
        let may_hold_links = !from.symlink_metadata()?.is_file();
        if self.paths.is_sandboxed() && may_hold_links && from.parent() != to.parent() {
            return Err(self.refuse("rename"));
        }
        fs::rename(from, to)?;
        Ok(0)
    }

    pub(super) fn change_mode(&self, path: &Path, mode: u64) -> Answer {
        let host = self.paths.on_host(path, Intent::Write)?;
        let file = host.metadata()?;
        if !file.is_file() && !file.is_dir() {
            return Err(self.refuse("chmod"));
        }
        fs::set_permissions(host, fs::Permissions::from_mode((mode & PERMISSIONS) as u32))?;
        Ok(0)
    }

    pub(super) fn truncate_path(&mut self, path: &Path, length: u64) -> Answer {
        let file = File::options().write(true).open(self.paths.on_host(path, Intent::Write)?)?;
        self.resize(&file, length)
    }

    pub(super) fn resize(&mut self, file: &File, length: u64) -> Answer {
        if (length as i64) < 0 {
            return Err(errno::INVALID);
        }
        self.output.spend(length.saturating_sub(file.metadata()?.len()))?;
        file.set_len(length)?;
        Ok(0)
    }

    /// The next entries of an open folder, in order of name, each with the position after it.
    /// As many are given as would fit in `room` bytes of Linux's records.
    pub(super) fn list(&mut self, number: u64, room: u64) -> Answer<Vec<(Vec<u8>, Status, u64)>> {
        let description = self.descriptors.get(number)?;
        let Open::Directory(directory) = &mut description.borrow_mut().open else {
            return Err(errno::NOT_A_DIRECTORY);
        };
        if directory.entries.is_none() {
            directory.entries = Some(self.entries(&directory.path)?);
        }
        let (mut listed, mut used) = (Vec::new(), 0);
        for (name, host) in directory.entries.iter().flatten().skip(directory.position as usize) {
            used += linux_entry_size(name) as u64;
            if used > room {
                return if listed.is_empty() { Err(errno::INVALID) } else { Ok(listed) };
            }
            directory.position += 1;
            // The program may have removed it since the listing began.
            if let Ok(file) = host.metadata().or_else(|_| host.symlink_metadata()) {
                listed.push((name.clone(), self.inodes.status(&file), directory.position));
            }
        }
        Ok(listed)
    }

    fn entries(&self, folder: &Path) -> Answer<Vec<(Vec<u8>, PathBuf)>> {
        let host = self.paths.on_host(folder, Intent::Read)?;
        let parent = if self.paths.is_sandboxed() { host.clone() } else { host.join("..") };
        let mut entries = vec![(b".".to_vec(), host.clone()), (b"..".to_vec(), parent)];
        for entry in fs::read_dir(host)? {
            let entry = entry?;
            entries.push((entry.file_name().into_vec(), entry.path()));
        }
        entries[2..].sort();
        Ok(entries)
    }
}

pub fn linux_entry_size(name: &[u8]) -> usize {
    (19 + name.len() + 1).next_multiple_of(8)
}

fn permissions(mode: u64) -> Mode {
    Mode::from_raw_mode((mode & PERMISSIONS) as _)
}
