//! `rmcp-input-schema`: the arguments of a tool must have the schema of an object, or the router panics.

use crate::finding::{Finding, Fix};
use crate::rule::Rule;
use crate::rust::api::STD;
use crate::rust::model::{Model, Type};
use crate::rust::patch::{Patch, layout, with_argument};
use crate::rust::rules::{Context, undecided};
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const NOT_OBJECTS: [&str; 9] = ["Value", "String", "Option", "Vec", "bool", "i32", "i64", "u32", "u64"];

pub fn check(context: &Context) {
    let model = context.model;
    let attributes = model.attributes("tool").filter(|attribute| attribute.setting("input_schema").is_none());
    context.report_all(attributes.filter_map(|attribute| check_tool(model, attribute)));
}

fn check_tool<'a>(model: &Model<'a>, attribute: Node<'a>) -> Option<Finding> {
    let mut declared = attribute.parent().only(FN)?.parameters().into_iter().filter_map(Node::declared_type);
    let arguments = declared.find(|declared| declared.name() == "Parameters")?.type_arguments().pop()?;
    let root = std::iter::successors(Some(arguments), |&outer| inner_type(model, outer)).take(8).last()?;
    let own = root.path().and_then(|path| model.own(path));
    let is_wrong = match own {
        Some(item) => is_plainly_derived(item) && (item.is(ENUM) || is_unit_or_tuple(item)),
        None => root.is(TUPLE_TYPE) || NOT_OBJECTS.contains(&root.name()),
    };
    let message = format!(
        "the schema of `{}` is not of type `object`, so rmcp 3 panics when it builds the router",
        arguments.text()
    );
    let finding = Finding::error(Rule::RmcpInputSchema, arguments.location(), message);
    if !is_wrong {
        let is_foreign =
            matches!(model.type_of(root), Some(Type::Foreign(name)) if !["std", "serde_json"].contains(&name));
        let is_unknown = is_foreign && !STD.containers.has(root.name()) && model.origin(attribute).may_precede(1, 8);
        let help = "start the server once on rmcp 3 to see; a struct with named fields is fine";
        return is_unknown.then(|| undecided(finding.help(help), "if it is an enum or has no named fields"));
    }
    if let Some(item) = own.filter(|item| item.is(ENUM)) {
        let line = "#[schemars(extend(\"type\" = \"object\"))]";
        let last = item.children_of(ATTR).last()?;
        let edit = last.location().insert_after(layout::rendered(last, &format!("\n{line}")));
        return Some(finding.help(format!("add `{line}` to the enum")).fix(Fix::safe([edit])));
    }
    let mut patch = Patch::at(model, attribute);
    let setting =
        format!("input_schema = {}::<{}>()", patch.path("handler::server::common::schema_for_type"), arguments.text());
    Some(
        finding
            .help(format!("take a struct with named fields, or keep the old schema with `{setting}`"))
            .fix(patch.safe(with_argument(attribute, &setting))),
    )
}

/// The type that gives an alias, a newtype or a transparent struct its schema.
fn inner_type<'a>(model: &Model<'a>, outer: Node<'a>) -> Option<Node<'a>> {
    if outer.name() == "Box" {
        return outer.type_arguments().pop();
    }
    let item = model.own(outer.path()?)?;
    let is_wrapper = item.child(TUPLE_FIELD_LIST).is_some() || has_attribute(item, &["transparent"]);
    match item.kind() {
        TYPE_ALIAS => item.declared_type(),
        STRUCT if is_wrapper && is_plainly_derived(item) && item.fields().count() == 1 => {
            item.fields().next().filter(|&field| !has_attribute(field, &["with", "schema_with"]))?.declared_type()
        }
        _ => None,
    }
}

/// A struct with no field names. One with a single field has that field's schema.
fn is_unit_or_tuple(item: Node) -> bool {
    item.is(STRUCT) && item.child(RECORD_FIELD_LIST).is_none() && item.fields().count() != 1
}

fn is_plainly_derived(item: Node) -> bool {
    has_attribute(item, &["JsonSchema"]) && !has_attribute(item, &["extend", "transform", "with", "from", "try_from"])
}

fn has_attribute(item: Node, words: &[&str]) -> bool {
    item.children_of(ATTR).any(|attribute| attribute.mentions(words))
}
