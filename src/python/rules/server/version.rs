//! `missing-version`: a server that names no version now reports an empty one.

use super::unpacked::Unpacked;
use crate::finding::{Finding, Fix, Safety};
use crate::python::model::Model;
use crate::python::patch::{List, Patch, quoted};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

pub fn check(context: &Context) {
    let model = context.model;
    let is_set = |of| model.accesses_of(of, "version").iter().any(|access| access.node.is_stored());
    if !context.origin.is_migrating() || is_set(Type::Server) || is_set(Type::MCPServer) {
        return;
    }
    let is_named_when_served = model.named("server_version").any(|mention| mention.is(Kind::Keyword));
    let low_level = model.constructions(Type::Server).into_iter();
    let low_level = low_level.filter(|call| !is_named_when_served && call.positional(1).is_none());
    for call in model.constructions(Type::MCPServer).into_iter().chain(low_level) {
        if model.is_test(call) || may_pass_version(model, call) {
            continue;
        }
        let message = "the server now reports an empty version, where 1.x reported that of the SDK";
        let finding = Finding::warning(Rule::MissingVersion, call.callee().unwrap_or(call).location(), message);
        let fix = (!super::mocks::watches_construction(model, call)).then(|| fix(context.patch(), call)).flatten();
        context.report(finding.help("pass the project's own as `version=`").fix(fix));
    }
}

fn may_pass_version<'a>(model: &Model<'a>, call: Node<'a>) -> bool {
    let unpacked = Unpacked::by(model, call);
    let partial = call.callee().and_then(|callee| model.sole_value(callee));
    partial.into_iter().chain([call]).any(|call| call.keyword("version").is_some())
        || unpacked.opaque.is_some()
        || unpacked.names.iter().any(|&(name, _)| name == "version")
}

fn fix<'a>(mut patch: Patch<'a, '_>, call: Node<'a>) -> Option<Fix> {
    let (version, safety) = match own_variable(&mut patch, call) {
        Some(variable) => (variable, Safety::Safe),
        // This raises where the project runs without being installed.
        None => {
            let name = quoted(call, &distribution_name(patch.model)?);
            (format!("{}({name})", patch.import(call, "importlib.metadata", "version")), Safety::Unsafe)
        }
    };
    patch.add(List::of(call).push(format!("version={version}")).edit());
    Some(patch.fix(safety))
}

/// The `__version__` of the file or of its package.
fn own_variable<'a>(patch: &mut Patch<'a, '_>, call: Node<'a>) -> Option<String> {
    let is_ready = |binding: Node| {
        binding.end() < call.start()
            && !binding.is_type_checking_only()
            && binding.statement().parent().is(Kind::Module)
    };
    if call.file.root().bindings("__version__").any(is_ready) {
        return Some("__version__".to_owned());
    }
    can_import_from_package(patch.model, call).then(|| patch.import(call, ".", "__version__"))
}

/// Does the file's package set `__version__` before it imports its own modules?
fn can_import_from_package<'a>(model: &Model<'a>, call: Node<'a>) -> bool {
    let path = call.file.path();
    let Some(init) = model.file(&path.with_file_name("__init__.py")).filter(|init| init.path() != path) else {
        return false;
    };
    let imports_own_module = |alias: Node| !model.modules.loaded_by(alias).is_empty();
    let is_early = |binding: Node| !init.all(Kind::Alias).any(|alias| alias < binding && imports_own_module(alias));
    // A file with no relative import may be started as a script.
    let is_relative = |import: Node| import.level() > 0 && import.parent().is(Kind::Module);
    init.root().bindings("__version__").next().is_some_and(is_early) && call.file.all(Kind::ImportFrom).any(is_relative)
}

fn distribution_name(model: &Model) -> Option<String> {
    let pyproject = model.project.sources.get(&model.project.root.join("pyproject.toml"))?;
    let manifest: toml_edit::DocumentMut = pyproject.text().parse().ok()?;
    let tables = [manifest.get("project"), manifest.get("tool").and_then(|tool| tool.get("poetry"))];
    tables.into_iter().find_map(|table| Some(table?.get("name")?.as_str()?.to_owned()))
}
