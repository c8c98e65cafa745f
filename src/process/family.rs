//! Every process that we started, and the orphans that they leave.
//!
//! A command's children die with its process group. One that left the group is handed to us by
//! the system when its parent ends, and is killed here.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};

use super::{guardian, platform};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Command,
    /// A fork server or the guardian.
    Helper,
    /// It may belong to a command that is still running.
    SparedOrphan,
}

/// What the system knows of a process.
pub struct Lineage {
    pub session: i32,
    pub start_ticks: u64,
}

struct Member {
    role: Role,
    slot: Option<usize>,
}

static MEMBERS: LazyLock<Mutex<HashMap<Pid, Member>>> = LazyLock::new(Mutex::default);

pub fn enrol(pid: Pid, role: Role) {
    let slot = guardian::watch(pid);
    MEMBERS.lock().unwrap().insert(pid, Member { role, slot });
}

pub fn dismiss(pid: Pid) {
    if let Some(Member {
        slot: Some(slot), ..
    }) = MEMBERS.lock().unwrap().remove(&pid)
    {
        guardian::forget(slot);
    }
}

/// Signals a process and its group, and kills its descendants outside that group: they could not
/// be told from another command's once their parent has gone.
pub fn signal_tree(pid: Pid, signal: Signal) {
    let descendants = platform::descendants(pid);
    if kill_process_group(pid, signal).is_err() {
        _ = kill_process(pid, signal);
    }
    for descendant in descendants {
        if rustix::process::getpgid(Some(descendant)) != Ok(pid) {
            _ = kill_process(descendant, Signal::KILL);
        }
    }
}

/// Kills and collects the orphans that no running command can own. `ended` is the command that
/// has just ended, and `pipes` are the ones that it wrote to.
pub fn sweep(ended: Option<Pid>, pipes: &dyn Fn() -> Vec<u64>) {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let role = |pid: &Pid| MEMBERS.lock().unwrap().get(pid).map(|member| member.role);
    let orphans = || {
        let is_orphan = |pid: &Pid| role(pid).is_none_or(|role| role == Role::SparedOrphan);
        platform::adopted()
            .into_iter()
            .filter(is_orphan)
            .collect::<Vec<_>>()
    };
    if orphans().is_empty() {
        return;
    }
    let _sweeping = ONE_AT_A_TIME.lock().unwrap();
    // A process that is stuck in the kernel must not hold up the run.
    let (give_up, pipes) = (Instant::now() + Duration::from_millis(500), pipes());
    loop {
        let mut killed_any = false;
        for orphan in orphans() {
            if !matches!(waitpid(Some(orphan), WaitOptions::NOHANG), Ok(None)) {
                dismiss(orphan);
                killed_any = true;
            } else if is_abandoned(orphan, ended, &pipes) {
                signal_tree(orphan, Signal::KILL);
                killed_any = true;
            } else if role(&orphan).is_none() {
                enrol(orphan, Role::SparedOrphan);
            }
        }
        if !killed_any || Instant::now() > give_up {
            return;
        }
        thread::sleep(Duration::from_micros(200));
    }
}

fn is_abandoned(orphan: Pid, ended: Option<Pid>, pipes: &[u64]) -> bool {
    let Some(lineage) = platform::lineage(orphan) else {
        return true;
    };
    let in_session_of = |command: Pid| lineage.session == command.as_raw_pid();
    let members = MEMBERS.lock().unwrap();
    let running: Vec<Pid> = members
        .iter()
        .filter(|(_, m)| m.role == Role::Command)
        .map(|(&pid, _)| pid)
        .collect();
    drop(members);
    if running.iter().copied().any(in_session_of) {
        return false;
    }
    let could_be_its_ancestor = |command: Pid| {
        platform::lineage(command).is_some_and(|own| own.start_ticks <= lineage.start_ticks)
    };
    ended.is_some_and(in_session_of)
        || platform::holds_pipe(orphan, pipes)
        || !running.into_iter().any(could_be_its_ancestor)
}
