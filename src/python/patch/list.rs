//! Edits the arguments of a call, the parameters of a function or the names of an import, keeping comments and layout.

use std::ops::Range;

use super::indent_unit;
use crate::finding::Edit;
use crate::python::syntax::{Kind, Node, Role};

pub struct List<'a> {
    owner: Node<'a>,
    /// Between the brackets, or all of an import's names.
    inside: Range<usize>,
    has_brackets: bool,
    items: Vec<Item<'a>>,
    /// A comment after the opening bracket.
    head: &'a str,
    /// Comments on lines of their own after the last item.
    tail: Vec<&'a str>,
    had_trailing_comma: bool,
    first_indentation: Option<&'a str>,
}

#[derive(Default)]
struct Item<'a> {
    node: Option<Node<'a>>,
    code: String,
    starts_line: bool,
    above: Vec<&'a str>,
    comment: &'a str,
}

impl<'a> List<'a> {
    /// Of a call, a function, or an import statement.
    pub fn of(owner: Node<'a>) -> Self {
        let text = owner.file.text();
        let (range, nodes): (_, Vec<_>) = match owner.kind() {
            Kind::Call => (owner.name_location().range, owner.children_as(Role::Argument).collect()),
            Kind::Function => (owner.parameter_list().unwrap_or(owner).range(), owner.parameters().collect()),
            _ => {
                let first = owner.children().next().map_or(owner.end(), Node::start);
                (
                    text[owner.start()..first].find('(').map_or(first, |at| owner.start() + at)..owner.end(),
                    owner.children().collect(),
                )
            }
        };
        let has_brackets = text[range.clone()].starts_with('(');
        let inside = if has_brackets { range.start + 1..range.end - 1 } else { range };
        let mut list = Self {
            owner,
            inside,
            has_brackets,
            items: Vec::new(),
            head: "",
            tail: Vec::new(),
            had_trailing_comma: false,
            first_indentation: None,
        };
        list.read(&nodes);
        list
    }

