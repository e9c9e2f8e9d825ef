//! What is known of other packages. The lists are in `rules/typescript/libraries.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Libraries {
    pub take_any_object: Names,
    pub share_zod: Names,
    pub zod_alike: Names,
}

#[derive(Deserialize)]
pub struct Names(Vec<String>);

pub static LIBRARIES: LazyLock<Libraries> = LazyLock::new(|| {
    toml::from_str(include_str!("../../rules/typescript/libraries.toml")).expect("libraries.toml is valid")
});

impl Names {
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|listed| listed.strip_suffix('*').map_or(listed == name, |prefix| name.starts_with(prefix)))
    }
}
