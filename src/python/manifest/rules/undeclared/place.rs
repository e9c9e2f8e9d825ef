//! Where a missing package is declared: beside the SDK or, if only tests import it, with the tools for tests.

use std::path::Path;

use crate::finding::{Edit, Finding, Fix, Location, Safety};
use crate::python::manifest::importers;
use crate::python::manifest::kind::Kind;
use crate::python::manifest::list::{List, Manifests, Part, Role};
use crate::python::manifest::requirement::Requirement;
use crate::python::manifest::rules::context::Context;
use crate::source::toml::Toml;

pub struct Missing<'a> {
    /// Without its label, help and fix.
    pub finding: Finding,
    pub safety: Safety,
    pub package: &'static str,
    pub specifier: String,
    pub place: Place<'a>,
}

pub struct Place<'a> {
    import: Location,
    beside: &'a Requirement,
    /// That of the SDK, if the package is needed only where the SDK is installed.
    marker: &'a str,
    /// Only tests import it, and the `pyproject.toml` that holds `beside` has no list for them yet.
    needs_new_group: bool,
}

impl<'a> Place<'a> {
    /// `None` if no file that runs on this list imports the module, or only tests do and they get it.
    pub fn of(
        context: &Context<'a>,
        list: &'a List,
        sdk: &'a Requirement,
        module: &str,
        installs_it: impl Fn(&Requirement) -> bool,
    ) -> Option<Self> {
        let manifests = context.manifests;
        // Most modules are imported nowhere, which one search shows.
        context.files.import_of(module, |_| true)?;
        let first_import = |in_tests: bool| {
            let is_wanted = |path: &Path| importers::is_test(context.files.project, path) == in_tests;
            context.files.import_of(module, |path| runs_on(manifests, path, list) && is_wanted(path))
        };
        let marker = if list.named(&sdk.name).count() == 1 { sdk.marker.as_str() } else { "" };
        let beside_sdk = |import| Self { import, beside: sdk, marker, needs_new_group: false };
        if let Some(import) = first_import(false) {
            return Some(beside_sdk(import));
        }
        let import = first_import(true)?;
        let runs_tests = |list: &&List| list.role == Role::Extra || (list.role == Role::Command && has_pytest(list));
        let for_tests = Vec::from_iter(manifests.lists.iter().filter(runs_tests));
        if for_tests.iter().flat_map(|list| &list.requirements).any(installs_it) {
            return None;
        }
        match list.role {
            Role::Runtime if !has_pytest(list) => Some(match test_tool(&for_tests) {
                Some(beside) => Self { import, beside, marker: "", needs_new_group: false },
                None => Self { needs_new_group: Kind::of(&list.path) == Some(Kind::Pyproject), ..beside_sdk(import) },
            }),
            // An image or a launch command that installs no test runner runs no tests.
            Role::Command if !has_pytest(list) && manifests.with_role(Role::Runtime).next().is_some() => None,
            _ => Some(beside_sdk(import)),
        }
    }

    pub fn location(&self) -> Location {
        self.beside.location.clone()
    }
}

pub fn findings(all: Vec<Missing>) -> Vec<Finding> {
    // Fixes may share an edit, and two that each added the group would break the file.
    let new_group = new_group(&all);
    let finding = |Missing { finding, safety, package, specifier, place }: Missing| {
        let beside = || place.beside.add_neighbour(package, &specifier, place.marker);
        let edit = new_group.clone().filter(|_| place.needs_new_group).or_else(beside);
        let fix = edit.map(|edit| Fix::new(safety, [edit]));
        finding.label(place.import, "imported here").help(format!("declare `{package}{specifier}`")).fix(fix)
    };
    all.into_iter().map(finding).collect()
}

fn new_group(all: &[Missing]) -> Option<Edit> {
    let members = Vec::from_iter(all.iter().filter(|missing| missing.place.needs_new_group));
    let toml = Toml::parse(&members.first()?.place.beside.location.source).ok()?;
    let name = ["dev", "test"].into_iter().find(|name| toml.get(&format!("dependency-groups.{name}")).is_none())?;
    let quoted = Vec::from_iter(members.iter().map(|missing| format!("\"{}{}\"", missing.package, missing.specifier)));
    toml.add_setting("dependency-groups", &format!("{name} = [{}]", quoted.join(", ")))
}

fn has_pytest(list: &List) -> bool {
    list.requirements.iter().any(is_pytest)
}

/// The runner itself, or a plugin that installs it.
fn is_pytest(requirement: &Requirement) -> bool {
    requirement.name == "pytest" || requirement.name.starts_with("pytest-")
}

/// The requirement after which to declare what tests need.
fn test_tool<'a>(lists: &[&'a List]) -> Option<&'a Requirement> {
    let pytest_in = |role: Role| {
        let of_role = lists.iter().filter(|list| list.role == role);
        of_role.flat_map(|list| &list.requirements).find(|requirement| is_pytest(requirement))
    };
    let for_development = lists.iter().filter(|list| list.part.as_ref().is_some_and(Part::is_for_development));
    let last_tool = || for_development.filter_map(|list| list.requirements.last()).next();
    pytest_in(Role::Extra).or_else(last_tool).or_else(|| pytest_in(Role::Command))
}

/// Whether a file runs on what a list installs. A script with a header runs on that header alone.
fn runs_on(manifests: &Manifests, file: &Path, list: &List) -> bool {
    let has_header = manifests.with_role(Role::Script).any(|script| script.path == file);
    match list.role {
        Role::Script if has_header => list.path == file,
        Role::Script => manifests.with_role(Role::Runtime).next().is_none(),
        _ => !has_header,
    }
}

/// The requirement after which to declare the SDK.
pub fn place_for_sdk(manifests: &Manifests) -> Option<&Requirement> {
    let is_editable = |requirement: &&Requirement| requirement.frozen.is_none();
    let through_fastmcp = manifests.fastmcp().into_iter().find(|(list, _)| list.installs_for_project());
    let last = || manifests.with_role(Role::Runtime).find_map(|list| list.requirements.iter().rfind(is_editable));
    through_fastmcp.map(|(_, fastmcp)| fastmcp).filter(is_editable).or_else(last)
}
