//! `rmcp-companion`: other crates, and the compiler, that must suit rmcp 3.

use crate::finding::{Finding, Fix, Location, Safety, Severity};
use crate::rule::Rule;
use crate::rust::cargo::{Dependency, Locked, Package};
use crate::rust::model::{Meaning, Model, Type};
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const OLDEST_RUST: (u64, u64) = (1, 88);
/// Features of schemars 0.8, and their names in 1.0.
const SCHEMARS_FEATURES: [(&str, &str); 9] = [
    ("chrono", "chrono04"),
    ("url", "url2"),
    ("bytes", "bytes1"),
    ("either", "either1"),
    ("semver", "semver1"),
    ("smallvec", "smallvec1"),
    ("rust_decimal", "rust_decimal1"),
    ("indexmap", "indexmap2"),
    ("uuid", "uuid1"),
];

pub fn check(context: &Context) {
    let model = context.model;
    for (package, rmcp) in model.cargo.declarations("rmcp") {
        let companion = |name| package.dependency(name).or(package.shared.iter().find(|shared| shared.package == name));
        let had_old_schemars = rmcp.allowed().may_precede(3, 0) && model.origin_of_package(package).may_precede(0, 3);
        context.report_all(companion("schemars").filter(|_| had_old_schemars).and_then(old_schemars));
        context.report_all(companion("reqwest").and_then(|reqwest| old_reqwest(model, reqwest)));
    }
    if model.cargo.declarations("rmcp").next().is_some() {
        let declared = model.cargo.packages.iter().filter(|package| {
            package.dependencies.iter().chain(&package.shared).any(|dependency| dependency.package == "rmcp")
        });
        let floors = declared.filter_map(|package| package.rust_version.as_ref());
        context.report_all(floors.filter_map(|version| old_rust(version, Severity::Warning)));
        context.report_all(model.cargo.toolchains.iter().filter_map(|channel| old_rust(channel, Severity::Error)));
    }
    context.report_all(model.cargo.locked.iter().filter_map(|locked| second_rmcp(model, locked)));
    context.report_all(model.cargo.packages.iter().flat_map(|package| unlocked_extensions(model, package)));
    context.report_all(model.method_calls("serve").filter_map(|call| foreign_handler(model, call)));
    let old_modules = model.all(PATH).filter(|path| ["gen", "r#gen", "schema"].contains(&path.name()));
    context.report_all(old_modules.filter_map(|path| old_schema_api(model, path)));
}

fn old_rust(version: &Location, severity: Severity) -> Option<Finding> {
    let text = version.text().trim_matches(['"', '\'']);
    let mut numbers = text.split(['.', '-']).map(|number| number.parse().ok());
    let (major, minor) = OLDEST_RUST;
    let declared = (numbers.next()??, numbers.next()??);
    (declared < OLDEST_RUST).then(|| {
        let message = format!("rmcp 3 needs Rust {major}.{minor}, which is newer than this");
        let edit = version.clone().replace(version.text().replace(text, &format!("{major}.{minor}")));
        Finding::new(Rule::RmcpCompanion, severity, version.clone(), message)
            .help(format!("raise it to {major}.{minor} or later"))
            .fix(Fix::new(Safety::Unsafe, [edit]))
    })
}

fn old_schemars(schemars: &Dependency) -> Option<Finding> {
    let version = schemars.version.clone().filter(|_| schemars.allowed().precedes(1, 0))?;
    let renamed = schemars.features.iter().filter_map(|feature| {
        let (old, new) = SCHEMARS_FEATURES.iter().find(|(old, _)| feature.text().trim_matches(['"', '\'']) == *old)?;
        Some(feature.clone().replace(feature.text().replace(old, new)))
    });
    let fix = Fix::safe(renamed.chain([version.clone().replace("\"1\"")]));
    let finding = Finding::error(
        Rule::RmcpCompanion,
        version,
        "rmcp 3 takes its schemas from schemars 1, and does not accept those of 0.8",
    );
    Some(finding.help("write \"1\"").fix(fix))
}

/// `schemars::gen` and `schemars::schema`, which only 0.8 has.
fn old_schema_api<'a>(model: &Model<'a>, path: Node<'a>) -> Option<Finding> {
    let is_old =
        matches!(model.resolve(path)?.meaning, Meaning::Foreign(found) if found.len() == 2 && found[0] == "schemars");
    (is_old && model.origin(path).may_precede(0, 3)).then(|| {
        let finding = Finding::error(
            Rule::RmcpCompanion,
            path.location(),
            format!("rmcp 3 needs schemars 1, which has no module `{}`", path.name()),
        );
        finding.help("use `schemars::{Schema, SchemaGenerator}`, and build a schema with `json_schema!`")
    })
}

