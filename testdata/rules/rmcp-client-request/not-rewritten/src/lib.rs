use std::sync::Mutex;

use rmcp::model::ProtocolVersion;
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer, schemars, tool, tool_router};

#[derive(serde::Deserialize, schemars::JsonSchema)]
pub struct Sure {
    sure: bool,
}

rmcp::elicit_safe!(Sure);

pub struct Shelf {
    notes: Mutex<Vec<String>>,
}

#[tool_router]
impl Shelf {
    #[tool]
    async fn after_an_effect(&self, peer: Peer<RoleServer>) -> String {
        let note = self.take();
        let reply = peer.elicit::<Sure>("Sure?").await; //~ rmcp-client-request
        format!("{note:?} {}", reply.is_ok())
    }

    #[tool]
    async fn in_a_loop(&self, peer: Peer<RoleServer>) -> String {
        while peer.elicit::<Sure>("Sure?").await.is_err() {} //~ rmcp-client-request
        String::new()
    }

    #[tool]
    async fn with_a_second_question(&self, peer: Peer<RoleServer>) -> String {
        let first = peer.elicit::<Sure>("Sure?").await; //~ rmcp-client-request
        format!("{} {}", first.is_ok(), confirm(&peer).await)
    }

    #[tool]
    async fn called(&self, peer: Peer<RoleServer>) -> String {
        peer.elicit::<Sure>("Sure?").await.is_ok().to_string() //~ rmcp-client-request
    }

    #[tool]
    async fn for_old_clients(&self, context: RequestContext<RoleServer>) -> String {
        if is_new(&context) {
            return String::new();
        }
        context.peer.list_roots().await.ok();
        confirm(&context.peer).await.to_string()
    }

    async fn caller(&self, peer: Peer<RoleServer>) -> String {
        self.called(peer).await
    }

    fn take(&self) -> Option<String> {
        self.notes.lock().unwrap().pop()
    }
}

fn is_new(context: &RequestContext<RoleServer>) -> bool {
    context.protocol_version() >= Some(ProtocolVersion::V_2026_07_28)
}

async fn confirm(peer: &Peer<RoleServer>) -> bool {
    peer.elicit::<Sure>("Really?").await.is_ok() //~ rmcp-client-request
}

pub async fn from_a_pair(pair: (u8, Peer<RoleServer>)) -> bool {
    let (_, client) = pair;
    client.list_roots().await.is_ok() //~ rmcp-client-request
}
