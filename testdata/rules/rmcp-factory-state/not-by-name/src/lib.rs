use std::sync::{Mutex, OnceLock};

use rmcp::ServerHandler;
use rmcp::transport::StreamableHttpService;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;

type Service<Handler> = StreamableHttpService<Handler, LocalSessionManager>;

#[derive(Default)]
pub struct Login {
    token: Mutex<String>,
}

impl Login {
    fn sign_in(&self, token: String) {
        *self.token.lock().unwrap() = token;
    }
}

impl ServerHandler for Login {}

pub fn with_a_token() -> Service<Login> {
    let factory = || Ok(Login::default()); //~ rmcp-factory-state
    Service::new(factory, Default::default(), Default::default())
}

#[derive(Default)]
pub struct Dictionary {
    words: OnceLock<Vec<String>>,
}

impl Dictionary {
    fn words(&self) -> &[String] {
        self.words.get_or_init(Vec::new)
    }
}

impl ServerHandler for Dictionary {}

pub fn filled_on_first_use() -> Service<Dictionary> {
    let factory = || Ok(Dictionary::default()); //~ rmcp-factory-state
    Service::new(factory, Default::default(), Default::default())
}

pub fn of_an_unknown_caller<Handler: ServerHandler>(make: fn() -> Handler) -> Service<Handler> {
    let factory = move || Ok(make()); //~ rmcp-factory-state
    Service::new(factory, Default::default(), Default::default())
}
