//! From the parser's tree to ours: one flat list in source order, which outlives the parser's.

use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};
use ruff_python_ast::{AnyNodeRef as Ast, Identifier, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::limits::MAX_TREE_DEPTH;
use super::{Kind, Passing, Role, classify};

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub kind: Kind,
    pub role: Role,
    pub passing: Passing,
    pub is_async: bool,
    pub is_stored: bool,
    pub range: TextRange,
    pub name: TextRange,
    pub parent: u32,
    /// The index after the last descendant.
    pub end: u32,
    /// The node in whose scope this one is evaluated.
    pub scope: u32,
}

/// The error is the place at which the tree gets too deep.
pub fn lower(text: &str, body: &[Stmt], token_count: usize) -> Result<Vec<Entry>, TextSize> {
    let mut entries = Vec::with_capacity(token_count * 3 / 4);
    entries.push(Entry {
        kind: Kind::Module,
        role: Role::Part,
        passing: Passing::Positional,
        is_async: false,
        is_stored: false,
        range: TextRange::up_to(TextSize::of(text)),
        name: TextRange::default(),
        parent: 0,
        end: 0,
        scope: 0,
    });
    let mut lowering = Lowering { text, entries: &mut entries, stack: Vec::new(), open: 0, too_deep: None };
    lowering.visit_body(body);
    if let Some(place) = lowering.too_deep {
        return Err(place);
    }
    entries[0].end = entries.len() as u32;
    Ok(entries)
}

struct Lowering<'a, 'b> {
    text: &'b str,
    entries: &'b mut Vec<Entry>,
    /// The parser's open nodes, and whether each has an entry.
    stack: Vec<(Ast<'a>, bool)>,
    open: u32,
    too_deep: Option<TextSize>,
}

impl<'a> SourceOrderVisitor<'a> for Lowering<'a, '_> {
    fn enter_node(&mut self, node: Ast<'a>) -> TraversalSignal {
        let parent = self.stack.last().map(|&(parent, _)| parent);
        if self.stack.len() > MAX_TREE_DEPTH {
            self.too_deep.get_or_insert(node.start());
            self.stack.push((node, false));
            return TraversalSignal::Skip;
        }
        let kind = classify::kind(node, parent);
        self.stack.push((node, kind.is_some()));
        if let Some(kind) = kind {
            let outermost = if node.is_statement() { Role::Body } else { Role::Value };
            let mut entry =
                self.entry(kind, parent.map_or(outermost, |parent| classify::role(node, parent)), node.range());
            entry.name = classify::name(node).unwrap_or(entry.name);
            (entry.is_async, entry.is_stored) = (classify::is_async(node), classify::is_stored(node));
            if let Some(Ast::Parameters(all)) = parent {
                entry.passing = passing(node, all);
            }
            self.open = self.entries.len() as u32;
            self.entries.push(entry);
            match node {
                Ast::StmtGlobal(global) => self.add_names(&global.names),
                Ast::StmtNonlocal(nonlocal) => self.add_names(&nonlocal.names),
                Ast::ExprStringLiteral(_) if self.spells_a_type(self.open) => self.add_spelled_type(entry.name),
                _ => {}
            }
        }
        TraversalSignal::Traverse
    }

    fn leave_node(&mut self, _: Ast<'a>) {
        if self.stack.pop().is_some_and(|(_, has_entry)| has_entry) {
            let end = self.entries.len() as u32;
            let entry = &mut self.entries[self.open as usize];
            (entry.end, self.open) = (end, entry.parent);
        }
    }
}

impl Lowering<'_, '_> {
    fn entry(&self, kind: Kind, role: Role, range: TextRange) -> Entry {
        let parent = &self.entries[self.open as usize];
        let scope = match (parent.kind, role) {
            // Annotations and defaults are evaluated outside the function.
            (Kind::Parameter, _) => self.entries[parent.scope as usize].scope,
            (Kind::Function | Kind::Class, Role::Decorator | Role::Annotation | Role::Argument) => parent.scope,
            (kind, _) if kind.is_scope() => self.open,
            _ => parent.scope,
        };
        let (name, end) = (TextRange::empty(range.start()), self.entries.len() as u32 + 1);
        let passing = Passing::Positional;
        Entry { kind, role, passing, is_async: false, is_stored: false, range, name, parent: self.open, end, scope }
    }

    fn add_names(&mut self, names: &[Identifier]) {
        for name in names {
            let entry = Entry { name: name.range, ..self.entry(Kind::Name, Role::Part, name.range) };
            self.entries.push(entry);
        }
    }

    fn spells_a_type(&self, index: u32) -> bool {
        let entry = &self.entries[index as usize];
        let parent = &self.entries[entry.parent as usize];
        let head_of = |index: u32| self.entries.get(index as usize + 1).map_or("", |head| &self.text[head.name]);
        let is_first = |head: u32| self.entries[head as usize].end == index;
        match (entry.role, parent.kind) {
            (Role::Annotation, _) => true,
            (Role::Argument, Kind::Call) => head_of(entry.parent) == "cast" && is_first(entry.parent + 1),
            (Role::Key, Kind::Subscript) => head_of(entry.parent) != "Literal" && self.spells_a_type(entry.parent),
            (_, Kind::Tuple) if head_of(parent.parent) == "Annotated" && index != entry.parent + 1 => false,
            (_, Kind::Tuple | Kind::List | Kind::Binary | Kind::String) => self.spells_a_type(entry.parent),
            _ => false,
        }
    }

    fn add_spelled_type(&mut self, content: TextRange) {
        let is_plain = usize::from(content.len()) < 1000 && !self.text[content].contains('\\');
        if is_plain && let Ok(parsed) = ruff_python_parser::parse_expression_range(self.text, content) {
            Lowering { text: self.text, entries: self.entries, stack: Vec::new(), open: self.open, too_deep: None }
                .visit_expr(parsed.expr());
        }
    }
}

fn passing(parameter: Ast, all: &ruff_python_ast::Parameters) -> Passing {
    let start = parameter.start();
    if all.vararg.as_ref().is_some_and(|args| args.start() == start) {
        Passing::Args
    } else if all.kwarg.as_ref().is_some_and(|kwargs| kwargs.start() == start) {
        Passing::Kwargs
    } else if all.kwonlyargs.first().is_some_and(|first| first.start() <= start) {
        Passing::KeywordOnly
    } else {
        Passing::Positional
    }
}
