//! Hints that memory will soon be read. An address here is never read through.

/// The bytes of a cache line.
pub const LINE: usize = 64;

#[inline(always)]
pub fn address<T>(items: &[T]) -> usize {
    items.as_ptr().addr()
}

#[inline(always)]
pub fn prefetch_slice<T>(items: &[T]) {
    // A few lines too many cost less than a loop over single ones.
    const AT_ONCE: usize = 4;
    let mut next = address(items) / LINE * LINE;
    while next < address(items) + size_of_val(items) {
        prefetch_lines(next, AT_ONCE);
        next += AT_ONCE * LINE;
    }
}

/// Its size is known, so this needs no loop.
#[inline(always)]
pub fn prefetch_item<T>(item: Option<&T>) {
    if let Some(item) = item {
        prefetch_lines(std::ptr::from_ref(item).addr(), size_of::<T>().div_ceil(LINE) + 1);
    }
}

#[inline(always)]
pub fn prefetch_lines(address: usize, lines: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};

        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(_sse2: Sse2, address: usize) {
                _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address));
            }
        );
        for line in 0..lines {
            hint(sse2, address + line * LINE);
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (address, lines);
}
