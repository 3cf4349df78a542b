//! The host's avatars in a checkpoint. It shares their rigs, tunings, edits and animations, and copies the rest.

use std::sync::Arc;

use super::avatar::Avatar;
use super::ids::Table;
use super::revision::Revision;
use super::tunings::Tunings;

/// Makes `saved` a copy of `live`, for the save that `revision` names.
pub fn save_avatars(live: &mut Table<Avatar>, saved: &mut Table<Avatar>, revision: Revision) {
    copy_ids(saved, live);
    for (live, saved) in live.items.iter_mut().zip(&mut saved.items) {
        live.iter_mut().for_each(|live| live.revise_input(revision));
        copy_entry(saved, live);
    }
}

/// Makes `live` a copy of `saved`, whose results then come with the step of `first_frame`.
pub fn restore_avatars(live: &mut Table<Avatar>, saved: &Table<Avatar>, tunings: &mut Tunings, first_frame: u64) {
    live.items.iter().skip(saved.items.len()).flatten().for_each(|later| tunings.leave(later));
    copy_ids(live, saved);
    for (live, saved) in live.items.iter_mut().zip(&saved.items) {
        let tuning_of = |entry: &Option<Avatar>| entry.as_ref().map(|avatar| Arc::as_ptr(&avatar.tuning));
        if tuning_of(live) != tuning_of(saved) {
            live.iter().for_each(|live| tunings.leave(live));
            saved.iter().for_each(|saved| tunings.enter(saved));
        }
        live.iter_mut().for_each(|live| live.revise_input(Revision::UNSAVED));
        copy_entry(live, saved);
        live.iter_mut().for_each(|live| live.note_rollback(first_frame));
    }
}

/// It also gives `target` as many entries as `source` has.
fn copy_ids(target: &mut Table<Avatar>, source: &Table<Avatar>) {
    let Table { items, generations, free } = source;
    target.items.resize_with(items.len(), || None);
    target.generations.clone_from(generations);
    target.free.clone_from(free);
}

#[inline]
fn copy_entry(target: &mut Option<Avatar>, source: &Option<Avatar>) {
    match (target, source) {
        (Some(target), Some(source)) => target.copy_from(source),
        (target, source) => target.clone_from(source),
    }
}
