//! `levels --apply`: many moves, and one edit of each list.

use crate::suite::groups;
use itertools::Itertools;

use super::Results;
use super::editor::Editor;
use super::journal::Journal;
use super::list::Relisting;
use super::mover::{Mover, refuse_other_settings};
use crate::run::Scheduler;
use crate::suite::{Test, Wanted, discover};

/// Each test in its new place.
pub fn move_all(
    editor: &Editor,
    journal: &Journal,
    scheduler: &mut Scheduler,
    moves: &[(&Test, u32)],
) -> anyhow::Result<Results<Test>> {
    let (planner, config) = (editor.planner, editor.planner.config);
    let all = discover(config, &Wanted::ALL)?.tests;
    let files = moves.iter().flat_map(|(test, _)| planner.files_of(test));
    let mover = Mover::new(
        editor,
        &all,
        &files.unique().filter(|it| it.exists()).collect_vec(),
    )?;
    Ok(journal.all_or_nothing(config, |log| {
        scheduler.with_groups(groups(planner, moves.iter().map(|(test, _)| *test)));
        let (results, ended) = scheduler.map_until_stopped(moves, |&(test, level)| {
            let moved = mover.at_level(test, level)?;
            refuse_other_settings(config, test, &moved)?;
            log.attempt(test.suite, |it| mover.move_and_prove(test, &moved, it))?;
            Ok(moved)
        });
        let relistings = moves.iter().zip(&results).filter_map(|((old, _), moved)| {
            Some(Relisting {
                old_path: Some(&old.relative),
                test: moved.as_ref().ok()?,
            })
        });
        mover.relist(log, &relistings.collect_vec())?;
        Ok((results, ended))
    })?)
}
