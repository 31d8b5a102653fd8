//! What `--help` says.

use super::Desk;

/// A command's flags are added last, so a doc comment on their type would replace its summary.
#[test]
fn each_command_has_the_summary_that_the_list_of_commands_gives_it() {
    let desk = Desk::new();
    let overview = desk.run("--help").1;
    let listed = overview.lines().skip_while(|line| *line != "Commands:");
    let commands: Vec<_> = (listed.skip(1))
        .map_while(|line| line.trim().split_once(' '))
        .filter(|(name, _)| *name != "help")
        .collect();
    assert!(commands.iter().any(|(name, _)| *name == "push"));
    for (name, summary) in commands {
        let help = desk.run(&format!("{name} --help")).1;
        assert_eq!(help.lines().next(), Some(summary.trim()), "{name}");
    }
}
