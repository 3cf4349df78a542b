//! The avatars of a world on a device.

use bytemuck::cast_slice;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::driver::FrameDriver;
use tassel_core::host::motion::Motion;
use tassel_core::host::solver::{Output, Report, Solver};
use tassel_core::layout::{HandState, words};
use tassel_core::math::Affine;
use tassel_core::rig::RigExt;
use tassel_model::error::{Error, Result, invalid};

use crate::device::LARGEST_BUFFER;
use crate::image::{hands_start, image_of, motion_of};
use crate::layout::HANDS_WORDS;
use crate::loop_bounds::LoopLimit;
use crate::mapping::Mappable;
use crate::page::Page;
use crate::readback::{ResultLayout, Ring, TIMESTAMPS};
use crate::resident::Resident;
use crate::store::Store;
use crate::tables::parts;
use crate::uploads::Uploads;
use crate::{Gpu, GpuOptions, GpuStatistics, SkinRange};

pub struct GpuSolver {
    pub(crate) options: GpuOptions,
    pub(crate) loop_limit: LoopLimit,
    pub(crate) uploads: Uploads,
    pub(crate) pages: Vec<Page>,
    pub(crate) residents: Vec<Option<Resident>>,
    pub(crate) hands: Store,
    pub(crate) report_store: Store,
    /// The caller's pose buffer, and what is bound without one.
    pub(crate) poses: Option<wgpu::Buffer>,
    pub(crate) no_poses: wgpu::Buffer,
    /// Timestamp queries, and the buffer that they resolve into.
    pub(crate) timer: Option<(wgpu::QuerySet, wgpu::Buffer)>,
    /// Of the last step.
    pub(crate) result_layout: ResultLayout,
    pub(crate) ring: Ring,
    pub(crate) report: Report,
    pub(crate) statistics: GpuStatistics,
    pub(crate) failure: Option<Error>,
    /// What the last export or request for matrices fetched.
    fetched: Vec<u32>,
}

impl GpuSolver {
    pub fn new(gpu: &Gpu, mut options: GpuOptions) -> Result<Self> {
        use wgpu::BufferUsages as Usages;
        if !(1 << 16..=LARGEST_BUFFER).contains(&options.page_bytes) {
            let cause = format!("{} is outside the range 65536 to {LARGEST_BUFFER}", options.page_bytes);
            return Err(invalid("page_bytes", cause));
        }
        if options.timestamps && !gpu.device().features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Err(Error::Gpu("timestamps need a device with the TIMESTAMP_QUERY feature".into()));
        }
        let largest = gpu.largest_buffer();
        let mut uploads = Uploads::new(gpu.clone());
        options.page_bytes = options.page_bytes.min(largest) & !63;
        let mut timer = None;
        if options.timestamps {
            let label = "tassel timestamps";
            let count = TIMESTAMPS as u32;
            let descriptor = wgpu::QuerySetDescriptor { label: Some(label), ty: wgpu::QueryType::Timestamp, count };
            let resolved =
                uploads.create_buffer(label, 8 * u64::from(count), Usages::QUERY_RESOLVE | Usages::COPY_SRC)?;
            timer = Some((gpu.guarded(|| Ok(gpu.device().create_query_set(&descriptor)))?, resolved));
        }
        Ok(Self {
            options,
            loop_limit: LoopLimit::of(gpu),
            pages: Vec::new(),
            residents: Vec::new(),
            hands: Store::new(&mut uploads, "tassel hands", largest)?,
            report_store: Store::new(&mut uploads, "tassel report", largest)?,
            poses: None,
            no_poses: uploads.create_buffer("tassel no poses", 16, Usages::STORAGE)?,
            timer,
            uploads,
            result_layout: ResultLayout::default(),
            ring: Ring::default(),
            report: Report::default(),
            statistics: GpuStatistics::default(),
            failure: None,
            fetched: Vec::new(),
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.uploads.gpu
    }

    pub fn pose_buffer(&self) -> Option<&wgpu::Buffer> {
        self.poses.as_ref()
    }

    pub fn set_pose_buffer(&mut self, buffer: Option<wgpu::Buffer>) {
        self.poses = buffer;
    }

    pub fn statistics(&self) -> GpuStatistics {
        let shared = self.hands.buffer.size() + self.report_store.buffer.size();
        GpuStatistics {
            pages: self.pages.len(),
            device_bytes: shared + self.pages.iter().map(Page::bytes).sum::<u64>(),
            buffers_created: self.uploads.buffers_created,
            poses_refused: self.ring.tally().refused,
            timings: self.timer.as_ref().and_then(|_| self.ring.timings(self.gpu().queue().get_timestamp_period())),
            ..self.statistics
        }
    }

    pub fn skin_buffers(&self) -> impl ExactSizeIterator<Item = &wgpu::Buffer> {
        self.pages.iter().map(|page| &page.skin.store.buffer)
    }

    /// `None` if the avatar's skinning is off.
    pub fn skin_range(&self, index: usize, avatar: &Avatar) -> Option<SkinRange> {
        let resident = self.residents.get(index)?.as_ref()?;
        let sets = resident.skin?.sets;
        let first = resident.first_matrix();
        let page = resident.page;
        let count = avatar.rig.program().skin.len() as u32;
        let buffer = self.pages[page].skin.store.buffer.clone();
        Some(SkinRange { buffer, page, first, previous: (sets > 1).then_some(first + count), count })
    }

    /// Puts an avatar on the first page that has room, or on a new one.
    fn admit(&mut self, avatar: &Avatar, state_words: usize) -> Result<Resident> {
        for number in 0..usize::from(u16::MAX) {
            if number == self.pages.len() {
                self.pages.push(Page::new(&mut self.uploads, number, self.options.page_bytes)?);
            }
            if let Some(resident) = self.pages[number].admit(&mut self.uploads, self.loop_limit, avatar, state_words)? {
                return Ok(resident);
            }
            if self.pages[number].avatars == 0 {
                break;
            }
        }
        let needed = 4 * state_words;
        let most = self.options.page_bytes;
        Err(Error::Gpu(format!(
            "the avatar does not fit in a page of {most} bytes: its state needs {needed}, beside its matrices and clips"
        )))
    }

    /// Waits for ranges of words, and leaves them one after another in `fetched`.
    fn fetch(&mut self, ranges: &[(wgpu::Buffer, usize, usize)]) -> Result<()> {
        self.uploads.wait()?;
        let total = ranges.iter().map(|range| range.2).sum();
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let memory = Mappable::new(self.uploads.create_buffer("tassel fetch", 4 * total as u64 + 8, usage)?);
        self.submit(|solver, encoder| {
            solver.flush(encoder)?;
            solver.uploads.close(encoder);
            let mut end = 0;
            for (source, start, count) in ranges.iter().filter(|range| range.2 > 0) {
                encoder.copy_buffer_to_buffer(source, 4 * *start as u64, &memory.buffer, end, 4 * *count as u64);
                end += 4 * *count as u64;
            }
            memory.map_after(encoder, wgpu::MapMode::Read);
            Ok(())
        })?;
        self.gpu().wait_until(|| memory.is_mapped())?;
        self.fetched.clear();
        self.fetched.extend_from_slice(&cast_slice(&memory.view()?)[..total]);
        Ok(())
    }

    fn resident(&self, index: usize) -> Result<&Resident> {
        self.residents.get(index).and_then(Option::as_ref).ok_or(Error::StaleId("avatar"))
    }
}

impl Solver for GpuSolver {
    fn reserve(&mut self, avatars: usize) {
        self.residents.reserve(avatars);
    }

