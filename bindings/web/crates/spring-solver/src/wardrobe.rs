//! The rigs that are being worn. Copies of one avatar share theirs, which spares compiling and the cache.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use tassel::description::Description;
use tassel::{Result, Rig};

thread_local! {
    static WORN: RefCell<Vec<Weak<Rig>>> = const { RefCell::new(Vec::new()) };
}

pub fn rig_for(description: &Description) -> Result<Rc<Rig>> {
    WORN.with_borrow_mut(|worn| {
        worn.retain(|rig| rig.strong_count() > 0);
        if let Some(rig) = worn.iter().filter_map(Weak::upgrade).find(|rig| rig.description() == description) {
            return Ok(rig);
        }
        let rig = Rc::new(Rig::compile(description)?);
        worn.push(Rc::downgrade(&rig));
        Ok(rig)
    })
}
