//! Findings that need no probe: names that lead nowhere, and webhooks that cannot work.

use crate::analysis::findings::{Finding, Findings};
use crate::document::{DocKind, Edit, Pointer};
use crate::engine::diagnostic::{Code, Diagnostic, Severity};
use crate::engine::sandbox::guard::{self, Target};
use crate::engine::workspace::fields::suggesting;
use crate::engine::workspace::{Action, Workspace};
use crate::words::closest;

fn unknown(at: Pointer, message: String) -> Diagnostic {
    Diagnostic::new(Code::UnknownReference, at, message)
}

pub fn report(workspace: &Workspace, findings: &mut Findings) {
    for action in workspace.actions() {
        for (subject, diagnostic) in action_problems(workspace, action) {
            findings.add(Finding {
                actions: vec![action.name.clone()],
                ..Finding::about(Some(subject), diagnostic)
            });
        }
    }
    let problems = grant_problems(workspace)
        .into_iter()
        .chain(lifecycle_problems(workspace))
        .chain(own_file_problems(workspace));
    problems.for_each(|diagnostic| findings.add(diagnostic.into()));
}

/// Each with the cause that other actions may share.
fn action_problems(workspace: &Workspace, action: &Action) -> Vec<(String, Diagnostic)> {
    let mut found = Vec::new();
    let Action {
        name,
        object_type,
        at,
        ..
    } = action;
    if let Some(types) = workspace
        .object_types
        .as_ref()
        .filter(|types| !object_type.is_empty() && !types.contains(object_type))
    {
        let problem = unknown(
            at.key("object_type"),
            format!("{name} acts on {object_type}, which is not an object type."),
        );
        found.push((
            object_type.clone(),
            suggesting(problem, object_type, types.iter().map(String::as_str)),
        ));
    }
    if workspace.roles.as_ref().is_some_and(|roles| {
        !roles.is_empty() && roles.values().all(|role| role.grant_for(name).is_none())
    }) {
        let problem = Diagnostic::new(
            Code::ActionUnreachable,
            at.key("name"),
            format!("No role may invoke {name}."),
        );
        let role = workspace
            .settings
            .default_role
            .as_ref()
            .and_then(|role| workspace.roles.as_ref()?.get_key_value(role));
        found.push((
            name.clone(),
            match role {
                Some((role, grants)) => problem.fix(
                    format!("Grant it to {role}"),
                    [Edit::push(
                        grants.grants_at.clone(),
                        format!("invoke:{name}"),
                    )],
                ),
                None => problem.help("Grant it to a role."),
            },
        ));
    }
    found.extend(transition_problem(workspace, action).map(|problem| (name.clone(), problem)));
    if let Some(webhook) = action
        .webhook
        .as_ref()
        .filter(|webhook| !webhook.url.is_empty())
    {
        let (url, shown) = (at.key("handler").key("url"), guard::redact(&webhook.url));
        let blocked = |why: &str| {
            Diagnostic::new(
                Code::WebhookBlocked,
                url.clone(),
                format!("The server never sends {name}'s webhook: {why}."),
            )
        };
        match guard::judge(webhook) {
            Target::Blocked(why) => found.push((shown.clone(), blocked(&why))),
            Target::MalformedPort => found.push((
                shown.clone(),
                blocked(
                    "its url's port is malformed, which crashes the call after the edge is written",
                ),
            )),
            Target::Sendable(_) => {}
        }
        if shown != webhook.url {
            let problem = Diagnostic::new(
                Code::SecretInUrl,
                url,
                format!("{name}'s webhook url holds a password."),
            );
            found.push((
                shown,
                problem
                    .help("Anyone who can read the catalog, in git or on the server, can read it."),
            ));
        }
    }
    found
}

