//! Reading and writing through the caller's pointers.
//!
//! Each `unsafe fn` here needs what the header asks of a caller: a pointer is null, or valid for the whole call.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use bytemuck::Pod;

use crate::status::{Failure, Result, TasselStatus, invalid};

/// No sized struct will grow past this, so a larger size is memory that was never filled.
const LARGEST_STRUCT: usize = 4096;

pub fn null(name: &str) -> Failure {
    Failure::new(TasselStatus::NullPointer, format!("{name} is null"))
}

/// The reference in an argument, or a return with an error that names the argument.
macro_rules! need {
    ($argument:ident) => {
        $argument.ok_or_else(|| $crate::pointers::null(stringify!($argument)))?
    };
}
pub(crate) use need;

/// Writes what `make` gives, which it does not call if `out` is null.
pub fn give<T>(out: Option<&mut MaybeUninit<T>>, make: impl FnOnce() -> Result<T>) -> Result {
    need!(out).write(make()?);
    Ok(())
}

/// Like [`give`] for a new object, with null in its place on an error.
pub fn give_object<T>(out: Option<&mut MaybeUninit<Option<Box<T>>>>, make: impl FnOnce() -> Result<T>) -> Result {
    let out = need!(out).write(None);
    *out = Some(Box::new(make()?));
    Ok(())
}

/// Writes the index of the last of `items`, if the caller wants it.
pub fn give_index<T>(index: Option<&mut MaybeUninit<u32>>, items: &[T]) -> Result {
    index.map(|index| index.write(items.len() as u32 - 1));
    Ok(())
}

fn check<T>(pointer: *const T, count: usize, name: &str) -> Result {
    if pointer.is_null() {
        return Err(null(name));
    }
    let sound = pointer.is_aligned() && std::alloc::Layout::array::<T>(count).is_ok();
    sound.then_some(()).ok_or_else(|| invalid(format!("{name} is not aligned, or its count is impossible")))
}

/// An empty list may be null.
pub unsafe fn list<'a, T>(items: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(items, count, name)?;
    // SAFETY: it is aligned and not null, and the caller vouches for `count` items.
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

pub unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str> {
    check(text, 1, name)?;
    // SAFETY: it is not null, and the caller vouches for the closing zero.
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| invalid(format!("{name} is not UTF-8")))
}

/// A caller's buffer, being filled. What does not fit is counted.
pub struct Buffer<'a, T> {
    room: &'a mut [MaybeUninit<T>],
    count: &'a mut usize,
}

impl<'a, T> Buffer<'a, T> {
    pub unsafe fn new(buffer: *mut T, capacity: usize, count: Option<&'a mut MaybeUninit<usize>>) -> Result<Self> {
        let count = need!(count).write(0);
        if capacity == 0 {
            return Ok(Self { room: &mut [], count });
        }
        check(buffer, capacity, "buffer")?;
        // SAFETY: it is aligned and not null, the caller vouches for `capacity` items, and none is read.
        Ok(Self { room: unsafe { std::slice::from_raw_parts_mut(buffer.cast(), capacity) }, count })
    }

    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        *self.count = items.into_iter().fold(*self.count, |count, item| {
            self.room.get_mut(count).map(|place| place.write(item));
            count + 1
        });
    }

    pub fn has_room_for(&self, items: usize) -> bool {
        *self.count + items <= self.room.len()
    }

    /// Counts so many more items, and returns their room, which keeps what it held, if there is enough of it.
    pub fn reserve(&mut self, items: usize) -> Option<&mut [MaybeUninit<T>]> {
        *self.count += items;
        self.room.get_mut(*self.count - items..*self.count)
    }

    /// The same, with `value` in all of that room.
    pub fn reserve_filled(&mut self, items: usize, value: T) -> Option<&mut [T]>
    where
        T: Copy,
    {
        let room = self.reserve(items)?;
        room.fill(MaybeUninit::new(value));
        // SAFETY: every item was just written.
        Some(unsafe { std::slice::from_raw_parts_mut(room.as_mut_ptr().cast(), items) })
    }

    /// Adds the last items, and fails if a buffer was given that does not hold them all.
    pub fn finish(mut self, items: impl IntoIterator<Item = T>) -> Result {
        self.extend(items);
        let (needed, capacity) = (*self.count, self.room.len());
        if capacity == 0 || needed <= capacity {
            return Ok(());
        }
        Err(Failure::new(
            TasselStatus::BufferTooSmall,
            format!("the buffer holds {capacity} items, and needs {needed}"),
        ))
    }
}

impl Buffer<'_, c_char> {
    pub fn finish_text(self, text: &str) -> Result {
        self.finish(text.bytes().chain([0]).map(|byte| byte as c_char))
    }
}

fn check_size(size: usize) -> Result<usize> {
    let sound = (8..=LARGEST_STRUCT).contains(&size) && size.is_multiple_of(4);
    sound
        .then_some(size)
        .ok_or_else(|| invalid(format!("{size} is no struct's size: fill it by its _default function")))
}

/// Reads a sized struct over `base`, which keeps the fields that an older caller lacks.
pub unsafe fn read_sized<T: Pod>(value: *const T, mut base: T) -> Result<T> {
    check(value, 1, "a struct argument")?;
    // SAFETY: it is aligned and not null, and every sized struct starts with a u32.
    let size = check_size(unsafe { value.cast::<u32>().read() } as usize)?;
    // SAFETY: the caller vouches for that size.
    let bytes = unsafe { list(value.cast::<u8>(), size, "a struct argument") }?;
    let (known, newer) = bytes.split_at(size.min(size_of::<T>()));
    if newer.iter().any(|&byte| byte != 0) {
        return Err(Failure::new(
            TasselStatus::Unsupported,
            "a struct sets fields that only a later release has".into(),
        ));
    }
    bytemuck::bytes_of_mut(&mut base)[..known.len()].copy_from_slice(known);
    Ok(base)
}

/// Writes as much of a sized struct as the caller has room for, and zeroes the fields that only it knows.
pub unsafe fn write_sized<T: Pod>(out: *mut T, size: usize, value: T) -> Result {
    check(out, 1, "out")?;
    let header = (check_size(size)? as u32).to_ne_bytes();
    let bytes = header.iter().chain(&bytemuck::bytes_of(&value)[4..]).copied().chain(std::iter::repeat(0));
    let mut count = MaybeUninit::uninit();
    // SAFETY: the caller vouches for `size` bytes.
    unsafe { Buffer::new(out.cast::<u8>(), size, Some(&mut count)) }?.finish(bytes.take(size))
}
