//! An exchange as a few short lines, for a finding to show. Credentials are masked before anything is cut.

use serde_json::Value;

use super::exchange::{Exchange, Failure, Head, Request};
use super::target::Target;
use crate::protocol::{header, meta};
use crate::redaction::ELLIPSIS;
use crate::wording::counted;

const WIDTH: usize = 100;
const MAX_LINES: usize = 15;
const MAX_ITEMS: usize = 10;
const SHOWN_HEADERS: [&str; 6] = ["content-type", "mcp-session-id", "www-authenticate", "location", "server", "via"];

pub fn request(target: &Target, place: Option<&str>, request: &Request) -> String {
    let mut lines = Vec::new();
    if let Some(remote) = target.remote() {
        let anonymously = if request.anonymous && !remote.headers.is_empty() { " (without --header)" } else { "" };
        lines.push(format!("{} {}{anonymously}", request.verb, place.unwrap_or(&remote.url.shown_path())));
        lines.extend(request.headers.iter().map(|(name, value)| header_line(name, value)));
    }
    let mut body = target.secrets.mask_json(&request.body);
    if let Some(meta) = body.pointer_mut("/params/_meta").and_then(Value::as_object_mut) {
        // The same in every request, and long.
        meta.shift_remove(meta::CLIENT_INFO);
        meta.entry(meta::CAPABILITIES).and_modify(|capabilities| *capabilities = "…".into());
    }
    if !body.is_null() {
        lines.extend(json(&body, "/params/_meta"));
    }
    finished(target, lines)
}

/// `focus` is a JSON pointer to the part of the answer that must stay in view.
pub fn answer(target: &Target, exchange: &Exchange, focus: &str) -> String {
    let text = |text: &str| target.secrets.mask_output(text).lines().take(6).map(str::to_owned).collect::<Vec<_>>();
    let mut lines: Vec<String> = exchange.head.iter().flat_map(head).collect();
    lines.iter_mut().for_each(|line| *line = target.secrets.mask_output(line));
    lines.extend(exchange.other_messages.iter().take(2).map(|other| target.secrets.mask_json(other).to_string()));
    match &exchange.answer {
        Ok(message) => lines.extend(json(&target.secrets.mask_json(message), focus)),
        Err(Failure::Page(page)) => lines.extend(text(page)),
        Err(Failure::Malformed { text: line, .. }) => lines.extend(text(line)),
        Err(Failure::Exited(Some(status))) => lines.push(format!("(no answer; {status})")),
        Err(Failure::Unreachable(reason)) => lines.push(format!("({reason})")),
        Err(Failure::Oversized) => lines.push("(too large to show)".to_owned()),
        Err(_) if exchange.other_message_count == 0 => lines.push("(no answer)".to_owned()),
        Err(_) => lines.push(format!("({}, and no answer)", counted(exchange.other_message_count, "message"))),
    }
    let stderr = target.secrets.mask_output(exchange.stderr.trim());
    let room = MAX_LINES.saturating_sub(lines.len());
    let left_out = stderr.lines().count().saturating_sub(room);
    lines.extend(stderr.lines().skip(left_out).map(|line| format!("stderr: {line}")));
    finished(target, lines)
}

pub fn finished(target: &Target, lines: Vec<String>) -> String {
    let lines: Vec<_> = lines.iter().map(|line| one_line(&target.secrets.mask(line), 3 * WIDTH)).collect();
    lines.join("\n")
}

/// At most `limit` characters, with control characters spelt out.
pub fn one_line(text: &str, limit: usize) -> String {
    let spelt = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    let mut characters = text.chars();
    let start: String = characters.by_ref().take(limit).map(spelt).collect();
    if characters.next().is_some() { start + "…" } else { start }
}

fn head(head: &Head) -> Vec<String> {
    let reason = ureq::http::StatusCode::from_u16(head.status).ok().and_then(|status| status.canonical_reason());
    let headers = SHOWN_HEADERS.iter().filter_map(|name| Some(header_line(name, head.header(name)?)));
    [format!("{} {}", head.status, reason.unwrap_or_default())].into_iter().chain(headers).collect()
}

/// Whoever has a session's id can act in it, and a redirect may carry a key.
fn header_line(name: &str, value: &str) -> String {
    let is_hidden = name.eq_ignore_ascii_case(header::SESSION) || name == "location";
    format!("{name}: {}", if is_hidden { ELLIPSIS } else { value })
}

/// Opens only the containers on the way to `focus`, and shows the rest on a line each.
fn json(value: &Value, focus: &str) -> Vec<String> {
    let default = ["/error", "/result"].into_iter().find(|path| value.pointer(path).is_some()).unwrap_or_default();
    let path: Vec<&str> = if focus.is_empty() { default } else { focus }.split('/').skip(1).collect();
    let mut lines = Vec::new();
    write_value(value, &path, String::new(), 0, &mut lines);
    lines
}

/// `lead` is what stands before the value on its first line.
fn write_value(value: &Value, path: &[&str], lead: String, depth: usize, lines: &mut Vec<String>) {
    let flat = value.to_string();
    let (children, brackets): (Vec<(String, &Value)>, _) = match value {
        _ if lead.len() + flat.len() <= WIDTH => return lines.push(lead + &flat),
        Value::Object(fields) => (fields.iter().map(|(key, child)| (key.clone(), child)).collect(), ['{', '}']),
        Value::Array(items) => {
            (items.iter().enumerate().map(|(at, child)| (at.to_string(), child)).collect(), ['[', ']'])
        }
        _ => return lines.push(lead + &one_line(&flat, 2 * WIDTH)),
    };
    let indent = "  ".repeat(depth + 1);
    let mut line = format!("{lead}{}", brackets[0]);
    let shown = if path.is_empty() {
        MAX_ITEMS
    } else if value.is_array() {
        0
    } else {
        4
    };
    let mut is_eliding = false;
    for (index, (key, child)) in children.iter().enumerate() {
        let name = if value.is_object() { format!("{}: ", Value::from(key.as_str())) } else { String::new() };
        let comma = if index + 1 < children.len() { ", " } else { "" };
        if path.first() == Some(&key.as_str()) {
            write_value(child, &path[1..], std::mem::take(&mut line) + &name, depth + 1, lines);
            line = lines.pop().unwrap_or_default() + comma;
            is_eliding = false;
        } else if index < shown {
            let piece =
                format!("{name}{}{comma}", one_line(&child.to_string(), if path.is_empty() { 160 } else { 30 }));
            if line.len() + piece.len() > WIDTH {
                lines.push(std::mem::replace(&mut line, indent.clone()).trim_end().to_owned());
            }
            line += &piece;
        } else if !std::mem::replace(&mut is_eliding, true) {
            line += "… ";
        }
    }
    lines.push(format!("{}{}", line.trim_end(), brackets[1]));
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_long_answer_is_cut_around_its_focus() {
        let tools: Vec<_> = (0..500).map(|number| json!({"name": format!("tool_{number}")})).collect();
        let lines = json(&json!({"id": 1, "result": {"tools": tools}}), "/result/tools/321");
        assert_eq!(lines, [r#"{"id": 1, "result": {"tools": [… {"name":"tool_321"}, …]}}"#]);
    }
}
