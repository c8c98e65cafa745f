//! `regress report` and `regress compare`, on JSON reports that the tests write.

mod compare;
mod formats;
mod github;
mod merge;
mod support;
