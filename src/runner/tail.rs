//! The end of what a program writes, kept in bounded memory.

use std::collections::VecDeque;
use std::io::Read;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

pub struct Tail {
    bytes: Arc<Mutex<VecDeque<u8>>>,
    capacity: usize,
    /// Disconnects when the stream ends.
    is_open: Receiver<()>,
}

impl Tail {
    /// Reads the stream on a thread of its own, and keeps the last `capacity` bytes.
    pub fn of(mut stream: impl Read + Send + 'static, capacity: usize) -> Self {
        let bytes = Arc::new(Mutex::new(VecDeque::new()));
        let shared_bytes = Arc::clone(&bytes);
        let (held_until_end, is_open) = mpsc::channel();
        thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = stream.read(&mut chunk) {
                let mut bytes = shared_bytes.lock().unwrap_or_else(PoisonError::into_inner);
                bytes.extend(&chunk[..length]);
                let excess = bytes.len().saturating_sub(capacity);
                bytes.drain(..excess);
            }
            drop(held_until_end);
        });
        Self { bytes, capacity, is_open }
    }

    pub fn wait_for_end(&self, limit: Duration) {
        let _ = self.is_open.recv_timeout(limit);
    }

    pub fn text(&self) -> String {
        let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        let text = String::from_utf8_lossy(bytes.make_contiguous()).into_owned();
        if bytes.len() < self.capacity {
            return text;
        }
        // A first word that was cut may be the end of a credential, which could no longer be recognised.
        text.trim_start_matches(|character: char| !character.is_whitespace()).to_owned()
    }
}
