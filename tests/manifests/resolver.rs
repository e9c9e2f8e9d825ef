//! The tables of packages and floors, held to the released packages and a real resolver.

use std::collections::BTreeMap;
use std::process::Command;

use rayon::prelude::*;
use serde_json::Value;

use super::*;

const NEW_SDK: &str = "mcp>=2,<3";
const NEW_FASTMCP: &str = "fastmcp>=4,<5";

fn uv(args: &[&str]) -> Command {
    let mut command = Command::new(common::sdk::python(&["uv"]));
    command.args(["-m", "uv", "pip"]).args(args).args(["--quiet", "--only-binary", ":all:"]);
    command
}

/// The version of each package, or `None` if there is no solution. On Windows, which alone has `pywin32`.
fn resolve(requirements: &[String], options: &[&str]) -> Option<BTreeMap<String, String>> {
    let folder = Scratch::new([("wanted.in", requirements.join("\n"))]);
    let mut command = uv(&["compile", "wanted.in", "--no-header", "--no-annotate"]);
    command.args(["--python-version", "3.11", "--python-platform", "windows"]).args(options);
    let run = Run::of(command.current_dir(folder.path()));
    assert!(run.code == 0 || run.stderr.contains("No solution found"), "{run:#?}");
    let pins = run.stdout.lines().filter_map(|line| line.split_once("=="));
    (run.code == 0).then(|| pins.map(|(name, version)| (name.to_owned(), version.to_owned())).collect())
}

fn resolves(requirements: [&str; 2]) -> bool {
    resolve(&requirements.map(str::to_owned), &[]).is_some()
}

fn rows(name: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(common::repository().join("rules/requirements/packages.toml")).unwrap();
    toml::from_str::<Value>(&text).unwrap()[name].as_array().unwrap().clone()
}

#[test]
fn each_floor_resolves_and_the_release_before_it_does_not() {
    for row in rows("floors") {
        let extra = row["extra"].as_str().map(|extra| format!("[{extra}]")).unwrap_or_default();
        let of_mcp = format!("mcp{extra}>=2.{},<3", row["minor"].as_u64().unwrap_or(0));
        let sdk = if row["of"] == "fastmcp" { NEW_FASTMCP } else { &of_mcp };
        let bounds = |operator: &str| {
            let oldest = row["oldest"].as_object().unwrap().iter();
            Vec::from_iter(oldest.map(|(package, floor)| format!("{package}{operator}{}", floor.as_str().unwrap())))
        };
        assert!(resolve(&[bounds("=="), vec![sdk.to_owned()]].concat(), &[]).is_some(), "{row}");
        let mut below = bounds("<");
        // No release of it before the floor has a wheel for this Python.
        below.retain(|bound| !bound.starts_with("pyyaml"));
        resolve(&below, &["--no-deps"]).unwrap().par_iter().for_each(|(package, version)| {
            assert!(!resolves([sdk, &format!("{package}=={version}")]), "{sdk} takes {package} {version}");
        });
    }
}

#[test]
fn dropped_packages_came_with_the_old_sdk_and_install_beside_the_new() {
    let installed_by = |requirement: &str| resolve(&[requirement.to_owned()], &[]).unwrap();
    let [old_sdk, new_sdk] = ["mcp[ws]==1.30.0", common::sdk::MCP_2].map(installed_by);
    let [fastmcp_2, fastmcp_3, fastmcp_4] = ["fastmcp==2.14.7", "fastmcp==3.4.17", "fastmcp==4.2.11"].map(installed_by);
    let dropped = rows("dropped");
    let mut requirements = vec![NEW_FASTMCP.to_owned()];
    for row in &dropped {
        let package = row["package"].as_str().unwrap();
        let (last_with_it, first_without) = match row["last_fastmcp"].as_u64() {
            None => (&old_sdk, &new_sdk),
            Some(2) => (&fastmcp_2, &fastmcp_3),
            Some(_) => (&fastmcp_3, &fastmcp_4),
        };
        assert!(last_with_it.contains_key(package) && !first_without.contains_key(package), "{package}");
        let is_said_to_stay = row["brought_by"].as_array().is_some_and(|others| others.contains(&"fastmcp".into()));
        assert_eq!(fastmcp_4.contains_key(package), is_said_to_stay, "{package}");
        requirements.push(format!("{package}{}", row["specifier"].as_str().unwrap()));
    }
    for package in old_sdk.keys().filter(|package| !new_sdk.contains_key(*package)) {
        assert!(dropped.iter().any(|row| row["package"] == **package), "{package} has no row");
    }
    assert!(resolve(&requirements, &[]).is_some());
}

#[test]
fn a_library_that_is_said_to_cap_the_sdk_does() {
    rows("libraries").par_iter().filter(|row| row["capped"].is_string()).for_each(|row| {
        let capped = format!("{}{}", row["package"].as_str().unwrap(), row["capped"].as_str().unwrap());
        let (package, newest) = resolve(&[capped], &["--no-deps"]).unwrap().pop_first().unwrap();
        assert!(!resolves([NEW_SDK, &format!("{package}=={newest}")]), "{package}");
    });
}

#[test]
fn the_table_of_new_names_is_what_the_releases_added() {
    let releases = Scratch::new([("releases.txt", "")]);
    let python = common::sdk::python(&["uv"]);
    let mut script = Command::new(&python);
    script.arg(common::repository().join("scripts/python_floors.py")).current_dir(releases.path());
    for minor in ["0", "1", "2", "3", "4"] {
        let mut install = uv(&["install", "--no-deps", "--python-version", "3.11", "--target", minor]);
        install.args(["mcp", "mcp-types"].map(|package| format!("{package}==2.{minor}.0")));
        common::sdk::succeed(install.current_dir(releases.path()));
        script.arg(format!("{minor}={minor}"));
    }
    let table = std::fs::read_to_string(common::repository().join("rules/python/floors.toml")).unwrap();
    assert_eq!(Vec::from_iter(Run::of(&mut script).stdout.lines()), Vec::from_iter(table.lines()));
}
