//! Streamable HTTP: a POST for each message, answered with JSON or with a stream.

use std::sync::mpsc::{Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::http::{Client, Response};
use super::{Event, Transport, is_message, parse, queue, receive_by};
use crate::probe::exchange::{Failure, Head, Request};

/// Some servers hold back the head of a stream until its first event.
const SIDE_CHANNEL_WAIT: Duration = Duration::from_secs(1);

pub struct Streamable {
    client: Client,
    /// Counts requests, to tell the current one's events from those of one that was abandoned.
    current: u64,
    sender: SyncSender<(Origin, Received)>,
    inbox: Receiver<(Origin, Received)>,
    head: Option<Head>,
    /// The server has let a timeout pass, and is not given another to waste on a goodbye.
    is_stuck: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Request(u64),
    SideChannel,
}

enum Received {
    Head(Head),
    Data(Vec<u8>),
    Body(Vec<u8>),
    Failed(Failure),
}

impl Streamable {
    pub fn new(client: Client) -> Self {
        let (sender, inbox) = queue();
        Self { client, current: 0, sender, inbox, head: None, is_stuck: false }
    }

    /// A body is owed to be a message only where the server says that it succeeded and sent JSON.
    fn read_body(&self, body: &[u8]) -> Event {
        if self.head.as_ref().is_some_and(|head| head.status == 200 && head.has_type("application/json")) {
            return parse(body);
        }
        match serde_json::from_slice(body) {
            Ok(message) if is_message(&message) => Event::Message(message),
            _ => Event::Failed(Failure::Page(String::from_utf8_lossy(body).into_owned())),
        }
    }
}

impl Transport for Streamable {
    fn ask(&mut self, request: &Request) {
        self.current += 1;
        self.head = None;
        let (client, request, sender) = (self.client.clone(), request.clone(), self.sender.clone());
        let origin = Origin::Request(self.current);
        thread::spawn(move || {
            let deliver = |received| sender.send((origin, received)).map_err(|_| Failure::Ended);
            client
                .send(&request)
                .and_then(|response| relay(response, deliver))
                .or_else(|failure| deliver(Received::Failed(failure)))
        });
    }

    fn tell(&mut self, message: &Request) {
        // A message that is lost shows as a failure of the request that depends on it.
        self.is_stuck = self.is_stuck || matches!(self.client.send(message), Err(Failure::Silent));
    }

    fn receive(&mut self, deadline: Instant) -> Event {
        while let Ok((origin, received)) = receive_by(&self.inbox, deadline) {
            return match received {
                Received::Data(data) if origin == Origin::SideChannel => parse(&data),
                _ if origin != Origin::Request(self.current) => continue,
                Received::Head(head) => Event::Head(self.head.insert(head).clone()),
                Received::Data(data) => parse(&data),
                Received::Body(body) => self.read_body(&body),
                Received::Failed(failure) => Event::Failed(failure),
            };
        }
        self.is_stuck = true;
        Event::Failed(Failure::Silent)
    }

    fn open_side_channel(&mut self, request: &Request) {
        let (client, request, sender) = (self.client.clone(), request.clone(), self.sender.clone());
        let (opened, opening) = queue();
        thread::spawn(move || {
            let response = client.stream(&request);
            let _ = opened.send(());
            relay(response?, |received| sender.send((Origin::SideChannel, received)).map_err(|_| Failure::Ended))
        });
        let _ = opening.recv_timeout(SIDE_CHANNEL_WAIT);
    }
}

fn relay(response: Response, deliver: impl Fn(Received) -> Result<(), Failure>) -> Result<(), Failure> {
    deliver(Received::Head(response.head.clone()))?;
    if !response.is_event_stream() {
        deliver(Received::Body(response.bytes()?))?;
        return Err(Failure::Ended);
    }
    let mut events = response.events();
    loop {
        deliver(Received::Data(events.next_named("message")?))?;
    }
}
