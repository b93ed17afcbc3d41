//! Recently read keys, so that the thousand rows of a table share one copy of each.

use std::cell::RefCell;

use super::Text;

const SLOTS: usize = 512;
const LONGEST: usize = 64;

/// The last place is for all longer keys, so that few are kept.
pub(super) struct Keys([Option<Text>; SLOTS + 1]);

thread_local! {
    pub(super) static KEYS: RefCell<Keys> = const { RefCell::new(Keys([const { None }; SLOTS + 1])) };
}

impl Keys {
    pub(super) fn share(&mut self, key: &str) -> &Text {
        let slot = &mut self.0[slot_of(key.as_bytes())];
        if slot.as_ref().is_none_or(|known| known != key) {
            replace(slot, key);
        }
        slot.as_ref().expect("the slot holds the key")
    }
}

#[inline(never)]
fn replace(slot: &mut Option<Text>, key: &str) {
    *slot = Some(key.into());
}

/// Keys mostly differ in their length or near an end.
fn slot_of(key: &[u8]) -> usize {
    let sample = match *key {
        _ if key.len() > LONGEST => return SLOTS,
        [a, b, .., c, d] => [a, b, c, d],
        [a, .., d] => [a, key[1], 0, d],
        [a] => [a, 0, 0, 0],
        [] => [0; 4],
    };
    let mixed = u32::from_le_bytes(sample).wrapping_add(key.len() as u32 * 0x0101).wrapping_mul(0x9e37_79b1);
    (mixed >> (32 - SLOTS.ilog2())) as usize
}

impl Text {
    /// A key of an object, or another name. It shares its memory with an equal one that was read lately.
    #[inline]
    pub fn key(key: &str) -> Text {
        KEYS.with_borrow_mut(|keys| keys.share(key).clone())
    }
}
