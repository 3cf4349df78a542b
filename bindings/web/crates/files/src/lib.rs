//! Files for JavaScript. It calls what the command line's `inspect`, `setup` and `export` do, on bytes in memory.

mod export;
mod load;
mod setup;
