//! `unshipped-module`: a support module must be packaged and copied wherever the modules that import it are.

mod build;
mod image;
mod module;

use std::path::Path;
use std::sync::Arc;

use super::context::Context;
use crate::finding::{Finding, Fix};
use crate::launch;
use crate::python::manifest::importers::Parse;
use crate::python::manifest::kind::Kind;
use crate::rule::Rule;
use crate::source::Source;
use crate::source::toml::Toml;
use module::{Gap, Module};

const SUPPORT_MODULE: &str = "_mcp_compat.py";

pub fn check(context: &Context) -> Vec<Finding> {
    let project = context.files.project;
    let is_support = |path: &&Path| {
        path.ends_with(SUPPORT_MODULE) || context.usage.support_modules.iter().any(|added| added == path)
    };
    let mut findings = Vec::new();
    for module in project.sources.keys().map(Path::new).filter(is_support).map(|path| Module::new(project, path)) {
        for (location, edit) in project.sources.values().flat_map(|source| gaps(&module, source, context.files.parse)) {
            let message = format!("`{}` is left out here, so the installed server fails to import it", module.path);
            let help = match edit {
                Some(_) => format!("ship `{}` too", module.path),
                None => "this build backend ships a single module: move both into a package".to_owned(),
            };
            findings.push(
                Finding::error(Rule::UnshippedModule, location, message)
                    .help(help)
                    .fix(edit.map(|edit| Fix::safe([edit]))),
            );
        }
    }
    findings
}

fn gaps(module: &Module, source: &Arc<Source>, parse: Parse) -> Vec<Gap> {
    match Kind::of(source.path()) {
        Some(Kind::Pyproject) => Toml::parse(source).map(|toml| module.in_pyproject(&toml)).unwrap_or_default(),
        Some(Kind::SetupPy) => Vec::from_iter(parse(source).ok().and_then(|file| module.in_setup_py(&file))),
        Some(Kind::SetupCfg) => Vec::from_iter(module.in_setup_cfg(source)),
        Some(Kind::Launch(launch::Kind::Dockerfile)) => module.in_dockerfile(source),
        _ => Vec::new(),
    }
}
