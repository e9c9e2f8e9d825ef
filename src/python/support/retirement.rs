//! `outdated-support-module`: takes the parts that nothing needs out of a support module, and the file with the last.

use std::collections::BTreeSet;

use super::mentions::{self, is_used_without_import_of_names};
use super::module::{Module, Modules};
use super::part::{Part, quoted_names, with_dependencies};
use super::{Needs, imported_names};
use crate::finding::{Edit, Finding, Fix};
use crate::fix::Batch;
use crate::python::model::Model;
use crate::python::patch::{List, Patch, import_line, is_import};
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

/// `replacements` give the project a native form of parts that it still uses. They go first, and the parts go on the
/// next pass, when nothing asks for them any more.
pub fn retirement<'a>(
    model: &Model<'a>,
    modules: &Modules<'a>,
    module: &Module<'a>,
    needs: &Needs,
    replacements: &[(Part, Fix)],
) -> Option<Finding> {
    let is_of_module = |alias: &Node<'a>| modules.path_of(model, alias.parent()).as_deref() == Some(module.file.path());
    let imported: Vec<_> = imported_names(model).filter(is_of_module).collect();
    let place = imported.first().map_or(module.file.source.at(0..0), |alias| alias.parent().location());
    let file = module.file.path().file_name()?.to_string_lossy();
    let finding = |message: String| Finding::warning(Rule::OutdatedSupportModule, place.clone(), message);
    if !replacements.is_empty() {
        let parts = replacements.iter().map(|&(part, _)| part).collect();
        let message = format!("`{file}` holds parts that the SDK's own API can replace: {}", quoted_names(&parts));
        return Some(finding(message).help("replace them with `--fix`").fix(combined(replacements)));
    }
    let staying = &with_dependencies(&(&needs.wanted_from(module.file.path()) | &module.edited_parts)) & &module.parts;
    if is_used_without_import_of_names(model, module.file) {
        return None;
    }
    let mut patch = Patch::new(model);
    import_classes_from_sdk(&mut patch, &imported, &staying);
    if staying.is_empty() && !module.has_additions {
        let finding = finding(format!("nothing needs the support module `{file}` any more"));
        let Some(removals) = mentions::removals(model.project, module.file) else {
            return Some(finding.help("import from the SDK, delete the file, and take it out of your packaging"));
        };
        removals.into_iter().chain([Edit::remove_file(&module.file.source)]).for_each(|edit| patch.add(edit));
        return Some(finding.help("remove it with `--fix`").fix(patch.safe()));
    }
    let going = &module.parts - &staying;
    if going.is_empty() {
        let finding =
            finding(format!("`{file}` is from an earlier release, and shows HTTP clients the text of a crash"));
        return Some(finding.help("write it again with `--fix`").fix(Fix::safe([module.update()?])));
    }
    module.reduced_to(&staying)?.into_iter().for_each(|edit| patch.add(edit));
    let message = format!("`{file}` holds parts that nothing needs any more: {}", quoted_names(&going));
    Some(finding(message).help("remove them with `--fix`").fix(patch.safe()))
}

/// One fix of all those that do not overlap.
fn combined(replacements: &[(Part, Fix)]) -> Fix {
    let mut batch = Batch::default();
    let mut combined = Fix::safe([]);
    for (_, fix) in replacements.iter().filter(|(_, fix)| batch.add(&fix.edits)) {
        combined.edits.extend(fix.edits.iter().cloned());
        combined.notes.extend(fix.notes.iter().cloned());
    }
    combined
}

fn import_classes_from_sdk<'a>(patch: &mut Patch<'a, '_>, imported: &[Node<'a>], staying: &BTreeSet<Part>) {
    let sdk_module = |alias: Node| match Part::exported_as(alias.name()).filter(|part| !staying.contains(part))? {
        Part::HighLevel => Some("mcp.server.mcpserver"),
        Part::LowLevel => Some("mcp.server"),
        _ => None,
    };
    for aliases in imported.chunk_by(|one, other| one.parent() == other.parent()) {
        let import = aliases[0].parent();
        let moving: Vec<_> = aliases.iter().filter_map(|&alias| Some((alias, sdk_module(alias)?))).collect();
        if moving.is_empty() {
            continue;
        }
        let line = |&(alias, module): &(Node, &str)| import_line(module, alias.name(), alias.local_name());
        let whole = choice_by_package(import).unwrap_or(import);
        if moving.len() < aliases.len() {
            let mut list = List::of(import);
            for class in &moving {
                list.remove(class.0);
                patch.add_import(whole, class.1, &line(class));
            }
            patch.add(list.edit());
        } else if is_among_plain_imports(whole) {
            moving.iter().for_each(|class| patch.add_import(whole, class.1, &line(class)));
            patch.remove_statement(whole);
        } else {
            // The import may be late, lazy or guarded on purpose, so it stays where it is.
            let separator = format!("\n{}", whole.indentation());
            patch.replace(whole, Vec::from_iter(moving.iter().map(line)).join(&separator));
        }
    }
}

fn is_among_plain_imports(statement: Node) -> bool {
    let has_comment = statement.file.source.line_at(statement.end()).end > statement.end();
    let follows_import = statement.previous_sibling().is_some_and(is_import);
    statement.parent().is(Kind::Module) && follows_import && !(has_comment && is_import(statement))
}

/// The `if __package__:` that spells this import in two ways, and does nothing else.
fn choice_by_package(import: Node<'_>) -> Option<Node<'_>> {
    let holder = import.parent();
    let choice = holder.only(Kind::Branch).map_or(holder, Node::parent).only(Kind::If)?;
    let statements = choice.descendants().filter(|node| node.kind().is_statement());
    (choice.children().next()?.name() == "__package__" && statements.count() == 3).then_some(choice)
}
