//! Saving and restoring a world or one avatar.

use tassel_core::host::avatar::{Avatar, Grab, Holder};
use tassel_core::host::broad_phase::{BroadPhase, MovingCollider, check_world_collider};
use tassel_core::host::clock::Clock;
use tassel_core::host::ids::Table;
use tassel_core::host::motion::Motion;
use tassel_core::host::snapshot::{Catalog, Subject, open, put_avatar, seal, take_avatar};
use tassel_core::rig::Animation;
use tassel_model::codec::{Sections, put_section, put_value, refuse};
use tassel_model::placement::PlacementExt;

use super::state::{World, stale_avatar};
use crate::{AvatarId, ColliderId, GrabId, Result, Rig, Settings, Touched};

/// An open contact: its node, the kind of collider, that collider's or avatar's id, and an index.
type StoredContact = (usize, (u8, (u64, usize)));

/// An avatar that has been read and checked.
struct Loaded {
    id: AvatarId,
    avatar: Avatar,
    motion: Motion,
    contacts: Vec<StoredContact>,
}

impl Loaded {
    fn read(sections: &Sections, catalog: &mut Catalog, first_frame: u64) -> Result<Self> {
        let (avatar, motion) = take_avatar(sections, catalog, first_frame)?;
        Ok(Self { id: sections.value(b"ID  ")?, avatar, motion, contacts: sections.value(b"OPEN")? })
    }
}

impl World {
    /// Everything that later steps read and rigs do not hold: settings, clock, world colliders and avatars, with
    /// their ids. Queued commands are not in it. On a GPU this waits for the device.
    pub fn snapshot(&mut self) -> Result<Vec<u8>> {
        self.settle_contacts()?;
        seal(Subject::World, |bytes| {
            let colliders = self.broad_phase.colliders();
            put_value(bytes, b"SETS", &self.settings);
            put_value(bytes, b"TIME", &(self.clock, (self.spawns, self.grab_serial)));
            put_value(
                bytes,
                b"PROP",
                &(colliders.items.clone(), [colliders.generations.clone(), colliders.free.clone()]),
            );
            put_value(bytes, b"IDS ", &[self.avatars.generations.clone(), self.avatars.free.clone()]);
            // The next step ends the contacts of despawned avatars.
            let gone = self.log.open.iter().filter(|pair| self.avatar(pair.0).is_err());
            put_value(bytes, b"GONE", &Vec::from_iter(gone.map(|&(id, node, collider)| (id, store(node, collider)))));
            self.avatars().collect::<Vec<_>>().into_iter().try_for_each(|id| {
                let mut outcome = Ok(());
                put_section(bytes, b"AVTR", |bytes| outcome = self.put_one(bytes, id));
                outcome
            })
        })
    }

    /// One avatar's part of a [`snapshot`](Self::snapshot).
    pub fn snapshot_avatar(&mut self, avatar: AvatarId) -> Result<Vec<u8>> {
        self.settle_contacts()?;
        seal(Subject::Avatar, |bytes| {
            put_value(bytes, b"SETS", &self.settings);
            self.put_one(bytes, avatar)
        })
    }

