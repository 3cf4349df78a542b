//! The host's half of the GPU back end: it packs each avatar's plan into its page's packet.

use tassel_core::host::avatar::Avatar;
use tassel_core::host::broad_phase::Neighbours;
use tassel_core::host::driver::{AvatarPublisher, AvatarSolver, BatchRunner, Batches, PublishBatch, SolveBatch};
use tassel_core::host::frame::FrameInput;
use tassel_core::host::plan::Plan;
use tassel_core::layout::words;
use tassel_core::math::Affine;
use tassel_core::rig::RigExt;

use crate::hands::HandStore;
use crate::options::Readback;
use crate::page::Page;
use crate::readback::{Entry, ResultLayout};
use crate::resident::Resident;

pub struct Packer<'a> {
    pub readback: Readback,
    pub pages: &'a mut [Page],
    pub residents: &'a mut [Option<Resident>],
    pub hands: &'a HandStore,
    /// Where the frame will leave each avatar's results.
    pub result_layout: &'a mut ResultLayout,
}

impl BatchRunner for Packer<'_> {
    fn begin_frame(&mut self, frame: &FrameInput, avatars: usize) -> usize {
        let globals = frame.globals();
        self.result_layout.frame = frame.number;
        self.result_layout.most_contacts = globals.contact_capacity as usize;
        self.result_layout.has_bones = matches!(self.readback, Readback::Poses | Readback::Skinning);
        self.result_layout.entries.clear();
        self.result_layout.entries.resize(avatars, Entry::default());
        for page in self.pages.iter_mut() {
            page.packet.begin(page.avatars, globals, self.result_layout.has_bones);
        }
        avatars
    }

    fn publish<'a>(&mut self, batches: impl Batches<PublishBatch<'a>>) {
        batches.for_each(|batch| batch.run(self));
    }

    fn solve<'a>(&mut self, batches: impl Batches<SolveBatch<'a>>) {
        batches.for_each(|batch| batch.run(self));
    }
}

impl AvatarPublisher for Packer<'_> {
    /// The device makes poses and hands, from the avatar's job.
    fn publish(&mut self, _index: usize, _avatar: &Avatar) {}
}

impl AvatarSolver for Packer<'_> {
    /// The device makes poses, from the avatar's job.
    fn pose(&mut self, _index: usize, _avatar: &Avatar) {}

    /// Only the device knows, and a step does not wait for it.
    fn is_asleep(&self, _index: usize) -> bool {
        false
    }

    #[inline]
    fn solve(&mut self, index: usize, avatar: &Avatar, plan: &Plan, _frame: &FrameInput, _: Neighbours) {
        let resident = self.residents[index].as_mut().expect("the world inserts each avatar before it steps");
        let packet = &mut self.pages[resident.page].packet;
        let start = packet.add(avatar, resident, plan, self.hands);
        let (page, computes_pose) = (resident.page as u16, resident.computes_pose);
        let mut entry = Entry { is_used: true, page, computes_pose, start, ..Entry::default() };
        if let Some(skin) = resident.skin.filter(|_| self.readback == Readback::Skinning) {
            entry.skin_start = skin.block.start;
            entry.matrices = (skin.sets * avatar.rig.program().skin.len()) as u32;
            let end = entry.skin_start as usize + words::<Affine>(entry.matrices as usize);
            packet.skin_words = packet.skin_words.max(end);
        }
        self.result_layout.entries[index] = entry;
    }
}
