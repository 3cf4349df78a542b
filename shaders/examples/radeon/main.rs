//! Prints each kernel's figures for a Radeon, which need not be there: Mesa's driver compiles for any that is named.
//!
//! It needs Debian's `mesa-vulkan-drivers`. It fails if a kernel spills, or, with the Mesa that the targets were
//! set for, if a figure is over its target.
//! With a folder as its argument, it also writes each kernel's assembly there.

#[path = "../../tests/compile/mod.rs"]
mod compile;
mod vulkan;

use std::process::{Command, ExitCode};

use tassel_shaders::{Kernel, Visibility};

const FAMILY: &str = "RADV_FORCE_FAMILY";
/// Each release of the compiler gives other figures.
const TARGETS_ARE_FOR: &str = "Mesa 22.3.";

/// The most vector registers, loads of one word and full waits on loads.
fn targets(kernel: Kernel) -> [u64; 3] {
    match kernel {
        Kernel::Pose => [56, 150, 60],
        Kernel::SolvePlain => [84, 130, 30],
        Kernel::SolveExtras => [128, 350, 90],
        Kernel::SolveSheets => [144, 350, 120],
        Kernel::Finish => [56, 100, 40],
    }
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    // The driver reads these when it is loaded.
    let Ok(family) = std::env::var(FAMILY) else {
        let mut again = Command::new(std::env::current_exe()?);
        again.args(std::env::args_os().skip(1)).env(FAMILY, "navi21").env("RADV_DEBUG", "nocache");
        return Ok(if again.status()?.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    };
    let compiler = vulkan::Compiler::open()?;
    println!("Compiled for {family} by {}. Targets are in brackets.\n", compiler.driver);
    println!(
        "| Kernel | Vector registers | Loads of one word | Full waits on loads | All loads | Workgroup bytes | Spills |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    let has_targets = family == "navi21" && compiler.driver.starts_with(TARGETS_ARE_FOR);
    let mut passes = true;
    for kernel in Kernel::ALL {
        let compiled = compiler.compile(&compile::spirv(kernel, Visibility::Coherent))?;
        let lines =
            |has: &dyn Fn(&str) -> bool| compiled.assembly.lines().filter(|line| has(line.trim_start())).count() as u64;
        let figures = [
            compiled.statistic("VGPRs")?,
            lines(&|line| line.starts_with("buffer_load_dword ")),
            lines(&|line| line.starts_with("s_waitcnt") && line.contains("vmcnt(0)")),
        ];
        let loads = lines(&|line| line.starts_with("buffer_load_"));
        let spills = compiled.statistic("Spilled VGPRs")?
            + compiled.statistic("Spilled SGPRs")?
            + compiled.statistic("Scratch size")?;
        let pairs = || figures.into_iter().zip(targets(kernel));
        let cells: Vec<_> = pairs().map(|(figure, target)| format!("{figure} ({target})")).collect();
        println!(
            "| {} | {} | {loads} | {} | {spills} |",
            kernel.name(),
            cells.join(" | "),
            compiled.statistic("LDS size")?
        );
        passes &= loads > 0 && spills == 0 && (!has_targets || pairs().all(|(figure, target)| figure <= target));
        if let Some(folder) = std::env::args_os().nth(1) {
            std::fs::write(std::path::Path::new(&folder).join(format!("{kernel:?}.s")), &compiled.assembly)?;
        }
    }
    if !has_targets {
        println!("skipped: the targets for a Radeon, which are for navi21 and {TARGETS_ARE_FOR}x");
    }
    Ok(if passes { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
