//! A Rust file, parsed only when something asks for its tree.

use rustc_hash::FxHashSet;

use crate::rust::syntax::{File, Node};
use crate::tree::LazyTree;

pub type LazyFile = LazyTree<File>;

impl LazyFile {
    /// `None` if the file is not valid Rust.
    pub fn root(&self) -> Option<Node<'_>> {
        self.parsed().as_deref().ok().map(File::root)
    }

    pub fn contains(&self, text: &str) -> bool {
        memchr::memmem::find(self.source.text().as_bytes(), text.as_bytes()).is_some()
    }

    pub fn mentions_any(&self, vocabulary: &FxHashSet<&str>) -> bool {
        self.source.text().split(|letter| !is_word_part(letter)).any(|word| word.len() > 2 && vocabulary.contains(word))
    }

    /// The words that follow a keyword, in comments and strings too: a superset of what the file declares with it.
    pub fn words_after<'a>(&'a self, keyword: &'a str) -> impl Iterator<Item = &'a str> {
        let text = self.source.text();
        memchr::memmem::find_iter(text.as_bytes(), keyword.as_bytes()).filter_map(move |start| {
            let rest = text[start + keyword.len()..].strip_prefix(char::is_whitespace)?.trim_start();
            rest.split(|letter| !is_word_part(letter) && letter != '#').next()
        })
    }
}

fn is_word_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
