//! `HTTP_PROXY`, `HTTPS_PROXY`, `ALL_PROXY` and `NO_PROXY`, with the meaning that other clients give them.

use std::net::IpAddr;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ureq::config::{Config, ConfigBuilder};
use ureq::http::Uri;
use ureq::typestate::AgentScope;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{Buffers, ConnectionDetails, Connector, DefaultConnector, NextTimeout, Transport};
use ureq::{Agent, Proxy, ProxyProtocol};

use crate::probe::url::Url;

/// An agent that reaches the URL's origin, through a proxy if the environment names one for it.
pub fn agent_for(url: &Url, config: ConfigBuilder<AgentScope>) -> Result<Agent, String> {
    Ok(match proxy_for(url)? {
        // Many proxies allow a tunnel only to port 443, and ureq knows no other way.
        Some(proxy) if !url.is_secure() && proxy.protocol() == ProxyProtocol::Http => {
            let connector = DefaultConnector::new().chain(Forwarding::new(url, &proxy));
            Agent::with_parts(config.proxy(None).build(), connector, ResolveToProxy(proxy.uri().clone()))
        }
        proxy => config.proxy(proxy).build().new_agent(),
    })
}

fn proxy_for(url: &Url) -> Result<Option<Proxy>, String> {
    if url.is_loopback() || variable("NO_PROXY").is_some_and(|exempt| is_exempt(url, &exempt)) {
        return Ok(None);
    }
    let names = [if url.is_secure() { "HTTPS_PROXY" } else { "HTTP_PROXY" }, "ALL_PROXY"];
    let Some((name, address)) = names.into_iter().find_map(|name| Some((name, variable(name)?))) else {
        return Ok(None);
    };
    let is_supported = |proxy: &Proxy| matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https);
    let proxy = Proxy::new(&address).ok().filter(is_supported);
    proxy.map(Some).ok_or_else(|| format!("`{name}` is not the URL of an HTTP or HTTPS proxy"))
}

/// The name in lower case comes first.
fn variable(name: &str) -> Option<String> {
    let value = std::env::var(name.to_lowercase()).or_else(|_| std::env::var(name)).ok()?;
    Some(value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn is_exempt(url: &Url, no_proxy: &str) -> bool {
    let host = url.host().trim_matches(['[', ']']).to_ascii_lowercase();
    let port_suffix = format!(":{}", url.port());
    no_proxy.to_ascii_lowercase().split([',', ' ']).filter(|entry| !entry.is_empty()).any(|entry| {
        let name = entry.strip_suffix(&port_suffix).unwrap_or(entry).trim_matches(['[', ']']);
        let domain = name.trim_start_matches(['*', '.']);
        entry == "*"
            || host == domain
            || host.ends_with(&format!(".{domain}"))
            || is_in_network(&host, entry) == Some(true)
    })
}

/// `None` unless these are an address and a network such as `10.0.0.0/8`.
fn is_in_network(host: &str, network: &str) -> Option<bool> {
    let (base, prefix_length) = network.split_once('/')?;
    let shared_bits = match (host.parse().ok()?, base.parse().ok()?) {
        (IpAddr::V4(host), IpAddr::V4(base)) => (host.to_bits() ^ base.to_bits()).leading_zeros(),
        (IpAddr::V6(host), IpAddr::V6(base)) => (host.to_bits() ^ base.to_bits()).leading_zeros(),
        _ => return None,
    };
    Some(shared_bits >= prefix_length.parse().ok()?)
}

#[derive(Debug)]
struct ResolveToProxy(Uri);

impl Resolver for ResolveToProxy {
    fn resolve(&self, _: &Uri, config: &Config, timeout: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
        DefaultResolver::default().resolve(&self.0, config, timeout)
    }
}

/// Turns a request into one that a proxy forwards: `POST /mcp` becomes `POST http://host/mcp`.
#[derive(Clone, Debug)]
struct Forwarding {
    origin: String,
    /// A whole header line, or nothing.
    authorization: String,
}

impl Forwarding {
    fn new(url: &Url, proxy: &Proxy) -> Self {
        let authorization = proxy.username().map(|user| {
            let credentials = BASE64_STANDARD.encode(format!("{user}:{}", proxy.password().unwrap_or_default()));
            format!("Proxy-Authorization: Basic {credentials}\r\n")
        });
        Self { origin: url.origin(), authorization: authorization.unwrap_or_default() }
    }

    fn rewrite(&self, head: &[u8]) -> Vec<u8> {
        let path_start = memchr::memchr(b' ', head).map_or(0, |space| space + 1);
        let line_end = memchr::memchr(b'\n', head).map_or(head.len(), |newline| newline + 1);
        let (method, path, headers) = (&head[..path_start], &head[path_start..line_end], &head[line_end..]);
        [method, self.origin.as_bytes(), path, self.authorization.as_bytes(), headers].concat()
    }
}

impl Connector<Box<dyn Transport>> for Forwarding {
    type Out = ForwardedConnection;

    fn connect(
        &self,
        _: &ConnectionDetails,
        chained: Option<Box<dyn Transport>>,
    ) -> Result<Option<Self::Out>, ureq::Error> {
        Ok(chained.map(|inner| ForwardedConnection { inner, pending: Some(self.clone()) }))
    }
}

/// Carries one request.
#[derive(Debug)]
struct ForwardedConnection {
    inner: Box<dyn Transport>,
    /// `None` once the request's first line is sent.
    pending: Option<Forwarding>,
}

impl Transport for ForwardedConnection {
    fn buffers(&mut self) -> &mut dyn Buffers {
        self.inner.buffers()
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), ureq::Error> {
        let Some(forwarding) = self.pending.take() else { return self.inner.transmit_output(amount, timeout) };
        let output = self.inner.buffers().output();
        let head = forwarding.rewrite(&output[..amount]);
        for chunk in head.chunks(output.len()) {
            self.inner.buffers().output()[..chunk.len()].copy_from_slice(chunk);
            self.inner.transmit_output(chunk.len(), timeout)?;
        }
        Ok(())
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, ureq::Error> {
        self.inner.await_input(timeout)
    }

    fn is_open(&mut self) -> bool {
        self.inner.is_open()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_names_hosts_domains_ports_and_networks() {
        let exempts = |url, list| is_exempt(&Url::parse(url).unwrap(), list);
        for list in ["*", "a.test, MCP.example.test", "example.test", ".example.test", "mcp.example.test:80"] {
            assert!(exempts("http://mcp.example.test/mcp", list), "{list}");
        }
        for list in ["", "ample.test", "mcp.example.test:8080", "10.0.0.0/8"] {
            assert!(!exempts("http://mcp.example.test/mcp", list), "{list}");
        }
        assert!(exempts("http://192.0.2.7/", "192.0.2.0/24") && !exempts("http://192.0.3.7/", "192.0.2.0/24"));
    }
}
