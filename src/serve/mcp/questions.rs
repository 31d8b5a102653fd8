//! The analyses as tools. Each gives the JSON of the command that has its name, and changes nothing.

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;

use super::deployed::usual_actor;
use super::toolbox::{Failure, ToolResult, read, structured, tool};
use crate::authoring::proposal::Proposal;
use crate::document::DocKind;
use crate::engine::sandbox::{Call, Sandbox};
use crate::progress::Progress;
use crate::report::finding_json::CheckJson;
use crate::report::scenarios::TestSummary;
use crate::service::{Constraints, Finding, Goal, Snapshot};
use crate::store::Location;

pub struct Question {
    pub name: &'static str,
    about: &'static str,
    tool: fn(&'static str, &'static str) -> Tool,
    pub answer: fn(&Asked, JsonObject, &Progress) -> ToolResult,
}

pub const QUESTIONS: [Question; 6] = [
    Question {
        name: "dry_run",
        about: "Say what the server would do with a call, after the calls made so far, without recording it.",
        tool: tool::<DryRun>,
        answer: Asked::dry_run,
    },
    Question {
        name: "plan",
        about: "Find the fewest calls that take an object to a state, or that let an action go through.",
        tool: tool::<Plan>,
        answer: Asked::plan,
    },
    Question {
        name: "check",
        about: "List the workspace's errors, holes and hints.",
        tool: tool::<Nothing>,
        answer: Asked::check,
    },
    Question {
        name: "prove",
        about: "Prove the workspace's guarantees, or find the fewest calls that break each.",
        tool: tool::<Nothing>,
        answer: Asked::prove,
    },
    Question {
        name: "test",
        about: "Run the workspace's saved scenarios.",
        tool: tool::<Nothing>,
        answer: Asked::test,
    },
    Question {
        name: "try_change",
        about: "Say what a proposed change to the policy would do: the calls whose verdict changes, new findings, \
            and how the guarantees stand. Nothing is saved.",
        tool: tool::<Proposal>,
        answer: Asked::try_change,
    },
];

impl Question {
    pub fn describe(&self) -> Tool {
        let annotations = ToolAnnotations::new().read_only(true).open_world(false);
        (self.tool)(self.name, self.about).with_annotations(annotations)
    }
}

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("properties" = {}))]
struct Nothing {}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DryRun {
    /// The action's exact name, which is the title of its tool.
    action: String,
    /// The object acted on, such as Order#123.
    object_ref: String,
    #[serde(default)]
    args: JsonObject,
    #[serde(default = "usual_actor")]
    actor: String,
    /// Another role than this session's; "" for none.
    role: Option<String>,
    /// A tenant's name or id. By default it is the first.
    tenant: Option<String>,
    #[serde(default)]
    satisfied_preconditions: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Plan {
    /// The object, such as Order#123.
    object_ref: String,
    /// The object's type. By default it is that of `action`.
    object_type: Option<String>,
    /// The state to take it to. Give this, `action`, or both.
    to: Option<String>,
    /// An action that is to go through, as the last step.
    action: Option<String>,
    /// The state to start from. By default it is the object's state in this session.
    from: Option<String>,
    /// The roles that may act; an empty list for any. By default, the role that this server was started with, else any.
    roles: Option<Vec<String>>,
    /// Arguments for every step that has them.
    #[serde(default)]
    args: JsonObject,
    /// Allow no step that is flagged for review.
    #[serde(default)]
    no_review: bool,
}

#[derive(Debug, thiserror::Error)]
enum Unanswerable {
    #[error("Give `action`, or `to` with `object_type`.")]
    NoGoal,
    #[error("{}.json has an error, so there is no answer until it is mended: {}", .0.at.doc.name(), .0.message())]
    Faulty(Box<Finding>),
}

fn refuse_any(faults: impl IntoIterator<Item = Finding>) -> Result<(), Unanswerable> {
    let first = faults.into_iter().next();
    first.map_or(Ok(()), |fault| Err(Unanswerable::Faulty(fault.into())))
}

/// What a question is asked of.
pub struct Asked {
    pub snapshot: Snapshot,
    pub sandbox: Sandbox,
    pub location: Option<Location>,
    pub role: Option<Option<String>>,
}

impl Asked {
    /// The snapshot, if a server would run it.
    pub fn runnable(&self) -> Result<&Snapshot, Failure> {
        refuse_any(self.snapshot.workspace.blockers().cloned())?;
        Ok(&self.snapshot)
    }

    fn dry_run(&self, arguments: JsonObject, _: &Progress) -> ToolResult {
        let asked = read::<DryRun>(arguments)?;
        let snapshot = self.runnable()?;
        let role = asked
            .role
            .map(|role| Some(role).filter(|role| !role.is_empty()));
        let call = Call {
            action: asked.action,
            object_ref: asked.object_ref,
            args: asked.args,
            actor: asked.actor,
            role: role.or_else(|| self.role.clone()),
            tenant: asked.tenant,
            satisfied_preconditions: asked.satisfied_preconditions,
            ..Call::default()
        };
        let run = snapshot.dry_run(&self.sandbox, &call);
        structured(&run.result_line(&call, &snapshot.workspace.name()))
    }

    fn plan(&self, arguments: JsonObject, progress: &Progress) -> ToolResult {
        let asked = read::<Plan>(arguments)?;
        let snapshot = self.runnable()?;
        if asked.action.is_none() && (asked.to.is_none() || asked.object_type.is_none()) {
            return Err(Unanswerable::NoGoal.into());
        }
        let workspace = &snapshot.workspace;
        let of_action = || {
            Some(
                workspace
                    .action(asked.action.as_ref()?)?
                    .object_type
                    .clone(),
            )
        };
        let object_type = asked.object_type.or_else(of_action).unwrap_or_default();
        let present_state = || {
            let machine = workspace.machines.get(&object_type)?;
            let state = self.sandbox.state.state_in(machine, &asked.object_ref);
            (state != machine.initial).then(|| state.to_owned())
        };
        let own_role = || Vec::from_iter(self.role.clone().flatten());
        let constraints = Constraints {
            from: asked.from.or_else(present_state),
            object: asked.object_ref,
            object_type,
            roles: asked.roles.unwrap_or_else(own_role),
            arguments: asked.args,
            forbids_review: asked.no_review,
        };
        let state = asked.to;
        let action = asked.action;
        structured(&snapshot.plan(constraints, Goal { state, action }, progress)?)
    }

    fn try_change(&self, arguments: JsonObject, progress: &Progress) -> ToolResult {
        structured(&self.runnable()?.try_change(&read(arguments)?, progress)?)
    }

    fn check(&self, _: JsonObject, progress: &Progress) -> ToolResult {
        let report = self.snapshot.check(progress);
        let label = |kind| self.location.iter().map(|it| it.label(kind)).collect();
        structured(&CheckJson::of(&report, &self.snapshot.workspace, label))
    }

    fn prove(&self, _: JsonObject, progress: &Progress) -> ToolResult {
        let snapshot = self.runnable()?;
        refuse_any(snapshot.errors_in(&[DocKind::Guarantees]))?;
        structured(&snapshot.prove(progress))
    }

    fn test(&self, _: JsonObject, _: &Progress) -> ToolResult {
        let snapshot = self.runnable()?;
        refuse_any(snapshot.errors_in(&Snapshot::TESTED_FILES))?;
        structured(&TestSummary::of(&snapshot.test()))
    }
}
