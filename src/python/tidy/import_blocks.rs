//! Merges the imports that fixes added, and keeps a block of imports sorted if it was.
//!
//! Which packages share a section is read from the old block, so it follows any settings of ruff or isort.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::document::{Document, Line};
use super::import::Import;
use crate::python::modules::Section;
use crate::python::style::ImportSettings;

/// Neighbouring import statements, and the lines that they take.
struct Block<'a> {
    lines: Range<usize>,
    imports: Vec<Import<'a>>,
}

pub struct Sorter<'a> {
    pub settings: &'a ImportSettings,
    pub section_of: &'a dyn Fn(&str) -> Section,
}

impl Sorter<'_> {
    pub fn tidy(&self, old: &Document, new: &mut Document) {
        let old_blocks = blocks(old);
        let old_codes = FxHashSet::from_iter(old.lines.iter().filter(|line| line.is_import()).map(|line| &*line.code));
        let is_changed = |import: &Import| !old_codes.contains(&*import.line.code);
        for Block { lines, mut imports } in blocks(new).into_iter().rev() {
            let former = former_block(&old_blocks, &imports);
            let has_directive =
                |import: &Import| import.line.above.contains("isort:") || import.line.code.contains("isort:");
            let is_same =
                imports.iter().map(|import| &import.line.code).eq(former.iter().map(|import| &import.line.code));
            if is_same || imports.iter().any(has_directive) {
                continue;
            }
            // What stands above the block is not about its first statement alone.
            let heading = std::mem::take(&mut imports[0].line.above);
            let has_one_name_per_line = self.settings.has_one_name_per_line || has_one_name_per_line(former);
            if !has_one_name_per_line {
                imports = merged(imports, is_changed, self.combines_renamed(former));
            }
            if let Some(order) = self.order_of(former) {
                let is_apart = |renamed: bool| has_one_name_per_line || renamed && !self.combines_renamed(former);
                let changed = imports.iter_mut().filter(|import| import.is_from && is_changed(import));
                let apart = Vec::from_iter(changed.flat_map(|import| {
                    import.sort_names();
                    import.split_off(|name| is_apart(name.is_renamed()))
                }));
                imports.extend(apart);
                order.sort(&mut imports);
            } else {
                // Several fixes may add an import at the same place, in any order.
                let is_added = |import: &Import| is_changed(import) && import.line.above.is_empty();
                let are_peers = |one: &Import, next: &Import| {
                    is_added(one)
                        && is_added(next)
                        && (self.section_of)(one.package()) == (self.section_of)(next.package())
                };
                for added in imports.chunk_by_mut(are_peers) {
                    added.sort_by_key(|import| import.order(self.settings.mixes_kinds));
                }
            }
            let comments = imports[0].line.above.trim_start_matches('\n');
            imports[0].line.above = format!("{heading}{comments}").into();
            new.lines.splice(lines, imports.into_iter().map(|import| import.line));
        }
    }

    fn combines_renamed(&self, former: &[Import]) -> bool {
        let is_combined = |import: &Import| import.names.len() > 1 && import.names.iter().any(|name| name.is_renamed());
        self.settings.combines_renamed || former.iter().any(is_combined)
    }

    /// The order that an old block is in, or `None` if it is in none.
    fn order_of<'b>(&'b self, former: &'b [Import]) -> Option<Order<'b>> {
        let mut packages: Vec<(&str, usize)> = Vec::new();
        let mut paragraph = 0;
        for (index, import) in former.iter().enumerate() {
            // isort also sets a blank line before a comment within a section.
            let is_same_section =
                || (self.section_of)(former[index - 1].package()) == (self.section_of)(import.package());
            let is_set_apart = index > 0 && import.line.above.starts_with('\n');
            paragraph += usize::from(is_set_apart && !(import.line.has_comment_above() && is_same_section()));
            packages.push((import.package(), paragraph));
        }
        let preferred = self.settings.mixes_kinds;
        let orders = [preferred, !preferred].map(|mixes_kinds| Order {
            packages: packages.clone(),
            section_of: self.section_of,
            mixes_kinds,
        });
        let is_followed = |order: &Order| former.is_sorted_by_key(|import| order.key(import));
        orders.into_iter().find(is_followed).filter(|_| former.iter().all(Import::has_sorted_names))
    }
}

struct Order<'a> {
    /// The packages of the old block, each with the number of its paragraph.
    packages: Vec<(&'a str, usize)>,
    section_of: &'a dyn Fn(&str) -> Section,
    mixes_kinds: bool,
}

/// An old paragraph, or a new one for a section that goes before that old one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Paragraph {
    number: usize,
    is_old: bool,
    section: Option<Section>,
}

