//! Selection, the terminal report, history, retries, shards and Slurm.

mod terminal;
