//! A workspace as it stood at a git revision.

use std::io::Write;
use std::process::{Command, Stdio};

use super::{Location, decode};
use crate::document::{Document, Documents};

pub fn load_revision(location: &Location, revision: &str) -> Result<Documents, String> {
    let commit = git(
        location,
        &[
            "rev-parse",
            "--verify",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ],
        "",
    )
    .map_err(|why| {
        format!(
            "Cannot find the revision '{revision}' for {}: {why}",
            location.path().display()
        )
    })?;
    let commit = String::from_utf8_lossy(&commit);
    let mut documents = super::empty(location);
    for kind in location.kinds() {
        let reply = git(
            location,
            &["cat-file", "--batch=%(objecttype)", "--follow-symlinks"],
            &format!("{}:./{}\n", commit.trim(), location.label(kind)),
        )?;
        documents[kind] = match reply
            .strip_prefix(b"blob\n")
            .and_then(|content| content.strip_suffix(b"\n"))
        {
            Some(content) => decode(content),
            None if reply.ends_with(b" missing\n") => Document::Absent,
            None => {
                Document::Unreadable("in that revision it is not a file in the repository".into())
            }
        };
    }
    Ok(documents)
}

fn git(location: &Location, arguments: &[&str], input: &str) -> Result<Vec<u8>, String> {
    let mut command = Command::new("git");
    command
        .current_dir(location.folder())
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command
        .spawn()
        .map_err(|error| format!("git could not be run ({error})"))?;
    // If git has already failed, its own message says more than the closed pipe.
    let _ = child
        .stdin
        .take()
        .map(|mut stdin| stdin.write_all(input.as_bytes()));
    let output = child
        .wait_with_output()
        .map_err(|error| error.to_string())?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(String::from_utf8_lossy(&output.stderr)
            .trim()
            .trim_start_matches("fatal: ")
            .to_owned()),
    }
}
