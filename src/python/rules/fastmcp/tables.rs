//! `rules/python/fastmcp.toml`, which explains each field.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::python::sdk;

pub static TABLES: LazyLock<Tables> =
    LazyLock::new(|| sdk::table(include_str!("../../../../rules/python/fastmcp.toml")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tables {
    pub members: Vec<Member>,
    pub members_since_3: Vec<String>,
    pub keywords: Vec<Keyword>,
    pub managers: Vec<Manager>,
    pub imports: Imports,
    pub docstrings: Headings,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Member {
    pub name: String,
    pub gone_in: u64,
    pub to: Option<String>,
    pub with: Option<String>,
    pub item: String,
    pub keyed_by: Option<String>,
    pub keeps_arguments: bool,
    pub raises_another_error: bool,
    pub advice: String,
    pub anywhere: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Keyword {
    pub of: Vec<String>,
    pub name: String,
    pub gone_in: u64,
    pub unused: bool,
    pub advice: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manager {
    pub name: String,
    pub methods: Vec<String>,
    pub dictionaries: Vec<Dictionary>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dictionary {
    pub name: String,
    pub class: String,
    pub item: String,
    pub keyed_by: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Imports {
    pub only_in_2: Vec<String>,
    pub since_3: Vec<String>,
    pub since_4: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Headings {
    pub parameters: Vec<String>,
    pub others: Vec<String>,
    pub parameter_fields: Vec<String>,
    pub other_fields: Vec<String>,
}
