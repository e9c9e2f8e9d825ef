//! A request that gets no usable answer, and output that is no answer at all.

use crate::finding::Finding;
use crate::probe::exchange::{Exchange, Failure};
use crate::probe::findings::Flaw;
use crate::probe::transcript::one_line;
use crate::probe::transport::{Noise, Stage};
use crate::probe::{Probe, Stop, size};
use crate::rule::Rule;
use crate::wording::counted;

pub fn check(probe: &Probe, exchange: &Exchange) -> Result<(), Stop> {
    let Err(failure) = &exchange.answer else { return Ok(()) };
    let (method, seconds) = (exchange.request.method(), probe.timeout.as_secs_f64());
    let flaw = match failure {
        Failure::Unreachable(reason) => return Err(Stop::Failed(format!("cannot be reached: {reason}"))),
        Failure::Silent if exchange.other_message_count > 0 => {
            let messages = counted(exchange.other_message_count, "other message");
            Flaw::error(Rule::NoAnswer, format!("`{method}` gets no answer in {seconds} s, only {messages}"))
        }
        Failure::Silent => {
            Flaw::error(Rule::NoAnswer, format!("`{method}` gets no answer in {seconds} s")).help(if probe.is_http() {
                "If the server is only slow, raise `--timeout`."
            } else {
                "If the server is only slow, raise `--timeout`. If it serves HTTP, start it and probe its URL."
            })
        }
        Failure::Ended => Flaw::error(Rule::NoAnswer, format!("the server hangs up without answering `{method}`")),
        Failure::Flooded => Flaw::error(
            Rule::NoAnswer,
            format!("the server floods the client with requests, and never answers `{method}`"),
        ),
        Failure::Exited(_) => exit(exchange, &format!("without answering `{method}`")),
        Failure::Oversized => {
            Flaw::error(Rule::OversizedAnswer, format!("the answer to `{method}` goes on past {}", size::LIMIT))
        }
        Failure::Malformed { reason, .. } => {
            Flaw::error(Rule::MalformedMessage, format!("the answer to `{method}` is malformed: {reason}"))
        }
        Failure::Page(_) => {
            let message = format!("`{method}` gets {} with no JSON-RPC message", exchange.outcome());
            Flaw::error(Rule::MalformedMessage, message)
        }
    };
    Err(probe.stop(exchange, flaw))
}

pub fn report_failed_start(probe: &Probe, exchange: &Exchange) -> Stop {
    probe.findings.add(exchange, exit(exchange, "as it starts"));
    let last_lines = exchange.stderr.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    let cause = last_lines.clone().find(|line| line.contains("Error")).or(last_lines.clone().next());
    let advice = if is_old_import(&exchange.stderr) { "; run `mcp-migrate check --fix` on its source" } else { "" };
    let cause = cause.map(|line| one_line(&probe.target.secrets.mask_output(line), 300));
    Stop::Failed(format!(
        "the server exits as it starts{}{advice}",
        cause.map(|line| format!(": {line}")).unwrap_or_default()
    ))
}

fn exit(exchange: &Exchange, when: &str) -> Flaw {
    let verb = if matches!(exchange.answer, Err(Failure::Exited(None))) { "closes stdout" } else { "exits" };
    let flaw = Flaw::error(Rule::ServerExit, format!("the server {verb} {when}"));
    if is_old_import(&exchange.stderr) {
        flaw.help("This is code for `mcp` 1.x, running on 2.x. Run `mcp-migrate check --fix` on its source.")
    } else {
        flaw
    }
}

/// Whether a traceback ends the way that code for `mcp` 1.x fails on 2.x.
fn is_old_import(stderr: &str) -> bool {
    const SIGNS: [&str; 10] = [
        "No module named 'mcp.server.fastmcp",
        "No module named 'mcp.server.websocket",
        "No module named 'mcp.shared.",
        "cannot import name 'FastMCP' from 'mcp",
        "cannot import name 'McpError' from 'mcp",
        "cannot import name 'RequestContext' from 'mcp",
        "cannot import name 'request_ctx' from 'mcp",
        "cannot import name 'streamablehttp_client' from 'mcp",
        "'Server' object has no attribute 'list_",
        "'Server' object has no attribute 'call_tool",
    ];
    SIGNS.iter().any(|sign| stderr.contains(sign))
}

const ONLY_ON_EXIT: &str = "as it exits";

/// Does this report output that a client meets while it still waits for answers?
pub fn is_noise_among_messages(finding: &Finding) -> bool {
    finding.rule == Rule::StdoutNoise && !finding.message.ends_with(ONLY_ON_EXIT)
}

pub fn report_noise(probe: &Probe, Noise { lines, samples, start }: Noise) {
    if !probe.findings.has(Rule::StdoutNoise) {
        let when = match start {
            Stage::BeforeFirstMessage => "starting before its first message",
            Stage::Serving => "after start-up",
            Stage::Exiting => ONLY_ON_EXIT,
        };
        let message = format!("the server writes {} of other output to stdout, {when}", counted(lines, "line"));
        let samples = samples.into_iter().map(|line| if line.is_empty() { "(an empty line)".to_owned() } else { line });
        let help = "Clients read each line of stdout as a message. Send logs and banners to stderr.";
        probe.findings.add_output(samples.collect(), Flaw::error(Rule::StdoutNoise, message).help(help));
    }
}
