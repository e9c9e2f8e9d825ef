//! The text of the support module, cut down to the parts that a project uses.

use std::collections::BTreeSet;

use crate::python::sdk::support_file::HEADER;

/// A section runs from one marker to the next, and is kept if its condition holds: `a|b&c` is `a`, or `b` and `c`.
const TEMPLATE: &str = include_str!("../../../rules/python/support.py");
const MARKER: &str = "# part: ";

const HEADER_WIDTH: usize = 88;

macro_rules! parts {
    ($($(#[$doc:meta])* $part:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Part { $($(#[$doc])* $part,)* }

        impl Part {
            pub const ALL: &[Part] = &[$(Part::$part,)*];

            /// As the markers and the header spell it. A part that is one member of `Server` has that member's name.
            pub fn name(self) -> &'static str {
                match self { $(Part::$part => $name,)* }
            }
        }
    };
}

parts! {
    /// The class `MCPServer`, with nothing added.
    HighLevel "high_level",
    ToolErrors "tool_errors",
    ResourceErrors "resource_errors",
    PromptErrors "prompt_errors",
    GetContext "get_context",
    Settings "settings",
    MountPath "mount_path",
    StaticResourceContext "static_resource_context",
    /// `_lowlevel_server` is a support `Server`, whose decorators are parts of their own.
    InnerServer "inner_server",
    /// The class `Server`, with `request_context`.
    LowLevel "low_level",
    ListTools "list_tools",
    CallTool "call_tool",
    ListResources "list_resources",
    ListResourceTemplates "list_resource_templates",
    ReadResource "read_resource",
    SubscribeResource "subscribe_resource",
    UnsubscribeResource "unsubscribe_resource",
    ListPrompts "list_prompts",
    GetPrompt "get_prompt",
    Completion "completion",
    SetLoggingLevel "set_logging_level",
    ProgressNotification "progress_notification",
    RequestHandlers "request_handlers",
    NotificationHandlers "notification_handlers",
    /// 2026-07-28 clients are told what the `InitializationOptions` say.
    Identity "identity",
    /// 2026-07-28 clients are told of the experimental capabilities too.
    Experimental "experimental",
    /// The variable alone: `LowLevel`, `GetContext` and `InnerServer` set it.
    RequestCtx "request_ctx",
    /// Every support module of the project has the same variable.
    SharedRequestCtx "shared_request_ctx",
    OnEventLoop "on_event_loop",
    LegacyResult "legacy_result",
    HttpClient "streamablehttp_client",
    ConnectedSession "create_connected_server_and_client_session",
}

impl Part {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|part| part.name() == name)
    }

    /// The name to import.
    pub fn export(self) -> &'static str {
        match self {
            Self::RequestCtx | Self::OnEventLoop | Self::LegacyResult => self.name(),
            Self::SharedRequestCtx => "request_ctx",
            Self::HttpClient | Self::ConnectedSession => self.name(),
            _ if self < Self::LowLevel => "MCPServer",
            _ => "Server",
        }
    }

    /// The lowest 2.x minor version that the part runs on.
    pub fn floor(self) -> u64 {
        match self {
            Self::Settings | Self::MountPath => 2,
            Self::ToolErrors | Self::ResourceErrors | Self::PromptErrors => 1,
            _ => 0,
        }
    }

    /// Every other part that this one's code refers to.
    fn needs(self) -> &'static [Self] {
        match (self, self.export()) {
            (Self::MountPath, _) => &[Self::HighLevel, Self::Settings],
            (Self::GetContext, _) => &[Self::HighLevel, Self::RequestCtx],
            (Self::InnerServer, _) => &[Self::HighLevel, Self::LowLevel, Self::RequestCtx],
            (Self::Experimental, _) => &[Self::Identity, Self::LowLevel, Self::RequestCtx],
            (Self::SharedRequestCtx, _) => &[Self::RequestCtx],
            (_, "MCPServer") => &[Self::HighLevel],
            (_, "Server") => &[Self::LowLevel, Self::RequestCtx],
            _ => &[],
        }
    }
}

pub fn parts_of(text: &str) -> BTreeSet<Part> {
    let header = text.lines().skip_while(|line| !line.starts_with(HEADER)).take_while(|line| line.starts_with('#'));
    header.flat_map(|line| line.split([' ', ','])).filter_map(Part::named).collect()
}

