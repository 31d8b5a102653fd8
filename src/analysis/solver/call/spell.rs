//! Turns an assignment of a call's variables into a call that a person could read.

use std::collections::HashMap;

use super::CallModel;
use crate::analysis::solver::Solver;
use crate::analysis::solver::cases::echo::with_names;
use crate::analysis::solver::formula::Assignment;
use crate::analysis::solver::inputs::argument::Argument;
use crate::condition::Subject;
use crate::document::Json;
use crate::engine::coerce::Kind;
use crate::engine::sandbox::Call;

/// Spells the calls of one sequence in turn.
#[derive(Default)]
pub struct Speller {
    /// How often each text param has been given, since evidence counts only if it is new.
    given: HashMap<String, usize>,
}

impl Speller {
    pub fn call(
        &mut self,
        solver: &Solver,
        model: &CallModel,
        assignment: &Assignment,
        [actor, object]: [String; 2],
    ) -> Call {
        let mut call = Call {
            action: model.group.names[0].into(),
            actor,
            object_ref: object,
            role: solver.roles[model.role.case_in(assignment)].clone(),
            ..Call::default()
        };
        if solver.unlisted_role == Some(model.role.case_in(assignment)) {
            let fillers = ["guest", "x1"].map(String::from);
            call.role = Some(Some(model.unlisted_role.spell(
                assignment,
                &fillers,
                &[],
                &[],
            )));
        }
        for (position, argument) in model.arguments.iter().enumerate() {
            let case = &argument.cases[argument.choice.case_in(assignment)];
            let sent = if case.is_open {
                let text = self.free_text(model, position, assignment);
                with_names(&text, &call.actor, &call.object_ref).into()
            } else {
                case.sent.clone()
            };
            if !sent.is_null() {
                call.args.insert(argument.name.into(), sent);
            }
        }
        for ((name, source), _) in model
            .copies
            .borrow()
            .iter()
            .filter(|(_, is_copy)| is_copy.case_in(assignment) == 1)
        {
            let text: Option<Json> = match source {
                Subject::Argument(other) => call.args.get(other).cloned(),
                Subject::Object => Some(call.object_ref.as_str().into()),
                Subject::Role => call.role.clone().flatten().map(Json::from),
                _ => Some(call.actor.as_str().into()),
            };
            let is_open =
                |argument: &&Argument| argument.cases[argument.choice.case_in(assignment)].is_open;
            call.args.extend(
                model
                    .argument(name)
                    .filter(is_open)
                    .and(text)
                    .map(|text| (name.clone(), text)),
            );
        }
        model.put_in_order(assignment, &mut call);
        call
    }

    fn free_text(&mut self, model: &CallModel, position: usize, assignment: &Assignment) -> String {
        let argument = &model.arguments[position];
        let is_open = |at: &&usize| {
            model.arguments[**at].cases[model.arguments[**at].choice.case_in(assignment)].is_open
        };
        let own_injection = model
            .injections
            .iter()
            .find(|injection| injection.arguments.iter().find(is_open) == Some(&position));
        let injected = own_injection
            .iter()
            .flat_map(|injection| &injection.holds)
            .filter(|(_, holds)| holds.case_in(assignment) == 1);
        let wanted: Vec<&str> = injected.map(|(literal, _)| literal.as_str()).collect();
        let unwanted: Vec<&str> = model
            .needs
            .in_trace
            .iter()
            .map(String::as_str)
            .filter(|it| !wanted.contains(it))
            .collect();
        argument.open.spell(
            assignment,
            &self.fillers(model, position, assignment),
            &wanted,
            &unwanted,
        )
    }

    fn fillers(
        &mut self,
        model: &CallModel,
        position: usize,
        assignment: &Assignment,
    ) -> Vec<String> {
        let argument = &model.arguments[position];
        let is_evidence = argument
            .params
            .iter()
            .flatten()
            .any(|param| param.kind == Kind::Text);
        let is_repeat = model
            .repeats
            .iter()
            .any(|repeats| repeats.case_in(assignment) > 0);
        let given = self.given.entry(argument.name.into()).or_default();
        *given += 1;
        let earlier = model.arguments[..position]
            .iter()
            .filter(|it| it.cases[it.choice.case_in(assignment)].is_open)
            .count();
        let number = if is_evidence && *given > 1 && !is_repeat {
            format!(" ({given})")
        } else {
            String::new()
        };
        let stems = match (is_evidence, earlier) {
            (true, 0) => ["Agreed with the customer".into(), "Noted".into()],
            (false, 0) => ["example".into(), "x1".into()],
            _ => [
                format!("the {}", argument.name),
                format!("x{}", position + 2),
            ],
        };
        stems.map(|stem: String| stem + &number).into()
    }
}
