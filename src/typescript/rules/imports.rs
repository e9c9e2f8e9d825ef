//! `ts-import` and `ts-removed-name`: imports of the 1.x package.

use crate::finding::{Finding, Fix, Location};
use crate::rule::Rule;
use crate::typescript::model::Model;
use crate::typescript::patch::{Patch, free_name};
use crate::typescript::sdk;
use crate::typescript::syntax::{File, Form, Import, Item, Kind, Node};

pub fn check(model: &Model, findings: &mut Vec<Finding>) {
    for file in model.files().filter(|file| file.text().contains(sdk::OLD)) {
        let shared = shared_package(model, file);
        for import in file.imports().filter(|import| sdk::is_old(import.module())) {
            findings.extend(check_import(model, import, shared));
        }
        let is_indirect =
            |import: &Import| import.module().contains(sdk::OLD) && !import.module().starts_with(sdk::SCOPE);
        for import in file.imports().filter(is_indirect) {
            let finding =
                Finding::error(Rule::TsImport, import.specifier.location(), "this imports SDK 1.x by a path or a URL");
            findings.push(finding.help(format!("import it as `{}/...`, which `--fix` can move", sdk::OLD)));
        }
        findings.extend(file.comments.iter().flat_map(|comment| in_jsdoc(file.source.at(comment.clone()), shared)));
        let strings = file.all(Kind::StringLiteral).filter(|string| string.string().is_some_and(sdk::is_old));
        for string in strings.filter(|&string| file.imports().all(|import| import.specifier != string)) {
            let message = format!("this names `{}`, which is not installed once the project is on v2", sdk::OLD);
            let help = "if it tells a bundler or a test runner about the SDK, name the v2 packages";
            findings.push(Finding::undecided(Rule::TsImport, string.location(), message).help(help));
        }
    }
}

/// The modules that an import needs once it is moved. A name that v2 lacks keeps the old one.
pub fn modules_needed(model: &Model, import: Import) -> Vec<String> {
    if !sdk::is_old(import.module()) {
        return vec![import.module().to_owned()];
    }
    let shared = shared_package(model, import.specifier.file);
    let names = names_of(import).into_iter().map(Node::name).chain(names_of(import).is_empty().then_some(""));
    names.map(|name| sdk::new_module(import.module(), name, shared).unwrap_or(import.module().to_owned())).collect()
}

/// The package from which a file takes what both the server's and the client's export.
pub fn shared_package(model: &Model, file: &File) -> &'static str {
    let imports_side = |file: &File, side: &str| {
        let is_of_side = |module: &str| sdk::is_sdk(module) && module.contains(side) && !module.contains("/auth/");
        file.imports().any(|import| is_of_side(import.module()))
    };
    let is_client = match (imports_side(file, "/client"), imports_side(file, "/server")) {
        (false, false) => {
            !model.files().any(|other| imports_side(other, "/server"))
                && model.files().any(|other| imports_side(other, "/client"))
        }
        (has_client, has_server) => has_client && !has_server,
    };
    if is_client { sdk::CLIENT } else { sdk::SERVER }
}

/// The nodes that spell the names which an import takes from its module.
fn names_of(import: Import) -> Vec<Node> {
    match import.form {
        Form::Named(_) => import.items().iter().map(|item| item.imported).collect(),
        Form::Namespace(name) => name.references().filter_map(|reference| reference.accessed()?.key()).collect(),
        Form::Member(name) => vec![name],
        Form::Mock(_) | Form::Whole => Vec::new(),
    }
}

fn check_import<'a>(model: &Model<'a>, import: Import<'a>, shared: &str) -> Vec<Finding> {
    let (module, names) = (import.module(), names_of(import));
    let mut findings = Vec::new();
    let mut moved = Vec::new();
    for name in names.iter().copied().map(Some).chain(names.is_empty().then_some(None)) {
        match sdk::new_module(module, name.map_or("", Node::name), shared) {
            Ok(target) => moved.push((name, target)),
            Err(advice) => {
                let message = format!("`{}` is gone in v2", name.map_or(module, Node::name));
                findings.push(
                    Finding::error(Rule::TsRemovedName, name.unwrap_or(import.specifier).location(), message)
                        .help(advice),
                );
            }
        }
    }
    let Some((_, first)) = moved.first() else { return findings };
    let mut patch = Patch::new(model);
    let is_one_module = findings.is_empty() && moved.iter().all(|(_, target)| target == first);
    let is_fixed = match import.form {
        Form::Named(_) if !names.is_empty() => move_items(&mut patch, import, shared, is_one_module.then_some(first)),
        Form::Namespace(name) => move_members(&mut patch, import, name, &moved, findings.is_empty()),
        Form::Whole if !sdk::moves_whole(module) => None,
        _ => {
            names.iter().for_each(|&name| patch.replace(name, new_name(module, name)));
            set_module(&mut patch, import, first);
            Some(())
        }
    };
    let finding = Finding::error(
        Rule::TsImport,
        import.specifier.location(),
        format!("this module of SDK 1.x is `{first}` in v2"),
    );
    findings.push(match is_fixed {
        Some(()) => finding.fix(patch.safe()),
        None => finding.help("its names have gone to several packages: import each by name, in a statement of its own"),
    });
    findings
}

