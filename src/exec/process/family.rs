//! Every process that we started, and the orphans that they leave.
//!
//! A command's children die with its process group. One that left the group is handed to us by
//! the system when its parent ends, and is killed here. In a script of several lines, both wait
//! for the end of the script.

use std::collections::{BTreeMap, HashMap};
use std::os::fd::BorrowedFd;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, Mutex, RwLock};
use std::time::{Duration, Instant};
use std::{io, thread};

use rustix::fs::{FileType, OFlags, fcntl_getfl, fstat};
use rustix::process::{
    Pid, Signal, WaitOptions, getpgid, getpid, kill_process, kill_process_group, waitpid,
};

use super::guardian::KillOrder;
use super::platform;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Command,
    /// A fork server or the guardian.
    Helper,
    /// It may belong to a command that is still running.
    SparedOrphan,
    /// It is our child, and no test started it: the `tee` of `regress > >(tee log)`, say.
    Stranger,
}

/// One end of a pipe, in any process.
#[derive(Clone, Copy, PartialEq)]
pub struct PipeEnd {
    pub inode: u64,
    pub writes: bool,
}

impl PipeEnd {
    pub fn of(fd: BorrowedFd) -> Option<PipeEnd> {
        let stat = fstat(fd).ok()?;
        FileType::from_raw_mode(stat.st_mode)
            .is_fifo()
            .then_some(PipeEnd {
                inode: stat.st_ino as _,
                writes: fcntl_getfl(fd).ok()?.contains(OFlags::WRONLY),
            })
    }
}

struct Member {
    role: Role,
    _kill_order: Option<KillOrder>,
}

static MEMBERS: LazyLock<Mutex<HashMap<Pid, Member>>> = LazyLock::new(Mutex::default);
/// Shared by the threads that have started a process and not yet enrolled it.
static STARTING: RwLock<()> = RwLock::new(());

/// The scripts whose leftovers are spared, by number: when each began, and its commands' sessions.
static SPARING: Mutex<BTreeMap<u64, (u64, Vec<Pid>)>> = Mutex::new(BTreeMap::new());

/// While it exists, what a script's commands leave running lives on.
pub struct Leftovers(u64);

impl Leftovers {
    /// `None` on a system that does not hand us orphans, where we could not find them later.
    pub fn spare() -> Option<Leftovers> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let (number, began) = (NEXT.fetch_add(1, Relaxed), platform::ticks_now()?);
        SPARING.lock().unwrap().insert(number, (began, Vec::new()));
        Some(Leftovers(number))
    }

    pub(super) fn add(&self, command: Pid) {
        if let Some((_, sessions)) = SPARING.lock().unwrap().get_mut(&self.0) {
            sessions.push(command);
        }
    }
}

impl Drop for Leftovers {
    fn drop(&mut self) {
        let script = SPARING.lock().unwrap().remove(&self.0);
        sweep(&script.unwrap_or_default().1, &Vec::new);
    }
}

/// Starts a process and enrols it, so that no sweep meets its orphans before it is known.
pub fn start(role: Role, start: impl FnOnce() -> io::Result<Pid>) -> io::Result<Pid> {
    let _starting = STARTING.read().unwrap();
    start().inspect(|&pid| enrol(pid, role))
}

pub fn hold_back_starts() -> impl Sized {
    STARTING.write().unwrap()
}

/// Signals the process group of each running command.
pub fn signal_commands(signal: Signal) {
    for pid in commands() {
        _ = kill_process_group(pid, signal);
    }
}

fn commands() -> Vec<Pid> {
    let members = MEMBERS.lock().unwrap();
    let commands = members
        .iter()
        .filter(|(_, member)| member.role == Role::Command);
    commands.map(|(&pid, _)| pid).collect()
}

pub fn enrol(pid: Pid, role: Role) {
    let _kill_order = match role {
        Role::Stranger => None,
        _ => KillOrder::for_process(pid),
    };
    MEMBERS
        .lock()
        .unwrap()
        .insert(pid, Member { role, _kill_order });
}

