//! From a 401 to the authorization server.

use crate::run::{probe, probe_url};
use crate::servers::{Listening, mock, received};

const SIGNED_IN: [&str; 2] = ["--header", "Authorization: Bearer open-sesame"];

#[test]
fn sound_metadata_is_summed_up_wherever_it_may_stand() {
    for server in ["http oauth", "http oauth no-pointer", "http oauth openid"] {
        probe(&[], mock(server))
            .ends(2, &[])
            .says("pass credentials with `--header")
            .says("Client ID Metadata Documents yes, Dynamic Client Registration yes, `iss` yes");
    }
}

#[test]
fn each_gap_is_reported_even_to_a_user_who_is_signed_in() {
    let no_documents = "no-client_id_metadata_document_supported";
    for (faults, code, rule, words) in [
        (no_documents, 0, "oauth-registration", "Dynamic Client Registration alone"),
        (&format!("{no_documents} no-registration_endpoint"), 0, "oauth-registration", "registered beforehand"),
        ("no-authorization_response_iss_parameter_supported", 0, "oauth-iss", "`iss` no"),
        ("no-code_challenge_methods_supported", 1, "oauth-metadata", "clients refuse to sign in"),
        ("other-issuer", 1, "oauth-metadata", "gives its `issuer` as"),
        ("inner-resource", 1, "oauth-metadata", "gives its `resource` as http://backend.test/mcp"),
        ("no-issuer", 1, "oauth-metadata", "no `authorization_servers`"),
        ("no-issuer-metadata", 1, "oauth-metadata", "cannot be fetched"),
        ("no-resource-metadata", 1, "oauth-metadata", "no protected resource metadata"),
    ] {
        probe(&SIGNED_IN, mock(&format!("http oauth {faults}"))).ends(code, &[rule]).says(words);
    }
}

#[test]
fn a_server_with_a_fixed_key_makes_no_claim_to_oauth() {
    probe(&SIGNED_IN, mock("http oauth no-pointer no-resource-metadata")).ends(0, &[]);
}

#[test]
fn refused_credentials_are_not_shown_to_the_authorization_server() {
    let issuer = Listening::mock("");
    let server = Listening::with_environment(mock("http oauth"), [("MOCK_ISSUER", issuer.at(""))]);
    probe_url(&["--header", "Authorization: Bearer expired-token"], &server.url())
        .ends(2, &[])
        .says("the credentials were not accepted");
    assert!(!received(&issuer.folder).is_empty());
    assert!(!issuer.folder.read("received.jsonl").contains("expired-token"));
}