    fn insert(&mut self, index: usize, avatar: &Avatar, motion: &Motion) -> Result<()> {
        self.gpu().check()?;
        let parts = parts(&avatar.rig);
        if !motion.hands.is_empty() {
            self.hands.reserve(&mut self.uploads, (index + 1) * HANDS_WORDS as usize)?;
        }
        self.residents.resize_with(self.residents.len().max(index + 1), || None);
        // An avatar that is restored stays where it is, and so keeps the offset of its matrices.
        if self.resident(index).is_ok_and(|resident| resident.lease.has_rig(&avatar.rig)) {
            self.retune(index, avatar)?;
        } else {
            let resident = self.admit(avatar, parts.end as usize)?;
            self.remove(index);
            self.residents[index] = Some(resident);
        }
        let Some(resident) = &mut self.residents[index] else { return Ok(()) };
        resident.needs_pose = false;
        let mut image = image_of(avatar, motion, &parts);
        let header = [resident.header(index, avatar)];
        let image = bytemuck::cast_slice_mut::<_, u32>(&mut image);
        image[..size_of_val(&header) / 4].copy_from_slice(cast_slice(&header));
        self.pages[resident.page].state.store.edit(resident.state.start, image);
        self.hands.edit(hands_start(index) as u32, cast_slice(&motion.hands));
        Ok(())
    }

    fn remove(&mut self, index: usize) {
        if let Some(resident) = self.residents[index].take() {
            self.pages[resident.page].release(resident);
        }
    }

    fn retune(&mut self, index: usize, avatar: &Avatar) -> Result<()> {
        let Some(resident) = &mut self.residents[index] else { return Ok(()) };
        let page = &mut self.pages[resident.page];
        if !page.update(&mut self.uploads, self.loop_limit, avatar, resident)? {
            return Err(Error::Gpu("the avatar's page has no room for its new settings, clips or matrices".into()));
        }
        page.state.store.edit(resident.state.start, cast_slice(&[resident.header(index, avatar)]));
        Ok(())
    }

    fn step(&mut self, driver: FrameDriver) -> Result<()> {
        self.submit(|solver, encoder| solver.record(encoder, driver))
    }

    fn collect(&mut self, wait: bool) -> Result<()> {
        self.receive(wait)
    }

    fn has_more(&self) -> bool {
        self.ring.has_arrived(0).unwrap_or(false)
    }

    fn report(&self) -> Option<&Report> {
        Some(&self.report)
    }

    fn output<'a>(&'a self, index: usize, avatar: &'a Avatar) -> Output<'a> {
        self.ring.output(index, avatar)
    }

    fn export(&mut self, index: usize, avatar: &Avatar) -> Result<Motion> {
        let resident = self.resident(index)?;
        let parts = parts(&avatar.rig);
        let state = self.pages[resident.page].state.store.buffer.clone();
        let has_animated = resident.computes_pose && !resident.needs_pose;
        let hands =
            (self.hands.buffer.clone(), hands_start(index), words::<HandState>(avatar.rig.hand_colliders().len()));
        self.fetch(&[(state, resident.state.start as usize, parts.transforms as usize), hands])?;
        let (image, hands) = self.fetched.split_at(parts.transforms as usize);
        Ok(motion_of(avatar, image, &parts, has_animated, cast_slice(hands)))
    }

    fn skinning(&mut self, index: usize, avatar: &Avatar) -> Result<&[Affine]> {
        let Some(range) = self.skin_range(index, avatar) else { return Ok(&[]) };
        let count = range.count as usize * avatar.skin_sets();
        self.fetch(&[(range.buffer, words::<Affine>(range.first as usize), words::<Affine>(count))])?;
        Ok(cast_slice(&self.fetched))
    }
}
