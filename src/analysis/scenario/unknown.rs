//! Names in a call that the workspace does not define. With one, a refusal proves nothing about the policy.

use crate::document::Json;
use crate::engine::sandbox::Call;
use crate::engine::workspace::Workspace;
use crate::words::{Speller, closest};

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum NameKind {
    Role,
    Action,
    Tenant,
    Argument,
}

#[derive(Clone, Debug)]
pub struct UnknownName {
    pub kind: NameKind,
    pub name: String,
    pub meant: Option<String>,
}

impl UnknownName {
    pub fn all_in(call: &Call, workspace: &Workspace) -> Vec<Self> {
        let checks = [role, action, tenant, argument];
        checks
            .iter()
            .filter_map(|check| check(call, workspace))
            .collect()
    }

    fn new(kind: NameKind, name: &str, meant: Option<&str>) -> Self {
        Self {
            kind,
            name: name.into(),
            meant: meant.map(Into::into),
        }
    }
}

/// As a step expects them: one kind, or a list of kinds.
pub fn as_expected(names: &[UnknownName]) -> Json {
    match names {
        [] => Json::Null,
        [name] => <&str>::from(name.kind).into(),
        _ => names.iter().map(|name| <&str>::from(name.kind)).collect(),
    }
}

fn role(call: &Call, workspace: &Workspace) -> Option<UnknownName> {
    let role = call
        .role
        .as_ref()
        .unwrap_or(&workspace.settings.default_role);
    let known = workspace.role_names();
    let role = role
        .as_deref()
        .filter(|role| !role.is_empty() && !known.contains(role))?;
    let meant = closest(role, known);
    // Without an rbac document any role will do, unless it is a slip for one that a transition names.
    (workspace.roles.is_some() || meant.is_some())
        .then(|| UnknownName::new(NameKind::Role, role, meant))
}

fn action(call: &Call, workspace: &Workspace) -> Option<UnknownName> {
    let known = workspace.catalog.actions.keys().map(String::as_str);
    let unknown = || UnknownName::new(NameKind::Action, &call.action, closest(&call.action, known));
    workspace.action(&call.action).is_none().then(unknown)
}

fn tenant(call: &Call, workspace: &Workspace) -> Option<UnknownName> {
    let name = call.tenant.as_deref()?;
    let tenancy = workspace.tenancy.as_ref()?;
    let known = tenancy.tenants.iter().map(|tenant| tenant.label.as_str());
    let is_unknown = !tenancy.tenants.is_empty() && tenancy.tenant(Some(name)).is_none();
    is_unknown.then(|| UnknownName::new(NameKind::Tenant, name, closest(name, known)))
}

/// The server drops an undeclared argument, which matters only if it was meant as a param that is now missing.
fn argument(call: &Call, workspace: &Workspace) -> Option<UnknownName> {
    let action = workspace.action(&call.action)?;
    let params = action.params.iter().map(|param| param.name.as_str());
    let missing = params.filter(|param| !call.args.contains_key(*param));
    let mut undeclared = call.args.keys().filter(|name| action.param(name).is_none());
    undeclared.find_map(|name| {
        let meant = Speller::of(missing.clone()).meant_by(name)?;
        Some(UnknownName::new(NameKind::Argument, name, Some(meant)))
    })
}
