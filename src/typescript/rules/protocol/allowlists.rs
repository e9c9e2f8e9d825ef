//! `header-allowlist` and `method-allowlist`: lists that let through only what an older client sends.

use super::server::Server;
use crate::finding::{Edit, Finding, Fix, Safety, Severity};
use crate::protocol::findings::{self, HeaderList};
use crate::protocol::{header, method};
use crate::tree::list;
use crate::typescript::syntax::{Kind, Node};

/// The option of the `cors` package and of Fastify, that of Hono, and the header that they set.
const CORS_KEYS: [&str; 3] = ["allowedHeaders", "allowHeaders", "Access-Control-Allow-Headers"];
const CORS_NOTE: &str = "CORS now allows the headers that new clients send. The allowed origins are as they were.";

pub fn check(server: &Server, findings: &mut Vec<Finding>) {
    if !server.serves_http {
        return;
    }
    let model = server.model;
    let mut cors_lists = Vec::new();
    for node in model.files().filter(|file| !model.is_test(file)).flat_map(|file| file.root().descendants()) {
        if node.string() == Some(method::INITIALIZE) {
            findings.extend(method_list(node));
        }
        cors_lists.extend(cors_list(node));
    }
    cors_lists.sort();
    cors_lists.dedup();
    findings.extend(cors_lists.into_iter().filter_map(|list| missing_headers(server, list)));
}

/// For the property or the call that sets the allowed headers, their array or string.
fn cors_list(setting: Node) -> Option<Node> {
    let (key, value) = match setting.kind() {
        Kind::ObjectProperty => (setting.name(), setting.value()?),
        Kind::CallExpression => (setting.argument(0)?.string()?, setting.argument(1)?),
        _ => return None,
    };
    let mut list = Some(value.unwrapped()).filter(|_| CORS_KEYS.iter().any(|known| known.eq_ignore_ascii_case(key)))?;
    for _ in 0..4 {
        let joined = list.receiver().filter(|_| list.callee_name() == "join");
        list = list.definition().or(joined).unwrap_or(list).unwrapped();
    }
    Some(list)
}

fn missing_headers(server: &Server, list: Node) -> Option<Finding> {
    let texts: Vec<&str> = match list.kind() {
        Kind::ArrayExpression => {
            list.children().map(|item| item.definition().unwrap_or(item).string()).collect::<Option<_>>()?
        }
        _ => vec![list.string()?],
    };
    let names = Vec::from_iter(texts.iter().flat_map(|text| text.split(',')).map(str::trim));
    let missing = Some(header::missing_from(&names)).filter(|missing| !missing.is_empty())?;
    let edit = match list.kind() {
        Kind::ArrayExpression => list::addition(
            list.children().last()?.location(),
            missing.iter().map(|name| list.file.style().quoted(name)),
        ),
        _ => list.file.source.at(list.end() - 1..list.end() - 1).replace(format!(", {}", missing.join(", "))),
    };
    // A list that names no header of the protocol may be for other routes.
    let is_for_mcp = names.iter().any(|name| header::is_of_mcp(name));
    let severity = if is_for_mcp { Severity::Error } else { Severity::Warning };
    let fix = match is_for_mcp && server.model.is_moving {
        true => Fix::safe([edit]).note(CORS_NOTE),
        false => Fix::new(Safety::Unsafe, [edit]),
    };
    Some(findings::header_list(severity, list.location(), HeaderList::Cors, &missing).fix(fix))
}

/// `initialize` is the string of that name, in an array or in a chain of comparisons.
fn method_list(initialize: Node) -> Option<Finding> {
    let discover = initialize.file.style().quoted(method::DISCOVER);
    let item = initialize.parent();
    let (list, edit): (Node, Edit) = match item.kind() {
        Kind::ArrayExpression => (item, list::addition(initialize.location(), [discover])),
        Kind::BinaryExpression => {
            let chain = item.ancestors().skip(1).take_while(|outer| outer.is(Kind::LogicalExpression)).last()?;
            let operator = if item.operator().starts_with('!') { "&&" } else { "||" };
            let comparison = item.text().replace(initialize.text(), &discover);
            let addition =
                Some(format!(" {operator} {comparison}")).filter(|_| item.parent().operator() == operator)?;
            (chain, item.location().insert_after(addition))
        }
        _ => return None,
    };
    let methods = Vec::from_iter(list.descendants().filter_map(Node::string));
    let is_handled_apart = list.owner().is_function() && list.owner().text().contains(method::DISCOVER);
    let finding = findings::method_list(Severity::Error, list.location()).fix(Fix::new(Safety::Unsafe, [edit]));
    (method::lacks_discover(&methods) && !is_handled_apart).then_some(finding)
}
