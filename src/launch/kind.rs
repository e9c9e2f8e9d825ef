//! Which files may hold commands, told by their names.

use std::path::Path;

use crate::project::{lowercase_name, mentions_mcp};
use crate::source::Source;

const TEXT_EXTENSIONS: &[&str] = &[
    "bazel", "bzl", "cfg", "cjs", "command", "conf", "desktop", "env", "envrc", "example", "fish", "gradle", "groovy",
    "hcl", "in", "ini", "iss", "j2", "jinja", "jinja2", "js", "just", "mjs", "nix", "nu", "pip", "plist", "psm1", "rb",
    "sample", "service", "spec", "template", "tf", "tmpl", "tpl", "txt", "vbs", "xml",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A shell, PowerShell or batch script, or a file of shell recipes.
    Script,
    Dockerfile,
    /// A CI workflow or a Compose file.
    Workflow,
    /// The servers that an MCP client starts.
    ClientConfig,
    /// Any other JSON, YAML or TOML, in which commands are known by their shape.
    Data,
    /// Other configuration, which is only searched for words.
    Text,
    /// Written for a reader.
    Document,
}

pub fn is_launch_file(path: &Path) -> bool {
    Kind::of(path).is_some()
}

/// For a file that is known only by its extension. Our own reports and baselines quote old requirements.
pub fn may_concern_server(source: &Source) -> bool {
    let text = source.text();
    let is_document = Kind::by_extension(source.path()) == Some(Kind::Document);
    let is_our_output = || text.contains("\"rule\":") || (is_document && text.contains("mcp-migrate"));
    mentions_mcp(text.as_bytes()) && !is_our_output()
}

/// Can a fix change a command or a list of requirements in a file that is known only by its extension?
pub fn is_editable_text(path: &Path) -> bool {
    let is_list_or_script =
        path.extension().is_none_or(|extension| ["txt", "in", "pip"].iter().any(|list| extension == *list));
    let is_editable =
        Kind::by_extension(path).is_some_and(|kind| kind == Kind::Data || (kind == Kind::Text && is_list_or_script));
    is_editable && !path.iter().any(|part| part == ".git")
}

/// What a Python build writes from the manifest, and writes again at the next install.
fn is_build_metadata(path: &Path) -> bool {
    let mut extensions = path.ancestors().filter_map(Path::extension);
    path.ends_with("PKG-INFO") || extensions.any(|extension| extension == "dist-info" || extension == "egg-info")
}

impl Kind {
    /// For a file whose name says that it holds commands.
    pub fn of(path: &Path) -> Option<Self> {
        let name = lowercase_name(path);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        let folder = || path.parent().map(lowercase_name).unwrap_or_default();
        Some(match (stem, extension) {
            (_, "sh" | "bash" | "zsh" | "ksh" | "ps1" | "bat" | "cmd" | "mk")
            | ("makefile" | "justfile" | "procfile", "") => Self::Script,
            // Such a file may have `dockerfile` in its name without being one.
            (_, "dockerignore" | "md" | "png" | "svg" | "py" | "pyi" | "rs") => return None,
            (_, "yml" | "yaml")
                if is_workflow_name(stem) || ["workflows", ".circleci"].contains(&folder().as_str()) =>
            {
                Self::Workflow
            }
            _ if name.split(['.', '-', '_']).any(|word| ["dockerfile", "containerfile"].contains(&word)) => {
                Self::Dockerfile
            }
            (_, "json" | "jsonc") if is_client_config_name(stem) => Self::ClientConfig,
            (_, "example" | "sample") if stem.strip_suffix(".json").is_some_and(is_client_config_name) => {
                Self::ClientConfig
            }
            _ => return None,
        })
    }

    /// For any other text file. It is read with a project only if it mentions MCP.
    pub fn by_extension(path: &Path) -> Option<Self> {
        let name = lowercase_name(path);
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let kind = match extension {
            _ if name.starts_with("mcp-migrate") || name.contains("-lock.") => return None,
            // It is TypeScript's to edit.
            _ if name == "package.json" => Self::Text,
            "json" | "jsonc" | "yml" | "yaml" | "toml" => Self::Data,
            "md" | "mdx" | "rst" | "adoc" | "ipynb" => Self::Document,
            _ if name.starts_with("readme") || name.starts_with("llms") => Self::Document,
            _ if name.starts_with(".env") || TEXT_EXTENSIONS.contains(&extension) => Self::Text,
            "" => Self::Text,
            _ => return None,
        };
        (!is_build_metadata(path)).then_some(kind)
    }
}

fn is_workflow_name(stem: &str) -> bool {
    ["action", ".gitlab-ci", "azure-pipelines", "bitbucket-pipelines"].contains(&stem) || stem.contains("compose")
}

fn is_client_config_name(stem: &str) -> bool {
    let has = |words: &[&str]| words.iter().any(|word| stem.contains(word));
    stem.trim_end_matches(".example").rsplit('.').next() == Some("mcp")
        || (has(&["mcp", "claude"]) && has(&["config", "settings"]))
        || stem.replace('-', "_") == "mcp_servers"
}
