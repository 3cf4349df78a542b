//! Runs ufbx under limits, and words its errors.

use tassel_model::description::{MAX_DEPTH, MAX_NODES};
use ufbx::{AllocatorOpts, ErrorType, LoadOpts, ProgressCb, ProgressResult, SceneRoot};

use crate::text::decode_lines;
use crate::{Error, Result};

/// A scene whose top nodes are turned to glTF's axes. Lengths are still in the file's unit.
pub(super) fn parse(bytes: &[u8]) -> Result<SceneRoot> {
    parse_as(bytes, options)
}

/// As [`parse`], with the same nodes. It has polygons, weights and embedded images, but no animation.
pub(crate) fn parse_with_meshes(bytes: &[u8]) -> Result<SceneRoot> {
    parse_as(bytes, mesh_options)
}

/// Makes the options for a file. ufbx uses them up.
type MakeOptions = for<'a> fn(&'a [u8]) -> LoadOpts<'a>;

fn parse_as(bytes: &[u8], options: MakeOptions) -> Result<SceneRoot> {
    let text = (!bytes.starts_with(b"Kaydara FBX")).then(|| decode_lines(bytes));
    let bytes = text.as_ref().map_or(bytes, |text| text.as_bytes());
    let scene =
        ufbx::load_memory(bytes, options(bytes)).map_err(|error| failure(bytes, text.is_some(), options, &error))?;
    if let Some(text) = text.as_deref().filter(|text| is_cut_short(text, scene.metadata.version)) {
        return Err(Error::at_line(text.lines().count(), "the FBX file is cut short"));
    }
    // ufbx counts a root of its own.
    let count = scene.nodes.len().saturating_sub(1);
    if count == 0 {
        return Err(Error::new("the FBX file has no nodes"));
    }
    if count > MAX_NODES {
        return Err(Error::new(format!("the file has {count} nodes, and the limit is {MAX_NODES}")));
    }
    let unit = scene.settings.unit_meters;
    if !(1e-12..1e12).contains(&unit) {
        return Err(Error::at("GlobalSettings", format!("UnitScaleFactor is {}, which is no length", unit * 100.0)));
    }
    Ok(scene)
}

/// Lets ufbx allocate in proportion to the file, not to the counts that the file claims.
pub(super) fn allocator(file_size: usize) -> AllocatorOpts {
    AllocatorOpts { memory_limit: file_size.saturating_mul(128).saturating_add(64 << 20), ..Default::default() }
}

fn options(bytes: &[u8]) -> LoadOpts<'_> {
    LoadOpts {
        temp_allocator: allocator(bytes.len()),
        result_allocator: allocator(bytes.len()),
        file_format: ufbx::FileFormat::Fbx,
        ignore_geometry: true,
        ignore_embedded: true,
        node_depth_limit: MAX_DEPTH as u32 + 1,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        handedness_conversion_axis: ufbx::MirrorAxis::Z,
        space_conversion: ufbx::SpaceConversion::AdjustTransforms,
        // Maya's bones ignore their parent's scale. Helper nodes would be exact, but would change the hierarchy.
        inherit_mode_handling: ufbx::InheritModeHandling::CompensateNoFallback,
        // A node swings about its origin, so the origin has to be the pivot.
        pivot_handling: ufbx::PivotHandling::AdjustToRotationPivot,
        ..Default::default()
    }
}

fn mesh_options(bytes: &[u8]) -> LoadOpts<'_> {
    LoadOpts {
        ignore_geometry: false,
        ignore_embedded: false,
        ignore_animation: true,
        generate_missing_normals: true,
        clean_skin_weights: true,
        ..options(bytes)
    }
}

/// ufbx's errors carry no position, so this reads the file again and watches how far it gets.
fn failure(bytes: &[u8], is_text: bool, options: MakeOptions, error: &ufbx::Error) -> Error {
    let mut reached = 0;
    let mut watch = |progress: &ufbx::Progress| {
        reached = progress.bytes_read as usize;
        ProgressResult::Continue
    };
    let watched = LoadOpts { progress_cb: ProgressCb::Mut(&mut watch), progress_interval_hint: 16, ..options(bytes) };
    drop(ufbx::load_memory(bytes, watched));
    let read = &bytes[..reached.min(bytes.len())];
    let place = if is_text {
        format!("near line {}", 1 + read.iter().filter(|&&byte| byte == b'\n').count())
    } else {
        format!("near byte {}", read.len())
    };
    // Connections are followed only once everything is read.
    let may_be_cycle = error.type_ == ErrorType::Unknown && bytes.len() - read.len() < 32;
    Error::at(place, cause(error) + if may_be_cycle { ", or its nodes form a cycle" } else { "" })
}

/// ufbx takes the end of a text for the end of every open block, and would give a skeleton without its hierarchy.
fn is_cut_short(text: &str, version: u32) -> bool {
    let mut depth = 0_usize;
    let mut is_connected = version < 6000;
    for line in text.lines() {
        is_connected |= depth == 0 && line.contains("Connections") && line.contains('{');
        for unquoted in line.split('"').step_by(2) {
            let code = unquoted.split(';').next().unwrap_or_default();
            depth = (depth + code.matches('{').count()).saturating_sub(code.matches('}').count());
            if code.len() < unquoted.len() {
                break;
            }
        }
    }
    depth > 0 || !is_connected
}

pub(super) fn cause(error: &ufbx::Error) -> String {
    match error.type_ {
        ErrorType::TruncatedFile => "the FBX file is cut short".into(),
        ErrorType::NodeDepthLimit => format!("nodes are nested more than {MAX_DEPTH} deep, or form a cycle"),
        ErrorType::MemoryLimit | ErrorType::OutOfMemory | ErrorType::AllocationLimit => {
            "the FBX file is damaged: it claims far more data than it holds".into()
        }
        ErrorType::Unknown => "the FBX file is damaged or cut short".into(),
        _ => format!("the FBX file is damaged: {}", error.description.to_lowercase()),
    }
}
