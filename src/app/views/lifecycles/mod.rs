//! Each object type's states and the moves between them.

use egui::Ui;
use serde_json::json;

use self::planner::Planner;
use crate::app::context::{Section, View, ViewContext, ViewInfo, is_inside};
use crate::app::widgets::{self, Icon};
use crate::authoring::rename;
use crate::document::{DocKind, Document, Edit, Pointer, Step};
use crate::engine::rules::Span;
use crate::engine::workspace::Machine;

mod plan_limits;
mod planner;
mod state_diagram;

#[derive(Default)]
pub struct LifecyclesView {
    /// The object type whose tab is open.
    selected: String,
    planner: Planner,
    /// The object type that the planner is set for.
    planned: String,
}

impl View for LifecyclesView {
    fn info(&self) -> ViewInfo {
        ViewInfo::new::<Self>("Lifecycles", Icon::Workflow)
            .in_section(Section::Write)
            .needs(DocKind::Lifecycle)
            .reveals(|at| is_inside(at, DocKind::Lifecycle))
    }

    fn reveal(&mut self, at: &Pointer, _: Option<Span>) {
        if let Some(Step::Key(name)) = at.steps.get(1) {
            self.selected = name.to_string();
        }
    }

    fn is_busy(&mut self) -> bool {
        self.planner.is_busy()
    }

    fn show(&mut self, ui: &mut Ui, context: &ViewContext) {
        let (workspace, selected) = (context.workspace, &mut self.selected);
        if let Some(name) = header(ui, context) {
            let machine = json!({
                "states": ["open", "closed"],
                "initial": "open",
                "transitions": [{"from": "open", "to": "closed"}],
            });
            context.edit([Edit::Set(
                DocKind::Lifecycle.key("machines").entry(name),
                machine,
            )]);
            return *selected = name.into();
        }
        let Some((name, machine)) = workspace
            .machines
            .get_key_value(selected.as_str())
            .or(workspace.machines.first())
        else {
            return;
        };
        selected.clone_from(name);
        if widgets::tabs(
            ui,
            selected,
            workspace.machines.keys().map(|name| (name.clone(), name)),
        ) {
            ui.ctx().request_repaint();
        }
        if self.planned != *name {
            (self.planner, self.planned) = (Planner::default(), name.clone());
        }
        widgets::page(ui, ("lifecycle", name), |ui| {
            lifecycle(ui, context, name, machine, &mut self.planner)
        });
    }
}

/// Gives the object type that a lifecycle is to be added for.
fn header<'a>(ui: &mut Ui, context: &ViewContext<'a>) -> Option<&'a str> {
    let (workspace, at) = (context.workspace, DocKind::Lifecycle.key("machines"));
    let known = workspace
        .object_types
        .iter()
        .flat_map(|types| types.iter())
        .chain(workspace.actions().map(|action| &action.object_type));
    let without: indexmap::IndexSet<&str> = known
        .filter(|name| !name.is_empty() && !workspace.machines.contains_key(*name))
        .map(String::as_str)
        .collect();
    let mut added = None;
    widgets::title(ui, "Lifecycles", "", |ui| {
        if !without.is_empty() && !workspace.machines.is_empty() {
            added = widgets::choose_name(
                ui,
                "Add a lifecycle",
                "Add for…",
                110.0,
                without.iter().copied(),
            );
        }
    });
    if workspace.machines.is_empty() {
        context.problems(ui, &at);
        let name = without.first().copied().unwrap_or("Order");
        added = widgets::empty_state(
            ui,
            "A lifecycle lists an object's states, and the moves allowed between them.",
            &format!("Add one for {name}"),
        )
        .then_some(name);
    }
    added
}

