//! Asks before a rule is deleted from one action's page, when other actions would lose it too.

use egui::Ui;

use super::controls::{header, safe_first};
use super::dialog::Dialog;
use crate::app::context::ViewContext;
use crate::app::jobs::Latest;
use crate::app::parts::rule_card;
use crate::app::widgets;
use crate::authoring::table;
use crate::words::{count_of, list_of};

const MOST_NAMED: usize = 8;

pub struct DeleteRuleDialog {
    rule: String,
    /// Those that the rule can apply to.
    actions: Latest<(), Vec<String>>,
}

impl DeleteRuleDialog {
    pub fn new(rule: String) -> Self {
        Self {
            rule,
            actions: Latest::default(),
        }
    }
}

impl Dialog for DeleteRuleDialog {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        self.actions.want(ui.ctx(), (), || {
            let snapshot = context.snapshot.clone();
            let name = self.rule.clone();
            move |progress| {
                let rules = snapshot.read_rules(progress);
                let rule = rules.iter().find(|rule| rule.name == name);
                let readings = rule.iter().flat_map(|rule| &rule.readings);
                Ok(readings.map(|(action, _)| action.name.clone()).collect())
            }
        });
        let actions = match self.actions.value() {
            Some(names) if names.len() > MOST_NAMED => count_of(names.len(), "action"),
            Some(names) if !names.is_empty() => list_of(names, "and"),
            _ => "other actions too".into(),
        };
        let about = format!("“{}” can apply to {actions}.", self.rule);
        header(ui, "Delete this rule for every action?", &about);
        widgets::hint(
            ui,
            "To exempt one action only, keep the rule and narrow its text under Rules.",
        );
        let deletes = safe_first(ui, (false, "Keep it"), &[(true, "Delete it everywhere")]);
        if deletes == Some(true) {
            rule_card::apply(context, table::remove(context.workspace, &self.rule));
        }
        deletes.is_some()
    }
}
