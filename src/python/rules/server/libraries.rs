//! The libraries and programs that work with a server. `rules/python/servers.toml` explains each list.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::python::model::Model;
use crate::python::sdk;
use crate::python::syntax::Node;

pub static LIBRARIES: LazyLock<Libraries> =
    LazyLock::new(|| sdk::table(include_str!("../../../../rules/python/servers.toml")));

#[derive(Deserialize)]
pub struct Libraries {
    pub serverless_adapters: Vec<String>,
    pub web_server_calls: Vec<String>,
    pub web_server_programs: Vec<String>,
    pub tracer_calls: Vec<String>,
    pub tracer_programs: Vec<String>,
    pub http_clients: Vec<String>,
}

/// The calls, outside tests, of these functions or classes.
pub fn calls_of<'a>(model: &Model<'a>, paths: &[String]) -> Vec<Node<'a>> {
    let paths: Vec<_> = paths.iter().map(String::as_str).collect();
    let names = paths.iter().filter_map(|path| path.rsplit('.').next());
    let mentions = names.flat_map(|name| model.named(name)).flat_map(|mention| match mention.alias_name() {
        Some(_) => mention.reads().collect(),
        None => vec![mention],
    });
    mentions.filter_map(Node::call).filter(|&call| !model.is_test(call) && model.is_call_of(call, &paths)).collect()
}
