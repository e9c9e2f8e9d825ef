//! `rmcp-struct-literal`: literals of types that became `#[non_exhaustive]` or gained fields.

mod construct;
mod fields;

use crate::finding::{Finding, Fix};
use crate::rule::Rule;
use crate::rust::api::{STRUCTS, Struct};
use crate::rust::model::{Api, Model};
use crate::rust::patch::{Patch, appended, layout};
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub const LIST_RESULTS: [&str; 4] =
    ["ListToolsResult", "ListPromptsResult", "ListResourcesResult", "ListResourceTemplatesResult"];

pub fn check(context: &Context) {
    let model = context.model;
    // Inner literals first, so that the outer ones are laid out around their final text.
    let literals = model.roots.iter().flat_map(|root| root.descendants_of(RECORD_EXPR).rev());
    let literals =
        literals.filter(|literal| !literal.has_rest() || literal.field_list().and_then(Node::expression).is_some());
    let findings = literals.filter_map(|literal| check_literal(model, literal, &model.api_behind(literal.path()?)?));
    context.report_all(findings.chain(model.uses_of("NeverRetry", None).filter_map(unit_struct)));
}

fn unit_struct(path: Node) -> Option<Finding> {
    let value = path.parent().only(PATH_EXPR)?;
    let finding = error(value, format!("`{}` is no longer a value", path.name()))?;
    Some(finding.help("call its `default`").fix(Fix::safe([value.location().insert_after("::default()")])))
}

fn check_literal<'a>(model: &Model<'a>, literal: Node<'a>, api: &Api<'a>) -> Option<Finding> {
    let lacks = |field| !literal.has_rest() && literal.field(field).is_none();
    match (api.name, api.member) {
        (name, None) if LIST_RESULTS.contains(&name) => {
            lacks("ttl_ms").then(|| incomplete(literal, "..Default::default()"))?
        }
        ("RequestNoParam" | "NotificationNoParam", None) => {
            lacks("extensions").then(|| incomplete(literal, "extensions: Default::default()"))?
        }
        ("ResourceContents", Some(_)) => lacks("meta").then(|| incomplete(literal, "meta: None"))?,
        ("ElicitRequestParams", None) => {
            let finding = error(literal, "`ElicitRequestParams` is now an enum".to_owned())?;
            let edit = literal.path()?.location().insert_after("::FormElicitationParams");
            Some(finding.help("build its variant `FormElicitationParams`").fix(Fix::safe([edit])))
        }
        ("ElicitRequestParams", Some(_)) => lacks("meta").then(|| incomplete(literal, "meta: None"))?,
        (name, None) if literal.field("raw").is_none() => {
            closed(model, literal, name, STRUCTS.get(name).or_else(|| wrapped_request(name))?)
        }
        _ => None,
    }
}

/// The aliases of `Request<_, _>` and `Notification<_, _>`, which have parameters.
fn wrapped_request(name: &str) -> Option<&'static Struct> {
    let other_starts =
        ["Ping", "ListRoots", "List", "Initialized", "RootsList", "Custom", "JsonRpc", "Client", "Server"];
    if other_starts.iter().any(|start| name.starts_with(start)) || name.contains("ListChanged") {
        return None;
    }
    let kind = ["Request", "Notification"].into_iter().find(|kind| name.ends_with(kind))?;
    STRUCTS.get(kind)
}

fn error(literal: Node, message: String) -> Option<Finding> {
    Some(Finding::error(Rule::RmcpStructLiteral, literal.path()?.location(), message))
}

fn incomplete(literal: Node, addition: &str) -> Option<Finding> {
    let finding = error(literal, format!("`{}` has more fields in rmcp 3", literal.name()))?;
    let edits = if literal.text().contains('\n') || literal.has_comments() {
        appended(literal.field_list()?, addition)
    } else {
        let ending = if addition.starts_with("..") { "" } else { "," };
        let fields = literal.fields().map(|field| format!("{},", layout::code(field)));
        let lines: Vec<_> = fields.chain([format!("{addition}{ending}")]).collect();
        vec![layout::replacement(literal.field_list()?, &layout::block("{", &lines, "}"))]
    };
    Some(finding.help(format!("add `{addition}`")).fix(Fix::safe(edits)))
}

fn closed<'a>(model: &Model<'a>, literal: Node<'a>, name: &'a str, shape: &'static Struct) -> Option<Finding> {
    let finding = error(literal, format!("`{}` can no longer be built with a literal", literal.name()))?;
    let start = shape.constructors().next().map(|constructor| {
        let parameters: Vec<_> = constructor.parameters.iter().map(|parameter| parameter.field).collect();
        format!(
            "start from `{}::{}({})`, and assign the other fields",
            literal.name(),
            constructor.name,
            parameters.join(", ")
        )
    });
    let mut patch = Patch::at(model, literal);
    Some(match fields::read(model, &mut patch, literal, name, shape) {
        Ok(fields) => {
            let edit = construct::rewrite(literal, name, shape, &fields);
            finding
                .help(start.unwrap_or_else(|| "get it from rmcp, which alone can build one".to_owned()))
                .fix(edit.and_then(|edit| patch.safe([edit])))
        }
        Err(obstacle) => finding
            .label(obstacle.location(), "this field has no counterpart that can be written for you")
            .help(start.unwrap_or_default()),
    })
}
