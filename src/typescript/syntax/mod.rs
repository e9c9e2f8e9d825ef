//! Parses a file with oxc, and keeps it as one flat list of uniform nodes with their names resolved.

mod imports;
mod limits;
mod lower;
mod names;
mod node;
mod shapes;
mod style;

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;

use crate::finding::Problem;
use crate::source::Source;
use crate::tree::{self, Tree};
pub use imports::{Form, Import, Item};
use lower::{Entry, Symbol};
pub use oxc_ast::AstType as Kind;
pub use style::Style;

pub type Node<'a> = tree::Node<'a, File>;

pub struct File {
    pub source: Arc<Source>,
    pub is_typescript: bool,
    pub comments: Vec<Range<usize>>,
    entries: Vec<Entry>,
    symbols: Vec<Symbol>,
    /// The nodes that name a module, such as the string of an `import`.
    specifiers: Vec<u32>,
    style: OnceLock<Style>,
    fingerprint: u64,
}

impl Tree for File {
    type Kind = Kind;

    fn parse(source: &Arc<Source>) -> Result<Self, Problem> {
        if let Some(refusal) = limits::refusal(source.text()) {
            return Err(Problem::new(source.path(), refusal));
        }
        let allocator = Allocator::default();
        let source_type = source_type(source.path());
        let options =
            ParseOptions { preserve_parens: false, allow_return_outside_function: true, ..ParseOptions::default() };
        let parsed = Parser::new(&allocator, source.text(), source_type).with_options(options).parse();
        if let Some(error) = parsed.diagnostics.errors().next() {
            let offset = error.labels.first().map_or(0, |label| label.offset() as usize);
            let offset = source.text().floor_char_boundary(offset);
            return Err(Problem::at(source, offset, format!("syntax error: {}", error.message)));
        }
        let semantic = SemanticBuilder::new().build(&parsed.program).semantic;
        let (entries, symbols) = lower::lower(&parsed.program, semantic.scoping());
        let comments =
            parsed.program.comments.iter().map(|comment| comment.span.start as usize..comment.span.end as usize);
        let mut file = Self {
            source: Arc::clone(source),
            is_typescript: source_type.is_typescript(),
            comments: comments.collect(),
            entries,
            symbols,
            specifiers: Vec::new(),
            style: OnceLock::new(),
            fingerprint: tree::fingerprint(source),
        };
        let specifiers = file.root().descendants().filter(|&node| imports::is_specifier(node));
        file.specifiers = specifiers.map(|node| node.index).collect();
        Ok(file)
    }

    fn source(&self) -> &Arc<Source> {
        &self.source
    }

    fn entry(&self, index: u32) -> tree::Entry<Kind> {
        let Entry { kind, start, end, parent, after, .. } = self.entries[index as usize];
        tree::Entry { kind, start, end, parent, after }
    }

    fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}

impl File {
    pub fn path(&self) -> &Path {
        self.source.path()
    }

    pub fn text(&self) -> &str {
        self.source.text()
    }

    pub fn root(&self) -> Node<'_> {
        Node { file: self, index: 0 }
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = Node<'_>> {
        self.root().descendants().filter(move |node| node.is(kind))
    }

    pub fn imports(&self) -> impl Iterator<Item = Import<'_>> {
        self.specifiers.iter().map(|&index| Import::of(Node { file: self, index }))
    }

    /// The declarations of variables, functions, classes and types, in every scope.
    pub fn bindings(&self) -> impl Iterator<Item = Node<'_>> {
        self.symbols.iter().filter_map(|symbol| Some(Node { file: self, index: symbol.binding? }))
    }

    pub fn style(&self) -> &Style {
        self.style.get_or_init(|| Style::of(self))
    }

    pub fn comments_in(&self, range: Range<usize>) -> &[Range<usize>] {
        let first = self.comments.partition_point(|comment| comment.start < range.start);
        let after = self.comments.partition_point(|comment| comment.start < range.end);
        &self.comments[first..after.max(first)]
    }

    /// Does the file use `import` or `export` statements?
    pub fn has_module_syntax(&self) -> bool {
        self.root().children().any(|statement| statement.is(Kind::ImportDeclaration) || statement.is_export())
    }
}

fn source_type(path: &Path) -> SourceType {
    let lowercase = path.file_name().unwrap_or_default().to_ascii_lowercase();
    let source_type = SourceType::from_path(lowercase).unwrap_or_else(|_| SourceType::unambiguous());
    // Bundlers allow JSX in any JavaScript file.
    source_type.with_jsx(source_type.is_jsx() || source_type.is_javascript())
}

pub const EXTENSIONS: [&str; 8] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"];

pub fn is_code(source: &Source) -> bool {
    let is_script = source.path().extension().is_none() && source.text().lines().next().is_some_and(starts_node);
    has_code_extension(source.path()) || is_script
}

pub fn has_code_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Is this the `#!` line of a script for Node.js?
pub fn starts_node(line: &str) -> bool {
    line.starts_with("#!") && line.split([' ', '/']).any(|word| word.trim() == "node")
}
