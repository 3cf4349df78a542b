//! Keeps a command from writing over a file that it reads.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

/// Refuses `output` if it is one of `inputs`, by any name or link.
pub fn check_is_no_input(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    // Comparing opens both, which would wait for ever on a pipe.
    let is_output = |input: &&PathBuf| input.is_file() && same_file::is_same_file(input, output).unwrap_or(false);
    match inputs.iter().filter(|_| output.is_file()).find(is_output) {
        Some(input) => {
            bail!(
                "{}: writing it over itself would lose the input {}: give -o another name",
                output.display(),
                input.display()
            )
        }
        None => Ok(()),
    }
}

/// The extension of `path` in lower case, if it has one, and then that of the file that it links to.
pub fn extensions(path: &Path) -> impl Iterator<Item = String> {
    let names = [Some(path.to_owned()), path.canonicalize().ok()];
    names.into_iter().map_while(|name| Some(name?.extension()?.to_string_lossy().to_lowercase()))
}
