//! The ring of buffers in which frames' results come back.

use std::collections::VecDeque;
use std::time::Duration;

use bytemuck::{Pod, cast_slice};
use tassel_core::host::avatar::Avatar;
use tassel_core::host::solver::{ChainPose, Output, Report};
use tassel_core::layout::{ContactRecord, words};
use tassel_core::rig::RigExt;
use tassel_model::error::{Error, Result};
use tassel_model::transform::Transform;

use crate::GpuTimings;
use crate::layout::{Status, Tally};
use crate::mapping::Mappable;
use crate::page::Page;
use crate::uploads::Uploads;

/// The start and end of each of the three passes.
pub const TIMESTAMPS: usize = 6;

/// What a frame leaves on the device, and where.
#[derive(Debug, Default)]
pub struct Contents {
    pub frame: u64,
    pub has_bones: bool,
    pub most_contacts: usize,
    /// By avatar.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    pub page: u16,
    pub computes_pose: bool,
    /// In its page's output.
    pub start: u32,
}

/// One frame's copy: timestamps, the report, and each page's output.
#[derive(Debug)]
struct Slot {
    memory: Mappable,
    contents: Contents,
    /// Where each page's output starts, and where the last one ends.
    page_starts: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Ring {
    /// The newest frame that has been copied.
    pub requested: u64,
    in_flight: VecDeque<Slot>,
    free: Vec<Slot>,
    /// The frame that has been brought in. It is a copy, as destroying a device panics while a view of it is held.
    words: Vec<u32>,
    contents: Contents,
    page_starts: Vec<usize>,
}

/// The buffers that a frame's results are in.
pub struct Sources<'a> {
    pub contents: &'a Contents,
    pub timestamps: Option<&'a wgpu::Buffer>,
    pub report: &'a wgpu::Buffer,
    pub pages: &'a [Page],
}

impl Ring {
    pub fn in_flight(&self) -> usize {
        self.in_flight.len()
    }

    /// Records a copy of the last frame's results, and returns its size in bytes.
    pub fn request(&mut self, uploads: &mut Uploads, encoder: &mut wgpu::CommandEncoder, from: Sources) -> Result<u64> {
        let Sources { contents, timestamps, report, pages } = from;
        let (first, report_words) =
            (words::<u64>(TIMESTAMPS), words::<Tally>(1) + words::<ContactRecord>(contents.most_contacts));
        let total = first + report_words + pages.iter().map(|page| page.packet.output_words).sum::<usize>();
        let mut slot = self.take_slot(uploads, 4 * total as u64)?;
        let mut copy = |source: &wgpu::Buffer, start: usize, words: usize| {
            encoder.copy_buffer_to_buffer(source, 0, &slot.memory.buffer, 4 * start as u64, 4 * words as u64);
            start + words
        };
        timestamps.map(|timestamps| copy(timestamps, 0, first));
        let mut end = copy(report, first, report_words);
        slot.page_starts.clear();
        slot.page_starts.push(end);
        for page in pages {
            end = copy(&page.output.buffer, end, page.packet.output_words);
            slot.page_starts.push(end);
        }
        slot.memory.map_after(encoder, wgpu::MapMode::Read);
        slot.contents.entries.clone_from(&contents.entries);
        slot.contents = Contents { entries: slot.contents.entries, ..*contents };
        self.in_flight.push_back(slot);
        self.requested = contents.frame;
        Ok(4 * (total - if timestamps.is_some() { 0 } else { first }) as u64)
    }

