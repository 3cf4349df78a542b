//! Bounds the work of binding and baking an animator, whose clips and masks may be a stranger's.
//!
//! A small file can ask for a great deal: one list of keys may serve a thousand nodes in a row, and a retargeted bone
//! reads them all at each key of each.

use tassel_model::clip::Clip;
use tassel_model::error::{Result, invalid};

use super::channel::Channel;

/// The most nodes and tracks that sampling every channel at each of its keys may read. Ordinary clips fill
/// the room for baked keys long before.
const MAX_READS: usize = 1 << 26;
/// The most channels in all layers.
const MAX_CHANNELS: usize = 1 << 20;
/// The most steps of comparing masks' paths with nodes.
const MAX_PATH_STEPS: usize = 1 << 24;

#[derive(Debug, Default)]
pub(super) struct Budget {
    reads: usize,
    channels: usize,
    path_steps: usize,
}

impl Budget {
    pub fn spend_on_channels<'a>(
        &mut self,
        clip: &Clip,
        channels: impl Iterator<Item = &'a Channel>,
        place: &str,
    ) -> Result<()> {
        for channel in channels {
            let keys: usize = channel.moving_tracks(clip).map(|track| track.times.len()).sum();
            self.reads = self.reads.saturating_add(keys.saturating_mul(channel.cost()));
            self.channels += 1;
            if self.reads > MAX_READS {
                let cause =
                    format!("its keys, times the nodes that each moves a bone through, pass the limit of {MAX_READS}");
                return Err(invalid(place, cause));
            }
            if self.channels > MAX_CHANNELS {
                return Err(invalid(place, format!("the layers are over the limit of {MAX_CHANNELS} channels")));
            }
        }
        Ok(())
    }

    /// Planting reads `cost` nodes and tracks at each of `samples` times.
    pub fn spend_on_planting(&mut self, samples: usize, cost: usize, place: &str) -> Result<()> {
        self.reads = self.reads.saturating_add(samples.saturating_mul(cost));
        if self.reads > MAX_READS {
            let cause = format!("planting its feet would pass the limit of {MAX_READS} nodes and tracks read");
            return Err(invalid(place, cause));
        }
        Ok(())
    }

    /// `candidates` nodes have the last name of `path`.
    pub fn spend_on_path(&mut self, path: &str, candidates: usize, place: &str) -> Result<()> {
        let steps = path.split('/').count() + path.len() / 64;
        self.path_steps = self.path_steps.saturating_add(candidates.saturating_mul(steps));
        if self.path_steps > MAX_PATH_STEPS {
            let cause =
                format!("its mask's paths, times the nodes that share their names, pass the limit of {MAX_PATH_STEPS}");
            return Err(invalid(place, cause));
        }
        Ok(())
    }
}
