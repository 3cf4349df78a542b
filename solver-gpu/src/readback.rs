//! The ring of buffers in which frames' results come back.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use bytemuck::{Pod, cast_slice};
use tassel_core::host::avatar::Avatar;
use tassel_core::host::solver::{ChainPose, Output, Report};
use tassel_core::layout::{ContactRecord, words};
use tassel_core::math::Affine;
use tassel_core::rig::RigExt;
use tassel_model::error::{Error, Result};
use tassel_model::transform::Transform;

use crate::layout::{Status, Tally};
use crate::mapping::Mappable;
use crate::page::Page;
use crate::uploads::Uploads;
use crate::{Gpu, GpuTimings};

/// The start and end of each of the three kernels.
pub const TIMESTAMPS: usize = 6;

/// What a frame leaves on the device, and where.
#[derive(Clone, Debug, Default)]
pub struct ResultLayout {
    pub frame: u64,
    pub has_bones: bool,
    pub most_contacts: usize,
    /// By avatar. Frames share them until an avatar comes, goes or changes.
    pub entries: Arc<Vec<Entry>>,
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
    pub skin_words: u32,
}

/// One frame's copy: timestamps, and then each page's report, output and skinning matrices.
#[derive(Debug)]
struct ResultCopy {
    memory: Mappable,
    result_layout: ResultLayout,
    page_starts: Vec<PageStarts>,
}

/// In words of the copy.
#[derive(Clone, Copy, Debug)]
struct PageStarts {
    report: usize,
    output: usize,
    skin: usize,
    end: usize,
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
    page_starts: Vec<PageStarts>,
}

/// The buffers that a frame's results are in.
pub struct Sources<'a> {
    pub result_layout: &'a ResultLayout,
    pub timestamps: Option<&'a wgpu::Buffer>,
    pub pages: &'a [Page],
}

impl Sources<'_> {
    /// The bytes of a copy, if a buffer can hold them.
    pub fn check_size(gpu: &Gpu, pages: &[Page]) -> Result<u64> {
        let page_words = pages.iter().map(|page| page.results.report + page.results.output + page.results.skin);
        let bytes = 4 * (words::<u64>(TIMESTAMPS) + page_words.sum::<usize>()) as u64;
        let most = gpu.device().limits().max_buffer_size & !7;
        if bytes > most {
            return Err(Error::Gpu(format!("the results need {bytes} bytes, and the device's buffers hold {most}")));
        }
        Ok(bytes)
    }
}

impl Ring {
    pub fn in_flight(&self) -> usize {
        self.in_flight.len()
    }

    /// Records a copy of the last frame's results, and returns its size in bytes.
    pub fn request(&mut self, uploads: &mut Uploads, encoder: &mut wgpu::CommandEncoder, from: Sources) -> Result<u64> {
        let Sources { result_layout, timestamps, pages } = from;
        let bytes = Sources::check_size(&uploads.gpu, pages)?;
        let mut result = self.take_copy(uploads, bytes)?;
        let mut copy = |source: &wgpu::Buffer, start: usize, words: usize| {
            if words > 0 {
                encoder.copy_buffer_to_buffer(source, 0, &result.memory.buffer, 4 * start as u64, 4 * words as u64);
            }
            start + words
        };
        let mut end = words::<u64>(TIMESTAMPS);
        let unused = timestamps.map_or(end, |timestamps| end - copy(timestamps, 0, end));
        result.page_starts.clear();
        for page in pages {
            let report = end;
            let output = copy(&page.report.buffer, report, page.results.report);
            let skin = copy(&page.output.buffer, output, page.results.output);
            end = copy(page.skin.store.contents(), skin, page.results.skin);
            result.page_starts.push(PageStarts { report, output, skin, end });
        }
        result.memory.map_after(encoder, wgpu::MapMode::Read);
        result.result_layout = result_layout.clone();
        self.in_flight.push_back(result);
        self.requested = result_layout.frame;
        Ok(bytes - 4 * unused as u64)
    }

