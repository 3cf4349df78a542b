//! Compiles bound layers into rows of channels.

use std::collections::BTreeMap;

use tassel_model::clip::Property;
use tassel_model::error::{Result, invalid};

use super::fit::{MAX_READS, RowSource, fit};
use super::layout::{ChannelRow, LayerHeader, LayerKeys, NODE_WORDS, POSE_LANES, ROTATION_WORD, SCALE_WORD, Section};
use super::writer::{ProgramWriter, slots_of};
use crate::bind::{Binding, Controls, Target, place_of};

/// 128 MiB, the most that WebGPU binds by default.
const MAX_WORDS: usize = 1 << 25;

/// An animator's layers with their clips baked in, for one rig. Any number of avatars can share it.
#[derive(Debug)]
pub struct LayerProgram {
    words: Vec<u32>,
    slots: Vec<u32>,
}

impl LayerProgram {
    /// Bakes `binding` for poses that keep node `n` in slot `slot_of_node[n]`.
    pub fn compile(binding: &Binding, slot_of_node: &[u32]) -> Result<Self> {
        let mut compiler = Compiler {
            binding,
            slot_of_node,
            writer: ProgramWriter::new(),
            timelines: BTreeMap::new(),
            reads: MAX_READS,
        };
        let targets = sorted_targets(binding);
        let is_rotation = |target: &Target| target.property == Property::Rotation;
        let groups = targets.chunk_by(|a, b| is_rotation(a) == is_rotation(b));
        let rows = groups.flat_map(|group| group.chunks(POSE_LANES)).map(|targets| compiler.row(targets));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        let header = LayerHeader { rows: compiler.writer.push(&rows) };
        Ok(Self { words: compiler.writer.finish(header), slots: slots_of(binding.nodes(), slot_of_node) })
    }

    /// The program. It starts with a [`LayerHeader`].
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The slots that it writes, which are also the only ones that it reads.
    pub fn slots(&self) -> &[u32] {
        &self.slots
    }
}

/// Everything that any layer writes. Channels that the same layers treat alike come together, so that a layer needs
/// few rows, and still channels and straight ones do not pay for their neighbours' keys.
fn sorted_targets(binding: &Binding) -> Vec<Target> {
    // For each target, the layers that write it, and whether it moves in each, and moves straight.
    let mut uses = BTreeMap::<Target, Vec<(usize, bool, bool)>>::new();
    for (rank, layer) in binding.layers.iter().enumerate() {
        for (&target, channel) in &layer.channels {
            let moves = channel.moving_tracks(&layer.clip).next().is_some();
            uses.entry(target).or_default().push((rank, moves, channel.is_straight(&layer.clip)));
        }
    }
    let mut targets: Vec<Target> = uses.keys().copied().collect();
    targets.sort_by_key(|target| (target.property != Property::Rotation, &uses[target]));
    targets
}

struct Compiler<'a> {
    binding: &'a Binding,
    slot_of_node: &'a [u32],
    writer: ProgramWriter,
    /// Rows of one clip mostly have the same times, and share them in the cache.
    timelines: BTreeMap<Vec<u32>, Section>,
    /// How many more nodes and tracks baking may read.
    reads: usize,
}

impl Compiler<'_> {
    fn row(&mut self, used: &[Target]) -> Result<ChannelRow> {
        let targets: [Target; POSE_LANES] = std::array::from_fn(|lane| used[lane.min(used.len() - 1)]);
        let is_rotation = used[0].property == Property::Rotation;
        let mut layers = Vec::new();
        for layer in &self.binding.layers {
            let channels = targets.map(|target| layer.channels.get(&target));
            let lanes = (0..POSE_LANES).filter(|&lane| channels[lane].is_some()).map(|lane| 1 << lane).sum();
            if lanes == 0 {
                continue;
            }
            let source = RowSource { clip: &layer.clip, channels, is_rotation, additive: layer.additive };
            let keys = fit(&source, MAX_WORDS.saturating_sub(self.writer.words_written()), &mut self.reads)
                .map_err(|cause| invalid(place_of(layer.index, &layer.clip), cause))?;
            let spans = keys.times.len() - 1;
            let times = self.timelines.entry(bytemuck::cast_slice(&keys.times).to_vec());
            layers.push(LayerKeys {
                time_control: Controls::time_word(layer.index) as u32,
                playable_control: self.binding.controls().playable_word(layer.playable) as u32,
                lanes,
                additive: layer.additive.into(),
                times: *times.or_insert_with(|| self.writer.push(&keys.times)),
                key_rate: spans as f32 / keys.times[spans].max(1e-6),
                degree: keys.degree as u32,
                points: self.writer.push(&keys.points).start,
            });
        }
        let word = |target: Target| {
            let offset = match target.property {
                Property::Translation => 0,
                Property::Rotation => ROTATION_WORD,
                Property::Scale => SCALE_WORD,
            };
            self.slot_of_node[target.node] * NODE_WORDS + offset
        };
        Ok(ChannelRow {
            values: targets.map(word),
            lanes: (1 << used.len()) - 1,
            width: if is_rotation { 4 } else { 3 },
            layers: self.writer.push(&layers),
        })
    }
}
