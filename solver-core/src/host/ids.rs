//! Generational ids, and the table that hands them out.

use tassel_model::clone_by_field;

macro_rules! id {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u64);

        impl $name {
            /// The id as a number, which is never zero.
            pub const fn to_bits(self) -> u64 {
                self.0
            }

            /// The id that gave this number. Any other number is a stale id.
            pub const fn from_bits(bits: u64) -> Self {
                Self(bits)
            }
        }
    };
}

id! {
    /// An avatar in a world. It goes stale when the avatar is despawned.
    AvatarId
}
id! {
    /// A world collider. It goes stale when the collider is removed.
    ColliderId
}
id! {
    /// A hand's hold on a bone. It goes stale when the hold ends.
    GrabId
}

/// Items by index, with a generation that tells a reused index from its earlier owners.
#[derive(Debug)]
pub struct Table<T> {
    pub items: Vec<Option<T>>,
    pub generations: Vec<u32>,
    pub free: Vec<u32>,
}

clone_by_field!(Table<T> { items, generations, free });

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { items: Vec::new(), generations: Vec::new(), free: Vec::new() }
    }
}

impl<T> Table<T> {
    pub fn len(&self) -> usize {
        self.items.len() - self.free.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn reserve(&mut self, items: usize) {
        self.items.reserve(items);
        self.generations.reserve(items);
        self.free.reserve(items);
    }

    /// The index that the next item gets.
    pub fn next_index(&self) -> usize {
        self.free.last().map_or(self.items.len(), |&index| index as usize)
    }

    /// Returns the bits of its id.
    pub fn insert(&mut self, item: T) -> u64 {
        let index = self.next_index();
        if self.free.pop().is_none() {
            self.items.push(None);
            self.generations.push(1);
        }
        self.items[index] = Some(item);
        self.bits(index)
    }

    pub fn remove(&mut self, index: usize) -> Option<T> {
        let item = self.items[index].take()?;
        self.generations[index] = self.generations[index].wrapping_add(1).max(1);
        self.free.push(index as u32);
        Some(item)
    }

    pub fn bits(&self, index: usize) -> u64 {
        u64::from(self.generations[index]) << 32 | index as u64
    }

    #[inline]
    pub fn get(&self, bits: u64) -> Option<(usize, &T)> {
        let index = bits as u32 as usize;
        self.items
            .get(index)?
            .as_ref()
            .filter(|_| self.generations[index] == (bits >> 32) as u32)
            .map(|item| (index, item))
    }

    #[inline]
    pub fn get_mut(&mut self, bits: u64) -> Option<(usize, &mut T)> {
        let index = bits as u32 as usize;
        let item = self.items.get_mut(index)?.as_mut();
        item.filter(|_| self.generations[index] == (bits >> 32) as u32).map(|item| (index, item))
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        self.items.iter().enumerate().filter_map(|(index, item)| Some((index, item.as_ref()?)))
    }

    /// Each item with the bits of its id.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (u64, &mut T)> {
        let all = self.items.iter_mut().zip(&self.generations).zip(0..);
        all.filter_map(|((item, &generation), index)| Some((u64::from(generation) << 32 | index, item.as_mut()?)))
    }

    /// The bits of the id of the item at `index`, if there is one.
    pub fn live_bits(&self, index: usize) -> Option<u64> {
        self.items.get(index)?.as_ref().map(|_| self.bits(index))
    }

    /// Whether the free list names each empty index once, as it must after being read from a snapshot.
    pub fn is_consistent(&self) -> bool {
        let mut free = self.free.clone();
        free.sort_unstable();
        let empty = (0..self.items.len() as u32).filter(|&index| self.items[index as usize].is_none());
        self.generations.len() == self.items.len() && !self.generations.contains(&0) && free.into_iter().eq(empty)
    }
}