impl Order<'_> {
    fn key(&self, import: &Import) -> impl Ord + use<> {
        // Python refuses any statement before one from `__future__`, whatever paragraph that is in.
        (import.package() != "__future__", self.paragraph(import), import.order(self.mixes_kinds))
    }

    fn paragraph(&self, import: &Import) -> Paragraph {
        let first = |is_wanted: &dyn Fn(&str) -> bool| {
            self.packages.iter().find(|(package, _)| is_wanted(package)).map(|&(_, number)| number)
        };
        let section = || (self.section_of)(import.package());
        let old = first(&|package| package == import.package())
            .or_else(|| first(&|package| (self.section_of)(package) == section()));
        match old {
            Some(number) => Paragraph { number, is_old: true, section: None },
            None => {
                let next = first(&|package| (self.section_of)(package) > section());
                Paragraph { number: next.unwrap_or(usize::MAX), is_old: false, section: Some(section()) }
            }
        }
    }

    fn sort(&self, imports: &mut [Import]) {
        imports.sort_by_cached_key(|import| self.key(import));
        for index in 1..imports.len() {
            let starts_paragraph = self.paragraph(&imports[index - 1]) != self.paragraph(&imports[index]);
            let line = &mut imports[index].line;
            if !starts_paragraph && !line.has_comment_above() {
                line.above = "".into();
            } else if starts_paragraph {
                line.above = format!("\n{}", line.above.trim_start_matches('\n')).into();
            }
        }
    }
}

fn blocks<'a>(document: &Document<'a>) -> Vec<Block<'a>> {
    let mut blocks: Vec<Block> = Vec::new();
    for (index, line) in document.lines.iter().enumerate() {
        let Some(import) = Import::read(line) else { continue };
        let continues = |block: &&mut Block| block.lines.end == index && is_beside(&block.imports[0].line, line);
        match blocks.last_mut().filter(continues) {
            Some(block) => {
                block.lines.end += 1;
                block.imports.push(import);
            }
            None => blocks.push(Block { lines: index..index + 1, imports: vec![import] }),
        }
    }
    blocks
}

fn is_beside(first: &Line, second: &Line) -> bool {
    first.indentation() == second.indentation()
}

/// The old block that has most in common with these imports. None, for a block that fixes started.
fn former_block<'a, 'b>(old_blocks: &'b [Block<'a>], imports: &[Import]) -> &'b [Import<'a>] {
    let likeness = |block: &&Block| {
        let shared = |is_same: fn(&Import, &Import) -> bool| {
            block.imports.iter().filter(|old| imports.iter().any(|new| is_same(old, new))).count()
        };
        let same_lines = shared(|old, new| old.line.code == new.line.code);
        let same_packages = shared(|old, new| old.package() == new.package());
        (same_lines, same_packages, std::cmp::Reverse(block.imports.len()))
    };
    let candidates = old_blocks.iter().filter(|block| is_beside(&block.imports[0].line, &imports[0].line));
    let best = candidates.max_by_key(likeness).filter(|block| likeness(block).1 > 0);
    best.map_or(&[], |block| &block.imports)
}

fn has_one_name_per_line(imports: &[Import]) -> bool {
    let is_plain = |import: &Import| import.is_from && !import.names[0].is_renamed();
    let repeats_module = |pair: &[Import]| pair.iter().all(is_plain) && pair[0].module == pair[1].module;
    imports.iter().all(|import| import.names.len() == 1) && imports.windows(2).any(repeats_module)
}

/// Joins each two imports from one module, of which a fix wrote at least one.
fn merged<'a>(
    imports: Vec<Import<'a>>,
    is_changed: impl Fn(&Import) -> bool,
    combines_renamed: bool,
) -> Vec<Import<'a>> {
    let may_merge = |import: &Import| {
        let stays_apart = !combines_renamed && import.names.iter().all(|name| name.is_renamed());
        import.is_from && import.names[0].code != "*" && !stays_apart
    };
    let mut merged: Vec<Import> = Vec::new();
    let mut gap = "";
    for mut import in imports {
        if !import.line.above.starts_with('\n') {
            import.line.above = format!("{gap}{}", import.line.above).into();
        }
        let is_twin = |earlier: &&mut Import| {
            let is_repeat = earlier.line.code == import.line.code && !import.line.has_comment_above();
            let may_join = earlier.module == import.module && may_merge(earlier) && may_merge(&import);
            is_repeat || may_join && (is_changed(earlier) || is_changed(&import))
        };
        let twin = merged.iter_mut().find(is_twin);
        // A paragraph that loses its first statement still starts with a blank line.
        gap = if twin.is_some() && import.line.above.starts_with('\n') { "\n" } else { "" };
        match twin {
            Some(earlier) if earlier.line.code == import.line.code && !import.line.has_comment_above() => {}
            Some(earlier) => earlier.absorb(import),
            None => merged.push(import),
        }
    }
    merged
}
