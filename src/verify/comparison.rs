//! Records the old server, and holds the new one to that recording.

use std::cell::RefCell;
use std::collections::BTreeSet;

use serde_json::json;

use super::entry::{self, Start};
use super::serving::{self, Reach, Running};
use super::side::Side;
use super::{Server, Verified, differences};
use crate::finding::{Finding, Problem, Severity};
use crate::probe::{self, Difference, Endpoint, Plan, Probed, Recording, Target, Task};
use crate::rule::Rule;

/// The probe finds these with requests that no correct client sends, so they do not decide whether a migration works.
const REFUSAL_RULES: [Rule; 6] = [
    Rule::UncheckedMeta,
    Rule::UncheckedVersion,
    Rule::UncheckedHeader,
    Rule::UnknownMethod,
    Rule::MissingResource,
    Rule::ReservedErrorCode,
];

pub struct Recorded {
    pub recording: Recording,
    start: Start,
    reach: Reach,
    /// The faults that the old server had too.
    findings: Vec<Finding>,
}

/// `checked` is what `check` says of the new version.
pub fn run(old: &Side, new: &Side, checked: &[Finding], verified: &mut Verified) -> Result<(), Problem> {
    let Recorded { recording, start, reach, findings: old_findings } = record(old, verified)?;
    let (new_start, new_reach) = entry::find_again(new, old, &start)?;
    (new.context.request.progress)("Asking the new version");
    let mut probed = interview(new, &new_start, &new_reach, Task::Compare(&recording))?;

    probed.differences.extend(address_change(&reach, &new_reach));
    let is_http = new_reach != Reach::Stdio;
    differences::report(old, &probed.differences, is_http, checked, verified)?;
    for mut finding in probed.findings.into_iter().filter(|finding| finding.rule != Rule::ChangedAnswer) {
        let is_as_before = old_findings.iter().any(|old| old.rule == finding.rule && old.message == finding.message);
        if REFUSAL_RULES.contains(&finding.rule) || (is_as_before && !probe::is_noise_among_messages(&finding)) {
            finding.severity = Severity::Warning;
        }
        verified.findings.push(finding);
    }
    if !probed.is_complete {
        verified.notes.push("The comparison stopped early, so more may differ.".to_owned());
    }
    verified.notes.extend(recording.unstable_note());
    let transports = &old.context.subject.inventory.transports;
    if transports.contains("stdio") && transports.len() > 1 {
        let (used, other) = if is_http { ("HTTP", "stdio") } else { ("stdio", "HTTP") };
        verified
            .notes
            .push(format!("Only {used} was compared. For {other}, give the command that serves it after `--`."));
    }
    let tools = BTreeSet::from_iter(recording.tools().filter_map(|tool| tool["name"].as_str()));
    let is_called = |tool: &&&str| old.context.calls.iter().any(|call| call.name == **tool);
    verified.facts.server = Some(Server {
        command: new_start.label,
        transport: if is_http { "http" } else { "stdio" },
        compared: recording.contents(),
        clients: probed.server.versions,
        tools: tools.len(),
        tools_called: tools.iter().filter(is_called).count(),
    });
    Ok(())
}

pub fn record(old: &Side, verified: &mut Verified) -> Result<Recorded, Problem> {
    let (start, reach) = entry::find(old)?;
    (old.context.request.progress)("Asking the old version");
    let probed = interview(old, &start, &reach, Task::Record)?;
    let Some(recording) = probed.recording else {
        verified.findings.extend(probed.findings);
        return Err(old
            .context
            .problem("the old version does not answer every request, so there is nothing to compare with"));
    };
    for call in old.context.calls.iter().filter(|call| !recording.tools().any(|tool| tool["name"] == call.name)) {
        verified.notes.push(format!("`--calls` names `{}`, a tool that the server does not list.", call.name));
    }
    Ok(Recorded { recording, start, reach, findings: probed.findings })
}

fn interview(side: &Side, start: &Start, reach: &Reach, task: Task) -> Result<Probed, Problem> {
    let request = side.context.request;
    let launch = side.command(&start.words, &start.variables);
    let secrets = serving::secrets_for(side, start);
    let mut target = match reach {
        Reach::Stdio => Target { name: String::new(), endpoint: Endpoint::Stdio(launch.clone()), secrets },
        Reach::Http { url, .. } => {
            serving::http_target(side, url, secrets).map_err(|reason| side.context.problem(&reason))?
        }
    };
    target.name = format!("{} ({})", start.label, side.name);

    let running = RefCell::new(None);
    let restart = || {
        running.take();
        side.checkout.reset().map_err(|error| format!("cannot reset the copy: {error}"))?;
        if let Reach::Http { url, .. } = reach {
            let started = Running::listening_at(&launch, url, request.timeout);
            running.replace(Some(
                started.map_err(|cause| format!("`{}` {}", start.label, target.secrets.mask_output(&cause)))?,
            ));
        }
        Ok(())
    };
    let failed = |cause: &str| side.context.problem(&format!("the {} version cannot be asked: {cause}", side.name));
    restart().map_err(|cause: String| failed(&cause))?;
    let plan = Plan { task, calls: &side.context.calls, timeout: request.timeout, restart: Some(&restart) };
    let probed = probe::run(&target, plan);
    let output = running.take().map(|running| target.secrets.mask_output(&running.output())).unwrap_or_default();
    match &probed.failure {
        Some(failure) if output.is_empty() => Err(failed(failure)),
        Some(failure) => Err(failed(&format!("{failure}; its output ends with{output}"))),
        None => Ok(probed),
    }
}

/// Clients are configured with the old address, and a lost `host` or `port` setting changes it without a word.
fn address_change(old: &Reach, new: &Reach) -> Option<Difference> {
    let shown = |reach: &Reach| match reach {
        Reach::Stdio => json!("stdio"),
        Reach::Http { url, bound } => {
            let path = Target::http(url).ok().and_then(|target| Some(target.remote()?.url.shown_path()));
            json!(format!("{}{}", bound.map(|bound| bound.to_string()).unwrap_or_default(), path.unwrap_or_default()))
        }
    };
    (old != new).then(|| Difference::for_all_clients("address", shown(old), shown(new)))
}
