//! The lists of `rules/typescript/protocol.toml`, which says what each is.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Known {
    pub mutating_methods: FxHashSet<String>,
    pub pure_methods: FxHashSet<String>,
    pub pure_globals: FxHashSet<String>,
    pub impure_functions: FxHashSet<String>,
    pub logging_methods: FxHashSet<String>,
    pub serverless_packages: FxHashSet<String>,
}

pub static KNOWN: LazyLock<Known> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../../rules/typescript/protocol.toml")).expect("protocol.toml is valid")
});
