//! The schemas of the tools that a project lists.

use crate::python::model::{Model, Value};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};

const INPUT: [&str; 2] = ["inputSchema", "input_schema"];
const OUTPUT: [&str; 2] = ["outputSchema", "output_schema"];

/// For each `Tool(...)` outside the tests, what it is given as its input schema, if that is written there.
pub fn input_schemas<'a>(model: &Model<'a>) -> Vec<Option<Node<'a>>> {
    let tools = model.constructions(Type::Tool).into_iter().filter(|&tool| !model.is_test(tool));
    tools.map(|tool| schema_given(tool, INPUT)).collect()
}

fn schema_given<'a>(tool: Node<'a>, spellings: [&str; 2]) -> Option<Node<'a>> {
    spellings.iter().find_map(|name| tool.keyword(name)?.value())
}

/// What the project gives its tools as output schemas, by keyword or as a key.
pub fn output_schemas<'a>(model: &Model<'a>) -> Vec<Node<'a>> {
    let keywords =
        OUTPUT.iter().flat_map(|name| model.named(name)).filter_map(|mention| mention.only(Kind::Keyword)?.value());
    let files = model.files.iter().filter(|file| file.text().contains(OUTPUT[0]));
    let items = files.flat_map(|file| file.all(Kind::Dict)).filter_map(|dict| dict.item(OUTPUT[0]));
    keywords.chain(items).filter(|&schema| !model.is_test(schema) && !schema.is(Kind::None)).collect()
}

/// Is it certain that this schema has a `type`? 2.x refuses the whole list of tools over one that has none.
pub fn has_type<'a>(model: &Model<'a>, schema: Node<'a>) -> bool {
    let is_typed = |value: &Value| value.literal().is_some_and(|dict| dict.item("type").is_some());
    let values = model.values(schema);
    ["model_json_schema", "schema"].contains(&schema.callee_name()) || !values.is_empty() && values.iter().all(is_typed)
}

/// Is this a `Tool(...)` all of whose schemas are sure to have a `type`?
pub fn is_typed_tool<'a>(model: &Model<'a>, tool: Node<'a>) -> bool {
    tool.is(Kind::Call)
        && model.constructed(tool) == Some(Type::Tool)
        && !tool.has_unpacked_arguments()
        && schema_given(tool, INPUT).is_some_and(|input| has_type(model, input))
        && schema_given(tool, OUTPUT).is_none_or(|output| has_type(model, output))
}

/// Is it certain that this schema has no `type`?
pub fn lacks_type(schema: Node) -> bool {
    let has_known_keys = schema.child(Role::Spread).is_none() && schema.items().all(|(key, _)| key.string().is_some());
    schema.is(Kind::Dict) && has_known_keys && schema.item("type").is_none()
}

/// May this schema refuse some arguments?
pub fn may_refuse<'a>(model: &Model<'a>, schema: Node<'a>) -> bool {
    let is_filled = |dict: Node, key| dict.item(key).is_some_and(|value| !["{}", "[]"].contains(&value.text()));
    let may_refuse =
        |value: &Value| value.literal().is_none_or(|dict| is_filled(dict, "properties") || is_filled(dict, "required"));
    model.values(schema).iter().any(may_refuse)
}