    fn take_slot(&mut self, uploads: &mut Uploads, bytes: u64) -> Result<Slot> {
        self.free.retain(|slot| slot.memory.buffer.size() >= bytes);
        if let Some(slot) = self.free.pop() {
            return Ok(slot);
        }
        let most = uploads.gpu.device().limits().max_buffer_size & !7;
        if bytes > most {
            return Err(Error::Gpu(format!("the results need {bytes} bytes, and the device's buffers hold {most}")));
        }
        let (size, usage) =
            ((bytes + bytes / 4).next_multiple_of(8), wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        let memory = Mappable::new(uploads.create_buffer("tassel readback", size.min(most), usage)?);
        Ok(Slot { memory, contents: Contents::default(), page_starts: Vec::new() })
    }

    /// Whether the `position`th oldest frame in flight has arrived.
    pub fn has_arrived(&self, position: usize) -> Result<bool> {
        self.in_flight.get(position).map_or(Ok(false), |slot| slot.memory.is_mapped())
    }

    /// Drops the frames that a newer one has replaced, unless they have contacts to tell of.
    pub fn drop_replaced(&mut self) -> Result<()> {
        while self.has_arrived(1)? && self.has_arrived(0)? && self.in_flight[0].contents.most_contacts == 0 {
            self.in_flight.pop_front().into_iter().for_each(|slot| self.recycle(slot));
        }
        Ok(())
    }

    fn recycle(&mut self, slot: Slot) {
        slot.memory.buffer.unmap();
        // A device that was far behind needed more than are worth keeping.
        if self.free.len() < 4 {
            self.free.push(slot);
        }
    }

    /// Brings in the oldest frame in flight if it has arrived, and says whether it had.
    pub fn advance(&mut self) -> Result<bool> {
        let arrived = self.has_arrived(0)?;
        let Some(mut slot) = self.in_flight.pop_front_if(|_| arrived) else { return Ok(false) };
        let end = slot.page_starts[slot.page_starts.len() - 1];
        let view = slot.memory.view()?;
        self.words.clear();
        self.words.extend_from_slice(&cast_slice(&view)[..end]);
        drop(view);
        std::mem::swap(&mut self.contents, &mut slot.contents);
        std::mem::swap(&mut self.page_starts, &mut slot.page_starts);
        self.recycle(slot);
        Ok(true)
    }

    /// Empty before any frame has been brought in.
    #[inline]
    fn read<T: Pod>(&self, start: usize, count: usize) -> &[T] {
        cast_slice(self.words.get(start..start + words::<T>(count)).unwrap_or_default())
    }

    pub fn tally(&self) -> Tally {
        self.read(words::<u64>(TIMESTAMPS), 1).first().copied().unwrap_or_default()
    }

    /// `period` is in nanoseconds.
    pub fn timings(&self, period: f32) -> Option<GpuTimings> {
        let (stamps, _) = self.read::<[u32; 2]>(0, TIMESTAMPS).as_chunks::<2>();
        let took = |pass: usize| {
            let [start, end] = stamps.get(pass)?.map(bytemuck::cast::<_, u64>);
            Some(Duration::from_nanos((end.saturating_sub(start) as f64 * f64::from(period)) as u64))
        };
        Some(GpuTimings { pose: took(0)?, solve: took(1)?, finish: took(2)? })
    }

    pub fn fill(&self, report: &mut Report) {
        let tally = self.tally();
        let kept = self.contents.most_contacts.min(tally.contacts as usize);
        report.contacts.clear();
        let records: &[u32] = self.read(words::<u64>(TIMESTAMPS) + words::<Tally>(1), words::<ContactRecord>(kept));
        // Only a faulty device writes a kind that does not exist. Its contacts count as dropped.
        report.contacts.extend_from_slice(bytemuck::checked::try_cast_slice(records).unwrap_or_default());
        report.contacts_dropped = tally.contacts as usize - report.contacts.len();
        (report.frame, report.awake, report.avatar_ticks) =
            (self.contents.frame, tally.awake as usize, tally.ticks as usize);
    }

    #[inline]
    pub fn output(&self, index: usize, avatar: &Avatar) -> Output<'_> {
        let Self { contents, page_starts, .. } = self;
        let (entry, layout) = (contents.entries[index], avatar.rig.state_layout());
        let start = page_starts[usize::from(entry.page)] + entry.start as usize;
        let (status, parameter_values) = (self.read::<Status>(start, 1)[0], layout.angles - layout.parameter_values);
        let bones = start + words::<Status>(1) + parameter_values;
        let animated = || self.read::<Transform>(bones + layout.output_words, avatar.input.accepted.len());
        Output {
            asleep: status.asleep != 0,
            ticked: status.ticks > 0,
            parameter_values: cast_slice(self.read::<u32>(bones - parameter_values, parameter_values)),
            bones: contents.has_bones.then(|| {
                ChainPose::from_words(self.read(bones, layout.output_words), layout, entry.computes_pose.then(animated))
            }),
        }
    }
}
