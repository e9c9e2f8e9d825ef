//! The servers in a client's configuration, such as `.mcp.json` or that of Claude Desktop.

use std::sync::Arc;

use jsonc_parser::ast::{Object, Value};

use super::word::Word;
use crate::finding::Problem;
use crate::source::Source;
use crate::source::json::parse_json;

#[derive(Debug)]
pub struct Server {
    /// The command and its arguments.
    pub words: Vec<Word>,
    pub transport: Option<Word>,
    pub url: Option<Word>,
    pub has_working_directory: bool,
}

pub fn servers(source: &Arc<Source>) -> Result<Vec<Server>, Problem> {
    let mut servers = Vec::new();
    let document = parse_json(source, source.text())?;
    let mut objects = Vec::from_iter(document.as_ref().and_then(Value::as_object));
    // Hosts nest their servers under different keys, so any object with a command or a URL is one.
    while let Some(object) = objects.pop() {
        let server = server(source, object);
        if server.words.is_empty() && server.url.is_none() {
            objects.extend(object.properties.iter().rev().filter_map(|property| property.value.as_object()));
        } else {
            servers.push(server);
        }
    }
    Ok(servers)
}

fn server(source: &Arc<Source>, object: &Object) -> Server {
    let string = |keys: &[&str]| {
        keys.iter().find_map(|key| object.get_string(key)).map(|string| Word::of_string(source, 0, string))
    };
    let arrays = ["command", "args"].into_iter().filter_map(|key| object.get_array(key));
    Server {
        words: string(&["command"])
            .into_iter()
            .chain(arrays.flat_map(|array| Word::of_array(source, 0, array)))
            .collect(),
        transport: string(&["type", "transport", "transportType"]),
        url: string(&["url", "serverUrl"]),
        has_working_directory: object.get("cwd").is_some(),
    }
}