    fn take_copy(&mut self, uploads: &mut Uploads, bytes: u64) -> Result<ResultCopy> {
        self.free.retain(|result| result.memory.buffer.size() >= bytes);
        if let Some(result) = self.free.pop() {
            return Ok(result);
        }
        let most = uploads.gpu.device().limits().max_buffer_size & !7;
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
        let end = result.page_starts.last().map_or(words::<u64>(TIMESTAMPS), |page| page.end);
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

    /// Each page's, and the word at which its contacts start. A page that is newer than the frame has none.
    fn tallies(&self) -> impl Iterator<Item = (Tally, usize)> {
        let pages = self.page_starts.iter().filter(|page| page.report < page.output);
        pages.map(|page| (self.read::<Tally>(page.report, 1)[0], page.report + words::<Tally>(1)))
    }

    pub fn poses_refused(&self) -> u32 {
        self.tallies().map(|(tally, _)| tally.refused).sum()
    }

    /// `period` is in nanoseconds.
    pub fn timings(&self, period: f32) -> Option<GpuTimings> {
        timings(self.read::<[[u32; 2]; TIMESTAMPS]>(0, 1).first()?.map(bytemuck::cast), period)
    }

    pub fn fill(&self, report: &mut Report) {
        let capacity = self.result_layout.most_contacts;
        let mut is_faulty = false;
        report.begin(self.result_layout.frame);
        for (tally, start) in self.tallies() {
            let records: &[u32] = self.read(start, words::<ContactRecord>(capacity.min(tally.contacts as usize)));
            // Only a faulty device writes a kind that does not exist. Its contacts count as dropped.
            let records =
                bytemuck::checked::try_cast_slice(records).inspect_err(|_| is_faulty = true).unwrap_or_default();
            report.contacts.extend_from_slice(records);
            report.contacts_dropped += tally.contacts as usize - records.len();
            report.awake += tally.awake as usize;
            report.avatar_ticks += tally.ticks as usize;
        }
        // Each page has room for all contacts, so together they may have too many.
        report.limit_contacts(capacity);
        if report.contacts_dropped > 0 {
            let entries = self.result_layout.entries.iter().zip(0..).filter(|(entry, _)| entry.is_used);
            let is_cut = |&index: &u32| is_faulty || self.status(index as usize).lost_contacts != 0;
            report.cut_short.extend(entries.map(|(_, index)| index).filter(is_cut));
            report.cut_short.sort_unstable();
            report.cut_short.dedup();
        }
    }

    #[inline]
    fn output_start(&self, index: usize) -> usize {
        let entry = self.result_layout.entries[index];
        self.page_starts[usize::from(entry.page)].output + entry.start as usize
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
        let start = self.page_starts[usize::from(entry.page)].skin + entry.skin_start as usize;
        (entry.skin_words as usize == words::<Affine>(matrices) || matrices == 0).then(|| self.read(start, matrices))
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

/// `None` if a stage starts at zero, or ends before it starts. Drivers give those when they have lost the time.
fn timings(stamps: [u64; TIMESTAMPS], period: f32) -> Option<GpuTimings> {
    let took = |stage: usize| {
        let (start, end) = (stamps[2 * stage], stamps[2 * stage + 1]);
        let ticks = end.checked_sub(start).filter(|_| start != 0)?;
        Some(Duration::from_nanos((ticks as f64 * f64::from(period)) as u64))
    };
    Some(GpuTimings { pose: took(0)?, solve: took(1)?, finish: took(2)? })
}

#[test]
fn zero_or_falling_timestamps_are_no_time() {
    let found = timings([10, 15, 15, 40, 38, 45], 2.0).unwrap();
    assert_eq!([found.pose, found.solve, found.finish].map(|took| took.as_nanos()), [10, 50, 14]);
    for stamps in [[0; 6], [0, 15, 15, 40, 40, 45], [10, 15, 15, 0, 40, 45], [10, 15, 15, 40, 45, 44]] {
        assert_eq!(timings(stamps, 2.0), None, "{stamps:?}");
    }
}
