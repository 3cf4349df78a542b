//! Keeps a command from writing over a file that it reads, or under the name of another format.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::error::ErrorKind;

use crate::output;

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

/// Models, clips, pictures and text. Any other ending, such as a temporary file's, promises no format.
const OTHER_FORMATS: &str = "abc anim blend bvh csv dae fbx gif gltf jpeg jpg json mp4 obj ply pmx png prefab stl svg \
                             toml txt unity unitypackage usd usda usdc usdz vmd webp";

/// Refuses a name that promises something other than the GLB that `command` writes, whose own extension is `wanted`.
pub fn check_is_glb_name(path: &Path, command: &str, wanted: &str) -> Result<(), clap::Error> {
    let is_other = |extension: &String| OTHER_FORMATS.split(' ').any(|other| other == extension);
    let Some(other) = extensions(path).find(is_other) else { return Ok(()) };
    let cause = format!(
        "{}: {command} writes a {}, not a .{other} file: give -o a name that ends in .{wanted}",
        path.display(),
        wanted.to_uppercase()
    );
    Err(clap::Error::raw(ErrorKind::ValueValidation, output::printable(&cause) + "\n"))
}
