//! A Python file as a tree of uniform nodes, with its names indexed. Knows nothing of MCP or of other files.

mod classify;
mod flow;
mod kind;
mod limits;
mod lines;
mod lower;
mod node;
mod scopes;
mod shapes;

use std::path::Path;
use std::sync::Arc;

use ruff_python_ast::PySourceType;

use crate::finding::Problem;
use crate::python::files::is_python_source;
use crate::source::Source;
use crate::tree::{self, Tree};
pub use flow::{caught_by, conditions, leaves};
pub use kind::{Kind, Passing, Role};
pub use node::Node;

pub struct File {
    pub source: Arc<Source>,
    pub lines: lines::Lines,
    entries: Vec<lower::Entry>,
    index: scopes::Index,
    fingerprint: u64,
}

impl Tree for File {
    type Kind = Kind;

    fn parse(source: &Arc<Source>) -> Result<Self, Problem> {
        File::parse(source)
    }

    fn source(&self) -> &Arc<Source> {
        &self.source
    }

    fn entry(&self, index: u32) -> tree::Entry<Kind> {
        let lower::Entry { kind, range, parent, end, .. } = self.entries[index as usize];
        tree::Entry { kind, start: range.start().into(), end: range.end().into(), parent, after: end }
    }

    fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}

impl File {
    pub fn parse(source: &Arc<Source>) -> Result<Self, Problem> {
        let text = source.text();
        if let Some(cause) = limits::refusal(text) {
            return Err(Problem::new(source.path(), cause));
        }
        let parsed = ruff_python_parser::parse_unchecked_source(text, PySourceType::Python);
        let entries = match lower::lower(text, parsed.suite(), parsed.tokens().len()) {
            Ok(entries) => entries,
            Err(place) => {
                // Dropping a tree recurses through it.
                std::mem::forget(parsed);
                let cause = format!("nested deeper than the limit of {} levels", limits::MAX_TREE_DEPTH);
                return Err(Problem::at(source, place.into(), cause));
            }
        };
        if let Some(error) = parsed.errors().first() {
            return Err(Problem::at(source, error.location.start().into(), format!("syntax error: {}", error.error)));
        }
        let fingerprint = tree::fingerprint(source);
        let (lines, literals) = lines::Lines::of(text, parsed.tokens());
        // A manifest may parse as Python too, and more of it must be hidden.
        if is_python_source(source) {
            source.literals.get_or_init(|| literals);
        }
        let mut file =
            Self { source: Arc::clone(source), lines, entries, index: scopes::Index::default(), fingerprint };
        file.index = scopes::Index::of(&file);
        Ok(file)
    }

    pub fn path(&self) -> &Path {
        self.source.path()
    }

    pub fn text(&self) -> &str {
        self.source.text()
    }

    pub fn root(&self) -> Node<'_> {
        Node::new(self, 0)
    }

    /// Every node of one kind, in source order.
    pub fn all(&self, kind: Kind) -> impl Iterator<Item = Node<'_>> {
        self.index.of_kind(kind).iter().map(|&index| Node::new(self, index))
    }

    /// What Python refuses to compile although it parses, as far as a fix could cause it.
    pub fn compile_error(&self) -> Option<Problem> {
        let is_in_plain_def = |node: &Node| node.function().is_some_and(|function| !function.is_async());
        let is_in_generator = |node: &Node| node.scope().is(Kind::Comprehension);
        let stray_await = self.all(Kind::Await).find(|node| is_in_plain_def(node) && !is_in_generator(node));
        let is_repeated = |parameter: &Node| {
            parameter.scope().bindings(parameter.name()).filter(|other| other.is(Kind::Parameter)).nth(1).is_some()
        };
        let is_future = |statement: &Node| statement.is(Kind::ImportFrom) && statement.name() == "__future__";
        let mut code = self.root().body().skip_while(|statement| statement.is_docstring() || is_future(statement));
        let late_future = code.find(is_future).map(|node| (node, "a `__future__` import after other code"));
        let (node, cause) = stray_await
            .map(|node| (node, "`await` outside an async function"))
            .or(late_future)
            .or_else(|| Some((self.all(Kind::Parameter).find(is_repeated)?, "a parameter is repeated")))?;
        Some(Problem::at(&self.source, node.start(), cause))
    }
}
