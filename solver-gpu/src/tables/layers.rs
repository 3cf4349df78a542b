//! A layer program, with a quad for each value of a key.

use std::collections::HashMap;

use tassel_animation::program::{self, ChannelRow, LayerHeader, LayerKeys, LayerProgram, header};
use tassel_core::layout::has_lane;

use super::blob::{Blob, pose_quad};
use crate::layout::{Channel, Keys, LayerTables, Quad};

const COLUMNS: usize = program::POSE_LANES;

pub fn layer_quads(program: &LayerProgram) -> Vec<Quad> {
    let words = program.words();
    let mut blob = Blob::behind::<LayerTables>(1);
    // Rows share their times here as they do in the program, by where those start there.
    let mut timelines = HashMap::new();
    let mut channels = Vec::new();
    for row in header::<LayerHeader>(words).rows.of::<ChannelRow>(words) {
        let layers: &[LayerKeys] = row.layers.of(words);
        let keys = layers.iter().enumerate().map(|(index, layer)| {
            let times: &[u32] = layer.times.of(words);
            let last_key = times.len() - 1;
            Keys {
                time_control: layer.time_control,
                playable_control: layer.playable_control,
                columns: layer.lanes,
                ends_playable: layers
                    .get(index + 1)
                    .is_none_or(|next| next.playable_control != layer.playable_control)
                    .into(),
                times: *timelines.entry(layer.times.start).or_insert_with(|| blob.words(times)),
                last_key: last_key as u32,
                last_time: f32::from_bits(times[last_key]),
                key_rate: layer.key_rate,
                points: blob.rows(&points(
                    &words[layer.points as usize..],
                    row.width,
                    last_key * layer.degree as usize + 1,
                )),
                degree: layer.degree,
                additive: layer.additive,
            }
        });
        let keys: Vec<Keys> = keys.collect();
        let layers = blob.records(&keys);
        let columns = (0..COLUMNS).filter(|&column| has_lane(row.lanes, column));
        channels.extend(columns.map(|column| Channel {
            value: pose_quad(row.values[column]),
            column: column as u32,
            layers,
        }));
    }
    let channels = blob.records(&channels);
    blob.finish(&[LayerTables { channels }])
}

fn points(words: &[u32], width: u32, count: usize) -> Vec<Quad> {
    let of_column = |point: &[u32], column: usize| -> Quad {
        std::array::from_fn(|component| point.get(component * COLUMNS + column).copied().unwrap_or(0))
    };
    let points = words.chunks(width as usize * COLUMNS).take(count);
    points.flat_map(|point| (0..COLUMNS).map(move |column| of_column(point, column))).collect()
}
