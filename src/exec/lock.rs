//! Locks between `regress` processes, also on a file system that has no `flock`.
//!
//! Clusters often mount Lustre or NFS that way. There, a process first writes a claim, which is a
//! file named after its host and its id, and then looks for the claims of others. Of two processes
//! that do this at once, at least one sees the other and steps back.

use std::ffi::CStr;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};

use crate::paths::parent;

/// It is held until it is dropped.
pub struct Lock {
    _file: File,
    claim: Option<PathBuf>,
}

/// Another process has the lock.
pub struct Busy {
    /// A claim from another host. We cannot tell whether its process is still running.
    pub foreign_claim: Option<PathBuf>,
}

impl Lock {
    /// Locks `file` without waiting. If claims are needed, their paths begin with `claims`.
    pub fn try_take(file: File, claims: &Path) -> io::Result<Result<Lock, Busy>> {
        let mut lock = Lock {
            _file: file,
            claim: None,
        };
        match lock._file.try_lock() {
            Ok(()) => return Ok(Ok(lock)),
            Err(TryLockError::WouldBlock) => {
                let foreign_claim = None;
                return Ok(Err(Busy { foreign_claim }));
            }
            Err(TryLockError::Error(_)) => {}
        }
        let prefix = format!("{}@", claims.file_name().unwrap_or_default().display());
        let our_host = host_name();
        let ours = claims.with_file_name(format!("{prefix}{our_host}@{}", std::process::id()));
        // An earlier process may have had our id.
        _ = fs::remove_file(&ours);
        File::create_new(&ours)?;
        lock.claim = Some(ours.clone());

        for entry in fs::read_dir(parent(claims))? {
            let claim = entry?.path();
            let Some((host, pid)) = owner_of(&claim, &prefix).filter(|_| claim != ours) else {
                continue;
            };
            if host == our_host && test_kill_process(pid) == Err(Errno::SRCH) {
                _ = fs::remove_file(claim);
            } else {
                let foreign_claim = (host != our_host).then_some(claim);
                return Ok(Err(Busy { foreign_claim }));
            }
        }
        Ok(Ok(lock))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = self.claim.as_ref().map(fs::remove_file);
    }
}

/// Whether the file system of this file refuses locks.
pub fn lacks_locks(file: &Path) -> bool {
    File::open(file).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::Error(_))))
}

fn owner_of<'a>(claim: &'a Path, prefix: &str) -> Option<(&'a str, Pid)> {
    let name = claim.file_name()?.to_str()?;
    let (host, pid) = name.strip_prefix(prefix)?.rsplit_once('@')?;
    Some((host, Pid::from_raw(pid.parse::<i32>().ok()?.max(0))?))
}

fn host_name() -> String {
    let mut name = [0u8; 257];
    // SAFETY: the length given is less than that of the buffer.
    unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len() - 1) };
    let name = CStr::from_bytes_until_nul(&name).unwrap_or_default();
    name.to_string_lossy().into_owned()
}
