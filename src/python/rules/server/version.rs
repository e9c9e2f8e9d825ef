//! `missing-version`: a server that names no version now reports an empty one.

use super::unpacked::Unpacked;
use crate::finding::Finding;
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
    for call in model.constructions(Type::MCPServer).into_iter().filter(|&call| !model.is_test(call)) {
        let unpacked = Unpacked::by(model, call);
        if call.keyword("version").is_some()
            || unpacked.opaque.is_some()
            || unpacked.names.iter().any(|it| it.0 == "version")
        {
            continue;
        }
        let mut patch = context.patch();
        let fix = version(&mut patch, call).map(|version| {
            patch.add(List::of(call).push(format!("version={version}")).edit());
            patch.safe()
        });
        let message = "the server now reports an empty version, where 1.x reported that of the SDK";
        let finding = Finding::warning(Rule::MissingVersion, call.callee().unwrap_or(call).location(), message);
        context.report(finding.help("pass the project's own as `version=`").fix(fix));
    }
}

fn version<'a>(patch: &mut Patch<'a, '_>, call: Node<'a>) -> Option<String> {
    let is_ready = |binding: Node| {
        binding.end() < call.start()
            && !binding.is_type_checking_only()
            && binding.statement().parent().is(Kind::Module)
    };
    if call.file.root().bindings("__version__").any(is_ready) {
        return Some("__version__".to_owned());
    }
    if let Some(package) = package_with_version(patch, call) {
        return Some(patch.import(call, &package, "__version__"));
    }
    let project = patch.model.project;
    let manifest: toml_edit::DocumentMut =
        project.sources.get(&project.root.join("pyproject.toml"))?.text().parse().ok()?;
    let tables = [manifest.get("project"), manifest.get("tool").and_then(|tool| tool.get("poetry"))];
    tables.into_iter().find_map(|table| Some(quoted(call, table?.get("version")?.as_str()?)))
}

/// The file's own package, as the file would spell it, if that sets `__version__` before it imports its modules.
fn package_with_version<'a>(patch: &Patch<'a, '_>, call: Node<'a>) -> Option<String> {
    let model = patch.model;
    let init =
        model.file(&call.file.path().with_file_name("__init__.py")).filter(|it| it.path() != call.file.path())?;
    let binding = init.root().bindings("__version__").next()?;
    let imports_own = |alias: Node| !model.modules.loaded_by(alias).is_empty();
    let is_early = !init.all(Kind::Alias).any(|alias| alias < binding && imports_own(alias));
    // A file with no relative import may be started as a script.
    let is_in_package =
        call.file.all(Kind::ImportFrom).any(|import| import.level() > 0 && import.parent().is(Kind::Module));
    (is_early && is_in_package).then(|| ".".to_owned())
}
