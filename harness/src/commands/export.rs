//! `tassel export`.

use std::io::Write;

use anyhow::Result;
use clap::Args;

#[derive(Args)]
pub struct Export {}

impl Export {
    pub fn run(self, _out: &mut impl Write) -> Result<()> {
        Ok(())
    }
}
