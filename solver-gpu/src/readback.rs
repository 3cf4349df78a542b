//! The ring of buffers in which frames' results come back.

use std::collections::VecDeque;
use std::time::Duration;

use bytemuck::{Pod, cast_slice};
use tassel_core::host::avatar::Avatar;
use tassel_core::host::solver::{ChainPose, Output, Report};
use tassel_core::layout::{ContactRecord, words};
use tassel_core::math::Affine;
use tassel_core::rig::RigExt;
use tassel_model::error::{Error, Result};
use tassel_model::transform::Transform;

use crate::GpuTimings;
use crate::layout::{Status, Tally};
use crate::mapping::Mappable;
use crate::page::Page;
use crate::uploads::Uploads;

/// The start and end of each of the three kernels.
pub const TIMESTAMPS: usize = 6;

/// What a frame leaves on the device, and where.
#[derive(Debug, Default)]
pub struct ResultLayout {
    pub frame: u64,
    pub has_bones: bool,
    pub most_contacts: usize,
    /// By avatar.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    pub is_used: bool,
    pub page: u16,
    pub computes_pose: bool,
    /// In its page's output.
    pub start: u32,
    /// Its skinning matrices in its page's skin buffer, if they are read back.
    pub skin_start: u32,
    pub matrices: u32,
}