    fn read(&mut self, nodes: &[Node<'a>]) {
        let (source, text) = (&self.owner.file.source, self.owner.file.text());
        let (mut nodes, mut at, mut depth) = (nodes.iter().copied().peekable(), self.inside.start, 0_usize);
        let (mut item, mut code, mut is_new_line) = (Item::default(), None::<Range<usize>>, false);
        while at < self.inside.end {
            let (byte, node) = (text.as_bytes()[at], nodes.next_if(|node| node.start() <= at));
            let mut end = at + 1;
            match (node, byte) {
                (None, b'#') => {
                    end = source.line_at(at).end;
                    let comment = &text[text[..at].trim_end_matches([' ', '\t']).len()..end];
                    match self.items.last_mut() {
                        _ if depth > 0 => {}
                        _ if is_new_line => item.above.push(comment.trim_start()),
                        _ if code.is_some() => item.comment = comment,
                        Some(last) => last.comment = comment,
                        None => self.head = comment,
                    }
                }
                (None, b'\n') => is_new_line = true,
                (None, b' ' | b'\t' | b'\x0c' | b'\\') => {}
                (None, b',') if depth == 0 => {
                    item.code = code.take().map_or("", |code| &text[code]).to_owned();
                    self.items.push(std::mem::take(&mut item));
                    (self.had_trailing_comma, is_new_line) = (true, false);
                }
                _ => {
                    end = node.map_or(end, |node| node.end().min(self.inside.end));
                    depth = (depth + usize::from(node.is_none() && byte == b'('))
                        .saturating_sub(usize::from(node.is_none() && byte == b')'));
                    item.node = item.node.or(node);
                    if code.is_none() && is_new_line {
                        item.starts_line = true;
                        self.first_indentation.get_or_insert(source.indentation_at(at));
                    }
                    code = Some(code.map_or(at, |code| code.start)..end);
                    (self.had_trailing_comma, is_new_line) = (false, false);
                }
            }
            at = end;
        }
        match code {
            Some(code) => self.items.push(Item { code: text[code].to_owned(), ..item }),
            None => self.tail = item.above,
        }
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The position of an argument, keyword, parameter or alias.
    pub fn position(&self, node: Node<'a>) -> Option<usize> {
        self.items.iter().position(|item| item.node == Some(node))
    }

    /// The items as they are written, with `*` and `/` among parameters.
    pub fn codes(&self) -> impl Iterator<Item = &str> {
        self.items.iter().map(|item| item.code.as_str())
    }

    /// The item's comments go with it.
    pub fn remove(&mut self, node: Node<'a>) -> &mut Self {
        if let Some(position) = self.position(node) {
            let removed = self.items.remove(position);
            if let Some(next) = self.items.get_mut(position) {
                next.starts_line = removed.starts_line || next.starts_line && position > 0;
            }
        }
        self
    }

    pub fn set(&mut self, node: Node<'a>, code: impl Into<String>) -> &mut Self {
        if let Some(position) = self.position(node) {
            self.items[position].code = code.into();
        }
        self
    }

    /// Moves an item before the first other one whose code `is_later` accepts, or to the end.
    pub fn move_before(&mut self, node: Node<'a>, is_later: impl Fn(&str) -> bool) -> &mut Self {
        if let Some(position) = self.position(node) {
            let breaks: Vec<_> = self.items.iter().map(|item| item.starts_line).collect();
            let item = self.items.remove(position);
            let position = self.codes().position(is_later).unwrap_or(self.items.len());
            self.items.insert(position, item);
            self.items.iter_mut().zip(breaks).for_each(|(item, starts_line)| item.starts_line = starts_line);
        }
        self
    }

    pub fn insert(&mut self, position: usize, code: impl Into<String>) -> &mut Self {
        let starts_line = self.first_indentation.is_some() && self.items.iter().skip(1).all(|item| item.starts_line);
        let starts_line = starts_line && (self.items.len() > 1 || self.had_trailing_comma || self.items.is_empty());
        self.items.insert(position, Item { code: code.into(), starts_line, ..Item::default() });
        self
    }

    /// Adds an item at the end, but before a `**` item.
    pub fn push(&mut self, code: impl Into<String>) -> &mut Self {
        let position = self.items.iter().position(|item| item.code.starts_with("**")).unwrap_or(self.items.len());
        self.insert(position, code)
    }

    /// Like `push`, for code whose later lines are not yet indented.
    pub fn push_lines(&mut self, code: &str) -> &mut Self {
        self.push(code.replace('\n', &format!("\n{}", self.inner_indentation())))
    }

    /// The comment at the end of an item's line, with the space before it.
    pub fn comment(&self, node: Node<'a>) -> &'a str {
        self.position(node).map_or("", |position| self.items[position].comment)
    }

    /// The comments on lines of their own above an item.
    pub fn comments_above(&self, node: Node<'a>) -> &[&'a str] {
        self.position(node).map_or(&[], |position| &self.items[position].above)
    }

    fn inner_indentation(&self) -> String {
        let outer = self.owner.file.source.indentation_at(self.inside.start);
        self.first_indentation.map_or_else(|| format!("{outer}{}", indent_unit(self.owner)), str::to_owned)
    }

    pub fn edit(&self) -> Edit {
        let source = &self.owner.file.source;
        // Two insertions at one place would both go in, with no comma between them; two replacements take turns.
        if self.inside.is_empty() && self.has_brackets {
            return source.at(self.inside.start..self.inside.end + 1).replace(self.render() + ")");
        }
        source.at(self.inside.clone()).replace(self.render())
    }

    /// A list that was on one line stays so if it can: the formatter breaks it later, at the project's line length.
    fn render(&self) -> String {
        let (source, text) = (&self.owner.file.source, self.owner.file.text());
        let outer = source.indentation_at(self.inside.start);
        let has_comments = !self.head.is_empty()
            || !self.tail.is_empty()
            || self.items.iter().any(|item| !item.comment.is_empty() || !item.above.is_empty());
        let flat = self.codes().collect::<Vec<_>>().join(", ");
        let (line, last_line) = (source.line_at(self.inside.start), source.line_at(self.inside.end));
        let is_one_line = line == last_line;
        let has_long_item = flat.contains('\n');
        let is_in_string = self.owner.ancestors().any(|node| node.is(Kind::FString));
        let cannot_break = is_in_string || self.owner.is(Kind::Import);
        let is_lone = self.items.len() <= 1 && !has_long_item;
        let starts_after_bracket = self.first_indentation.is_none() && !(is_one_line && has_long_item);
        if !has_comments && (cannot_break || is_lone || starts_after_bracket) {
            return flat;
        }
        let inner = self.inner_indentation();
        let mut written = String::from(self.head);
        let mut must_break = !self.head.is_empty();
        for (position, item) in self.items.iter().enumerate() {
            for comment in &item.above {
                written += &format!("\n{inner}{comment}");
            }
            if must_break || is_one_line || item.starts_line || !item.above.is_empty() {
                written += &format!("\n{inner}");
            } else if position > 0 {
                written.push(' ');
            }
            let has_comma = position + 1 < self.items.len() || self.had_trailing_comma || is_one_line;
            written += &format!("{}{}{}", item.code, if has_comma { "," } else { "" }, item.comment);
            must_break = !item.comment.is_empty();
        }
        for comment in &self.tail {
            written += &format!("\n{inner}{comment}");
        }
        let closes_on_own_line = text[last_line.start..self.inside.end].trim().is_empty();
        if must_break || is_one_line || closes_on_own_line || !self.tail.is_empty() {
            written +=
                &format!("\n{}", if closes_on_own_line { &text[last_line.start..self.inside.end] } else { outer });
        }
        if self.has_brackets { written } else { format!("({written})") }
    }
}
