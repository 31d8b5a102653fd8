//! The centre of the window, one file or folder a view.

pub mod action;
mod baseline;
pub mod batches;
pub mod changes;
mod concepts;
mod coverage;
mod describe;
mod guarantees;
pub mod json;
mod lifecycles;
mod roles;
pub mod rules;
mod sandbox;
mod scenarios;
mod server;
mod tenants;
mod types;

use super::context::View;

/// Every view, in the order of the sidebar and the View menu.
pub fn all() -> Vec<Box<dyn View>> {
    vec![
        Box::<action::ActionView>::default(),
        Box::<rules::RulesView>::default(),
        Box::<describe::DescribeView>::default(),
        Box::<concepts::ConceptsView>::default(),
        Box::<types::TypesView>::default(),
        Box::<roles::RolesView>::default(),
        Box::<lifecycles::LifecyclesView>::default(),
        Box::<tenants::TenantsView>::default(),
        Box::<sandbox::SandboxView>::default(),
        Box::<scenarios::ScenariosView>::default(),
        Box::<guarantees::GuaranteesView>::default(),
        Box::<batches::BatchesView>::default(),
        Box::<coverage::CoverageView>::default(),
        Box::<changes::ChangesView>::default(),
        Box::<json::JsonView>::default(),
        Box::<server::ServerView>::default(),
    ]
}