/// One frame's copy: timestamps, the report, each page's output, and each page's skinning matrices.
#[derive(Debug)]
struct ResultCopy {
    memory: Mappable,
    result_layout: ResultLayout,
    /// Where each page's output starts, then where each one's matrices do, and where the last end.
    page_starts: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Ring {
    /// The newest frame that has been copied.
    pub requested: u64,
    in_flight: VecDeque<ResultCopy>,
    free: Vec<ResultCopy>,
    /// The frame that has been brought in. It is a copy, as destroying a device panics while a view of it is held.
    words: Vec<u32>,
    result_layout: ResultLayout,
    page_starts: Vec<usize>,
}

/// The buffers that a frame's results are in.
pub struct Sources<'a> {
    pub result_layout: &'a ResultLayout,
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
        let Sources { result_layout, timestamps, report, pages } = from;
        let first = words::<u64>(TIMESTAMPS);
        let report_words = words::<Tally>(1) + words::<ContactRecord>(result_layout.most_contacts);
        let page_words = pages.iter().map(|page| page.packet.output_words + page.packet.skin_words);
        let total = first + report_words + page_words.sum::<usize>();
        let mut result = self.take_copy(uploads, 4 * total as u64)?;
        let mut copy = |source: &wgpu::Buffer, start: usize, words: usize| {
            encoder.copy_buffer_to_buffer(source, 0, &result.memory.buffer, 4 * start as u64, 4 * words as u64);
            start + words
        };
        timestamps.map(|timestamps| copy(timestamps, 0, first));
        let mut end = copy(report, first, report_words);
        result.page_starts.clear();
        result.page_starts.push(end);
        for page in pages {
            end = copy(&page.output.buffer, end, page.packet.output_words);
            result.page_starts.push(end);
        }
        for page in pages {
            if page.packet.skin_words > 0 {
                end = copy(page.skin.store.contents(), end, page.packet.skin_words);
            }
            result.page_starts.push(end);
        }
        result.memory.map_after(encoder, wgpu::MapMode::Read);
        result.result_layout.entries.clone_from(&result_layout.entries);
        result.result_layout = ResultLayout { entries: result.result_layout.entries, ..*result_layout };
        self.in_flight.push_back(result);
        self.requested = result_layout.frame;
        Ok(4 * (total - if timestamps.is_some() { 0 } else { first }) as u64)
    }

    fn take_copy(&mut self, uploads: &mut Uploads, bytes: u64) -> Result<ResultCopy> {
        self.free.retain(|result| result.memory.buffer.size() >= bytes);
        if let Some(result) = self.free.pop() {
            return Ok(result);
        }
        let most = uploads.gpu.device().limits().max_buffer_size & !7;
        if bytes > most {
            return Err(Error::Gpu(format!("the results need {bytes} bytes, and the device's buffers hold {most}")));
        }
        let size = (bytes + bytes / 4).next_multiple_of(8);
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let memory = Mappable::new(uploads.create_buffer("tassel readback", size.min(most), usage)?);
        Ok(ResultCopy { memory, result_layout: ResultLayout::default(), page_starts: Vec::new() })
    }

    /// Whether the `position`th oldest frame in flight has arrived.
    pub fn has_arrived(&self, position: usize) -> Result<bool> {
        self.in_flight.get(position).map_or(Ok(false), |result| result.memory.is_mapped())
    }

    /// Drops the frames that a newer one has replaced, unless they have contacts to tell of.
    pub fn drop_replaced(&mut self) -> Result<()> {
        while self.has_arrived(1)? && self.has_arrived(0)? && self.in_flight[0].result_layout.most_contacts == 0 {
            self.in_flight.pop_front().into_iter().for_each(|result| self.recycle(result));
        }
        Ok(())
    }

    fn recycle(&mut self, result: ResultCopy) {
        result.memory.buffer.unmap();
        // A device that was far behind needed more than are worth keeping.
        if self.free.len() < 4 {
            self.free.push(result);
        }
    }

    /// Brings in the oldest frame in flight if it has arrived, and says whether it had.
    pub fn advance(&mut self) -> Result<bool> {
        let arrived = self.has_arrived(0)?;
        let Some(mut result) = self.in_flight.pop_front_if(|_| arrived) else { return Ok(false) };
        let end = result.page_starts[result.page_starts.len() - 1];
        let view = result.memory.view()?;
        self.words.clear();
        self.words.extend_from_slice(&cast_slice(&view)[..end]);
        drop(view);
        std::mem::swap(&mut self.result_layout, &mut result.result_layout);
        std::mem::swap(&mut self.page_starts, &mut result.page_starts);
        self.recycle(result);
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
        let kept = self.result_layout.most_contacts.min(tally.contacts as usize);
        report.contacts.clear();
        let records: &[u32] = self.read(words::<u64>(TIMESTAMPS) + words::<Tally>(1), words::<ContactRecord>(kept));
        // Only a faulty device writes a kind that does not exist. Its contacts count as dropped.
        report.contacts.extend_from_slice(bytemuck::checked::try_cast_slice(records).unwrap_or_default());
        report.contacts_dropped = tally.contacts as usize - report.contacts.len();
        report.cut_short.clear();
        if report.contacts_dropped > 0 {
            let entries = self.result_layout.entries.iter().zip(0..).filter(|(entry, _)| entry.is_used);
            let is_cut = |&index: &u32| report.contacts.len() < kept || self.status(index as usize).lost_contacts != 0;
            report.cut_short.extend(entries.map(|(_, index)| index).filter(is_cut));
        }
        report.frame = self.result_layout.frame;
        report.awake = tally.awake as usize;
        report.avatar_ticks = tally.ticks as usize;
    }

    #[inline]
    fn output_start(&self, index: usize) -> usize {
        let entry = self.result_layout.entries[index];
        self.page_starts[usize::from(entry.page)] + entry.start as usize
    }

    /// Valid for an index that had an avatar in the frame.
    #[inline]
    pub fn status(&self, index: usize) -> Status {
        self.read(self.output_start(index), 1)[0]
    }

    /// `None` if the frame did not have the sets of matrices that the avatar has now.
    pub fn skin(&self, index: usize, avatar: &Avatar) -> Option<&[Affine]> {
        let entry = self.result_layout.entries[index];
        let matrices = avatar.skin_sets() * avatar.rig.program().skin.len();
        let page_start = self.page_starts[self.page_starts.len() / 2 + usize::from(entry.page)];
        (entry.matrices as usize == matrices).then(|| self.read(page_start + entry.skin_start as usize, matrices))
    }

    #[inline]
    pub fn output(&self, index: usize, avatar: &Avatar) -> Output<'_> {
        let result_layout = &self.result_layout;
        let entry = result_layout.entries[index];
        let layout = avatar.rig.state_layout();
        let start = self.output_start(index);
        let status = self.status(index);
        let parameter_values = layout.angles - layout.parameter_values;
        let bones = start + words::<Status>(1) + parameter_values;
        let animated = || self.read::<Transform>(bones + layout.output_words, avatar.input.accepted.len());
        Output {
            asleep: status.asleep != 0,

            parameter_values: cast_slice(self.read::<u32>(bones - parameter_values, parameter_values)),
            bones: result_layout.has_bones.then(|| {
                ChainPose::from_words(self.read(bones, layout.output_words), layout, entry.computes_pose.then(animated))
            }),
        }
    }
}