fn new_name<'a>(module: &str, name: Node<'a>) -> &'a str {
    sdk::current_name(module, name.name()).unwrap_or(name.text())
}

fn set_module(patch: &mut Patch, import: Import, module: &str) {
    patch.replace_range(import.specifier.file, import.specifier.start() + 1..import.specifier.end() - 1, module);
}

fn move_items(patch: &mut Patch, import: Import, shared: &str, only_module: Option<&String>) -> Option<()> {
    let mut groups: Vec<(String, Vec<String>)> = Vec::new();
    for item in import.items() {
        let text = renamed_item(patch, import, item);
        if only_module.is_some() && text != item.node.text() {
            patch.replace(item.node, &text);
        }
        let target = sdk::new_module(import.module(), item.name(), shared).unwrap_or(import.module().to_owned());
        match groups.iter_mut().find(|(module, _)| *module == target) {
            Some((_, items)) => items.push(text),
            None => groups.push((target, vec![text])),
        }
    }
    if let Some(module) = only_module {
        set_module(patch, import, module);
        return Some(());
    }
    let statement = import.statement()?;
    let comments = statement.file.comments_in(statement.range()).iter();
    let comments = comments.map(|comment| Some(statement.file.text()[comment.clone()].to_owned()));
    let lines = comments.chain(groups.iter().map(|(module, items)| import.restated(items, module)));
    patch.replace(statement, lines.collect::<Option<Vec<_>>>()?.join(&format!("\n{}", statement.indentation())));
    Some(())
}

/// The item's new text. Its uses are renamed too, unless the new name is taken or the old one is exported.
fn renamed_item(patch: &mut Patch, import: Import, item: Item) -> String {
    let (new, file) = (new_name(import.module(), item.imported), item.node.file);
    let marker = if item.is_type_only() { "type " } else { "" };
    if new == item.name() || item.is_aliased() {
        return format!("{marker}{new}{}", &file.text()[item.imported.end()..item.node.end()]);
    }
    if item.local.is(Kind::BindingIdentifier) && free_name(file, new) == new {
        item.local.references().for_each(|reference| patch.rename(reference, new));
        return format!("{marker}{new}");
    }
    let alias = if item.node.is(Kind::BindingProperty) { ": " } else { " as " };
    format!("{marker}{new}{alias}{}", item.local.text())
}

/// The namespace keeps the names that go to the module of the first, and the others are imported by name.
fn move_members<'a>(
    patch: &mut Patch<'_, 'a>,
    import: Import<'a>,
    namespace: Node<'a>,
    moved: &[(Option<Node<'a>>, String)],
    is_complete: bool,
) -> Option<()> {
    let is_used_whole =
        namespace.references().any(|reference| reference.accessed().is_none_or(|member| member.name().is_empty()));
    if is_used_whole && !sdk::moves_whole(import.module()) {
        return None;
    }
    let own_module = moved.first().map(|(_, target)| target).filter(|_| is_complete);
    own_module.into_iter().for_each(|module| set_module(patch, import, module));
    for (name, target) in moved.iter().filter_map(|(name, target)| Some(((*name)?, target))) {
        let new = new_name(import.module(), name);
        if Some(target) != own_module {
            let is_type = name.parent().parent().is(Kind::TSTypeReference);
            let local = if is_type { patch.import_type(name, target, new) } else { patch.import(name, target, new) };
            patch.replace(name.parent(), local);
        } else if new != name.text() {
            patch.replace(name, new);
        }
    }
    Some(())
}

/// `import("module").Name` in a comment that gives types.
fn in_jsdoc(comment: Location, shared: &str) -> Vec<Finding> {
    let text = comment.text();
    let finding = |(start, _): (usize, &str)| {
        let is_import = text.starts_with("/**") && text[..start].trim_end_matches(['"', '\'']).ends_with("import(");
        let length = text[start..].find(['"', '\'']).filter(|_| is_import)?;
        let (module, rest) = text[start..].split_at(length);
        let name = rest.get(1..)?.strip_prefix(").")?.split(|letter: char| !letter.is_alphanumeric()).next()?;
        let target = sdk::new_module(module, name, shared).ok()?;
        let start = comment.range.start + start;
        let location = comment.source.at(start..start + length + 3 + name.len());
        let edit = location.clone().replace(format!("{target}{}{}", &rest[..3], sdk::current_name(module, name)?));
        Some(
            Finding::error(Rule::TsImport, location, format!("this module of SDK 1.x is `{target}` in v2"))
                .fix(Fix::safe([edit])),
        )
    };
    text.match_indices(sdk::OLD).filter_map(finding).collect()
}
