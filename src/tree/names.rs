//! The names of one file: which nodes mention each, and which bind it in each scope.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Groups;

/// Stands for one spelling in one file, and is quicker to compare than that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(u32);

#[derive(Default)]
pub struct Names {
    spellings: Spellings,
    mentions: Groups<u32>,
    /// The scope and the node, sorted.
    bindings: Groups<(u32, u32)>,
}

/// Takes nodes, by their indices, in source order.
#[derive(Default)]
pub struct NamesBuilder {
    spellings: Spellings,
    mentions: Vec<(Name, u32)>,
    bindings: Vec<(Name, (u32, u32))>,
}

#[derive(Default)]
struct Spellings {
    /// All of them, end to end.
    text: String,
    /// Into `text`, for each name.
    ranges: Vec<Range<u32>>,
    /// With each name its range again, which saves a step to another part of memory.
    table: HashTable<(Name, Range<u32>)>,
}

impl Spellings {
    fn find(&self, spelling: &str) -> Option<Name> {
        let is_it = |(_, range): &(Name, Range<u32>)| self.text.as_bytes()[widened(range)] == *spelling.as_bytes();
        self.table.find(FxBuildHasher.hash_one(spelling), is_it).map(|&(name, _)| name)
    }

    fn add(&mut self, spelling: &str) -> Name {
        let Self { text, ranges, table } = self;
        let (name, range) = (Name(ranges.len() as u32), text.len() as u32..(text.len() + spelling.len()) as u32);
        ranges.push(range.clone());
        text.push_str(spelling);
        let hash_of = |(_, range): &(Name, Range<u32>)| FxBuildHasher.hash_one(&text[widened(range)]);
        table.insert_unique(FxBuildHasher.hash_one(spelling), (name, range), hash_of);
        name
    }
}

fn widened(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl NamesBuilder {
    /// Makes room for what a tree of so many nodes usually has.
    pub fn for_nodes(count: usize) -> Self {
        let names = count / 8;
        let spellings = Spellings {
            text: String::with_capacity(count),
            ranges: Vec::with_capacity(names),
            table: HashTable::with_capacity(names),
        };
        Self { spellings, mentions: Vec::with_capacity(count / 2), bindings: Vec::with_capacity(names) }
    }

    pub fn name(&mut self, spelling: &str) -> Name {
        self.spellings.find(spelling).unwrap_or_else(|| self.spellings.add(spelling))
    }

    pub fn mention(&mut self, name: Name, node: u32) {
        self.mentions.push((name, node));
    }

    pub fn bind(&mut self, name: Name, scope: u32, node: u32) {
        self.bindings.push((name, (scope, node)));
    }

    pub fn finish(mut self) -> Names {
        self.bindings.sort_by_key(|&(_, (scope, _))| scope);
        let count = self.spellings.ranges.len();
        Names {
            spellings: self.spellings,
            mentions: Groups::new(count, self.mentions.iter().map(|&(name, node)| (name.0 as usize, node))),
            bindings: Groups::new(count, self.bindings.iter().map(|&(name, binding)| (name.0 as usize, binding))),
        }
    }
}

impl Names {
    /// `None` if the file does not have it.
    pub fn find(&self, spelling: &str) -> Option<Name> {
        self.spellings.find(spelling)
    }

    /// Each spelling, with the nodes that mention it.
    pub fn all(&self) -> impl ExactSizeIterator<Item = (&str, &[u32])> {
        let Spellings { text, ranges, .. } = &self.spellings;
        ranges.iter().enumerate().map(|(key, range)| (&text[widened(range)], self.mentions.get(key)))
    }

    /// In source order.
    pub fn mentions(&self, spelling: &str) -> &[u32] {
        self.find(spelling).map_or(&[], |name| self.mentions.get(name.0 as usize))
    }

    /// In any scope.
    pub fn is_bound(&self, name: Name) -> bool {
        !self.bindings.get(name.0 as usize).is_empty()
    }

    /// In source order. A name that the file does not have has none.
    pub fn bindings(&self, name: Option<Name>, scope: u32) -> impl DoubleEndedIterator<Item = u32> + Clone + use<'_> {
        let in_file = name.map_or(&[][..], |name| self.bindings.get(name.0 as usize));
        let from_scope = &in_file[in_file.partition_point(|&(own, _)| own < scope)..];
        from_scope[..from_scope.partition_point(|&(own, _)| own == scope)].iter().map(|&(_, node)| node)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mentions_and_bindings_are_kept_apart_by_name_and_scope() {
        let mut builder = NamesBuilder::default();
        for (spelling, scope, node) in [("a", 7, 8), ("ab", 0, 9), ("a", 0, 10), ("a", 7, 11)] {
            let name = builder.name(spelling);
            builder.mention(name, node);
            builder.bind(name, scope, node);
        }
        let names = builder.finish();
        assert_eq!(["a", "ab", "b"].map(|spelling| names.mentions(spelling)), [&[8, 10, 11][..], &[9], &[]]);
        let bindings = |scope| Vec::from_iter(names.bindings(names.find("a"), scope));
        assert_eq!([0, 3, 7].map(bindings), [vec![10], vec![], vec![8, 11]]);
    }
}
