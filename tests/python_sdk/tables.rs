//! Holds the tables in `rules/python/` to what the two SDKs really offer.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::common::{Run, Scratch, files_in, repository, sdk};
use crate::harness::{new_python, old_python};

static OLD: LazyLock<Surface> = LazyLock::new(|| Surface::of(&old_python()));
static NEW: LazyLock<Surface> = LazyLock::new(|| Surface::of(&new_python()));

#[test]
fn every_public_name_of_1x_imports_after_the_fix_or_is_reported() {
    let project = Scratch::new([("names.py", OLD.imports())]);
    let findings = project.run(&["check", "--fix", "--output-format", "json"]).findings();
    let lines = findings.iter().filter(|it| it["severity"] == "error").map(|it| it["line"].to_string());
    // Each reported import must fail, and each other one must work.
    let script = format!(
        "import inspect, names
for function in [value for name, value in vars(names).items() if name.startswith('use_')]:
    code, first = inspect.getsourcelines(function)
    try:
        works = function() or True
    except ImportError:
        works = False
    assert works != any(first <= line < first + len(code) for line in [{}]), code",
        lines.collect::<Vec<_>>().join(", ")
    );
    sdk::succeed(Command::new(new_python()).args(["-c", &script]).current_dir(project.path()));
}

#[test]
fn no_public_name_of_2x_is_taken_for_an_old_one() {
    let findings = Scratch::new([("names.py", NEW.imports())]).run(&["check", "--output-format", "json"]).findings();
    assert_eq!(Vec::from_iter(findings.iter().filter(|it| it["severity"] == "error")), [] as [&Value; 0]);
}

#[test]
fn each_listed_path_is_in_one_generation_only() {
    let names = table("names");
    let tables = ["moved", "spelled_out", "removed"].into_iter().flat_map(|section| keys(&names[section]));
    for path in tables.chain(strings(&names["own_rule"])) {
        assert!(OLD.has(&path.replace("mcpserver", "fastmcp")), "1.x has no {path}");
        assert!(!NEW.has(path), "2.x has {path}");
    }
    for path in names["moved"].as_object().unwrap().values().filter_map(Value::as_str) {
        assert!(NEW.has(path), "2.x has no {path}");
    }
    for path in strings(&names["new"]).filter(|&path| path != "mcp_types") {
        assert!(NEW.has(path) && !OLD.has(path), "{path} is not new");
    }
}

#[test]
fn the_models_are_those_of_1x_and_their_fields_are_in_2x() {
    let written = Run::of(Command::new(old_python()).arg(repository().join("scripts/sdk_models.py"))).stdout;
    let kept = std::fs::read_to_string(repository().join("rules/python/models.toml")).unwrap();
    assert!(written.lines().eq(kept.lines()), "run scripts/sdk_models.py");
    let (models, added) = (table("models"), &table("types")["added_fields"]);
    for model in keys(&models) {
        let Some(class) = NEW.0["classes"].get(format!("mcp.types.{model}")) else { continue };
        let squeezed = |field: &str| field.replace('_', "").to_lowercase();
        let added = keys(added).filter(|&field| strings(&added[field]).any(|it| it == model));
        // Only the requests that could be tasks still have this one.
        let fields = |names: Vec<&str>| BTreeSet::from_iter(names.into_iter().filter(|&it| it != "task").map(squeezed));
        let expected = fields(keys(&models[model]).chain(added).collect());
        assert_eq!(fields(strings(&class["keywords"][""]).collect()), expected, "{model}");
    }
}

#[test]
fn each_listed_member_and_keyword_is_in_1x_only() {
    let tables = table("members");
    for (section, row) in ["members", "keywords"].into_iter().flat_map(|it| rows(&tables[it]).map(move |row| (it, row)))
    {
        let [of, name, methods, to] = ["of", "name", "method", "to"].map(|key| row[key].as_str().unwrap_or_default());
        for method in methods.split(' ').filter(|_| row["stored"] != true) {
            let has = |surface: &Surface, name: &str| {
                surface.classes(of).any(|class| {
                    let names = if section == "members" { &class["members"] } else { &class["keywords"][method] };
                    strings(names).any(|it| it == name)
                })
            };
            // The constructor of a `Context` takes what its private attributes hold.
            if (of, section, method) != ("Context", "keywords", "") {
                assert!(has(&OLD, name) && !has(&NEW, name), "{row}");
                assert!(to.is_empty() || has(&NEW, to), "{row}");
            }
        }
    }
}

#[test]
fn the_migration_guide_names_only_rules_that_exist() {
    let guide = std::fs::read_to_string(repository().join("docs/migration-guide.md")).unwrap();
    let cells = guide.lines().filter_map(|row| row.split(" | ").nth(1));
    let named: BTreeSet<_> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let pages = files_in(&repository().join("rules"));
    let is_rule = |name: &&str| pages.keys().any(|page| page.ends_with(format!("{name}.md")));
    assert!(named.contains("renamed-import"), "the rules are not in the second column");
    assert_eq!(Vec::from_iter(named.into_iter().filter(|name| !is_rule(name))), [] as [&str; 0]);
}

struct Surface(Value);

impl Surface {
    fn of(python: &Path) -> Self {
        let run = Run::of(Command::new(python).arg(repository().join("tests/python_sdk/surface.py")));
        Self(serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}", run.stderr)))
    }

    fn has(&self, path: &str) -> bool {
        let (holder, name) = path.rsplit_once('.').unwrap();
        let names = strings(&self.0["modules"][holder]["all"]).chain(strings(&self.0["classes"][holder]["members"]));
        self.0["modules"].get(path).is_some() || names.into_iter().any(|it| it == name)
    }

    /// By the type names of `types.toml`.
    fn classes<'a>(&'a self, type_name: &'a str) -> impl Iterator<Item = &'a Value> {
        let is_it = move |path: &str| match path.rsplit('.').next().unwrap() {
            "FastMCP" => type_name == "MCPServer",
            "ServerRequestContext" => type_name == "RequestContext",
            name => type_name == name,
        };
        keys(&self.0["classes"]).filter(move |path| is_it(path)).map(|path| &self.0["classes"][path])
    }

    /// A function for each public name, which imports it.
    fn imports(&self) -> String {
        let modules = keys(&self.0["modules"]);
        let names =
            modules.flat_map(|module| strings(&self.0["modules"][module]["public"]).map(move |it| (module, it)));
        let function = |(index, (module, name))| format!("def use_{index}():\n    from {module} import {name}\n\n\n");
        names.enumerate().map(function).collect()
    }
}

fn table(name: &str) -> Value {
    let text = std::fs::read_to_string(repository().join(format!("rules/python/{name}.toml"))).unwrap();
    toml::from_str(&text).unwrap()
}

fn keys(object: &Value) -> impl Iterator<Item = &str> {
    object.as_object().unwrap().keys().map(String::as_str)
}

fn rows(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    rows(list).filter_map(Value::as_str)
}