pub fn render(wanted: &BTreeSet<Part>) -> String {
    let mut parts: BTreeSet<Part> = wanted.iter().flat_map(|part| part.needs()).chain(wanted).copied().collect();
    // There, `call_tool` checks arguments against the high-level server's list.
    parts.extend((parts.contains(&Part::InnerServer) && parts.contains(&Part::CallTool)).then_some(Part::ListTools));
    let (head, sections) = TEMPLATE.split_at(TEMPLATE.find(MARKER).expect("the template has parts"));
    let (docstring, imports) = head.split_at(head.find("import base64").expect("the template has imports"));
    let body = chosen_sections(sections, &parts);
    let body = body.trim_start();
    let gap = if ["class ", "def ", "async ", "@"].iter().any(|start| body.starts_with(start)) { "\n" } else { "" };
    format!("{}\n{docstring}{}\n{gap}{body}", header(&parts), used_imports(imports, body))
}

fn header(parts: &BTreeSet<Part>) -> String {
    let mut lines = vec![HEADER.to_owned()];
    for part in parts {
        match lines[1..].last_mut() {
            Some(line) if line.len() + 1 + part.name().len() <= HEADER_WIDTH => *line += &format!(" {}", part.name()),
            _ => lines.push(format!("# {}", part.name())),
        }
    }
    lines.join("\n")
}

/// The blank lines before a marker belong to the section that it starts.
fn chosen_sections(sections: &str, parts: &BTreeSet<Part>) -> String {
    let has = |name| parts.contains(&Part::named(name).expect("markers name parts"));
    let (mut body, mut blank_lines, mut is_kept) = (String::new(), 0, false);
    for line in sections.lines() {
        if line.is_empty() {
            blank_lines += 1;
        } else if let Some(condition) = line.trim_start().strip_prefix(MARKER) {
            is_kept = condition.split('|').any(|all| all.split('&').all(has));
        } else {
            if is_kept {
                body.extend(["\n".repeat(blank_lines).as_str(), line, "\n"]);
            }
            blank_lines = 0;
        }
    }
    body
}

fn used_imports(imports: &str, body: &str) -> String {
    let used = global_names(body);
    let is_used = |path: &str| path.split(['.', ' ']).next().is_some_and(|name| used.contains(name));
    let groups = imports.split("\n\n").map(|group| -> String {
        let kept = group.lines().filter_map(|line| match line.split_once(" import ") {
            Some((module, names)) => {
                let names: Vec<_> = names.split(", ").filter(|name| is_used(name)).collect();
                (!names.is_empty()).then(|| format!("{module} import {}\n", names.join(", ")))
            }
            None => line.strip_prefix("import ").is_some_and(is_used).then(|| format!("{line}\n")),
        });
        kept.collect()
    });
    groups.filter(|group| !group.is_empty()).collect::<Vec<_>>().join("\n")
}

/// The first name of each dotted path, outside docstrings, comments and strings.
fn global_names(body: &str) -> BTreeSet<&str> {
    let lines = body.split("\"\"\"").step_by(2).flat_map(str::lines);
    let code = lines.filter_map(|line| line.split('#').next()).flat_map(|line| line.split('"').step_by(2));
    let paths = code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.'));
    paths.filter_map(|path| path.split('.').next()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::python::sdk::support_file::is_support_file;

    #[test]
    fn a_written_module_names_its_parts() {
        for &part in Part::ALL {
            let text = render(&BTreeSet::from([part]));
            assert!(is_support_file(&text) && !text.contains(MARKER), "{text}");
            assert!(parts_of(&text).contains(&part));
            assert_eq!(render(&parts_of(&text.replace('\n', "\r\n"))), text);
        }
        let all = Part::ALL.iter().copied().collect();
        assert_eq!(parts_of(&render(&all)), all);
    }

    #[test]
    #[ignore = "needs ruff; .ci/run runs it"]
    fn every_pair_of_parts_satisfies_ruff() {
        let folder = tempfile::tempdir().unwrap();
        for (first, second) in Part::ALL.iter().flat_map(|a| Part::ALL.iter().map(move |b| (*a, *b))) {
            let name = format!("{}_{}.py", first.min(second).name(), first.max(second).name());
            std::fs::write(folder.path().join(name), render(&BTreeSet::from([first, second]))).unwrap();
        }
        for action in [&["check"][..], &["format", "--diff"]] {
            let config = concat!(env!("CARGO_MANIFEST_DIR"), "/pyproject.toml");
            let mut ruff = std::process::Command::new("ruff");
            assert!(ruff.args(action).args(["--config", config]).current_dir(&folder).status().unwrap().success());
        }
    }

    #[test]
    fn the_first_format_is_still_read() {
        let stored = "# Written by mcp-migrate (format 1), and yours to edit. Parts:\n# high_level\n# tool_errors\n";
        assert_eq!(parts_of(stored), BTreeSet::from([Part::HighLevel, Part::ToolErrors]));
    }

    #[test]
    fn a_module_of_the_same_name_is_not_ours() {
        let own = "# settings that mcp-migrate left\nclass Server: ...\n";
        assert!(!is_support_file(own) && parts_of(own).is_empty());
    }
}
