//! Client code that checks its own results, before and after `--fix`.

use crate::common::Scratch;
use crate::harness::Subject;

#[test]
fn a_client_in_memory_reads_the_same_results() {
    Subject::named("client-in-memory").assert_passes_after_fix();
}

#[test]
fn questions_in_methods_loops_and_shared_helpers_reach_clients_of_both_eras() {
    Subject::named("questions-replayed").assert_passes_after_fix();
}

#[test]
fn a_client_over_http_sends_the_same_headers() {
    Subject::named("client-http").assert_passes_after_fix();
}

#[test]
fn a_test_that_goes_around_the_servers_call_tool_is_warned() {
    let test = "import pytest
from mcp.server.fastmcp import FastMCP

shelf = FastMCP('shelf')

@shelf.tool()
async def find(title: str) -> str:
    raise KeyError(title)

async def test_missing():
    with pytest.raises(KeyError):
        await find('Ulysses')
    with pytest.raises(Exception, match='Ulysses'):
        await shelf._tool_manager.call_tool('find', {'title': 'Ulysses'})
    with pytest.raises(Exception):
        await shelf._tool_manager.call_tool('find', {'title': 'Ulysses'})
";
    let run = Scratch::new([("test_shelf.py", test)]).run(&["check", "--fix", "--output-format", "json"]);
    assert_eq!(run.findings().iter().filter(|it| it["rule"] == "outdated-assertion").count(), 1, "{}", run.stdout);
}

#[test]
fn stubs_and_patches_that_miss_the_support_module_are_warned() {
    let server = "from mcp.server import Server

server = Server('shelf')

@server.list_tools()
async def tools():
    return []
";
    let test = "import sys
from unittest.mock import MagicMock, patch

sys.modules['mcp'] = MagicMock()
patch('mcp.server.Server')
patch('mcp.server.lowlevel.Server.request_context')
patch('mcp.server.Server.run')
";
    let project = Scratch::new([("server.py", server), ("test_server.py", test)]);
    let findings = project.run(&["check", "--fix", "--output-format", "json"]).findings();
    let lines = findings.iter().filter(|it| it["rule"] == "incomplete-stub").filter_map(|it| it["line"].as_u64());
    assert_eq!(Vec::from_iter(lines), [4, 5, 6]);
}
