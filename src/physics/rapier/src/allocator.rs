//! Rust allocates from C's heap, so that the page's module has one heap and not two.

use std::alloc::{GlobalAlloc, Layout};

unsafe extern "C" {
    fn malloc(size: usize) -> *mut u8;
    fn aligned_alloc(alignment: usize, size: usize) -> *mut u8;
    fn free(memory: *mut u8);
}

/// The alignment that `malloc` gives on every target, for a block at least this large.
const MALLOC_ALIGNMENT: usize = 8;

struct Malloc;

unsafe impl GlobalAlloc for Malloc {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let size = layout.pad_to_align().size();
        if layout.align() <= MALLOC_ALIGNMENT {
            unsafe { malloc(size) }
        } else {
            unsafe { aligned_alloc(layout.align(), size) }
        }
    }

    unsafe fn dealloc(&self, memory: *mut u8, _: Layout) {
        unsafe { free(memory) }
    }
}

#[global_allocator]
static ALLOCATOR: Malloc = Malloc;
