//! What a server and a client refuse, on the loopback interface.

use parapet_tests::{Host, parapet};

use crate::commands::refusal;
use crate::level_file;

#[test]
fn a_level_that_has_lost_its_import_is_not_played() {
    let file = level_file("marker = [{ kind = 'start' }]\nimport = [{ file = 'gone.glb' }]");
    for command in ["play", "serve"] {
        assert!(
            refusal(parapet().arg(command).arg(file.path()))
                .contains("gone.glb. To hand a level on")
        );
    }
}

#[test]
fn a_server_tells_a_client_why_it_may_not_join_before_any_window_opens() {
    let mut host = Host::start(&["arena", "--secret", "rampart"]);
    let address = host.address.clone();
    let join = |arguments: &[&str]| {
        refusal(
            parapet()
                .args(["play", "--connect", &address])
                .args(arguments)
                .env("PARAPET_SECRET", "rampart"),
        )
    };
    for (arguments, reason) in [
        (&["tutorial"][..], "the server has a different level"),
        (
            &["arena", "--scale", "2"],
            "the server has a different level",
        ),
        (
            &["arena", "--profile", "tactical"],
            "the server has a different profile",
        ),
    ] {
        assert!(
            join(arguments).contains(reason) && host.next_line().contains(reason),
            "{arguments:?}"
        );
    }
    assert!(join(&["arena", "--secret", "wrong"]).contains("no answer from 127.0.0.1"));
    assert!(
        join(&["arena"]).contains("no display") && host.next_line().starts_with("Player 1 joined")
    );
    assert_eq!(host.next_line(), "Player 1 left");
    assert!(
        refusal(parapet().args(["serve", "arena", "--bind", &address]))
            .contains("can't use the address")
    );
}