    /// Goes back to a [`snapshot`](Self::snapshot) from any back end. Ids are as they were then. Results come with
    /// the next step, whose `dt` may be zero.
    ///
    /// # Errors
    /// The snapshot is damaged or too new, or it needs a rig or an animation that no avatar here has now.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<()> {
        self.restore_with(snapshot, &[], &[])
    }

    /// Like [`restore`](Self::restore), with more rigs and animations for the snapshot to choose from.
    pub fn restore_with(&mut self, snapshot: &[u8], rigs: &[Rig], animations: &[Animation]) -> Result<()> {
        let sections = open(snapshot, Subject::World)?;
        let settings: Settings = sections.value(b"SETS")?;
        settings.check().map_err(refuse)?;
        let (clock, (spawns, grab_serial)): (Clock, _) = sections.value(b"TIME")?;
        let (items, [generations, free]): (Vec<Option<MovingCollider>>, _) = sections.value(b"PROP")?;
        let gone: Vec<(AvatarId, StoredContact)> = sections.value(b"GONE")?;
        let colliders = Table { items, generations, free };
        for (_, moving) in colliders.iter() {
            check_world_collider(&moving.collider)
                .and(moving.wanted.check())
                .and(moving.now.check())
                .and(moving.before.check())
                .map_err(refuse)?;
        }

        let mut catalog = Catalog::new(&self.tunings, settings);
        self.avatars.iter().for_each(|(_, avatar)| catalog.add_worn_by(avatar));
        rigs.iter().for_each(|rig| catalog.add_rig(rig));
        animations.iter().for_each(|animation| catalog.add_animation(animation));
        let [generations, free]: [Vec<u32>; 2] = sections.value(b"IDS ")?;
        let mut loaded = Table { items: generations.iter().map(|_| None).collect(), generations, free };
        for section in sections.all(b"AVTR") {
            let one = Loaded::read(&Sections::read(section)?, &mut catalog, self.frame + 1)?;
            let entry = loaded.items.get_mut(one.id.to_bits() as u32 as usize).filter(|entry| entry.is_none());
            *entry.ok_or_else(|| refuse("an avatar's id is impossible"))? = Some(one);
        }
        let rig_of = |id: AvatarId| loaded.get(id.to_bits()).map(|(_, other)| &other.avatar.rig);
        let is_sound = |(index, one): (usize, &Loaded)| {
            let held = |grab: &Grab| grab.id.to_bits() as u32 as usize == index && has_holder(grab, rig_of);
            loaded.bits(index) == one.id.to_bits() && one.avatar.grabs.iter().all(held)
        };
        let timely = (0.0..1.0).contains(&clock.remainder) && clock.seconds.is_finite() && spawns < u64::MAX / 2;
        if !(timely && colliders.is_consistent() && loaded.is_consistent() && loaded.iter().all(is_sound)) {
            return Err(refuse("its clock or ids are impossible"));
        }

        (0..self.avatars.items.len()).for_each(|index| self.discard(index));
        self.settings = settings;
        self.clock = clock;
        self.spawns = spawns;
        self.grab_serial = grab_serial;
        self.commands.configure(&settings);
        self.broad_phase = BroadPhase::default();
        *self.broad_phase.colliders_mut() = colliders;
        self.hand_grabs.clear();
        self.log.open = gone.into_iter().map(|(id, contact)| (id, load(contact).0, load(contact).1)).collect();
        let Table { items, generations, free } = loaded;
        self.avatars = Table { items: items.iter().map(|_| None).collect(), generations, free };
        let mut failed = Vec::new();
        for one in items.into_iter().flatten() {
            let id = one.id;
            let index = one.id.to_bits() as u32 as usize;
            if let Err(error) = self.solver.insert(index, &one.avatar, &one.motion) {
                self.avatars.generations[index] = self.avatars.generations[index].wrapping_add(1).max(1);
                self.avatars.free.push(index as u32);
                failed.push((id, error));
            } else {
                self.install(one, id);
            }
        }
        self.log.open.sort_unstable();
        // Only a full or lost GPU gets here. The world stays usable, without those avatars.
        failed.iter().for_each(|(id, _)| self.end_grabs_with(*id));
        failed.pop().map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Gives an avatar the state of a [`snapshot_avatar`](Self::snapshot_avatar) from any world. A grab by a hand
    /// that is not in this world is dropped.
    ///
    /// # Errors
    /// The snapshot is damaged or too new, or of an avatar with another rig or animation than this one has.
    pub fn restore_avatar(&mut self, avatar: AvatarId, snapshot: &[u8]) -> Result<()> {
        let (index, old) = self.avatar(avatar)?;
        let mut catalog = Catalog::new(&self.tunings, self.settings);
        catalog.add_worn_by(old);
        let sections = open(snapshot, Subject::Avatar)?;
        let mut one = Loaded::read(&sections, &mut catalog, self.frame + 1)?;
        // A sleeper must notice a wind that has come since.
        if sections.value::<Settings>(b"SETS")? != self.settings {
            one.avatar.note_new_settings();
        }
        for grab in &mut one.avatar.grabs {
            grab.id = GrabId::from_bits(grab.id.to_bits() >> 32 << 32 | index as u64);
            if let Holder::Hand { avatar: holder, .. } = &mut grab.holder {
                *holder = if *holder == one.id { avatar } else { *holder };
            }
        }
        one.avatar.grabs.retain(|grab| has_holder(grab, |holder| self.rig(holder).ok()));
        self.solver.insert(index, &one.avatar, &one.motion)?;
        self.end_grabs(avatar, |held| one.avatar.grabs.iter().all(|grab| grab.id != held.id));
        self.hand_grabs.retain(|grab| grab.to_bits() as u32 as usize != index);
        self.log.open.retain(|pair| pair.0 != avatar);
        self.install(one, avatar);
        self.broad_phase.invalidate();
        self.log.open.sort_unstable();
        Ok(())
    }

    fn put_one(&mut self, bytes: &mut Vec<u8>, id: AvatarId) -> Result<()> {
        let (index, avatar) = self.avatars.get(id.to_bits()).ok_or_else(stale_avatar)?;
        let open = &self.log.open[self.log.open.partition_point(|pair| pair.0 < id)..];
        let contacts = open.iter().take_while(|pair| pair.0 == id).map(|&(_, node, collider)| store(node, collider));
        put_value(bytes, b"ID  ", &id);
        put_value(bytes, b"OPEN", &contacts.collect::<Vec<StoredContact>>());
        put_avatar(bytes, avatar, &self.solver.export(index, avatar)?);
        Ok(())
    }

    /// Open contacts are known only once the last step's report is in.
    fn settle_contacts(&mut self) -> Result<()> {
        if self.settings.contact_events {
            self.collect(true)?;
        }
        Ok(())
    }

    fn discard(&mut self, index: usize) {
        if let Some(avatar) = self.avatars.items[index].take() {
            self.solver.remove(index);
            self.tunings.leave(&avatar);
        }
    }

    /// Puts an avatar that the solver has into the world's tables, under `id`.
    fn install(&mut self, Loaded { id: stored_id, avatar, contacts, .. }: Loaded, id: AvatarId) {
        for grab in &avatar.grabs {
            self.grab_serial = self.grab_serial.max((grab.id.to_bits() >> 32) as u32);
            self.hand_grabs.extend(matches!(grab.holder, Holder::Hand { .. }).then_some(grab.id));
        }
        self.log.open.extend(contacts.into_iter().map(|contact| match load(contact) {
            (node, Touched::Hand(owner, part)) if owner == stored_id => (id, node, Touched::Hand(id, part)),
            (node, collider) => (id, node, collider),
        }));
        self.tunings.enter(&avatar);
        self.avatars.items[id.to_bits() as u32 as usize].replace(avatar).inspect(|old| self.tunings.leave(old));
    }
}

fn has_holder<'a>(grab: &Grab, rig_of: impl Fn(AvatarId) -> Option<&'a Rig>) -> bool {
    match grab.holder {
        Holder::Point { .. } => true,
        Holder::Hand { avatar, hand } => {
            rig_of(avatar).is_some_and(|rig| rig.hand_colliders().iter().any(|part| part.hand == hand))
        }
    }
}

fn store(node: usize, collider: Touched) -> StoredContact {
    match collider {
        Touched::Own(collider) => (node, (0, (0, collider))),
        Touched::World(collider) => (node, (1, (collider.to_bits(), 0))),
        Touched::Hand(owner, part) => (node, (2, (owner.to_bits(), part))),
    }
}

fn load((node, (kind, (owner, index))): StoredContact) -> (usize, Touched) {
    match kind {
        0 => (node, Touched::Own(index)),
        1 => (node, Touched::World(ColliderId::from_bits(owner))),
        _ => (node, Touched::Hand(AvatarId::from_bits(owner), index)),
    }
}
