//! What `squeue` says of a task. Its manual lists the codes of states and of reasons.

/// The index, the state, the partitions, and the reason for waiting.
pub const FORMAT: &str = "--format=%K|%T|%P|%r";

/// Reasons for waiting that hold until someone changes the job or the cluster.
const LASTING_REASONS: [&str; 4] = [
    "BadConstraints",
    "DependencyNeverSatisfied",
    "PartitionConfig",
    "PartitionTimeLimit",
];

#[derive(Clone, PartialEq)]
pub enum State {
    /// With Slurm's reason.
    Waiting(String),
    CannotStart(String),
    Running,
    /// It ended normally, or Slurm no longer knows it.
    Ended,
    /// With Slurm's name for the way it ended.
    Killed(String),
}

impl State {
    /// A line in `FORMAT`, as an index and a state.
    pub fn parse(line: &str) -> Option<(usize, State)> {
        let mut fields = line.splitn(4, '|').map(str::trim);
        let [index, state, partitions, reason] = [(); 4].map(|()| fields.next());
        let (state, reason) = (state?, reason?);
        // A limit "per job" is on the job's own size. Others free up as other jobs end.
        let is_lasting = LASTING_REASONS.contains(&reason)
            || reason.contains("Max") && reason.contains("PerJob");
        let state = match state {
            // With several partitions, the reason may hold for only one of them.
            "PENDING" if is_lasting && !partitions?.contains(',') => {
                State::CannotStart(reason.to_owned())
            }
            "PENDING" | "REQUEUE_HOLD" | "RESV_DEL_HOLD" | "SPECIAL_EXIT" => {
                State::Waiting(reason.to_owned())
            }
            "COMPLETED" => State::Ended,
            "BOOT_FAIL" | "CANCELLED" | "DEADLINE" | "FAILED" | "NODE_FAIL" | "OUT_OF_MEMORY"
            | "PREEMPTED" | "TIMEOUT" => State::Killed(state.to_owned()),
            _ => State::Running,
        };
        Some((index?.parse().ok()?, state))
    }
}
