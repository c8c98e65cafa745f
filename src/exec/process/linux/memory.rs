//! How much memory we and our tests may use.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;

pub static USABLE_BYTES: LazyLock<u64> = LazyLock::new(|| {
    // SAFETY: `sysconf` has no precondition.
    let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) };
    let installed = pages as u64 * rustix::param::page_size() as u64;
    control_group_limits().into_iter().fold(installed, u64::min)
});

/// The memory limits of a container or a cluster's job, in either version of control groups.
fn control_group_limits() -> Vec<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let groups = groups.lines().filter_map(|line| line.split_once(":/"));
    let files = groups
        .flat_map(|(_, group)| Path::new(group).ancestors())
        .flat_map(|group| {
            let root = Path::new("/sys/fs/cgroup");
            [
                root.join(group).join("memory.max"),
                root.join("memory")
                    .join(group)
                    .join("memory.limit_in_bytes"),
            ]
        });
    files
        .unique()
        .filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok())
        .collect()
}
