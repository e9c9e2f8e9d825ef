//! What rmcp has and had, read from the tables in `rules/rust/`.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use semver::Version;
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// The oldest release that has everything that the fixes rely on.
pub const TARGET: Version = Version::new(3, 16, 0);

pub static NAMES: LazyLock<Names> = LazyLock::new(|| table(include_str!("../../rules/rust/names.toml")));
pub static MEMBERS: LazyLock<Members> = LazyLock::new(|| table(include_str!("../../rules/rust/members.toml")));
pub static STRUCTS: LazyLock<FxHashMap<String, Struct>> =
    LazyLock::new(|| table(include_str!("../../rules/rust/structs.toml")));
pub static STD: LazyLock<Std> = LazyLock::new(|| table(include_str!("../../rules/rust/std.toml")));

fn table<T: DeserializeOwned>(text: &str) -> T {
    toml::from_str(text).expect("the tables in rules/rust are well-formed")
}

/// The type of the field `meta` of one of rmcp's types.
pub fn meta_of(owner: &str) -> &'static str {
    match owner {
        _ if owner.contains("Notification") => "NotificationMetaObject",
        _ if owner.contains("Request") || owner == "ClientConfig" => "RequestMetaObject",
        _ => "MetaObject",
    }
}

#[derive(Default, Deserialize)]
pub struct Words(pub FxHashSet<String>);

impl Words {
    pub fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

/// `rules/rust/std.toml` says what each list is.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Std {
    pub containers: Words,
    pub cells: Words,
    pub keeping_methods: Words,
    pub mapping_methods: Words,
    pub lending_methods: Words,
    pub selecting_methods: Words,
    pub writing_methods: Words,
    pub reading_methods: Words,
    pub inferred_from_use: Words,
    pub pure_methods: Words,
    pub pure_types: Words,
    pub pure_macros: Words,
    pub logging_macros: Words,
    pub diverging_macros: Words,
}

#[derive(Deserialize)]
pub struct Names {
    pub telling_members: Words,
    pub common_words: Words,
    pub renamed: FxHashMap<String, String>,
    aliases: FxHashMap<String, String>,
    pub moved: FxHashMap<String, String>,
    removed: Vec<Removed>,
    modules: FxHashMap<String, Words>,
    pub open_enums: FxHashMap<String, Words>,
}

#[derive(Deserialize)]
struct Removed {
    names: Words,
    advice: String,
}

impl Names {
    /// The one name by which rules know a type.
    pub fn canonical<'a>(&'a self, name: &'a str) -> &'a str {
        let current = self.renamed.get(name).map_or(name, String::as_str);
        self.aliases.get(current).map_or(current, String::as_str)
    }

    pub fn advice_on_removed(&self, name: &str) -> Option<&str> {
        self.removed.iter().find(|removed| removed.names.has(name)).map(|removed| removed.advice.as_str())
    }

    pub fn is_current_in(&self, module: &str, name: &str) -> bool {
        self.modules.get(module).is_some_and(|names| names.has(name))
    }

    /// Whether a glob import of the module brought in the name, in any release.
    pub fn is_exported(&self, module: &str, name: &str) -> bool {
        // Only the `Error` at the crate's root was renamed.
        let new_name = self.renamed.get(name).filter(|_| name != "Error" || module.is_empty());
        let was_renamed = new_name.is_some_and(|new| self.is_current_in(module, new));
        let is_task_type = module == "model" && name.starts_with(char::is_uppercase) && name.contains("Task");
        let was_removed = is_task_type && self.advice_on_removed(name).is_some();
        let variants = self.open_enums.get(self.canonical(module.trim_start_matches("model::")));
        let is_variant = variants.is_some_and(|variants| variants.has(name));
        self.is_current_in(module, name) || was_renamed || was_removed || is_variant
    }

    /// Every name that a table mentions.
    pub fn all(&self) -> impl Iterator<Item = &str> {
        let lists = self.modules.values().chain(self.removed.iter().map(|removed| &removed.names));
        let names = lists.flat_map(|words| &words.0).chain(self.renamed.keys()).chain(self.open_enums.keys());
        let moved = self.moved.keys().filter_map(|path| path.rsplit("::").next());
        names.chain(STRUCTS.keys()).map(String::as_str).chain(moved)
    }
}

#[derive(Deserialize)]
pub struct Members {
    yields: FxHashMap<String, String>,
    pub changed: Vec<Changed>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Changed {
    pub owners: Words,
    pub names: Words,
    pub new: Option<String>,
    pub advice: Option<String>,
    pub until: Option<(u64, u64)>,
    #[serde(default)]
    pub converted_by: Words,
    #[serde(default)]
    pub is_distinct: bool,
}

impl Members {
    pub fn yielded(&self, owner: &str, member: &str) -> Option<&str> {
        self.yields.get(&format!("{owner}.{member}")).map(String::as_str)
    }

    pub fn change(&self, owner: &str, member: &str) -> Option<&Changed> {
        self.changed.iter().find(|changed| changed.names.has(member) && changed.owners.has(owner))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Struct {
    new: Vec<String>,
    with: Vec<String>,
    pub gone: Words,
    pub preset: Words,
}

pub struct Constructor<'a> {
    pub name: &'a str,
    pub parameters: Vec<Parameter<'a>>,
    /// A field that it sets, and the value.
    pub implies: Option<(&'a str, &'a str)>,
}

/// How a constructor or builder takes a field.
#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub field: &'a str,
    /// It is `impl Into<_>`, so it does not tell the compiler the argument's type.
    pub converts: bool,
    pub is_text: bool,
    /// The field is an `Option`, and the parameter is what `Some` holds.
    pub unwraps: bool,
}

impl<'a> Parameter<'a> {
    fn read(marked: &'a str) -> Self {
        let field = marked.trim_end_matches(['~', '?', '$']);
        Self {
            field,
            converts: marked.contains(['~', '$']),
            is_text: marked.contains('$'),
            unwraps: marked.contains('?'),
        }
    }
}

impl Struct {
    pub fn constructors(&self) -> impl Iterator<Item = Constructor<'_>> {
        self.new.iter().filter_map(|text| {
            let (name, rest) = text.split_once('(')?;
            let (parameters, implies) = rest.split_once(')')?;
            let parameters = parameters.split_terminator(", ").map(Parameter::read).collect();
            Some(Constructor { name, parameters, implies: implies.trim().split_once('=') })
        })
    }

    /// The name of the method that sets a field, and how it takes the value.
    pub fn builder(&self, field: &str) -> Option<(String, Parameter<'_>)> {
        self.with.iter().map(String::as_str).find_map(|entry| {
            let (marked, name) = entry.split_once('=').map_or((entry, None), |(marked, name)| (marked, Some(name)));
            let parameter = Parameter::read(marked);
            (parameter.field == field).then(|| (name.map_or_else(|| format!("with_{field}"), str::to_owned), parameter))
        })
    }
}
