//! Collects the tests of a binary, runs each of their cases, and counts those that were skipped.

use std::cell::RefCell;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Completion, Trial};

/// The type of a test's parameter. The test runs, and is counted, once for each value.
pub trait Cases: Sized + Send + 'static {
    /// Each value, with the name that ends its test's.
    fn cases() -> Vec<(&'static str, Self)>;

    /// Whether this case of a test is a long run, unless the test says otherwise.
    fn is_long(&self) -> bool {
        false
    }

    /// Calls [`skip`] if this machine cannot run this case.
    fn skip_if_unavailable(&self) {}
}

/// One run of a test function.
pub struct Case {
    name: Option<&'static str>,
    is_long: bool,
    run: Box<dyn FnOnce() + Send>,
}

/// A function without parameters, or with one that has [`Cases`].
pub trait TestFunction<Parameters> {
    /// Its runs.
    fn cases(self) -> Vec<Case>;
}

impl<F: Fn() + Send + 'static> TestFunction<()> for F {
    fn cases(self) -> Vec<Case> {
        vec![Case { name: None, is_long: false, run: Box::new(self) }]
    }
}

impl<F: Fn(P) + Copy + Send + 'static, P: Cases> TestFunction<(P,)> for F {
    fn cases(self) -> Vec<Case> {
        // Through `dyn`, the loop is compiled once for each type of parameter, and not once for each test.
        cases_of(&|value: P| {
            Box::new(move || {
                value.skip_if_unavailable();
                self(value);
            })
        })
    }
}

fn cases_of<P: Cases>(bind: &dyn Fn(P) -> Box<dyn FnOnce() + Send>) -> Vec<Case> {
    P::cases()
        .into_iter()
        .map(|(name, value)| Case { name: Some(name), is_long: value.is_long(), run: bind(value) })
        .collect()
}

/// What `#[test]` records of a function.
pub struct Registration {
    /// Its path, which starts with the crate's name.
    pub path: &'static str,
    /// Whether only `--ignored` runs it; `None` leaves that to each case.
    pub is_long: Option<bool>,
    /// Makes its runs.
    pub cases: fn() -> Vec<Case>,
}

/// Every test of the binary, gathered by the linker.
#[linkme::distributed_slice]
pub static REGISTRATIONS: [Registration];

#[doc(hidden)]
#[macro_export]
macro_rules! register {
    ($function:ident,) => {
        $crate::register!($function, is_long: None);
    };
    ($function:ident, long) => {
        $crate::register!($function, is_long: Some(true));
    };
    ($function:ident, quick) => {
        $crate::register!($function, is_long: Some(false));
    };
    ($function:ident, is_long: $is_long:expr) => {
        const _: () = {
            #[$crate::linkme::distributed_slice($crate::REGISTRATIONS)]
            #[linkme(crate = $crate::linkme)]
            static REGISTRATION: $crate::Registration = $crate::Registration {
                path: concat!(module_path!(), "::", stringify!($function)),
                is_long: $is_long,
                cases: || $crate::TestFunction::cases($function),
            };
        };
    };
}

/// What a skipped test unwinds with.
struct Skipped(String);

thread_local! {
    static RUNNING_TEST: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Ends the running test, which is counted as ignored.
pub fn skip(reason: impl Display) -> ! {
    // Unlike a panic, this prints nothing.
    resume_unwind(Box::new(Skipped(reason.to_string())))
}

/// Prints a figure under the running test's name, if the command line has `--show-output` or `--nocapture`.
pub fn report(figure: impl Display) {
    let arguments = Arguments::from_args();
    if arguments.show_output || arguments.nocapture {
        RUNNING_TEST.with_borrow(|test| println!("{test}: {figure}"));
    }
}

fn trial(registration: &Registration, case: Case) -> Trial {
    let (_crate, function) = registration.path.split_once("::").expect("a path starts with its crate");
    let name = case.name.map_or(function.to_owned(), |case| format!("{function}::{case}"));
    let is_long = registration.is_long.unwrap_or(case.is_long);
    let trial = Trial::ignorable_test(name.clone(), move || {
        RUNNING_TEST.set(name);
        let Err(payload) = catch_unwind(AssertUnwindSafe(case.run)) else { return Ok(Completion::Completed) };
        match payload.downcast::<Skipped>() {
            Ok(skipped) => Ok(Completion::ignored_with(skipped.0)),
            Err(failure) => resume_unwind(failure),
        }
    });
    trial.with_ignored_flag(is_long)
}

/// Runs the binary's tests. It takes the options of Rust's own runner, and prints what that prints.
pub fn main() -> ExitCode {
    let mut trials = Vec::new();
    for registration in REGISTRATIONS {
        trials.extend((registration.cases)().into_iter().map(|case| trial(registration, case)));
    }
    assert!(!trials.is_empty(), "no test is registered: start with `#[macro_use] extern crate tassel_testing;`");
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
