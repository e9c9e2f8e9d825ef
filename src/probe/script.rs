//! What the probe says when a server asks it something.

use serde_json::{Value, json};

use crate::protocol::method::{ELICIT, LIST_ROOTS, PING, SAMPLE};

#[derive(Default)]
pub struct Script {
    unused: Vec<Value>,
    /// Each question so far, less what differs between the eras.
    pub asked: Vec<Value>,
}

impl Script {
    pub fn new(answers: &[Value]) -> Self {
        Self { unused: answers.to_vec(), asked: Vec::new() }
    }

    /// The first unused answer of the right kind, or else the least that can be said. `None` for an unknown method.
    pub fn answer(&mut self, question: &Value) -> Option<Value> {
        let (method, params) = (question["method"].as_str()?, &question["params"]);
        let default = match method {
            PING => return Some(json!({})),
            ELICIT => json!({"action": "cancel"}),
            SAMPLE => json!({"role": "assistant", "model": "none", "content": {"type": "text", "text": "ok"}}),
            LIST_ROOTS => json!({"roots": []}),
            _ => return None,
        };
        let mut asked = json!({"method": method});
        for key in ["message", "requestedSchema", "url", "messages", "systemPrompt"] {
            if let Some(value) = params.get(key) {
                asked[key] = value.clone();
            }
        }
        self.asked.push(asked);
        let fitting = self.unused.iter().position(|answer| method_answered_by(answer) == Some(method));
        Some(fitting.map_or(default, |index| self.unused.remove(index)))
    }
}

pub fn method_answered_by(answer: &Value) -> Option<&'static str> {
    let kinds = [("action", ELICIT), ("role", SAMPLE), ("roots", LIST_ROOTS)];
    kinds.into_iter().find(|(key, _)| answer.get(key).is_some()).map(|(_, method)| method)
}
