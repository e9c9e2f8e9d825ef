//! `elicitation-schema`: a form may no longer have a list of any strings, or a field of several types.

use crate::finding::Finding;
use crate::python::model::Value;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

const PRIMITIVES: [&str; 4] = ["bool", "float", "int", "str"];

pub fn check(context: &Context) {
    let model = context.model;
    let questions = model
        .method_calls(Type::Context, "elicit")
        .into_iter()
        .chain(model.sdk_mentions("Elicit").into_iter().filter_map(Node::call));
    let schemas = model.values_of(questions.filter_map(|call| call.argument("schema", 1)));
    let classes =
        schemas.into_iter().filter_map(|schema| if let Value::Class(class) = schema { Some(class) } else { None });
    let mut fields: Vec<_> = classes.flat_map(|class| model.own_lineage(class)).flat_map(Node::body).collect();
    fields.sort_unstable();
    fields.dedup();
    // The project may spell the schema of a field out.
    for field in fields
        .into_iter()
        .filter(|field| field.is(Kind::Assign) && field.named_within("json_schema_extra").next().is_none())
    {
        let Some(annotation) = field.annotation() else { continue };
        let (message, help) = match alternatives(annotation)[..] {
            [only] if is_list_of_strings(only) => (
                "mcp 2 refuses a form with a list of any strings",
                "name the choices, as in `list[Literal[\"a\", \"b\"]]`, or ask for one `str`",
            ),
            ref several
                if several.len() > 1
                    && several
                        .iter()
                        .all(|&member| PRIMITIVES.contains(&member.name()) || is_list_of_strings(member)) =>
            {
                ("mcp 2 refuses a form with a field of several types", "choose one type")
            }
            _ => continue,
        };
        context.report(Finding::error(Rule::ElicitationSchema, annotation.location(), message).help(help));
    }
}

/// The members of a union, but for `None`.
fn alternatives(annotation: Node<'_>) -> Vec<Node<'_>> {
    match annotation.kind() {
        Kind::None => Vec::new(),
        Kind::Binary | Kind::Tuple => annotation.children().flat_map(alternatives).collect(),
        Kind::Subscript if annotation.object().is_some_and(|head| ["Optional", "Union"].contains(&head.name())) => {
            annotation.child(Role::Key).into_iter().flat_map(alternatives).collect()
        }
        _ => vec![annotation],
    }
}

fn is_list_of_strings(annotation: Node) -> bool {
    annotation.object().is_some_and(|head| ["List", "Sequence", "list"].contains(&head.name()))
        && annotation.child(Role::Key).is_some_and(|element| element.name() == "str")
}