/// Whether a daemon that some command left may still be running.
pub fn has_orphans() -> bool {
    let members = MEMBERS.lock().unwrap();
    members
        .values()
        .any(|member| member.role == Role::SparedOrphan)
}

pub fn dismiss(pid: Pid) {
    MEMBERS.lock().unwrap().remove(&pid);
}

fn role_of(pid: Pid) -> Option<Role> {
    MEMBERS.lock().unwrap().get(&pid).map(|member| member.role)
}

/// Signals a process and its group, and kills its descendants outside that group: they could not
/// be told from another command's once their parent has gone.
pub fn signal_tree(pid: Pid, signal: Signal) {
    let descendants = platform::descendants(pid);
    if kill_process_group(pid, signal).is_err() {
        _ = kill_process(pid, signal);
    }
    for descendant in descendants {
        if getpgid(Some(descendant)) != Ok(pid) {
            _ = kill_process(descendant, Signal::KILL);
        }
    }
}

fn orphans() -> Vec<Pid> {
    let mut children = platform::adopted();
    children.retain(|&pid| role_of(pid).is_none_or(|role| role == Role::SparedOrphan));
    children
}

/// Kills and collects the orphans that no running command can own. `ended` are the commands that
/// have just ended, and `pipes` are the ends that they alone were still using.
pub fn sweep(ended: &[Pid], pipes: &dyn Fn() -> Vec<PipeEnd>) {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    if orphans().is_empty() {
        return;
    }
    let _sweeping = ONE_AT_A_TIME.lock().unwrap();
    // A process that is stuck in the kernel must not hold up the run.
    let (give_up, pipes) = (Instant::now() + Duration::from_millis(500), pipes());
    loop {
        let orphans = orphans();
        if orphans.iter().any(|&orphan| role_of(orphan).is_none()) {
            drop(STARTING.write());
        }
        let dying = orphans
            .into_iter()
            .filter(|&orphan| deal_with(orphan, ended, &pipes));
        if dying.count() == 0 || Instant::now() > give_up {
            return;
        }
        thread::sleep(Duration::from_micros(200));
    }
}

/// Whether the orphan is dead or dying, and so may leave more.
fn deal_with(orphan: Pid, ended: &[Pid], pipes: &[PipeEnd]) -> bool {
    let role = role_of(orphan);
    if role.is_some_and(|role| role != Role::SparedOrphan) {
        return false;
    }
    let session = platform::session(orphan);
    // Each command has a session of its own, and no process can join another.
    if session == platform::session(getpid()) {
        enrol(orphan, Role::Stranger);
        false
    } else if !matches!(waitpid(Some(orphan), WaitOptions::NOHANG), Ok(None)) {
        dismiss(orphan);
        true
    } else if is_abandoned(orphan, session, ended, pipes) {
        signal_tree(orphan, Signal::KILL);
        true
    } else {
        if role.is_none() {
            enrol(orphan, Role::SparedOrphan);
        }
        false
    }
}

fn is_abandoned(orphan: Pid, session: Option<Pid>, ended: &[Pid], pipes: &[PipeEnd]) -> bool {
    let running = commands();
    if session.is_some_and(|session| running.contains(&session)) {
        return false;
    }
    // A command with no start time has just been collected, and will sweep for itself.
    let born = platform::start_ticks(orphan);
    let could_be_its_ancestor = |command: Pid| platform::start_ticks(command) <= born;
    if platform::holds_pipe(orphan, pipes) {
        return true;
    }
    let is_among = |sessions: &[Pid]| session.is_some_and(|session| sessions.contains(&session));
    let sparing = SPARING.lock().unwrap();
    if sparing.values().any(|(_, sessions)| is_among(sessions)) {
        return false;
    }
    is_among(ended)
        || !sparing.values().any(|&(began, _)| Some(began) <= born)
            && !running.into_iter().any(could_be_its_ancestor)
}
