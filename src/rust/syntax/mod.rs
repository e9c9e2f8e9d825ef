//! A file's syntax tree. rust-analyzer's parser builds it, and the arguments of macros are parsed into it as well.

mod inclusion;
mod lex;
mod node;
mod parse;
mod scopes;
mod shape;

use std::ops::Range;
use std::sync::Arc;

pub use ra_ap_parser::SyntaxKind;

use crate::finding::Problem;
use crate::rust::is_rust;
use crate::source::Source;
use crate::tree::{self, Groups, Tree};
pub use inclusion::{names_files_by_path, normalized};
pub use node::Node;

pub struct File {
    pub source: Arc<Source>,
    /// Nodes and tokens in preorder, without whitespace and comments.
    entries: Vec<Entry>,
    comments: Vec<Range<usize>>,
    by_kind: Groups<u32>,
    scopes: scopes::Scopes,
    fingerprint: u64,
}

type Entry = tree::Entry<SyntaxKind>;

impl Tree for File {
    type Kind = SyntaxKind;

    fn parse(source: &Arc<Source>) -> Result<Self, Problem> {
        let lexed = lex::lex(source)?;
        let entries = parse::parse(source, &lexed.tokens)?;
        if is_rust(source) {
            source.literals.get_or_init(|| lexed.literals(source.text()));
        }
        let kinds = entries.iter().zip(0..).map(|(entry, index)| (entry.kind as usize, index));
        let by_kind = Groups::new(SyntaxKind::__LAST as usize, kinds);
        let mut file = Self {
            source: Arc::clone(source),
            entries,
            comments: lexed.comments,
            by_kind,
            scopes: scopes::Scopes::default(),
            fingerprint: tree::fingerprint(source),
        };
        file.scopes = scopes::Scopes::of(&file);
        Ok(file)
    }

    fn source(&self) -> &Arc<Source> {
        &self.source
    }

    fn entry(&self, index: u32) -> Entry {
        self.entries[index as usize]
    }

    fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}

impl File {
    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    /// Every identifier token with this text.
    pub fn identifiers(&self, name: &str) -> impl Iterator<Item = Node<'_>> + use<'_> {
        self.scopes.names.mentions(name).iter().map(|&index| self.node(index))
    }

    /// The comments that lie within a range.
    pub fn comments(&self, within: Range<usize>) -> &[Range<usize>] {
        let first = self.comments.partition_point(|comment| comment.start < within.start);
        let count = self.comments[first..].partition_point(|comment| comment.end <= within.end);
        &self.comments[first..first + count]
    }

    fn node(&self, index: u32) -> Node<'_> {
        Node::new(self, index)
    }
}

/// The gate on what a fix produced. The tree comes first, since it refuses nesting that would overflow `syn`.
pub fn validate(source: &Arc<Source>) -> Result<(), Problem> {
    File::parse(source)?;
    syn::parse_file(source.text()).map(drop).map_err(|error| Problem::new(source.path(), error))
}

/// The words that follow a keyword, in comments and strings too: a superset of what the text declares with it.
pub fn words_after<'a>(text: &'a str, keyword: &'a str) -> impl Iterator<Item = &'a str> {
    memchr::memmem::find_iter(text.as_bytes(), keyword.as_bytes()).filter_map(move |start| {
        let rest = text[start + keyword.len()..].strip_prefix(char::is_whitespace)?.trim_start();
        rest.split(|letter| !is_word_part(letter) && letter != '#').next()
    })
}

pub fn is_word_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
