//! Codes, messages, and the wall that panics stop at.

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use tassel::Error;

/// How a call ended. Later releases may add codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum TasselStatus {
    /// It worked.
    Ok = 0,
    /// A pointer that is needed was null.
    NullPointer = 1,
    /// A description, setting or argument is wrong.
    Invalid = 2,
    /// The avatar, collider or grab is gone.
    StaleId = 3,
    /// The avatar has not been through a step.
    NoResults = 4,
    /// The buffer is too small. `count` says how much is needed.
    BufferTooSmall = 5,
    /// A snapshot is damaged, too new, or made for other rigs.
    Snapshot = 6,
    /// A file is missing or damaged.
    File = 7,
    /// There is no GPU, it was lost, or the crowd does not fit on it. See `tassel_last_error_is_fatal`.
    Gpu = 8,
    /// The library was built without the feature that this needs.
    Unsupported = 9,
    /// A bug in tassel. Free the object that the call was changing.
    Panic = 10,
}

pub(crate) struct Failure {
    status: TasselStatus,
    text: String,
    is_fatal: bool,
}

impl Failure {
    pub fn new(status: TasselStatus, text: String) -> Self {
        Self { status, text, is_fatal: status == TasselStatus::Panic }
    }
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::StaleId(_) => TasselStatus::StaleId,
            Error::NoResults => TasselStatus::NoResults,
            Error::Snapshot(_) => TasselStatus::Snapshot,
            Error::Gpu(_) => TasselStatus::Gpu,
            _ => TasselStatus::Invalid,
        };
        Self { status, text: error.to_string(), is_fatal: error.is_fatal() }
    }
}

pub(crate) fn invalid(message: impl ToString) -> Failure {
    Failure::new(TasselStatus::Invalid, message.to_string())
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
    static IS_FATAL: Cell<bool> = const { Cell::new(false) };
}

/// The body of every exported function.
pub(crate) fn guard(call: impl FnOnce() -> Result) -> TasselStatus {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
        Err(Failure::new(TasselStatus::Panic, format!("a bug in tassel: {}", text.unwrap_or("it panicked"))))
    });
    let Err(Failure { status, text, is_fatal }) = outcome else { return TasselStatus::Ok };
    IS_FATAL.set(is_fatal);
    // A thread that is ending has nowhere to keep a message.
    let _ = MESSAGE.try_with(|message| message.replace(CString::new(text.replace('\0', " ")).unwrap_or_default()));
    status
}

/// The body of every function that frees.
pub(crate) fn free<T>(object: Option<Box<T>>) {
    guard(|| {
        drop(object);
        Ok(())
    });
}

/// The message of this thread's last failed call, valid until its next. It is never null.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_last_error() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Whether this thread's last failed call left its object unusable, as a lost GPU or a panic does. If not, the call
/// was only refused.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_last_error_is_fatal() -> bool {
    IS_FATAL.get()
}

/// The library's version, such as `0.1.0`.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_code_and_a_message() {
        assert_eq!(guard(|| panic!("out of {}", String::from("luck\0"))), TasselStatus::Panic);
        MESSAGE.with_borrow(|message| assert_eq!(message.to_str(), Ok("a bug in tassel: out of luck ")));
        assert!(tassel_last_error_is_fatal());
    }

    #[test]
    fn a_lost_gpu_is_fatal_and_a_full_one_is_not() {
        for (cause, is_fatal) in [("the world is lost: the device is lost", true), ("the avatar does not fit", false)] {
            assert_eq!(guard(|| Err(Error::Gpu(cause.into()).into())), TasselStatus::Gpu);
            assert_eq!(tassel_last_error_is_fatal(), is_fatal);
        }
    }
}
