//! Saving a world or one avatar.

use tassel_core::host::snapshot::{Subject, put_avatar, seal};
use tassel_model::codec::Writer;

use super::state::{World, find_all};
use super::stored_contact::{StoredContact, store};
use crate::{AvatarId, Result};

impl World {
    /// Everything that later steps read and rigs do not hold: settings, clock, world colliders and avatars, with
    /// their ids. Queued commands are not in it. On a GPU this waits for the device. For rollback,
    /// [`save_checkpoint`](Self::save_checkpoint) is far cheaper.
    pub fn snapshot(&mut self) -> Result<Vec<u8>> {
        self.settle_contacts()?;
        seal(Subject::World, |writer| {
            let colliders = self.broad_phase.colliders();
            writer.put_value(b"SETS", &self.settings);
            writer.put_value(b"TIME", &(self.clock, (self.spawns, self.grab_serial)));
            writer.put_value(
                b"PROP",
                &(colliders.items.clone(), [colliders.generations.clone(), colliders.free.clone()]),
            );
            writer.put_value(b"IDS ", &[self.avatars.generations.clone(), self.avatars.free.clone()]);
            // The next step ends the contacts of despawned avatars.
            let gone = self.contacts.open().iter().filter(|pair| self.avatar(pair.0).is_err());
            writer.put_value(b"GONE", &Vec::from_iter(gone.map(|&(id, node, collider)| (id, store(node, collider)))));
            let ids: Vec<AvatarId> = self.avatars().collect();
            self.put_each(&ids, |put| writer.put_section(b"AVTR", put))
        })
    }

    /// One avatar's part of a [`snapshot`](Self::snapshot).
    pub fn snapshot_avatar(&mut self, avatar: AvatarId) -> Result<Vec<u8>> {
        self.settle_contacts()?;
        seal(Subject::Avatar, |writer| {
            writer.put_value(b"SETS", &self.settings);
            self.put_each(&[avatar], |put| put(writer))
        })
    }

    /// Gives `within` a function that writes each of these avatars, in turn.
    fn put_each(&mut self, ids: &[AvatarId], mut within: impl FnMut(&dyn Fn(&mut Writer))) -> Result<()> {
        let avatars = find_all(&self.avatars, ids)?;
        self.solver.export_each(&avatars, &mut |position, motion| {
            let id = ids[position];
            let open = &self.contacts.open()[self.contacts.open().partition_point(|pair| pair.0 < id)..];
            let open = open.iter().take_while(|pair| pair.0 == id);
            let contacts: Vec<StoredContact> = open.map(|&(_, node, collider)| store(node, collider)).collect();
            within(&|writer| {
                writer.put_value(b"ID  ", &id);
                writer.put_value(b"OPEN", &contacts);
                put_avatar(writer, avatars[position].1, &motion);
            });
        })
    }

    /// Open contacts are known only once the last step's report is in.
    pub(super) fn settle_contacts(&mut self) -> Result<()> {
        if self.contacts.is_waiting() {
            self.collect(true)?;
        }
        Ok(())
    }
}