fn transition_problem(workspace: &Workspace, action: &Action) -> Option<Diagnostic> {
    let (name, to_param) = (&action.name, action.to_param.as_ref()?);
    let at = action.at.key("transition").key("to_param");
    let Some(param) = action.param(to_param) else {
        let problem = unknown(
            at,
            format!(
                "{name} takes its target state from '{to_param}', which is not one of its params."
            ),
        );
        return Some(suggesting(
            problem,
            to_param,
            action.params.iter().map(|param| param.name.as_str()),
        ));
    };
    let Some(machine) = workspace.machine(action) else {
        let message = format!(
            "{name} moves its object, but '{}' has no lifecycle, so every move is allowed.",
            action.object_type
        );
        return Some(Diagnostic {
            severity: Severity::Info,
            ..Diagnostic::new(Code::NotEnforced, at, message)
        });
    };
    let (index, state) = param
        .values
        .iter()
        .enumerate()
        .find(|(_, value)| !machine.states.contains(value))?;
    let problem = unknown(
        param.at.key("enum_values").index(index),
        format!(
            "{name} offers '{state}', which is not a state of {}.",
            action.object_type
        ),
    );
    Some(suggesting(
        problem,
        state,
        machine.states.iter().map(String::as_str),
    ))
}

fn grant_problems(workspace: &Workspace) -> Vec<Diagnostic> {
    let is_type = |name: &String| {
        workspace
            .object_types
            .as_ref()
            .is_some_and(|types| types.contains(name))
            || workspace
                .actions()
                .any(|action| action.object_type == *name)
    };
    let mut found = Vec::new();
    for (role, grant) in workspace
        .roles
        .iter()
        .flat_map(|roles| roles.iter())
        .flat_map(|(name, role)| role.grants.iter().map(move |grant| (name, grant)))
    {
        let target = &grant.target;
        if grant.is_for_invoking()
            && target != "*"
            && workspace.action(target).is_none()
            && !(grant.verb == "*" && is_type(target))
        {
            let problem = unknown(
                grant.at.clone(),
                format!("The role {role} is granted {target}, which is not an action."),
            );
            found.push(
                match closest(target, workspace.catalog.actions.keys().map(String::as_str)) {
                    Some(meant) => {
                        problem.fix(format!("Change to {meant}"), [grant.retargeted(meant)])
                    }
                    None => problem.fix("Remove the grant", [Edit::Remove(grant.at.clone())]),
                },
            );
        }
    }
    found
}

fn unknown_role(workspace: &Workspace, role: &str, at: Pointer, place: &str) -> Option<Diagnostic> {
    let roles = workspace
        .roles
        .as_ref()
        .filter(|roles| !roles.contains_key(role))?;
    Some(suggesting(
        unknown(
            at,
            format!("{place} names the role {role}, which is not defined."),
        ),
        role,
        roles.keys().map(String::as_str),
    ))
}

fn lifecycle_problems(workspace: &Workspace) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (name, machine) in workspace.machines.iter() {
        if workspace
            .object_types
            .as_ref()
            .is_some_and(|types| !types.contains(name))
        {
            found.push(unknown(
                machine.at.clone(),
                format!("There is a lifecycle for {name}, which is not an object type."),
            ));
        }
        for transition in &machine.transitions {
            let check = |(index, role): (usize, &String)| {
                unknown_role(
                    workspace,
                    role,
                    transition.at.key("roles").index(index),
                    &format!("The lifecycle of {name}"),
                )
            };
            found.extend(transition.roles.iter().enumerate().filter_map(check));
        }
    }
    found
}

fn own_file_problems(workspace: &Workspace) -> Vec<Diagnostic> {
    let default_role = workspace.settings.default_role.iter();
    let mut found: Vec<Diagnostic> = default_role
        .filter_map(|role| {
            unknown_role(
                workspace,
                role,
                DocKind::Settings.key("default_role"),
                "The default role",
            )
        })
        .collect();
    let documents = &workspace.documents;
    let allowed = documents
        .items(&DocKind::Gateway.key("tenants"))
        .into_iter()
        .flat_map(|(at, _)| documents.items(&at.key("allowed_actions")));
    let allowed = allowed.map(|(at, node)| (at, node.as_str().unwrap_or_default()));
    let settings = DocKind::Gateway.key("actions");
    let configured = documents
        .entries(&settings)
        .iter()
        .map(|(name, _)| (settings.entry(name), name.as_str()));
    for (at, name) in allowed
        .chain(configured)
        .filter(|(_, name)| workspace.action(name).is_none())
    {
        found.push(
            unknown(
                at.clone(),
                format!("The gateway names {name}, which is not an action."),
            )
            .fix("Remove it", [Edit::Remove(at)]),
        );
    }
    found
}
