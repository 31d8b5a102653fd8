//! `pull` and `push`.

use super::*;

#[test]
fn pull_edit_push_and_conflict_as_commands() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("live")).unwrap();
    let server = desk.serve("live");
    let url = &server.url;
    desk.expect(&format!("push ws {url}"), 2, "--yes");
    desk.expect(&format!("push ws {url} --yes"), 0, "creates it");
    desk.expect(&format!("pull {url} copy"), 0, "Pulled actions");
    desk.replace("copy/rules.json", "0.15", "0.2");
    desk.expect(&format!("push copy {url} --yes"), 0, "Sent rules to");
    desk.replace("ws/rules.json", "0.15", "0.1");
    desk.expect(
        &format!("push ws {url} --yes"),
        2,
        "changed since the last pull",
    );
    desk.expect(&format!("pull {url} ws"), 2, "--force");
    desk.expect(
        &format!("pull {url} ws --force"),
        0,
        "to ws:\nPulled rules.",
    );
    desk.expect("diff ws copy", 1, "gateway");
    assert!(desk.read("ws/rules.json").contains("percent > 0.2"));
}