fn lifecycle(
    ui: &mut Ui,
    context: &ViewContext,
    name: &str,
    machine: &Machine,
    planner: &mut Planner,
) {
    let workspace = context.workspace;
    context.problems(ui, &machine.at);
    states(ui, context, name, machine);
    ui.add_space(4.0);
    let beside = |ui: &mut Ui, planner: &mut Planner| {
        planner.show(ui, context, name, machine);
        // The planner comes and goes above them, which must not change their ids.
        ui.push_id("moves", |ui| transitions(ui, context, machine));
    };
    if ui.available_width() < 560.0 {
        diagram(ui, context, machine, planner);
        beside(ui, planner);
    } else {
        ui.horizontal_top(|ui| {
            ui.allocate_ui(egui::vec2(ui.available_width() * 0.38, 0.0), |ui| {
                diagram(ui, context, machine, planner)
            });
            ui.vertical(|ui| beside(ui, planner));
        });
    }
    if !workspace
        .actions()
        .any(|action| action.object_type == *name && action.to_param.is_some())
    {
        widgets::hint(
            ui,
            format!(
                "No action moves a {name} yet. Choose that under Lifecycle, in an action's form."
            ),
        );
    }
    ui.add_space(8.0);
    if widgets::quiet(ui, Icon::Trash2, &format!("Remove the lifecycle of {name}")) {
        context.edit([if workspace.machines.len() == 1 {
            Edit::Replace(DocKind::Lifecycle, Document::Absent)
        } else {
            Edit::Remove(machine.at.clone())
        }]);
    }
}

fn diagram(ui: &mut Ui, context: &ViewContext, machine: &Machine, planner: &mut Planner) {
    let (goal, route) = (planner.goal(), planner.moves(context.stamp));
    if let Some(state) = widgets::card(ui, |ui| state_diagram::draw(ui, machine, goal, &route)) {
        planner.aim_at(state);
    }
}

fn states(ui: &mut Ui, context: &ViewContext, object_type: &str, machine: &Machine) {
    let object_type = object_type.to_owned();
    widgets::row(ui, "States", |ui| {
        context.chips_with(
            ui,
            &machine.at.key("states"),
            "State",
            "state",
            move |workspace, at, name| rename::state(workspace, &object_type, at, name),
        )
    });
    widgets::row(ui, "Starts in", |ui| {
        context.choice(
            ui,
            &machine.at.key("initial"),
            "Starts in",
            "",
            160.0,
            machine.states.iter().map(String::as_str),
        );
        context.problems(ui, &machine.at.key("initial"));
    });
    context.text_row(ui, "Stored under", &machine.at.key("prop"), "state");
}

fn transitions(ui: &mut Ui, context: &ViewContext, machine: &Machine) {
    let add = |ui: &mut Ui| {
        if widgets::quiet(ui, Icon::Plus, "Add move") {
            let pairs = machine
                .states
                .iter()
                .rev()
                .flat_map(|from| machine.states.iter().map(move |to| (from, to)));
            let (from, to) = pairs
                .into_iter()
                .find(|(from, to)| from != to && machine.transition(from, to).is_none())
                .unwrap_or((&machine.initial, &machine.initial));
            context.edit([Edit::push(
                machine.at.key("transitions"),
                json!({"from": from, "to": to}),
            )]);
        }
    };
    widgets::sides(ui, add, |ui| _ = ui.label(widgets::strong("Moves")));
    for (position, transition) in machine.transitions.iter().enumerate() {
        let card = |ui: &mut Ui| move_fields(ui, context, machine, position);
        ui.push_id(context.id(&transition.at), |ui| widgets::card(ui, card));
    }
}

fn move_fields(ui: &mut Ui, context: &ViewContext, machine: &Machine, position: usize) {
    let transition = &machine.transitions[position];
    let label = format!("Move {}", position + 1);
    let (at, roles) = (&transition.at, context.workspace.role_names());
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let width = ((ui.available_width() - 54.0) / 2.0).min(160.0);
        context.choice(
            ui,
            &at.key("from"),
            &format!("{label} from"),
            "",
            width,
            machine.states.iter().map(String::as_str),
        );
        ui.label("→");
        context.choice(
            ui,
            &at.key("to"),
            &format!("{label} to"),
            "",
            width,
            machine.states.iter().map(String::as_str),
        );
        if widgets::icon_button(ui, Icon::Trash2, &format!("Remove {label}"), Ok(())) {
            context.edit([Edit::Remove(at.clone())]);
        }
    });
    if !roles.is_empty() {
        ui.spacing_mut().item_spacing.y = 2.0;
        widgets::hint(
            ui,
            if transition.roles.is_empty() {
                "Anyone may make it, unless you tick roles:"
            } else {
                "Only these roles may make it:"
            },
        );
        context.ticks(
            ui,
            &at.key("roles"),
            &format!("{label} only for"),
            roles.iter().copied(),
        );
    }
    context.problems_of(ui, at, &["from", "to", "requires"]);
}
