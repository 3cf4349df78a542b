//! What only a GPU world does. Everything else runs on it too, as a `Backend`.

mod agreement;
mod crowd;
mod device_poses;
mod errors;
mod host;
mod overload;
mod pages;
mod resident;
mod results;
mod sharing;
