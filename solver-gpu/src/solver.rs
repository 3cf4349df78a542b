//! The avatars of a world on a device.

use std::collections::HashSet;

use bytemuck::cast_slice;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::driver::FrameDriver;
use tassel_core::host::motion::Motion;
use tassel_core::host::revision::Revision;
use tassel_core::host::solver::{Arrival, Output, Report, SavedMotion, Solver};
use tassel_core::math::Affine;
use tassel_core::rig::{Patch, RigExt};
use tassel_model::error::{Error, Result, invalid};

use crate::device::LARGEST_BUFFER;
use crate::image::needs_annex;
use crate::layout::{Quad, quads};
use crate::loop_bounds::LoopLimit;
use crate::packer::BatchPackets;
use crate::page::Page;
use crate::pieces::Piece;
use crate::readback::{ResultLayout, Ring, TIMESTAMPS};
use crate::resident::{Resident, Seat};
use crate::schedule::Launch;
use crate::store::Store;
use crate::uploads::Uploads;
use crate::{Gpu, GpuOptions, GpuStatistics, Readback, SkinRange};

pub struct GpuSolver {
    pub(crate) options: GpuOptions,
    pub(crate) loop_limit: LoopLimit,
    pub(crate) uploads: Uploads,
    pub(crate) pages: Vec<Page>,
    /// These three are by avatar. The last says where its hands are in the buffer that the solve kernels read.
    pub(crate) residents: Vec<Option<Resident>>,
    pub(crate) seats: Vec<Seat>,
    pub(crate) hand_starts: Vec<u32>,
    /// Whether outputs and hands are still where the seats and the result layout say.
    pub(crate) is_arranged: bool,
    /// With several pages, a copy of all of their hands.
    pub(crate) all_hands: Store,
    /// What a frame is packed into. They are kept for their memory.
    pub(crate) batches: Vec<BatchPackets>,
    pub(crate) launches: Vec<Launch>,
    pub(crate) dispatches: Vec<Quad>,
    /// Whether a step has gone into a caller's encoder, and is not known to have run.
    pub(crate) has_lent_steps: bool,
    /// Whether any avatar may have a warm-up to run.
    pub(crate) expects_warm_ups: bool,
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
    /// What the last request for matrices fetched.
    fetched: Vec<Quad>,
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
        let has_bones = matches!(options.readback, Readback::Poses | Readback::Skinning);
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
            seats: Vec::new(),
            hand_starts: Vec::new(),
            is_arranged: false,
            all_hands: Store::new(&mut uploads, "tassel gathered hands", largest)?,
            batches: Vec::new(),
            launches: Vec::new(),
            dispatches: Vec::new(),
            has_lent_steps: false,
            expects_warm_ups: false,
            poses: None,
            no_poses: uploads.create_buffer("tassel no poses", 16, Usages::STORAGE)?,
            timer,
            uploads,
            result_layout: ResultLayout { has_bones, ..ResultLayout::default() },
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
        GpuStatistics {
            pages: self.pages.len(),
            device_bytes: self.all_hands.buffer.size() + self.pages.iter().map(Page::bytes).sum::<u64>(),
            buffers_created: self.uploads.buffers_created,
            poses_refused: self.ring.poses_refused(),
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
        let sets = resident.skin.map(|_| avatar.skin_sets())?;
        let first = resident.first_matrix();
        let page = resident.page;
        let count = avatar.rig.program().skin.len() as u32;
        let buffer = self.pages[page].skin.store.buffer.clone();
        Some(SkinRange { buffer, page, first, previous: (sets > 1).then_some(first + count), count })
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
        let room = self.find_room((index, avatar, needs_annex(avatar, motion)))?;
        self.move_in(Arrival { index, avatar, motion }, room);
        Ok(())
    }

    fn replace_all(&mut self, leaving: &[usize], arriving: &[Arrival]) -> Result<()> {
        let applicant = |&Arrival { index, avatar, motion }| (index, avatar, needs_annex(avatar, motion));
        let rooms = self.find_rooms(arriving.iter().map(applicant))?;
        let staying: HashSet<usize> = arriving.iter().map(|arrival| arrival.index).collect();
        leaving.iter().filter(|index| !staying.contains(index)).for_each(|&index| self.remove(index));
        arriving.iter().zip(rooms).for_each(|(&arrival, room)| self.move_in(arrival, room));
        Ok(())
    }

    fn remove(&mut self, index: usize) {
        self.move_out(index);
    }

    fn retune(&mut self, index: usize, avatar: &Avatar) -> Result<()> {
        self.renew(index, avatar)
    }

    fn patch(&mut self, index: usize, avatar: &Avatar, patch: Patch) -> Result<()> {
        let Some(resident) = &self.residents[index] else { return Ok(()) };
        self.seats[index].follow_tuning(avatar);
        self.pages[resident.page].constants.patch(avatar, patch);
        Ok(())
    }

    fn expect_warm_up(&mut self) {
        self.expects_warm_ups = true;
    }

    fn step(&mut self, driver: FrameDriver) -> Result<()> {
        self.submit(|solver, encoder| solver.record_frame(encoder, driver, true))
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
        let mut found = Motion::default();
        self.fetch_motions(&[(index, avatar)], &mut |_, motion| found = motion)?;
        Ok(found)
    }

    fn export_each(&mut self, avatars: &[(usize, &Avatar)], take: &mut dyn FnMut(usize, Motion)) -> Result<()> {
        self.fetch_motions(avatars, take)
    }

    fn waits_to_export(&self) -> bool {
        true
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
        let resident = self.resident(index)?;
        let matrices = quads::<Affine>(avatar.skin_sets() * avatar.rig.program().skin.len());
        let piece = Piece::of(&self.pages[resident.page].skin, resident.skin, 0, matrices);
        self.fetched = self.fetch(&[piece])?.read(0)?;
        Ok(cast_slice(&self.fetched))
    }
}
