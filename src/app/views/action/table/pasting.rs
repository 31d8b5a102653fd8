//! Text on its way into a range of cells. Reading hundreds of rows takes longer than a frame, so a job does it.

use std::ops::Range;

use super::TableEditor;
use crate::app::context::ViewContext;
use crate::app::jobs::{Latest, PATIENCE};
use crate::app::theme::Tone;
use crate::authoring::worksheet::{PasteError, Place, Worksheet};

/// As a spreadsheet copies it. Pasting it clears a range.
pub const EMPTY_CELL: &str = "\n";

#[derive(Clone)]
struct Paste {
    rows: Range<usize>,
    columns: Range<usize>,
    text: std::sync::Arc<String>,
}

/// With the far corner of what was pasted.
type Pasted = Result<(Worksheet, Place), PasteError>;

impl Paste {
    fn onto(self, mut sheet: Worksheet) -> Pasted {
        let far = sheet.paste(self.rows, self.columns, &self.text)?;
        Ok((sheet, far))
    }
}

pub struct Pasting {
    paste: Paste,
    /// For a version of the sheet.
    job: Latest<u64, Pasted>,
}

impl TableEditor {
    /// Into the selection. Later keys wait for it.
    pub(super) fn paste(&mut self, ctx: &egui::Context, context: &ViewContext, text: String) {
        let paste = Paste {
            rows: self.selection.rows(),
            columns: self.selection.columns(),
            text: text.into(),
        };
        let job = Latest::default();
        self.pasting = Some(Pasting { paste, job });
        self.go_on_pasting(ctx, context);
    }

    pub(super) fn go_on_pasting(&mut self, ctx: &egui::Context, context: &ViewContext) {
        let (Some(Pasting { paste, job }), version) = (&mut self.pasting, self.synced.version)
        else {
            return;
        };
        job.want_within(PATIENCE, ctx, version, || {
            let (paste, sheet) = (paste.clone(), self.synced.sheet().clone());
            move |_| Ok(paste.onto(sheet))
        });
        if job.key() != Some(&version) {
            return;
        }
        let (row, column) = (paste.rows.start, paste.columns.start);
        match job.value().cloned() {
            Some(Ok((pasted, far))) => {
                self.synced.edit(|sheet| *sheet = pasted);
                (self.selection.cursor, self.selection.far) = (Place { row, column }, far);
                self.wants_scroll = true;
            }
            Some(Err(why)) => context.notify(Tone::Warning, why.to_string()),
            None => (job.error().iter()).for_each(|why| context.notify(Tone::Bad, why.to_string())),
        }
        self.pasting = None;
        ctx.request_repaint();
    }

    /// For a command that must not miss it. A paste that is refused is left to the job, which says why.
    pub(super) fn paste_now(&mut self) {
        let paste = self.pasting.as_ref().map(|it| it.paste.clone());
        if let Some(Ok((pasted, _))) = paste.map(|it| it.onto(self.sheet().clone())) {
            self.synced.edit(|sheet| *sheet = pasted);
            self.pasting = None;
        }
    }
}
