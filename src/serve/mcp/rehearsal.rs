//! Our own tools: a workspace's actions over one sandbox, and the questions that can be asked of it.

use rmcp::model::{CallToolResult, ContentBlock, JsonObject, Tool};

use super::action_tools::{ActionTool, action_tools};
use super::questions::{Asked, QUESTIONS};
use super::toolbox::{Failure, ToolResult, Toolbox};
use crate::condition::Fault;
use crate::engine::sandbox::{Call, Ending};
use crate::engine::workspace::Workspace;
use crate::progress::Progress;
use crate::report::advice::CallAnswer;
use crate::serve::host::Host;

/// The files are read again whenever they change, so no answer is about an older policy.
pub struct Rehearsal {
    /// It must not send webhooks.
    pub host: Host,
    pub workspace: String,
    /// As in a call: absent is the workspace's default role, and null is none.
    pub role: Option<Option<String>>,
}

impl Toolbox for Rehearsal {
    const INSTRUCTIONS: &'static str = "Each action of a governed catalog is a tool. Calls run in a sandbox that lasts for \
        this session: no webhook is sent and no file is written. A refusal says why, and what would pass. \
        Use dry_run to try a call without recording it, and plan to find the calls that reach a state.";

    fn tools(&self) -> Result<Vec<Tool>, Failure> {
        let workspace = self.asked()?.snapshot.workspace;
        let offered = self
            .offered(&workspace)
            .map(|tool| tool.describe(&workspace));
        Ok(offered
            .chain(QUESTIONS.iter().map(|it| it.describe()))
            .collect())
    }

    fn call(&self, name: &str, arguments: JsonObject, progress: &Progress) -> ToolResult {
        let asked = self.asked()?;
        if let Some(question) = QUESTIONS.iter().find(|question| question.name == name) {
            return (question.answer)(&asked, arguments, progress);
        }
        let workspace = &asked.runnable()?.workspace;
        // A tool that is not offered to this role is refused by the pipeline, which says why.
        let Some(tool) = all_tools(workspace)
            .into_iter()
            .find(|tool| tool.name == name)
        else {
            let questions = QUESTIONS.iter().map(|question| question.name.into());
            let known = self.offered(workspace).map(|tool| tool.name);
            let name = name.into();
            let known = known.chain(questions).collect();
            return Err(Fault::Unknown {
                what: "tool",
                name,
                known,
            }
            .into());
        };
        self.invoke(&tool, arguments, progress)
    }
}

fn all_tools(workspace: &Workspace) -> Vec<ActionTool> {
    action_tools(workspace, &QUESTIONS.map(|question| question.name))
}

impl Rehearsal {
    fn asked(&self) -> Result<Asked, Failure> {
        Ok(self.host.with_slot(&self.workspace, |slot| Asked {
            snapshot: slot.snapshot(),
            sandbox: slot.sandbox.clone(),
            location: slot.location.clone(),
            role: self.role.clone(),
        })?)
    }

    fn offered(&self, workspace: &Workspace) -> std::vec::IntoIter<ActionTool> {
        let role = self
            .role
            .as_ref()
            .unwrap_or(&workspace.settings.default_role);
        let mut tools = all_tools(workspace);
        tools.retain(|tool| workspace.may_invoke(role.as_deref(), &tool.action.name));
        tools.into_iter()
    }

    fn invoke(&self, tool: &ActionTool, arguments: JsonObject, progress: &Progress) -> ToolResult {
        let call = Call {
            role: self.role.clone(),
            ..tool.call(arguments)?
        };
        let (run, snapshot, sandbox) = self.host.with_slot(&self.workspace, |slot| {
            let run = self.host.invoke(&self.workspace, slot, &call);
            run.map(|run| (run, slot.snapshot(), slot.sandbox.clone()))
        })??;
        let mut nearest = snapshot.nearest_that_go_through(&sandbox, &call, &run, progress);
        for change in nearest.iter_mut().flat_map(|it| &mut it.changes) {
            let own = tool
                .params()
                .find(|(_, param)| param.name == change.argument);
            change.argument = own.map(|(key, _)| key).unwrap_or_default();
        }
        let answer = CallAnswer::of(&snapshot, &call, &run, nearest);
        let json = serde_json::to_value(&answer)?;
        let mut result = match run.ending {
            Ending::Done => CallToolResult::structured(json),
            _ => CallToolResult::structured_error(json),
        };
        result
            .content
            .insert(0, ContentBlock::text(answer.to_string()));
        Ok(result)
    }
}
