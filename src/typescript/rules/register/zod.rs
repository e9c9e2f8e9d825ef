//! Which zod each package is to have. Raising it changes every schema of a project, so that is done only where all
//! that the project uses of zod is known to behave the same.

use std::collections::BTreeMap;
use std::path::Path;

use super::super::manifest::declare;
use super::schema::sites;
use crate::finding::{Finding, Fix};
use crate::rule::Rule;
use crate::typescript::libraries::LIBRARIES;
use crate::typescript::model::{Model, Value, is_zod_module};
use crate::typescript::package::{Package, locked_version};
use crate::typescript::sdk;
use crate::typescript::syntax::{File, Import, Kind, Node};

const FOUR: &str = "^4.2.0";
/// The adapter imports `zod/v3`, which came with 3.25.
const THREE: &str = "^3.25.76";
const FIRST_SDK_WITH_FOUR: &str = ">=1.23.0";

pub struct Plans<'a> {
    /// By the folder of the package that the files get zod from.
    by_package: BTreeMap<Option<&'a Path>, Plan>,
    /// The package of each file.
    homes: BTreeMap<&'a Path, Option<&'a Path>>,
    findings: Vec<Finding>,
}

struct Plan {
    keeps_three: bool,
    /// What a file that does not import zod itself is taken to use.
    usual_module: String,
}

impl<'a> Plans<'a> {
    pub fn new(model: &Model<'a>) -> Self {
        let mut plans = Self { by_package: BTreeMap::new(), homes: BTreeMap::new(), findings: Vec::new() };
        let mut files_by_package: BTreeMap<_, Vec<&File>> = BTreeMap::new();
        for file in model.files() {
            let declaring = model.packages.around(file.path()).find(|package| package.dependency("zod").is_some());
            let home = declaring.or(model.packages.of(file.path())).map(Package::folder);
            plans.homes.insert(file.path(), home);
            files_by_package.entry(home).or_default().push(file);
        }
        let sites = sites(model);
        for (home, files) in files_by_package {
            let own_sites = Vec::from_iter(
                sites.iter().map(|site| site.value).filter(|value| plans.homes[value.file.path()] == home),
            );
            let plan =
                plans.plan(model, home.and_then(|folder| model.packages.around(folder).next()), &files, &own_sites);
            plans.by_package.insert(home, plan);
        }
        plans
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.findings.clone()
    }

    /// Are the schemas of this file zod 3's, once the project is fixed?
    pub fn is_three(&self, file: &File) -> bool {
        let plan = &self.by_package[&self.homes[file.path()]];
        let module = zod_imports(file).next().map_or(plan.usual_module.as_str(), Import::module);
        module.starts_with("zod/v3") || (plan.keeps_three && !module.starts_with("zod/v4"))
    }

    fn plan(&mut self, model: &Model<'a>, package: Option<&Package>, files: &[&'a File], schemas: &[Node<'a>]) -> Plan {
        let imports = Vec::from_iter(files.iter().flat_map(|file| zod_imports(file)));
        let usual_module = imports.first().map_or("zod", |import| import.module()).to_owned();
        let Some((package, import)) = package.zip(imports.first()) else {
            return Plan { keeps_three: false, usual_module };
        };
        let is_on_three = is_on_three(model, package);
        let uses_only_four = imports.iter().all(|import| import.module().starts_with("zod/v4"));
        let is_adapted = || schemas.iter().any(|&schema| super::schema::is_adapted(schema));
        let may_raise = || uses_only_four || (!is_adapted() && behaves_alike(model, package, files, schemas));
        let keeps_three = is_on_three && (schemas.is_empty() || !may_raise());
        let wanted = if keeps_three { THREE } else { FOUR };
        let too_old = if keeps_three { "<3.25.28" } else { "<4.2.0" };
        match package.dependency("zod") {
            None if model.is_moving => {
                let message = "`zod` is not declared, and came along with SDK 1.x";
                let finding = Finding::error(Rule::TsDependency, import.specifier.location(), message);
                self.findings.push(finding.fix(declare(package, "zod", wanted, false)));
            }
            Some(entry) if !schemas.is_empty() && entry.allows(too_old) == Some(true) => {
                let is_enough = !model.is_moving && !is_on_three && entry.allows(">=4.2.0") == Some(true);
                let is_own_range = !entry.range_location.text().contains(':');
                let message = if keeps_three {
                    "v2 takes zod 3 only through an adapter, which needs zod 3.25.28 or later"
                } else {
                    "v2 lists the schemas of zod 4.2 or later, and of no earlier zod"
                };
                let finding =
                    Finding::error(Rule::TsSchema, entry.location.clone(), message).help(format!("require `{wanted}`"));
                self.findings.extend(
                    (!is_enough).then(|| finding.fix(is_own_range.then(|| Fix::safe([entry.with_range(wanted)])))),
                );
            }
            _ => {}
        }
        let of_four = imports.iter().find(|import| import.module().starts_with("zod/v4"));
        if let Some(import) =
            of_four.filter(|import| keeps_three && schemas.iter().any(|schema| schema.is_in_file_of(import.specifier)))
        {
            let message = "v2 drops the descriptions of schemas from the `zod/v4` of zod 3";
            let help = format!("require zod `{FOUR}`, and import from `zod/v3` where you now import from `zod`");
            self.findings.push(Finding::error(Rule::TsSchema, import.specifier.location(), message).help(help));
        }
        Plan { keeps_three, usual_module }
    }
}

