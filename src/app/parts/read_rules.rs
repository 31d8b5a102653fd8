//! Every rule in the author's terms, read in the background for the views that list them.

use crate::app::context::ViewContext;
use crate::app::jobs::Latest;
use crate::service::ReadRule;

#[derive(Default)]
pub struct ReadRules(Latest<u64, Vec<ReadRule>>);

impl ReadRules {
    /// The last that were read, and whether they are of this very draft.
    pub fn get(
        &mut self,
        ctx: &egui::Context,
        context: &ViewContext,
    ) -> Option<(&[ReadRule], bool)> {
        let draft = context.stamp.draft;
        self.0.want(ctx, draft, || {
            let snapshot = context.snapshot.clone();
            move |progress| Ok(snapshot.read_rules(progress))
        });
        Some((self.0.value()?, self.0.key() == Some(&draft)))
    }

    pub fn is_busy(&mut self) -> bool {
        self.0.is_busy()
    }
}
