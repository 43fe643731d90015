//! Finds a name in a list that is stored elsewhere: fields, options, or the keys of an object.

use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

/// A list of up to this many names gets no table, which makes loading a form a fifth cheaper.
const FEW: usize = 12;

#[derive(Clone)]
pub(crate) struct Index(Option<Box<(HashTable<usize>, DefaultHashBuilder)>>);

impl Index {
    /// Finds a name by comparing them all.
    pub(crate) const NONE: Self = Self(None);

    /// Fails with the first item whose name is taken.
    pub(crate) fn new<T>(items: &[T], name: impl Fn(&T) -> &str + Copy) -> Result<Self, &T> {
        if items.len() <= FEW {
            let taken = |(at, item): &(usize, &T)| Self::NONE.find(&items[..*at], name, name(item)).is_some();
            return items.iter().enumerate().find(taken).map_or(Ok(Self::NONE), |(_, item)| Err(item));
        }
        let (mut table, hasher) = (HashTable::with_capacity(items.len()), DefaultHashBuilder::default());
        let name_at = |&at: &usize| name(&items[at]);
        for (at, item) in items.iter().enumerate() {
            let is_item = |other: &usize| same(name_at(other), name(item));
            match table.entry(hasher.hash_one(name(item)), is_item, |other| hasher.hash_one(name_at(other))) {
                Entry::Vacant(entry) => entry.insert(at),
                Entry::Occupied(_) => return Err(item),
            };
        }
        Ok(Self(Some(Box::new((table, hasher)))))
    }

    #[inline(always)]
    pub(crate) fn find<T>(&self, items: &[T], name: impl Fn(&T) -> &str, wanted: &str) -> Option<usize> {
        if let Some((table, hasher)) = self.0.as_deref() {
            return table.find(hasher.hash_one(wanted), move |&at| name(&items[at]) == wanted).copied();
        }
        items.iter().position(|item| same(name(item), wanted))
    }
}

/// `a == b`. Most names are short, and comparing their two ends costs less than a call of `memcmp`.
#[inline(always)]
pub(crate) fn same(a: &str, b: &str) -> bool {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    a.len() == b.len()
        && match a.len() {
            4..8 => same_ends::<4>(a, b),
            8..=16 => same_ends::<8>(a, b),
            _ => a == b,
        }
}

#[inline(always)]
fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
    a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
}
