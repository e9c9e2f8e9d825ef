//! A real nginx in front of a server on the Python SDK 2.x, and the proxy that the environment names.

use std::fs::File;
use std::net::TcpStream;
use std::process::Command;
use std::thread;
use std::time::Duration;

use crate::common::is_missing;
use crate::run::{Probed, probe_url};
use crate::servers::{Listening, python_2, received, scratch};

/// `listening` goes after the address, and `directives` after `proxy_pass`.
fn start_nginx(server: &Listening, listening: &str, directives: &str) -> Listening {
    let (reserved, folder) = (Listening::mock("closed"), scratch());
    let scratch_paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path .;"));
    let configuration = format!(
        "daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            access_log off; {}
            server {{ listen 127.0.0.1:{} {listening}; location / {{ proxy_pass {}; {directives} }} }}
        }}",
        scratch_paths.concat(),
        reserved.port,
        server.at("")
    );
    folder.write("nginx.conf", configuration);
    let mut nginx = Command::new("nginx");
    nginx.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder.path());
    let process = nginx.stderr(File::create(folder.path().join("stderr")).unwrap()).spawn().unwrap();
    let mut nginx = Listening { port: reserved.port, folder, process };
    while TcpStream::connect(("127.0.0.1", nginx.port)).is_err() {
        assert!(nginx.process.try_wait().unwrap().is_none(), "{}", nginx.folder.read("stderr"));
        thread::sleep(Duration::from_millis(10));
    }
    nginx
}

fn probe_through_nginx(server: &Listening, directives: &str) -> Probed {
    probe_url(&[], &start_nginx(server, "", directives).url())
}

#[test]
fn the_proxy_is_blamed_only_for_what_it_does() {
    if is_missing("nginx", "the probe through a proxy") {
        return;
    }
    let server = Listening::start(python_2("migrated.py", "http"));
    let through = |directives| probe_through_nginx(&server, directives);
    through("").ends(0, &[]).speaks("both");
    through(r#"proxy_set_header Mcp-Method "";"#)
        .ends(1, &["dropped-header"])
        .says("over `Mcp-Method`: a proxy or gateway is likely dropping")
        .says("nginx: remove `proxy_set_header");
    through(r#"proxy_set_header Mcp-Name "";"#).ends(1, &["dropped-header"]).says("over `Mcp-Name`");
    through(r#"proxy_set_header MCP-Protocol-Version "";"#)
        .ends(1, &["legacy-only"])
        .says("a proxy or gateway is likely dropping `MCP-Protocol-Version`");
    through("proxy_set_header Host library.test;").ends(1, &["refused-host"]).says("allowed_hosts");
    probe_through_nginx(&Listening::mock("closed"), "").ends(2, &[]).says("a proxy answers, but cannot reach");
}

/// The mock stands for the proxy, so the server's name is never looked up.
#[test]
fn plain_http_is_forwarded_to_the_proxy_for_its_scheme() {
    let (proxy, other, folder) = (Listening::mock("any-host"), Listening::mock(""), scratch());
    let mut command = folder.command(&["probe", "--output-format", "json", "http://library.test/mcp"]);
    command.env("http_proxy", proxy.at("").replace("//", "//me:pw@")).env("https_proxy", other.at(""));
    Probed::of(crate::common::Run::of(command.env("no_proxy", "a.test, b.test"))).ends(0, &[]).speaks("both");
    let first = &received(&proxy.folder)[0];
    assert_eq!(first["path"], "http://library.test/mcp");
    assert_eq!(first["headers"]["Proxy-Authorization"], "Basic bWU6cHc=");
    assert!(received(&other.folder).is_empty());
}

/// Other systems take their roots from a store that a test should not touch.
#[cfg(target_os = "linux")]
#[test]
fn tls_is_spoken_only_to_a_server_that_is_trusted() {
    if ["nginx", "openssl"].iter().any(|program| is_missing(program, "the probe over TLS")) {
        return;
    }
    let (server, folder) = (Listening::mock(""), scratch());
    let [key, certificate] = ["key.pem", "certificate.pem"].map(|name| folder.path().join(name));
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE -keyout key.pem -out certificate.pem";
    crate::common::sdk::succeed(Command::new("openssl").args(request.split(' ')).current_dir(folder.path()));
    let nginx = start_nginx(&server, &format!("ssl; ssl_certificate {certificate:?}; ssl_certificate_key {key:?}"), "");
    let url = nginx.url().replace("http:", "https:");
    probe_url(&[], &url).ends(2, &[]).says("certificate");
    let mut trusting = folder.command(&["probe", "--output-format", "json", &url]);
    Probed::of(crate::common::Run::of(trusting.env("SSL_CERT_FILE", certificate))).ends(0, &[]).speaks("both");
}
