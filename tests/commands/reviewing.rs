//! `diff`, `prove` and `plan`.

use super::*;

#[test]
fn test_and_diff_show_what_a_change_does() {
    let desk = Desk::new();
    for arguments in [
        "init -q",
        "add .",
        "-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm first",
    ] {
        assert!(
            Command::new("git")
                .current_dir(desk.path(""))
                .args(arguments.split(' '))
                .status()
                .unwrap()
                .success()
        );
    }
    desk.expect("diff ws --rev HEAD", 0, "No verdict changes");
    desk.expect("diff ws --rev nonsense", 2, "nonsense");
    desk.replace("ws/rules.json", "0.15", "0.2");
    desk.replace("ws/scenarios.json", "20% goes", "<20%> & goes");
    desk.expect(
        "diff ws --rev HEAD --markdown",
        1,
        "ApproveOrder, discount over 15% up to 20%: FLAG becomes PASS",
    );
    desk.expect(
        "test ws --junit out.xml",
        1,
        "expected verdict FLAG, got PASS",
    );
    assert!(desk.read("out.xml").contains(
        "name=\"&lt;20%&gt; &amp; goes to finance\" classname=\"sales\">\n            <failure"
    ));
    std::fs::remove_file(desk.path("ws/scenarios.json")).unwrap();
    desk.expect("test ws", 1, "no scenarios");
}
