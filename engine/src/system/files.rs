//! Calls that name files and folders.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, Mode, OFlags};

use super::descriptors::{Description, Descriptor, Open};
use super::directory::Directory;
use super::kernel::Kernel;
use super::paths::Intent;
use super::record;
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
            Open::Directory(Directory::new(file, path.into()))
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
        rustix::fs::chmod(host, permissions(mode))?;
        Ok(0)
    }

    /// Only a file that is open for writing is known to be the program's to change.
    pub(super) fn change_mode_of_open_file(&mut self, number: u64, mode: u64) -> Answer {
        let description = self.descriptors.get(number)?;
        match &*description.borrow() {
            Description { open: Open::File(file), access: 1.., .. }
                if file.metadata()?.is_file() =>
            {
                rustix::fs::fchmod(file, permissions(mode))?;
                Ok(0)
            }
            _ => Err(self.refuse("fchmod")),
        }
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

    /// Links are how a sandbox lets files in, so a program inside one may not make any.
    pub(super) fn link(&self, target: &Path, name: &Path, is_symbolic: bool) -> Answer {
        if self.paths.is_sandboxed() {
            return Err(self.refuse("link or symlink"));
        }
        if is_symbolic {
            symlink(target, name)?
        } else {
            fs::hard_link(target, name)?
        }
        Ok(0)
    }
}

fn permissions(mode: u64) -> Mode {
    Mode::from_raw_mode((mode & PERMISSIONS) as _)
}
