//! Dead rows, overlaps and gaps, found in the background for the sheet as it is being typed.

use std::collections::HashMap;

use super::TableEditor;
use crate::analysis::table_review::{Death, Gap, TableReview};
use crate::app::context::ViewContext;
use crate::report::Message;

#[derive(Default)]
pub struct Marks {
    /// By line.
    pub rows: HashMap<usize, Mark>,
    pub gaps: Vec<Gap>,
    pub is_complete: bool,
}

pub struct Mark {
    /// Otherwise it only overlaps another.
    pub death: Option<Death>,
    pub message: String,
}

impl Marks {
    /// `lines` has the line of each row of the table that was reviewed.
    fn of(review: TableReview, lines: &[usize]) -> Self {
        let renumber = |rows: &mut [usize]| rows.iter_mut().for_each(|row| *row = lines[*row]);
        let mut rows = HashMap::new();
        for mut overlap in review.overlaps {
            overlap.row = lines[overlap.row];
            renumber(&mut overlap.beaten_by);
            let (death, message) = (None, overlap.message());
            rows.insert(overlap.row, Mark { death, message });
        }
        for mut dead in review.dead {
            dead.row = lines[dead.row];
            if let Death::Covered(by) = &mut dead.cause {
                renumber(by);
            }
            let (message, death) = (dead.message(), Some(dead.cause));
            rows.insert(dead.row, Mark { death, message });
        }
        Self {
            rows,
            gaps: review.gaps,
            is_complete: review.is_complete,
        }
    }
}

impl TableEditor {
    pub(super) fn refresh_marks(&mut self, ctx: &egui::Context, context: &ViewContext) {
        let typing = self.typing.as_ref();
        let key = (self.synced.version, typing.map(|it| it.text.clone()));
        self.marks.want(ctx, key, || {
            let sheet = typing.map_or(self.synced.sheet(), |it| &it.trial).clone();
            let snapshot = context.snapshot.clone();
            move |progress| {
                let (table, lines) = sheet.table();
                let review = snapshot.review_table(&sheet.action, &table, progress);
                Ok(Marks::of(review, &lines))
            }
        });
    }
}
