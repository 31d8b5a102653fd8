//! The manual's links and pictures.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

pub fn project() -> PathBuf {
    fs::canonicalize(env!("CARGO_MANIFEST_DIR")).unwrap()
}

pub fn files_in(folder: &Path) -> BTreeSet<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|it| it.unwrap().path()).collect()
}

/// The README, and the pages under `docs/`.
pub fn pages() -> BTreeSet<PathBuf> {
    let mut pages = files_in(&project().join("docs"));
    pages.retain(|it| it.extension().is_some_and(|it| it == "md"));
    pages.insert(project().join("README.md"));
    pages
}

/// A page without its blocks of code, where `#` starts no heading and `[a](b)` is no link.
fn prose(page: &Path) -> String {
    let text = fs::read_to_string(page).unwrap();
    text.split("\n```").step_by(2).collect()
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        let is_dropped = |it: char| !it.is_alphanumeric() && !" -_".contains(it);
        words.replace(is_dropped, "").replace(' ', "-")
    };
    let prose = prose(page);
    let headings = prose.lines().filter(|it| it.starts_with('#'));
    headings.map(anchor).collect()
}

/// What the page's relative links and pictures point at, as written.
fn links(page: &Path) -> Vec<String> {
    let (link, prose) = (Regex::new(r"\]\(([^)]+)\)").unwrap(), prose(page));
    let all = link.captures_iter(&prose).map(|it| it[1].to_owned());
    all.filter(|it| !it.contains("://")).collect()
}

/// The file that a link leads to, if both it and the anchor exist.
fn follow(page: &Path, link: &str) -> Option<PathBuf> {
    let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
    let file = match path {
        "" => page.to_owned(),
        _ => page.parent()?.join(path).canonicalize().ok()?,
    };
    (anchor.is_empty() || anchors(&file).iter().any(|it| it == anchor)).then_some(file)
}

fn linked_from(page: &Path) -> BTreeSet<PathBuf> {
    let links = links(page);
    links.iter().filter_map(|it| follow(page, it)).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in pages() {
        let lost = (links(&page).into_iter()).filter(|it| follow(&page, it).is_none());
        broken.extend(lost.map(|link| format!("{}: {link}", page.display())));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_picture_is_shown_and_is_one_that_the_script_retakes() {
    let shown = BTreeSet::from_iter(pages().iter().flat_map(|it| linked_from(it)));
    let script = fs::read_to_string(project().join("scripts/screenshots")).unwrap();
    for picture in files_in(&project().join("screenshots")) {
        assert!(shown.contains(&picture), "No page shows {picture:?}.");
        let name = picture.file_stem().unwrap().to_str().unwrap();
        let ways = [format!("shoot(window, \"{name}\""), format!("/ \"{name}.")];
        let is_retaken = ways.iter().any(|it| script.contains(it));
        assert!(is_retaken, "No scene takes {picture:?}.");
    }
}

#[test]
fn the_readme_leads_to_every_page() {
    let readme = project().join("README.md");
    let unlisted = &pages() - &linked_from(&readme);
    assert_eq!(unlisted, BTreeSet::from([readme]));
}
