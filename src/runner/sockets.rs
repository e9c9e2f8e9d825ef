//! The addresses at which some processes listen. Only Linux tells, through `/proc`.

use std::collections::BTreeSet;
use std::fs;
use std::net::{IpAddr, SocketAddr};

const LISTENING: &str = "0A";

pub fn listening(processes: &[u32]) -> BTreeSet<SocketAddr> {
    let descriptors = processes.iter().flat_map(|id| fs::read_dir(format!("/proc/{id}/fd"))).flatten().flatten();
    let targets = descriptors.filter_map(|descriptor| fs::read_link(descriptor.path()).ok());
    let open = BTreeSet::from_iter(targets.map(|target| target.to_string_lossy().into_owned()));
    let tables = ["/proc/net/tcp", "/proc/net/tcp6"].map(|table| fs::read_to_string(table).unwrap_or_default());
    let address_if_ours = |row: &str| {
        let columns = Vec::from_iter(row.split_whitespace());
        let (local, state, inode) = (columns.get(1)?, columns.get(3)?, columns.get(9)?);
        (*state == LISTENING && open.contains(&format!("socket:[{inode}]"))).then(|| address(local))?
    };
    tables.iter().flat_map(|table| table.lines()).filter_map(address_if_ours).collect()
}

/// The kernel prints an address as 32-bit words in its own byte order.
fn address(column: &str) -> Option<SocketAddr> {
    let (host, port) = column.split_once(':')?;
    let mut bytes = Vec::new();
    for start in (0..host.len()).step_by(8) {
        bytes.extend(u32::from_str_radix(host.get(start..start + 8)?, 16).ok()?.to_ne_bytes());
    }
    let host = match <[u8; 4]>::try_from(&bytes[..]) {
        Ok(short) => IpAddr::from(short),
        Err(_) => IpAddr::from(<[u8; 16]>::try_from(bytes).ok()?),
    };
    Some(SocketAddr::new(host.to_canonical(), u16::from_str_radix(port, 16).ok()?))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn finds_the_sockets_of_just_these_processes() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        assert!(super::listening(&[std::process::id()]).contains(&listener.local_addr().unwrap()));
        assert!(super::listening(&[]).is_empty());
    }
}
