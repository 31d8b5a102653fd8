//! Runs the `console` blocks of the manual, and compares what they print with what the page shows.
//!
//! A command starts with `$ `, and must exit with 0 unless it ends in `# exits N`. In the output under it, `…` stands
//! for any text. If a page shows no output, any will do.

use std::fs;
use std::path::Path;

use regex::Regex;

use super::links::{files_in, pages, project};
use super::{Desk, Server};

/// Where the pages say that `serve` listens. The tests take a free port instead.
const SHOWN_ADDRESS: &str = "http://127.0.0.1:9621";

struct Step {
    command: String,
    status: i32,
    output: String,
}

fn steps(page: &Path) -> Vec<Step> {
    let text = fs::read_to_string(page).unwrap().replace("\\\n", "");
    let blocks = (text.split("\n```")).filter_map(|it| it.strip_prefix("console"));
    let step = |text: &str| {
        let (line, output) = text.split_once('\n').unwrap_or((text, "…"));
        let (command, status) = line.split_once(" # exits ").unwrap_or((line, "0"));
        Step {
            command: command.trim().into(),
            status: status.parse().unwrap(),
            output: output.into(),
        }
    };
    (blocks.flat_map(|it| it.split("\n$ ").skip(1)).map(step)).collect()
}

/// Splits as a shell does, for commands that use single quotes at most.
fn words(command: &str) -> Vec<&str> {
    let word = Regex::new(r"'[^']*'|\S+").unwrap();
    let found = word.find_iter(command);
    found.map(|it| it.as_str().trim_matches('\'')).collect()
}

fn is_as_shown(printed: &str, shown: &str) -> bool {
    let pieces = Vec::from_iter(shown.split('…').map(|it| regex::escape(it.trim())));
    let whole = Regex::new(&format!("(?s)^{}$", pieces.join(".*"))).unwrap();
    whole.is_match(printed.trim())
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for file in files_in(from) {
        let copy = to.join(file.file_name().unwrap());
        match file.is_dir() {
            true => copy_folder(&file, &copy),
            false => _ = fs::copy(file, copy).unwrap(),
        }
    }
}

/// Sends what curl would, so that the tests need no curl.
fn curl(server: &Server, url: &str, options: &[&str]) -> String {
    assert!(url.starts_with(&server.url), "{url} is another server.");
    let mut request = server.http.post(url);
    for option in options.chunks(2) {
        request = match *option {
            ["-H", header] => {
                let (name, value) = header.split_once(": ").unwrap();
                request.header(name, value)
            }
            ["-d", body] => request.body(body.to_owned()),
            _ => panic!("This test does not know curl's {option:?}."),
        };
    }
    request.send().unwrap().text().unwrap()
}

/// Runs a page's commands in order, beside the tutorials' files and the sample, which is called `sales`.
fn follow(page: &Path) -> Desk {
    let (desk, steps) = (Desk::new(), steps(page));
    assert!(!steps.is_empty(), "{page:?} shows no commands.");
    copy_folder(&project().join("docs/tutorial"), &desk.path(""));
    if !steps.iter().any(|it| it.command == "gatewright init sales") {
        desk.expect("init sales", 0, "");
    }
    let mut server: Option<Server> = None;
    for step in steps {
        let address = server.as_ref().map_or("NO-SERVER", |it| &it.url);
        let here = |text: &str| text.replace(SHOWN_ADDRESS, address);
        let (line, shown) = (here(&step.command), here(&step.output));
        let (status, printed) = match words(&line)[..] {
            ["mkdir", folder] => {
                fs::create_dir(desk.path(folder)).unwrap();
                continue;
            }
            ["gatewright", "serve", folder] => {
                server = Some(desk.serve(folder));
                continue;
            }
            ["gatewright", ref rest @ ..] => desk.run(&rest.join(" ")),
            ["curl", "-s", url, ref options @ ..] => {
                (0, curl(server.as_ref().unwrap(), url, options))
            }
            _ => panic!("{page:?} shows `{line}`, which this test cannot run."),
        };
        assert!(
            status == step.status && is_as_shown(&printed, &shown),
            "In {page:?}, `{line}` gave {status}:\n{printed}"
        );
    }
    desk
}

#[test]
fn the_authors_tutorial_proves_and_deploys_its_policy() {
    follow(&project().join("docs/first-policy.md"));
}

#[test]
fn the_reviewers_tutorial_ends_in_a_copy_that_names_the_weakened_guarantee() {
    let copy = follow(&project().join("docs/first-review.md")).read("review.html");
    assert!(copy.contains("No claim over $25 goes through without a receipt"));
}

#[test]
fn the_other_pages_print_what_they_show() {
    let is_tutorial = |page: &Path| {
        page.file_name()
            .unwrap()
            .to_str()
            .unwrap()
            .starts_with("first-")
    };
    for page in pages() {
        if !is_tutorial(&page) && !steps(&page).is_empty() {
            follow(&page);
        }
    }
}

#[test]
fn only_an_ellipsis_excuses_a_difference() {
    assert!(is_as_shown("one\ntwo (2)\nthree\n", "…\ntwo (2)\n…"));
    assert!(!is_as_shown("one\ntwo\n", "one"));
    assert!(!is_as_shown("one\ntwo\n", "…two…one…"));
}
