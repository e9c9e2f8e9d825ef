//! The SDK's packages, and what became of each name of 1.x. The tables are in `rules/typescript/names.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

pub const SCOPE: &str = "@modelcontextprotocol/";
pub const OLD: &str = "@modelcontextprotocol/sdk";
pub const SERVER: &str = "@modelcontextprotocol/server";
pub const STDIO: &str = "@modelcontextprotocol/server/stdio";
pub const CLIENT: &str = "@modelcontextprotocol/client";
pub const NODE: &str = "@modelcontextprotocol/node";

type Table = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Names {
    versions: Table,
    came_along: Table,
    modules: Table,
    moved: Table,
    renamed: Table,
    of_zod: Table,
    schemas: Schemas,
    removed: Vec<Removed>,
    methods: Table,
    context: Table,
}

#[derive(Deserialize)]
struct Schemas {
    modules: Vec<String>,
    but: Vec<String>,
}

#[derive(Deserialize)]
struct Removed {
    #[serde(default)]
    modules: Vec<String>,
    #[serde(default)]
    names: Vec<String>,
    advice: String,
}

static NAMES: LazyLock<Names> =
    LazyLock::new(|| toml::from_str(include_str!("../../rules/typescript/names.toml")).expect("names.toml is valid"));

/// The package of a module such as `@scope/name/file.js`.
pub fn package_of(module: &str) -> &str {
    let slashes_in_name = usize::from(module.starts_with('@'));
    module.match_indices('/').nth(slashes_in_name).map_or(module, |(end, _)| &module[..end])
}

pub fn is_old(module: &str) -> bool {
    package_of(module) == OLD
}

pub fn is_sdk(module: &str) -> bool {
    is_old(module) || version_of(package_of(module)).is_some()
}

/// The range to declare for a package of v2.
pub fn version_of(package: &str) -> Option<&'static str> {
    NAMES.versions.get(package.strip_prefix(SCOPE)?).map(String::as_str)
}

/// The range in which 1.x installed this package.
pub fn version_that_came_along(package: &str) -> Option<&'static str> {
    NAMES.came_along.get(package).map(String::as_str)
}

/// What v2 calls a name that either generation of the SDK exports. `None` for another package.
pub fn current_name<'a>(module: &str, name: &'a str) -> Option<&'a str> {
    match old_path(module) {
        Some("types") if name == "ResourceTemplate" => Some("ResourceTemplateType"),
        Some(_) => Some(NAMES.renamed.get(name).or(NAMES.of_zod.get(name)).map_or(name, String::as_str)),
        None => is_sdk(module).then_some(name),
    }
}

/// The v2 module that has a name of 1.x, or else what to do without it. For the module as a whole, `name` is empty.
/// `shared` is the package to take for what both the server's and the client's export.
pub fn new_module(module: &str, name: &str, shared: &str) -> Result<String, &'static str> {
    let path = old_path(module).unwrap_or_default();
    let is_within =
        |folder: &str| path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    let has_name = |names: &[String]| names.iter().any(|listed| listed == name);
    let covers = |removed: &&Removed| has_name(&removed.names) || removed.modules.iter().any(|gone| is_within(gone));
    if NAMES.of_zod.contains_key(name) {
        return Ok("zod".to_owned());
    }
    if let Some(removed) = NAMES.removed.iter().find(covers) {
        return Err(&removed.advice);
    }
    let holds_schemas = NAMES.schemas.modules.iter().any(|listed| listed == path);
    let target = if holds_schemas && name.ends_with("Schema") && !has_name(&NAMES.schemas.but) {
        "core"
    } else {
        let of_module = || NAMES.modules.iter().rfind(|(folder, _)| is_within(folder)).map(|(_, target)| target);
        NAMES.moved.get(name).or_else(of_module).ok_or("v2 has no such module")?
    };
    Ok(if target == "shared" { shared.to_owned() } else { format!("{SCOPE}{target}") })
}

/// Does all that a module of 1.x exports keep its name, and go to one module?
pub fn moves_whole(module: &str) -> bool {
    !matches!(old_path(module), Some("types" | "shared/auth" | "shared/protocol" | "server/streamableHttp"))
}

/// Such as `tools/call` for `CallToolRequestSchema`.
pub fn method_of_schema(name: &str) -> Option<&'static str> {
    NAMES.methods.get(name).map(String::as_str)
}

/// Such as `mcpReq.id` for `requestId`.
pub fn context_path(old_property: &str) -> Option<&'static str> {
    NAMES.context.get(old_property).map(String::as_str)
}

/// Such as `server/mcp` for `@modelcontextprotocol/sdk/server/mcp.js`.
fn old_path(module: &str) -> Option<&str> {
    let path = module.strip_prefix(OLD).filter(|_| is_old(module))?.trim_start_matches('/');
    let path = path.trim_start_matches("dist/").trim_start_matches("esm/").trim_start_matches("cjs/");
    Some(path.trim_end_matches(".js"))
}
