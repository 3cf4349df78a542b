//! `tassel setup`.

use std::io::Write;

use anyhow::Result;
use clap::Args;

#[derive(Args)]
pub struct Setup {}

impl Setup {
    pub fn run(self, _out: &mut impl Write) -> Result<()> {
        Ok(())
    }
}
