//! Files, through the importer's public API.

#[macro_use]
extern crate tassel_testing;

mod export;
mod formats;
mod rigs;

fn main() -> std::process::ExitCode {
    tassel_testing::main()
}
