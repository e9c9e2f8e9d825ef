//! Ends a process together with those that it started. Errors are ignored: they mean that a process is already gone.

use std::thread;
use std::time::{Duration, Instant};

pub use system::Descendants;

/// Repeats an attempt until it gives a value, or the limit has passed.
pub fn poll<T>(limit: Duration, mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + limit;
    loop {
        match attempt() {
            None if Instant::now() < deadline => thread::sleep(Duration::from_millis(5)),
            outcome => return outcome,
        }
    }
}

#[cfg(unix)]
mod system {
    use std::fs;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::time::Duration;

    use nix::sys::signal::{Signal, kill, killpg};
    use nix::sys::wait::waitpid;
    use nix::unistd::Pid;

    /// Wrappers such as `docker run` pass SIGTERM on, which SIGKILL gives them no time for.
    const TIME_TO_TERMINATE: Duration = Duration::from_millis(500);

    pub struct Descendants {
        /// Children that this process had from the shell that it replaced. They are left alone.
        inherited_children: Vec<Pid>,
    }

    impl Descendants {
        pub fn track(command: &mut Command) -> Self {
            command.process_group(0);
            // A descendant that leaves the group becomes our child when its parent dies.
            #[cfg(target_os = "linux")]
            let _ = nix::sys::prctl::set_child_subreaper(true);
            Self { inherited_children: own_children() }
        }

        pub fn end_with(self, mut leader: Child) {
            let group = Pid::from_raw(leader.id().cast_signed());
            let _ = killpg(group, Signal::SIGTERM);
            super::poll(TIME_TO_TERMINATE, || leader.try_wait().ok()?);
            let _ = killpg(group, Signal::SIGKILL);
            let _ = leader.kill().and_then(|()| leader.wait());
            // Each orphan that dies hands its own children to us.
            while let Some(orphan) = self.children().find(|&child| kill(child, Signal::SIGKILL).is_ok()) {
                let _ = waitpid(orphan, None);
            }
        }

        /// The started process is among them.
        pub fn ids(&self) -> Vec<u32> {
            let all = Vec::from_iter(processes());
            let mut found = Vec::from_iter(self.children());
            let mut done = 0;
            while let Some(&ancestor) = found.get(done) {
                found.extend(all.iter().filter(|&&(_, parent)| parent == ancestor).map(|&(process, _)| process));
                done += 1;
            }
            found.into_iter().map(|process| process.as_raw().cast_unsigned()).collect()
        }

        fn children(&self) -> impl Iterator<Item = Pid> {
            own_children().into_iter().filter(|child| !self.inherited_children.contains(child))
        }
    }

    fn own_children() -> Vec<Pid> {
        processes().filter(|&(_, parent)| parent == Pid::this()).map(|(process, _)| process).collect()
    }

    /// Each process with its parent. Empty where there is no `/proc`.
    fn processes() -> impl Iterator<Item = (Pid, Pid)> {
        fs::read_dir("/proc").into_iter().flatten().filter_map(|entry| {
            let entry = entry.ok()?;
            let id = entry.file_name().to_str()?.parse().ok()?;
            let status = fs::read_to_string(entry.path().join("status")).ok()?;
            let parent = status.lines().find_map(|line| line.strip_prefix("PPid:"))?;
            Some((Pid::from_raw(id), Pid::from_raw(parent.trim().parse().ok()?)))
        })
    }
}

#[cfg(windows)]
mod system {
    use std::process::{Child, Command};

    pub struct Descendants;

    impl Descendants {
        pub fn track(_command: &mut Command) -> Self {
            Self
        }

        pub fn ids(&self) -> Vec<u32> {
            Vec::new()
        }

        pub fn end_with(self, mut leader: Child) {
            let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &leader.id().to_string()]).output();
            let _ = leader.kill().and_then(|()| leader.wait());
        }
    }
}
