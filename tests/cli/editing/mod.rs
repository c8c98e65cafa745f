//! `bless`, `add`, `lint`, `init`, `levels` and `--watch`.
