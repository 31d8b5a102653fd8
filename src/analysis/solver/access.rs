//! The role and the tenant that a caller acts under, and whether they let an action through.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use crate::engine::sandbox::Call;
use crate::engine::workspace::{Action, Workspace};

/// As a request spells it: left out for the workspace's default, or null for none.
pub type RoleCase = Option<Option<String>>;

/// Who may invoke what, without going through every grant for every action.
pub struct Grants<'a> {
    workspace: &'a Workspace,
    targets: HashMap<&'a str, HashSet<&'a str>>,
}

impl<'a> Grants<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        let mut targets = HashMap::new();
        for (name, role) in workspace.roles.iter().flat_map(|roles| roles.iter()) {
            let grants = role.grants.iter().filter(|grant| grant.is_for_invoking());
            targets.insert(
                name.as_str(),
                grants.map(|grant| grant.target.as_str()).collect(),
            );
        }
        Self { workspace, targets }
    }

    pub fn role_in<'b>(&'b self, case: &'b RoleCase) -> Option<&'b str> {
        case.as_ref()
            .unwrap_or(&self.workspace.settings.default_role)
            .as_deref()
    }

    pub fn allow(&self, case: &RoleCase, action: &str) -> bool {
        let targets = self.role_in(case).and_then(|role| self.targets.get(role));
        self.workspace.roles.is_none()
            || targets.is_some_and(|targets| targets.contains("*") || targets.contains(action))
    }
}

/// Every role that anything tells from the others. `named` are those that the question mentions.
pub fn role_cases(workspaces: &[&Workspace], named: &[String]) -> Vec<RoleCase> {
    let mut names: IndexSet<String> = IndexSet::new();
    for workspace in workspaces {
        names.extend(workspace.settings.default_role.clone());
        names.extend(workspace.role_names().into_iter().map(str::to_owned));
    }
    names.extend(named.iter().cloned());
    // A witness that turns on the role names it, and any other leaves the default unsaid.
    let default = named.is_empty().then_some(None);
    let other = (!named.is_empty())
        .then(|| crate::words::unused_name("guest", " ", |name| names.contains(name)));
    let explicit = names
        .into_iter()
        .chain(other)
        .map(Some)
        .chain([None])
        .map(Some);
    default.into_iter().chain(explicit).collect()
}

/// What a request says to the gateway.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct GatewayCase {
    pub tenant: Option<String>,
    pub preconditions: Vec<String>,
    pub adapter: Option<String>,
}

fn adapter_of<'a>(workspace: &'a Workspace, action: &Action) -> &'a str {
    let configured = workspace
        .action_settings(&action.name)
        .and_then(|settings| settings.adapter.as_deref());
    configured.unwrap_or(action.handler_kind())
}

impl GatewayCase {
    /// The plainest first.
    pub fn all(sides: &[(&Workspace, &Action)]) -> Vec<Self> {
        let tenancies = || {
            sides
                .iter()
                .filter_map(|(workspace, _)| workspace.tenancy.as_ref())
        };
        let labels: IndexSet<&String> = tenancies()
            .flat_map(|it| &it.tenants)
            .map(|tenant| &tenant.label)
            .collect();
        let stranger = crate::words::unused_name("stranger", " ", |name| {
            labels.iter().any(|label| *label == name)
        });
        let named = labels
            .iter()
            .map(|label| (*label).clone())
            .chain((!labels.is_empty()).then_some(stranger));
        let tenants: Vec<Option<String>> = [None].into_iter().chain(named.map(Some)).collect();
        let settings = sides
            .iter()
            .map(|(workspace, action)| workspace.action_settings(&action.name));
        let each: Vec<Vec<String>> = settings
            .map(|it| it.map(|it| it.preconditions.clone()).unwrap_or_default())
            .collect();
        let all = each
            .concat()
            .into_iter()
            .collect::<IndexSet<_>>()
            .into_iter()
            .collect();
        let lists: IndexSet<Vec<String>> =
            [all].into_iter().chain(each).chain([Vec::new()]).collect();
        // Asking for an adapter can only tell two sides apart if their adapters differ.
        let adapters: IndexSet<&str> = sides
            .iter()
            .map(|(workspace, action)| adapter_of(workspace, action))
            .collect();
        let asked = adapters
            .iter()
            .filter(|_| adapters.len() > 1 && tenancies().count() > 0);
        let adapters: Vec<Option<String>> = [None]
            .into_iter()
            .chain(asked.map(|name| Some((*name).into())))
            .collect();
        let mut cases = Vec::new();
        for adapter in &adapters {
            for preconditions in &lists {
                let case = |tenant: &Option<String>| Self {
                    tenant: tenant.clone(),
                    preconditions: preconditions.clone(),
                    adapter: adapter.clone(),
                };
                cases.extend(tenants.iter().map(case));
            }
        }
        cases
    }

    /// Quotas are taken to let the call through.
    pub fn is_cleared(&self, workspace: &Workspace, action: &Action) -> bool {
        let Some(tenancy) = &workspace.tenancy else {
            return true;
        };
        let (settings, adapter) = (
            workspace.action_settings(&action.name),
            adapter_of(workspace, action),
        );
        let is_allowed = tenancy.tenants.is_empty()
            || tenancy
                .tenant(self.tenant.as_deref())
                .is_some_and(|tenant| {
                    let mut permissions = settings
                        .iter()
                        .flat_map(|settings| &settings.required_permissions);
                    tenant.allowed_actions.contains(&action.name)
                        && tenant
                            .allowed_adapters
                            .iter()
                            .any(|allowed| allowed == adapter)
                        && permissions
                            .all(|permission| tenant.allowed_permissions.contains(permission))
                });
        is_allowed
            && self.adapter.as_ref().is_none_or(|asked| asked == adapter)
            && settings
                .iter()
                .flat_map(|it| &it.preconditions)
                .all(|needed| self.preconditions.contains(needed))
    }

    pub fn apply_to(&self, call: &mut Call) {
        call.tenant.clone_from(&self.tenant);
        call.satisfied_preconditions.clone_from(&self.preconditions);
        call.adapter.clone_from(&self.adapter);
    }
}
