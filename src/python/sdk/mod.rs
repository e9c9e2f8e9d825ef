//! What is known of the SDK's types, from the tables in `rules/python/`.

mod decorators;
pub mod support_file;
mod types;

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

pub use decorators::{DECORATORS, Decorator};
pub use types::Type;

type ByName<T> = FxHashMap<String, T>;
type ByType<T> = FxHashMap<Type<'static>, T>;

#[derive(Deserialize)]
struct Types {
    functions: ByName<Type<'static>>,
    members: ByType<ByName<Gives>>,
    added_fields: ByName<Vec<Type<'static>>>,
    in_both_generations: Vec<String>,
}

/// The types that a member may give. A table parts them by spaces, and writes a collection as `[T]`.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Gives(Vec<Given>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given {
    One(Type<'static>),
    Many(Type<'static>),
}

impl Given {
    fn element(self) -> Type<'static> {
        let (Self::One(element) | Self::Many(element)) = self;
        element
    }
}

impl TryFrom<String> for Gives {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parse = |word: &str| {
            let name = word.trim_matches(['[', ']']);
            let listed = Type::listed(name).ok_or_else(|| format!("`{name}` is no variant of `Type`"))?;
            Ok(if name == word { Given::One(listed) } else { Given::Many(listed) })
        };
        text.split_whitespace().map(parse).collect::<Result<_, _>>().map(Self)
    }
}

static TYPES: LazyLock<Types> = LazyLock::new(|| table(include_str!("../../../rules/python/types.toml")));
static MODELS: LazyLock<ByType<ByName<Gives>>> =
    LazyLock::new(|| table(include_str!("../../../rules/python/models.toml")));

/// What is imported from our support module has a path that starts with this.
pub const SUPPORT: &str = "mcp.<support>";

/// The classes that wrapped one of several messages in 1.x, with what validates each in 2.x.
pub const WRAPPERS: [(Type, &str); 7] = [
    (Type::ClientNotification, "client_notification_adapter"),
    (Type::ClientRequest, "client_request_adapter"),
    (Type::ClientResult, "client_result_adapter"),
    (Type::JSONRPCMessage, "jsonrpc_message_adapter"),
    (Type::ServerNotification, "server_notification_adapter"),
    (Type::ServerRequest, "server_request_adapter"),
    (Type::ServerResult, "server_result_adapter"),
];

/// Reads the largest tables on an idle thread, while the first files are parsed.
pub fn read_tables_ahead() {
    rayon::spawn(|| _ = (LazyLock::force(&TYPES), LazyLock::force(&MODELS)));
}

pub fn table<T: serde::de::DeserializeOwned>(text: &str) -> T {
    toml::from_str(text).expect("the embedded tables are tested")
}

/// Is `path` the module `parent`, or something in it?
pub fn is_within(path: &str, parent: &str) -> bool {
    path.strip_prefix(parent).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub fn is_sdk_path(path: &str) -> bool {
    is_within(path, "mcp") || is_within(path, "mcp_types")
}

/// Of the official SDK, or of the standalone `fastmcp`.
pub fn is_of_either_sdk(path: &str) -> bool {
    is_sdk_path(path) || is_within(path, "fastmcp")
}

/// The type of what a call of `path` gives.
pub fn type_of(path: &str) -> Type<'_> {
    let name = path.rsplit('.').next().unwrap_or(path);
    if is_within(path, "fastmcp") {
        return match name {
            "FastMCP" | "FastMCPOpenAPI" | "FastMCPProxy" => Type::FastmcpServer,
            "as_proxy" | "create_proxy" | "from_fastapi" | "from_openapi" => Type::FastmcpServer,
            "Context" | "get_context" | "CurrentContext" => Type::FastmcpContext,
            _ => Type::listed(path).unwrap_or(Type::External(path)),
        };
    }
    if !is_sdk_path(path) {
        return Type::External(path);
    }
    let is_high_level = is_within(path, "mcp.server.fastmcp") || is_within(path, "mcp.server.mcpserver");
    match name {
        "Tool" if is_high_level => Type::ServerTool,
        "Prompt" if is_high_level => Type::ServerPrompt,
        "Resource" if is_high_level => Type::ServerResource,
        "ResourceTemplate" if is_high_level => Type::ServerResourceTemplate,
        "PromptArgument" if is_high_level => Type::ServerPromptArgument,
        "MCPServer" if path.starts_with("mcp.server.fastmcp.server.") => Type::Server,
        "Meta" | "RequestParamsMeta" => Type::RequestMeta,
        _ => TYPES.functions.get(name).copied().or_else(|| Type::listed(name)).unwrap_or(Type::Unlisted(name)),
    }
}

