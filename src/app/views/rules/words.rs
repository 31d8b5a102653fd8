//! The rules as sentences, under the action that each governs.

use egui::Ui;
use indexmap::IndexMap;

use crate::app::context::{Command, Intent, ViewContext};
use crate::app::parts::rule_card::RuleCard;
use crate::app::widgets::{self, Icon};
use crate::authoring::actions;
use crate::service::ReadRule;
use crate::words::{count_of, list_of};

pub fn show(ui: &mut Ui, context: &ViewContext, rules: &[ReadRule]) {
    if rules.is_empty() && widgets::empty_state(ui, "There are no rules yet.", "Add the first rule")
    {
        context.emit(Command::NewRule);
    }
    let mut groups: IndexMap<Option<&str>, Vec<&ReadRule>> = IndexMap::new();
    for rule in rules {
        let action = rule.own().map(|(action, _)| action.name.as_str());
        groups.entry(action).or_default().push(rule);
    }
    widgets::some_of(
        ui,
        "actions with rules",
        12,
        groups,
        |ui, (action, rules)| {
            heading(ui, context, action);
            if rules
                .iter()
                .flat_map(|it| it.own())
                .any(|(_, it)| it.is_in_order)
            {
                widgets::hint(ui, "Of the rows of its table, the first that fits decides.");
            }
            let id = format!("rules of {}", action.unwrap_or("several actions"));
            widgets::some_of(ui, &id, 8, rules, |ui, rule| card(ui, context, rule));
        },
    );
}

fn heading(ui: &mut Ui, context: &ViewContext, action: Option<&str>) {
    widgets::heading(ui, action.unwrap_or("Other rules"), |ui| {
        if let Some(action) = action.and_then(|it| context.workspace.action(it))
            && widgets::quiet_named(
                ui,
                Icon::Table2,
                "Open its table",
                &format!("Open the table of {}", action.name),
            )
        {
            context.emit(Intent::Select(actions::index_of(action)));
            context.emit(Command::FocusTable);
        }
    });
}

fn card(ui: &mut Ui, context: &ViewContext, rule: &ReadRule) {
    let row = rule.row();
    let own = rule.own();
    let card = RuleCard {
        name: &rule.name,
        text: &rule.text,
        is_on: rule.is_on,
        action: row.map(|it| it.0).or(own.map(|it| &*it.0)),
        row: row.map(|it| it.1),
        meant: own.and_then(|(_, entry)| entry.meant.as_ref()),
        is_own: own.is_some(),
        is_on_action_page: false,
        is_in_order: rule.is_in_order(),
    };
    card.show(ui, context);
    if own.is_none() && row.is_some() {
        let names = rule.readings.iter().map(|(action, _)| &action.name);
        let actions = match rule.readings.len() {
            ..=4 => list_of(names, "and"),
            count => count_of(count, "action"),
        };
        widgets::hint(ui, format!("It applies to {actions}."));
    }
}
