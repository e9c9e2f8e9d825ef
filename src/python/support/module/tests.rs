use super::*;
use crate::source::Source;

const EVERY_PART: &str = include_str!("../../../../testdata/stored/support-1/every_part.py");
const STORED: [&str; 4] = [
    EVERY_PART,
    include_str!("../../../../testdata/stored/support-1/settings.py"),
    include_str!("../../../../testdata/stored/support-1/settings_and_context.py"),
    include_str!("../../../../testdata/stored/support-1/settings_and_inner_server.py"),
];

fn parse(text: &str) -> File {
    File::parse(&Source::new("_mcp_compat.py", text)).unwrap()
}

fn edited_parts(from: &str, to: &str) -> Vec<Part> {
    assert!(EVERY_PART.contains(from), "{from}");
    Vec::from_iter(Module::read(&parse(&EVERY_PART.replacen(from, to, 1))).edited_parts)
}

#[test]
fn modules_of_format_1_are_read_whole_and_unedited() {
    let files = STORED.map(parse);
    let modules = files.each_ref().map(Module::read);
    let unknown = modules.each_ref().map(|module| {
        let expected = definitions::expected(&module.parts);
        let unknown = module.definitions.iter().filter(|definition| !has_expected_digest(definition, &expected));
        Vec::from_iter(unknown.map(|definition| (&definition.name, &definition.digest)))
    });
    for module in &modules {
        assert!(module.is_unedited(), "definitions with unknown digests: {unknown:?}");
        assert_eq!(module.parts, template::listed_parts(module.file.text()));
    }
    assert_eq!(Vec::from_iter(template::listed_parts(EVERY_PART)), Part::ALL);
}

#[test]
fn what_a_formatter_does_is_no_edit() {
    let broken_call =
        EVERY_PART.replace("jsonschema.validate(value, schema)", "jsonschema.validate(\nvalue,\nschema,\n)");
    let reformatted = broken_call.replace("\"tools/list\"", "'tools/list'").replace("    ", "\t");
    assert!(Module::read(&parse(&reformatted)).is_unedited());
}

#[test]
fn the_same_characters_in_another_order_are_an_edit() {
    let reworded = edited_parts("Error executing tool {name}: {cause}", "{name}: Error executing tool {cause}");
    assert!(reworded.contains(&Part::ToolErrors) && !reworded.contains(&Part::Settings));
    assert_eq!(edited_parts("validate(value, schema)", "validate(schema, value)"), [Part::CallTool]);
}

#[test]
fn brackets_comments_and_imports_can_be_edits() {
    assert_eq!(edited_parts("return result.content\n", "return result.content()\n"), [Part::LegacyResult]);
    assert_eq!(edited_parts("def _listable", "# Ask before changing.\ndef _listable"), [Part::ListTools]);
    assert_eq!(edited_parts("import json\n", "import orjson as json\n"), [Part::CallTool]);
    assert!(!Module::read(&parse(&format!("# Licence.\n{EVERY_PART}"))).is_unedited());
}

#[test]
fn an_edited_module_loses_only_the_definitions_of_other_parts() {
    let reworded = "{name}: Error executing tool {cause}";
    let file = parse(&EVERY_PART.replace("Error executing tool {name}: {cause}", reworded));
    let module = Module::read(&file);
    assert_eq!(module.edited_parts, [Part::HighLevel, Part::ToolErrors].into());
    let edits = module.reduced_to(&[Part::HighLevel, Part::ToolErrors, Part::RequestCtx].into()).unwrap();
    let mut edits = Vec::from_iter(edits.iter().map(|edit| (edit.location.range.clone(), edit.text.as_str())));
    edits.sort_by_key(|(range, _)| range.start);
    let reduced = parse(file.source.edited(edits).text());
    let names = Vec::from_iter(definitions::definitions(&reduced).into_iter().map(|definition| definition.name));
    assert_eq!(names, ["request_ctx", "MCPServer", "MCPServer.call_tool"]);
    assert!(reduced.text().contains(reworded) && !reduced.text().contains("import uvicorn"));
}
