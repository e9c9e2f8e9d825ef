//! `resource-class`: the high-level server's resource classes refuse unknown keywords, and read files differently.

use crate::finding::{Finding, Fix};
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::Node;
use crate::rule::Rule;

/// Each class, with the fields that it adds to the shared ones.
pub const CLASSES: [(Type, &[&str]); 6] = [
    (Type::BinaryResource, &["data"]),
    (Type::DirectoryResource, &["path", "pattern", "recursive"]),
    (Type::FileResource, &["encoding", "is_binary", "path"]),
    (Type::FunctionResource, &["fn"]),
    (Type::HttpResource, &["url"]),
    (Type::TextResource, &["text"]),
];
const SHARED: [&str; 8] = ["annotations", "description", "icons", "meta", "mime_type", "name", "title", "uri"];

pub fn check(context: &Context) {
    for (class, fields) in CLASSES {
        // A subclass may declare more fields.
        for call in context.model.sdk_mentions(class.name()).into_iter().filter_map(Node::call) {
            let is_known = |name: &str| name.is_empty() || SHARED.contains(&name) || fields.contains(&name);
            for stray in call.keywords().filter(|keyword| !is_known(keyword.name())) {
                let message = format!("`{class}` refuses `{}` in mcp 2, where 1.x ignored it", stray.name());
                let finding = Finding::error(Rule::ResourceClass, stray.name_location(), message).help("remove it");
                context.report(finding.fix(Fix::safe([List::of(call).remove(stray).edit()])));
            }
            if class == Type::FileResource {
                check_file(context, call);
            }
        }
    }
}

fn check_file<'a>(context: &Context<'a, '_>, call: Node<'a>) {
    let mut list = List::of(call);
    if let Some(flag) = call.keyword("is_binary") {
        let edit = match flag.value().map(Node::text) {
            Some("True") => Some(list.set(flag, "encoding=None").edit()),
            Some("False") => Some(list.remove(flag).edit()),
            _ => None,
        };
        let finding = Finding::error(Rule::ResourceClass, flag.name_location(), "mcp 2 has no `is_binary`");
        let help = "pass `encoding=None` for bytes, or the encoding of the text";
        return context.report(finding.help(help).fix(edit.map(|edit| Fix::safe([edit]))));
    }
    let Some(given) = call.keyword("mime_type").and_then(Node::value) else { return };
    let is_text_now = |mime: &str| {
        !mime.starts_with("text/") && ["/json", "+json", "/xml", "+xml"].iter().any(|ending| mime.ends_with(ending))
    };
    if context.origin.is_migrating()
        && call.keyword("encoding").is_none()
        && context.model.constant(given).and_then(Node::string).is_some_and(is_text_now)
    {
        let message = "mcp 2 sends a file of this type as text, where 1.x sent a blob";
        let finding = Finding::error(Rule::ResourceClass, given.location(), message);
        let help = "pass `encoding=None` for a blob, or `encoding=\"utf-8\"` for text";
        context.report(finding.help(help).fix(Fix::safe([list.push("encoding=None").edit()])));
    }
}