/// The row of a table for a type that may borrow from the source. Only listed types have rows.
fn row<T>(table: &'static ByType<T>, of: Type) -> Option<&'static T> {
    match of {
        Type::External(_) | Type::Unlisted(_) => None,
        _ => table.get(&Type::listed(of.name())?),
    }
}

pub fn is_model(of: Type) -> bool {
    row(&MODELS, of).is_some()
}

/// The fields that a protocol model had in 1.x.
pub fn fields(model: Type) -> impl Iterator<Item = &'static str> + use<> {
    row(&MODELS, model).into_iter().flat_map(|fields| fields.keys().map(String::as_str))
}

/// Is this an attribute whose presence says nothing of the SDK's version?
pub fn is_member_in_both_generations(name: &str) -> bool {
    TYPES.in_both_generations.iter().any(|member| member == name)
}

pub fn is_wrapper(model: Type) -> bool {
    WRAPPERS.iter().any(|(wrapper, _)| *wrapper == model)
}

/// The fields that 2.x added to a protocol model.
pub fn added_fields(model: Type) -> impl Iterator<Item = &'static str> {
    let fields = TYPES.added_fields.iter().filter(move |(_, models)| models.contains(&model));
    fields.map(|(field, _)| field.as_str())
}

/// The protocol models of 1.x that had a field of this name.
pub fn models_with(field: &str) -> impl Iterator<Item = Type<'static>> {
    MODELS.iter().filter(move |(_, fields)| fields.contains_key(field)).map(|(&model, _)| model)
}

/// Is this a field of 1.x that 2.x spells in snake_case?
pub fn is_camel_field(name: &str) -> bool {
    static CAMEL: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        MODELS.keys().flat_map(|&model| fields(model)).filter(|field| field.contains(char::is_uppercase)).collect()
    });
    CAMEL.contains(name)
}

/// The first such field of a model, or else of the nearest model that it may hold.
pub fn camel_field_within(model: Type) -> Option<&'static str> {
    let (mut models, mut next) = (vec![model], 0);
    while let Some(&model) = models.get(next) {
        if let Some(field) = fields(model).filter(|field| is_camel_field(field)).min() {
            return Some(field);
        }
        let held = row(&MODELS, model).into_iter().flat_map(|fields| fields.values()).flat_map(|gives| &gives.0);
        let mut unvisited: Vec<_> = held.map(|given| given.element()).filter(|held| !models.contains(held)).collect();
        unvisited.sort_unstable_by_key(|held| held.name());
        models.extend(unvisited);
        next += 1;
    }
    None
}

/// The types that a member gives, as in `types.toml`. A field may be spelled in either generation's way.
pub fn member_types(of: Type, member: &str) -> Option<&'static [Given]> {
    let field = || {
        let fields = row(&MODELS, of)?;
        fields.get(member).or_else(|| fields.iter().find(|(old, _)| snake_case(old) == member).map(|(_, held)| held))
    };
    let listed = row(&TYPES.members, of).and_then(|members| members.get(member));
    listed.or_else(field).map(|gives| &gives.0[..])
}

pub fn snake_case(name: &str) -> String {
    let mut snake = String::with_capacity(name.len() + 2);
    for letter in name.chars() {
        if letter.is_ascii_uppercase() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_name_only_listed_types() {
        assert_eq!(member_types(Type::MCPServer, "list_tools()"), Some(&[Given::Many(Type::Tool)][..]));
        assert_eq!(member_types(Type::InitializeResult, "server_info"), Some(&[Given::One(Type::Implementation)][..]));
    }

    #[test]
    fn a_misspelled_type_in_a_table_is_refused() {
        for text in ["Tol = { name = '' }", "Tool = { icons = '[Ikon]' }"] {
            let error = toml::from_str::<ByType<ByName<Gives>>>(text).err().unwrap();
            assert!(error.to_string().contains("is no variant of `Type`"), "{error}");
        }
    }
}
