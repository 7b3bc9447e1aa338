//! From the program's paths to the host's, within the sandbox if there is one.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use super::{Answer, errno};
use crate::log::Log;

const NULL_DEVICE: &str = "/dev/null";
/// Inside a sandbox, another name for its folder.
const TEMPORARY_FOLDER: &str = "/tmp";
/// C libraries look here unasked and do without, which deserves no warning.
const PROBED: [&str; 5] = ["/etc/localtime", "/proc", "/sys", "/usr/lib", "/usr/share/zoneinfo"];

/// What a call will do with a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    Read,
    /// Change the file, following a symbolic link to it.
    Write,
    /// Add or remove the name itself.
    Name,
}

pub struct Paths {
    /// The host folder that the program takes for `/`. It holds no symbolic link.
    sandbox: Option<PathBuf>,
    /// The program's current folder. Without a sandbox, it is empty until the program changes it.
    current: PathBuf,
    log: Log,
}

impl Paths {
    pub fn new(sandbox: Option<&Path>, log: Log) -> io::Result<Self> {
        let current = PathBuf::from(if sandbox.is_some() { "/" } else { "" });
        Ok(Self { sandbox: sandbox.map(Path::canonicalize).transpose()?, current, log })
    }

    pub fn is_sandboxed(&self) -> bool {
        self.sandbox.is_some()
    }

    /// The program's name for `name`, taken from `folder` or else from the current folder.
    pub fn join(&self, folder: Option<&Path>, name: &[u8]) -> Answer<PathBuf> {
        if name.is_empty() {
            return Err(errno::NO_SUCH_FILE);
        }
        Ok(folder.unwrap_or(&self.current).join(OsStr::from_bytes(name)))
    }

    pub fn on_host(&self, path: &Path, intent: Intent) -> Answer<PathBuf> {
        let Some(root) = &self.sandbox else { return Ok(path.into()) };
        if path == Path::new(NULL_DEVICE) && intent != Intent::Name {
            return Ok(path.into());
        }
        let inside = path.strip_prefix(root).or_else(|_| path.strip_prefix(TEMPORARY_FOLDER));
        let Some(inside) = without_dots(inside.unwrap_or(path)) else {
            self.warn_outside(path.strip_prefix("/").unwrap_or(path));
            return Err(errno::NO_SUCH_FILE);
        };
        let host = root.join(inside);
        let exists = host.symlink_metadata().is_ok();
        if !exists && !PROBED.iter().any(|folder| path.starts_with(folder)) && path.is_file() {
            self.warn_outside(path);
        }
        // Links that lead out were put there to be read. The program cannot make any.
        let changed = match intent {
            Intent::Read => return Ok(host),
            Intent::Write if exists => &host,
            _ => host.parent().unwrap_or(&host),
        };
        if !changed.canonicalize()?.starts_with(root) {
            self.warn_outside(host.strip_prefix(root).unwrap_or(path));
            return Err(errno::NO_ACCESS);
        }
        Ok(host)
    }

    pub fn change_folder(&mut self, path: &Path) -> Answer {
        let host = self.on_host(path, Intent::Read)?;
        if !host.metadata()?.is_dir() {
            return Err(errno::NOT_A_DIRECTORY);
        }
        self.current = match &self.sandbox {
            Some(root) => {
                Path::new("/").join(host.strip_prefix(root).map_err(|_| errno::NO_ACCESS)?)
            }
            None => host.canonicalize()?,
        };
        Ok(0)
    }

    pub fn current_folder(&self) -> Answer<PathBuf> {
        Ok(if self.current.is_absolute() { self.current.clone() } else { std::env::current_dir()? })
    }

    fn warn_outside(&self, path: &Path) {
        self.log.warn(format!("-sandbox kept the program from {path:?}, outside its folder"));
    }
}

/// A relative path with `.` and `..` worked out by spelling alone; `None` if it climbs out.
fn without_dots(path: &Path) -> Option<PathBuf> {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => result.push(name),
            Component::ParentDir if !result.pop() => return None,
            _ => {}
        }
    }
    Some(result)
}
