//! The numbers that one avatar's layers are played with.

use tassel_model::animator::{Animator, Playable};
use tassel_model::clone_by_field;
use tassel_model::error::{Result, invalid};

use super::check::check_weight;

/// A time and a weight for each layer, then the weights of the playables: first those that have layers.
#[derive(Debug, PartialEq)]
pub struct Controls {
    words: Vec<f32>,
    layers: usize,
    /// Where each playable's weight lies in `words`.
    playable_words: [usize; Playable::ALL.len()],
    /// How many of `words` kernels read. The weights of playables without layers lie beyond, and are only kept.
    used: usize,
}

clone_by_field!(Controls { words, layers, playable_words, used });

impl Controls {
    pub(super) fn new(animator: &Animator) -> Self {
        let mut words: Vec<f32> = animator.layers.iter().flat_map(|layer| [0.0, layer.weight]).collect();
        let (used, unused): (Vec<Playable>, _) =
            Playable::ALL.iter().partition(|&&playable| animator.layers.iter().any(|layer| layer.playable == playable));
        let used_words = words.len() + used.len();
        let mut playable_words = [0; Playable::ALL.len()];
        for playable in used.into_iter().chain(unused) {
            playable_words[playable as usize] = words.len();
            words.push(animator.playable_weight(playable));
        }
        Self { words, layers: animator.layers.len(), playable_words, used: used_words }
    }

    /// The words that kernels read.
    #[inline]
    pub fn words(&self) -> &[f32] {
        &self.words[..self.used]
    }

    /// How many layers there are.
    pub fn layers(&self) -> usize {
        self.layers
    }

    /// Where a layer's time lies in [`words`](Self::words). Its weight comes next.
    pub(crate) fn time_word(layer: usize) -> usize {
        2 * layer
    }

    /// Where a playable's weight lies in [`words`](Self::words).
    pub(crate) fn playable_word(&self, playable: Playable) -> usize {
        self.playable_words[playable as usize]
    }

    /// The time and weight of a layer that exists.
    pub fn layer(&self, layer: usize) -> (f32, f32) {
        (self.words[Self::time_word(layer)], self.words[Self::time_word(layer) + 1])
    }

    /// The weight of a playable.
    pub fn playable_weight(&self, playable: Playable) -> f32 {
        self.words[self.playable_word(playable)]
    }

    /// Sets a layer's time, and says whether that changed it.
    pub fn set_time(&mut self, layer: usize, time: f32) -> Result<bool> {
        self.check_layer(layer)?;
        if !time.is_finite() {
            return Err(invalid(format!("layer {layer}"), format!("the time {time} is not finite")));
        }
        Ok(self.set(Self::time_word(layer), if time > 0.0 { time } else { 0.0 }))
    }

    /// Sets a layer's weight, and says whether that changed it.
    pub fn set_weight(&mut self, layer: usize, weight: f32) -> Result<bool> {
        self.check_layer(layer)?;
        check_weight(format_args!("layer {layer}"), weight)?;
        Ok(self.set(Self::time_word(layer) + 1, weight))
    }

    /// Sets a playable's weight, and says whether that changed it.
    pub fn set_playable_weight(&mut self, playable: Playable, weight: f32) -> Result<bool> {
        check_weight(format_args!("playable {}", playable.name()), weight)?;
        Ok(self.set(self.playable_word(playable), weight))
    }

    fn check_layer(&self, layer: usize) -> Result<()> {
        if layer < self.layers {
            return Ok(());
        }
        Err(invalid(format!("layer {layer}"), format!("the animator has {} layers", self.layers)))
    }

    fn set(&mut self, word: usize, value: f32) -> bool {
        std::mem::replace(&mut self.words[word], value) != value
    }
}
