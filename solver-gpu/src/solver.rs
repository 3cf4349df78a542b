//! The avatars of a world on a device.

use std::collections::HashSet;

use bytemuck::cast_slice;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::driver::FrameDriver;
use tassel_core::host::motion::Motion;
use tassel_core::host::revision::Revision;
use tassel_core::host::solver::{Arrival, Output, Report, SavedMotion, Solver};
use tassel_core::layout::words;
use tassel_core::math::Affine;
use tassel_core::rig::{Patch, RigExt};
use tassel_model::error::{Error, Result, invalid};

use crate::device::LARGEST_BUFFER;
use crate::hands::{HandStore, with_hands};
use crate::image::motion_of;
use crate::loop_bounds::LoopLimit;
use crate::mapping::Mappable;
use crate::page::Page;
use crate::readback::{ResultLayout, Ring, TIMESTAMPS};
use crate::resident::{Resident, needs_extras};
use crate::store::Store;
use crate::tables::parts;
use crate::uploads::Uploads;
use crate::{Gpu, GpuOptions, GpuStatistics, Readback, SkinRange};

pub struct GpuSolver {
    pub(crate) options: GpuOptions,
    pub(crate) loop_limit: LoopLimit,
    pub(crate) uploads: Uploads,
    pub(crate) pages: Vec<Page>,
    pub(crate) residents: Vec<Option<Resident>>,
    pub(crate) hands: HandStore,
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
            hands: HandStore::new(&mut uploads, largest)?,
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
        let shared = self.hands.store.buffer.size() + self.report_store.buffer.size();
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

    pub(crate) fn resident(&self, index: usize) -> Result<&Resident> {
        self.residents.get(index).and_then(Option::as_ref).ok_or(Error::StaleId("avatar"))
    }
}

impl Solver for GpuSolver {
    fn reserve(&mut self, avatars: usize) {
        self.residents.reserve(avatars);
    }

    fn insert(&mut self, index: usize, avatar: &Avatar, motion: &Motion) -> Result<()> {
        let room = self.find_room(index, avatar)?;
        self.move_in(Arrival { index, avatar, motion }, room);
        Ok(())
    }

    fn replace_all(&mut self, leaving: &[usize], arriving: &[Arrival]) -> Result<()> {
        let rooms = self.find_rooms(arriving.iter().map(|arrival| (arrival.index, arrival.avatar)))?;
        let staying: HashSet<usize> = arriving.iter().map(|arrival| arrival.index).collect();
        leaving.iter().filter(|index| !staying.contains(index)).for_each(|&index| self.remove(index));
        arriving.iter().zip(rooms).for_each(|(&arrival, room)| self.move_in(arrival, room));
        Ok(())
    }

    fn remove(&mut self, index: usize) {
        self.move_out(index);
    }

    fn retune(&mut self, index: usize, avatar: &Avatar) -> Result<()> {
        let Some(resident) = &mut self.residents[index] else { return Ok(()) };
        let page = &mut self.pages[resident.page];
        let Some(mut renewed) = page.renew(&mut self.uploads, self.loop_limit, avatar, resident)? else {
            return Err(Error::Gpu("the avatar's page has no room for its new settings, clips or matrices".into()));
        };
        if !self.hands.fits(index, avatar) {
            match self.hands.allocate(&mut self.uploads, avatar) {
                Ok(range) => self.hands.assign(index, range, &Motion::default()),
                Err(error) => {
                    page.release_unshared(renewed, resident);
                    return Err(error);
                }
            }
        }
        renewed.needs_pose = renewed.computes_pose && (resident.needs_pose || !resident.computes_pose);
        page.release_unshared(std::mem::replace(resident, renewed), resident);
        let header = resident.header(index, avatar, self.hands.range(index));
        page.state.store.edit(resident.state.start, cast_slice(&[header]));
        Ok(())
    }

    fn patch(&mut self, index: usize, avatar: &Avatar, patch: Patch) -> Result<()> {
        let Some(resident) = &mut self.residents[index] else { return Ok(()) };
        resident.extras = needs_extras(avatar);
        self.pages[resident.page].constants.patch(avatar, patch);
        Ok(())
    }

    fn step(&mut self, driver: FrameDriver) -> Result<()> {
        self.submit(|solver, encoder| solver.record(encoder, driver))
    }

    fn show_late_poses(&mut self, avatars: &mut dyn ExactSizeIterator<Item = (usize, &Avatar)>) -> Result<()> {
        self.submit(|solver, encoder| solver.record_late_poses(encoder, avatars))
    }

    fn collect(&mut self, wait: bool) -> Result<()> {
        self.receive(wait)
    }

    fn has_more(&self) -> bool {
        self.ring.has_arrived(0).unwrap_or(false)
    }

    fn is_up_to_date(&self) -> bool {
        self.ring.requested == self.result_layout.frame && self.ring.in_flight() == 0
    }

    fn report(&self) -> Option<&Report> {
        Some(&self.report)
    }

    fn output<'a>(&'a self, index: usize, avatar: &'a Avatar) -> Output<'a> {
        self.ring.output(index, avatar)
    }

    fn is_asleep(&self, index: usize, avatar: &Avatar) -> bool {
        avatar.first_frame <= self.report.frame && self.ring.status(index).asleep != 0
    }

    fn ticked(&self, index: usize) -> bool {
        self.ring.status(index).ticks > 0
    }

    fn export(&mut self, index: usize, avatar: &Avatar) -> Result<Motion> {
        let resident = self.resident(index)?;
        let parts = parts(&avatar.rig);
        let state = self.pages[resident.page].state.store.buffer.clone();
        let has_animated = resident.computes_pose && !resident.needs_pose;
        let hands = self.hands.source(index);
        let matrices = if avatar.keeps_skin() { avatar.rig.program().skin.len() } else { 0 };
        let skin = self.pages[resident.page].skin.store.buffer.clone();
        let skin = (skin, words::<Affine>(resident.first_matrix() as usize), words::<Affine>(matrices));
        let hand_words = hands.2;
        self.fetch(&[(state, resident.state.start as usize, parts.transforms as usize), hands, skin])?;
        let (image, rest) = self.fetched.split_at(parts.transforms as usize);
        let (hands, skin) = rest.split_at(hand_words);
        Ok(Motion {
            skin: cast_slice(skin).to_vec(),
            ..with_hands(motion_of(avatar, image, &parts, has_animated), avatar, hands)
        })
    }

    fn save(&mut self, avatars: &[Option<Avatar>], _revision: Revision, saved: &mut SavedMotion) -> Result<()> {
        self.save_crowd(avatars, saved.reuse()?)
    }

    fn restore(&mut self, avatars: &[Option<Avatar>], saved: &SavedMotion) -> Result<()> {
        self.restore_crowd(avatars, saved.get()?)
    }

    fn skin(&self, index: usize, avatar: &Avatar) -> Result<&[Affine]> {
        if self.options.readback != Readback::Skinning {
            return Err(Error::Gpu("skinning matrices stay on the device: this world does not read them back".into()));
        }
        self.ring.skin(index, avatar).ok_or(Error::NoResults)
    }

    fn fetch_skin(&mut self, index: usize, avatar: &Avatar) -> Result<&[Affine]> {
        if self.options.readback == Readback::Skinning && self.is_up_to_date() {
            return self.skin(index, avatar);
        }
        let Some(range) = self.skin_range(index, avatar) else { return Ok(&[]) };
        let count = range.count as usize * avatar.skin_sets();
        self.fetch(&[(range.buffer, words::<Affine>(range.first as usize), words::<Affine>(count))])?;
        Ok(cast_slice(&self.fetched))
    }
}
