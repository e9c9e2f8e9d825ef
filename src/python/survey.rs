//! What a project uses: for the summary, and for the rules on its requirements.

use std::collections::BTreeMap;

use super::model::{HandlerKind, Model};
use super::rules::Context;
use super::syntax::Kind;
use crate::finding::Location;
use crate::language::Inventory;
use crate::python::manifest::Code;
use crate::python::sdk::Type;

/// `None` for a project with no MCP code.
pub fn inventory(context: &Context, imports: &BTreeMap<String, Location>) -> Option<Inventory> {
    let (model, declared) = (context.model, &context.origin.declared);
    let (sdk, requirement) = match context.origin.code {
        code if imports.contains_key("fastmcp") && (code == Code::Absent || declared.fastmcp.is_some()) => {
            ("fastmcp", &declared.fastmcp)
        }
        Code::Absent if declared.requirement.is_none() => return None,
        _ => ("mcp", &declared.requirement),
    };
    let count =
        |kind| model.handlers().iter().filter(|handler| handler.kind == kind && !model.is_test(handler.site)).count();
    let declared_tools = model.constructions(Type::Tool).into_iter().filter(|&tool| !model.is_test(tool)).count();
    let is_low_level = count(HandlerKind::LowLevel("call_tool")) > 0;
    Some(Inventory {
        sdk: sdk.to_owned(),
        requirement: requirement.clone(),
        transports: model
            .servings()
            .iter()
            .flat_map(|serving| &serving.transports)
            .map(|transport| transport.name())
            .collect(),
        tools: count(HandlerKind::Tool) + if is_low_level { declared_tools } else { 0 },
        resources: count(HandlerKind::Resource),
        prompts: count(HandlerKind::Prompt),
        features: context.features(),
        manifest_only: false,
    })
}

/// Each outside top-level module that is imported without a guard, at its first import.
pub fn imports(model: &Model) -> BTreeMap<String, Location> {
    let mut imports = BTreeMap::new();
    for alias in model.files.iter().chain(&model.support_files).flat_map(|file| file.all(Kind::Alias)) {
        let Some(path) = model.import_path(alias).filter(|_| !model.is_idle_alternative(alias)) else { continue };
        let top = path.split('.').next().unwrap_or_default();
        if ["mcp", "fastmcp"].contains(&top) || !model.is_import_guarded(alias) && !alias.is_type_checking_only() {
            let written = if alias.parent().is(Kind::ImportFrom) { alias.parent() } else { alias };
            imports.entry(top.to_owned()).or_insert_with(|| written.name_location());
        }
    }
    imports
}
