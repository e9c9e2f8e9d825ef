//! Merges the imports that fixes added or moved, and drops those that they left unused.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::helpers::MODULE_NAME;
use super::layout::with_lines;
use crate::finding::Edit;
use crate::typescript::sdk;
use crate::typescript::syntax::{File, Form, Import, Item, Kind, Node};

/// `original` is `None` for a file that a fix made.
pub fn merge_imports(file: &File, original: Option<&File>) -> Vec<Edit> {
    let old_imports = || original.into_iter().flat_map(File::imports);
    let untouched: FxHashSet<&str> = old_imports().filter_map(Import::statement).map(Node::text).collect();
    let old_items = old_imports().flat_map(Import::items);
    let unused_before: FxHashSet<&str> =
        old_items.filter(|item| !is_used(item.local)).map(|item| item.local.text()).collect();
    let is_needed = |name: Node| is_used(name) || unused_before.contains(name.text());
    let mut groups: BTreeMap<_, Vec<(Import, Node)>> = BTreeMap::new();
    let mut removed = Vec::new();
    for import in file.imports() {
        let Some(statement) = import.statement().filter(|statement| !statement.is_export()) else { continue };
        let is_ours = sdk::is_sdk(import.module()) || import.module().contains(MODULE_NAME);
        match import.form {
            _ if !is_ours && untouched.contains(statement.text()) => {}
            Form::Namespace(name) if !is_needed(name) => removed.push(statement),
            Form::Named(list) if list.children().count() > 0 && is_plain(import, statement) => {
                let key = (statement.parent(), import.module(), statement.is(Kind::ImportDeclaration));
                groups.entry(key).or_default().push((import, statement));
            }
            _ => {}
        }
    }
    let mut edits = Vec::new();
    for group in groups.values() {
        let (mut values, mut types) = (Vec::new(), Vec::new());
        for (import, _) in group {
            for item in import.items().into_iter().filter(|item| is_needed(item.local)) {
                if import.is_type_only() || item.is_type_only() { &mut types } else { &mut values }.push(item);
            }
        }
        let is_as_written = matches!(group[..], [(import, _)] if import.items().len() == values.len() + types.len());
        if is_as_written
            || group.iter().all(|(import, statement)| is_untouched(*import, *statement, &untouched, is_needed))
        {
            continue;
        }
        let statements = merged(group, values, types);
        let kept = usize::from(!statements.is_empty());
        let (_, first) = group[0];
        edits.extend(
            (kept > 0).then(|| first.location().replace(statements.join(&format!("\n{}", first.indentation())))),
        );
        removed.extend(group[kept..].iter().map(|&(_, statement)| statement));
    }
    edits
        .extend(removed.into_iter().map(|statement| file.source.at(with_lines(statement, statement.range())).delete()));
    edits
}

/// A module of helpers gets the imports of its second helper after the code of its first.
pub fn raise_imports(file: &File) -> Vec<Edit> {
    let imports = Vec::from_iter(file.imports().filter_map(Import::statement));
    let head = file.root().children().take_while(|statement| imports.contains(statement)).count();
    let Some(last) = head.checked_sub(1).map(|index| imports[index]) else { return Vec::new() };
    let raise = |late: &Node| {
        [
            last.location().insert_after(format!("\n{}", late.text())),
            file.source.at(late.start()..late.end() + 1).delete(),
        ]
    };
    imports[head..].iter().flat_map(raise).collect()
}

fn is_untouched(
    import: Import,
    statement: Node,
    untouched: &FxHashSet<&str>,
    is_needed: impl Fn(Node) -> bool,
) -> bool {
    untouched.contains(statement.text()) && import.items().iter().all(|item| is_needed(item.local))
}

fn is_plain(import: Import, statement: Node) -> bool {
    let items = import.items();
    let are_names = !items.is_empty() && items.iter().all(|item| item.local.is(Kind::BindingIdentifier));
    are_names && !statement.has_comment() && statement.child(Kind::ImportDefaultSpecifier).is_none()
}

/// A type may be used by a JSDoc comment alone.
fn is_used(name: Node) -> bool {
    let is_in_type = |comment: &str| comment.split('{').skip(1).any(|braced| braced.starts_with(name.text()));
    name.references().next().is_some()
        || name.file.comments.iter().any(|comment| is_in_type(&name.file.text()[comment.clone()]))
}

/// Types stay in a statement of their own, unless the file has them beside values.
fn merged(group: &[(Import, Node)], mut values: Vec<Item>, mut types: Vec<Item>) -> Vec<String> {
    let mut seen = FxHashSet::default();
    values.retain(|item| seen.insert(item.local.text()));
    types.retain(|item| seen.insert(item.local.text()));
    if types.iter().any(|item| item.is_type_only()) && !values.is_empty() {
        let spelled = types.iter().map(|&item| (item.name(), format!("type {}", item.unmarked())));
        let items = spelled.chain(values.iter().map(|item| (item.name(), item.unmarked().to_owned())));
        return Vec::from_iter(statement(group, false, items.collect()));
    }
    let spelled = |items: &[Item<'_>]| {
        Vec::from_iter(items.iter().map(|item| (item.name().to_owned(), item.unmarked().to_owned())))
    };
    [statement(group, false, spelled(&values)), statement(group, true, spelled(&types))].into_iter().flatten().collect()
}

fn statement(group: &[(Import, Node)], is_type: bool, mut items: Vec<(impl AsRef<str>, String)>) -> Option<String> {
    let (import, pattern) = *group.first().filter(|_| !items.is_empty())?;
    if group.len() > 1 {
        items.sort_by_key(|(name, _)| name.as_ref().to_lowercase());
    }
    let items = Vec::from_iter(items.into_iter().map(|(_, text)| text));
    let text = import.restated(&items, import.module())?;
    Some(match text.split_once('{').filter(|_| pattern.is(Kind::ImportDeclaration)) {
        Some((_, rest)) => format!("import {}{{{rest}", if is_type { "type " } else { "" }),
        None => text,
    })
}
