//! Writes each kernel's standard WGSL into the folder that is its argument, for other compilers to read.

use tassel_shaders::{Kernel, Visibility};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::path::PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder")?);
    for visibility in [Visibility::Plain, Visibility::Atomic] {
        for kernel in Kernel::ALL {
            std::fs::write(folder.join(format!("{kernel:?}{visibility:?}.wgsl")), kernel.source(visibility))?;
        }
    }
    Ok(())
}
