//! The tree of a `use` item, rearranged and printed as rustfmt would.

use std::cmp::Ordering;

use super::layout::{self, MAX_WIDTH};
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

#[derive(Clone)]
pub struct UseTree {
    /// The last of a leaf includes `as name`.
    segments: Vec<String>,
    children: Option<Vec<UseTree>>,
}

/// Whether names are sorted by code point, as from the 2024 style on, or with modules first.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    ModulesFirst,
    CodePoints,
}

impl UseTree {
    pub fn read(tree: Node) -> Self {
        let list = tree.child(USE_TREE_LIST);
        let text = if list.is_some() { tree.path().map_or("", Node::text) } else { tree.text() };
        let segments = text.split_terminator("::").map(|segment| Vec::from_iter(segment.split_whitespace()).join(" "));
        Self {
            segments: segments.collect(),
            children: list.map(|list| list.children_of(USE_TREE).map(Self::read).collect()),
        }
    }

    fn leaf(segments: &[String]) -> Self {
        Self { segments: segments.to_vec(), children: None }
    }

    /// Takes in a leaf if it belongs in one of this tree's lists.
    pub fn absorb(&mut self, leaf: &Self) -> bool {
        let rest = leaf.segments.strip_prefix(self.segments.as_slice());
        let (Some(children), Some(rest @ [module @ .., _])) = (&mut self.children, rest) else { return false };
        if children.iter_mut().any(|child| child.absorb(&Self::leaf(rest))) {
            return true;
        }
        let is_sibling = |child: &&mut Self| {
            child.children.is_none()
                && !module.is_empty()
                && child.segments.split_last().is_some_and(|(last, own)| own == module && last != "*")
        };
        match children.iter_mut().find(is_sibling) {
            Some(sibling) => {
                let leaves = [&sibling.segments, rest].map(|segments| Self::leaf(&segments[module.len()..]));
                *sibling = Self { segments: module.to_vec(), children: Some(leaves.into()) };
            }
            None => children.push(Self::leaf(rest)),
        }
        true
    }

    /// How many segments come before its list.
    pub fn depth(&self) -> usize {
        self.segments.len()
    }

    /// Sorted, and without empty lists and lists of one. `None` if nothing is imported.
    pub fn normalized(mut self, order: Order) -> Option<Self> {
        let Some(children) = self.children.take() else { return Some(self) };
        let mut children: Vec<_> = children.into_iter().filter_map(|child| child.normalized(order)).collect();
        children.sort_by(|first, second| first.compare(second, order));
        if children.len() > 1 || children.first()?.segments.first().is_some_and(|name| name.starts_with("self")) {
            return Some(Self { children: Some(children), ..self });
        }
        let only = children.pop()?;
        Some(Self { segments: [self.segments, only.segments].concat(), children: only.children })
    }

    /// The order that this tree is in, if only one fits.
    pub fn order(&self) -> Option<Order> {
        let children = self.children.as_ref()?;
        let fits = |&order: &Order| children.is_sorted_by(|first, second| first.compare(second, order).is_le());
        match Vec::from_iter([Order::ModulesFirst, Order::CodePoints].into_iter().filter(fits))[..] {
            [only] => Some(only),
            _ => children.iter().find_map(Self::order),
        }
    }

    fn compare(&self, other: &Self, order: Order) -> Ordering {
        let rank = |segment: &str| match segment {
            "self" => 0,
            "*" => 4,
            _ if order == Order::CodePoints || segment.starts_with(char::is_lowercase) => 1,
            _ if segment.contains(char::is_lowercase) => 2,
            _ => 3,
        };
        let key = |tree: &Self| {
            let list = tree.children.iter().map(|_| (5, String::new()));
            Vec::from_iter(tree.segments.iter().map(|segment| (rank(segment), segment.clone())).chain(list))
        };
        key(self).cmp(&key(other))
    }

    /// The text, when `before` columns of its first line are taken and its other lines are indented by `indentation`.
    pub fn printed(&self, before: usize, indentation: usize) -> String {
        let path = self.segments.join("::");
        let Some(children) = &self.children else { return path };
        let opening = if path.is_empty() { "{".to_owned() } else { format!("{path}::{{") };
        let inner = indentation + 4;
        let items: Vec<_> = children.iter().map(|child| child.printed(inner + 1, inner)).collect();
        let flat = format!("{opening}{}}}", items.join(", "));
        let is_nested = children.iter().any(|child| child.children.is_some());
        if !is_nested && before + layout::width(&flat) < MAX_WIDTH {
            return flat;
        }
        let mut lines: Vec<String> = Vec::new();
        let mut may_join = false;
        for item in items {
            let is_plain = !is_nested || !item.contains("::");
            match lines.last_mut() {
                Some(line) if may_join && is_plain && inner + line.len() + item.len() + 2 < MAX_WIDTH => {
                    *line += &format!(" {item},")
                }
                _ => lines.push(format!("{item},")),
            }
            may_join = is_plain;
        }
        layout::block(&opening, &lines, "}")
    }
}
