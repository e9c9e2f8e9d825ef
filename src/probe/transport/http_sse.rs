//! The HTTP+SSE transport of 2024-11-05: one stream of answers, whose first event names the URL for requests.

use std::sync::mpsc::Receiver;
use std::thread;
use std::time::Instant;

use super::http::Client;
use super::{Event, Transport, parse, queue, receive_by};
use crate::probe::exchange::{Failure, Request};

pub struct HttpSse {
    client: Client,
    inbox: Receiver<Result<Vec<u8>, Failure>>,
    refusal: Option<Failure>,
}

/// Why a URL gave no stream of this transport.
pub enum NoStream {
    /// With the status, 401 or 403.
    Unauthorized(u16),
    Other,
}

impl HttpSse {
    pub fn connect(mut client: Client, deadline: Instant) -> Result<Self, NoStream> {
        let (sender, inbox) = queue();
        let (status_sender, statuses) = queue();
        let listener = client.clone();
        thread::spawn(move || {
            let response = listener.stream(&Request::event_stream()).ok()?;
            status_sender.send(response.head.status).ok()?;
            let mut events = response.is_event_stream().then(|| response.events())?;
            let mut next = events.next_named("endpoint");
            while next.is_ok() {
                sender.send(next).ok()?;
                next = events.next_named("message");
            }
            sender.send(next).ok()
        });
        if let Ok(status @ (401 | 403)) = receive_by(&statuses, deadline) {
            return Err(NoStream::Unauthorized(status));
        }
        let Ok(Ok(endpoint)) = receive_by(&inbox, deadline) else { return Err(NoStream::Other) };
        let url = client.remote.url.join(String::from_utf8_lossy(&endpoint).trim()).map_err(|_| NoStream::Other)?;
        if url.origin() != client.remote.url.origin() {
            let reason = format!("it is an HTTP+SSE endpoint that takes its requests at {url}, another origin");
            return Ok(Self { client, inbox, refusal: Some(Failure::Unreachable(reason)) });
        }
        client.remote.url = url;
        Ok(Self { client, inbox, refusal: None })
    }
}

impl Transport for HttpSse {
    fn ask(&mut self, request: &Request) {
        self.tell(request);
    }

    fn tell(&mut self, message: &Request) {
        if self.refusal.is_some() {
            return;
        }
        self.refusal = match self.client.send(message) {
            Ok(response) if response.head.status / 100 == 2 => None,
            Ok(response) => Some(Failure::Unreachable(format!(
                "it is an HTTP+SSE endpoint whose URL for requests answers {}",
                response.head.status
            ))),
            Err(failure) => Some(failure),
        };
    }

    fn receive(&mut self, deadline: Instant) -> Event {
        if let Some(failure) = &self.refusal {
            return Event::Failed(failure.clone());
        }
        match receive_by(&self.inbox, deadline) {
            Ok(data) => data.map_or_else(Event::Failed, |data| parse(&data)),
            Err(_) => Event::Failed(Failure::Silent),
        }
    }
}
