//! The buffer of every avatar's hands and global colliders, which all pages read.

use std::collections::BTreeMap;

use bytemuck::cast_slice;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::motion::Motion;
use tassel_core::layout::words;
use tassel_model::error::Result;

use crate::layout::{HandBounds, PublishedPart};
use crate::store::Store;
use crate::uploads::Uploads;

/// An avatar's share: a [`HandBounds`] for each hand, and then a [`PublishedPart`] for each part.
#[derive(Clone, Copy, Debug, Default)]
pub struct HandRange {
    pub start: u32,
    parts: usize,
}

impl HandRange {
    pub fn words(self) -> usize {
        if self.parts == 0 { 0 } else { words::<HandBounds>(2) + words::<PublishedPart>(self.parts) }
    }

    fn first_part(self) -> usize {
        self.start as usize + words::<HandBounds>(2)
    }
}

pub struct HandStore {
    pub store: Store,
    /// By avatar.
    ranges: Vec<HandRange>,
    /// The starts of ranges that were given back, by their number of parts. Few such numbers are possible.
    free: BTreeMap<usize, Vec<u32>>,
    end: usize,
}

impl HandStore {
    pub fn new(uploads: &mut Uploads, most_bytes: u64) -> Result<Self> {
        let store = Store::new(uploads, "tassel hands", most_bytes)?;
        Ok(Self { store, ranges: Vec::new(), free: BTreeMap::new(), end: 0 })
    }

    #[inline]
    pub fn range(&self, index: usize) -> HandRange {
        self.ranges.get(index).copied().unwrap_or_default()
    }

    /// Whether the range of avatar `index` fits what it publishes now.
    pub fn fits(&self, index: usize, avatar: &Avatar) -> bool {
        self.range(index).parts == avatar.tuning.hands.parts.len()
    }

    /// The range must then be assigned, or given back.
    pub fn allocate(&mut self, uploads: &mut Uploads, avatar: &Avatar) -> Result<HandRange> {
        let parts = avatar.tuning.hands.parts.len();
        if parts == 0 {
            return Ok(HandRange::default());
        }
        if let Some(start) = self.free.get_mut(&parts).and_then(Vec::pop) {
            return Ok(HandRange { start, parts });
        }
        let range = HandRange { start: self.end as u32, parts };
        let end = range.first_part() + words::<PublishedPart>(parts);
        self.store.reserve(uploads, end)?;
        self.end = end;
        Ok(range)
    }

    pub fn give_back(&mut self, range: HandRange) {
        if range.parts > 0 {
            self.free.entry(range.parts).or_default().push(range.start);
        }
    }

    /// Gives `range` to avatar `index` in place of the one that it has.
    pub fn adopt(&mut self, index: usize, range: HandRange) {
        self.remove(index);
        self.ranges.resize(self.ranges.len().max(index + 1), HandRange::default());
        self.ranges[index] = range;
    }

    /// The same, and fills it with what `motion` has of hands.
    pub fn assign(&mut self, index: usize, range: HandRange, motion: &Motion) {
        self.adopt(index, range);
        if range.parts == 0 {
            return;
        }
        let part = |number: usize| PublishedPart {
            state: motion.hands.get(number).copied().unwrap_or_default(),
            trail: motion.hand_trails.get(number).copied().unwrap_or_default(),
        };
        self.store.edit(range.first_part() as u32, cast_slice(&(0..range.parts).map(part).collect::<Vec<_>>()));
    }

    pub fn remove(&mut self, index: usize) {
        let range = self.ranges.get_mut(index).map(std::mem::take);
        self.give_back(range.unwrap_or_default());
    }

    /// Where the parts of avatar `index` are: the buffer, the first word and the number of words.
    pub fn source(&self, index: usize) -> (wgpu::Buffer, usize, usize) {
        let range = self.range(index);
        (self.store.buffer.clone(), range.first_part(), words::<PublishedPart>(range.parts))
    }
}

/// Adds the `words` of an avatar's parts to the rest of its `motion`.
pub fn with_hands(motion: Motion, avatar: &Avatar, words: &[u32]) -> Motion {
    let parts: &[PublishedPart] = cast_slice(words);
    Motion {
        hands: parts.iter().map(|part| part.state).collect(),
        hand_trails: parts.iter().filter(|_| avatar.has_hand_trail()).map(|part| part.trail).collect(),
        ..motion
    }
}
