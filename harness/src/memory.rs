//! Refuses a crowd that would run the machine out of memory, before the system kills the process for it.

use anyhow::{Result, ensure};
use sysinfo::System;

/// What is assumed where the system does not say.
const FALLBACK_BYTES: u64 = 16 << 30;

pub fn check_room(avatars: u64, bytes_each: usize) -> Result<()> {
    let needed = avatars as f64 * bytes_each as f64;
    let free = free_bytes() as f64;
    ensure!(
        needed <= free,
        "--avatars {avatars} may need {:.1} GB of memory, but {:.1} GB is free: the most that is safe is {}",
        needed / 1e9,
        free / 1e9,
        (free / bytes_each as f64).floor(),
    );
    Ok(())
}

fn free_bytes() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let available = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(FALLBACK_BYTES);
    // A container's own "free" counts the page cache as used.
    system.cgroup_limits().map_or(available, |limits| available.min(limits.total_memory.saturating_sub(limits.rss)))
}
