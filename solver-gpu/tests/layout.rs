//! The shaders' offsets are generated from the Rust layout, and checked in.

#[test]
fn the_shaders_have_the_current_layout() {
    let current = tassel_core::layout::wgsl_constants();
    if std::env::var_os("TASSEL_BLESS").is_some() {
        return std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/../shaders/src/layout.wgsl"), current).unwrap();
    }
    assert!(
        tassel_shaders::LAYOUT.lines().eq(current.lines()),
        "shaders/src/layout.wgsl is stale: run `TASSEL_BLESS=1 cargo test -p tassel-gpu`"
    );
}
