//! A part's fields, indexed when the engine is compiled. Every key of a definition is looked up here.

use super::Field;
use crate::value::same_text;

const SLOTS: usize = 64;
const MOST_REQUIRED: usize = 3;

pub(super) struct Table {
    /// The fields, in groups that parts share.
    groups: &'static [&'static [Field]],
    /// A field is at the slot of its name, or at the next that was free.
    slots: [Option<&'static Field>; SLOTS],
    required: [Option<&'static Field>; MOST_REQUIRED],
}

impl Table {
    pub const fn of(groups: &'static [&'static [Field]]) -> Table {
        let mut table = Table { groups, slots: [None; SLOTS], required: [None; MOST_REQUIRED] };
        let (mut groups, mut required) = (groups, 0);
        while let [group, later_groups @ ..] = groups {
            let mut fields = *group;
            while let [field, later_fields @ ..] = fields {
                let mut slot = slot_of(field.name);
                while table.slots[slot].is_some() {
                    slot = (slot + 1) % SLOTS;
                }
                table.slots[slot] = Some(field);
                if field.is_required {
                    table.required[required] = Some(field);
                    required += 1;
                }
                fields = later_fields;
            }
            groups = later_groups;
        }
        table
    }

    pub fn all(&self) -> impl Iterator<Item = &'static Field> + use<> {
        self.groups.iter().copied().flatten()
    }

    pub fn required(&'static self) -> impl Iterator<Item = &'static Field> {
        self.required.iter().map_while(|field| *field)
    }

    pub fn get(&self, name: &str) -> Option<&'static Field> {
        let first = slot_of(name);
        (first..first + SLOTS).map_while(|slot| self.slots[slot % SLOTS]).find(|field| same_text(field.name, name))
    }
}

const fn slot_of(name: &str) -> usize {
    match name.as_bytes() {
        [first, .., last] => (name.len() * 5 + *first as usize * 11 + *last as usize) % SLOTS,
        _ => 0,
    }
}