fn old_reqwest<'a>(model: &Model<'a>, reqwest: &Dependency) -> Option<Finding> {
    let version = reqwest.version.clone().filter(|_| reqwest.allowed().precedes(0, 13))?;
    let takers = [("StreamableHttpClientTransport", "with_client"), ("AuthClient", "new")];
    let calls = takers.into_iter().flat_map(|(name, member)| model.uses_of(name, Some(member))).filter_map(Node::call);
    let is_reqwest = |&call: &Node<'a>| {
        call.file.root().mentions(&["reqwest"])
            && model.package(call).is_some_and(|package| {
                package.dependency("reqwest").is_some_and(|own| own.allowed().newest == reqwest.allowed().newest)
            })
    };
    let handover = calls.into_iter().find(is_reqwest)?;
    let finding =
        Finding::error(Rule::RmcpCompanion, version, "rmcp 3 takes a client of reqwest 0.13, and not of this version");
    Some(
        finding
            .label(handover.expression()?.location(), "the client is handed over here")
            .help("write \"0.13\"; its feature `rustls-tls` is now `rustls`"),
    )
}

/// A dependency that brings an old rmcp of its own. Its types then differ from those of rmcp 3.
fn second_rmcp(model: &Model, locked: &Locked) -> Option<Finding> {
    let version = locked.rmcp.as_ref().filter(|version| locked.is_foreign && version.major < 3)?;
    let (package, dependency) =
        model.cargo.declarations(&locked.name).find(|(package, _)| package.dependency("rmcp").is_some())?;
    // Where the two differed already, no value of one is passed to the other.
    let was_shared =
        model.origin_of_package(package).precedes(version.major, version.minor + 1) && !dependency.is_for_tests;
    let message = format!(
        "`{}` {} is built on rmcp {version}, whose types and traits are not those of rmcp 3",
        locked.name, locked.version
    );
    let finding = Finding::new(
        Rule::RmcpCompanion,
        if was_shared { Severity::Error } else { Severity::Warning },
        dependency.key.clone(),
        message,
    );
    Some(
        finding.help(format!(
            "move to a release of `{0}` that is built on rmcp 3, and run `cargo update {0}`",
            locked.name
        )),
    )
}

/// Crates such as `rmcp-actix-web` are published for one release of rmcp, and only a lock file shows for which.
fn unlocked_extensions(model: &Model, package: &Package) -> Vec<Finding> {
    let is_moving = package.dependency("rmcp").is_some() && model.origin_of_package(package).precedes(3, 0);
    if !is_moving || !model.cargo.locked.is_empty() {
        return Vec::new();
    }
    let is_extension = |dependency: &&Dependency| {
        let name = dependency.package.as_str();
        let is_own = model.cargo.packages.iter().any(|own| own.name == name);
        name.split(['-', '_']).any(|word| word == "rmcp") && !["rmcp", "rmcp-macros"].contains(&name) && !is_own
    };
    let finding = |dependency: &Dependency| {
        let name = &dependency.package;
        let message = format!("`{name}` extends the old rmcp, and no `Cargo.lock` shows that it suits rmcp 3");
        let help = format!("move to a release of `{name}` that is built on rmcp 3, and run `cargo build`");
        Finding::error(Rule::RmcpCompanion, dependency.key.clone(), message).help(help)
    };
    package.dependencies.iter().filter(is_extension).map(finding).collect()
}

/// Without a lock file, a handler from another crate is the sign of a dependency on rmcp.
fn foreign_handler<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Finding> {
    let Type::Foreign(name) = model.type_of(call.expression()?)? else { return None };
    let is_transport = |argument: Node<'a>| matches!(model.type_of(argument), Some(Type::Rmcp(_)));
    let is_old = model.cargo.locked.is_empty()
        && model.origin(call).may_precede(3, 0)
        && call.arguments().pop().is_some_and(is_transport);
    (is_old && !name.is_empty() && name != "std").then(|| {
        let finding = Finding::error(
            Rule::RmcpCompanion,
            call.location(),
            format!("this handler comes from `{name}`, which was built on the old rmcp"),
        );
        finding.help(format!("move to a release of `{name}` that is built on rmcp 3"))
    })
}
