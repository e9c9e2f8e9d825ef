//! The ways to move about that only this language has.

use std::iter::successors;

use super::lower::Entry;
use super::{Kind, Node};
use crate::tree::layout::starts_line;

impl<'a> Node<'a> {
    pub(super) fn entry(self) -> &'a Entry {
        &self.file.entries[self.index as usize]
    }

    /// Like `ancestors`, but stops before the function or program that runs this node.
    pub fn local_ancestors(self) -> impl Iterator<Item = Self> + Clone {
        let owner = self.owner();
        self.ancestors().take_while(move |&node| node != owner)
    }

    pub fn child(self, kind: Kind) -> Option<Self> {
        self.children().find(|child| child.is(kind))
    }

    pub fn first_child(self) -> Option<Self> {
        self.children().next()
    }

    /// Like `descendants`, without what is inside nested functions, which runs later if at all.
    /// For a function, what its own body runs.
    pub fn executed(self) -> impl Iterator<Item = Self> + Clone {
        successors(Some(self), move |&node| {
            let next = if node != self && node.is_function() { node.entry().after } else { node.index + 1 };
            (next < self.entry().after).then(|| Self::new(self.file, next))
        })
    }

    pub fn is_in_file_of(self, other: Self) -> bool {
        std::ptr::eq(self.file, other.file)
    }

    /// The function whose call runs this node, or else the program.
    pub fn owner(self) -> Self {
        self.ancestors().skip(1).find(|node| node.is_function()).unwrap_or(self.file.root())
    }

    /// The node around this one that stands in a list of statements.
    pub fn statement(self) -> Self {
        self.ancestors().find(|node| node.parent().is_block()).unwrap_or(self)
    }

    /// The statement of `block` that holds this node.
    pub fn statement_in(self, block: Self) -> Option<Self> {
        self.ancestors().find(|&node| node.parent() == block && node != block)
    }

    pub fn starts_line(self) -> bool {
        starts_line(&self.file.source, self.start())
    }

    /// Of an argument that is not the only one.
    pub fn range_with_parentheses(self) -> std::ops::Range<usize> {
        let (text, mut range) = (self.file.text(), self.range());
        while let Some(before) = text[..range.start].trim_end().strip_suffix('(')
            && let Some(after) = text[range.end..].trim_start().strip_prefix(')')
        {
            range = before.len()..text.len() - after.len();
        }
        range
    }

    pub fn is_multiline(self) -> bool {
        self.text().contains('\n')
    }

    pub fn has_comment(self) -> bool {
        !self.file.comments_in(self.range()).is_empty()
    }

    /// Where this statement starts, with the comments on the lines right above it.
    pub fn start_with_comments(self) -> usize {
        let (source, mut start) = (&self.file.source, self.start());
        let earliest = self.previous_sibling().map_or(self.parent().start(), Self::end);
        for comment in self.file.comments_in(earliest..start).iter().rev() {
            if source.text()[comment.end..start].matches('\n').count() > 1 || !starts_line(source, comment.start) {
                break;
            }
            start = comment.start;
        }
        start
    }

    /// Where this statement ends, with a comment that follows it on its line.
    pub fn end_with_comment(self) -> usize {
        let line_end = self.file.source.line_at(self.end()).end;
        let limit = self.next_sibling().map_or(self.parent().end(), Self::start).min(line_end);
        self.file.comments_in(self.end()..limit).last().map_or(self.end(), |comment| comment.end)
    }
}
