//! Going back to a snapshot. All that can fail comes before the first change.

use tassel_core::host::avatar::{Avatar, Grab, Holder};
use tassel_core::host::broad_phase::{BroadPhase, MovingCollider, check_world_collider};
use tassel_core::host::clock::Clock;
use tassel_core::host::ids::Table;
use tassel_core::host::motion::Motion;
use tassel_core::host::snapshot::{Catalog, Subject, open, take_avatar};
use tassel_core::host::solver::Arrival;
use tassel_core::rig::Animation;
use tassel_model::build;
use tassel_model::codec::{Sections, refuse};
use tassel_model::placement::PlacementExt;

use super::state::World;
use super::stored_contact::{StoredContact, load};
use crate::results::ContactKey;
use crate::{AvatarId, GrabId, Result, Rig, Settings, Touched};

/// An avatar that has been read and checked.
struct Loaded {
    /// Its id in the snapshot.
    id: AvatarId,
    avatar: Avatar,
    motion: Motion,
    contacts: Vec<(usize, Touched)>,
}

impl Loaded {
    /// `present` is the avatar that it is to replace.
    fn read(sections: &Sections, catalog: &mut Catalog, present: Option<&Avatar>, first_frame: u64) -> Result<Self> {
        let (avatar, motion) = take_avatar(sections, catalog, present, first_frame)?;
        let contacts = sections.value::<Vec<StoredContact>>(b"OPEN")?.into_iter().map(load).collect::<Result<_>>()?;
        Ok(Self { id: sections.value(b"ID  ")?, avatar, motion, contacts })
    }

    /// Its open contacts, if it is restored under `id`.
    fn contacts_as(&self, id: AvatarId) -> impl Iterator<Item = ContactKey> {
        self.contacts.iter().map(move |&contact| match contact {
            (node, Touched::Hand(owner, part)) if owner == self.id => (id, node, Touched::Hand(id, part)),
            (node, collider) => (id, node, collider),
        })
    }

    fn arrival(&self, index: usize) -> Arrival<'_> {
        Arrival { index, avatar: &self.avatar, motion: &self.motion }
    }
}

