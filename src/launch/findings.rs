//! `sse-client-config` and `relative-script-path`: servers in a client's configuration.

use super::client_config::Server;
use crate::finding::{Finding, Location};
use crate::protocol::VERSION;
use crate::rule::Rule;

const SCRIPT_EXTENSIONS: [&str; 6] = [".py", ".js", ".mjs", ".cjs", ".ts", ".sh"];
/// Their arguments are paths on another machine.
const REMOTE_COMMANDS: [&str; 5] = ["docker", "podman", "ssh", "wsl", "kubectl"];

pub fn check_server(server: &Server) -> impl Iterator<Item = Finding> + use<> {
    [sse(server), relative_path(server)].into_iter().flatten()
}

fn sse(server: &Server) -> Option<Finding> {
    let word = match &server.transport {
        Some(transport) if transport.text != "stdio" => {
            Some(transport).filter(|transport| transport.text.eq_ignore_ascii_case("sse"))
        }
        // A bridge such as `mcp-remote` takes the URL as an argument.
        _ => server.url.iter().chain(&server.words).find(|word| {
            let address = word.text.split('?').next().unwrap_or_default();
            address.starts_with("http") && address.trim_end_matches('/').ends_with("/sse")
        }),
    }?;
    let message = format!("this server is reached over HTTP+SSE, which is deprecated and cannot carry {VERSION}");
    let help = "once the server offers Streamable HTTP, use `\"type\": \"http\"` and its endpoint, usually `/mcp`";
    Some(Finding::warning(Rule::SseClientConfig, word.location.clone(), message).help(help))
}

fn relative_path(server: &Server) -> Option<Finding> {
    let (command, arguments) = server.words.split_first()?;
    let program = command.text.rsplit(['/', '\\']).next()?.trim_end_matches(".exe");
    let sets_directory = arguments.iter().any(|word| word.text.starts_with("--directory"));
    let runs_shell =
        arguments.iter().any(|word| ["-c", "-lc"].contains(&word.text.as_str()) || word.text.contains("&&"));
    // VS Code starts a server in the folder that holds `.vscode`.
    let is_for_vs_code = command.location.source.path().parent().is_some_and(|folder| folder.ends_with(".vscode"));
    let has_directory = server.has_working_directory || is_for_vs_code;
    if has_directory || runs_shell || sets_directory || REMOTE_COMMANDS.contains(&program) {
        return None;
    }
    let is_script = |text: &str| {
        let is_file = SCRIPT_EXTENSIONS
            .iter()
            .any(|extension| text.ends_with(extension) || text.contains(&format!("{extension}:")));
        is_file && !text.starts_with(['-', '@']) && !text.contains(['=', '{'])
    };
    let script = arguments.iter().find(|word| is_script(&word.text));
    let local_command = Some(command).filter(|command| command.text.contains(['/', '\\']));
    let path = script.into_iter().chain(local_command).find(|word| is_relative(&word.text))?;
    let message = "the host resolves this path from its own directory, which may not be this one";
    let help = "write the absolute path, or give uv the project's folder with `--directory`";
    Some(Finding::warning(Rule::RelativeScriptPath, first_part(&path.location), message).help(help))
}

/// A string may hold a whole command line, and reports show the place that is marked.
fn first_part(string: &Location) -> Location {
    let length = string.text().find(char::is_whitespace).unwrap_or(string.text().len());
    string.source.at(string.range.start..string.range.start + length)
}

/// On any system: not rooted, nor under a drive, a URL scheme, a variable or a placeholder.
fn is_relative(path: &str) -> bool {
    !path.starts_with(['/', '\\', '~', '%', '<', '{'])
        && !path.contains('$')
        && !path.contains(":/")
        && !path.contains(":\\")
}
