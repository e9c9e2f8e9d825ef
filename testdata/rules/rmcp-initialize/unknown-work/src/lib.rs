use rmcp::service::NotificationContext;
use rmcp::{RoleServer, ServerHandler};

pub struct Notes {
    indexer: std::thread::Thread,
}

impl ServerHandler for Notes {
    async fn on_initialized(&self, _: NotificationContext<RoleServer>) { //~ rmcp-initialize
        self.indexer.unpark();
    }
}