impl World {
    /// Goes back to a [`snapshot`](Self::snapshot) from any back end. Ids are as they were then. Results come with
    /// the next step, whose `dt` may be zero.
    ///
    /// # Errors
    /// The snapshot is damaged or too new, it needs a rig or an animation that no avatar here has now, or it does not
    /// fit on the GPU. Nothing has changed then.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<()> {
        self.restore_with(snapshot, &[], &[])
    }

    /// Like [`restore`](Self::restore), with more rigs and animations for the snapshot to choose from.
    pub fn restore_with(&mut self, snapshot: &[u8], rigs: &[Rig], animations: &[Animation]) -> Result<()> {
        build::require_full("snapshots", true)?;
        let sections = open(snapshot, Subject::World)?;
        let settings: Settings = sections.value(b"SETS")?;
        settings.check().map_err(refuse)?;
        let (clock, (spawns, grab_serial)): (Clock, _) = sections.value(b"TIME")?;
        if !(clock.is_sound() && spawns < u64::MAX / 2) {
            return Err(refuse("its clock is impossible"));
        }
        let colliders = read_colliders(&sections)?;
        let gone = sections.value::<Vec<(AvatarId, StoredContact)>>(b"GONE")?.into_iter();
        let gone = gone.map(|(id, contact)| load(contact).map(|(node, collider)| (id, node, collider)));
        let mut contacts: Vec<ContactKey> = gone.collect::<Result<_>>()?;

        let mut catalog = Catalog::new(&self.tunings, settings);
        self.avatars.iter().for_each(|(_, avatar)| catalog.add_worn_by(avatar));
        rigs.iter().for_each(|rig| catalog.add_rig(rig));
        animations.iter().for_each(|animation| catalog.add_animation(animation));
        let loaded = self.read_avatars(&sections, &mut catalog)?;

        let leaving: Vec<usize> = self.avatars.iter().map(|(index, _)| index).collect();
        let arriving: Vec<Arrival> = loaded.iter().map(|(index, one)| one.arrival(index)).collect();
        self.solver.replace_all(&leaving, &arriving)?;

        self.settings = settings;
        self.clock = clock;
        self.spawns = spawns;
        self.grab_serial = grab_serial;
        self.commands.configure(&settings);
        self.broad_phase = BroadPhase::default();
        *self.broad_phase.colliders_mut() = colliders;
        contacts.extend(loaded.iter().flat_map(|(_, one)| one.contacts_as(one.id)));
        self.contacts.restore(None, contacts);
        self.install_all(loaded);
        Ok(())
    }

    /// Gives an avatar the state of a [`snapshot_avatar`](Self::snapshot_avatar) from any world. A grab by a hand
    /// that is not in this world, or that filters now keep away, is dropped.
    ///
    /// # Errors
    /// The snapshot is damaged or too new, or of an avatar with another rig or animation than this one has.
    pub fn restore_avatar(&mut self, avatar: AvatarId, snapshot: &[u8]) -> Result<()> {
        build::require_full("snapshots", true)?;
        let (index, present) = self.avatar(avatar)?;
        let sections = open(snapshot, Subject::Avatar)?;
        let mut catalog = Catalog::new(&self.tunings, self.settings);
        let mut one = Loaded::read(&sections, &mut catalog, Some(present), self.frame + 1)?;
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
        // Those that are left go on, under the same ids.
        let kept = self.avatars.items[index].iter_mut().flat_map(|present| present.grabs.drain(..));
        kept.filter_map(|grab| grab.holder.hand()).for_each(|hand| _ = self.hand_grabs.remove(&hand));
        self.contacts.restore(Some(avatar), one.contacts_as(avatar).collect());
        self.install(one.avatar, avatar);
        self.end_forbidden_grabs(avatar);
        self.broad_phase.invalidate();
        Ok(())
    }

    fn read_avatars(&self, sections: &Sections, catalog: &mut Catalog) -> Result<Table<Loaded>> {
        let [generations, free]: [Vec<u32>; 2] = sections.value(b"IDS ")?;
        let mut loaded = Table { items: generations.iter().map(|_| None).collect(), generations, free };
        for section in sections.all(b"AVTR") {
            let own = Sections::read(section)?;
            let present = self.avatar(own.value(b"ID  ")?).ok().map(|(_, avatar)| avatar);
            let one = Loaded::read(&own, catalog, present, self.frame + 1)?;
            let entry = loaded.items.get_mut(one.id.to_bits() as u32 as usize).filter(|entry| entry.is_none());
            *entry.ok_or_else(|| refuse("an avatar's id is impossible"))? = Some(one);
        }
        let rig_of = |id: AvatarId| loaded.get(id.to_bits()).map(|(_, other)| &other.avatar.rig);
        let is_sound = |(index, one): (usize, &Loaded)| {
            let held = |grab: &Grab| grab.id.to_bits() as u32 as usize == index && has_holder(grab, rig_of);
            loaded.bits(index) == one.id.to_bits() && one.avatar.grabs.iter().all(held)
        };
        let are_sound = loaded.is_consistent() && loaded.iter().all(is_sound);
        if are_sound { Ok(loaded) } else { Err(refuse("its avatars' ids are impossible")) }
    }

    /// Puts the avatars that the solver has into the world's tables, in place of all that were there.
    fn install_all(&mut self, Table { items, generations, free }: Table<Loaded>) {
        let empty = Table { items: items.iter().map(|_| None).collect(), generations, free };
        std::mem::replace(&mut self.avatars, empty).iter().for_each(|(_, old)| self.tunings.leave(old));
        self.hand_grabs.clear();
        for one in items.into_iter().flatten() {
            self.install(one.avatar, one.id);
        }
        // A version 1 snapshot can hold a grab across a filter.
        for id in self.avatars().collect::<Vec<_>>() {
            self.end_forbidden_grabs(id);
        }
    }

    /// Puts an avatar that the solver has into the world's tables, under `id`.
    fn install(&mut self, mut avatar: Avatar, id: AvatarId) {
        let grabs = std::mem::take(&mut avatar.grabs);
        self.tunings.enter(&avatar);
        self.avatars.items[id.to_bits() as u32 as usize].replace(avatar).inspect(|old| self.tunings.leave(old));
        for grab in grabs {
            self.grab_serial = self.grab_serial.max((grab.id.to_bits() >> 32) as u32);
            self.hold(id, grab);
        }
    }
}

fn read_colliders(sections: &Sections) -> Result<Table<MovingCollider>> {
    let (items, [generations, free]): (Vec<Option<MovingCollider>>, _) = sections.value(b"PROP")?;
    let colliders = Table { items, generations, free };
    for (_, moving) in colliders.iter() {
        check_world_collider(&moving.collider)
            .and(moving.wanted.check())
            .and(moving.now.check())
            .and(moving.before.check())
            .map_err(refuse)?;
        if !moving.trail.is_sound(|placement| placement.check().is_ok()) {
            return Err(refuse("a collider's trail is impossible"));
        }
    }
    if colliders.is_consistent() { Ok(colliders) } else { Err(refuse("its colliders' ids are impossible")) }
}

fn has_holder<'a>(grab: &Grab, rig_of: impl Fn(AvatarId) -> Option<&'a Rig>) -> bool {
    grab.holder.hand().is_none_or(|(avatar, hand)| {
        rig_of(avatar).is_some_and(|rig| rig.hand_colliders().iter().any(|part| part.hand == hand))
    })
}
