//! The command line, run as a user runs it.

#[macro_use]
extern crate tassel_testing;

mod commands;
mod export;
mod pictures;
mod suggest;

fn main() -> std::process::ExitCode {
    tassel_testing::main()
}
