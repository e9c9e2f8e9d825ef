//! Old names in import statements.

use super::{moved, removed, shown, split};
use crate::finding::Fix;
use crate::python::patch::{List, Patch, free_name, import_line};
use crate::python::renames::{self, Change};
use crate::python::rules::Context;
use crate::python::sdk;
use crate::python::syntax::{Kind, Node, Role};
use crate::python::tidy::sort_key;

struct Move<'a> {
    alias: Node<'a>,
    old: String,
    new: String,
}

pub fn check<'a>(context: &Context<'a, '_>, import: Node<'a>) {
    let mut moves = Vec::new();
    for alias in import.children() {
        let Some(old) = context.model.import_path(alias) else { continue };
        match renames::change(&old) {
            Some(Change::Moved(new)) => moves.push(Move { alias, new: for_its_side(context, alias, new), old }),
            Some(Change::Removed(advice)) => {
                context.report(removed(alias.location(), &old, advice).fix(out_of_unions(context, alias)));
            }
            Some(Change::SpelledOut(template)) => spell_out(context, alias, &old, template),
            Some(Change::OwnRule) | None => {}
        }
    }
    let Some(first) = moves.iter().find(|change| split(&change.old).1 != split(&change.new).1).or(moves.first()) else {
        return;
    };
    let mut patch = context.patch();
    if import.is(Kind::Import) {
        moves.iter().for_each(|change| patch.rename(change.alias, &change.new));
    } else {
        move_names(&mut patch, import, &moves);
    }
    let (old, new) = (first.old.trim_end_matches(".*"), first.new.trim_end_matches(".*"));
    context.report(moved(import.location(), old, new).fix(patch.safe()));
}

/// A `message_handler` is given no `RequestResponder` now, so its annotation can do without.
fn out_of_unions<'a>(context: &Context<'a, '_>, alias: Node<'a>) -> Option<Fix> {
    let mut patch = context.patch();
    for read in alias.reads() {
        let member = read.parent_as(Role::Object).unwrap_or(read);
        let next = member.next_sibling().filter(|_| member.parent().operator() == "|" && member.is_in_annotation())?;
        let gone = alias.file.source.at(member.start()..next.start());
        patch.add(Some(gone).filter(|gone| !gone.text().contains(['#', '(']))?.delete());
    }
    patch.remove_import(alias);
    (alias.name() == "RequestResponder" && !context.model.is_exported(alias)).then(|| patch.safe())
}

/// 1.x had one `RequestContext` for both sides.
fn for_its_side<'a>(context: &Context<'a, '_>, alias: Node<'a>, new: String) -> String {
    let is_of_client = |read: Node<'a>| {
        let key = read.parent_as(Role::Object).and_then(|subscript| subscript.child(Role::Key));
        let parameter = read.ancestors().find(|node| node.is(Kind::Parameter));
        let results =
            parameter.and_then(|parameter| parameter.scope().annotation()).into_iter().flat_map(Node::descendants);
        let mut names = key.into_iter().flat_map(Node::descendants).chain(results).map(Node::name);
        names.any(|name| ["ClientSession", "CreateMessageResult", "ElicitResult", "ListRootsResult"].contains(&name))
    };
    let imports = |side: &str| {
        let mut paths = alias.file.all(Kind::Alias).filter_map(|other| context.model.import_path(other));
        paths.any(|path| path.to_lowercase().starts_with(side))
    };
    let is_client = alias.reads().any(is_of_client) || imports("mcp.client") && !imports("mcp.server");
    if new.ends_with(".ServerRequestContext") && is_client { "mcp.client.ClientRequestContext".to_owned() } else { new }
}

fn move_names<'a>(patch: &mut Patch<'a, '_>, import: Node<'a>, moves: &[Move<'a>]) {
    let stays = import.children().count() > moves.len();
    let module = if stays { import.name() } else { split(&moves[0].new).0 };
    let (mut list, mut lines) = (List::of(import), Vec::new());
    let was_sorted = list.codes().map(sort_key).is_sorted();
    for Move { alias, new, .. } in moves {
        let (new_module, name) = split(new);
        let local = local_name(patch, *alias, name);
        let code = if local == name && alias.alias_name() != Some(alias.name()) {
            local.clone()
        } else {
            format!("{name} as {local}")
        };
        let is_there = import.children().any(|other| other != *alias && other.text() == code);
        if new_module != module || is_there {
            list.remove(*alias);
            lines.extend((!is_there).then(|| import_line(new_module, name, &local)));
        } else if was_sorted && name != alias.name() {
            list.move_before(*alias, |other| sort_key(other) > sort_key(name)).set(*alias, code);
        } else {
            list.set(*alias, code);
        }
    }
    if module != import.name() {
        patch.rename(import, module);
    }
    if !list.codes().eq(import.children().map(Node::text)) {
        patch.add(list.edit());
    }
    if !lines.is_empty() && patch.insert_after(import, &lines.join("\n")).is_none() {
        patch.add(import.location().insert_after(format!("; {}", lines.join("; "))));
    }
}

/// The name that the file will know the import by. Its uses are renamed if that is all it takes.
fn local_name<'a>(patch: &mut Patch<'a, '_>, alias: Node<'a>, new: &str) -> String {
    let old = alias.local_name();
    let is_same_import = |other: Node<'a>| {
        other.is(Kind::Alias) && other.name() == new && {
            patch.model.import_path(other).is_some_and(|path| sdk::is_sdk_path(&path))
        }
    };
    let is_free = free_name(alias, new) == new || {
        let mut others = alias.file.named(new).filter(|other| !other.is(Kind::Attribute) && !other.is(Kind::Keyword));
        others.all(|other| is_same_import(other) || other.is(Kind::Name) && other.variable().all(is_same_import))
    };
    // Another binding, such as an import from the standalone `fastmcp`, still gives the old name.
    let is_renamed_too = |binding: Node<'a>| {
        binding.is(Kind::Alias)
            && binding.name() == alias.name()
            && patch.model.import_path(binding).is_some_and(|path| sdk::is_sdk_path(&path))
    };
    let is_only_import = alias.variable().all(is_renamed_too);
    if old == new || alias.alias_name().is_some() || !is_free || !is_only_import || patch.model.is_exported(alias) {
        return old.to_owned();
    }
    alias.reads().for_each(|read| patch.rename(read, new));
    new.to_owned()
}

fn spell_out<'a>(context: &Context<'a, '_>, alias: Node<'a>, old: &str, template: &str) {
    let mut patch = context.patch();
    for read in alias.reads() {
        let spelled = patch.spell(read.top_statement(), template);
        patch.replace(read, spelled);
    }
    patch.remove_import(alias);
    let fix = (!context.model.is_exported(alias)).then(|| patch.safe());
    context.report(moved(alias.location(), old, &shown(template)).fix(fix));
}
