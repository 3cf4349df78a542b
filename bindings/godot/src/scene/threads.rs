//! The solver's threads. They are the add-on's own, as they must end before Godot unloads their code.

use std::cell::RefCell;
use std::sync::Arc;
use std::thread::JoinHandle;

use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use tassel::rayon::{ThreadPool, ThreadPoolBuilder};
use tassel::{CpuOptions, Threads};

const SETTING: &str = "tassel/solver/threads";
const MOST_THREADS: i64 = 256;

type Pool = (Arc<ThreadPool>, Vec<JoinHandle<()>>);

thread_local! {
    static POOL: RefCell<Option<Pool>> = const { RefCell::new(None) };
}

pub fn register_setting() {
    let mut settings = ProjectSettings::singleton();
    if !settings.has_setting(SETTING) {
        settings.set_setting(SETTING, &0.to_variant());
    }
    settings.set_initial_value(SETTING, &0.to_variant());
    settings.set_as_basic(SETTING, true);
    settings.set_restart_if_changed(SETTING, true);
    let mut info = VarDictionary::new();
    info.set("name", SETTING);
    info.set("type", VariantType::INT.ord());
    info.set("hint", PropertyHint::RANGE.ord());
    info.set("hint_string", format!("0,{MOST_THREADS}"));
    settings.add_property_info(&info);
}

pub fn options() -> CpuOptions {
    let count = ProjectSettings::singleton().get_setting_with_override(SETTING).try_to().unwrap_or(0_i64);
    let pool = POOL.with_borrow_mut(|pool| {
        if pool.is_none() && count != 1 {
            *pool = start(count.clamp(0, MOST_THREADS) as usize);
        }
        pool.as_ref().filter(|_| count != 1).map(|(pool, _)| pool.clone())
    });
    CpuOptions::on(pool.map_or(Threads::Caller, Threads::Pool))
}

fn start(count: usize) -> Option<Pool> {
    let mut threads = Vec::new();
    let pool = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|thread| {
        threads.push(std::thread::Builder::new().name("tassel".into()).spawn(|| thread.run())?);
        Ok(())
    });
    let pool = pool.build().inspect_err(|error| godot_warn!("tassel solves on the main thread alone: {error}"));
    Some((Arc::new(pool.ok()?), threads))
}

/// Call it once every world has gone.
pub fn stop() {
    if let Some((pool, threads)) = POOL.take()
        && Arc::into_inner(pool).is_some()
    {
        threads.into_iter().for_each(|thread| _ = thread.join());
    }
}
