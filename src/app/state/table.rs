//! The rules of the selected action as a table, read in the background.

use std::sync::Arc;

use crate::app::jobs::Latest;
use crate::authoring::worksheet::Worksheet;
use crate::condition::recover::TableReading;
use crate::document::NodeId;
use crate::engine::workspace::Action;
use crate::service::Snapshot;

pub struct ReadTable {
    /// The revision of the draft that it was read from.
    pub draft: u64,
    pub reading: TableReading,
    pub sheet: Worksheet,
}

#[derive(Default)]
pub struct TableState {
    selected: Option<NodeId>,
    read: Latest<(NodeId, u64), ReadTable>,
}

impl TableState {
    pub fn refresh(
        &mut self,
        ctx: &egui::Context,
        snapshot: &Snapshot,
        draft: u64,
        selected: Option<(NodeId, &Arc<Action>)>,
    ) {
        self.selected = selected.map(|(node, _)| node);
        let Some((node, action)) = selected else {
            return;
        };
        self.read.want(ctx, (node, draft), || {
            let snapshot = snapshot.clone();
            let action = action.clone();
            move |_| {
                let reading = snapshot.table(&action);
                let sheet = Worksheet::of(&action, &reading.table);
                Ok(ReadTable {
                    draft,
                    reading,
                    sheet,
                })
            }
        });
    }

    /// The last reading of the selected action, which stays in view while the next is made.
    pub fn latest(&self) -> Option<&ReadTable> {
        let is_selected = Some(self.read.key()?.0) == self.selected;
        self.read.value().filter(|_| is_selected)
    }
}
