//! `table`: prints, imports, exports or compiles an action's decision table.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::progress::{STEPS, with_progress};
use super::{Failure, Found, Options, print_json};
use crate::authoring::table::action_named;
use crate::condition::Column;
use crate::engine::workspace::Action;
use crate::progress::Progress;
use crate::report::table::{CompileReport, ImportReport, TableReport};
use crate::service::Snapshot;
use crate::store::{Writer, table_file};
use crate::words::{count_of, one_line};

#[derive(clap::Args)]
pub struct Table {
    /// A preset folder or a server's data folder
    path: PathBuf,
    /// The action whose rules make the table
    #[arg(required_unless_present = "compile")]
    action: Option<String>,
    /// Replace the table with this CSV or XLSX file
    #[arg(long, value_name = "FILE", group = "edit", conflicts_with = "export")]
    import: Option<PathBuf>,
    /// Let the first row that fits decide, instead of the most severe
    #[arg(long, requires = "import")]
    first_match: bool,
    /// Import without the file's column of this heading
    #[arg(long, value_name = "HEADING", requires = "import")]
    leave_out: Vec<String>,
    /// Compile the rows again, for every action if none is named
    #[arg(long, group = "edit", conflicts_with = "export")]
    compile: bool,
    /// Show what would change, and save nothing
    #[arg(long, requires = "edit")]
    dry_run: bool,
    /// Write the table to this CSV or XLSX file
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
}

#[derive(serde::Serialize)]
struct Exported<'a> {
    file: std::borrow::Cow<'a, str>,
    rows: usize,
    /// The rules that can apply to the action and are no rows.
    left_out: usize,
}

impl Table {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        if let Some(file) = &self.export {
            options.inputs([&self.path]).check_output(file)?;
        }
        let writer = options.writer(
            &self.path,
            (self.import.is_some() || self.compile) && !self.dry_run,
        )?;
        let snapshot = options.snapshot(options.open(&self.path)?.1)?;
        if self.compile {
            return self.compile_again(writer, &snapshot, options, out);
        }
        let action = action_named(
            &snapshot.workspace,
            self.action.as_deref().unwrap_or_default(),
        )?;
        match (&self.import, &self.export) {
            (Some(file), _) => self.import(file, writer, &snapshot, action, options, out)?,
            (_, Some(file)) => export(file, &snapshot, action, options, out)?,
            _ => print(&snapshot, action, options, out)?,
        }
        Ok(false)
    }

    /// Gives whether some row could not be compiled.
    fn compile_again(
        &self,
        mut writer: Writer,
        snapshot: &Snapshot,
        options: &Options,
        out: &mut impl Write,
    ) -> Found {
        let named = self
            .action
            .as_ref()
            .map(|it| action_named(&snapshot.workspace, it))
            .transpose()?;
        let (edits, actions) = snapshot.compile_tables(named);
        let is_saved = !self.dry_run && !edits.is_empty();
        if is_saved {
            let saved = &snapshot.workspace.documents;
            writer.save(saved, &saved.edited(&edits))?;
        }
        drop(writer);
        let report = CompileReport {
            actions: &actions,
            saved: is_saved,
        };
        match options.json {
            true => print_json(out, &report)?,
            false => write!(out, "{report}")?,
        }
        Ok(actions.iter().any(|it| !it.refusals.is_empty()))
    }

    fn import(
        &self,
        file: &Path,
        mut writer: Writer,
        snapshot: &Snapshot,
        action: &Action,
        options: &Options,
        out: &mut impl Write,
    ) -> Result<(), Failure> {
        let sheet = table_file::read(file)?;
        let import = with_progress("Comparing", STEPS, |progress| {
            snapshot.import_table(action, &sheet, self.first_match, &self.leave_out, progress)
        });
        let import = import.map_err(|faults| {
            let lines = faults.iter().map(|it| one_line(&it.to_string()) + "\n");
            format!(
                "{}{} was not imported.",
                lines.collect::<String>(),
                file.display()
            )
        })?;
        if !self.dry_run {
            let saved = &snapshot.workspace.documents;
            writer.save(saved, &saved.edited(&import.written.edits))?;
        }
        drop(writer);
        let report = ImportReport::of(&import, is_gate_on(snapshot), self.dry_run);
        match options.json {
            true => print_json(out, &report)?,
            false => write!(out, "{report}")?,
        }
        Ok(())
    }
}

/// A workspace without rules gets a gate with its first row.
fn is_gate_on(snapshot: &Snapshot) -> bool {
    (snapshot.workspace.policy.as_ref()).is_none_or(|policy| policy.enabled)
}

fn print(
    snapshot: &Snapshot,
    action: &Action,
    options: &Options,
    out: &mut impl Write,
) -> std::io::Result<()> {
    let reading = snapshot.table(action);
    let report = TableReport {
        review: &snapshot.review_table(action, &reading.table, &Progress::default()),
        reading: &reading,
        is_gate_on: is_gate_on(snapshot),
        columns: &Column::all(action),
    };
    match options.json {
        true => print_json(out, &report),
        false => write!(out, "{report}"),
    }
}

fn export(
    file: &Path,
    snapshot: &Snapshot,
    action: &Action,
    options: &Options,
    out: &mut impl Write,
) -> Result<(), Failure> {
    table_file::write(file, &snapshot.export_table(action))?;
    let reading = snapshot.table(action);
    let exported = Exported {
        file: file.to_string_lossy(),
        rows: reading.table.rows.len(),
        left_out: reading.others.len(),
    };
    if options.json {
        return Ok(print_json(out, &exported)?);
    }
    writeln!(
        out,
        "Wrote {} to {}.",
        count_of(exported.rows, "row"),
        exported.file
    )?;
    if exported.left_out > 0 {
        let rules = count_of(exported.left_out, "other rule");
        writeln!(
            out,
            "The file leaves out {rules} that can apply to the action. An import keeps those."
        )?;
    }
    Ok(())
}