fn zod_imports(file: &File) -> impl Iterator<Item = Import<'_>> {
    file.imports().filter(|import| is_zod_module(import.module()))
}

fn is_on_three(model: &Model, package: &Package) -> bool {
    let locked = || package.folder().ancestors().find_map(|folder| locked_version(model.project, folder, "zod"));
    let is_locked_on_three = || locked().map(|version| version.text().starts_with('3'));
    match package.dependency("zod").map(|entry| (entry.allows("<4.0.0"), entry.allows(">=4.0.0"))) {
        Some((Some(three), Some(four))) if three != four => three,
        Some(_) => is_locked_on_three() == Some(true),
        None => {
            let old_sdk = model.packages.declaration(package.folder(), sdk::OLD);
            old_sdk.is_some_and(|old_sdk| {
                is_locked_on_three().unwrap_or(old_sdk.allows(FIRST_SDK_WITH_FOUR) == Some(false))
            })
        }
    }
}

fn behaves_alike<'a>(model: &Model<'a>, package: &Package, files: &[&'a File], schemas: &[Node<'a>]) -> bool {
    let is_shared = package.dependencies.iter().any(|entry| {
        let name = &entry.name;
        LIBRARIES.share_zod.has(name)
            || (name.contains("zod") && name != "zod")
            || (name == "zod" && entry.range_location.text().contains(':'))
    });
    let is_overridden =
        ["overrides", "resolutions", "pnpm"].iter().any(|key| package.json[key].to_string().contains("\"zod\""));
    let is_traced = |&schema: &Node<'a>| {
        let is_schema =
            |property: Node<'a>| property.value().is_none_or(|value| model.values(value) == [Value::Schema]);
        let is_own =
            |value: &Value<'a>| value.is_zod() || value.holder().is_some_and(|shape| shape.children().all(is_schema));
        !model.values(schema).is_empty() && model.values(schema).iter().all(is_own)
    };
    let imports_only_z = |file: &&File| zod_imports(file).flat_map(Import::items).all(|item| item.name() == "z");
    let mut nodes = files.iter().flat_map(|file| file.root().descendants());
    let has_default = model.members("default").any(|member| member.called().is_some());
    !is_shared
        && !is_overridden
        && schemas.iter().all(is_traced)
        && files.iter().all(imports_only_z)
        && nodes.all(|node| is_alike(model, node, has_default))
}

fn is_alike<'a>(model: &Model<'a>, node: Node<'a>, has_default: bool) -> bool {
    let is_zod = |expression: Node<'a>| model.values(expression).iter().any(|value| value.is_zod());
    if let Some(callee) = node.callee() {
        let is_library = |value: &Value| !value.is_zod() && value.package().is_some_and(|module| !sdk::is_sdk(module));
        return !model.values(callee).iter().any(is_library) || !node.arguments().any(is_zod);
    }
    let Some(object) = node.object() else { return true };
    if !is_zod(object) || model.values(object) == [Value::Shape] {
        let may_parse = matches!(node.name(), "parse" | "parseAsync")
            && model.values(object).is_empty()
            && object.binding().is_some();
        return !may_parse && !matches!(node.name(), "_def" | "safeParse" | "safeParseAsync");
    }
    let call = node.called();
    let next = call.and_then(Node::accessed).map(Node::name);
    let earlier = Vec::from_iter(std::iter::successors(Some(object), |link| link.receiver()).map(Node::callee_name));
    let starts_from_zod = model.values(node.chain_root()).iter().all(|value| matches!(value, Value::Package(_)));
    // Where an options object stands, zod 4 ignores the messages and descriptions in it.
    let most_arguments = if matches!(node.name(), "string" | "number" | "boolean") { 0 } else { 1 };
    let makes_schema = matches!(model.values(object), [Value::Package(_)]);
    match node.name() {
        "z" => true,
        "default" => starts_from_zod && !earlier.contains(&"object") && matches!(next, None | Some("describe")),
        "describe" => matches!(next, None | Some("optional" | "default")),
        "optional" => !makes_schema && (starts_from_zod || !has_default),
        "array" if !makes_schema => false,
        name if makes_schema => {
            LIBRARIES.zod_alike.has(name) && call.is_none_or(|call| call.arguments().count() <= most_arguments)
        }
        name => LIBRARIES.zod_alike.has(name) && (starts_from_zod || node.is(Kind::TSQualifiedName) || name == "shape"),
    }
}
