//! The wasm's allocator: talc, which is quicker than the default one, behind a stack of freed blocks for each small size.

use std::alloc::{GlobalAlloc, Layout};
use std::arch::wasm32::{memory_grow, memory_size};
use std::cell::Cell;
use std::ptr;

use talc::base::Talc;
use talc::base::binning::Binning;
use talc::cell::TalcSyncCell;
use talc::source::Source;
use talc::wasm::WasmBinning;

const PAGE: usize = 64 * 1024;

/// talc hands out multiples of `GRAIN` bytes, and keeps the `TAIL` of each for itself. Small blocks use all the rest.
const GRAIN: usize = 16;
const TAIL: usize = size_of::<usize>();
const SMALL_SIZES: usize = 32;

/// talc gets back what is freed beyond this many blocks of a size, so that they hold 8 MB at most.
const MOST_KEPT: usize = 1024;

#[global_allocator]
static ALLOCATOR: Recycler = Recycler;

static TALC: TalcSyncCell<GrowByHalf, WasmBinning> = TalcSyncCell::new_wasm(GrowByHalf);

thread_local! {
    static FREED: [Stack; SMALL_SIZES] =
        const { [const { Stack { top: Cell::new(ptr::null_mut()), height: Cell::new(0) } }; SMALL_SIZES] };
}

/// Each block begins with the address of the one below it.
struct Stack {
    top: Cell<*mut u8>,
    height: Cell<usize>,
}

/// A run frees and makes values of the same few sizes again and again.
struct Recycler;

/// Which of the small sizes serves `layout`, if one does.
fn small_size(layout: Layout) -> Option<usize> {
    Some((layout.size() + TAIL).div_ceil(GRAIN)).filter(|grains| *grains < SMALL_SIZES && layout.align() <= GRAIN)
}

/// What talc is asked for, and is told of when the block goes back.
fn rounded(layout: Layout) -> Layout {
    small_size(layout).and_then(|grains| Layout::from_size_align(grains * GRAIN - TAIL, GRAIN).ok()).unwrap_or(layout)
}

// SAFETY: every block is talc's, with the `rounded` layout. One on a stack is not in use, and has that stack's size,
// which is enough for an address.
unsafe impl GlobalAlloc for Recycler {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        FREED.with(|freed| match small_size(layout).map(|grains| &freed[grains]) {
            Some(stack) if stack.height.get() > 0 => {
                stack.height.set(stack.height.get() - 1);
                stack.top.replace(unsafe { stack.top.get().cast::<*mut u8>().read() })
            }
            _ => unsafe { take_from_talc(layout) },
        })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        FREED.with(|freed| match small_size(layout).map(|grains| &freed[grains]) {
            Some(stack) if stack.height.get() < MOST_KEPT => {
                stack.height.set(stack.height.get() + 1);
                unsafe { block.cast::<*mut u8>().write(stack.top.replace(block)) }
            }
            _ => unsafe { give_to_talc(block, layout) },
        })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that the new size fits the alignment.
        let wanted = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
        if small_size(layout).or(small_size(wanted)).is_none() {
            return unsafe { TALC.realloc(block, layout, size) };
        }
        let moved = unsafe { self.alloc(wanted) };
        if !moved.is_null() {
            unsafe {
                ptr::copy_nonoverlapping(block, moved, size.min(layout.size()));
                self.dealloc(block, layout);
            }
        }
        moved
    }
}

#[inline(never)]
unsafe fn take_from_talc(layout: Layout) -> *mut u8 {
    unsafe { TALC.alloc(rounded(layout)) }
}

#[inline(never)]
unsafe fn give_to_talc(block: *mut u8, layout: Layout) {
    unsafe { TALC.dealloc(block, rounded(layout)) }
}

/// talc's own sources grow the memory a page at a time, and V8 may collect all of its garbage at each growth.
#[derive(Debug)]
struct GrowByHalf;

// SAFETY: it allocates nothing.
unsafe impl Source for GrowByHalf {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        // The extra pages cover rounding and talc's own records.
        let needed = (layout.size() + layout.align()) / PAGE + 2;
        let grow = |pages| Some((memory_grow::<0>(pages), pages)).filter(|(first, _)| *first != usize::MAX);
        let (first, pages) = grow(needed.max(memory_size::<0>() / 2)).or_else(|| grow(needed)).ok_or(())?;
        // SAFETY: the pages are new, so nothing else uses them.
        unsafe { talc.claim((first * PAGE) as *mut u8, pages * PAGE) }.map(drop).ok_or(())
    }
}
