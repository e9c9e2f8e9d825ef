//! The dependencies in `go.mod` and MSBuild files.

use std::sync::Arc;

use crate::finding::{Location, Problem};
use crate::project::lowercase_name;
use crate::source::Source;
use crate::source::lines::lines;

pub struct Dependency {
    pub name: String,
    pub version: String,
    pub location: Location,
}

pub fn dependencies(source: &Arc<Source>) -> Result<Vec<Dependency>, Problem> {
    match lowercase_name(source.path()).as_str() {
        "go.mod" => Ok(go_dependencies(source)),
        _ => nuget_dependencies(source),
    }
}

fn go_dependencies(source: &Arc<Source>) -> Vec<Dependency> {
    let text = source.text();
    let mut dependencies = Vec::new();
    let mut block = "";
    for range in lines(text, 0..text.len()) {
        let (code, comment) = text[range.clone()].split_once("//").unwrap_or((&text[range.clone()], ""));
        let (verb, name, version) = match code.split_whitespace().collect::<Vec<_>>()[..] {
            [verb, "("] | [verb @ ")"] => {
                block = verb;
                continue;
            }
            [verb, name, version] => (verb, name, version),
            [name, version] => (block, name, version),
            _ => continue,
        };
        if verb == "require" && comment.trim() != "indirect" {
            let location =
                source.at(range.start + code.len() - code.trim_start().len()..range.start + code.trim_end().len());
            dependencies.push(Dependency {
                name: name.trim_matches('"').to_owned(),
                version: version.to_owned(),
                location,
            });
        }
    }
    dependencies
}

fn nuget_dependencies(source: &Arc<Source>) -> Result<Vec<Dependency>, Problem> {
    let document = roxmltree::Document::parse(source.text())
        .map_err(|error| Problem::new(source.path(), format!("not valid XML: {error}")))?;
    let property = |name: &str| document.descendants().find(|node| node.has_tag_name(name))?.text();
    let references =
        document.descendants().filter(|node| matches!(node.tag_name().name(), "PackageReference" | "PackageVersion"));
    let dependencies = references.filter_map(|node| {
        let value = |name: &str| {
            let attribute = node.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case(name));
            attribute
                .map(|attribute| attribute.value())
                .or_else(|| node.children().find(|child| child.has_tag_name(name))?.text())
        };
        // With central package management, the version is in `Directory.Packages.props`.
        let version = value("VersionOverride").or(value("Version")).unwrap_or_default().trim();
        let variable = version.strip_prefix("$(").and_then(|name| property(name.strip_suffix(')')?));
        let name = value("Include").or(value("Update"))?.to_owned();
        Some(Dependency { name, version: variable.unwrap_or(version).to_owned(), location: source.at(node.range()) })
    });
    Ok(dependencies.collect())
}
