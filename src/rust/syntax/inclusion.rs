//! The items that make another file part of a crate: `mod name;` and `include!`.

use std::path::{Component, Path, PathBuf};

use super::Node;
use super::SyntaxKind::*;

impl Node<'_> {
    /// Where the file that this item includes may be, the likeliest place first. Empty for any other node.
    pub fn included_paths(self) -> Vec<PathBuf> {
        match self.kind() {
            MODULE if self.child(ITEM_LIST).is_none() => self.module_paths(),
            MACRO_CALL if self.name() == "include" => {
                let written = self.arguments().pop().and_then(Node::string);
                Vec::from_iter(written.map(|written| normalized(&self.file.source.path().with_file_name(written))))
            }
            _ => Vec::new(),
        }
    }

    fn module_paths(self) -> Vec<PathBuf> {
        let file = self.file.source.path();
        let inline_modules: Vec<_> = self.outer_nodes().filter(|node| node.is(MODULE)).collect();
        let folder_name = |module: Self| module.path_attribute().unwrap_or(module.name()).to_owned();
        let inline_folders = PathBuf::from_iter(inline_modules.into_iter().rev().map(folder_name));
        let name = self.name().trim_start_matches("r#");
        // `a.rs` keeps its modules in `a/`, unless it is the root of a crate or was named by `#[path]`.
        let (below, beside) = (file.with_extension(""), file.with_file_name(""));
        let (folders, names) = match self.path_attribute() {
            Some(path) => ([beside, below], vec![path.to_owned()]),
            None => ([below, beside], vec![format!("{name}.rs"), format!("{name}/mod.rs")]),
        };
        let in_folder = |folder: PathBuf| {
            let folder = folder.join(&inline_folders);
            names.iter().map(move |name| normalized(&folder.join(name)))
        };
        folders.into_iter().flat_map(in_folder).collect()
    }
}

impl<'a> Node<'a> {
    /// The items within this node that may include a file.
    pub fn inclusions(self) -> impl Iterator<Item = Self> {
        self.descendants_of(MODULE).chain(self.descendants_of(MACRO_CALL))
    }

    /// The string of `#[path = "…"]`.
    fn path_attribute(self) -> Option<&'a str> {
        self.attribute("path")?.descendants_of(LITERAL).next()?.string()
    }
}

/// A quick test, before parsing, for whether a file may have `#[path]` or `include!`.
pub fn names_files_by_path(text: &str) -> bool {
    text.contains("#[path") || text.contains("include!")
}

/// Without `..`, and without asking the disk.
pub fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(result.pop()),
            other => result.push(other),
        }
    }
    result
}
