//! A running program, with everything that it starts.

use std::collections::BTreeSet;
use std::io;
use std::net::SocketAddr;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::descendants::{Descendants, poll};
use super::{Launch, sockets};

const INTERRUPTED: i32 = 130;

/// Global, so that the signal handler can end it.
static RUNNING: Mutex<Option<(Child, Descendants)>> = Mutex::new(None);

/// Dropping this ends the program and its descendants.
pub struct Process(());

pub struct Pipes {
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
}

pub fn stop_on_interrupt() -> io::Result<()> {
    ctrlc::set_handler(|| {
        // Held until the exit, so that no other program starts.
        let mut running = running();
        stop(&mut running);
        std::process::exit(INTERRUPTED);
    })
    .map_err(io::Error::other)
}

impl Process {
    pub fn start(launch: &Launch) -> io::Result<(Self, Pipes)> {
        let mut command = Command::new(&launch.program);
        command.args(&launch.arguments).envs(&launch.environment);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(folder) = &launch.folder {
            command.current_dir(folder);
        }
        let mut running = running();
        assert!(running.is_none(), "one program runs at a time");
        let descendants = Descendants::track(&mut command);
        let mut child = command.spawn()?;
        let pipes = Pipes {
            stdin: child.stdin.take().expect("stdin is piped"),
            stdout: child.stdout.take().expect("stdout is piped"),
            stderr: child.stderr.take().expect("stderr is piped"),
        };
        *running = Some((child, descendants));
        Ok((Self(()), pipes))
    }

    /// A launcher that exits with success may have left the real server on the same pipes.
    pub fn has_failed(&self) -> bool {
        self.wait(Duration::ZERO).is_some_and(|status| !status.success())
    }

    /// Where it and its descendants take TCP connections. Empty on other systems than Linux.
    pub fn listening_addresses(&self) -> BTreeSet<SocketAddr> {
        let processes = running().as_ref().map(|(_, descendants)| descendants.ids()).unwrap_or_default();
        sockets::listening(&processes)
    }

    /// `None` if it still runs after the limit.
    pub fn wait(&self, limit: Duration) -> Option<ExitStatus> {
        poll(limit, || {
            let mut running = running();
            let (child, _) = running.as_mut()?;
            child.try_wait().ok()?
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        stop(&mut running());
    }
}

fn running() -> MutexGuard<'static, Option<(Child, Descendants)>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn stop(running: &mut Option<(Child, Descendants)>) {
    if let Some((child, descendants)) = running.take() {
        descendants.end_with(child);
    }
}
